"""Jekyll, whose Markdown is kramdown's with Liquid."""

import re
from pathlib import Path

from markdown_it import MarkdownIt, rules_block

from mtrain_markup.formats.markdown.block_rules import on_masked_text
from mtrain_markup.formats.markdown.dialects import common, mkdocs, shortcodes
from mtrain_markup.formats.markdown.dialects.base import ATTRIBUTE_ID, Dialect
from mtrain_markup.formats.markdown.dialects.python_markdown import elements_and_tables_plugin

CONFIGURATIONS = ("_config.yml", "_config.yaml", "_config.toml")

_RAW = r"\{%-? *(?:end)?raw *-?%\}"
_RAW_BESIDE_FENCE = re.compile(rf"{_RAW}(?P<fence>`{{3,}}|~{{3,}})|(?<=```|~~~){_RAW}")


def _raw_fences_plugin(parser: MarkdownIt) -> None:
    """Liquid's tags are gone before Markdown is read, so a fence may share its line with {% endraw %}."""
    fence = on_masked_text(
        rules_block.fence, _RAW_BESIDE_FENCE, lambda match: (match["fence"] or "").ljust(len(match[0]))
    )
    parser.block.ruler.at("fence", fence, {"alt": ["paragraph", "reference", "blockquote", "list"]})


DIALECT = Dialect(
    "Jekyll",
    (mkdocs.TAG_WITH_MARKDOWN, *shortcodes.BLOCKS, *common.BLOCKS),
    (*shortcodes.INLINE, *common.INLINE),
    (elements_and_tables_plugin, _raw_fences_plugin),
    heading_id=ATTRIBUTE_ID,
    title_keys=("parent", "grand_parent", "ancestor"),  # of the theme Just the Docs
)


def configured(configuration: Path, page: Path) -> Dialect | None:
    """Hexo's configuration has the same name, and a README is mostly read on GitHub."""
    is_hexo = (configuration.parent / "scaffolds").is_dir()
    return None if is_hexo or page.stem.upper() == "README" else DIALECT
