"""The lossless model of a line of tagged text."""

import re
from dataclasses import dataclass
from typing import Literal

Kind = Literal["open", "close", "point"]

_KIND_ATTRIBUTES = ("class", "ctype", "subType", "role")
_NAME = re.compile(r"</?([^\s/<>!?][^\s/<>]*)")
_ATTRIBUTE = re.compile(r"""([^\s=<>/"']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]*)))?|>""")


def element_name(markup: str) -> str:
    """The element's name as written. Comments, CDATA and processing instructions have none."""
    match = _NAME.match(markup)
    return match.group(1) if match else ""


def attributes(markup: str) -> dict[str, str]:
    """The attributes of the tag that `markup` starts with, their values as written."""
    name = _NAME.match(markup)
    found: dict[str, str] = {}
    for match in _ATTRIBUTE.finditer(markup, name.end()) if name else ():
        if match.group() == ">":
            break
        found[match.group(1)] = match.group(2) or match.group(3) or match.group(4) or ""
    return found


@dataclass(frozen=True, slots=True)
class Tag:
    """One piece of markup, byte for byte.

    `offset` counts the characters of the segment's text before it. `partner` is the index of a
    pair's other half among the segment's tags; points and isolated halves have none.
    """

    markup: str
    kind: Kind
    offset: int
    partner: int | None = None

    def __reduce__(self) -> tuple[object, ...]:  # several times as quick on the way to a worker
        return Tag, (self.markup, self.kind, self.offset, self.partner)

    @property
    def name(self) -> str:
        return element_name(self.markup)

    @property
    def is_line_break(self) -> bool:
        return self.name.lower() in ("br", "hr")

    @property
    def label(self) -> str:
        """What tells one kind of element from another: `code`, `span.command` or `g.x-code`."""
        found = attributes(self.markup)
        kind = next((found[key] for key in _KIND_ATTRIBUTES if key in found), "")
        return ".".join([self.name.lower(), *kind.split()[:1]])


@dataclass(frozen=True, slots=True)
class Segment:
    """Text as written, entities included, and its tags in order."""

    text: str
    tags: tuple[Tag, ...] = ()

    def __post_init__(self) -> None:
        previous = 0
        for tag in self.tags:
            if not previous <= tag.offset <= len(self.text):
                raise ValueError(f"{tag.markup} at offset {tag.offset} is out of order or outside the text")
            previous = tag.offset

    def __reduce__(self) -> tuple[object, ...]:
        return Segment, (self.text, self.tags)

    def render(self) -> str:
        """The tagged text. For a parsed segment, exactly what was parsed."""
        pieces: list[str] = []
        done = 0
        for tag in self.tags:
            pieces += (self.text[done : tag.offset], tag.markup)
            done = tag.offset
        return "".join(pieces) + self.text[done:]


Pair = tuple[Segment, Segment]  # a source and its translation
