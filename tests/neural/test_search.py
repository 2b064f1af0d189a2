"""The grammar and both searches, beside plain implementations, under a model that answers at random."""

import random
import zlib

import numpy as np
import pytest

from mtrain_markup.placement.seq2seq import search
from mtrain_markup.placement.seq2seq.grammar import TEXT, Grammar, State, TagToken

END = 9
# <a>…<x/></a> and <b>…</b>, in three pieces with no gap between the last two.
MARKS = [
    TagToken(0, "open", None),
    TagToken(1, "point", 0),
    TagToken(2, "close", 0),
    TagToken(3, "open", None),
    TagToken(4, "close", 3),
]
GRAMMAR = Grammar([7, 8, 7, END], MARKS, frozenset([0, 1, 3]))


def every_output(grammar, state=None, moves=()):
    state = state or State()
    if state.gap == len(grammar.pieces):
        yield moves
        return
    for move in grammar.allowed(state).values():
        yield from every_output(grammar, grammar.after(state, move), (*moves, move))


OUTPUTS = list(every_output(GRAMMAR))


def random_model(seed, liking):
    """Its answer depends on all that was written before. It prefers one output by `liking`."""
    liked = GRAMMAR.ids(random.Random(seed).choice(OUTPUTS))

    def score(output):
        rows = []
        for at in range(len(output)):
            row = 2 * np.random.default_rng([seed, zlib.crc32(bytes(output[:at]))]).standard_normal(END + 1)
            row[liked[at]] += liking
            rows.append(row - np.logaddexp.reduce(row))
        return np.array(rows)

    return score


def random_wishes(seed):
    return dict(enumerate(random.Random(seed).choices(range(4), k=len(MARKS))))


def test_the_grammar_allows_just_the_outputs_that_keep_the_text_and_the_nesting():
    for moves in OUTPUTS:
        ids = GRAMMAR.ids(moves)
        assert [id for id in ids if id > 4] == [7, 8, 7, END] == [id for id in ids[:-1] if id > 4] + [END]
        assert [id for id in ids if id <= 4] in ([0, 1, 2, 3, 4], [3, 4, 0, 1, 2])
        assert ids[ids.index(8) + 1] == 7
    assert len(set(OUTPUTS)) == 2 * 21  # two orders, and five tags dealt to three gaps


def test_marks_that_share_an_id_are_each_written_once():
    grammar = Grammar([7, END], [TagToken(1, "point", None)] * 3, frozenset([0, 1]))
    assert {tuple(move for move in moves if move != TEXT) for moves in every_output(grammar)} == {(0, 1, 2)}


@pytest.mark.parametrize("seed", range(30))
def test_any_wishes_complete_to_an_allowed_output(seed):
    assert GRAMMAR.completed((), random_wishes(seed)) in OUTPUTS


def test_greedy_search_writes_what_the_model_would_piece_by_piece_whatever_the_draft():
    allowed, failures = [GRAMMAR.ids(moves) for moves in OUTPUTS], 0
    for seed in range(60):
        score, written = random_model(seed, 7), []
        while len(written) < len(allowed[0]):
            written.append(int(score([*written, 0])[-1].argmax()))
        found = search.greedy(GRAMMAR, score, random_wishes(seed))
        assert (found and GRAMMAR.ids(found.moves)) == (written if written in allowed else None)
        failures += found is None
    assert 10 < failures < 50


@pytest.mark.parametrize("seed", range(20))
def test_constrained_search_finds_the_likeliest_allowed_output_whatever_the_draft(seed, monkeypatch):
    monkeypatch.setattr(search, "_MOST_DRAFTS", len(OUTPUTS))
    score = random_model(seed, seed % 4)
    likeliest = max(OUTPUTS, key=lambda moves: score(ids := GRAMMAR.ids(moves))[range(len(ids)), ids].sum())
    assert search.constrained(GRAMMAR, score, random_wishes(seed)).moves == likeliest


def test_confidence_follows_the_model():
    sure, unsure = (search.constrained(GRAMMAR, random_model(1, liking), random_wishes(1)) for liking in (20, 0))
    assert min(sure.confidences.values()) > 0.99
    assert min(unsure.confidences.values()) < 0.3
