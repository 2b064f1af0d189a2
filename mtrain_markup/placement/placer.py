"""Proposing places for a source's tags in a given text, by one of the transfer methods."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mtrain_markup.engines.base import Link
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.placement.evidence import (
    LONGEST_SIDE,
    CharacterLink,
    Evidence,
    Side,
    evidence_alone,
    sides_of,
    token_links,
)
from mtrain_markup.placement.learned.choosing import choose
from mtrain_markup.placement.learned.model import PlacementModel
from mtrain_markup.placement.methods import FALLBACK_METHOD, LEARNED
from mtrain_markup.placement.pieces import cut_into_pieces
from mtrain_markup.placement.projection import PROJECTIONS, project
from mtrain_markup.placement.rating import rate
from mtrain_markup.text.tokens import Token, Tokenized

_MOST_TAGS_TO_RANK = 200  # choosing among all their combinations takes quadratic time


@dataclass(frozen=True)
class Placer:
    """`given` links come from another aligner. They guide the learned method, and the others follow them."""

    model: PlacementModel
    method: str

    def place(self, source: Side, target: Side, given: Sequence[CharacterLink] | None) -> tuple[Bitext, Proposals]:
        """For a pair of any length, by the model's lexicon alone."""
        if max(source.size, target.size) <= LONGEST_SIDE:
            return self.place_by(evidence_alone(self.model.lexicon, source, target, given or ()), given)
        tokens: tuple[list[Token], list[Token]] = [], []
        links: list[Link] = []
        proposals: Proposals = {}
        for piece in cut_into_pieces(source, target, self.model.lexicon, given or ()):
            left, right = piece.source_start, piece.target_start
            sides = sides_of(piece.source, piece.target, self.model.lexicon.subwords)
            evidence = evidence_alone(self.model.lexicon, *sides, piece.guide)
            part, found = self.place_by(evidence, None if given is None else piece.guide)
            links += ((s + len(tokens[0]), t + len(tokens[1])) for s, t in part.links)
            for whole, side, shift in zip(tokens, (part.source, part.target), (left, right), strict=True):
                whole.extend(Token(form, start + shift, end + shift) for form, start, end in side.tokens)
            proposals |= {piece.tags[tag]: Proposal(at + right, confidence) for tag, (at, confidence) in found.items()}
        divided = Tokenized(source.segment, tuple(tokens[0])), Tokenized(target.segment, tuple(tokens[1]))
        return Bitext(*divided, tuple(links)), proposals

    def place_by(self, evidence: Evidence, given: Sequence[CharacterLink] | None) -> tuple[Bitext, Proposals]:
        bitext = evidence.bitext
        if not (bitext.source.tokens and bitext.target.tokens and bitext.source.segment.tags):
            return bitext, {}
        method = self.method
        if method == LEARNED and len(bitext.source.segment.tags) > _MOST_TAGS_TO_RANK:
            method = FALLBACK_METHOD
        if method != LEARNED and given is not None:
            bitext = replace(bitext, links=token_links(bitext.source, bitext.target, given))
            evidence = replace(evidence, bitext=bitext)
        return bitext, rate(evidence, self.unrated(evidence, method), self.model.weights_for(method))

    def unrated(self, evidence: Evidence, method: str) -> Proposals:
        if method == LEARNED:
            assert self.model.ranker is not None
            return choose(evidence, self.model.ranker)
        return project(evidence.bitext, PROJECTIONS[method])
