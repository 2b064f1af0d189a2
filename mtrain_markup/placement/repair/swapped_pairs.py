"""Two pairs that are intact, but each around the other's words. It takes a model to see that."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.checking.places import MOST_OVERLAP, overlap
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.repair.revision import Correction, TaggedOffsets

# Stricter than for check's warning, since a translator's own tags are at stake.
_LEAST_CONFIDENCE = 0.5
_LEAST_OVERLAP = 0.75


class _Stray(NamedTuple):
    """A target's pair, by its opening tag. The source has it as `own`, and its words in `wanted`."""

    opening: int
    own: str
    wanted: str
    confidence: float


def may_be_swapped(source: Segment, target: Segment) -> bool:
    markups = {target.tags[index].markup for index in _innermost(target)}
    return len(markups) > 1 and not source.choices


def _innermost(segment: Segment) -> list[int]:
    return [index for index, (tag, _) in enumerate(pairwise(segment.tags)) if tag.partner == index + 1]


def swaps(source: Segment, target: Segment, proposal: Target) -> Iterator[tuple[Problem, list[Correction]]]:
    """`proposal` has the source's tags in the target's text."""
    layout, done = TaggedOffsets(target), set[_Stray]()
    for first, second in combinations(_strays(source, target, proposal), 2):
        if (first.own, first.wanted) != (second.wanted, second.own) or {first, second} & done:
            continue
        done |= {first, second}
        edits = [
            Correction(*layout.of_tag(one.opening + half), target.tags[other.opening + half].markup, one.confidence)
            for one, other in ((first, second), (second, first))
            for half in (0, 1)
        ]
        yield problem("misplaced", f"{short(first.own)} and {short(second.own)} are around each other's words"), edits


def _strays(source: Segment, target: Segment, proposal: Target) -> Iterator[_Stray]:
    placed = {each.source_index: each for each in proposal.tags if each.offset is not None}
    proposed = [
        (first.tag, (first.offset or 0, last.offset or 0), min(first.confidence, last.confidence))
        for index in _innermost(source)
        if (first := placed.get(index)) and (last := placed.get(index + 1))
    ]
    counterparts = compare(marks_of(source), marks_of(target)).counterparts
    origins = {theirs.index: ours.written for ours, theirs in counterparts.items() if not ours.is_placeholder}
    for index in _innermost(target):
        own, words = origins.get(index), (target.tags[index].offset, target.tags[index + 1].offset)
        if not own or any(markup == own and overlap(words, place) > MOST_OVERLAP for markup, place, _ in proposed):
            continue
        for markup, place, confidence in proposed:
            if confidence >= _LEAST_CONFIDENCE and overlap(words, place) >= _LEAST_OVERLAP:
                yield _Stray(index, own, markup, confidence)
