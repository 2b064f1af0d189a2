"""Where one element might go, and how likely each place is."""

import math
from collections import defaultdict

import numpy as np

from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.learned.features import Describer, acts_as_point
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.projection.word_links import is_vacant
from mtrain_markup.text.casing import SENTENCE_ENDS
from mtrain_markup.text.detokenizing import is_unspaced

NEGLIGIBLE = 12.0  # in log probability, below the best

Span = tuple[int, int]
Options = list[tuple[Span, float]]  # ranges of target fragments with their log probabilities, the best first

_TRUST_IN_LINKS = 0.6  # the ranker heeds them as much as its own domain called for, and other text calls for more
_TRUST_IN_WORD = 0.6
_VACANCY = 4.0  # log odds for a gap whose spacing shows that something was taken out of it


def options_of(
    evidence: Evidence, describer: Describer, ranker: Ranker, element: Element, is_outermost: bool
) -> Options:
    def ranked(element: Element) -> Options:
        candidates = describer.describe(element)
        spans = zip(candidates.starts.tolist(), candidates.ends.tolist(), strict=True)
        scores = ranker.log_probabilities(candidates) + _TRUST_IN_LINKS * candidates.merits
        if element.is_point and _stands_free(evidence.bitext, element):
            scores += [_VACANCY * is_vacant(evidence.bitext.target, gap) for gap in candidates.ends.tolist()]
        return list(zip(spans, (scores - np.logaddexp.reduce(scores)).tolist(), strict=True))

    if is_outermost and (gap := _fixed_edge(evidence.bitext, element)) is not None:
        return [((gap, gap), 0.0)]
    options = ranked(element)
    if acts_as_point(evidence, element) and (glued := _glued_word(evidence, element)):
        # Corpora have few points but many pairs, so ask where a pair around that word would open or close.
        word, edge = glued
        mixed = defaultdict(float, {span: (1 - _TRUST_IN_WORD) * math.exp(score) for span, score in options})
        for span, score in ranked(word):
            mixed[span[edge], span[edge]] += _TRUST_IN_WORD * math.exp(score)
        options = [(span, math.log(probability + 1e-12)) for span, probability in mixed.items()]
    options.sort(key=lambda option: -option[1])
    return [option for option in options if option[1] > options[0][1] - NEGLIGIBLE]


def _stands_free(bitext: Bitext, point: Element) -> bool:
    return is_vacant(bitext.source, bitext.source.tokens_before(point.start))


def _fixed_edge(bitext: Bitext, element: Element) -> int | None:
    """The only gap for a point at the segment's edge that cannot stand for a word, as a variable would."""
    tokens = bitext.source.tokens
    if not element.is_point or tokens[0].start < element.start < tokens[-1].end:
        return None
    is_first = element.start <= tokens[0].start
    form, start, end = tokens[0 if is_first else -1]
    is_glued = element.start in (start, end) and form.isalnum() and not is_unspaced(form)
    tag = bitext.source.segment.tags[element.tags[0]]
    is_wordless = tag.markup.startswith(("<!--", "<?")) or tag.is_line_break
    if is_wordless or is_glued or (not is_first and form in SENTENCE_ENDS):
        return 0 if is_first else len(bitext.target.tokens)
    return None


def _glued_word(evidence: Evidence, element: Element) -> tuple[Element, int] | None:
    """The one word that a point touches, as a pair; and 0 if the point opens it, 1 if it closes it."""
    tag = element.tags[0]
    offset = evidence.bitext.source.segment.tags[tag].offset
    touching = [word for word in evidence.sides[0].words if offset in (word.start, word.end) and word.form.isalnum()]
    if len(touching) != 1 or is_unspaced(touching[0].form):
        return None
    _, start, end = touching[0]
    return Element(tag, tag, start, end), int(offset == end)
