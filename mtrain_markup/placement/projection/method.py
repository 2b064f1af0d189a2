"""The methods that need no tagged pairs."""

from dataclasses import dataclass
from functools import partial

from mtrain_markup.placement.bitext import Proposals
from mtrain_markup.placement.evidence import LONGEST_SIDE, Evidence
from mtrain_markup.placement.methods import FALLBACK_METHOD
from mtrain_markup.placement.projection.soft_spans import SOFT_SPAN_RULES, SoftSpans
from mtrain_markup.placement.projection.word_links import SPAN_RULES, project


@dataclass(frozen=True)
class Projection:
    """`name` is one of `UNSUPERVISED`."""

    name: str
    longest_side = LONGEST_SIDE
    follows_given_links = True
    must_place_all = False

    def takes(self, evidence: Evidence) -> bool:
        return True

    def propose(self, evidence: Evidence) -> Proposals:
        if evidence.encoder_scores is None or self.name not in SOFT_SPAN_RULES:
            return project(evidence.bitext, SPAN_RULES[self.name])
        return project(evidence.bitext, partial(SOFT_SPAN_RULES[self.name], SoftSpans(evidence)))


FALLBACK = Projection(FALLBACK_METHOD)
