"""Obsidian's links, embeds, comments and block ids. Its links name a heading by its words, so they follow it."""

import re
from pathlib import Path

from mtrain_markup.formats.markdown.constructs import LINE_END, InlineMarkup, around, block, inline, inline_pair, until
from mtrain_markup.formats.markdown.dialects import common
from mtrain_markup.formats.markdown.dialects.base import Dialect
from mtrain_markup.formats.markdown.scanner import Scanner

CONFIGURATIONS = (".obsidian",)
WIKILINK = r"!?\[\[ (?P<address>[^\[\]|\n]{1,300}?) (?:\\?\|(?P<words>[^\[\]\n]{1,300}))? \]\] (?!\()"

# Dataview's queries name the keys of its fields. Outside a vault, only a few words before a value count as one.
_FIELD_KEY = re.compile(r"[*_]{0,2}\w[\w /-]{0,60}[*_]{0,2}::(?:[ \t]+|$)")
SHORT_KEY = re.compile(r"[*_]{0,2}\w[\w-]{0,60}(?: [\w-]{1,60}){0,2}[*_]{0,2}::[ \t]+")


def _link(match: re.Match[str], scanner: Scanner) -> list[InlineMarkup]:
    """After the bar of an embedded picture stands its size."""
    if match["words"] and not re.fullmatch(r"[\dx]+", match["words"]):
        return around("wikilink", match.span(), match.span("words"))
    return [InlineMarkup("value", *match.span())]


def heading_as_address(heading: str) -> str:
    return " ".join(re.sub(r"[#|^:\\\[\]]|%%", " ", heading).split())


BLOCKS = (
    block("%", rf"%% {LINE_END}", until("%%")),
    block("%", "%%[ ]", until("%%"), interrupts=False),
    block("^", rf"\^[A-Za-z0-9-]+ {LINE_END}"),
)
INLINE = (
    inline("![", WIKILINK, _link),
    inline("%", r"(?<![%A-Za-z0-9_]) %% (?:[^%]|%(?!%)){1,2000} %%", "code_inline"),
    inline("^", r"(?<=\s) \^[A-Za-z0-9-]+ \Z", "boundary"),
    inline_pair("[", r"\[ \w[\w /-]{0,60} :: [ ]+ (?P<words>[^\[\]]{1,500}) \] (?![(\[])"),
    inline_pair("(", r"(?<!\]) \( \w[\w-]{0,60} :: [ ]+ (?P<words>[^()]{1,500}) \)"),
)
DIALECT = Dialect(
    "Obsidian",
    (*BLOCKS, block("%", "%%", until("%%"), interrupts=False), *common.BLOCKS),
    (*INLINE, *common.INLINE),
    slug=heading_as_address,
    heading_id="",
    field_key=_FIELD_KEY,
)


def configured(configuration: Path, page: Path) -> Dialect:
    return DIALECT
