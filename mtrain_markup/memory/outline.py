"""A source without what a match may differ in: its tags, its placeholders, its numbers and its spacing."""

import unicodedata
from bisect import bisect_right
from functools import cached_property
from typing import Literal, NamedTuple

import regex

from mtrain_markup.markup.checking.placeholders import is_certain
from mtrain_markup.markup.dividing import value_tags
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.segment import Segment, Span
from mtrain_markup.memory.numbers import numbers_in
from mtrain_markup.scripts import UNSPACED_LETTER

_SLOT_CHARACTERS = {"value": "\ufffc", "number": "\ufff9", "break": "\ufffa"}
_WORD = regex.compile(rf"[\ufffc\ufff9]|{UNSPACED_LETTER}|[\w--{UNSPACED_LETTER}]+", regex.V1)
_TOKEN = regex.compile(rf"{UNSPACED_LETTER}|[\w--{UNSPACED_LETTER}]+|\S", regex.V1)
_HOLDS_WORDS = regex.compile(r"""['"`|]""")  # as in {{name|default:"friend"}}


class OutlineSlot(NamedTuple):
    """Where a source has a number, a value or a line break: a range of its text, or the tag with the index `tag`."""

    start: int
    end: int
    kind: Literal["value", "number", "break"]
    written: str
    tag: int | None = None
    span: Span | None = None  # of a placeholder

    @property
    def is_positional(self) -> bool:
        """Whether it is a placeholder that gets its value by its order, as `%s` does."""
        return bool(self.span and self.span.argument and self.span.argument.is_positional)


class Outline:
    """Two sources with the same `text` can share a translation. Their `slots` then correspond, in order.

    Without `has_tag_slots`, a tag that stands for a word counts like any other tag.
    """

    def __init__(self, segment: Segment, *, has_tag_slots: bool = True) -> None:
        self.segment = segment
        slots = (slot for slot in _slots(segment) if has_tag_slots or slot.tag is None)
        self.slots = sorted(slots, key=lambda slot: (slot.start, slot.end, slot.tag))
        pieces, done = list[str](), 0
        for slot in self.slots:
            pieces += (decode(segment.text[done : slot.start]), _SLOT_CHARACTERS[slot.kind])
            done = slot.end
        pieces.append(decode(segment.text[done:]))
        self.text = " ".join(unicodedata.normalize("NFC", "".join(pieces)).split())

    @property
    def key(self) -> str:
        """What the source is looked up by, with or without `has_tag_slots`. Stored memories hold its hash."""
        return self.text.replace(_SLOT_CHARACTERS["value"], "").replace(" ", "")

    def fits(self, other: "Outline") -> bool:
        """Whether two outlines differ only in spaces beside punctuation, which a tag that has gone may leave."""
        return len(self.slots) == len(other.slots) and _TOKEN.findall(self.text) == _TOKEN.findall(other.text)

    @property
    def words(self) -> list[str]:
        """What near matches are compared by. All numbers are one word, and so are all values."""
        return _WORD.findall(self.text.casefold())

    @cached_property
    def places(self) -> dict[int, tuple[int, int]]:
        """For each tag that is no slot: how many visible characters, and how many slots, stand before it."""
        text, slots = self.segment.text, self.slots
        ends = [(slot.end, -1 if slot.tag is None else slot.tag) for slot in slots]
        values = {slot.tag for slot in slots}
        places, letters, done, passed = {}, 0, 0, 0
        for index, tag in enumerate(self.segment.tags):
            if index in values:
                continue
            count = bisect_right(ends, (tag.offset, index))
            for slot in slots[passed:count]:
                letters += _count_letters(text[done : slot.start])
                done = slot.end
            letters += _count_letters(text[done : tag.offset])
            done, passed = max(done, tag.offset), count
            places[index] = letters, count
        return places


def _count_letters(written: str) -> int:
    return sum(map(len, unicodedata.normalize("NFC", decode(written)).split()))


def _slots(segment: Segment) -> list[OutlineSlot]:
    slots = [OutlineSlot(start, end, "number", segment.text[start:end]) for start, end in numbers_in(segment)]
    for index in value_tags(segment):
        tag = segment.tags[index]
        slots.append(OutlineSlot(tag.offset, tag.offset, "value", tag.markup, index))
    for span in segment.spans:
        written = segment.written(span)
        if span.name == "placeholder" and _is_exchangeable(decode(written)):
            slots.append(OutlineSlot(span.start, span.end, "value", written, span=span))
        elif span.role == "boundary" and decode(written).isspace():
            slots.append(OutlineSlot(span.start, span.end, "break", written))
    return slots


def _is_exchangeable(placeholder: str) -> bool:
    """Whether another may take a placeholder's place: not if it may be prose, or holds words to be translated."""
    return is_certain(placeholder) and not _HOLDS_WORDS.search(placeholder)
