"""Taking stretches out of a segment, and replacing them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from mtrain_markup.markup.segment import XML, Segment, Span, Tag
from mtrain_markup.markup.syntaxes import argument_of


class Cursor(NamedTuple):
    """A place in a segment: how many characters of text stand before it, and how many tags."""

    offset: int
    tags: int


class Stretch(NamedTuple):
    start: Cursor
    end: Cursor


class Excerpt(NamedTuple):
    """A segment that was made from another, and the index that each of its tags has there."""

    segment: Segment
    origins: Sequence[int | None]


def before_tags(segment: Segment, offset: int) -> Cursor:
    return Cursor(offset, bisect_left(segment.tags, offset, key=lambda tag: tag.offset))


def after_tags(segment: Segment, offset: int) -> Cursor:
    return Cursor(offset, bisect_right(segment.tags, offset, key=lambda tag: tag.offset))


def of_tag(segment: Segment, index: int) -> Stretch:
    offset = segment.tags[index].offset
    return Stretch(Cursor(offset, index), Cursor(offset, index + 1))


def of_text(segment: Segment, start: int, end: int) -> Stretch:
    """The stretch of some characters of the text, without the tags at its edges."""
    return Stretch(after_tags(segment, start), before_tags(segment, end))


def around_text(segment: Segment, start: int, end: int) -> Stretch:
    """The stretch of some characters of the text, with the tags at its edges."""
    return Stretch(before_tags(segment, start), after_tags(segment, end))


def between(segment: Segment, stretches: Sequence[Stretch]) -> list[Stretch]:
    """What stands before, between and after stretches that are in order."""
    starts = [Cursor(0, 0), *(stretch.end for stretch in stretches)]
    ends = [*(stretch.start for stretch in stretches), Cursor(len(segment.text), len(segment.tags))]
    return list(map(Stretch, starts, ends))


def excerpt(segment: Segment, stretch: Stretch) -> Excerpt:
    """A stretch as a segment. A tag whose partner stays outside is an isolated half, and may not be dropped."""
    (start, first), (end, last) = stretch
    if (end - start, last - first) == (len(segment.text), len(segment.tags)):
        return Excerpt(segment, range(last))

    def at(offset: int) -> int:
        return offset - start

    tags = []
    for tag in segment.tags[first:last]:
        if tag.partner is None or first <= tag.partner < last:
            tags.append(tag.at(at(tag.offset), None if tag.partner is None else tag.partner - first))
        else:
            tags.append(replace(tag, offset=at(tag.offset), partner=None, may_drop=False))
    spans = segment.spans[bisect_left(segment.spans, (start,)) : bisect_left(segment.spans, (end,))]
    choices = segment.choices[bisect_left(segment.choices, (start,)) : bisect_left(segment.choices, (end,))]
    inner = Segment(
        segment.text[start:end],
        tuple(tags),
        tuple(span.moved(at) for span in spans if span.end <= end),
        tuple(choice.moved(at) for choice in choices if choice.end <= end),
    )
    return Excerpt(inner, range(first, last))


def with_values(segment: Segment, replacements: Sequence[tuple[Stretch, str]], name: str = "placeholder") -> Excerpt:
    """The segment with each of some stretches, in order, replaced by a text that is a value."""
    if not replacements:
        return Excerpt(segment, range(len(segment.tags)))
    kept = between(segment, [stretch for stretch, _ in replacements])
    values = [value for _, value in replacements]
    pieces: list[str] = []
    shifts, spans, offsets = [], [], dict[int, int]()
    length = 0
    for (start, end), value in zip(kept, [*values, ""], strict=True):
        shifts.append(length - start.offset)
        offsets |= {index: segment.tags[index].offset + shifts[-1] for index in range(start.tags, end.tags)}
        length += end.offset - start.offset + len(value)
        pieces += (segment.text[start.offset : end.offset], value)
        if value:
            spans.append(Span(length - len(value), length, "value", name, argument_of(value)))
    starts, ends = [stretch.start.offset for stretch in kept], [stretch.end.offset for stretch in kept]

    def is_kept(start: int, end: int) -> bool:
        """Replacing a tag inside a span or a choice only widens it."""
        return start < ends[bisect_right(starts, start) - 1] and starts[bisect_left(ends, end)] < end

    def from_right(offset: int) -> int:
        return offset + shifts[bisect_right(starts, offset) - 1]

    def from_left(offset: int) -> int:
        return offset + shifts[bisect_left(ends, offset)]

    old = [
        span._replace(start=from_right(span.start), end=from_left(span.end))
        for span in segment.spans
        if is_kept(span.start, span.end)
    ]
    choices = tuple(
        choice._replace(
            start=from_right(choice.start),
            end=from_left(choice.end),
            branches=tuple(
                each._replace(start=from_left(each.start), end=from_right(each.end)) for each in choice.branches
            ),
        )
        for choice in segment.choices
        if is_kept(choice.start, choice.end)
    )
    tags = _renumbered(segment, offsets)
    return Excerpt(Segment("".join(pieces), tags, tuple(merged(old, spans)), choices), list(offsets))


def _renumbered(segment: Segment, offsets: dict[int, int]) -> tuple[Tag, ...]:
    """The tags with these indices, at these offsets."""
    numbers: dict[int | None, int] = {index: number for number, index in enumerate(offsets)}
    return tuple(segment.tags[index].at(at, numbers.get(segment.tags[index].partner)) for index, at in offsets.items())


def only_tags(segment: Segment, is_kept: Callable[[int], bool]) -> Excerpt:
    """The segment without the tags whose index is not kept."""
    offsets = {index: tag.offset for index, tag in enumerate(segment.tags) if is_kept(index)}
    return Excerpt(replace(segment, tags=_renumbered(segment, offsets)), list(offsets))


def without_spans(segment: Segment, spans: Container[Span | None]) -> Segment:
    """The segment in which these are plain text."""
    return replace(segment, spans=tuple(span for span in segment.spans if span not in spans))


def as_text(segment: Segment, indices: Iterable[int]) -> Excerpt:
    """The segment with these tags back in its text, as values."""
    return with_values(segment, [(of_tag(segment, index), segment.tags[index].markup) for index in sorted(indices)])


def keeping_spelled_tags(source: Segment, target: Segment) -> tuple[Excerpt, Excerpt]:
    """The pair, with what is not spelled as XML back in the text where the target has it.

    A translator who leaves out the <b> still keeps a %s or a {{#a}}, and then there is nothing to place.
    """
    theirs = [index for index, tag in enumerate(target.tags) if tag.syntax != XML]
    ours = [index for index, tag in enumerate(source.tags) if tag.syntax != XML]
    present = {target.tags[index].markup for index in theirs}
    if ours:
        present.update(map(target.written, target.spans))
        # A translated alt or title makes another markup.
        present.update(target.tags[index].name for index in theirs if target.tags[index].name)
    kept = {index for index in ours if {source.tags[index].markup, source.tags[index].name} & present}
    kept.update([partner for index in kept if (partner := source.tags[index].partner) is not None])
    return as_text(source, kept), as_text(target, theirs)


def is_covered(spans: Sequence[Span], start: int, end: int) -> bool:
    """Whether a range of the text lies within one of the spans, which are in order."""
    index = bisect_right(spans, start, key=lambda span: span.start) - 1
    return index >= 0 and end <= spans[index].end


def merged(first: Sequence[Span], second: Iterable[Span]) -> list[Span]:
    """Two ordered lists as one. Where they overlap the first counts, and what is left of the other is copied."""
    spans = list(first)
    ends = list(accumulate((span.end for span in first), max))
    for span in second:
        start, index = span.start, bisect_right(ends, span.start)
        if index == len(first) or span.end <= first[index].start:
            spans.append(span)
            continue
        while index < len(first) and first[index].start < span.end:
            if start < first[index].start:
                spans.append(Span(start, first[index].start, "copied", span.name))
            start, index = first[index].end, index + 1
        if start < span.end:
            spans.append(Span(start, span.end, "copied", span.name))
    return sorted(spans)
