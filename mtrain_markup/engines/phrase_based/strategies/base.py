"""What a strategy is."""

from dataclasses import dataclass, replace
from typing import ClassVar

from mtrain_markup.engines.phrase_based.request import PreparedRequest, build_request
from mtrain_markup.engines.phrase_based.terms import term_ranges
from mtrain_markup.placement.bitext import Bitext, Proposals
from mtrain_markup.placement.drafts import Draft
from mtrain_markup.placement.finishing.finish import Handling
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

    def draft(self, bitext: Bitext, prepared: PreparedRequest) -> Draft:
        """The decoder's translation, with the places that this strategy proposes."""
        if not bitext.source.segment.tags:
            return Draft.linked(bitext)
        terms = term_ranges(bitext, prepared)
        return replace(Draft.linked(bitext), proposals=self.propose(bitext, prepared), terms=terms)
