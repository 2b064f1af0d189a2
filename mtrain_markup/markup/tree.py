"""How a segment's tags nest. Ill-formed markup has a tree too."""

from dataclasses import dataclass, field

from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes.xml import is_range_half


@dataclass(eq=False, slots=True)
class Element:
    """A pair, a point or an isolated half, over the characters `start` to `end` of the text.

    `opening` and `closing` index the segment's tags. A point has only `opening`. An isolated half
    lacks one of the two, and spans to its parent's edge on that side. The root lacks both.
    """

    opening: int | None
    closing: int | None
    start: int
    end: int
    is_point: bool = False
    children: list["Element"] = field(default_factory=list)
    tags: list[int] = field(init=False)
    _descendants: tuple["Element", ...] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.tags = [] if self.opening is None else [self.opening]
        if self.closing is not None:
            self.tags.append(self.closing)

    def descendants(self) -> tuple["Element", ...]:
        """Everything below this element in source order, parents before their children."""
        if self._descendants is None:
            found, pending = [], self.children[::-1]
            while pending:
                found.append(pending.pop())
                pending += found[-1].children[::-1]
            self._descendants = tuple(found)
        return self._descendants


def build_tree(segment: Segment) -> Element:
    """The root of the segment's tags. Of two pairs that overlap, one counts as two isolated halves."""
    nesting = _nesting_tags(segment)
    root = Element(None, None, 0, len(segment.text))
    path = [root]
    for index, tag in enumerate(segment.tags):
        parent = path[-1]
        if tag.kind == "point":
            parent.children.append(Element(index, None, tag.offset, tag.offset, is_point=True))
        elif tag.kind == "open":
            parent.children.append(Element(index, None, tag.offset, len(segment.text)))
            path.append(parent.children[-1])
        elif index in nesting:
            while path[-1].opening != tag.partner:
                path.pop().end = tag.offset
            element = path.pop()
            element.closing, element.end = index, tag.offset
            element.tags.append(index)
        else:
            parent.children = [Element(None, index, parent.start, tag.offset, children=parent.children)]
    return root


def _nesting_tags(segment: Segment) -> set[int]:
    """Both halves of every pair that can nest. XML elements go first: well-formedness rests on them."""
    paired = [index for index, tag in enumerate(segment.tags) if tag.partner is not None]
    if all(abs((segment.tags[index].partner or 0) - index) == 1 for index in paired):  # None can overlap another.
        return set(paired)
    ranges = {index for index in paired if is_range_half(segment.tags[index])}
    nesting = _without_overlaps(segment, [index for index in paired if index not in ranges], set())
    return _without_overlaps(segment, sorted(nesting | ranges), nesting) if ranges else nesting


def _without_overlaps(segment: Segment, candidates: list[int], certain: set[int]) -> set[int]:
    kept: set[int] = set()
    unclosed: list[int] = []
    for index in candidates:
        tag = segment.tags[index]
        if tag.kind == "open":
            unclosed.append(index)
        elif tag.partner in unclosed:
            depth = unclosed.index(tag.partner)
            if index in certain or certain.isdisjoint(unclosed[depth:]):
                kept |= {unclosed[depth], index}
                del unclosed[depth:]
            else:
                del unclosed[depth]
    return kept
