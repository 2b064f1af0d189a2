"""Sending requests to an engine: each only once, in batches, and several batches at a time."""

import logging
import math
import threading
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence, Sized
from concurrent.futures import Future
from typing import NamedTuple

from mtrain_markup.engines.outside import mixups
from mtrain_markup.engines.outside.answer_checks import Vetted, vetted
from mtrain_markup.engines.outside.journal import Journal
from mtrain_markup.engines.outside.settings import EngineSettings, has_key
from mtrain_markup.engines.outside.text_engine import (
    Answer,
    FlaggedInput,
    RawAnswer,
    RefusedText,
    SpoiledBatch,
    TextEngine,
    TextRequest,
)
from mtrain_markup.errors import EngineError, SegmentError
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.progress import SILENT, Advance

logger = logging.getLogger(__name__)

Reply = Vetted | SegmentError
Batch = list[TextRequest]

_MOST_BATCH_BYTES = 60_000  # DeepL takes 128 KiB with its JSON
_FEWEST_TO_SHOW = 20
_MOST_SPOILED_IN_A_ROW = 10  # single texts; then the engine is at fault, and not they
_MOST_IDLE_RETRIES = 10  # of failed texts in a batch; after these, the others would fail again too
_FEWEST_SPOT_CHECKS, _TEXTS_FOR_A_SPOT_CHECK = 2, 200
_SMALLEST_TO_REORDER = 4  # in a smaller batch, every order leaves two texts side by side
_MOST_TAKEN_BACK = 100_000
_PARTS = 8  # into which texts are divided whose two answers differ


class Outcome(NamedTuple):
    """An engine's answer to one text, and what the checks make of it."""

    answer: Answer
    reply: Reply

    @property
    def text(self) -> str:
        return self.reply.text if isinstance(self.reply, Vetted) else ""

    @property
    def fits(self) -> bool:
        return isinstance(self.reply, Vetted) and self.reply.fits


class Asker:
    """Gets a checked reply to each request, from the journal or else from the engine.

    Several threads may ask at once. They share the journal, and the limit on batches under way.
    """

    def __init__(self, engine: TextEngine, settings: EngineSettings, journal: Journal) -> None:
        self.engine, self._settings, self._journal = engine, settings, journal
        journal.track(settings.fingerprints)
        self._lock = threading.Lock()
        self._slots = threading.Semaphore(settings.total_concurrency)
        self._pending: dict[TextRequest, Future[Reply]] = {}
        self._size = settings.first_batch
        self._has_worked = False
        self._mixes_up = False  # whether an answer has been found in another text's place
        self._taken_on_trust = deque[TextRequest](maxlen=_MOST_TAKEN_BACK)  # those answered in batches until then
        self._repeated = mixups.RepeatedAnswers()
        self._spoiled: list[str] = []  # the causes, since the last good batch

    def has_answered(self, request: TextRequest) -> bool:
        with self._lock:
            return self._journal.get(request) is not None

    def save_for(self, request: TextRequest, second_try: TextRequest) -> None:
        """Let the answer to a second try stand for a request that has none, so that a later run asks for neither."""
        with self._lock:
            if not self._journal.get(request):
                self._journal.add(request, self._journal.get(second_try))

    def ask(self, requests: Sequence[TextRequest]) -> list[Reply]:
        """A reply for each. A request that another thread has sent is waited for."""
        known: dict[TextRequest, RawAnswer] = {}
        awaited: dict[TextRequest, Future[Reply]] = {}
        own: dict[TextRequest, Future[Reply]] = {}
        with self._lock:
            for request in dict.fromkeys(requests):
                if request in self._pending:  # its saved answer may yet be taken back
                    awaited[request] = self._pending[request]
                elif draft := self._journal.get(request):
                    known[request], self._has_worked = draft, True
                else:
                    awaited[request] = own[request] = self._pending[request] = Future()
        try:
            self._send_all(list(own))
        except BaseException as error:
            with self._lock:
                for request, future in own.items():
                    if not future.done():
                        del self._pending[request]
                        future.set_exception(error if isinstance(error, Exception) else EngineError("Interrupted."))
            raise
        replies = {request: future.result() for request, future in awaited.items()}
        replies |= {request: self._reply(request, draft) for request, draft in known.items()}
        if again := [request for request in self._take_back_trusted() if request in replies]:
            replies |= zip(again, self.ask(again), strict=True)
        replies |= self._repeated_answers(replies)
        return [replies[request] for request in requests]

    def _take_back_trusted(self) -> list[TextRequest]:
        """Once the engine is found to mix up answers, those of its earlier batches no longer count."""
        with self._lock:
            if not self._mixes_up:
                return []
            requests = list(dict.fromkeys(self._taken_on_trust))
            self._taken_on_trust.clear()
            for request in requests:
                self._journal.add(request, None)
        return requests

    def _repeated_answers(self, replies: Mapping[TextRequest, Reply]) -> dict[TextRequest, Reply]:
        """An error for each request whose answer stands for unlike texts. Such an answer is not kept."""
        texts = {request: reply.text for request, reply in replies.items() if isinstance(reply, Vetted)}
        errors: dict[TextRequest, Reply] = {}
        with self._lock:
            for request, text in texts.items():
                self._repeated.note(request.text, text)
            for request, text in texts.items():
                if self._repeated.is_repeated(text):
                    self._journal.add(request, None)
                    errors[request] = SegmentError(f"the engine gave one answer for unlike texts: '{short(text)}'")
        return errors

    def _send_all(self, requests: list[TextRequest]) -> None:
        """After a failure no batch is started, and those under way are finished, since they are paid for."""
        waiting, under_way = deque(self.batches(requests)), 0
        failures: list[BaseException] = []
        changed = threading.Condition()
        progress = self._settings.progress if len(requests) >= _FEWEST_TO_SHOW else SILENT

        def work(advance: Advance) -> None:
            nonlocal under_way
            while True:
                with changed:  # a batch that is under way may come back in pieces
                    while under_way and not (failures or waiting):
                        changed.wait()
                    if failures or not waiting:
                        return
                    batch, under_way = waiting.popleft(), under_way + 1
                rest: list[Batch] = []
                try:
                    with self._slots:
                        rest = [] if failures else self._send(batch, advance)
                except BaseException as error:
                    failures.append(error)
                    if not isinstance(error, Exception):
                        raise
                finally:
                    with changed:
                        waiting.extendleft(reversed(rest))
                        under_way -= 1
                        changed.notify_all()

        with progress.step("Asking the engine", len(requests)) as advance:
            # The caller's thread is one of them. The others are daemons, so that Ctrl-C waits for no server.
            count = min(self._settings.concurrency, len(requests)) - 1
            helpers = [threading.Thread(target=work, args=(advance,), daemon=True) for _ in range(count)]
            try:
                for helper in helpers:
                    helper.start()
                work(advance)
                for helper in helpers:
                    helper.join()
            except BaseException as error:
                failures.append(error)
                raise
        if failures:
            raise failures[0]
        if requests and self._spoiled and not self._has_worked:
            raise self._fault()

    def batches(self, requests: Sequence[TextRequest]) -> Iterator[Batch]:
        batch: Batch = []
        size = 0
        sorts = self._settings.kind.sorts
        for request in sorted(requests, key=lambda request: (request.is_tagged, sorts and len(request.text))):
            length = len(request.text.encode())
            is_full = len(batch) >= self._size or size + length > _MOST_BATCH_BYTES
            if batch and (is_full or request.is_tagged != batch[0].is_tagged):
                yield batch
                batch, size = [], 0
                self._size = min(2 * self._size, self._settings.batch)
            batch.append(request)
            size += length
        if batch:
            yield batch

    def _send(self, batch: Batch, advance: Advance) -> list[Batch]:
        """Settle the requests, and return those to send again. A spoiled batch is halved, down to the text at fault."""
        try:
            outcomes = self._trusted_outcomes(batch, advance)
            if outcomes:
                self._has_worked, self._spoiled = True, []
        except SpoiledBatch as cause:
            if len(batch) > 1:
                return self._halves(batch)
            if not isinstance(cause, FlaggedInput):
                self._spoiled.append(str(cause))
            if len(self._spoiled) >= _MOST_SPOILED_IN_A_ROW:
                raise self._fault() from None
            error = RefusedText(f"the engine {cause}")
            outcomes = {batch[0]: Outcome(error, error)}
        with self._lock:
            for request, (answer, reply) in outcomes.items():
                self._journal.add(
                    request, answer if isinstance(answer, RawAnswer) and isinstance(reply, Vetted) else None
                )
                if future := self._pending.pop(request, None):
                    future.set_result(reply)
            advance(len(outcomes))
        return self._smaller([request for request in batch if request not in outcomes])

    def _halves(self, batch: Batch) -> list[Batch]:
        return [batch[: len(batch) // 2], batch[len(batch) // 2 :]]

    def _smaller(self, rest: Batch) -> list[Batch]:
        """The batches for texts whose answers could not be trusted."""
        size = math.ceil(len(rest) / _PARTS) or 1
        return [rest[start : start + size] for start in range(0, len(rest), size)]

    def _trusted_outcomes(self, batch: Batch, advance: Advance) -> dict[TextRequest, Outcome]:
        """The outcomes that belong to their texts. An engine that has mixed up answers must give each one twice."""
        if len(batch) == 1:
            return {batch[0]: next(self._outcomes(batch))}
        if self._mixes_up and len(batch) < _SMALLEST_TO_REORDER:
            return {}
        outcomes = self._first_outcomes(batch, advance)
        with self._lock:
            if not self._mixes_up:
                self._taken_on_trust.extend(batch)
                return outcomes
        if len(batch) < _SMALLEST_TO_REORDER:
            return {}
        reordered = batch[1::2] + batch[::2]  # each text has another place and other neighbours
        second = zip(reordered, self._outcomes(reordered), strict=True)
        agreed = {request: each for request, each in second if each.text and each.text == outcomes[request].text}
        counts = Counter(each.text for each in outcomes.values())  # two texts may have lent the same wrong answer
        return {request: each for request, each in agreed.items() if counts[each.text] == 1}

    def _first_outcomes(self, batch: Batch, advance: Advance) -> dict[TextRequest, Outcome]:
        """Answers are saved as they come, in case the run is killed, and taken back if they cannot be trusted."""
        outcomes: list[Outcome] = []
        is_in_step, trusted = not self._mixes_up, 0
        try:
            for request, outcome in zip(batch, self._outcomes(batch), strict=True):
                outcomes.append(outcome)
                is_in_step = is_in_step and outcome.fits
                with self._lock:
                    if is_in_step and isinstance(outcome.answer, RawAnswer):
                        self._journal.add(request, outcome.answer)
                    advance(1)
            if not self._mixes_up and self._is_mixed_up(batch, outcomes):
                logger.warning("%s mixes up its answers, so each text is sent at least twice.", self.engine.name)
                self._mixes_up = True
            trusted = 0 if self._mixes_up else len(batch)
        except (EngineError, KeyboardInterrupt):  # there is no asking again, so a suspicion is enough
            trusted = 0 if _suspects(batch, outcomes) else len(batch)
            raise
        finally:
            with self._lock:
                for request in batch[trusted:]:
                    self._journal.add(request, None)
                advance(-len(outcomes))
        return dict(zip(batch, outcomes, strict=True))

    def _is_mixed_up(self, batch: Batch, outcomes: list[Outcome]) -> bool:
        """Send failed and suspect texts again, each alone, and look for their answers in other texts' places.

        A failed text that succeeds in this way gets its new outcome.
        """
        texts = [each.text for each in outcomes]
        failed = [at for at, each in enumerate(outcomes) if not each.text]
        most_checks = _FEWEST_SPOT_CHECKS + len(batch) // _TEXTS_FOR_A_SPOT_CHECK
        misfits = [at for at, each in enumerate(outcomes) if not each.fits]
        suspects = [at for at in dict.fromkeys(_suspects(batch, outcomes) + misfits) if texts[at]][:most_checks]
        idle_retries = 0
        for at in suspects + failed[::-1]:  # an engine that has skipped a text leaves the last answer empty
            try:
                alone = next(self._outcomes([batch[at]]))
            except SpoiledBatch:  # so the batch had the right number of answers only by chance
                return True
            if alone.text and mixups.other_place(alone.text, texts, at) is not None:
                return True
            outcomes[at] = outcomes[at] if texts[at] else alone
            idle_retries += not outcomes[at].text
            if idle_retries >= _MOST_IDLE_RETRIES:
                break
        return False

    def _outcomes(self, batch: Batch) -> Iterator[Outcome]:
        coming = self.engine.translate(batch)
        coming = list(coming) if len(batch) == 1 else coming  # a command has ended before its only answer counts
        if isinstance(coming, Sized) and len(coming) != len(batch):
            raise SpoiledBatch(f"gave {len(coming)} answers for {len(batch)}")
        for request, answer in zip(batch, coming, strict=True):
            yield Outcome(answer, self._reply(request, answer))

    def _reply(self, request: TextRequest, answer: Answer) -> Reply:
        if not isinstance(answer, RawAnswer):
            return answer
        if has_key(answer.text) and not has_key(request.text):
            return SegmentError("the engine's answer holds a key")
        try:
            return vetted(request.text, answer.text, self._settings.languages)
        except SegmentError as error:
            return error

    def _fault(self) -> EngineError:
        causes, self._spoiled = self._spoiled or ["failed"], []
        return EngineError(f"{self.engine.name} {causes[-1]}, even when it was given one text at a time.")

    def close(self) -> None:
        self.engine.close()
        with self._lock:
            self._journal.close()


def _suspects(batch: Sequence[TextRequest], outcomes: Sequence[Outcome]) -> list[int]:
    return mixups.suspects([request.text for request in batch[: len(outcomes)]], [each.text for each in outcomes])
