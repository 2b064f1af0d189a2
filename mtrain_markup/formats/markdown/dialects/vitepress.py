"""VitePress and VuePress: markdown-it with containers, and with Vue's components and {{ expressions }}."""

import re
import unicodedata
from pathlib import Path

from mtrain_markup.formats.markdown.dialects import common, mdx, shortcodes
from mtrain_markup.formats.markdown.dialects.base import ATTRIBUTE_ID, Dialect

CONFIGURATIONS = (".vitepress", ".vuepress")

_DROPPED = re.compile(r"[\u0300-\u036f\x00-\x1f]")
_SEPARATORS = re.compile(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""")


def _slug(heading: str) -> str:
    slug = _SEPARATORS.sub("-", _DROPPED.sub("", unicodedata.normalize("NFKD", heading))).strip("-").lower()
    return f"_{slug}" if slug[:1].isdigit() else slug


DIALECT = Dialect(
    "VitePress",
    (mdx.COMPONENTS, *common.BLOCKS),
    (mdx.INLINE_COMPONENT, *shortcodes.INLINE, *common.INLINE),
    slug=_slug,
    heading_id=ATTRIBUTE_ID,
)


def configured(configuration: Path, page: Path) -> Dialect:
    return DIALECT
