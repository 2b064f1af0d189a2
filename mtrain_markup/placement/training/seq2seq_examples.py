"""Turning tagged pairs into what the Transformer reads and should write."""

from typing import TYPE_CHECKING

from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.seq2seq.task import Seq2SeqTask
from mtrain_markup.placement.training.examples import matched_elements

if TYPE_CHECKING:
    from mtrain_markup.neural.seq2seq_model import Seq2SeqModel

_LONGEST_PROMPT = 256  # pieces; longer ones cost more than they teach


def example_of(evidence: Evidence, target: Segment, seq2seq: "Seq2SeqModel") -> tuple[list[int], list[int]] | None:
    """Make a prompt and its output, or None unless the translator placed every tag as the grammar allows."""
    source = evidence.bitext.source.segment
    if not evidence.bitext.source.tokens or not evidence.bitext.target.tokens:
        return None
    offsets = {
        ours: target.tags[theirs].offset
        for element, placed in matched_elements(evidence, source, target)
        for ours, theirs in zip(element.tags, placed.tags, strict=False)
    }
    task = Seq2SeqTask.of(evidence, seq2seq)
    if len(offsets) < len(source.tags) or len(task.prompt) > min(_LONGEST_PROMPT, seq2seq.longest):
        return None
    moves = task.output_for(offsets)
    return None if moves is None else (task.prompt, task.grammar.ids(moves))
