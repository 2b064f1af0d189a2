"""A pair as tagged text, with what it takes to read it again as its file was read."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import XML, Segment
from mtrain_markup.memory.outline import Outline
from mtrain_markup.placement.repair.revision import Read

_NATIVE_CODE, _WRAPPED = "native-code", "wrapped"


class StoredPair(NamedTuple):
    """A pair as a store has it. `run` counts the times that the memory was added to, so a higher one is newer."""

    source: str
    target: str
    notation: str
    run: int
    context: str


class NewPair(NamedTuple):
    """A pair to be stored, with what it is looked up by. `date` is empty, or in a form that sorts by time."""

    source: str
    target: str
    notation: str
    date: str
    context: str
    outline: str
    words: str


def new_pair(source: Segment, target: Segment, date: str = "", context: str = "") -> NewPair:
    outline, notation = Outline(source), " ".join(sorted(notation_of(source) | notation_of(target)))
    return NewPair(source.render(), target.render(), notation, date, context, outline.key, " ".join(outline.words))


def notation_of(segment: Segment) -> set[str]:
    """The syntaxes of a segment's tags, and the options of `parse` that it must have been read with."""
    names = {tag.syntax for tag in segment.tags} - {XML}
    if any(tag.syntax == XML and "</" in tag.markup[1:] for tag in segment.tags):
        names.add(_NATIVE_CODE)
    if "\n" in segment.text and not any("\n" in segment.written(span) for span in segment.spans):
        names.add(_WRAPPED)
    return names


def reader(notation: Collection[str]) -> Read:
    return partial(parse, syntaxes=notation, bare_native_code=_NATIVE_CODE in notation, is_wrapped=_WRAPPED in notation)
