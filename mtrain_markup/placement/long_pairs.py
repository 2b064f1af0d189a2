"""Cutting a long pair into parts that translate each other, so that the work grows with its length alone."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mtrain_markup.alignment.links import CharacterLink
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.tree import Element, build_tree
from mtrain_markup.placement.evidence import Evidence, SplitSegment, token_links
from mtrain_markup.text.casing import SENTENCE_ENDS

Align = Callable[[Segment, Segment], Evidence]

# In words' worth of link probability.
_AT_SENTENCE_END = 3.0
_INSIDE_ELEMENT = 4.0


class PairExcerpt(NamedTuple):
    """`source` has the elements that lie wholly in the part, and `tags` are their indices in the whole."""

    source: Segment
    target: Segment
    source_start: int
    target_start: int
    tags: list[int]
    guide: list[CharacterLink]


def cut_into_parts(
    source: SplitSegment, target: SplitSegment, align: Align, guide: Sequence[CharacterLink], longest: int
) -> Iterator[PairExcerpt]:
    """Of at most `longest` subwords a side. Another aligner's links, if given as a guide, decide the cuts."""
    guide = sorted(guide)
    elements = build_tree(source.segment).descendants()
    depth = np.zeros(len(source.segment.text) + 2, np.int32)
    for element in elements:
        if element.start < element.end:
            depth[element.start + 1] += 1
            depth[element.end] -= 1
    depth = np.cumsum(depth, dtype=np.int32)
    starts = [[token.start for token in max(side.tokenizations, key=len)] for side in (source, target)]
    texts, done = (source.segment.text, target.segment.text), (0, 0)
    while True:
        firsts = [bisect_left(side, offset) for side, offset in zip(starts, done, strict=True)]
        left = [len(side) - first for side, first in zip(starts, firsts, strict=True)]
        if max(left) <= longest:
            break
        # Windows in proportion to what is left keep the two sides from drifting apart.
        ends = [
            side[last] if (last := first + count * longest // max(left)) < len(side) else len(text)
            for side, first, count, text in zip(starts, firsts, left, texts, strict=True)
        ]
        windows = texts[0][done[0] : ends[0]], texts[1][done[1] : ends[1]]
        cut = _best_cut(*windows, depth[done[0] :], align, _links_within(guide, done, ends))
        following = (done[0] + cut[0], done[1] + cut[1])
        yield _part(source.segment, target.segment, elements, guide, done, following)
        done = following
    yield _part(source.segment, target.segment, elements, guide, done, (len(texts[0]) + 1, len(texts[1])))


def _links_within(guide: Sequence[CharacterLink], start: Sequence[int], end: Sequence[int]) -> list[CharacterLink]:
    """Of sorted links, those inside a stretch of both texts, counted from its start."""
    nearby = guide[bisect_left(guide, (start[0],)) : bisect_left(guide, (end[0],))]
    return [(a - start[0], b - start[0], c - start[1], d - start[1]) for a, b, c, d in nearby if start[1] <= c < end[1]]


def _best_cut(
    source: str, target: str, depth: "np.typing.NDArray[np.int32]", align: Align, guide: Sequence[CharacterLink]
) -> tuple[int, int]:
    """The offsets, towards the middle of two windows, that the least link probability crosses."""
    evidence = align(Segment(source), Segment(target))
    rows, columns = evidence.bitext.source.tokens, evidence.bitext.target.tokens
    if min(len(rows), len(columns)) < 8:
        return len(source), len(target)
    links = evidence.probabilities.min(axis=1).mean(axis=0)
    if guide:
        links[:] = 0
        for link in token_links(evidence.bitext.source, evidence.bitext.target, guide):
            links[link] = 1
    before = links.cumsum(axis=0).cumsum(axis=1)
    merits = (2 * before - before[:, -1:] - before[-1:])[:-1, :-1]
    merits += np.array([[_AT_SENTENCE_END * (token.form in SENTENCE_ENDS)] for token in rows[:-1]])
    merits += np.array([token.form in SENTENCE_ENDS for token in columns[:-1]])
    merits -= _INSIDE_ELEMENT * depth[[token.start for token in rows[1:]]][:, None]
    first = len(rows) // 4
    row, column = divmod(int(merits[first : 3 * first].argmax()), merits.shape[1])
    return rows[first + row + 1].start, columns[column + 1].start


def _part(
    source: Segment,
    target: Segment,
    elements: Sequence[Element],
    guide: Sequence[CharacterLink],
    start: tuple[int, int],
    end: tuple[int, int],
) -> PairExcerpt:
    kept = sorted(
        tag
        for element in elements
        if start[0] <= element.start < end[0] and element.end <= end[0]
        for tag in element.tags
    )
    index_of: dict[int | None, int] = {tag: index for index, tag in enumerate(kept)}
    tags = tuple(
        replace(tag, offset=tag.offset - start[0], partner=index_of.get(tag.partner))
        for tag in map(source.tags.__getitem__, kept)
    )
    sides = Segment(source.text[start[0] : end[0]], tags), Segment(target.text[start[1] : end[1]])
    return PairExcerpt(*sides, *start, kept, _links_within(guide, start, end))
