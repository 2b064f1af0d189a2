"""Having the Transformer place one pair's tags."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from mtrain_markup.placement.bitext import Proposals
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.finishing.nesting import arrange
from mtrain_markup.placement.methods import SEARCHES, SEQ2SEQ
from mtrain_markup.placement.projection.method import FALLBACK
from mtrain_markup.placement.seq2seq.search import constrained, greedy
from mtrain_markup.placement.seq2seq.task import Seq2SeqTask

if TYPE_CHECKING:
    from mtrain_markup.neural.seq2seq_model import Seq2SeqModel


@dataclass(frozen=True)
class Seq2SeqPlacement:
    model: "Seq2SeqModel"
    search: str = SEARCHES[0]
    name = SEQ2SEQ
    longest_side = 150  # it learned from nothing longer
    follows_given_links = True
    must_place_all = True

    def takes(self, evidence: Evidence) -> bool:
        return True

    def propose(self, evidence: Evidence) -> Proposals:
        """Nothing if greedy search fails, or the pair does not fit the model."""
        task = Seq2SeqTask.of(evidence, self.model)
        if len(task.prompt) > self.model.longest:
            return {}
        draft = arrange(evidence.bitext, FALLBACK.propose(evidence))  # a good one only saves time
        wishes = task.wishes({position.tag: position.offset for position in draft})
        search = constrained if self.search == "constrained" else greedy
        found = search(task.grammar, self.model.scorer(task.prompt), wishes)
        return task.proposals(*found) if found else {}
