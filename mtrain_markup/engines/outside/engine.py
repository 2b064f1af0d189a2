"""The adapter that makes an Engine of any engine of plain text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from mtrain_markup.engines import outside
from mtrain_markup.engines.interface import Part, Profile
from mtrain_markup.engines.outside import answer_tags
from mtrain_markup.engines.outside.alphabet import HasAlphabet
from mtrain_markup.engines.outside.answer_checks import Vetted
from mtrain_markup.engines.outside.answer_text import AnswerText
from mtrain_markup.engines.outside.batching import Asker
from mtrain_markup.engines.outside.hints import Hints
from mtrain_markup.engines.outside.sentence import Piece, Sentence, Shown
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.stand_ins import SentenceExchange, StandIns
from mtrain_markup.errors import SegmentError
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.placement.drafts import Draft, stripped
from mtrain_markup.placement.placer import Placer

_WINDOW = 2000  # units that are translated, and then aligned, together


@dataclass
class _AnsweredPart:
    """One part, from the engine's reply to its `outcome`."""

    part: Part
    exchange: SentenceExchange
    text: AnswerText | None = None
    outcome: Draft | Exception | None = None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Even a fault of ours must not cost the user the rest of the batch.
            self.text, self.outcome = None, error


class OutsideEngine:
    """Shows each part as plain text with stand-ins, asks for its translation, and reads the answer.

    The `placer` finds a place for what an answer has lost: a stand-in, or under the repair strategy a short tag.
    """

    def __init__(self, asker: Asker, settings: EngineSettings, placer: Placer, strategy: str) -> None:
        self._asker, self._settings, self._placer = asker, settings, placer
        self._stand_ins = StandIns(asker, settings.stand_ins, tries_others=not settings.kind.is_chat)
        places_tags = strategy not in (outside.STRIP, outside.PASS_THROUGH)
        self.profile = Profile(
            settings.languages,
            strategy,
            places_tags,
            Protection(labels=placer.model.copied_labels if placer.model and places_tags else ()),
            lacks=asker.engine.lacks if isinstance(asker.engine, HasAlphabet) else None,
            takes_hints=settings.kind.is_chat,
            window=_WINDOW,
        )

    def translate(self, parts: Sequence[Part]) -> Iterator[Draft | Exception]:
        answered = [_AnsweredPart(part, self._exchange(part)) for part in parts]
        self._ask([each.exchange for each in answered])
        self._read(answered)
        self._put_back_lost_values([(each, each.text) for each in answered if each.text])
        for each in answered:
            if each.text:
                with each.blamed():
                    each.outcome = self._draft(each.text)
            assert each.outcome is not None
            yield each.outcome

    def close(self) -> None:
        self._asker.close()

    def _exchange(self, part: Part) -> SentenceExchange:
        kind, forms = self._settings.kind, self._stand_ins.forms
        hints = Hints(part, self.profile.languages[1] if kind.takes_context else None)
        sentence = Sentence(part.segment, part.value_tags, part.forced_terms, hints)
        if kind.copies_case and sentence.text.upper() == sentence.text.lower():
            forms = [form for form in forms if not form.replace("N", "").lower().islower()]  # X1 would be its only case
        return SentenceExchange(sentence, self.profile.strategy, forms)

    def _ask(self, exchanges: Sequence[SentenceExchange]) -> None:
        self._stand_ins.ask(exchanges)

    def _read(self, answered: Sequence[_AnsweredPart]) -> None:
        """Each part gets its answer's text, or its outcome if that is known already."""
        strategy = self.profile.strategy
        replies = list[tuple[_AnsweredPart, Shown, Vetted]]()
        for each in answered:
            if isinstance(reply := each.exchange.reply, SegmentError):
                each.outcome = reply
            else:
                replies.append((each, each.exchange.shown, reply))
        repaired: Iterator[list[Piece]] = iter(())
        if strategy == outside.REPAIR:
            window = [(parse(shown.request.text), parse(reply.text).without_tags()) for _, shown, reply in replies]
            tagged = [(shown, reply.text) for _, shown, reply in replies if shown.request.is_tagged]
            repaired = iter(answer_tags.repaired_pieces(tagged, lambda pairs: self._placer.place_among(pairs, window)))
        for each, shown, reply in replies:
            with each.blamed():
                if shown.request.is_tagged and strategy == outside.PASS_THROUGH:
                    each.outcome = replace(answer_tags.passed_through(shown, reply.text), problems=reply.problems)
                    continue
                pieces = next(repaired) if shown.request.is_tagged else shown.read(reply.text)
                if strategy == outside.MASKING:
                    pieces = answer_tags.without_mask_spaces(pieces, shown.sentence.segment)
                each.text = AnswerText(shown.sentence, pieces, reply.problems, each.part.syntaxes)

    def _put_back_lost_values(self, texts: Sequence[tuple[_AnsweredPart, AnswerText]]) -> None:
        losers = [(each, text) for each, text in texts if text.lost]
        window = [text.pair for _, text in texts]
        places = self._placer.place_among([text.pair_for_lost() for _, text in losers], window)
        for (each, text), placed in zip(losers, places, strict=True):
            with each.blamed():
                text.put_back(placed)

    def _draft(self, text: AnswerText) -> Draft:
        text.restore_argument_order()
        draft = text.draft(was_given_tags=self.profile.strategy != outside.REINSERTION)
        return draft if self.profile.places_tags else stripped(draft)
