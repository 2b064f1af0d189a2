"""Where each element might go, and how likely each place is."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.finishing.anchoring import EMPTY_QUOTES
from mtrain_markup.placement.learned.edges import settled_spans
from mtrain_markup.placement.learned.features import Candidates, acts_as_point, describe
from mtrain_markup.placement.learned.ranker import HOPELESS, Ranker
from mtrain_markup.placement.projection.word_links import is_vacant
from mtrain_markup.scripts import is_unspaced
from mtrain_markup.text.enclosures import BRACKETS, CORNER_BRACKETS, pair_marks
from mtrain_markup.text.tokens import Tokenized

NEGLIGIBLE = 12.0  # in log probability, below the best

Span = tuple[int, int]
Options = list[tuple[Span, float]]  # ranges of target fragments with their log probabilities, the best first

_TRUST_IN_WORD = 0.6
_VACANCY = 4.0  # log odds for a gap whose spacing shows that something was taken out of it
_PARTING = 6.0  # log odds against a span that holds one bracket of a pair, where the source's element does not
_RULED_OUT, _BEHIND = -10.0, 0.1  # in log probability
_BRACKETS = BRACKETS | CORNER_BRACKETS


class Rankers(NamedTuple):
    """The `general` ranker draws up a shortlist. The job's `own` ranker scores it again, with the weight `trust`.

    With `has_own_shortlist`, the model's ranker adds its favourites to the list.
    With a longer `reach`, the list also has places that the general ranker rules out. None of those comes first,
    but they tell a tag that has no rival from one whose rivals only that ranker is sure about.
    """

    general: Ranker
    own: Ranker | None
    trust: float
    has_own_shortlist: bool = False
    reach: float = HOPELESS


class _Brackets(NamedTuple):
    """The tokens that open and close each pair of brackets."""

    source: list[Span]
    target: list[Span]


def options_of(evidence: Evidence, rankers: Rankers) -> dict[Element, Options]:
    bitext, elements = evidence.bitext, evidence.bitext.tree.descendants()
    options = {element: [(span, 0.0)] for element, span in settled_spans(bitext, bitext.tree)}
    free = [element for element in elements if element not in options]
    # Corpora have few points but many pairs, so a point also asks where a pair around its word would open or close.
    words = {each: glued for each in free if acts_as_point(evidence, each) and (glued := _glued_word(evidence, each))}
    asked = [*free, *(word for word, _ in words.values())]
    brackets = _Brackets(_bracket_pairs(bitext.source), _bracket_pairs(bitext.target))
    ranked = {
        element: _ranked(evidence, element, candidates, rankers, brackets)
        for element, candidates in zip(asked, describe(evidence, asked), strict=True)
    }
    for element in free:
        found = ranked[element]
        if element in words:
            found = _with_word(found, ranked[words[element][0]], words[element][1])
        found.sort(key=lambda option: -option[1])
        options[element] = [option for option in found if option[1] > found[0][1] - NEGLIGIBLE]
    return options


def _ranked(
    evidence: Evidence, element: Element, candidates: Candidates, rankers: Rankers, brackets: _Brackets
) -> Options:
    bitext, (general, own, trust, has_own_shortlist, reach) = evidence.bitext, rankers
    scores = dict(general.rank(candidates, reach=reach))
    vacant = _vacant_rows(bitext, candidates) if element.is_point and _stands_free(bitext, element) else []
    favourites = dict(own.rank(candidates)) if own and has_own_shortlist else {}
    if added := {*vacant, *favourites} - scores.keys():
        scores = dict(general.rank(candidates, sorted({*scores, *added})))
    ruled_out = {row for row in scores if reach > HOPELESS and scores[row] < _RULED_OUT}.difference(vacant)
    if own and len(scores) > 1:
        for row, score in own.rank(candidates, list(scores)):
            scores[row] += trust * (score - scores[row])
    for row in vacant:
        scores[row] += _VACANCY
    ceiling = max(score for row, score in scores.items() if row not in ruled_out) - _BEHIND
    for row in ruled_out:
        scores[row] = min(scores[row], ceiling)
    if len(scores) > 1 and not acts_as_point(evidence, element):
        for row in _parting_rows(brackets, bitext.content(element), candidates, scores):
            scores[row] -= _PARTING
    best = max(scores.values())
    total = best + math.log(sum([math.exp(score - best) for score in scores.values()]))
    return [((candidates.spans[row][0], candidates.spans[row][1]), score - total) for row, score in scores.items()]


def _vacant_rows(bitext: Bitext, candidates: Candidates) -> list[int]:
    target = bitext.target
    hollow = {target.tokens_before(match.end()) for match in EMPTY_QUOTES.finditer(target.segment.text)}
    if EMPTY_QUOTES.search(bitext.source.segment.text):  # they translate the source's, as in print()
        hollow.clear()
    return [row for row, (_, gap) in enumerate(candidates.spans) if gap in hollow or is_vacant(target, gap)]


def _parting_rows(brackets: _Brackets, content: range, candidates: Candidates, rows: Iterable[int]) -> list[int]:
    def parts(pairs: list[Span], start: int, end: int) -> bool:
        return any((start <= opening < end) != (start <= closing < end) for opening, closing in pairs)

    if not brackets.target or parts(brackets.source, content.start, content.stop):
        return []
    return [row for row in rows if parts(brackets.target, *candidates.spans[row])]


def _bracket_pairs(side: Tokenized) -> list[Span]:
    if _BRACKETS.isdisjoint(side.segment.text):
        return []
    return pair_marks((at, token.form, True, True) for at, token in enumerate(side.tokens) if token.form in _BRACKETS)


def _with_word(options: Options, of_word: Options, edge: int) -> Options:
    mixed = defaultdict(float, {span: (1 - _TRUST_IN_WORD) * math.exp(score) for span, score in options})
    for span, score in of_word:
        mixed[span[edge], span[edge]] += _TRUST_IN_WORD * math.exp(score)
    return [(span, math.log(probability + 1e-12)) for span, probability in mixed.items()]


def _stands_free(bitext: Bitext, point: Element) -> bool:
    return is_vacant(bitext.source, bitext.source.tokens_before(point.start))


def _glued_word(evidence: Evidence, element: Element) -> tuple[Element, int] | None:
    """The one word that a point touches, as a pair; and 0 if the point opens it, 1 if it closes it."""
    tag = element.tags[0]
    offset = evidence.bitext.source.segment.tags[tag].offset
    touching = [word for word in evidence.sides[0].words if offset in (word.start, word.end) and word.form.isalnum()]
    if len(touching) != 1 or is_unspaced(touching[0].form):
        return None
    _, start, end = touching[0]
    return Element(tag, tag, start, end), int(offset == end)
