"""Which of a damaged target's pieces stays, and for which of the source's.

Each element of the source is offered the target's pieces that could be it: both halves, or one. The cheapest offers
are taken first, as long as their pieces are free and they cross no pair that was taken before.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from mtrain_markup.markup.checking.places import overlap
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import XML
from mtrain_markup.markup.syntaxes.xml import is_range_half
from mtrain_markup.placement.repair.pieces import MarkupPiece, Side

# Costs. The distance from the placer's proposal adds between 0 and 2.
_SOUND = -10.0  # a pair that reads as one, and of whose name no half stands alone
_READS_AS_PAIR = -0.2
_RENAMED, _RENAMED_TO_SYNONYM = 0.5, 0.1
_REVERSED = 1.0
_FOREIGN_INSIDE, _LACKING_INSIDE, _MOST_FOR_INSIDE = 0.7, 0.1, 1.4
_HALF, _ALL_NEW = 4.0, 8.0
_ODD_PLACE = 0.5  # a half that touches no word of its pair
_SAME_BLOCK = 0.9  # of the characters
_NEAREST = 12  # pieces that are tried for each half
_TAG_NAME = re.compile(r"<[a-z][a-z0-9:_-]*>")  # as opposed to a word such as <Eingabetaste>
_WORD = re.compile(r"\w")
_SYNONYMS = ({"b", "strong"}, {"i", "em", "emphasis"}, {"code", "tt", "literal"}, {"a", "link", "xref", "ulink"})

Proposals = Mapping[MarkupPiece, Placement]  # for each of the source's pieces


class _Assignment(NamedTuple):
    cost: float
    element: MarkupPiece  # its first piece
    first: MarkupPiece | None
    last: MarkupPiece | None = None


def choose(source: Side, target: Side, proposals: Proposals) -> dict[MarkupPiece, MarkupPiece]:
    """The target's piece for each of the source's that has one."""
    offers = _Assignments(source, target, proposals)
    elements = [piece for piece in source.pieces if not (piece.partner and piece.kind == "close")]
    ordered = sorted((offer for element in elements for offer in offers.of(element)), key=lambda offer: offer.cost)
    best = _cheapest_first(ordered, target)
    # An element may have taken a half that another needed more.
    for doubted in [offer for offer in best if offer.cost > _SOUND / 2 and offer.first and offer.last][:_NEAREST]:
        other = _cheapest_first([offer for offer in ordered if offer is not doubted], target)
        best = min(best, other, key=lambda taken: sum(offer.cost - _ALL_NEW for offer in taken))
    halves = (half for _, own, first, last in best for half in ((own, first), (own.partner, last)))
    return {own: piece for own, piece in halves if own and piece}


def _cheapest_first(offers: Sequence[_Assignment], target: Side) -> list[_Assignment]:
    pairs = [
        (piece.index, piece.partner.index)
        for piece in target.pieces
        if piece.identity is None and piece.partner and piece.kind == "open" and not may_overlap(piece)
    ]
    taken, used = [], set[MarkupPiece]()
    for offer in offers:
        _, element, first, last = offer
        pieces = {each for each in (element, first, last) if each}
        if pieces & used:
            continue
        if first and last and not may_overlap(element):
            if any((start < first.index < end) != (start < last.index < end) for start, end in pairs):
                continue
            pairs.append((first.index, last.index))
        used |= pieces
        taken.append(offer)
    return taken


def may_overlap(piece: MarkupPiece) -> bool:
    return is_range_half(piece.as_tag())


class _Assignments:
    def __init__(self, source: Side, target: Side, proposals: Proposals) -> None:
        self._source, self._target, self._proposals = source, target, proposals
        ours, theirs = (_identities(side.pieces) for side in (source, target))
        self._lacking, self._surplus = ours - theirs, theirs - ours
        self._lone_names = {each.name for each in target.pieces if each.kind != "point" and not each.partner}

    def of(self, element: MarkupPiece) -> Iterator[_Assignment]:
        closing = element.partner
        if closing is None:
            for piece, cost in self._candidates(element):
                is_argument = element.is_placeholder and piece.is_placeholder
                if is_argument or not piece.may_be_prose or cost == 0:
                    yield _Assignment(cost + self._distance(element, piece), element, piece)
            return
        firsts, lasts = self._candidates(element), self._candidates(closing)
        for (first, cost), (last, last_cost) in product(firsts, lasts):
            is_reversed, renaming = last.index < first.index, cost + last_cost
            if first is last or (first.may_be_prose and (last_cost or not _TAG_NAME.fullmatch(first.markup))):
                continue
            if is_reversed and (renaming or self._lacking[element.identity]):  # halves of two pairs, more likely
                continue
            start, end = (last, first) if is_reversed else (first, last)
            reads_as_pair = start.partner is end
            if self._target.branch_at(start.offset) != self._target.branch_at(end.offset):
                continue
            if self._joins_blocks(element, closing, start, end):
                continue
            if reads_as_pair or not self._is_emptied(element, start.offset, end.offset):
                whole = renaming + (_REVERSED if is_reversed else 0) + self._cost_of_pair(element, closing, start, end)
                yield _Assignment(whole, element, start, end)
        for first, cost in firsts:
            if not first.may_be_prose and not self._is_emptied(element, first.offset, len(self._target.text)):
                yield _Assignment(cost + self._cost_of_half(element, first), element, first)
        for last, cost in lasts:
            if not self._is_emptied(element, 0, last.offset):
                yield _Assignment(cost + self._cost_of_half(closing, last), element, None, last)

    def _joins_blocks(self, opening: MarkupPiece, closing: MarkupPiece, first: MarkupPiece, last: MarkupPiece) -> bool:
        """Whether two paragraphs read as one pair because the </p><p> between them is lost."""
        if opening.role != "boundary" or not (self._lacking[opening.identity] and self._lacking[closing.identity]):
            return False
        return overlap(self._proposed(opening, closing), (first.offset, last.offset)) < _SAME_BLOCK

    def _proposed(self, opening: MarkupPiece, closing: MarkupPiece) -> tuple[int, int]:
        return self._proposals[opening].offset or 0, self._proposals[closing].offset or 0

    def _is_emptied(self, opening: MarkupPiece, start: int, end: int) -> bool:
        """Whether the source's pair has words, and this range of the target has none."""
        assert opening.partner
        ours, theirs = self._source.text[opening.offset : opening.partner.offset], self._target.text[start:end]
        return bool(_WORD.search(ours)) and not _WORD.search(theirs)

    def _candidates(self, own: MarkupPiece) -> list[tuple[MarkupPiece, float]]:
        found = []
        for piece in self._target.pieces:
            if piece.identity == own.identity:
                found.append((piece, 0.0))
            elif self._could_be_renamed(own, piece):
                is_synonym = own.name == piece.name or any({own.name, piece.name} <= each for each in _SYNONYMS)
                found.append((piece, _RENAMED_TO_SYNONYM if is_synonym else _RENAMED))
        return sorted(found, key=lambda each: self._distance(own, each[0]))[:_NEAREST]

    def _could_be_renamed(self, own: MarkupPiece, piece: MarkupPiece) -> bool:
        # An end tag such as </g> may be no surplus, though its start tag is.
        is_spare = self._surplus[piece.identity] or (piece.partner and self._surplus[piece.partner.identity])
        if not (self._lacking[own.identity] and is_spare):
            return False
        if own.is_placeholder or piece.is_placeholder:
            return XML not in (own.syntax, piece.syntax) and not piece.partner
        return own.kind == piece.kind or (not piece.partner and (own.kind, piece.kind) == ("point", "open"))

    def _distance(self, own: MarkupPiece, piece: MarkupPiece) -> float:
        """The distance from the proposed place, between 0 and 1. At equal offsets, the order of the pieces decides."""
        proposal, length = self._proposals[own], len(self._target.text) + 1
        as_in_source = own.offset * length / (len(self._source.text) + 1)
        trust = self._trust(own)
        characters = trust * abs((proposal.offset or 0) - piece.offset) + (1 - trust) * abs(as_in_source - piece.offset)
        return (characters + abs(own.index - piece.index) / 1000) / length

    def _trust(self, own: MarkupPiece) -> float:
        """How far to trust the proposal, rather than the tag's place in the source."""
        return min(1.0, 2 * self._proposals[own].confidence)

    def _cost_of_half(self, own: MarkupPiece, piece: MarkupPiece) -> float:
        step, pieces = (1 if own.kind == "open" else -1), self._target.pieces
        inner = pieces[piece.index + step] if 0 <= piece.index + step < len(pieces) else piece
        is_odd = inner.offset == piece.offset and inner.kind not in (own.kind, "point")
        return _HALF + self._distance(own, piece) + (_ODD_PLACE if is_odd else 0)

    def _cost_of_pair(self, opening: MarkupPiece, closing: MarkupPiece, first: MarkupPiece, last: MarkupPiece) -> float:
        cost = 1 - self._trust(opening) * overlap(self._proposed(opening, closing), (first.offset, last.offset))
        cost += (self._distance(opening, first) + self._distance(closing, last)) / 2
        ours = _identities(self._source.pieces[opening.index + 1 : closing.index])
        theirs = _identities(self._target.pieces[first.index + 1 : last.index])
        inside = _FOREIGN_INSIDE * (theirs - ours - self._surplus).total() + _LACKING_INSIDE * (ours - theirs).total()
        cost += min(inside, _MOST_FOR_INSIDE)
        if first.partner is not last:
            return cost
        is_sound = first.identity == opening.identity and (first.name not in self._lone_names or may_overlap(first))
        return cost + (_SOUND if is_sound else _READS_AS_PAIR)


def _identities(pieces: Sequence[MarkupPiece]) -> Counter[object]:
    return Counter(piece.identity for piece in pieces if piece.identity is not None)
