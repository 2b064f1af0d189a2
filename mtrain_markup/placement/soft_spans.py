"""Inside-Outside over link probabilities, with a sense of where a span can begin and end."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex

from mtrain_markup.alignment.soft import Floats
from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.text.tokens import Tokenized

_ENCODER_ALONE = 0.3  # its share beside the guided links, which a small input leaves too fond of the source's order

# In links' worth.
_PER_TOKEN = 0.12
_INSIDE_WORD, _INSIDE_UNSPACED_RUN, _BETWEEN_SCRIPTS = 0.6, 1.0, 0.7
_UNBALANCED = 0.8  # a bracket or quotation mark without its partner, unless the source has it so
_STRAY_PUNCTUATION = 0.7  # at an edge where the source has none

_KIND = regex.compile(
    r"(?<opening>(?![„‚])\p{Ps})|(?<closing>\p{Pe})|(?<quote>[\"„“”«»])|(?<han>\p{Han})|(?<hiragana>\p{Hiragana})"
    r"|(?<katakana>[\p{Katakana}ー])|(?<letter>[\p{L}\p{M}\p{N}])|(?<punctuation>(?s:.))"
)
_SCRIPTS = ("han", "hiragana", "katakana", "letter")


@lru_cache(maxsize=10_000)
def _kind(character: str) -> str:
    match = _KIND.match(character)
    return (match and match.lastgroup) or "punctuation"


class _Shape:
    """Of one side. All but `kinds` have an entry for each gap."""

    def __init__(self, side: Tokenized) -> None:
        self.kinds = np.array([_kind(token.form[0]) for token in side.tokens])
        self.depths = np.cumsum([0, *((self.kinds == "opening").astype(int) - (self.kinds == "closing"))])
        self.quotes = np.cumsum([0, *(self.kinds == "quote")])
        self.costs = np.zeros(len(side.tokens) + 1)
        for gap, (left, right) in enumerate(pairwise(side.tokens), 1):
            one, other = _kind(left.form[-1]), _kind(right.form[0])
            if left.end == right.start and one in _SCRIPTS and other in _SCRIPTS:
                is_word = one == other == "letter"
                self.costs[gap] = (
                    _INSIDE_WORD if is_word else _INSIDE_UNSPACED_RUN if one == other else _BETWEEN_SCRIPTS
                )


class SoftSpans:
    """For one pair that an encoder has read, neither side of which is empty."""

    def __init__(self, evidence: Evidence) -> None:
        assert evidence.likeness is not None
        guided = np.sqrt(evidence.probabilities.prod(axis=1)).mean(axis=0)
        own = np.sqrt(evidence.likeness[:2].prod(axis=0))
        self._links: Floats = (1 - _ENCODER_ALONE) * guided + _ENCODER_ALONE * own
        self._source, self._target = _Shape(evidence.bitext.source), _Shape(evidence.bitext.target)

    def inside_outside(self, bitext: Bitext, element: Element, within: range) -> range | None:
        if not within:
            return None
        content, source, target = bitext.content(element), self._source, self._target
        tokens, gaps = slice(within.start, within.stop), slice(within.start, within.stop + 1)
        inside = self._links[content.start : content.stop, tokens].sum(axis=0)
        outside = self._links[:, tokens].sum(axis=0) - inside
        sums = np.cumsum([0, *(inside - outside - _PER_TOKEN)])
        opening, closing = -sums - target.costs[gaps], sums - target.costs[gaps]
        stray = _STRAY_PUNCTUATION * np.isin(target.kinds[tokens], ("punctuation", "quote"))
        opening[:-1] -= stray * (source.kinds[content.start] in _SCRIPTS)
        closing[1:] -= stray * (source.kinds[content.stop - 1] in _SCRIPTS)
        brackets, quotes = (
            theirs[gaps] - theirs[gaps, None] - (ours[content.stop] - ours[content.start])
            for ours, theirs in ((source.depths, target.depths), (source.quotes, target.quotes))
        )
        scores = opening[:, None] + closing - _UNBALANCED * ((brackets != 0) | (quotes % 2 == 1))
        scores[np.tril_indices(len(sums))] = -np.inf
        start, end = divmod(int(scores.argmax()), len(sums))
        return range(within.start + start, within.start + end)
