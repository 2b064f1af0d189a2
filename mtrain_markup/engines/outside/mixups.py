"""Noticing that an engine's answers do not belong to their texts: shifted, swapped, merged, or one for many."""

import math
import re
from collections import OrderedDict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from mtrain_markup.engines.outside.answer_checks import count_letters

# Numbers, stand-ins, acronyms and names such as LibreOffice, which a translation copies.
_ANCHOR = re.compile(r"\d+|(?<![A-Za-z])[A-Za-z]*[a-z][A-Z][A-Za-z]*|[A-Z]{2,}")
_ENDINGS = {"。": ".", "？": "?", "：": ":", "！": "!", "…": "."} | {mark: mark for mark in ".?:!"}
_LONGEST_COMPARED = 2000  # characters

# Costs are negative log-likelihoods.
_SPARE_LETTERS = 8  # the ratio of two short lengths says little
_LEAST_SPREAD, _MOST_SPREAD = 0.02, 0.25  # of the logarithm of the ratio of lengths
_MOST_COST_OF_LENGTH, _COST_OF_ANCHORS, _COST_OF_ENDING = 6.0, 3.0, 2.0
_GAIN_OF_A_SWAP, _GAIN_OF_A_SHIFT = 1.0, 6.0  # from which one is suspected
_STRONG_GAIN = 6.0

_NEIGHBOURS = 3  # on each side, among whose answers a text's own is looked for
_FOUND, _MARGIN = 0.7, 0.15  # shares of an answer's trigrams

_ALIKE = 0.3  # the share of trigrams that two texts have in common
_LETTERS_OF_A_SENTENCE = 20
_MOST_SYNONYMS, _MOST_PARAPHRASES = 5, 2  # unlike texts that may rightly share a short answer, and a long one
_MOST_REMEMBERED = 100_000


class _Shape(NamedTuple):
    """What a text has in common with its translation into any language."""

    log_length: float
    anchors: frozenset[str]
    ending: str


def suspects(sources: Sequence[str], answers: Sequence[str], *, only_strong: bool = False) -> list[int]:
    """The positions in a batch where a neighbour's answer suits the text better than its own, the likeliest first."""
    if len(sources) < 2:
        return []
    ours, theirs = list(map(_shape, sources)), list(map(_shape, answers))
    pairings = [list(zip(a, b, strict=False)) for a, b in ((ours, theirs), (ours, theirs[1:]), (ours[1:], theirs))]
    usual, spread = _usual_ratio(pairings)
    own, later, earlier = ([_cost(*pair, usual, spread) for pair in pairs] for pairs in pairings)
    if_late = [own[at] - cost for at, cost in enumerate(later)]  # if text `at` has the answer after its own
    if_early = [own[at + 1] - cost for at, cost in enumerate(earlier)]
    swaps = ((late + early, at) for at, (late, early) in enumerate(zip(if_late, if_early, strict=True)))
    found = [(gain, at) for gain, at in swaps if gain >= _GAIN_OF_A_SWAP]
    found += _shifted_runs(if_late) + [(gain, at + 1) for gain, at in _shifted_runs(if_early)]
    return list(
        dict.fromkeys(at for gain, at in sorted(found, reverse=True) if gain >= _STRONG_GAIN or not only_strong)
    )


def _shape(text: str) -> _Shape:
    anchors = frozenset(_ANCHOR.findall(text[:_LONGEST_COMPARED])) if not text.isupper() else _digits(text)
    return _Shape(math.log(count_letters(text) + _SPARE_LETTERS), anchors, _ENDINGS.get(text.rstrip()[-1:], ""))


def _digits(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\d+", text))


def _usual_ratio(pairings: Sequence[Sequence[tuple[_Shape, _Shape]]]) -> tuple[float, float]:
    """The median and the spread of the ratio of lengths, in the pairing where it varies least: all may be shifted."""
    estimates = []
    for pairs in pairings if len(pairings[0]) > 3 else pairings[:1]:
        ratios = [answer.log_length - source.log_length for source, answer in pairs]
        middle = median(ratios)
        estimates.append((1.5 * median(abs(ratio - middle) for ratio in ratios), middle))
    spread, middle = min(estimates)
    return middle, min(max(spread, _LEAST_SPREAD), _MOST_SPREAD)


def _cost(source: _Shape, answer: _Shape, usual: float, spread: float) -> float:
    deviation = (answer.log_length - source.log_length - usual) / spread
    anchors = source.anchors | answer.anchors
    unshared = len(source.anchors ^ answer.anchors) / len(anchors) if anchors else 0
    cost_of_length = min(3 * math.log1p(deviation**2 / 5), _MOST_COST_OF_LENGTH)  # Student's t, for free translations
    return cost_of_length + _COST_OF_ANCHORS * unshared + _COST_OF_ENDING * (source.ending != answer.ending)


def _shifted_runs(gains: Sequence[float]) -> list[tuple[float, int]]:
    """For each run of texts that would gain much from a shift: that gain, and the position that gains most."""
    runs: dict[int, tuple[float, int]] = {}
    start, total, best = 0, 0.0, 0
    for at, gain in enumerate(gains):
        if total <= 0:
            start, total, best = at, 0.0, at
        total += gain
        best = at if gain > gains[best] else best
        if total >= _GAIN_OF_A_SHIFT:
            runs[start] = max(runs.get(start, (0.0, best)), (total, best))
    return list(runs.values())


def other_place(alone: str, answers: Sequence[str], at: int) -> int | None:
    """Where else among its batch's the answer stands that text `at` got when it was sent alone, if anywhere."""
    if alone == answers[at]:
        return None
    if alone in answers:
        return answers.index(alone)
    wanted = _trigrams(alone)
    near = range(max(0, at - _NEIGHBOURS), min(len(answers), at + _NEIGHBOURS + 1))
    if alone not in answers[at] and (merged := [position for position in near if alone in answers[position]]):
        return merged[0]
    shares = {position: len(wanted & _trigrams(answers[position])) / len(wanted) for position in near}
    best = max(near, key=shares.__getitem__)
    return best if shares[best] >= _FOUND and shares[best] > shares[at] + _MARGIN else None


def is_like(one: str, other: str) -> bool:
    """Whether two answers are the same but for a word or an ending."""
    return _are_alike(one, other, _FOUND)


class RepeatedAnswers:
    """Finds an answer that stands for unlike texts, as `Daily quota exceeded` does. It needs its caller's lock.

    A few texts may rightly share one: Delete, Remove and Erase are one word in many languages.
    """

    def __init__(self) -> None:
        self._sources: OrderedDict[str, list[str]] = OrderedDict()  # unlike texts, by their answer

    def note(self, source: str, answer: str) -> None:
        sources = self._sources.setdefault(answer, [])
        if len(sources) <= _MOST_SYNONYMS and not any(_are_alike(source, other) for other in sources):
            sources.append(source)
        self._sources.move_to_end(answer)
        if len(self._sources) > _MOST_REMEMBERED:
            self._sources.popitem(last=False)

    def is_repeated(self, answer: str) -> bool:
        sources = self._sources.get(answer, [])
        if len(sources) <= _MOST_PARAPHRASES:
            return False
        is_long = max(map(count_letters, [answer, *sources])) >= _LETTERS_OF_A_SENTENCE
        return is_long or len(sources) > _MOST_SYNONYMS


def _are_alike(one: str, other: str, share: float = _ALIKE) -> bool:
    ours, theirs = _trigrams(one), _trigrams(other)
    return len(ours & theirs) >= share * max(len(ours), len(theirs))


def _trigrams(text: str) -> set[str]:
    text = f"  {text[:_LONGEST_COMPARED].casefold()} "
    return {text[at : at + 3] for at in range(len(text) - 2)}
