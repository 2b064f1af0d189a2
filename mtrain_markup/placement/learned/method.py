"""The method that ranks each element's candidate places."""

from dataclasses import dataclass, replace

from mtrain_markup.placement.bitext import Proposals
from mtrain_markup.placement.evidence import LONGEST_SIDE, Evidence
from mtrain_markup.placement.learned.choosing import choose
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.methods import LEARNED

_MOST_TAGS = 200  # choosing among all their combinations takes quadratic time


@dataclass(frozen=True)
class LearnedPlacement:
    ranker: Ranker
    has_encoder: bool
    name = LEARNED
    longest_side = LONGEST_SIDE
    follows_given_links = False
    must_place_all = False

    def takes(self, evidence: Evidence) -> bool:
        return len(evidence.bitext.source.segment.tags) <= _MOST_TAGS

    def propose(self, evidence: Evidence) -> Proposals:
        # A ranker that learned without an encoder has no place for its features.
        return choose(evidence if self.has_encoder else replace(evidence, encoder_scores=None), self.ranker)
