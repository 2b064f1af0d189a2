"""What a strategy is."""

from dataclasses import dataclass
from typing import ClassVar

from mtrain_markup.engines.phrase_based.request import PreparedRequest, build_request
from mtrain_markup.engines.phrase_based.terms import term_ranges
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.bitext import Bitext, Proposals
from mtrain_markup.placement.finishing.anchoring import inside_enclosures
from mtrain_markup.placement.finishing.finish import Handling, finish
from mtrain_markup.placement.finishing.terms import around_terms
from mtrain_markup.text.tokens import Tokenized


@dataclass(frozen=True)
class Strategy:
    """Shows a segment to the engine, and afterwards proposes where its tags go."""

    name: ClassVar[str]
    masks: ClassVar[str | None] = None  # the kind of masks that the engine must have been trained on
    places_tags: ClassVar[bool] = True  # or else it promises nothing about them
    needs_alignment: ClassVar[bool] = False
    needs_segmentation: ClassVar[bool] = False

    handling: Handling
    force_masks: bool = False

    @property
    def copied_labels(self) -> frozenset[str]:
        """The kinds of element whose content it copies of its own accord."""
        return frozenset()

    def request_for(self, source: Tokenized) -> PreparedRequest:
        """Training encodes both sides this way."""
        return build_request(source)

    def propose(self, bitext: Bitext, prepared: PreparedRequest) -> Proposals:
        return {}

    def restore(self, bitext: Bitext, prepared: PreparedRequest) -> Target:
        return finish(bitext, self.settled_proposals(bitext, prepared), self.handling)

    def settled_proposals(self, bitext: Bitext, prepared: PreparedRequest) -> Proposals:
        proposals = self.propose(bitext, prepared) if bitext.source.segment.tags else {}
        if prepared.terms and self.places_tags:
            proposals = around_terms(bitext.source.segment.tags, proposals, term_ranges(bitext, prepared))
        return inside_enclosures(bitext, proposals) if self.handling.repair else proposals
