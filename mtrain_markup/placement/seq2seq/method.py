"""Having the Transformer place one pair's tags."""

from typing import TYPE_CHECKING

from mtrain_markup.placement.bitext import Proposals
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.finishing.nesting import arrange
from mtrain_markup.placement.seq2seq.search import constrained, greedy
from mtrain_markup.placement.seq2seq.task import Task

if TYPE_CHECKING:
    from mtrain_markup.neural.seq2seq_model import Seq2SeqModel

LONGEST_SIDE = 150  # subwords; it learned from nothing longer, so longer pairs are cut into pieces


def write_tags(evidence: Evidence, seq2seq: "Seq2SeqModel", search: str, draft: Proposals) -> Proposals | None:
    """None if greedy search fails, or the pair does not fit the model. A good draft only saves time."""
    task = Task.of(evidence, seq2seq)
    if len(task.prompt) > seq2seq.longest:
        return None
    wishes = task.wishes({position.tag: position.offset for position in arrange(evidence.bitext, draft)})
    found = (constrained if search == "constrained" else greedy)(task.grammar, seq2seq.scorer(task.prompt), wishes)
    return found and task.proposals(*found)
