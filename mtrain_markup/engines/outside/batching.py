"""Sending requests to an engine: each only once, in batches, and several batches at a time."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence, Sized
from concurrent.futures import Future

from mtrain_markup.engines.base import Answer, Draft, Request, SpoiledBatch, TextEngine
from mtrain_markup.engines.outside.answer_checks import Vetted, vetted
from mtrain_markup.engines.outside.journal import Journal
from mtrain_markup.engines.outside.settings import EngineSettings, has_key
from mtrain_markup.errors import EngineError, SegmentError
from mtrain_markup.progress import SILENT, Advance

Reply = Vetted | SegmentError

_MOST_BATCH_BYTES = 60_000  # DeepL takes 128 KiB with its JSON
_FEWEST_TO_SHOW = 20
_MOST_SPOILED_IN_A_ROW = 10  # single texts; then the engine is at fault, and not they


class Asker:
    """Several threads may ask at once. They share the journal, and the limit on batches under way."""

    def __init__(self, engine: TextEngine, settings: EngineSettings, journal: Journal) -> None:
        self.engine, self._settings, self._journal = engine, settings, journal
        self._lock = threading.Lock()
        self._slots = threading.Semaphore(settings.total_concurrency)
        self._pending: dict[Request, Future[Reply]] = {}
        self._size = settings.first_batch
        self._has_worked = False
        self._spoiled: list[str] = []  # the causes, since the last good batch

    def has_answered(self, request: Request) -> bool:
        with self._lock:
            return self._journal.get(request) is not None

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        """A reply for each. A request that another thread has sent is waited for."""
        known: dict[Request, Draft] = {}
        awaited: dict[Request, Future[Reply]] = {}
        own: dict[Request, Future[Reply]] = {}
        with self._lock:
            for request in dict.fromkeys(requests):
                if draft := self._journal.get(request):
                    known[request], self._has_worked = draft, True
                elif request in self._pending:
                    awaited[request] = self._pending[request]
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
        replies |= {request: _reply(request, draft) for request, draft in known.items()}
        return [replies[request] for request in requests]

    def _send_all(self, requests: list[Request]) -> None:
        """After a failure no batch is started, and those under way are finished, since they are paid for."""
        waiting = deque(self._batches(requests))
        failures: list[Exception] = []
        progress = self._settings.progress if len(requests) >= _FEWEST_TO_SHOW else SILENT

        def work(advance: Advance) -> None:
            while True:
                with self._slots:
                    with self._lock:
                        if failures or not waiting:
                            return
                        batch = waiting.popleft()
                    try:
                        self._send(batch, advance)
                    except Exception as error:
                        failures.append(error)

        with progress.step("Asking the engine", len(requests)) as advance:
            # The caller's thread is one of them. The others are daemons, so that Ctrl-C waits for no server.
            count = min(self._settings.concurrency, len(waiting)) - 1
            helpers = [threading.Thread(target=work, args=(advance,), daemon=True) for _ in range(count)]
            try:
                for helper in helpers:
                    helper.start()
                work(advance)
                for helper in helpers:
                    helper.join()
            finally:
                waiting.clear()
        if failures:
            raise failures[0]
        if requests and self._spoiled and not self._has_worked:
            raise self._fault()

    def _batches(self, requests: list[Request]) -> Iterator[list[Request]]:
        batch: list[Request] = []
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

    def _send(self, batch: list[Request], advance: Advance) -> None:
        """A spoiled batch is sent again in halves, down to the text that spoils it."""
        try:
            replies = self._replies(batch, advance)
            self._has_worked, self._spoiled = True, []
        except SpoiledBatch as cause:
            if len(batch) > 1:
                self._send(batch[: len(batch) // 2], advance)
                self._send(batch[len(batch) // 2 :], advance)
                return
            self._spoiled.append(str(cause))
            if len(self._spoiled) >= _MOST_SPOILED_IN_A_ROW:
                raise self._fault() from None
            replies = [SegmentError(f"the engine {cause}")]
            advance(1)
        with self._lock:
            for request, reply in zip(batch, replies, strict=True):
                if future := self._pending.pop(request, None):
                    future.set_result(reply)

    def _replies(self, batch: list[Request], advance: Advance) -> list[Reply]:
        """Answers are saved as they come, in case the run is killed, until one looks like another text's."""
        coming = self.engine.translate(batch)
        if isinstance(coming, Sized) and len(coming) != len(batch):
            raise SpoiledBatch(f"gave {len(coming)} answers for {len(batch)}")
        answers, replies, is_in_step = list[Answer](), list[Reply](), True
        try:
            for request, answer in zip(batch, coming, strict=True):
                answers.append(answer)
                replies.append(reply := _reply(request, answer))
                is_in_step = is_in_step and isinstance(reply, Vetted) and reply.fits
                with self._lock:
                    if is_in_step and isinstance(answer, Draft):
                        self._journal.add(request, answer)
                    advance(1)
        except SpoiledBatch:
            with self._lock:
                for request in batch:
                    self._journal.add(request, None)
                advance(-len(answers))
            raise
        with self._lock:
            for request, answer, reply in zip(batch, answers, replies, strict=True):
                if isinstance(answer, Draft) and isinstance(reply, Vetted):
                    self._journal.add(request, answer)
        return replies

    def _fault(self) -> EngineError:
        causes, self._spoiled = self._spoiled or ["failed"], []
        return EngineError(f"{self.engine.name} {causes[-1]}, even when it was given one text at a time.")

    def close(self) -> None:
        self.engine.close()
        with self._lock:
            self._journal.close()


def _reply(request: Request, answer: Answer) -> Reply:
    if isinstance(answer, Draft) and has_key(answer.text) and not has_key(request.text):
        return SegmentError("the engine's answer holds a key")
    try:
        return vetted(request.text, answer.text) if isinstance(answer, Draft) else answer
    except SegmentError as error:
        return error
