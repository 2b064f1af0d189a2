"""Batches for a language model: as large as it can handle, and watched for texts that sway their neighbours."""

import json
import logging
from collections.abc import Iterator, Sequence
from itertools import groupby

from mtrain_markup.engines.outside import mixups
from mtrain_markup.engines.outside.batching import Asker, Batch, Outcome
from mtrain_markup.engines.outside.briefing import Briefing
from mtrain_markup.engines.outside.chat import orders, prompts
from mtrain_markup.engines.outside.journal import Journal
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.text_engine import FlaggedInput, RawAnswer, SpoiledBatch, TextEngine, TextRequest
from mtrain_markup.engines.outside.wrong_language import language_of
from mtrain_markup.progress import Advance

logger = logging.getLogger(__name__)

_MOST_BATCH_BYTES = 14_000  # with the notes; a request and its answer then fit into 8,000 tokens
_MOST_LONE_RETRIES = 4  # more second tries than these go in a batch
_SHRINKING = 4  # the factor by which batches shrink while none has worked
_SUCCESSES_FOR_A_FAILURE = 4  # after so many, a larger batch is tried again
_MOST_EXCESS_FAILURES = 8
_FIRST_SPOT_CHECKS, _BATCHES_FOR_A_SPOT_CHECK, _MOST_SPOT_CHECKS = 6, 10, 2


class ChatAsker(Asker):
    """A model that cannot keep to the form of a batch gets smaller ones, and in the end single texts."""

    def __init__(self, engine: TextEngine, settings: EngineSettings, journal: Journal) -> None:
        super().__init__(engine, settings, journal)
        self._successes = self._failures = self._largest_success = self._spot_checks = 0
        self._habits: set[str] = set()  # traits that its answers to single texts have too

    def batches(self, requests: Sequence[TextRequest]) -> Iterator[Batch]:
        """The lines and forms of a message stay together. A text that reads like an order goes alone."""
        are_few_retries = len(requests) <= _MOST_LONE_RETRIES and all(_briefing(each).problem for each in requests)
        most = 1 if are_few_retries else self._size
        batch: Batch = []
        size = 0
        for _, members in groupby(requests, prompts.message_of):
            message = list(members)
            notes = [json.dumps([each.text, prompts.notes_of(each)], ensure_ascii=False) for each in message]
            if any(map(orders.reads_like_order, notes)):
                yield from ([each] for each in message)
                continue
            for start in range(0, len(message), most):
                added = message[start : start + most]
                length = sum(
                    len(json.dumps([_briefing(each).nearby, each.examples], ensure_ascii=False)) for each in added
                )
                length += len("".join(notes[start : start + most]).encode(errors="replace"))
                is_full = len(batch) + len(added) > most or size + length > _MOST_BATCH_BYTES
                if batch and (is_full or _briefing(added[0]).instructions != _briefing(batch[0]).instructions):
                    yield batch
                    batch, size = [], 0
                batch += added
                size += length
        if batch:
            yield batch

    def _send(self, batch: Batch, advance: Advance) -> list[Batch]:
        return list(self.batches(batch)) if len(batch) > self._size else super()._send(batch, advance)

    def _halves(self, batch: Batch) -> list[Batch]:
        """A message is divided only if it is all of the batch."""
        edges = [
            at for at in range(1, len(batch)) if prompts.message_of(batch[at - 1]) != prompts.message_of(batch[at])
        ]
        middle = min(edges or range(1, len(batch)), key=lambda at: abs(at - len(batch) // 2))
        return [batch] if len(batch) > self._size else [batch[:middle], batch[middle:]]

    def _smaller(self, rest: Batch) -> list[Batch]:
        return [[request] for request in rest]

    def _trusted_outcomes(self, batch: Batch, advance: Advance) -> dict[TextRequest, Outcome]:
        try:
            outcomes = list(self._outcomes(batch))
        except SpoiledBatch as cause:
            if len(batch) > 1 and not isinstance(cause, FlaggedInput):
                self._note_failure(len(batch))
            raise
        if len(batch) > 1:
            if self._has_swapped(batch, outcomes):
                self._mixes_up = True
                self._give_up("mixes up its answers")
            elif self._is_swayed(batch, outcomes):
                self._note_failure(len(batch))
                return {}
            with self._lock:
                if self._mixes_up:
                    return {}
                self._taken_on_trust.extend(batch)
            self._note_success(len(batch))
        return dict(zip(batch, outcomes, strict=True))

    def _has_swapped(self, batch: Batch, outcomes: Sequence[Outcome]) -> bool:
        """Whether a suspect text, asked alone, gets the answer that stood under another id.

        Ids make that rare, so after the first batches only a strong suspicion is worth a request.
        """
        sources, answers = [request.text for request in batch], [each.text for each in outcomes]
        has_credit = self._spot_checks < _FIRST_SPOT_CHECKS + self._successes // _BATCHES_FOR_A_SPOT_CHECK
        blanks = [at for at, each in enumerate(outcomes) if each.answer == RawAnswer("")]  # as a merger leaves one
        suspects = dict.fromkeys(blanks[:1] + mixups.suspects(sources, answers, only_strong=not has_credit))
        for at in list(suspects)[:_MOST_SPOT_CHECKS]:
            self._spot_checks += 1
            if (alone := self._alone(batch[at])) and (other := mixups.other_place(alone, answers, at)) is not None:
                # Delete and Remove may rightly trade words.
                return not mixups.is_like(self._alone(batch[other]), answers[other]) or not answers[at]
        return False

    def _is_swayed(self, batch: Batch, outcomes: Sequence[Outcome]) -> bool:
        """Whether many answers share a trait that one of those texts does not get when it is asked alone."""
        words = {word for request in batch for word in orders.words_of(request.text)}
        traits = [self._traits(request, each.text, words) for request, each in zip(batch, outcomes, strict=True)]
        while common := orders.common_traits(traits) - self._habits:
            witness = max(range(len(batch)), key=lambda at: (len(traits[at] & common), -len(batch[at].text)))
            own = self._traits(batch[witness], self._alone(batch[witness]), words)
            if not own >= traits[witness] & common:
                return True
            self._habits |= own & common
        return False

    def _traits(self, request: TextRequest, answer: str, batch_words: set[str]) -> set[str]:
        language = language_of(answer, self._settings.languages[1])
        return orders.traits_of(request.text, answer, batch_words) | ({f"in {language}"} if language else set())

    def _alone(self, request: TextRequest) -> str:
        try:
            return next(self._outcomes([request])).text
        except SpoiledBatch:
            return ""

    def _note_success(self, size: int) -> None:
        with self._lock:
            self._successes += 1
            self._largest_success = max(self._largest_success, size)
            if self._size > 1:
                is_reliable = self._successes >= _SUCCESSES_FOR_A_FAILURE * self._failures
                self._size = self._settings.batch if is_reliable else max(self._size, size)

    def _note_failure(self, size: int) -> None:
        with self._lock:
            self._failures += 1
            smaller = max(self._largest_success, size // _SHRINKING)
            if smaller > 1 and self._failures < self._successes + _MOST_EXCESS_FAILURES:
                self._size = min(self._size, smaller) if size > self._largest_success else self._size
                return
        self._give_up("cannot handle batches")

    def _give_up(self, reason: str) -> None:
        with self._lock:
            if self._size > 1:
                logger.info("%s %s, so it gets one text at a time.", self.engine.name, reason)
            self._size = 1


def _briefing(request: TextRequest) -> Briefing:
    return request.briefing or Briefing()
