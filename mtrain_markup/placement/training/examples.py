"""Turning tagged pairs into examples for the ranker."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from mtrain_markup.markup.checking.matching import origins_of
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.tree import Element, build_tree
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.learned.features import Candidates, InputLayout, acts_as_point, describe
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.training.networks import Example

_POINT = "<x/>"
_FOOTNOTE_SHARE = 0.06
_USUAL_MISSES = 0.04  # of elements; it is 1% in software help, and 10% with injected tags


def rival_elements(source: Segment, target: Segment) -> list[tuple[list[Element], list[Element]]]:
    """Group the elements that could stand for each other, and keep the groups where both sides have equally many."""
    origins = origins_of(source, target)
    # Translators change attributes too, such as a link's address, and then only the words tell two links apart.
    shared = {tag.markup for tag in source.tags} & {tag.markup for tag in target.tags}
    groups: defaultdict[str, tuple[list[Element], list[Element]]] = defaultdict(lambda: ([], []))
    for side, segment in enumerate((source, target)):
        for element in build_tree(segment).descendants():
            tag = segment.tags[element.tags[0]]
            if side and tag.markup not in shared and (origin := origins[element.tags[0]]) is not None:
                tag = source.tags[origin]
            groups[tag.markup if tag.markup in shared else tag.label][side].append(element)
    return [(ours, theirs) for ours, theirs in groups.values() if len(ours) == len(theirs)]


def examples_of(
    evidence: Evidence, source: Segment, target: Segment, layout: InputLayout, general: Ranker | None
) -> Iterator[Example]:
    """Yield an example for each element whose place in the tagged target is among its candidates.

    A ranker that works beside a `general` one sees only that one's shortlist, so it need learn nothing else.
    """
    for candidates, chosen in _choices(evidence, source, target):
        rivals = (row for row, _ in general.rank(candidates)) if general else range(len(candidates.spans))
        rows = [chosen, *(row for row in rivals if row != chosen)]
        if len(rows) > 1:
            dense = candidates.dense[rows].take(layout.columns, axis=1)
            yield Example(dense.astype(np.float16), candidates.lexical[rows, : layout.slots])


def needs_own_shortlist(general: Ranker, trials: Iterable[tuple[Evidence, Pair]]) -> bool:
    """Tell whether the corpus often has its tags where the general ranker gives them no chance."""
    choices = (choice for evidence, pair in trials for choice in _choices(evidence, *pair))
    misses = [chosen not in dict(general.rank(candidates)) for candidates, chosen in choices]
    return sum(misses) > _USUAL_MISSES * len(misses)


def _choices(evidence: Evidence, source: Segment, target: Segment) -> Iterator[tuple[Candidates, int]]:
    """Yield each element's candidates with the row of the translator's place, if that is among them."""
    bitext = evidence.bitext
    if not bitext.source.tokens or not bitext.target.tokens:
        return
    own = {element.tags[0]: element for element in bitext.tree.descendants()}
    matched = list(matched_elements(evidence, source, target))
    described = describe(evidence, [own[element.tags[0]] for element, _ in matched])
    for (element, placed), candidates in zip(matched, described, strict=True):
        span = list(_span(evidence, element, placed))
        if span in candidates.spans:
            yield candidates, candidates.spans.index(span)


def matched_elements(evidence: Evidence, source: Segment, target: Segment) -> Iterator[tuple[Element, Element]]:
    """Yield each source element with its counterpart. Among those with the same markup, the links decide."""
    bitext = evidence.bitext

    def affinity(ours: Element, theirs: Element) -> float:
        rows, columns = bitext.content(ours), bitext.target.tokens_touching(theirs.start, theirs.end)
        links = evidence.probabilities[:, :, rows.start : rows.stop, columns.start : columns.stop]
        shared = links.sum() / 4 / (len(rows) + len(columns) + 1)
        return float(shared) - 0.05 * abs(ours.start / len(source.text) - theirs.start / len(target.text))

    for ours, theirs in rival_elements(source, target):
        ranked = [(a, b) for a in ours for b in theirs]
        if len(ranked) > 1:
            ranked.sort(key=lambda pair: -affinity(*pair))
        used: set[Element] = set()
        for element, placed in ranked:
            if used.isdisjoint((element, placed)):
                used |= {element, placed}
                yield element, placed


def _span(evidence: Evidence, element: Element, placed: Element) -> tuple[int, int]:
    """Find the fragments that a translator's element encloses, ignoring spaces. It is (-1, -1) if it cuts one."""
    target = evidence.bitext.target
    offsets = [placed.start, placed.end]
    if acts_as_point(evidence, element):
        offsets = [placed.end if element.opening is None else placed.start] * 2
    gaps = [target.tokens_before(offset) for offset in offsets]
    if any(
        gap < len(target.tokens) and target.tokens[gap].start < offset
        for gap, offset in zip(gaps, offsets, strict=True)
    ):
        return -1, -1
    return gaps[0], gaps[1]


def with_points(source: Segment, target: Segment, chance: random.Random) -> tuple[Segment, Segment] | None:
    """Turn one element of the pair into a point, since real points are too rare to learn from.

    The point replaces the element, as an icon or a variable would, or stands for one of its halves.
    Or, like a footnote, it stands before the final period.
    """
    if chance.random() < _FOOTNOTE_SHARE and all(side.text[-1] in ".。" for side in (source, target)):
        return parse(f"{source.text[:-1]}{_POINT}{source.text[-1]}"), parse(
            f"{target.text[:-1]}{_POINT}{target.text[-1]}"
        )
    unique = [
        (ours[0], theirs[0])
        for ours, theirs in rival_elements(source, target)
        if len(ours) == 1 and all(len(each.tags) == 2 and not each.children for each in (ours[0], theirs[0]))
    ]
    if not unique:
        return None
    elements, manner = chance.choice(unique), chance.choice(["whole", "whole", "whole", "opening", "closing"])
    changed = []
    for segment, element in zip((source, target), elements, strict=True):
        before, after = segment.text[: element.start], segment.text[element.end :]
        content = segment.text[element.start : element.end]
        middle = {"whole": _POINT, "opening": _POINT + content, "closing": content + _POINT}[manner]
        changed.append(parse(before + middle + after))
    return changed[0], tidied(changed[1]) if chance.random() < 0.5 else changed[1]


def tidied(segment: Segment) -> Segment:
    """Remove the spaces that betray where the point was, as a translation made without tags has none."""
    if len(segment.tags) != 1:
        return segment
    (point,) = segment.tags
    before, after = segment.text[: point.offset], segment.text[point.offset :]
    if re.match(r"[ .,)]|$", after):
        before = before.rstrip(" ")
    return Segment(before + (after if before else after.lstrip(" ")), (replace(point, offset=len(before)),))
