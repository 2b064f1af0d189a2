"""Jekyll, whose Markdown is kramdown's with Liquid."""

from pathlib import Path

from mtrain_markup.formats.markdown.dialects import common, mkdocs, shortcodes
from mtrain_markup.formats.markdown.dialects.base import ATTRIBUTE_ID, Dialect

CONFIGURATIONS = ("_config.yml", "_config.yaml", "_config.toml")

DIALECT = Dialect(
    "Jekyll",
    (mkdocs.TAG_WITH_MARKDOWN, *shortcodes.BLOCKS, *common.BLOCKS),
    (*shortcodes.INLINE, *common.INLINE),
    heading_id=ATTRIBUTE_ID,
    title_keys=("parent", "grand_parent"),  # of the theme Just the Docs
)


def configured(configuration: Path, page: Path) -> Dialect | None:
    """Hexo's configuration has the same name, and a README is mostly read on GitHub."""
    is_hexo = (configuration.parent / "scaffolds").is_dir()
    return None if is_hexo or page.stem.upper() == "README" else DIALECT
