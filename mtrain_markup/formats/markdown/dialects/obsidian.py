"""Obsidian's links, embeds, comments and block ids. Its links name a heading by its words, so they follow it."""

import re
from pathlib import Path

from mtrain_markup.formats.markdown.constructs import LINE_END, InlineMarkup, around, block, inline, until
from mtrain_markup.formats.markdown.dialects import common
from mtrain_markup.formats.markdown.dialects.base import Dialect
from mtrain_markup.formats.markdown.scanner import Scanner

CONFIGURATIONS = (".obsidian",)
WIKILINK = r"!?\[\[ (?P<address>[^\[\]|\n]{1,300}?) (?:\\?\|(?P<words>[^\[\]\n]{1,300}))? \]\] (?!\()"


def _link(match: re.Match[str], scanner: Scanner) -> list[InlineMarkup]:
    """After the bar of an embedded picture stands its size."""
    if match["words"] and not re.fullmatch(r"[\dx]+", match["words"]):
        return around("wikilink", match.span(), match.span("words"))
    return [InlineMarkup("value", *match.span())]


def heading_as_address(heading: str) -> str:
    return " ".join(re.sub(r"[#|^:\\\[\]]|%%", " ", heading).split())


BLOCKS = (
    block("%", rf"%% {LINE_END}", until("%%")),
    block("^", rf"\^[A-Za-z0-9-]+ {LINE_END}"),
)
INLINE = (
    inline("![", WIKILINK, _link),
    inline("%", r"(?<![%\w]) %% (?:[^%]|%(?!%)){1,2000} %%", "code_inline"),
    inline("^", r"(?<=\s) \^[A-Za-z0-9-]+ \Z", "boundary"),
)
DIALECT = Dialect(
    "Obsidian",
    (*BLOCKS, block("%", "%%", until("%%"), interrupts=False), *common.BLOCKS),
    (*INLINE, *common.INLINE),
    slug=heading_as_address,
    heading_id="",
)


def configured(configuration: Path, page: Path) -> Dialect:
    return DIALECT
