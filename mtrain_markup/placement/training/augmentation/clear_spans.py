"""Tagging any words whose translation is beyond doubt.

Corpora seldom tag a verb or one word of two. Without such examples, a ranker would overrule the clearest links there.
"""

import random

import numpy as np

from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.training.augmentation.terms import with_pair

_LENGTHS = (1, 1, 1, 2, 2, 3)  # in words
_CERTAIN = 0.9
_TRIES = 4


def with_clear_span(evidence: Evidence, chance: random.Random) -> tuple[Segment, Segment] | None:
    """Put tags around a few words and around their translation, if the links leave no doubt about that."""
    source, target = evidence.bitext.source, evidence.bitext.target
    ours, theirs = (side.words for side in evidence.sides)
    comes_from, goes_to = evidence.probabilities.mean(axis=0)
    for _ in range(_TRIES):
        first = chance.randrange(len(ours))
        words = ours[first : first + chance.choice(_LENGTHS)]
        rows = source.tokens_touching(words[0].start, words[-1].end)
        inside = comes_from[rows.start : rows.stop].sum(axis=0)
        linked = np.flatnonzero(inside > 1 - _CERTAIN)
        if len(words) == len(ours) or not len(linked) or not all(word.form.isalnum() for word in words):
            continue
        start, stop = linked[0], linked[-1] + 1
        span = target.tokens[start].start, target.tokens[stop - 1].end
        beside = [column for column in (start - 1, stop) if 0 <= column < len(inside)]
        if (
            inside[start:stop].min() > _CERTAIN
            and goes_to[rows.start : rows.stop, start:stop].sum(axis=1).min() > _CERTAIN
            and (comes_from[:, beside].sum(axis=0) > _CERTAIN).all()
            and all(edge in {word[side] for word in theirs} for side, edge in enumerate(span, 1))
        ):
            return with_pair(source.segment.text, (words[0].start, words[-1].end)), with_pair(target.segment.text, span)
    return None
