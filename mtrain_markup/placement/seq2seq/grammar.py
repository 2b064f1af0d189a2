"""The outputs that keep the promise: the target's pieces in order, and each tag once, nested as in the source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

TEXT = -1  # the move that writes the target's next piece, or its end; every other move is a mark's number

Moves = tuple[int, ...]


class TagToken(NamedTuple):
    """A tag as the model writes it. `parent` is the opening mark of the pair that it lies in, or closes."""

    id: int
    kind: str
    parent: int | None


class State(NamedTuple):
    """How many pieces are written, which marks are, and the opening mark of the innermost open pair."""

    gap: int = 0
    used: frozenset[int] = frozenset()
    inside: int | None = None


@dataclass(frozen=True)
class Grammar:
    """`pieces` end with the id that ends an output. `marks` are in the source's order, and can stand before `gaps`."""

    pieces: Sequence[int]
    marks: Sequence[TagToken]
    gaps: frozenset[int]

    def allowed(self, state: State) -> dict[int, int]:
        """The moves, by the id that each writes. Of marks with the same id, the first counts."""
        moves: dict[int, int] = {}
        if state.gap in self.gaps:
            waiting = self._waiting(state)
            # A pair's closing mark comes last, and waits for all that the pair holds.
            for number in waiting[:-1] if state.inside is not None and len(waiting) > 1 else waiting:
                moves.setdefault(self.marks[number].id, number)
        if state.gap < len(self.pieces) - 1 or len(state.used) == len(self.marks):
            moves[self.pieces[state.gap]] = TEXT
        return moves

    def after(self, state: State, move: int) -> State:
        if move == TEXT:
            return state._replace(gap=state.gap + 1)
        mark, inside = self.marks[move], state.inside
        if mark.kind == "open":
            inside = move
        elif mark.kind == "close" and inside is not None:
            inside = self.marks[inside].parent
        return State(state.gap, state.used | {move}, inside)

    def states(self, moves: Moves) -> list[State]:
        """Before each move, and after the last."""
        states = [State()]
        for move in moves:
            states.append(self.after(states[-1], move))
        return states

    def completed(self, moves: Moves, wishes: Mapping[int, int]) -> Moves:
        """A whole output that starts with these moves, and has each other mark as near its wished gap as it can."""
        state, found = self.states(moves)[-1], list(moves)
        while state.gap < len(self.pieces):
            allowed = self.allowed(state).values()
            move = min(allowed, key=lambda move: (state.gap + 0.5 if move == TEXT else wishes[move], move))
            found.append(move)
            state = self.after(state, move)
        return tuple(found)

    def ids(self, moves: Moves) -> list[int]:
        pieces = iter(self.pieces)
        return [next(pieces) if move == TEXT else self.marks[move].id for move in moves]

    def places(self, moves: Moves) -> dict[int, int]:
        """The gap of each mark."""
        return {move: state.gap for move, state in zip(moves, self.states(moves), strict=False) if move != TEXT}

    def _waiting(self, state: State) -> list[int]:
        return [
            number for number, mark in enumerate(self.marks) if mark.parent == state.inside and number not in state.used
        ]
