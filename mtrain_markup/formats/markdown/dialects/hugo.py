"""Hugo, whose Markdown is Goldmark's with shortcodes."""

import re
from pathlib import Path

from mtrain_markup.formats.markdown.dialects import common, shortcodes
from mtrain_markup.formats.markdown.dialects.base import ATTRIBUTE_ID, Dialect

CONFIGURATIONS = (
    *(f"{name}.{suffix}" for name in ("hugo", "config") for suffix in ("toml", "yaml", "yml", "json")),
    "config/_default",
)


def _slug(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")


DIALECT = Dialect(
    "Hugo",
    (*shortcodes.BLOCKS, *common.BLOCKS),
    (*shortcodes.INLINE, *common.INLINE),
    slug=_slug,
    heading_id=ATTRIBUTE_ID,
)


def configured(configuration: Path, page: Path) -> Dialect | None:
    """Many programs have a config.toml, so it counts only for the pages below content/."""
    folders = page.relative_to(configuration.parent.parent if configuration.is_dir() else configuration.parent).parts[
        :-1
    ]
    is_content = any(folder.startswith("content") for folder in folders[:1])
    is_zola = configuration.name == "config.toml" and (configuration.parent / "templates").is_dir()
    return DIALECT if (is_content and not is_zola) or (folders and configuration.stem == "hugo") else None
