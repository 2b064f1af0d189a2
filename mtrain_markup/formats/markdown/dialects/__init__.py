"""The dialects of site generators, and which of them a page is in. A new one is a module and a row in _GENERATORS."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from mtrain_markup.formats.links import absolute, is_there
from mtrain_markup.formats.markdown.constructs import BlockSyntax
from mtrain_markup.formats.markdown.dialects import (
    astro,
    common,
    docusaurus,
    hugo,
    jekyll,
    mdx,
    mkdocs,
    myst,
    obsidian,
    shortcodes,
    vitepress,
)
from mtrain_markup.formats.markdown.dialects.base import Dialect

# Each has the names of its CONFIGURATIONS, and a function `configured` that reads one. Jupyter Book has Jekyll's too.
_GENERATORS = (mkdocs, docusaurus, vitepress, astro, hugo, myst, jekyll, obsidian)

# Where nothing names the generator, all syntax counts that plain CommonMark would hardly have.
UNKNOWN = Dialect(
    "Markdown",
    (
        *(myst.DIRECTIVE, myst.LABEL, docusaurus.FENCED_MDX, mdx.STATEMENT, mdx.COMPONENTS, mdx.COMMENT),
        *(myst.POSSIBLE_COMMENT, myst.SPACED_FIELD),
        *(mkdocs.UNQUOTED_TITLE, *mkdocs.BLOCKS, *obsidian.BLOCKS, *shortcodes.BLOCKS, *common.BLOCKS),
    ),
    (
        *(myst.ROLE, mdx.INLINE_COMPONENT, mdx.INLINE_COMMENT),
        *(*mkdocs.INLINE, *obsidian.INLINE, *shortcodes.INLINE, *common.INLINE),
    ),
    tab_slug=mkdocs.pymdown_slug,
    is_known=False,
    field_key=obsidian.SHORT_KEY,
)
_LIKE_MDX = replace(mdx.DIALECT, blocks=(docusaurus.FENCED_MDX, *mdx.DIALECT.blocks))
_LIKE_MYST = replace(myst.DIALECT, is_known=False)


def dialect_at(page: Path | None) -> Dialect:
    """What the nearest configuration in the page's repository says, or else the page's name."""
    if page is None:
        return UNKNOWN
    page = absolute(page)
    is_mdx = page.suffix.lower() == ".mdx"
    for folder in page.parents:
        for generator in _GENERATORS:
            for name in generator.CONFIGURATIONS:
                if is_there(folder / name):
                    dialect: Dialect | None = generator.configured(folder / name, page)
                    if dialect and (not is_mdx or dialect.is_mdx or generator is docusaurus):
                        return dialect
        if is_there(folder / ".git"):
            break
    return _LIKE_MDX if is_mdx else UNKNOWN


def dialect_with(syntaxes: Collection[BlockSyntax]) -> Dialect:
    """For a page of an unknown generator in which these were found."""
    if mdx.STATEMENT in syntaxes:
        return _LIKE_MDX
    return _LIKE_MYST if myst.DIRECTIVE in syntaxes or myst.LABEL in syntaxes else UNKNOWN
