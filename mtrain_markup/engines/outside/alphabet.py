"""Copying what a local model has no piece for, and would leave out without a word."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol, runtime_checkable

import regex

from mtrain_markup.markup import entities
from mtrain_markup.markup.editing import merged
from mtrain_markup.markup.segment import Segment, Span
from mtrain_markup.scripts import UNSPACED_LETTER

# A word of a script that has spaces, or any other one character.
_UNIT = regex.compile(rf"(?:(?!{UNSPACED_LETTER})\w)+|{entities.REFERENCE.pattern}|\S")


@runtime_checkable
class HasAlphabet(Protocol):
    """A TextEngine that knows its limits."""

    def lacks(self, character: str) -> bool: ...


def with_foreign_words(segment: Segment, lacks: Callable[[str], bool]) -> Segment:
    """The segment with a span for each word or symbol that has such a character."""
    if not any(map(lacks, set(entities.decode(segment.text)))):
        return segment
    spans: list[Span] = []
    for unit in _UNIT.finditer(segment.text):
        if any(lacks(character) for character in entities.decode(unit.group()) if character.strip()):
            start = spans.pop().start if spans and spans[-1].end == unit.start() else unit.start()
            spans.append(Span(start, unit.end(), "copied", "foreign"))
    return replace(segment, spans=tuple(merged(segment.spans, spans)))
