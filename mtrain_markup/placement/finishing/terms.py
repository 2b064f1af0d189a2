"""Keeping tags in step with terms, whose place in the translation is known."""

from collections.abc import Sequence
from typing import NamedTuple

from mtrain_markup.markup.segment import Tag
from mtrain_markup.placement.bitext import Proposal, Proposals

_AROUND_A_TERM = 0.99  # ranks a pair that holds a term and nothing else; it is not a measured probability


class TermRange(NamedTuple):
    """The characters of a term in the source, and of its translation in the target."""

    source_start: int
    source_end: int
    start: int
    end: int


def around_terms(tags: Sequence[Tag], proposals: Proposals, terms: Sequence[TermRange]) -> Proposals:
    """A pair holds the terms that it holds in the source, and a tag divides a term only if it does so there."""
    settled = dict(proposals)
    for term in terms:
        for index, tag in enumerate(tags):
            if tag.partner is None and index in settled:
                settled[index] = settled[index]._replace(offset=_of_point(tag.offset, settled[index].offset, term))
            elif tag.partner is None or tag.kind != "open":
                continue
            elif (tag.offset, tags[tag.partner].offset) == (term.source_start, term.source_end):
                settled[index] = Proposal(term.start, _AROUND_A_TERM)
                settled[tag.partner] = Proposal(term.end, _AROUND_A_TERM)
            elif index in settled and tag.partner in settled:
                opening, closing = settled[index], settled[tag.partner]
                start, end = _of_pair((tag.offset, tags[tag.partner].offset), (opening.offset, closing.offset), term)
                settled[index], settled[tag.partner] = opening._replace(offset=start), closing._replace(offset=end)
    return settled


def _of_point(own: int, proposed: int, term: TermRange) -> int:
    if term.source_start < own < term.source_end:
        return min(max(proposed, term.start), term.end)
    if term.start < proposed < term.end:
        return term.start if own <= term.source_start else term.end
    return proposed


def _of_pair(own: tuple[int, int], proposed: tuple[int, int], term: TermRange) -> tuple[int, int]:
    start, end = proposed
    if own[0] <= term.source_start and term.source_end <= own[1]:
        return min(start, term.start), max(end, term.end)
    if term.source_start <= own[0] < own[1] <= term.source_end:
        start, end = max(start, term.start), min(end, term.end)
        return (start, end) if start < end else (term.start, term.end)
    if own[1] <= term.source_start or term.source_end <= own[0]:
        if term.start <= start < term.end < end:
            return term.end, end
        if start < term.start < end <= term.end:
            return start, term.start
    return proposed
