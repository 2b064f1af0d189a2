"""Noticing that a corpus's two sides do not belong together as they stand."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from mtrain_markup.text.languages import Language, rules_of

SAMPLE_SIZE = 1000  # lines, for telling languages apart

_WINDOW, _SMALLEST_WINDOW, _WIDE_WINDOW = 60, 20, 1000  # lines
_FEWEST_WORDS = 40  # of which one would be a common word of their language
_FARTHEST_SHIFT = 20
_TAG = re.compile(r"<[^<>]*>")


class Shift(NamedTuple):
    """From about `line` on, translations stand `distance` lines later; None if they are nowhere near."""

    line: int
    distance: int | None

    def __str__(self) -> str:
        if self.distance is None:
            return f"from about line {self.line} on, the lengths of their lines are unrelated"
        direction = "later" if self.distance > 0 else "earlier"
        return f"from about line {self.line} on, translations stand {abs(self.distance)} line(s) {direction}"


def find_shift(source_lengths: Sequence[int], target_lengths: Sequence[int]) -> Shift | None:
    """Long lines have long translations, so lengths correlate best at the distance at which lines match."""
    size = min(len(source_lengths), len(target_lengths))
    if size < _SMALLEST_WINDOW:
        return None
    source, target = (np.log1p(np.asarray(side, np.float32)[:size]) for side in (source_lengths, target_lengths))
    window = min(size, _WINDOW)
    level = _correlations(source, target, window)
    shifts = []
    for distance in range(-_FARTHEST_SHIFT, _FARTHEST_SHIFT + 1) if (level < 0.6).any() else ():
        shifted = _correlations(source, np.roll(target, -distance), window)
        found = np.flatnonzero((shifted > 0.75) & (shifted > level + 0.4))
        if found.size:
            shifts.append((int(found[0]), -float(shifted[found[0]]), distance))
    if shifts:
        index, _, distance = min(shifts)
        # The shift begins where lines start to fit better at that distance than side by side.
        near = slice(max(0, index - 1) * window, min(size, (index + 1) * window))
        gaps, shifted_gaps = (source - target)[near], (source - np.roll(target, -distance))[near]
        usual = np.median(shifted_gaps[-window:])
        lead = np.cumsum(np.abs(gaps - usual) - np.abs(shifted_gaps - usual))
        return Shift(near.start + int(np.argmin(np.append(0, lead))) + 1, distance)
    window = min(size, _WIDE_WINDOW)
    unrelated = np.flatnonzero(_correlations(source, target, window) < 0.2)
    return Shift(int(unrelated[0]) * window + 1, None) if size >= 200 and unrelated.size else None


def _correlations(source: NDArray[np.float32], target: NDArray[np.float32], window: int) -> NDArray[np.float32]:
    """Pearson's r in each whole window. Lines of nearly one length show nothing, and give NaN."""
    whole = len(source) // window * window
    a, b = (side[:whole].reshape(-1, window) for side in (source, target))
    a, b = a - a.mean(1, keepdims=True), b - b.mean(1, keepdims=True)
    spread = a.std(1) * b.std(1)
    result: NDArray[np.float32] = (a * b).mean(1) / np.where(spread > 0.02, spread, np.nan)
    return result


def looks_swapped(sources: Sequence[str], targets: Sequence[str], source_language: str, target_language: str) -> bool:
    """Whether the script or the common words of each language are much more common on the other side."""
    texts = [_TAG.sub(" ", " ".join(line[:500] for line in side)).lower() for side in (sources, targets)]
    verdicts = []
    for language, own, other in ((source_language, *texts), (target_language, *texts[::-1])):
        if words := _typical_words(rules_of(language)):
            verdicts.append(len(words.findall(other)) >= 3 * len(words.findall(own)) + 5)
    return bool(verdicts) and all(verdicts)


def reads_as(text: str, language: str, other_language: str) -> bool:
    """Whether a text shows that it is in one language rather than in the other. A few words seldom do."""
    text = _TAG.sub(" ", text).lower()
    patterns = (_typical_words(rules_of(each)) for each in (language, other_language))
    own, other = (len(words.findall(text)) if words else None for words in patterns)
    if own is not None:
        return own > (other or 0)
    return other is not None and len(text.split()) >= _FEWEST_WORDS * (other + 1)


def _typical_words(language: Language) -> "regex.Pattern[str] | None":
    if language.script:
        return regex.compile(rf"\p{{{language.script}}}+")
    words = language.common_words
    return regex.compile(rf"\b(?:{words.replace(' ', '|')})\b") if words else None
