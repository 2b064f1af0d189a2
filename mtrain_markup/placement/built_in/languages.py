"""Which stems translate each other, between English and each of several languages. They give a small job a start."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtrain_markup.alignment.soft import word_id
from mtrain_markup.alignment.word_counts import WordCounts
from mtrain_markup.placement.built_in import FOLDER

LEXICONS = FOLDER / "lexicons"
ENGLISH = "en"

_UNKNOWN = 1e-6  # the probability of a stem that a language's lexicon lacks
_LEAST_KNOWN = 0.4  # of a side's stems


def counts_for(source_stems: Iterable[str], target_stems: Iterable[str]) -> bytes:
    """For the aligner of stems. Nothing unless the sides are in two languages that are built in."""
    source, target = language_of(source_stems), language_of(target_stems)
    return _table(source, target) if source and target and source != target else b""


def language_of(stems: Iterable[str]) -> str | None:
    """By the text itself, since files often name no language, and a close relative's lexicon helps as well."""
    counts = Counter(stem for stem in stems if stem[0].isalpha())
    ids, weights = np.array([word_id(stem) for stem in counts], np.uint32), np.array(list(counts.values()))
    likelihoods = {}
    for language, (known, shares) in _vocabularies().items():
        places = np.minimum(np.searchsorted(known, ids), len(known) - 1)
        is_known = known[places] == ids
        if weights[is_known].sum() > _LEAST_KNOWN * weights.sum():
            likelihoods[language] = weights @ np.log(np.where(is_known, shares[places], _UNKNOWN))
    return max(likelihoods, key=likelihoods.__getitem__, default=None)


@cache
def _vocabularies() -> dict[str, tuple[NDArray[np.uint32], NDArray[np.float32]]]:
    found = {}
    for path in sorted(LEXICONS.glob("*.npz")):
        with np.load(path) as arrays:
            for language, side in ((path.stem, "target"), (ENGLISH, "source")):
                if language not in found:
                    seen = arrays[f"{side}_seen"].astype(np.float32)
                    found[language] = arrays[f"{side}_words"], seen / seen.sum()
    return found


@lru_cache(maxsize=4)
def _table(source: str, target: str) -> bytes:
    return counts_between(source, target).table()


def counts_between(source: str, target: str) -> WordCounts:
    """Two languages without English are linked through it."""
    counts = [read_counts(LEXICONS / f"{language}.npz") for language in (source, target) if language != ENGLISH]
    if len(counts) == 2:
        return counts[0].bridged(counts[1])
    return counts[0] if source == ENGLISH else counts[0].reversed()


def read_counts(path: Path) -> WordCounts:
    with np.load(path) as arrays:
        return WordCounts(**arrays)
