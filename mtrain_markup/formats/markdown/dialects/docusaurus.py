"""Docusaurus, which reads even a .md file as MDX, unless it is told otherwise."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from mtrain_markup.formats.markdown.constructs import LINE_END, Construct, block
from mtrain_markup.formats.markdown.dialects import common, mdx
from mtrain_markup.formats.markdown.dialects.base import ATTRIBUTE_ID, Dialect, text_of
from mtrain_markup.formats.markdown.scanner import Scanner

_NAMES = tuple(f"docusaurus.config.{suffix}" for suffix in ("js", "ts", "mjs", "cjs"))
CONFIGURATIONS = (*_NAMES, *(f"website/{name}" for name in _NAMES))

_AS_COMMONMARK = re.compile(r"""format: *["'](?:md|detect)["']""")
_WITH_INDENTED_CODE = re.compile(r'"@docusaurus/core": *"\W*2\.')
_WITHOUT_PLAIN_IDS = re.compile(r"\bv4:|headingIds: *false")


def _fenced_mdx(match: re.Match[str], scanner: Scanner) -> Construct | None:
    """This fence only hides MDX from other tools."""
    closing = scanner.named(common.CLOSING_FENCE, match[1], match.end())
    return Construct(match.end(), closing=closing) if closing else None


FENCED_MDX = block("`", rf"(`{{3,}}) mdx-code-block {LINE_END}", _fenced_mdx)
DIALECT = replace(
    mdx.DIALECT,
    name="Docusaurus",
    blocks=(FENCED_MDX, *mdx.DIALECT.blocks),
    heading_id=ATTRIBUTE_ID,
    first_level=2,  # a page's title gets no id
    is_known=True,
)


def configured(configuration: Path, page: Path) -> Dialect | None:
    site = configuration.parent
    is_inside = site in page.parents and page.parent != site
    if not is_inside and (site.parent / "docs") not in page.parents:
        return None
    text = text_of(configuration)
    is_commonmark = page.suffix != ".mdx" and _AS_COMMONMARK.search(text)
    is_mdx = not (is_commonmark or _WITH_INDENTED_CODE.search(text_of(site / "package.json")))
    return _variant(is_mdx, is_mdx and bool(_WITHOUT_PLAIN_IDS.search(text)))


@cache
def _variant(is_mdx: bool, escapes_ids: bool) -> Dialect:
    dialect = replace(DIALECT, heading_id=" \\{{#{}}}") if escapes_ids else DIALECT
    blocks = (FENCED_MDX, mdx.STATEMENT, mdx.COMPONENTS, mdx.COMMENT, *common.BLOCKS)
    return dialect if is_mdx else replace(dialect, is_mdx=False, blocks=blocks)
