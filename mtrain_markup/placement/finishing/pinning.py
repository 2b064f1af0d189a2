"""Inserting the tags that a translation lacks among those that it has. These are pinned, and never move.

`arrange` has given every tag of the source a place. But a translator may have nested tags otherwise, or added some,
so each missing tag takes the nearest place at which it also nests with the pinned ones.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from mtrain_markup.markup.editing import Cursor
from mtrain_markup.markup.entities import REFERENCE
from mtrain_markup.markup.result import Status
from mtrain_markup.markup.segment import Segment, Tag
from mtrain_markup.markup.spacing import spaced_clusters
from mtrain_markup.markup.spacing.changes import SpaceChange, respaced
from mtrain_markup.markup.syntaxes.xml import is_range_half
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.finishing.nesting import MOVED_AT_MOST
from mtrain_markup.scripts import is_unspaced
from mtrain_markup.text.subwords import split_words
from mtrain_markup.text.tokens import Tokenized

# Whether a format forbids a source tag at a position among the tags that have these origins.
Forbids = Callable[[int, int, Sequence[int | None]], bool]

_REACH = 8  # how many tags a new one may pass to find a place where it nests
# Costs, in characters that a tag might move instead.
_EMPTIED = 30
_OTHER_NESTING = 40
_NEW_OVERLAP = 1e4  # with a pair such as <bx/> and <ex/>, which XML lets overlap though its native code may not
_FORBIDDEN = 1e9
_AROUND_A_COPY = 0.99  # the confidence in half a pair that encloses the very text that it does in the source
_WORD = re.compile(rf"(?:{REFERENCE.pattern}|\w)+(?:[-'’./](?:\w+))*")


def arrange_around(
    source: Segment, pinned: Target, proposal: Target, present: Collection[int] = (), forbids: Forbids | None = None
) -> Target:
    """The pinned target with the tags of the proposal that it lacks. Both have the same text.

    `present` are source tags that the target has though they are no tag's origin, as </g> is in <g id="1"/>.
    """
    if not pinned.segment.tags:
        return replace(proposal, dropped=(*proposal.dropped, *pinned.dropped))
    known = {*present, *pinned.origins}
    seats = _Seating(source, pinned, proposal, forbids).with_all_but(known)
    places = {seat: place for place, seat in enumerate(seats)}
    tags = (seat.tag.at(seat.offset, places[seat.partner] if seat.partner else None) for seat in seats)
    return replace(
        proposal,
        segment=replace(pinned.segment, tags=tuple(tags)),
        origins=tuple(seat.origin for seat in seats),
        confidences=tuple(seat.confidence for seat in seats),
        statuses=tuple(seat.status for seat in seats),
        dropped=(*(each for each in proposal.dropped if each.source_index not in known), *pinned.dropped),
    )


@dataclass(eq=False, slots=True)
class _Seat:
    """A tag in the target, or one that is proposed for it."""

    tag: Tag
    offset: int
    origin: int | None
    confidence: float
    status: Status
    partner: "_Seat | None" = None

    def doubt(self) -> None:
        self.confidence, self.status = min(self.confidence, MOVED_AT_MOST), "repaired"


def _seats_of(target: Target) -> list[_Seat]:
    rows = zip(target.segment.tags, target.origins, target.confidences, target.statuses, strict=True)
    return [_Seat(tag, tag.offset, origin, confidence, status) for tag, origin, confidence, status in rows]


class _Seating:
    """The target's tags in order, while the missing ones take their seats among them."""

    def __init__(self, source: Segment, pinned: Target, proposal: Target, forbids: Forbids | None) -> None:
        self._source, self._target, self._text, self._forbids = source, pinned.segment, pinned.segment.text, forbids
        self._seats, self._proposed = _seats_of(pinned), _seats_of(proposal)
        for seat in self._seats:
            seat.partner = None if seat.tag.partner is None else self._seats[seat.tag.partner]
        self._ranks = {origin: rank for rank, origin in enumerate(proposal.origins)}
        # A pair in a plural's branch may be proposed several times.
        waiting: dict[int | None, _Seat] = {}
        for seat in self._proposed:
            if (partner := self._partner_in_source(seat)) is not None and seat.tag.kind == "open":
                waiting[partner] = seat
            elif opening := waiting.pop(seat.origin, None):
                opening.partner, seat.partner = seat, opening

    def _partner_in_source(self, seat: _Seat) -> int | None:
        return None if seat.origin is None else self._source.tags[seat.origin].partner

    def with_all_but(self, present: Collection[int | None]) -> list[_Seat]:
        """Lone halves get their partners first, from the inside out. Then the other tags come in the source's order."""
        lacking = [seat for seat in self._proposed if seat.origin is not None and seat.origin not in present]
        lone = {self._partner_in_source(seat): seat for seat in self._seats if not seat.partner}
        halves = {seat: lone.pop(seat.origin) for seat in lacking if seat.origin in lone}
        for seat in sorted(halves, key=lambda seat: abs((seat.origin or 0) - (halves[seat].origin or 0))):
            self._insert_half(seat, halves[seat])
        for seat in sorted((each for each in lacking if each not in halves), key=lambda each: each.origin or 0):
            if self._partner_in_source(seat) in present and self._partner_in_source(seat) is not None:
                continue  # its partner has paired up with another tag
            if not seat.partner:
                self._insert_point(seat)
            elif seat.tag.kind == "open":
                self._insert_pair(seat, seat.partner)
        return self._seats

    def _insert_point(self, seat: _Seat) -> None:
        choices = ((cost, at, at, offset, offset) for cost, at, offset in self._places(seat, seat.offset))
        at, _, offset, _ = _cheapest(choices, lambda at, *_: self._misnesting(seat, at, at))
        self._insert(seat, at, offset, self._is_moved(seat.offset, offset))

    def _insert_pair(self, opening: _Seat, closing: _Seat) -> None:
        choices = (
            (cost + last_cost, at, last_at, first, last)
            for cost, at, first in self._places(opening, opening.offset)
            for last_cost, last_at, last in self._places(closing, closing.offset, also=at)
            if at <= last_at
        )
        at, last_at, first, last = _cheapest(choices, lambda *place: self._cost_of_pair(opening, *place))
        is_moved = self._is_moved(opening.offset, first) or self._is_moved(closing.offset, last)
        self._insert(closing, last_at, max(first, last), is_moved)
        self._insert(opening, at, first, is_moved)

    def _insert_half(self, seat: _Seat, other: _Seat) -> None:
        assert seat.origin is not None
        is_closing, there = seat.tag.kind == "close", self._seats.index(other)
        goal, seat.confidence = self._goal_of_half(seat, other)
        own = self._source.tags[seat.origin].offset
        if _outside_values(self._source, own, forwards=True) == own:
            goal = _outside_values(self._target, goal, forwards=is_closing)
        places = self._places(seat, goal, also=there + is_closing)
        if is_closing:
            choices = [(cost, there + 1, at, other.offset, offset) for cost, at, offset in places if at > there]
            _, at, _, offset = _cheapest(choices, lambda *place: self._cost_of_pair(other, *place))
        else:
            choices = [(cost, at, there, offset, other.offset) for cost, at, offset in places if at <= there]
            at, _, offset, _ = _cheapest(choices, lambda *place: self._cost_of_pair(seat, *place))
        seat.partner, other.partner = other, seat
        self._insert(seat, at, offset, self._is_moved(goal, offset))

    def _insert(self, seat: _Seat, at: int, offset: int, is_moved: bool) -> None:
        if is_moved:
            seat.doubt()
        seat.offset = offset
        self._seats.insert(at, seat)

    def _goal_of_half(self, seat: _Seat, other: _Seat) -> tuple[int, float]:
        """An offset and the confidence in it. The half that the target has says where the pair's words start or end."""
        source, text, anchor = self._source.text, self._text, other.offset
        own, others = (self._source.tags[each.origin or 0].offset for each in (seat, other))
        content = source[min(own, others) : max(own, others)]
        step = 1 if seat.tag.kind == "close" else -1
        goal, confidence = seat.offset, seat.confidence
        copy_end = max(0, anchor + step * len(content))
        beyond = text[copy_end : copy_end + 1] if step > 0 else text[:copy_end][-1:]
        beside = source[own : own + 1] if step > 0 else source[:own][-1:]
        is_copied = text[min(anchor, copy_end) : max(anchor, copy_end)] == content
        if is_copied and (not content or not beyond.isalnum() or beside.isalnum() or is_unspaced(beyond)):
            return copy_end, _AROUND_A_COPY if goal == copy_end else max(confidence, MOVED_AT_MOST)
        length = (goal - anchor) * step
        if length > 0 and seat.partner and not self._is_moved(seat.partner.offset, anchor):
            return goal, confidence
        if len(content) / 2 <= length <= 2 * len(content) + 5:
            return goal, min(confidence, MOVED_AT_MOST)
        edges = [word.end() if step > 0 else word.start() for word in _WORD.finditer(text)]
        edges = [edge for edge in edges if (edge - anchor) * step > 0] or [anchor]
        stretched = anchor + step * len(content) * len(text) / max(1, len(source))
        return min(edges, key=lambda edge: abs(edge - stretched)), min(confidence, MOVED_AT_MOST)

    def _places(self, seat: _Seat, goal: int, also: int | None = None) -> Iterator[tuple[float, int, int]]:
        """Each is a cost, a position among the seats and an offset. The proposal's order only settles ties."""
        seats, ranks = self._seats, self._ranks
        middle = bisect_left(seats, goal, key=lambda each: each.offset)
        last = bisect_left(seats, goal + 1, key=lambda each: each.offset)
        near = range(max(0, middle - _REACH), min(len(seats), last + _REACH) + 1)
        origins = [each.origin for each in seats] if self._forbids else []
        disorder = 0
        for at in [*near, *([] if also is None or also in near else [also])]:
            low = seats[at - 1].offset if at else 0
            high = seats[at].offset if at < len(seats) else len(self._text)
            offset = min(max(goal, low), high)
            is_forbidden = bool(self._forbids and self._forbids(seat.origin or 0, at, origins))
            yield abs(offset - goal) + disorder / 100 + _FORBIDDEN * is_forbidden, at, offset
            if at < len(seats) and (origin := seats[at].origin) is not None and origin in ranks:
                disorder += 1 if ranks[origin] > ranks[seat.origin] else -1

    def _is_moved(self, goal: int, offset: int) -> bool:
        return bool(self._text[min(goal, offset) : max(goal, offset)].strip())

    def _cost_of_pair(self, opening: _Seat, start: int, end: int, first: int, last: int) -> float:
        """The cost of a pair around `seats[start:end]` and the text from `first` to `last`."""
        own, tags = opening.origin or 0, self._source.tags
        others = tags[own].partner or 0
        inside = set(self._seats[start:end])
        cost = 0.0
        for seat in (each for each in inside if each.partner and each.partner not in inside):
            if not (is_range_half(seat.tag) or is_range_half(opening.tag)):
                return float("inf")
            halves = seat.origin, self._partner_in_source(seat)
            if sum(half is not None and own < half < others for half in halves) != 1:
                cost += _NEW_OVERLAP
        has_words = self._source.text[tags[own].offset : tags[others].offset].strip()
        is_emptied = has_words and not self._text[first:last].strip()
        return cost + self._misnesting(opening, start, end) + (_EMPTIED if is_emptied else 0)

    def _misnesting(self, element: _Seat, start: int, end: int) -> float:
        """What it costs to nest otherwise than the source, with `seats[start:end]` inside the element."""
        first = element.origin or 0
        last = self._partner_in_source(element) or first
        positions = {seat.origin: at for at, seat in enumerate(self._seats) if seat.origin is not None}
        faults = 0
        for origin, at in positions.items():
            tag = self._source.tags[origin]
            if tag.partner in positions and tag.kind == "close":
                continue
            if origin not in (first, last):
                faults += (start <= at < end) != (first < origin < last)
            if tag.partner is not None and tag.partner in positions:
                faults += (at < start and end <= positions[tag.partner]) != (origin < first < tag.partner)
        return faults * _OTHER_NESTING


def _cheapest(
    choices: Iterable[tuple[float, int, int, int, int]], further_cost: Callable[[int, int, int, int], float]
) -> tuple[int, int, int, int]:
    """Each choice is a cost and a place. The further cost is slow to find, so it is sought only while it can matter."""
    best = float("inf"), (0, 0, 0, 0)
    for cost, start, end, first, last in sorted(choices):
        if cost > best[0]:
            break
        if (total := cost + further_cost(start, end, first, last)) < float("inf"):
            best = min(best, (total, (start, end, first, last)))
    return best[1]


def _outside_values(segment: Segment, offset: int, *, forwards: bool) -> int:
    """The offset, or the edge of a placeholder or an address that it would divide."""
    divided = (span for span in segment.spans if span.role == "value" and span.start < offset < span.end)
    return next((span.end if forwards else span.start for span in divided), offset)


def with_spaces_beside(source: Segment, target: Target, origins: Collection[int]) -> Target:
    """The target as `space_tags` spaces it beside the tags with these origins. All other white space is pinned too."""
    inserted = {index for index, origin in enumerate(target.origins) if origin in origins}
    if not inserted:
        return target
    return replace(target, segment=respaced(target.segment, _spaces_beside(source, target, inserted)))


def _spaces_beside(source: Segment, target: Target, inserted: Collection[int]) -> Iterator[SpaceChange]:
    tags, origins = target.segment.tags, target.origins
    ours, theirs = (Tokenized(side, tuple(split_words(side))) for side in (source, target.segment))
    groups = (list(group) for _, group in groupby(range(len(tags)), lambda index: theirs.gap_at(tags[index].offset)))
    clusters = [group for group in groups if any(index in inserted for index in group)]
    positions = [
        (origin, theirs.gap_at(tags[index].offset)[0])
        for cluster in clusters
        for index in cluster
        if (origin := origins[index]) is not None
    ]
    for cluster, (start, end, slots) in zip(clusters, spaced_clusters(ours, theirs, positions), strict=True):
        edges = [start, *(tags[index].offset for index in cluster), end]
        remaining = iter(slots)
        space = next(remaining)
        for place, index in enumerate([*cluster, cluster[-1] + 1]):
            # A tag that the source lacks clings to the words inside it.
            is_own = place < len(cluster) and origins[index] is None
            wanted = "" if is_own and tags[index].kind == "close" else space
            yield SpaceChange(Cursor(edges[place], index), edges[place + 1] - edges[place], wanted)
            space = space.removeprefix(wanted) if is_own else next(remaining, "")
