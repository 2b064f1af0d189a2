"""Greedy and constrained search.

Nearly all of an output is known beforehand. So instead of asking for one piece at a time, both
have the model read a whole draft, and correct it where the model would have written otherwise.
"""

import heapq
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from mtrain_markup.alignment.soft import Floats
from mtrain_markup.placement.seq2seq.grammar import TEXT, Grammar, Moves

Score = Callable[[Sequence[int]], Floats]  # for each place in an output, the log probability of every id

_MOST_DRAFTS = 40


class BestOutput(NamedTuple):
    """An output, and for each mark how sure the model was of its place."""

    moves: Moves
    confidences: dict[int, float]


class _Reading(NamedTuple):
    """At each move of a draft: each allowed move's log probability, and which of them is the model's first choice."""

    moves: Moves
    options: list[dict[int, float]]
    favourites: list[int | None]


def greedy(grammar: Grammar, score: Score, wishes: Mapping[int, int]) -> BestOutput | None:
    """What the model writes when left alone. None if that changes the text or the tags."""
    settled: Moves = ()
    while True:
        reading = _read(grammar, score, grammar.completed(settled, wishes))
        at = next(
            (at for at in range(len(settled), len(reading.moves)) if reading.favourites[at] != reading.moves[at]), None
        )
        if at is None:
            return _found(reading)
        if (move := reading.favourites[at]) is None:
            return None
        settled = (*reading.moves[:at], move)


def constrained(grammar: Grammar, score: Score, wishes: Mapping[int, int]) -> BestOutput:
    """The likeliest output that the grammar allows, by best-first search; or the best of `_MOST_DRAFTS`."""
    best, best_cost = None, math.inf
    beginnings: list[tuple[float, Moves]] = [(0.0, ())]
    for _ in range(_MOST_DRAFTS):
        if not beginnings or beginnings[0][0] >= best_cost:
            break
        cost, settled = heapq.heappop(beginnings)
        reading = _read(grammar, score, grammar.completed(settled, wishes))
        for at in range(len(settled), len(reading.moves)):
            for move, log_probability in reading.options[at].items():
                if move != reading.moves[at]:
                    heapq.heappush(beginnings, (cost - log_probability, (*reading.moves[:at], move)))
            cost -= reading.options[at][reading.moves[at]]
        if best is None or cost < best_cost:
            best, best_cost = reading, cost
    assert best is not None
    return _found(best)


def _read(grammar: Grammar, score: Score, moves: Moves) -> _Reading:
    rows = score(grammar.ids(moves))
    options, favourites = [], []
    for row, first_choice, state in zip(rows, rows.argmax(axis=1).tolist(), grammar.states(moves), strict=False):
        allowed = grammar.allowed(state)
        options.append({move: float(row[id]) for id, move in allowed.items()})
        favourites.append(allowed.get(first_choice))
    return _Reading(moves, options, favourites)


def _found(reading: _Reading) -> BestOutput:
    """A mark's confidence is the chance that it was not written earlier, and was written here."""
    confidences: dict[int, float] = {}
    for chosen, options in zip(reading.moves, reading.options, strict=True):
        for move, log_probability in options.items():
            if move != TEXT:
                probability = min(math.exp(log_probability), 1.0)
                confidences[move] = confidences.get(move, 1.0) * (probability if move == chosen else 1 - probability)
    return BestOutput(reading.moves, confidences)
