"""What is wrong with a language model's answer, in words for the model, which is asked once more."""

from typing import NamedTuple

from mtrain_markup.engines.outside.answer_checks import Vetted
from mtrain_markup.engines.outside.answer_text import AnswerText
from mtrain_markup.engines.outside.batching import Reply
from mtrain_markup.engines.outside.sentence import Shown, Value
from mtrain_markup.errors import SegmentError
from mtrain_markup.markup import entities
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.codes import keeps_order
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Problem

# What each fault weighs when two answers are compared. Remarks that were removed have done no harm.
_OF_FAILURE, _OF_DOUBT, _OF_MARKUP, _OF_LENGTH, _OF_CHATTER = 1000, 20, 5, 2, 1


class AnswerFault(NamedTuple):
    weight: int
    words: str


def faults_of(shown: Shown, reply: Reply) -> list[AnswerFault]:
    if not isinstance(reply, Vetted):
        return [AnswerFault(_OF_FAILURE, str(reply))]
    pieces = shown.read(parse(reply.text).text if shown.request.is_tagged else reply.text)
    try:
        text = AnswerText(shown.sentence, pieces, reply.problems, shown.sentence.hints.part.syntaxes)
    except SegmentError as error:
        return [AnswerFault(_OF_FAILURE, str(error))]
    weights = {"doubtful-answer": _OF_DOUBT, "chatter": _OF_CHATTER}
    faults = [AnswerFault(weights[each.kind], each.message) for each in text.problems if each.kind in weights]
    faults += [AnswerFault(_OF_LENGTH, each.message) for each in length_problems(text)]
    for stand_in, piece in shown.stand_ins.items():
        if (count := pieces.count(piece)) != 1:
            faults.append(AnswerFault(_OF_MARKUP, f"{stand_in} must be there once, and was there {count} times"))
    fixed = {
        piece: name for name, piece in shown.stand_ins.items() if isinstance(piece, Value) and keeps_order(piece.markup)
    }
    found = [piece for piece in dict.fromkeys(pieces) if piece in fixed]
    if found != [piece for piece in fixed if piece in found]:
        faults.append(AnswerFault(_OF_MARKUP, f"{', '.join(fixed.values())} must stay in this order"))
    if shown.request.is_tagged and _tags(reply.text) != _tags(shown.request.text):
        faults.append(
            AnswerFault(_OF_MARKUP, f"each of these tags must be there once: {' '.join(_tags(shown.request.text))}")
        )
    return faults


def length_problems(text: AnswerText) -> list[Problem]:
    """A part of a message has the limit of the whole. The stand-ins for tags do not count."""
    limit, written = text.sentence.hints.part.unit.context.notes.max_length, text.segment.text
    for stand_in in (*text.sentence.value_tags, *text.sentence.hints.part.choices):
        written = written.replace(stand_in, "")
    if not limit or (length := len(entities.decode(written))) <= limit:
        return []
    return [problem("too-long", f"The target has {length} characters, but may have {limit}.")]


def _tags(text: str) -> list[str]:
    return sorted(tag.markup for tag in parse(text).tags)
