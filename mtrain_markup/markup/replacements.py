"""Replacing stretches of a segment by text and markup that are read already, so that nothing is parsed again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from mtrain_markup.markup.editing import Stretch, between
from mtrain_markup.markup.segment import Branch, Segment, Span, Tag


class Replacement(NamedTuple):
    """A stretch of a segment, and what takes its place: a text, which may be the whole of a `span`, or a `tag`.

    The stretch holds one tag or some text, and does not cross the edge of a span. `origin` is the tag's index in the
    segment that it comes from, so that the two halves of a pair find each other.
    """

    stretch: Stretch
    text: str = ""
    span: Span | None = None
    tag: Tag | None = None
    origin: int | None = None


class _NewTag(NamedTuple):
    """A tag at its new offset, with the index of the tag that it is or replaces, and its index where it comes from."""

    tag: Tag
    offset: int
    old_index: int | None
    origin: int | None = None


def replaced(segment: Segment, replacements: Iterable[Replacement]) -> Segment:
    """The segment after these replacements, which do not overlap. A span or a choice grows with the text inside it."""
    ordered = sorted(replacements, key=lambda each: each.stretch)
    if not ordered:
        return segment
    starts, ends = ([each.stretch[side].offset for each in ordered] for side in (0, 1))
    growths = (len(each.text) - (end - start) for each, start, end in zip(ordered, starts, ends, strict=True))
    shifts = list(accumulate(growths, initial=0))

    def as_start(offset: int) -> int:
        return offset + shifts[bisect_right(ends, offset)]

    def as_end(offset: int) -> int:
        return offset + shifts[bisect_left(starts, offset)]

    pieces, tags, spans = list[str](), list[_NewTag](), list[Span]()
    kept = between(segment, [each.stretch for each in ordered])
    for (first, last), shift, each in zip(kept, shifts, [*ordered, None], strict=True):
        pieces += (segment.text[first.offset : last.offset], each.text if each else "")
        tags += (_NewTag(segment.tags[at], segment.tags[at].offset + shift, at) for at in range(first.tags, last.tags))
        offset = last.offset + shift
        if each and each.tag:
            tags.append(
                _NewTag(each.tag, offset, last.tags if each.stretch.end.tags > last.tags else None, each.origin)
            )
        elif each and each.span:
            spans.append(each.span._replace(start=offset, end=offset + len(each.text)))
    gone = {(each.stretch.start.offset, each.stretch.end.offset) for each in ordered if each.span or not each.text}
    spans += (
        span._replace(start=as_start(span.start), end=as_end(span.end))
        for span in segment.spans
        if span[:2] not in gone
    )
    choices = (
        choice._replace(
            start=as_start(choice.start),
            end=as_end(choice.end),
            branches=tuple(Branch(selector, as_end(start), as_start(end)) for selector, start, end in choice.branches),
        )
        for choice in segment.choices
    )
    return Segment(
        "".join(pieces), _paired(segment, tags), tuple(sorted(spans, key=lambda span: span[:2])), tuple(choices)
    )


def _paired(segment: Segment, tags: Sequence[_NewTag]) -> tuple[Tag, ...]:
    """Two tags are a pair if those whose places they have were one, or else if they were one where they come from."""
    by_index = {each.old_index: at for at, each in enumerate(tags) if each.old_index is not None}
    by_origin = {each.origin: at for at, each in enumerate(tags) if each.origin is not None}
    found = []
    for tag, offset, index, origin in tags:
        old_partner = None if index is None else segment.tags[index].partner
        if tag.partner is None:
            partner = None
        elif old_partner is not None:
            partner = by_index.get(old_partner)
        else:
            partner = None if origin is None else by_origin.get(tag.partner)
        found.append(tag.at(offset, partner))
    return tuple(
        tag if tag.partner is None or found[tag.partner].partner == at else replace(tag, partner=None)
        for at, tag in enumerate(found)
    )
