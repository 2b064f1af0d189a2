"""Names and loan words that sound alike in two scripts, such as Boston, Бостон, बोस्टन and ボストン.

Each word is reduced to the classes of its consonants, since scripts disagree most about vowels and voicing.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from anyascii import anyascii
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from mtrain_markup.text.tokens import Token

_LATIN = regex.compile(r"\p{Latin}")
_OTHER_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
# Chinese characters do not spell a sound, and Japanese keeps hiragana for its own words.
_SPELLED = regex.compile(r"(?![\p{Han}\p{Hiragana}])\p{L}[\p{L}\p{M}]+")
# A dot above is mostly an n in India's scripts, and the waw of Hebrew and Arabic is mostly a vowel.
_RESPELLINGS = str.maketrans({"ं": "n", "ँ": "n", "ং": "n", "ו": "", "و": ""})
_SPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("[ts]ion", "sn"),
        ("c(?=[eiy])|t?ch|t[sz]|d?zh|d?j", "s"),
        ("x", "ks"),
        ("ph", "p"),
        ("ng", "n"),
        ("(?<=[aeiou])gh", ""),
    )
]
_CLASSES = str.maketrans("bfvcgqdzl", "pppkkktsr")
_NO_CONSONANT = re.compile(r"[^pktsrmn]")
_REPEATED = re.compile(r"(.)\1+")
_FEWEST_CONSONANTS = 2
_LEAST_LIKENESS = 0.74


class Cognate(NamedTuple):
    """`strength` runs from 0 to 1. It grows with the words' length, as short ones are often alike by chance."""

    source: Token
    target: Token
    strength: float


class _Sound(NamedTuple):
    is_latin: bool
    consonants: str
    letters: str


def is_in_latin(text: str) -> bool:
    """Whether a text has no letter of another script."""
    return text.isascii() or not _OTHER_LETTER.search(text)


def cognates(source: Sequence[Token], target: Sequence[Token]) -> Iterator[Cognate]:
    """The words that are alike, where one is in Latin letters and the other is not."""
    ours, theirs = ([(word, sound) for word in side if (sound := _sound(word.form))] for side in (source, target))
    for is_latin in (True, False):
        left = [each for each in ours if each[1].is_latin == is_latin]
        right = [each for each in theirs if each[1].is_latin != is_latin]
        if not (left and right):
            continue
        outlines = ([sound.consonants for _, sound in side] for side in (left, right))
        likeness = cdist(*outlines, scorer=Indel.normalized_similarity, score_cutoff=_LEAST_LIKENESS)
        for row, column in zip(*likeness.nonzero(), strict=True):
            if strength := _strength(left[row][1], right[column][1]):
                yield Cognate(left[row][0], right[column][0], strength)


@lru_cache(maxsize=100_000)
def _sound(form: str) -> _Sound | None:
    if not _SPELLED.fullmatch(form):
        return None
    letters = anyascii(form.translate(_RESPELLINGS)).lower()
    for pattern, sound in _SPELLINGS:
        letters = pattern.sub(sound, letters)
    letters = _REPEATED.sub(r"\1", letters.translate(_CLASSES))
    consonants = _NO_CONSONANT.sub("", letters)
    return _Sound(bool(_LATIN.match(form)), consonants, letters) if len(consonants) >= _FEWEST_CONSONANTS else None


@lru_cache(maxsize=100_000)
def _strength(one: _Sound, other: _Sound) -> float:
    differing = Indel.distance(one.consonants, other.consonants)
    shared = (len(one.consonants) + len(other.consonants) - differing) / 2
    evidence = shared - 1.2 * differing - (one.consonants[0] != other.consonants[0])
    evidence += 4 * (Indel.normalized_similarity(one.letters, other.letters) - 0.7)
    return min(max((evidence - 1) / 3, 0.0), 1.0)
