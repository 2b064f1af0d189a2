"""The white space that must come or go in a finished translation when its markup is mended or exchanged."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from mtrain_markup.markup.editing import Cursor, after_tags, before_tags
from mtrain_markup.markup.segment import Segment, Tag
from mtrain_markup.markup.spacing.neighbours import separates, would_join
from mtrain_markup.markup.target import with_text

_STOP = re.compile(r"$|[.,)](?!\w)")


class SpaceChange(NamedTuple):
    """From the cursor on, `length` characters give way to the `space`. No tag stands among them."""

    cursor: Cursor
    length: int
    space: str = ""


def respaced(segment: Segment, changes: Iterable[SpaceChange]) -> Segment:
    """The segment with these changes, which do not overlap. It has the same tags in the same order."""
    ordered = sorted(set(changes), reverse=True)
    if not ordered:
        return segment
    edges = [0, *(tag.offset for tag in segment.tags), len(segment.text)]
    runs = [segment.text[start:end] for start, end in pairwise(edges)]
    for (offset, run), length, space in ordered:
        start = offset - edges[run]
        runs[run] = runs[run][:start] + space + runs[run][start + length :]
    tags = tuple(tag.at(end, tag.partner) for tag, end in zip(segment.tags, accumulate(map(len, runs)), strict=False))
    text = "".join(runs)
    return Segment(text, tags, with_text(segment, text).spans)


def after_removal(segment: Segment, gone: Sequence[Tag]) -> Iterator[SpaceChange]:
    """Taking markup out must neither join two words nor leave two spaces. The segment may still hold what is `gone`."""
    text, by_offset = segment.text, defaultdict[int, list[Tag]](list)
    for tag in gone:
        by_offset[tag.offset].append(tag)
    for offset, removed in by_offset.items():
        first, last = before_tags(segment, offset).tags, after_tags(segment, offset).tags
        staying = [tag for tag in segment.tags[first:last] if not any(tag is each for each in removed)]
        if any(tag.role == "value" or separates(tag) for tag in staying):
            continue
        left, right = text[offset - 1 : offset], text[offset : offset + 1]
        opens = bool(staying) and staying[-1].kind == "open"
        if right == " " and ((left == " " and opens) or not (left or staying)):
            yield SpaceChange(Cursor(offset, last), 1)
        elif left == " " and (right == " " or (not staying and _STOP.match(text, offset))):
            yield SpaceChange(Cursor(offset - 1, first), 1)
        elif would_join(left, right) and any(map(separates, removed)):
            yield SpaceChange(Cursor(offset, first if opens else last), 0, " ")


def out_of_pairs(segment: Segment, indices: Iterable[int], *, closes_up_stops: bool = False) -> Iterator[SpaceChange]:
    """The padding inside these halves of pairs goes, as in `<b> Save </b>`, or moves outside if it parts two words.

    With `closes_up_stops`, the padding between such a pair and a following period or comma goes too.
    """
    text, tags = segment.text, segment.tags
    edges = [0, *(tag.offset for tag in tags), len(text)]
    for index in indices:
        at = tags[index].offset
        before, after = text[edges[index] : at], text[at : edges[index + 2]]
        if tags[index].kind == "open" and (length := len(after) - len(after.lstrip(" "))):
            yield SpaceChange(Cursor(at, index + 1), length)
            if would_join(text[at - 1 : at], "a"):
                yield SpaceChange(Cursor(at, index), 0, " ")
        elif tags[index].kind == "close" and (length := len(before) - len(before.rstrip(" "))):
            yield SpaceChange(Cursor(at - length, index), length)
            if closes_up_stops and after[:2] in (" .", " ,"):
                yield SpaceChange(Cursor(at, index + 1), 1)
            elif would_join("a", text[at : at + 1]):
                yield SpaceChange(Cursor(at, index + 1), 0, " ")
