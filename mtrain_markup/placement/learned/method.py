"""The method that ranks each element's candidate places."""

from dataclasses import dataclass

from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Proposals
from mtrain_markup.placement.built_in import built_in_ranker
from mtrain_markup.placement.evidence import LONGEST_SIDE, Evidence
from mtrain_markup.placement.learned.beam_search import choose
from mtrain_markup.placement.learned.options import Options, Rankers, options_of
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.methods import LEARNED

USUAL_TRUST = 0.65  # in a model's ranker, if its training has not measured how much it needs

_REACH_ALONE = 37.0  # of the shortlist without a model, in log probability
_MOST_TAGS = 200  # choosing among all their combinations takes quadratic time


@dataclass(frozen=True)
class LearnedPlacement:
    """`own` is a model's ranker, whose scores are mixed with those of the manuals' ranker.

    Without a model, a second built-in one stands in for it. `general` replaces the manuals' while that is being made.
    """

    own: Ranker | None = None
    trust: float = USUAL_TRUST
    has_own_shortlist: bool = False
    general: Ranker | None = None
    name = LEARNED
    longest_side = LONGEST_SIDE
    follows_given_links = False
    must_place_all = False

    def takes(self, evidence: Evidence) -> bool:
        return len(evidence.bitext.source.segment.tags) <= _MOST_TAGS

    def propose(self, evidence: Evidence) -> Proposals:
        return choose(evidence.bitext, self.options(evidence))

    def options(self, evidence: Evidence) -> dict[Element, Options]:
        has_encoder = evidence.encoder_scores is not None
        general = self.general or built_in_ranker(has_encoder)
        if evidence.affinities is None:
            return options_of(evidence, Rankers(general, self.own, self.trust, self.has_own_shortlist))
        own = self.own or built_in_ranker(has_encoder, is_alone=True)
        return options_of(evidence, Rankers(general, own, self.trust, reach=_REACH_ALONE))
