"""Putting the pieces that a target lacks among those that it keeps."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from mtrain_markup.markup.entities import REFERENCE
from mtrain_markup.placement.repair.choosing import Proposals, may_overlap
from mtrain_markup.placement.repair.draft import DOUBTFUL, RESPELLED
from mtrain_markup.placement.repair.pieces import Piece, Side
from mtrain_markup.scripts import is_unspaced

_REACH = 8  # how many pieces a new one may pass to find a place where it nests
# Costs, in characters that a tag might move instead.
_OTHER_NESTING = 40
_EMPTIED = 30
_WORD = re.compile(rf"(?:{REFERENCE.pattern}|\w)+(?:[-'’./](?:\w+))*")


@dataclass(eq=False)
class Item:
    """A piece of the repaired target. `origin` is the source's, if it has one."""

    markup: str
    offset: int
    confidence: float | None
    origin: Piece | None
    is_new: bool = False
    depth_change: int = 0  # of a pair whose halves are both there


class Inserter:
    """Adds to `items`, which are in order."""

    def __init__(self, source: Side, target: Side, items: list[Item], proposals: Proposals) -> None:
        self._source, self._target, self._text = source, target, target.text
        self._items, self._proposals = items, proposals
        self._ranks = {piece: rank for rank, piece in enumerate(proposals)}

    def insert_all(self) -> None:
        present = {item.origin for item in self._items}
        lacking = [piece for piece in self._source.pieces if piece not in present]
        halves = [(piece, piece.partner) for piece in lacking if piece.partner and piece.partner in present]
        for piece, partner in sorted(halves, key=lambda pair: abs(pair[0].index - pair[1].index)):
            self._insert_half(piece, next(item for item in self._items if item.origin is partner))
        for piece in lacking:
            if not piece.partner:
                self._insert_point(piece)
            elif piece.kind == "open" and piece.partner not in present:
                self._insert_pair(piece, piece.partner)

    def _proposed(self, piece: Piece) -> tuple[int, float]:
        proposal = self._proposals[piece]
        return proposal.offset or 0, proposal.confidence

    def _insert_point(self, piece: Piece) -> None:
        goal, confidence = self._proposed(piece)
        places = self._places(piece, goal)
        _, at, offset = min((cost + self._misnesting(piece, at, at), at, offset) for cost, at, offset in places)
        is_doubtful = piece.is_placeholder or self._is_moved(goal, offset)
        self._items.insert(at, Item(piece.markup, offset, min(confidence, DOUBTFUL if is_doubtful else 1), piece, True))

    def _insert_pair(self, opening: Piece, closing: Piece) -> None:
        (start, confidence), (end, last_confidence) = self._proposed(opening), self._proposed(closing)
        choices = [
            (cost + last_cost + self._cost_of_pair(opening, at, last_at, first, last), at, last_at, first, last)
            for cost, at, first in self._places(opening, start)
            for last_cost, last_at, last in self._places(closing, end, also=at)
            if at <= last_at and self._is_balanced(at, last_at)
        ]
        _, at, last_at, first, last = min(choices)
        if self._is_moved(start, first) or self._is_moved(end, last):
            confidence, last_confidence = min(confidence, DOUBTFUL), min(last_confidence, DOUBTFUL)
        depth = 0 if may_overlap(opening) else 1
        self._items.insert(last_at, Item(closing.markup, max(first, last), last_confidence, closing, True, -depth))
        self._items.insert(at, Item(opening.markup, first, confidence, opening, True, depth))

    def _insert_half(self, piece: Piece, other: Item) -> None:
        assert other.origin
        goal, confidence = self._goal_of_half(piece, other.origin, other.offset)
        if self._source.outside_values(piece.offset, forwards=True) == piece.offset:
            goal = self._target.outside_values(goal, forwards=piece.kind == "close")
        there, choices = self._items.index(other), []
        for cost, at, offset in self._places(piece, goal, also=there + (piece.kind == "close")):
            if piece.kind == "close" and at > there and self._is_balanced(there + 1, at):
                choices.append(
                    (cost + self._cost_of_pair(other.origin, there + 1, at, other.offset, offset), at, offset)
                )
            elif piece.kind == "open" and at <= there and self._is_balanced(at, there):
                choices.append((cost + self._cost_of_pair(piece, at, there, offset, other.offset), at, offset))
        _, at, offset = min(choices)
        confidence = min(confidence, DOUBTFUL) if self._is_moved(goal, offset) else confidence
        depth = 0 if may_overlap(piece) else 1 if piece.kind == "open" else -1
        other.depth_change = -depth
        self._items.insert(at, Item(piece.markup, offset, confidence, piece, True, depth))

    def _goal_of_half(self, piece: Piece, partner: Piece, anchor: int) -> tuple[int, float]:
        """The half that the target has, at `anchor`, says where the pair's words start or end."""
        content = self._source.text[min(piece.offset, partner.offset) : max(piece.offset, partner.offset)]
        step = 1 if piece.kind == "close" else -1
        (goal, confidence), (expected, _) = self._proposed(piece), self._proposed(partner)
        copy_end = max(0, anchor + step * len(content))
        beyond = self._text[copy_end : copy_end + 1] if step > 0 else self._text[:copy_end][-1:]
        beside = self._source.text[piece.offset :][:1] if step > 0 else self._source.text[: piece.offset][-1:]
        is_copied = self._text[min(anchor, copy_end) : max(anchor, copy_end)] == content
        if is_copied and (not content or not beyond.isalnum() or beside.isalnum() or is_unspaced(beyond)):
            return copy_end, RESPELLED if goal == copy_end else max(confidence, DOUBTFUL)
        length = (goal - anchor) * step
        if length > 0 and not self._is_moved(expected, anchor):
            return goal, confidence
        if len(content) / 2 <= length <= 2 * len(content) + 5:
            return goal, min(confidence, DOUBTFUL)
        edges = [word.end() if step > 0 else word.start() for word in _WORD.finditer(self._text)]
        edges = [edge for edge in edges if (edge - anchor) * step > 0] or [anchor]
        stretched = anchor + step * len(content) * len(self._text) / max(1, len(self._source.text))
        return min(edges, key=lambda edge: abs(edge - stretched)), min(confidence, DOUBTFUL)

    def _places(self, piece: Piece, goal: int, also: int | None = None) -> Iterator[tuple[float, int, int]]:
        """(cost, position among the items, offset). Keeping the proposal's order only settles ties."""
        items = self._items
        middle = bisect_left(items, goal, key=lambda item: item.offset)
        last = bisect_left(items, goal + 1, key=lambda item: item.offset)
        near = range(max(0, middle - _REACH), min(len(items), last + _REACH) + 1)
        disorder = 0
        for at in [*near, *([] if also is None or also in near else [also])]:
            low = items[at - 1].offset if at else 0
            high = items[at].offset if at < len(items) else len(self._text)
            offset = min(max(goal, low), high)
            yield abs(offset - goal) + disorder / 100, at, offset
            if at < len(items) and (origin := items[at].origin):
                disorder += 1 if self._ranks[origin] > self._ranks[piece] else -1

    def _is_moved(self, goal: int, offset: int) -> bool:
        return bool(self._text[min(goal, offset) : max(goal, offset)].strip())

    def _is_balanced(self, start: int, end: int) -> bool:
        depth = 0
        for item in self._items[start:end]:
            depth += item.depth_change
            if depth < 0:
                return False
        return depth == 0

    def _cost_of_pair(self, opening: Piece, start: int, end: int, first: int, last: int) -> float:
        assert opening.partner
        has_words = self._source.text[opening.offset : opening.partner.offset].strip()
        is_emptied = has_words and not self._text[first:last].strip()
        return self._misnesting(opening, start, end) + (_EMPTIED if is_emptied else 0)

    def _misnesting(self, element: Piece, start: int, end: int) -> float:
        """What it costs to nest otherwise than the source, with `items[start:end]` inside the element."""
        last = element.partner or element
        positions = {item.origin: at for at, item in enumerate(self._items) if item.origin}
        faults = 0
        for piece, at in positions.items():
            other = piece.partner
            if other in positions and piece.kind == "close":
                continue
            if piece not in (element, last):
                faults += (start <= at < end) != (element.index < piece.index < last.index)
            if other and other in positions:
                faults += (at < start and end <= positions[other]) != (piece.index < element.index < other.index)
        return faults * _OTHER_NESTING
