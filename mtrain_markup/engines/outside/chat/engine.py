"""The adapter for a language model, which can be told what was wrong with its answer, and words plural forms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from mtrain_markup.engines.interface import Part
from mtrain_markup.engines.outside.answer_checks import Vetted
from mtrain_markup.engines.outside.answer_text import AnswerText
from mtrain_markup.engines.outside.batching import Reply
from mtrain_markup.engines.outside.chat import prompts
from mtrain_markup.engines.outside.chat.second_try import faults_of, length_problems
from mtrain_markup.engines.outside.chat.usage import Usage, estimated
from mtrain_markup.engines.outside.engine import OutsideEngine
from mtrain_markup.engines.outside.sentence import Shown
from mtrain_markup.engines.outside.stand_ins import SentenceExchange
from mtrain_markup.engines.outside.text_engine import RefusedText, TextRequest
from mtrain_markup.engines.outside.wrong_language import with_language_checked
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.placement.drafts import Draft

_SAME_FORMS = problem("plural-form", "The engine worded the plural forms of this text alike. Check their grammar.")


class LanguageModelEngine(OutsideEngine):
    def estimate(self, parts: Sequence[Part]) -> Usage:
        """What asking for these would cost, without second tries. Saved answers cost nothing."""
        requests = dict.fromkeys(each.untried[0].request for each in map(self._exchange, parts) if each.untried)
        batches = self._asker.batches([request for request in requests if not self._asker.has_answered(request)])
        instructions = self._settings.text("instructions") or ""
        calls = (estimated(each, prompts.messages_for(each, self.profile.languages, instructions)) for each in batches)
        return reduce(Usage.plus, calls, Usage(is_estimate=True))

    def _ask(self, exchanges: Sequence[SentenceExchange]) -> None:
        asked = [each for each in exchanges if each.untried]
        super()._ask(exchanges)
        for each in asked:
            each.reply = self._checked(each.shown, each.reply)
        self._ask_again([each for each in asked if not isinstance(each.reply, RefusedText)])
        for each in _worded_alike(asked):
            assert isinstance(each.reply, Vetted)
            each.reply = each.reply._replace(problems=(*each.reply.problems, _SAME_FORMS))

    def _ask_again(self, exchanges: Sequence[SentenceExchange]) -> None:
        """An answer with a fault is asked for once more, with the fault named. The better of the two stands."""
        faulty = {each: faults for each in exchanges if (faults := faults_of(each.shown, each.reply))}
        requests = [_told_of("; ".join(fault.words for fault in faults), each) for each, faults in faulty.items()]
        for (each, faults), request, reply in zip(faulty.items(), requests, self._asker.ask(requests), strict=True):
            second = self._checked(each.shown, reply)
            if sum(fault.weight for fault in faults_of(each.shown, second)) < sum(fault.weight for fault in faults):
                each.reply = second
                self._asker.save_for(each.shown.request, request)

    def _checked(self, shown: Shown, reply: Reply) -> Reply:
        if not isinstance(reply, Vetted):
            return reply
        reply = reply._replace(text=shown.with_stand_ins(reply.text))
        return with_language_checked(shown.request.text, reply, self.profile.languages)

    def _draft(self, text: AnswerText) -> Draft:
        text.problems += length_problems(text)
        return super()._draft(text)


def _told_of(fault: str, exchange: SentenceExchange) -> TextRequest:
    request, rejected = exchange.shown.request, exchange.reply.text if isinstance(exchange.reply, Vetted) else ""
    assert request.briefing
    fault = fault.replace("the engine's", "your").replace("the engine", "you")
    return replace(request, briefing=request.briefing._replace(rejected=rejected, problem=fault))


def _worded_alike(exchanges: Sequence[SentenceExchange]) -> Iterator[SentenceExchange]:
    """The plural forms that have one source and all got one answer. That may be right, or else a copy."""
    forms: dict[object, list[SentenceExchange]] = {}
    for each in exchanges:
        part, request = each.shown.sentence.hints.part, each.shown.request
        if (part.unit.context.notes.plural or part.is_plural_branch) and request.stand_ins and request.briefing:
            forms.setdefault((prompts.message_of(request), request.text), []).append(each)
    for members in forms.values():
        answers = {each.shown.request: each.reply.text for each in members if isinstance(each.reply, Vetted)}
        if len(answers) > 1 and len(set(answers.values())) == 1:
            yield from (each for each in members if isinstance(each.reply, Vetted))
