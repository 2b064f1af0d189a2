"""Finding the form of stand-in that an engine keeps, by what it does with the text at hand."""

import threading
from collections import Counter
from collections.abc import Sequence

from mtrain_markup.engines.outside.answer_checks import Vetted
from mtrain_markup.engines.outside.batching import Asker, Reply
from mtrain_markup.engines.outside.sentence import Sentence, Shown
from mtrain_markup.errors import SegmentError

_TRIAL = 20  # sentences that go ahead of a long run
_WEIGHT_OF_EXPECTATION = 10  # sentences
_EXPECTED_OF_FIRST, _EXPECTED_OF_OTHERS = 0.9, 0.7  # shares of sentences whose stand-ins all come back
_HOPELESS = 0.25


class SentenceExchange:
    """One sentence's ways of being shown, and the best answer so far."""

    def __init__(self, sentence: Sentence, strategy: str, forms: Sequence[str]) -> None:
        self.shown = Shown(sentence, strategy, forms[0])
        self.reply: Reply = SegmentError("the engine was not asked")
        self.untried = [self.shown]
        if sentence.terms and not any(map(str.isalpha, sentence.text)):  # a label that is a term needs no engine
            self.reply, self.untried = Vetted(self.shown.request.text), []
        elif self.shown.request.stand_ins:
            showings = [self.shown, *(Shown(sentence, strategy, form) for form in forms[1:])]
            # In "%s1", the stand-in X1 would read as X11.
            self.untried = [each for each in showings if not each.count_faults(each.request.text)] or showings

    def take(self, shown: Shown, reply: Reply) -> None:
        self.untried.remove(shown)
        is_better = isinstance(self.reply, SegmentError) or (
            not isinstance(reply, SegmentError)
            and shown.count_faults(reply.text) < self.shown.count_faults(self.reply.text)
        )
        if is_better:
            self.shown, self.reply = shown, reply
        if isinstance(reply, SegmentError) or not self.untried or not shown.count_faults(reply.text):
            self.untried = []


class StandIns:
    """A sentence that has lost a stand-in is sent again with another form. The form that is kept most goes first.

    Without `tries_others`, another form is used only if its answer is saved already.
    """

    def __init__(self, asker: Asker, forms: Sequence[str], *, tries_others: bool) -> None:
        self._asker, self.forms, self._tries_others = asker, forms, tries_others
        self._lock = threading.Lock()
        self._sent, self._kept = Counter[str](), Counter[str]()  # sentences by form

    def ask(self, exchanges: Sequence[SentenceExchange]) -> None:
        with_stand_ins = [each for each in exchanges if len(each.untried) > 1]
        if self._tries_others and self._sent.total() < _TRIAL < len(with_stand_ins) / 3:
            self._ask(with_stand_ins[:_TRIAL])
        self._ask([each for each in exchanges if each.untried])

    def _ask(self, exchanges: Sequence[SentenceExchange]) -> None:
        while exchanges:
            showings = [max(each.untried, key=self._promise) for each in exchanges]
            replies = self._asker.ask([shown.request for shown in showings])
            for exchange, shown, reply in zip(exchanges, showings, replies, strict=True):
                exchange.take(shown, reply)
                self._count(shown, reply)
            least = False, _HOPELESS if self._tries_others else 1
            for exchange in exchanges:
                exchange.untried = [shown for shown in exchange.untried if self._promise(shown) > least]
            exchanges = [each for each in exchanges if each.untried]

    def _count(self, shown: Shown, reply: Reply) -> None:
        if self._tries_others and shown.request.stand_ins and not isinstance(reply, SegmentError):
            with self._lock:
                self._sent[shown.form] += 1
                self._kept[shown.form] += not shown.count_faults(reply.text)

    def _promise(self, shown: Shown) -> tuple[bool, float]:
        """Whether it is paid for already, and how likely its stand-ins are to come back."""
        expected = _EXPECTED_OF_FIRST if shown.form == self.forms[0] else _EXPECTED_OF_OTHERS
        kept = self._kept[shown.form] + expected * _WEIGHT_OF_EXPECTATION
        return self._asker.has_answered(shown.request), kept / (self._sent[shown.form] + _WEIGHT_OF_EXPECTATION)
