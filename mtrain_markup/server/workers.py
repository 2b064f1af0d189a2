"""The processes that do the translating, as the server's event loop sees them."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import count
from multiprocessing import Pipe
from typing import TypeVar, cast

from starlette.exceptions import HTTPException

from mtrain_markup import EngineError, InputError
from mtrain_markup.parallel import Workers
from mtrain_markup.server import limits
from mtrain_markup.server.engines import Engines, Setup
from mtrain_markup.server.worker_process import OPENING, Advanced, Done, Failed, Reply, work

logger = logging.getLogger(__name__)

Answer = TypeVar("Answer")
OnProgress = Callable[[Advanced], object]

_PAUSE_AFTER_FALSE_START = 5  # seconds
_TIME_TO_CLOSE = 5
_HEAD_START = 0.5  # of each job that is tried again, over the next


class _Worker:
    """A thread writes to the process and another reads from it, so that the event loop never waits for it."""

    def __init__(self, setup: Setup, on_death: Callable[["_Worker"], None]) -> None:
        self.is_ready = self._is_dead = False
        self._loop, self._on_death = asyncio.get_running_loop(), on_death
        self._numbers = count(OPENING + 1)
        self._replies: dict[int, asyncio.Queue[Reply | None]] = {}
        self.opened: asyncio.Future[Reply | None] = self._loop.create_future()
        self._connection, its_end = Pipe()
        # Each process is a pool of its own, since one that dies would take a whole pool with it.
        self._process = Workers(partial(work, its_end), 1)
        with its_end:
            self._ended = self._process.submit(setup.prepare)
        self._killing = threading.Lock()
        self._sender = ThreadPoolExecutor(1)
        self._send(setup)
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def load(self) -> int:
        return len(self._replies)

    async def run(self, job: Callable[[Engines], object], on_progress: OnProgress) -> Done | Failed | None:
        """None if the process died."""
        if self._is_dead:
            return None
        number = next(self._numbers)
        replies = self._replies[number] = asyncio.Queue()
        self._send((number, job))
        try:
            while isinstance(reply := await asyncio.wait_for(replies.get(), limits.LONGEST_SILENCE), Advanced):
                on_progress(reply)
            return reply
        except asyncio.CancelledError:
            self._send((number, None))
            raise
        except asyncio.TimeoutError:
            await asyncio.to_thread(self._kill)  # A thread cannot be stopped alone.
            return Failed(504, f"The engine gave no answer in {limits.LONGEST_SILENCE} seconds. Send less at a time.")
        finally:
            del self._replies[number]

    async def close(self) -> None:
        self._send(None)
        await asyncio.to_thread(wait, [self._ended], _TIME_TO_CLOSE if self.is_ready else 0)
        await asyncio.to_thread(self._kill)

    def _kill(self) -> None:
        with self._killing:
            self._process.close()

    def _send(self, message: object) -> None:
        with suppress(RuntimeError):  # it has just been buried
            self._sender.submit(self._connection.send, message)

    def _listen(self) -> None:
        with suppress(RuntimeError):  # the loop has ended
            with suppress(EOFError, OSError):
                while True:
                    self._loop.call_soon_threadsafe(self._deliver, *self._connection.recv())
            self._loop.call_soon_threadsafe(self._bury)

    def _deliver(self, number: int, reply: Reply) -> None:
        if number == OPENING:
            self.is_ready = isinstance(reply, Done)
            self.opened.set_result(reply)
        elif number in self._replies:
            self._replies[number].put_nowait(reply)

    def _bury(self) -> None:
        self._is_dead = True
        self._on_death(self)
        if not self.opened.done():
            self.opened.set_result(None)
        for replies in self._replies.values():
            replies.put_nowait(None)
        self._sender.submit(self._connection.close)
        self._sender.submit(self._kill)
        self._sender.shutdown(wait=False)


class Dispatcher:
    """Gives each job to the least busy worker. One that dies is replaced, and its jobs are tried once more."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._alive: list[_Worker] = []
        self._under_way = 0
        self._is_serving = False
        self._retrying = asyncio.Lock()

    async def start(self, number: int) -> None:
        """Raises what opening an engine raised."""
        self._alive = [_Worker(self._setup, self._replace) for _ in range(number)]
        warnings: list[str] = []
        for reply in await asyncio.gather(*(worker.opened for worker in self._alive)):
            if isinstance(reply, Failed):
                raise (InputError if reply.status == 400 else EngineError)(f"{reply.message}\n{reply.stack}".strip())
            if not isinstance(reply, Done):
                raise EngineError("A worker was killed, probably for lack of memory. Try fewer --threads.")
            warnings = reply.answer
        for message in warnings:
            logger.warning("%s", message)
        self._is_serving = True

    async def run(self, job: Callable[[Engines], Answer], on_progress: OnProgress = lambda progress: None) -> Answer:
        if self._under_way >= limits.MOST_UNDER_WAY:
            raise limits.too_busy(f"{limits.MOST_UNDER_WAY} requests under way")
        self._under_way += 1
        try:
            reply = await self._least_busy().run(job, on_progress)
            if reply is None:
                reply = await self._retry(job, on_progress)
        finally:
            self._under_way -= 1
        if reply is None:
            raise HTTPException(503, "Two workers died on this request, perhaps for lack of memory. Send less.")
        if isinstance(reply, Failed):
            if reply.stack:
                logger.error("A fault in a worker:\n%s", reply.stack)
            raise HTTPException(reply.status, reply.message)
        return cast(Answer, reply.answer)

    async def close(self) -> None:
        self._is_serving = False
        await asyncio.gather(*(worker.close() for worker in self._alive))

    async def _retry(self, job: Callable[[Engines], object], on_progress: OnProgress) -> Done | Failed | None:
        """In turn, or the job that killed the worker would take the others with it again."""
        async with self._retrying:
            worker = self._least_busy()
            await asyncio.shield(worker.opened)
            attempt = asyncio.create_task(worker.run(job, on_progress))
            await asyncio.wait([attempt], timeout=_HEAD_START)
        return await attempt

    def _least_busy(self) -> _Worker:
        if not self._alive:
            raise HTTPException(503, "The engines cannot be opened at present. The server's log says why.")
        return min(self._alive, key=lambda worker: (not worker.is_ready, worker.load))

    def _replace(self, dead: _Worker) -> None:
        self._alive.remove(dead)
        if not self._is_serving:
            return
        if dead.is_ready:
            logger.warning("A worker died. Starting another.")
            self._add()
        else:
            reply = dead.opened.result() if dead.opened.done() else None
            logger.warning("A new worker did not start. %s", reply.message if isinstance(reply, Failed) else "It died.")
            asyncio.get_running_loop().call_later(_PAUSE_AFTER_FALSE_START, self._add)

    def _add(self) -> None:
        if self._is_serving:
            self._alive.append(_Worker(self._setup, self._replace))
