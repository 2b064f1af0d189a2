"""The lossless model of a line of tagged text.

Whatever is not prose is one of five kinds of markup, its `role`:

- a pair opens before it closes, around the right words;
- a value stands for a word;
- a marker has no width, and belongs to a neighbouring word;
- no word and no markup crosses a boundary;
- copied text arrives byte for byte.

Markup that a plain translation would lack is taken out of the text, as a Tag. Markup that a translator would
keep, such as a placeholder, stays in the text, as a Span.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from mtrain_markup.markup.entities import decode

Kind = Literal["open", "close", "point"]
Role = Literal["pair", "value", "marker", "boundary", "copied"]

XML = "xml"
LITERAL = "literal"  # the name of a span that is copied whole, such as ICU's '{name}'

_KIND_ATTRIBUTES = ("class", "ctype", "subType", "role")
_NAME = re.compile(r"<(?:\\?/)?([^\s/<>!?=\\][^\s/<>=\\]*)")
_ATTRIBUTE = re.compile(r"""([^\s=<>/"']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]*)))?|>""")


@lru_cache(maxsize=4096)
def element_name(markup: str) -> str:
    """The element's name as written, be the tag escaped or not. Comments and other spellings have none."""
    match = _NAME.match(_unescaped(markup))
    return match.group(1) if match else ""


def attributes(markup: str) -> dict[str, str]:
    """The attributes of the tag that `markup` starts with, their values as written."""
    markup = _unescaped(markup)
    name = _NAME.match(markup)
    found: dict[str, str] = {}
    for match in _ATTRIBUTE.finditer(markup, name.end()) if name else ():
        if match.group() == ">":
            break
        found[match.group(1)] = match.group(2) or match.group(3) or match.group(4) or ""
    return found


def _unescaped(markup: str) -> str:
    return decode(markup) if markup.startswith("&") else markup


class Argument(NamedTuple):
    """What a placeholder asks of the function that fills it in, as the reader that found it says.

    `family` is "%" for printf and "{" for braces. `name` is a name or a number: `%2$d` is ("%", "2", "d").
    Types that take the same value are spelled alike, so `%i` has "d" too. `%Y` and `% d` are not `is_certain`,
    unless the file says that the text is a format string.
    """

    family: str
    name: str | None
    type: str
    is_certain: bool = True

    @property
    def is_positional(self) -> bool:
        """Whether the order of the placeholders decides which value it gets, as for `%s` and `{}`."""
        return self.name is None


@dataclass(frozen=True, slots=True)
class Tag:
    """One piece of markup, byte for byte.

    `offset` counts the characters of the segment's text before it. `partner` is the index of a
    pair's other half among the segment's tags; points and isolated halves have none.
    `syntax` names the spelling. To an XML parser, all but `XML` are text.
    """

    markup: str
    kind: Kind
    offset: int
    partner: int | None = None
    role: Role = "marker"
    syntax: str = XML
    may_drop: bool = True  # whether conservative handling may leave it out
    argument: Argument | None = None  # of a placeholder that is half a pair, as in `the %shelp page%s`

    def __reduce__(self) -> tuple[object, ...]:  # several times as quick on the way to a worker
        fields = self.markup, self.kind, self.offset, self.partner, self.role, self.syntax, self.may_drop, self.argument
        return Tag, fields

    def at(self, offset: int, partner: int | None) -> "Tag":
        """The tag in another segment."""
        if offset == self.offset and partner == self.partner:
            return self
        return Tag(self.markup, self.kind, offset, partner, self.role, self.syntax, self.may_drop, self.argument)

    @property
    def name(self) -> str:
        return element_name(self.markup)

    @property
    def is_line_break(self) -> bool:
        return self.name.lower() in ("br", "hr")

    @property
    def label(self) -> str:
        """What tells one kind of element from another: `code`, `span.command` or `g.x-code`."""
        return _label(self.markup)


@lru_cache(maxsize=4096)
def _label(markup: str) -> str:
    found = attributes(markup)
    kind = next((found[key] for key in _KIND_ATTRIBUTES if key in found), "")
    return ".".join([element_name(markup).lower(), *kind.split()[:1]])


class Span(NamedTuple):
    """A value, a boundary or copied text. `name` says what it is, such as `url`, `placeholder` or `code`."""

    start: int
    end: int
    role: Role
    name: str
    argument: Argument | None = None  # of a placeholder of printf or in single braces

    def moved(self, new_offset: Callable[[int], int]) -> "Span":
        return Span(new_offset(self.start), new_offset(self.end), self.role, self.name, self.argument)


class Branch(NamedTuple):
    """One variant of a Choice: its selector, and the range of the text between its braces."""

    selector: str
    start: int
    end: int


class Choice(NamedTuple):
    """An ICU argument whose `kind` is plural, selectordinal or select, from brace to brace."""

    start: int
    end: int
    argument: str
    kind: str
    branches: tuple[Branch, ...]

    def moved(self, new_offset: Callable[[int], int]) -> "Choice":
        branches = tuple(Branch(selector, new_offset(a), new_offset(b)) for selector, a, b in self.branches)
        return Choice(new_offset(self.start), new_offset(self.end), self.argument, self.kind, branches)


@dataclass(frozen=True, slots=True)
class Segment:
    """Text as written, entities included, with its markup in order. Spans never overlap; choices nest."""

    text: str
    tags: tuple[Tag, ...] = ()
    spans: tuple[Span, ...] = ()
    choices: tuple[Choice, ...] = ()

    def __post_init__(self) -> None:
        previous = 0
        for tag in self.tags:
            if not previous <= tag.offset <= len(self.text):
                raise ValueError(f"{tag.markup} at offset {tag.offset} is out of order or outside the text")
            previous = tag.offset

    def __reduce__(self) -> tuple[object, ...]:
        return Segment, (self.text, self.tags, self.spans, self.choices)

    def render(self) -> str:
        """The tagged text. For a parsed segment, exactly what was parsed."""
        if not self.tags:
            return self.text
        pieces: list[str] = []
        done = 0
        for tag in self.tags:
            pieces += (self.text[done : tag.offset], tag.markup)
            done = tag.offset
        return "".join(pieces) + self.text[done:]

    def without_tags(self) -> "Segment":
        return Segment(self.text, (), self.spans, self.choices)

    def written(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def outer_choices(self) -> list[Choice]:
        """The choices that stand in no other."""
        outer: list[Choice] = []
        for choice in self.choices:
            if not outer or outer[-1].end <= choice.start:
                outer.append(choice)
        return outer


Pair = tuple[Segment, Segment]  # a source and its translation
