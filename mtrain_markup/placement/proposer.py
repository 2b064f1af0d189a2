"""Proposing places for a source's tags in a given text, by one of the transfer methods."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mtrain_markup.alignment.links import CharacterLink, Link
from mtrain_markup.alignment.similarity import Compare
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.placement.confidence import rate
from mtrain_markup.placement.evidence import Evidence, SplitSegment, evidence_alone, split_pair, texts_of, token_links
from mtrain_markup.placement.long_pairs import cut_into_parts
from mtrain_markup.placement.methods import Method
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.placement.projection.method import FALLBACK
from mtrain_markup.text.tokens import Token, Tokenized


class Proposed(NamedTuple):
    """`fell_back` says that Seq2Seq left the pair, or a part of it, to the alignment."""

    bitext: Bitext
    proposals: Proposals
    fell_back: bool = False


@dataclass(frozen=True)
class Proposer:
    """`given` links come from another aligner. They guide the learned method, and the others follow them.

    `compare` is the neural aligner's encoder.
    """

    model: PlacementModel
    method: Method
    compare: Compare | None = None

    def takes_whole(self, source: SplitSegment, target: SplitSegment) -> bool:
        return max(source.size, target.size) <= self.method.longest_side

    def propose(self, source: SplitSegment, target: SplitSegment, given: Sequence[CharacterLink] | None) -> Proposed:
        """For a pair of any length, without what the rest of the input teaches."""
        if self.takes_whole(source, target):
            return self.propose_by(self._evidence(source, target, given or ()), given)
        tokens: tuple[list[Token], list[Token]] = [], []
        links: list[Link] = []
        proposals: Proposals = {}
        fell_back = False
        for part in cut_into_parts(source, target, self._align, given or (), self.method.longest_side):
            left, right = part.source_start, part.target_start
            evidence = self._align(part.source, part.target, part.guide)
            linked, found, failed = self.propose_by(evidence, None if given is None else part.guide)
            links += ((s + len(tokens[0]), t + len(tokens[1])) for s, t in linked.links)
            for whole, side, shift in zip(tokens, (linked.source, linked.target), (left, right), strict=True):
                whole.extend(Token(form, start + shift, end + shift) for form, start, end in side.tokens)
            proposals |= {part.tags[tag]: Proposal(at + right, confidence) for tag, (at, confidence) in found.items()}
            fell_back |= failed
        if self.method.must_place_all and len(proposals) < len(source.segment.tags):
            # The method saw no element that reaches over a cut.
            aligned = replace(self, method=FALLBACK).propose(source, target, given).proposals
            proposals, fell_back = aligned | proposals, True
        divided = Tokenized(source.segment, tuple(tokens[0])), Tokenized(target.segment, tuple(tokens[1]))
        return Proposed(Bitext(*divided, tuple(links)), proposals, fell_back)

    def propose_by(self, evidence: Evidence, given: Sequence[CharacterLink] | None) -> Proposed:
        bitext = evidence.bitext
        if not (bitext.source.tokens and bitext.target.tokens and bitext.source.segment.tags):
            return Proposed(bitext, {})
        method = self.method if self.method.takes(evidence) else FALLBACK
        if method.follows_given_links and given is not None:
            bitext = replace(bitext, links=token_links(bitext.source, bitext.target, given))
            evidence = replace(evidence, bitext=bitext, encoder_scores=None)
        proposals = method.propose(evidence)
        if fell_back := method.must_place_all and not proposals:
            method, proposals = FALLBACK, FALLBACK.propose(evidence)
        weights = self.model.weights_for(method.name, evidence.encoder_scores is not None)
        return Proposed(bitext, rate(evidence, proposals, weights), fell_back)

    def _align(self, source: Segment, target: Segment, guide: Sequence[CharacterLink] = ()) -> Evidence:
        return self._evidence(*split_pair(source, target, self.model.lexicon.subwords), guide)

    def _evidence(self, source: SplitSegment, target: SplitSegment, guide: Sequence[CharacterLink]) -> Evidence:
        similarity = self.compare([texts_of((source.segment, target.segment))])[0] if self.compare else None
        return evidence_alone(self.model.lexicon, source, target, guide, similarity)
