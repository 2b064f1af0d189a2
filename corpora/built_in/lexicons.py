"""Counting which stems translate each other in each kind of text, and merging those counts into a lexicon."""

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.built_in.texts import Row
from mtrain_markup._native import FIRST_WORD_ID
from mtrain_markup.alignment.soft import SoftAligner, pack
from mtrain_markup.alignment.word_counts import JUMP, SEEN, SLOT, WordCounts
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.evidence import Lexicon, PairAligner, split_pair
from mtrain_markup.placement.placer import subwords_of
from mtrain_markup.text.subwords import Subwords, split_words

_MOST_PAIRS, _LONGEST = 24_000, 250  # of one kind of text; and in characters, since short pairs teach more for less
_MOST_FOR_A_MODEL = 15_000
_MOST_LINKS = 50_000
_FEWEST, _LEAST_SHARE = 0.7, 0.01  # of a link: its count, and its share of the links of its rarer word
# A job's own terms must be able to outweigh the lexicon, and a link that several kinds of text have counts for more.
_DAMPING = 0.5
_WORDS, _JUMPS = 20_000, 5_000  # the lexicon counts as this many words on each side, and this many jumps
_JUMP_SLOTS = 32
_STEMMER = Subwords(b"", by_script=True)

_MOST_BLENDED = 80_000  # links; they have far fewer words, which are numbered in 16 bits

Slots = NDArray[np.void]


class Share(NamedTuple):
    """How much a part counts in a lexicon: for its links, for how common its words are, and for its word order."""

    links: float
    seen: float
    jumps: float


def count_links(rows: Sequence[Row]) -> Slots:
    return align(row[1:] for row in _short_sample(rows, _MOST_PAIRS))


def align(pairs: Iterable[tuple[str, str]]) -> Slots:
    aligner = SoftAligner()
    for english, translation in pairs:
        aligner.add(_stems(english), _stems(translation))
    aligner.learn()
    slots = np.frombuffer(aligner.counts(), SLOT)
    return slots[slots["count"] > 0]


@lru_cache(maxsize=100_000)
def _stems(text: str) -> bytes:
    segment = Segment(parse(text).text) if "<" in text else Segment(text)
    return pack(_STEMMER.stems(split_words(segment), segment.text))


def model_lexicon(rows: Sequence[Row]) -> Lexicon:
    """As a user's own model has it."""
    pairs = [(parse(row.english), parse(row.translation)) for row in _short_sample(rows, _MOST_FOR_A_MODEL)]
    subwords = subwords_of(pairs, in_proportion=False)
    aligner = PairAligner(Lexicon(subwords))
    for pair in pairs:
        aligner.add(*split_pair(*pair, subwords))
    aligner.learn()
    return aligner.lexicon()


def _short_sample(rows: Sequence[Row], most: int) -> list[Row]:
    short = [row for row in rows if len(row.english) <= _LONGEST]
    return random.Random(1).sample(short, min(len(short), most))


def merge(counts: Sequence[Slots]) -> WordCounts:
    slots = np.concatenate(counts)
    keys, places = np.unique(slots["left"].astype(np.uint64) << np.uint64(32) | slots["right"], return_inverse=True)
    left, right = (keys >> np.uint64(32)).astype(np.uint32), keys.astype(np.uint32)
    totals = np.bincount(places, slots["count"])
    damped = np.bincount(places, np.minimum(slots["count"], slots["count"] ** _DAMPING))
    is_link = left >= FIRST_WORD_ID
    shares = [damped / np.bincount(word, damped * is_link)[word].clip(1e-9) for word in map(_numbered, (left, right))]
    worth = (
        damped * np.sqrt(np.maximum(*shares)) * (is_link & (totals > _FEWEST) & (np.maximum(*shares) > _LEAST_SHARE))
    )
    kept = np.sort(np.argsort(-worth, kind="stable")[: min(_MOST_LINKS, np.count_nonzero(worth))])
    sides, indices, jumps = [], [], np.zeros((2, _JUMP_SLOTS), np.float32)
    for side, ids in enumerate((left[kept], right[kept])):
        words, index = np.unique(ids, return_inverse=True)
        is_seen, is_jump = left == SEEN + side, left == JUMP + side
        seen = totals[is_seen][np.searchsorted(right[is_seen], words)]
        sides += [words, _rounded(seen * _WORDS / seen.sum())]
        indices.append(index.astype(np.uint16))
        jumps[side, right[is_jump] - 1] = totals[is_jump] * _JUMPS / totals[is_jump].sum()
    return WordCounts(*sides, *indices, _rounded(damped[kept]), jumps)


def blend(parts: Sequence[tuple[WordCounts, Share]]) -> WordCounts:
    """One lexicon from several, with the links that are worth most."""
    keys = [
        each.source_words[each.rows].astype(np.uint64) << np.uint64(32) | each.target_words[each.columns]
        for each, _ in parts
    ]
    pairs, links = _summed(keys, [each.links.astype(float) * share.links for each, share in parts])
    ids = (pairs >> np.uint64(32)).astype(np.uint32), pairs.astype(np.uint32)
    shares = np.maximum(*(links / np.bincount(word, links)[word] for word in map(_numbered, ids)))
    kept = np.sort(np.argsort(-links * shares, kind="stable")[:_MOST_BLENDED])
    sides, indices = [], []
    for side in (0, 1):
        words, index = np.unique(ids[side][kept], return_inverse=True)
        known, seen = _summed(
            [each[2 * side] for each, _ in parts],
            [each[2 * side + 1].astype(float) * share.seen for each, share in parts],
        )
        sides += [words, _rounded(seen[np.searchsorted(known, words)])]
        indices.append(index.astype(np.uint16))
    jumps = sum(each.jumps * share.jumps for each, share in parts)
    return WordCounts(*sides, *indices, _rounded(links[kept]), jumps)


def _summed(keys: Sequence[NDArray], values: Sequence[NDArray]) -> tuple[NDArray, NDArray]:
    unique, places = np.unique(np.concatenate(keys), return_inverse=True)
    return unique, np.bincount(places, np.concatenate(values))


def _numbered(ids: NDArray[np.uint32]) -> NDArray[np.intp]:
    return np.unique(ids, return_inverse=True)[1]


def _rounded(values: NDArray[np.floating]) -> NDArray[np.float16]:
    """To three binary digits, which compress well."""
    return ((values.astype(np.float16).view(np.uint16) + 0x80) & 0xFF00).view(np.float16)
