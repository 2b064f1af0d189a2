"""Choosing the likeliest places for all of a segment's tags together."""

import html
import math
import re
from typing import NamedTuple

from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.placement.learned.options import NEGLIGIBLE, Options, Span

_BEAM = 24
_CONFLICT = 8.0  # the cost of a choice that `finish` will have to repair
_STRAY = 3.0  # that of a word between two tags that have none between them in the source, as in a menu path
_WORD = re.compile(r"[^\W_]|,")


_Joint = tuple[int, int, int]  # another element's number, its edge and ours: 0 for the opening, 1 for the closing


class _Hypothesis(NamedTuple):
    score: float
    spans: tuple[Span, ...]


def choose(bitext: Bitext, options: dict[Element, Options]) -> Proposals:
    """Children stay inside their parents and siblings apart. Confidences are not yet calibrated."""
    parent_of = {child: parent for parent in (bitext.tree, *bitext.tree.descendants()) for child in parent.children}
    number_of: dict[Element, int] = {}
    beam = [_Hypothesis(0.0, ())]
    for element in bitext.tree.descendants():
        parent = parent_of[element]
        outer = number_of.get(parent) if len(parent.tags) == 2 else None
        siblings = [number_of[other] for other in parent.children if other in number_of]
        joints = _joints(bitext, element, parent, number_of)
        extended = []
        for score, spans in beam:
            taken = [spans[number] for number in siblings]
            for span, log_probability in options[element]:
                fits = (outer is None or (spans[outer][0] <= span[0] and span[1] <= spans[outer][1])) and not any(
                    start < span[1] and span[0] < end for start, end in taken
                )
                cost = 0 if fits else _CONFLICT
                for other, its_edge, own_edge in joints:
                    cost += _STRAY * _has_word(bitext, spans[other][its_edge], span[own_edge])
                extended.append((score + log_probability - cost, spans, span))
        extended.sort(key=lambda entry: -entry[0])
        floor = extended[0][0] - NEGLIGIBLE
        beam = [_Hypothesis(score, (*spans, span)) for score, spans, span in extended[:_BEAM] if score > floor]
        number_of[element] = len(number_of)

    best = beam[0].spans
    proposals: Proposals = {}
    for element, number in number_of.items():
        parent = parent_of[element]
        others = [best[number_of[other]] for other in parent.children if other is not element]
        confidences = _confidences(options[element], best[number], others, beam, number)
        start, end = best[number]
        if element.opening is not None:
            proposals[element.opening] = Proposal(bitext.before(start), confidences[0])
        if element.closing is not None:
            proposals[element.closing] = Proposal(bitext.after(end - 1), confidences[1])
    return proposals


def _joints(bitext: Bitext, element: Element, parent: Element, number_of: dict[Element, int]) -> list[_Joint]:
    """Where a pair meets its parent or the pair before it, with no word between them."""
    text, place = bitext.source.segment.text, parent.children.index(element)
    meetings = [(parent.children[place - 1], 1, 0)] if place else [(parent, 0, 0)]
    if element is parent.children[-1]:
        meetings.append((parent, 1, 1))
    joints = []
    for other, its_edge, own_edge in meetings:
        if len(element.tags) + len(other.tags) < 4:
            continue
        start, end = sorted(((other.start, other.end)[its_edge], (element.start, element.end)[own_edge]))
        between = html.unescape(text[start:end])
        is_tight = _is_wordless(bitext, parent) if other is parent else not (between.isspace() or _WORD.search(between))
        if is_tight:
            joints.append((number_of[other], its_edge, own_edge))
    return joints


def _is_wordless(bitext: Bitext, parent: Element) -> bool:
    """Whether all its words are its children's."""
    edges = [parent.start, *(edge for child in parent.children for edge in (child.start, child.end)), parent.end]
    text = "".join(bitext.source.segment.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return not _WORD.search(html.unescape(text))


def _has_word(bitext: Bitext, gap: int, other_gap: int) -> bool:
    return any(token.form.isalnum() for token in bitext.target.tokens[min(gap, other_gap) : max(gap, other_gap)])


def _confidences(
    options: Options, chosen: Span, others: list[Span], beam: list[_Hypothesis], number: int
) -> list[float]:
    """For each edge, its probability in the beam or, if lower, given where the siblings went.

    The beam alone forgets the rivals of early elements when there are many.
    """
    free = [
        (span, math.exp(score))
        for span, score in options
        if span == chosen or not any(start < span[1] and span[0] < end for start, end in others)
    ]
    in_beam = [(hypothesis.spans[number], math.exp(hypothesis.score - beam[0].score)) for hypothesis in beam]
    return [
        min(
            sum(weight for span, weight in rivals if span[edge] == chosen[edge]) / sum(weight for _, weight in rivals)
            for rivals in (free, in_beam)
        )
        for edge in (0, 1)
    ]
