"""Making any proposals into a sequence of tags that nests as the source's does."""

from bisect import bisect_right, insort
from dataclasses import dataclass
from typing import NamedTuple

from mtrain_markup.markup.result import Status
from mtrain_markup.markup.tree import Element
from mtrain_markup.placement import rates
from mtrain_markup.placement.bitext import Bitext, Proposals

# Where a strategy gives no confidence, these rank the outcomes. They are not probabilities.
_GUESSED = 0.2
MOVED_AT_MOST = 0.45


class Position(NamedTuple):
    tag: int
    offset: int
    confidence: float
    status: Status


@dataclass(slots=True)
class _Extent:
    """An element's place in the target. Each offset is the start of the white space that it touches."""

    start: int
    end: int
    confidence: float
    status: Status = "placed"

    def move(self, start: int, end: int) -> None:
        if (start, end) != (self.start, self.end):
            self.start, self.end = start, end
            self.confidence = min(self.confidence, MOVED_AT_MOST)
            self.status = "guessed" if self.status == "guessed" else "repaired"


def arrange(bitext: Bitext, proposals: Proposals) -> list[Position]:
    """Every source tag once, in an order that is properly nested, at offsets that never decrease."""
    root, elements = bitext.tree, bitext.tree.descendants()
    end = bitext.after(len(bitext.target.tokens) - 1)
    spans = {root: _Extent(0, end, 1.0)}
    copies = _copied_text(bitext)
    rated: dict[int, float | None] = {}
    for element in elements:
        is_rated = all(tag in proposals and proposals[tag].confidence is not None for tag in element.tags)
        whole = None if is_rated else _whole_segment(bitext, element)
        settled = whole or _inside_copy(bitext, element, copies)
        spans[element] = settled or _wanted(bitext, element, proposals, copies)
        if is_rated and not settled:
            rated |= {tag: proposals[tag].confidence for tag in element.tags}
    for parent in reversed(elements):
        for child in parent.children:
            if bitext.content(child) and spans[child].confidence >= spans[parent].confidence:
                outer, inner = spans[parent], spans[child]
                outer.move(min(outer.start, inner.start), max(outer.end, inner.end))
    for parent in (root, *elements):
        if parent.children:
            _fit_children(bitext, parent, spans)

    def position(tag: int, offset: int, span: _Extent) -> Position:
        own = rated.get(tag) if span.status == "placed" else None
        return Position(tag, offset, span.confidence if own is None else own, span.status)

    positions = []
    pending: list[Element | Position] = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, Position):
            positions.append(item)
            continue
        span = spans[item]
        if item.opening is not None:
            positions.append(position(item.opening, span.start, span))
        if item.closing is not None:
            pending.append(position(item.closing, span.end, span))
        pending += reversed(_in_target_order(item.children, spans))
    return positions


def _in_target_order(children: list[Element], spans: dict[Element, _Extent]) -> list[Element]:
    """The sort is stable, so tags at one offset keep the source's order. Isolated halves keep their edge."""

    def key(child: Element) -> tuple[int, int, int]:
        edge = -1 if child.opening is None else int(child.closing is None and not child.is_point)
        return edge, spans[child].start, spans[child].end

    return sorted(children, key=key) if len(children) > 1 else children


class _Copy(NamedTuple):
    """Source characters `start` to `end`, which stand `shift` characters further on in the target."""

    start: int
    end: int
    shift: int


def _copied_text(bitext: Bitext) -> list[_Copy]:
    """Protected text, and the words with a tag inside that came through unchanged."""
    source, target = bitext.source, bitext.target
    runs = list(bitext.verbatim)
    for tag in source.segment.tags:
        token = source.tokens_before(tag.offset)
        if token < len(source.tokens) and source.tokens[token].start < tag.offset:
            word = source.written(token)
            for candidate in bitext.targets_of[token]:
                if len(copy := target.written(candidate)) == len(word) and copy.lower() == word.lower():
                    runs.append((range(token, token + 1), candidate))
                    break
    return [
        _Copy(start := source.tokens[run.start].start, source.tokens[run[-1]].end, bitext.before(first) - start)
        for run, first in runs
    ]


def _whole_segment(bitext: Bitext, element: Element) -> _Extent | None:
    tokens = bitext.source.tokens
    if tokens and element.start <= tokens[0].start and element.end >= tokens[-1].end:
        return _Extent(0, bitext.after(len(bitext.target.tokens) - 1), 1.0)
    return None


def _inside_copy(bitext: Bitext, element: Element, copies: list[_Copy]) -> _Extent | None:
    """The span of an element that encloses only copied text."""
    source, target, content = bitext.source, bitext.target, bitext.content(element)
    start, end = element.start, element.end
    if content:
        start, end = max(start, source.tokens[content.start].start), min(end, source.tokens[content[-1]].end)
    for copy in copies:
        if copy.start <= start and end <= copy.end if content else copy.start < start < copy.end:
            end = end if content else start
            return _Extent(target.gap_at(start + copy.shift)[0], target.gap_at(end + copy.shift)[0], 1.0)
    return None


def _is_at_same_edge(bitext: Bitext, point: Element, offset: int) -> bool:
    source, target = bitext.source, bitext.target
    gaps = source.tokens_before(point.start), target.tokens_before(offset)
    return gaps in ((0, 0), (len(source.tokens), len(target.tokens)))


def _wanted(bitext: Bitext, element: Element, proposals: Proposals, copies: list[_Copy]) -> _Extent:
    """The proposed span if it makes sense, and otherwise the one that the links suggest."""
    target, content = bitext.target, bitext.content(element)
    proposed = [proposals[tag] for tag in element.tags if tag in proposals]
    offsets = [target.gap_at(proposal.offset)[0] for proposal in proposed]
    given = min([each.confidence for each in proposed if each.confidence is not None], default=None)
    if not content:
        if not proposed:
            return _Extent(*_guess(bitext, content), _GUESSED, "guessed")
        if given is None:
            given = rates.POINT_AT_SAME_EDGE if _is_at_same_edge(bitext, element, offsets[0]) else rates.POINT
        return _Extent(offsets[0], offsets[0], given)
    if len(proposed) < len(element.tags):
        span = _Extent(*_guess(bitext, content), _GUESSED, "guessed")
    else:
        start = offsets[0] if element.opening is not None else 0
        end = offsets[-1] if element.closing is not None else bitext.after(len(target.tokens) - 1)
        span = _Extent(start, end, given or 0.0)
        if given is None:
            agreement = _agreement(bitext, content, target.tokens_touching(start, end))
            span.confidence = 0.5 + 0.45 * agreement
            if not agreement and bitext.linked(content):
                span.move(*_guess(bitext, content))
        span.move(min(span.start, span.end), max(span.start, span.end))
    for copy in copies:  # a tag inside a copied word keeps its offset there
        if copy.start < element.start < copy.end and element.start + copy.shift <= span.end:
            span.start = target.gap_at(element.start + copy.shift)[0]
        if copy.start < element.end < copy.end and element.end + copy.shift >= span.start:
            span.end = target.gap_at(element.end + copy.shift)[0]
    return span


def _agreement(bitext: Bitext, content: range, enclosed: range) -> float:
    """Of the links that touch the element on either side, the share that do so on both."""
    outgoing = bitext.linked(content)
    both = sum(target in enclosed for target in outgoing)
    incoming = sum(len(bitext.sources_of[target]) for target in enclosed)
    return both / max(1, len(outgoing) + incoming - both)


def _guess(bitext: Bitext, content: range) -> tuple[int, int]:
    """The words linked to the content; failing those, the unlinked ones after the last linked neighbour."""
    if linked := bitext.linked(content):
        return bitext.after(min(linked) - 1), bitext.after(max(linked))
    count = len(bitext.target.tokens)
    if content.start == len(bitext.source.tokens):
        return bitext.after(count - 1), bitext.after(count - 1)
    first = next((targets[-1] + 1 for targets in reversed(bitext.targets_of[: content.start]) if targets), 0)
    last = first
    while last < count and not bitext.sources_of[last] and last - first < len(content):
        last += 1
    return bitext.after(first - 1), bitext.after(last - 1)


def _fit_children(bitext: Bitext, parent: Element, spans: dict[Element, _Extent]) -> None:
    """Bring the children inside the parent and apart. Surer and shorter ones choose first."""
    outer = spans[parent]
    taken: list[tuple[int, int]] = []

    def priority(child: Element) -> tuple[bool, bool, float, int]:
        span = spans[child]
        is_isolated = len(child.tags) == 1 and not child.is_point
        return span.start == span.end, is_isolated, -span.confidence, span.end - span.start

    for child in sorted(parent.children, key=priority) if len(parent.children) > 1 else parent.children:
        span = spans[child]
        start, end = (min(max(offset, outer.start), outer.end) for offset in (span.start, span.end))
        if parent.tags and bitext.content(child) and _shares_edges(bitext, parent, child):
            span.start, span.end = start, end = outer.start, outer.end
        # The side of an isolated half that has no tag may move freely.
        if child.opening is None:
            span.start = start = outer.start
        elif child.closing is None and not child.is_point:
            span.end = end = outer.end
        start, end = _largest_free_part(start, end, taken, child)
        span.move(start, end)
        if start < end:
            insort(taken, (start, end))
    _keep_isolated_halves_outermost(parent, spans)


def _shares_edges(bitext: Bitext, parent: Element, child: Element) -> bool:
    gap_at = bitext.source.gap_at
    return gap_at(parent.start) == gap_at(child.start) and gap_at(parent.end) == gap_at(child.end)


def _largest_free_part(start: int, end: int, taken: list[tuple[int, int]], child: Element) -> tuple[int, int]:
    if not taken:
        return start, end
    parts, position = [], start
    for left, right in taken[max(0, bisect_right(taken, (start, start)) - 1) :]:
        if left >= end:
            break
        if right > position:
            if left > position:
                parts.append((position, left))
            position = right
    if position < end or position == start:
        parts.append((position, end))
    if parts:
        return max(parts, key=lambda part: part[1] - part[0])
    left, right = taken[bisect_right(taken, (start, end + 1 + taken[-1][1])) - 1]
    # A sibling covers all of it. A point goes to the nearer edge; a pair follows the sibling.
    edge = left if child.is_point and start - left <= right - start else right
    return edge, edge


def _keep_isolated_halves_outermost(parent: Element, spans: dict[Element, _Extent]) -> None:
    """A lone closing tag precedes its siblings and a lone opening tag follows them, as in the source."""
    if len(parent.children) < 2:
        return
    first, last, outer = parent.children[0], parent.children[-1], spans[parent]
    if first.opening is None:
        limit = min(spans[child].start for child in parent.children[1:])
        spans[first].move(outer.start, min(spans[first].end, limit))
    if last.closing is None and not last.is_point:
        limit = max(spans[child].end for child in parent.children[:-1])
        spans[last].move(max(spans[last].start, limit), outer.end)
