"""Pairs that are all there, but around other words than a placer would choose."""

from collections import defaultdict
from collections.abc import Iterator

from mtrain_markup.markup.checking.kinds import problem, quoted, short
from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target

# Chosen on the tuning set of docs-de-en, with benchmarks/checking.py.
MOST_OVERLAP = 0.1

Range = tuple[int, int]


def misplaced(source: Segment, target: Segment, proposal: Target) -> Iterator[Problem]:
    """`proposal` has the source's tags in the target's text. Of equal pairs, any may be around its words."""
    proposed = {placed.source_index: placed for placed in proposal.tags}
    marks = marks_of(source)
    counterparts = compare(marks, marks_of(target)).counterparts
    pairs = [(mark, mark.partner) for mark in marks if mark.kind == "open" and mark.partner]
    actual: defaultdict[str, list[Range]] = defaultdict(list)
    for opening, closing in pairs:
        if opening in counterparts and closing in counterparts:
            actual[opening.written].append((counterparts[opening].offset, counterparts[closing].offset))
    for opening, closing in pairs:
        first, last = proposed.get(opening.index), proposed.get(closing.index)
        if not first or not last or first.offset is None or last.offset is None or not actual[opening.written]:
            continue
        words = target.text[first.offset : last.offset]
        if not words.strip() or first.doubtful or last.doubtful:
            continue
        if all(overlap((first.offset, last.offset), each) <= MOST_OVERLAP for each in actual[opening.written]):
            yield problem("misplaced", f"{short(opening.written)} seems to belong around {quoted(words)}")


def overlap(first: Range, second: Range) -> float:
    """The share of the characters in either that are in both."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return max(0, shared) / max(1, max(first[1], second[1]) - min(first[0], second[0]))
