"""Where a segment falls into parts that no word may leave."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from mtrain_markup.markup.editing import Cursor, Stretch, before_tags, between, merged, of_tag, of_text
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.segment import Segment, Span
from mtrain_markup.markup.syntaxes.breaks import EMOJI

_BULLET = rf"[-*+•◦▪‣·–—>]|&gt;|&(?:amp;)?(?:bull|middot|ndash);|#{{1,6}}|\d{{1,2}}[.)]|\(?[a-z\d]\)|\[[ xX]\]|{EMOJI}"
_LEAD_IN = re.compile(rf"\s*(?:(?:{_BULLET})\s+){{1,6}}(?=\S)")
# These are values too: whom a message addresses, and in Laravel the numbers that a variant is for.
_ADDRESSEE = re.compile(r"\s*(?:[@#][^\W\d]\w*[:,]?\s+){1,6}(?=[A-ZÀ-Þ])")
_NUMBERS = re.compile(r"\s*(?:\{\d+\}|[\[\]][-\d*]+, ?(?:\d+|\*|Inf)[\[\]])\s*")
_LETTER = re.compile(r"[^\W\d_]")


def boundaries(segment: Segment, *, at_tags: bool = True) -> list[Stretch]:
    """The segment's boundaries in order. Those inside a choice or inside copied text do not count."""
    whole = [Span(choice.start, choice.end, "value", "") for choice in segment.outer_choices()]
    spans = merged(whole, segment.spans) if whole else segment.spans
    found = [of_text(segment, span.start, span.end) for span in spans if span.role == "boundary"]
    for index, tag in enumerate(segment.tags) if at_tags else ():
        if tag.role == "boundary" and not _is_inside(spans, tag.offset):
            found.append(of_tag(segment, index))
    return sorted(found)


def sentences(segment: Segment) -> list[Stretch]:
    """What stands between the boundaries, without its bullet and the halves of pairs that reach beyond it."""
    found = []
    has_bar = any(span.name == "bar" for span in segment.spans)
    for stretch in between(segment, boundaries(segment)):
        trimmed = _trimmed(segment, stretch)
        if offset := _end_of_lead_in(segment, trimmed, has_bar):
            shorter = _trimmed(segment, Stretch(before_tags(segment, offset), trimmed.end))
            if _count_halves(segment, shorter) <= _count_halves(segment, trimmed):
                trimmed = shorter
        found.append(trimmed)
    return found


def value_tags(segment: Segment) -> list[int]:
    """The indices of tags that stand for a word of the segment itself, rather than of a choice or of copied text."""
    indices = [index for index, tag in enumerate(segment.tags) if tag.role == "value"]
    if not indices:
        return []
    spans = merged([Span(choice.start, choice.end, "value", "") for choice in segment.outer_choices()], segment.spans)
    copied = {edge for span in spans if span.name == "element" for edge in span[:2]}
    return [
        index
        for index in indices
        if not _is_inside(spans, offset := segment.tags[index].offset)
        and not (offset in copied and _is_enclosed(segment, index))
    ]


def has_prose(segment: Segment) -> bool:
    starts = [0, *(span.end for span in segment.spans)]
    ends = [*(span.start for span in segment.spans), len(segment.text)]
    return any(_LETTER.search(decode(segment.text[start:end])) for start, end in zip(starts, ends, strict=True))


def _is_enclosed(segment: Segment, index: int) -> bool:
    """Whether a tag touches a pair's half from the inside."""
    before, after = segment.tags[max(0, index - 1)], segment.tags[min(index + 1, len(segment.tags) - 1)]
    offset = segment.tags[index].offset
    return (before.kind, before.offset) == ("open", offset) or (after.kind, after.offset) == ("close", offset)


def _is_inside(spans: Sequence[Span], offset: int) -> bool:
    index = bisect_left(spans, (offset,)) - 1
    return index >= 0 and offset < spans[index].end


def _end_of_lead_in(segment: Segment, stretch: Stretch, has_bar: bool) -> int:
    text, start, end = segment.text, stretch.start.offset, stretch.end.offset
    if match := _ADDRESSEE.match(text, start, end) or (has_bar and _NUMBERS.match(text, start, end)):
        return 0 if _is_inside(segment.spans, match.end()) else match.end()
    match = _LEAD_IN.match(text, start, end)
    if not match or _is_inside(segment.spans, start):
        return 0
    spans = segment.spans[bisect_left(segment.spans, (start,)) : bisect_left(segment.spans, (match.end(),))]
    return match.end() if all(segment.written(span) == "[x]" for span in spans) else 0


def _reaches_out(segment: Segment, index: int, stretch: Stretch) -> bool:
    partner = segment.tags[index].partner
    return partner is not None and not stretch.start.tags <= partner < stretch.end.tags


def _count_halves(segment: Segment, stretch: Stretch) -> int:
    return sum(_reaches_out(segment, index, stretch) for index in range(stretch.start.tags, stretch.end.tags))


def _trimmed(segment: Segment, stretch: Stretch) -> Stretch:
    (start, end), text, tags = stretch, segment.text, segment.tags
    while start.tags < end.tags and _reaches_out(segment, start.tags, stretch):
        if text[start.offset : tags[start.tags].offset].strip():
            break
        start = Cursor(tags[start.tags].offset, start.tags + 1)
    while start.tags < end.tags and _reaches_out(segment, end.tags - 1, stretch):
        if text[tags[end.tags - 1].offset : end.offset].strip():
            break
        end = Cursor(tags[end.tags - 1].offset, end.tags - 1)
    return Stretch(start, end)
