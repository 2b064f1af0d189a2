"""Astro and Starlight. A heading cannot be given an id there, so it gets an anchor of HTML."""

from dataclasses import replace
from pathlib import Path

from mtrain_markup.formats.markdown.dialects import common, mdx
from mtrain_markup.formats.markdown.dialects.base import Dialect

CONFIGURATIONS = tuple(f"astro.config.{suffix}" for suffix in ("mjs", "ts", "js", "mts"))

_MARKDOWN = Dialect("Astro", common.BLOCKS, common.INLINE)
_MDX = replace(mdx.DIALECT, name="Astro", is_known=True)


def configured(configuration: Path, page: Path) -> Dialect | None:
    if page.parent == configuration.parent:
        return None
    return _MDX if page.suffix == ".mdx" else _MARKDOWN
