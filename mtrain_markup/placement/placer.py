"""Proposing places for a source's tags in a given text, by one of the transfer methods."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from mtrain_markup.alignment.links import CharacterLink, Link
from mtrain_markup.alignment.similarity import Compare
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.placement.confidence import rate
from mtrain_markup.placement.evidence import (
    LONGEST_SIDE,
    Evidence,
    SplitSegment,
    evidence_alone,
    split_pair,
    texts_of,
    token_links,
)
from mtrain_markup.placement.learned.choosing import choose
from mtrain_markup.placement.long_pairs import cut_into_parts
from mtrain_markup.placement.methods import FALLBACK_METHOD, LEARNED, SEARCHES, SEQ2SEQ
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.placement.projection.soft_spans import SoftSpans
from mtrain_markup.placement.projection.word_links import PROJECTIONS, project
from mtrain_markup.placement.seq2seq import method as seq2seq_method
from mtrain_markup.text.tokens import Token, Tokenized

if TYPE_CHECKING:
    from mtrain_markup.neural.seq2seq_model import Seq2SeqModel

_MOST_TAGS_TO_RANK = 200  # choosing among all their combinations takes quadratic time


class Placed(NamedTuple):
    """`fell_back` says that Seq2Seq left the pair, or a piece of it, to the alignment."""

    bitext: Bitext
    proposals: Proposals
    fell_back: bool = False


@dataclass(frozen=True)
class Placer:
    """`given` links come from another aligner. They guide the learned method, and the others follow them.

    `compare` is the neural aligner's encoder, and `seq2seq` the Transformer of the Seq2Seq method.
    """

    model: PlacementModel
    method: str
    compare: Compare | None = None
    seq2seq: "Seq2SeqModel | None" = None
    search: str = SEARCHES[0]

    def takes_whole(self, source: SplitSegment, target: SplitSegment) -> bool:
        return max(source.size, target.size) <= self._longest

    def place(self, source: SplitSegment, target: SplitSegment, given: Sequence[CharacterLink] | None) -> Placed:
        """For a pair of any length, without what the rest of the input teaches."""
        if self.takes_whole(source, target):
            return self.place_by(self._evidence(source, target, given or ()), given)
        tokens: tuple[list[Token], list[Token]] = [], []
        links: list[Link] = []
        proposals: Proposals = {}
        fell_back = False
        for piece in cut_into_parts(source, target, self._align, given or (), self._longest):
            left, right = piece.source_start, piece.target_start
            evidence = self._align(piece.source, piece.target, piece.guide)
            part, found, failed = self.place_by(evidence, None if given is None else piece.guide)
            links += ((s + len(tokens[0]), t + len(tokens[1])) for s, t in part.links)
            for whole, side, shift in zip(tokens, (part.source, part.target), (left, right), strict=True):
                whole.extend(Token(form, start + shift, end + shift) for form, start, end in side.tokens)
            proposals |= {piece.tags[tag]: Proposal(at + right, confidence) for tag, (at, confidence) in found.items()}
            fell_back |= failed
        if self.method == SEQ2SEQ and len(proposals) < len(source.segment.tags):
            # The Transformer saw no element that reaches over a cut.
            aligned = replace(self, method=FALLBACK_METHOD).place(source, target, given).proposals
            proposals, fell_back = aligned | proposals, True
        divided = Tokenized(source.segment, tuple(tokens[0])), Tokenized(target.segment, tuple(tokens[1]))
        return Placed(Bitext(*divided, tuple(links)), proposals, fell_back)

    def place_by(self, evidence: Evidence, given: Sequence[CharacterLink] | None) -> Placed:
        bitext = evidence.bitext
        if not (bitext.source.tokens and bitext.target.tokens and bitext.source.segment.tags):
            return Placed(bitext, {})
        method = self.method
        if method == LEARNED and len(bitext.source.segment.tags) > _MOST_TAGS_TO_RANK:
            method = FALLBACK_METHOD
        if method != LEARNED and given is not None:
            bitext = replace(bitext, links=token_links(bitext.source, bitext.target, given))
            evidence = replace(evidence, bitext=bitext, encoder_scores=None)
        proposals = self.unrated(evidence, method)
        if fell_back := method == SEQ2SEQ and not proposals:
            method, proposals = FALLBACK_METHOD, self.unrated(evidence, FALLBACK_METHOD)
        return Placed(bitext, rate(evidence, proposals, self.model.weights_for(method)), fell_back)

    def unrated(self, evidence: Evidence, method: str) -> Proposals:
        """Empty where Seq2Seq fails."""
        if method == LEARNED:
            assert self.model.ranker is not None
            # A ranker that learned without an encoder has no place for its features.
            return choose(
                evidence if self.model.has_encoder else replace(evidence, encoder_scores=None), self.model.ranker
            )
        if method == SEQ2SEQ:
            assert self.seq2seq is not None
            return (
                seq2seq_method.write_tags(evidence, self.seq2seq, self.search, self.unrated(evidence, FALLBACK_METHOD))
                or {}
            )
        if evidence.encoder_scores is None or method == "min-max":
            return project(evidence.bitext, PROJECTIONS[method])
        spans = SoftSpans(evidence)
        return project(evidence.bitext, spans.perfect_match if method == "perfect-match" else spans.inside_outside)

    @property
    def _longest(self) -> int:
        return seq2seq_method.LONGEST_SIDE if self.method == SEQ2SEQ else LONGEST_SIDE

    def _align(self, source: Segment, target: Segment, guide: Sequence[CharacterLink] = ()) -> Evidence:
        return self._evidence(*split_pair(source, target, self.model.lexicon.subwords), guide)

    def _evidence(self, source: SplitSegment, target: SplitSegment, guide: Sequence[CharacterLink]) -> Evidence:
        similarity = self.compare([texts_of((source.segment, target.segment))])[0] if self.compare else None
        return evidence_alone(self.model.lexicon, source, target, guide, similarity)
