"""Inside-Outside over link probabilities, with a sense of where a span can begin and end."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex

from mtrain_markup.alignment.soft import Floats
from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.projection.word_links import perfect_match
from mtrain_markup.text.tokens import Tokenized

_TOKENIZATION_WEIGHTS = (1, 3)  # a Chinese subword often reaches over the edge of a word, and blurs it
_ENCODER_ALONE = 0.3  # its share beside the guided links, which a small input leaves too fond of the source's order

# In links' worth.
_PER_TOKEN = 0.08
_INSIDE_WORD, _INSIDE_JAPANESE_RUN, _BETWEEN_SCRIPTS = 0.6, 1.0, 0.7
_INSIDE_UNSPACED_SUBWORD, _BETWEEN_UNSPACED_SUBWORDS = 0.3, 0.15  # in Chinese, one run of script is many words
_UNBALANCED = 0.8  # a bracket or quotation mark without its partner, unless the source has it so
_STRAY_PUNCTUATION = 0.7  # at an edge where the source has none

_KIND = regex.compile(
    r"(?<opening>(?![„‚])\p{Ps})|(?<closing>\p{Pe})|(?<quote>[\"„“”«»])"
    r"|(?<unspaced>[\p{Han}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}])|(?<hiragana>\p{Hiragana})"
    r"|(?<katakana>[\p{Katakana}ー])|(?<letter>[\p{L}\p{M}\p{N}])"
)
_SCRIPTS = ("unspaced", "hiragana", "katakana", "letter")
_JAPANESE_BRACKETS = ("[]", "［］", "「」")


@lru_cache(maxsize=10_000)
def _kind(character: str) -> str:
    match = _KIND.match(character)
    return (match and match.lastgroup) or "punctuation"


class _FragmentKinds:
    """The kind of each of one side's fragments, and the brackets and quotation marks before each gap."""

    def __init__(self, side: Tokenized) -> None:
        self.kinds = np.array([_kind(token.form[0]) for token in side.tokens])
        self.depths = np.cumsum([0, *((self.kinds == "opening").astype(int) - (self.kinds == "closing"))])
        self.quotes = np.cumsum([0, *(self.kinds == "quote")])


class SoftSpans:
    """For one pair that an encoder has read, neither side of which is empty."""

    def __init__(self, evidence: Evidence) -> None:
        assert evidence.encoder_scores is not None
        guided = np.average(np.sqrt(evidence.probabilities.prod(axis=1)), axis=0, weights=_TOKENIZATION_WEIGHTS)
        own = np.sqrt(evidence.encoder_scores[:2].prod(axis=0))
        self._links: Floats = (1 - _ENCODER_ALONE) * guided + _ENCODER_ALONE * own
        self._source, self._target = _FragmentKinds(evidence.bitext.source), _FragmentKinds(evidence.bitext.target)
        self._is_japanese = bool(np.isin(self._target.kinds, ("hiragana", "katakana")).any())
        subwords = {token.start for token in evidence.sides[1].tokenizations[0]}
        costs = (
            self._cost(_kind(left.form[-1]), _kind(right.form[0]), right.start in subwords) * (left.end == right.start)
            for left, right in pairwise(evidence.bitext.target.tokens)
        )
        self._costs = np.array([0, *costs, 0])

    def inside_outside(self, bitext: Bitext, element: Element, within: range) -> range | None:
        return self._with_brackets(bitext, element, within, self._best(bitext, element, within))

    def perfect_match(self, bitext: Bitext, element: Element, within: range) -> range | None:
        return self._with_brackets(bitext, element, within, perfect_match(bitext, element, within, self._best))

    def _cost(self, left: str, right: str, parts_subwords: bool) -> float:
        """Of a tag between two fragments that touch."""
        if left not in _SCRIPTS or right not in _SCRIPTS:
            return 0
        if left == right == "letter":
            return _INSIDE_WORD
        if self._is_japanese:
            return _INSIDE_JAPANESE_RUN if left == right else _BETWEEN_SCRIPTS
        return _BETWEEN_UNSPACED_SUBWORDS if parts_subwords else _INSIDE_UNSPACED_SUBWORD

    def _best(self, bitext: Bitext, element: Element, within: range) -> range | None:
        if not within:
            return None
        content, source, target = bitext.content(element), self._source, self._target
        tokens, gaps = slice(within.start, within.stop), slice(within.start, within.stop + 1)
        inside = self._links[content.start : content.stop, tokens].sum(axis=0)
        outside = self._links[:, tokens].sum(axis=0) - inside
        sums = np.cumsum([0, *(inside - outside - _PER_TOKEN)])
        opening, closing = -sums - self._costs[gaps], sums - self._costs[gaps]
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

    def _with_brackets(self, bitext: Bitext, element: Element, within: range, span: range | None) -> range | None:
        """Japanese translators put brackets around interface terms, and mostly count them as part of the term."""
        if not (self._is_japanese and span and within.start < span.start and span.stop < within.stop):
            return span
        before = bitext.content(element).start - 1
        are_added = before < 0 or self._source.kinds[before] not in ("opening", "quote")
        around = bitext.target.tokens[span.start - 1].form + bitext.target.tokens[span.stop].form
        return range(span.start - 1, span.stop + 1) if are_added and around in _JAPANESE_BRACKETS else span


SOFT_SPAN_RULES = {"inside-outside": SoftSpans.inside_outside, "perfect-match": SoftSpans.perfect_match}
