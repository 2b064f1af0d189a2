"""The inside of a worker process. Each job has a thread of its own, so a slow one holds up no other."""

import logging
import os
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from logging.handlers import BufferingHandler
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from mtrain_markup import InputError, MtrainMarkupError, Progress
from mtrain_markup.server import limits
from mtrain_markup.server.engines import Engines

OPENING = 0  # the number of the job that every worker begins with

_MOST_WARNINGS = 1000


class Done(NamedTuple):
    answer: Any


class Failed(NamedTuple):
    """`stack` is for the log, and holds nothing of the request."""

    status: int
    message: str
    stack: str = ""


class Advanced(NamedTuple):
    """How much of a step is done, from 0 to 1."""

    step: str
    share: float


Reply = Done | Failed | Advanced

_report: ContextVar[Callable[[Advanced], None] | None] = ContextVar("report", default=None)


def work(connection: Connection, prepare: Callable[[], object]) -> None:
    """The server sends the `Setup`, then numbered jobs, and at last None. A number without a job cancels that job."""
    prepare()
    with suppress(EOFError, OSError):  # the server was killed
        _Desk(connection).work()
    os._exit(0)  # without waiting for jobs that nobody wants any more


class _Desk:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._sending = connection, threading.Lock()
        self._wanted: set[int] = set()

    def work(self) -> None:
        logger, warnings = logging.getLogger("mtrain_markup"), BufferingHandler(_MOST_WARNINGS)
        logger.addHandler(warnings)
        setup = self._connection.recv()
        try:
            engines = Engines(setup, Reporter())
        except Exception as error:
            self._send(OPENING, failure(error, may_name_files=True))
            return
        logging.disable()  # from here on, warnings would quote people's texts
        self._send(OPENING, Done(list(dict.fromkeys(record.getMessage() for record in warnings.buffer))))
        threads = ThreadPoolExecutor(limits.MOST_UNDER_WAY)
        for number, job in iter(self._connection.recv, None):
            if job:
                self._wanted.add(number)
                threads.submit(self._do, number, job, engines)
            else:
                self._wanted.discard(number)
        engines.close()

    def _do(self, number: int, job: Callable[[Engines], object], engines: Engines) -> None:
        def report(progress: Advanced) -> None:
            if number not in self._wanted:
                raise InputError("The work was cancelled.")
            self._send(number, progress)

        _report.set(report)
        try:
            self._send(number, Done(job(engines)))
        except Exception as error:
            self._send(number, failure(error))
        self._wanted.discard(number)

    def _send(self, number: int, reply: Reply) -> None:
        with self._sending, suppress(OSError):
            self._connection.send((number, reply))


def failure(error: Exception, *, may_name_files: bool = False) -> Failed:
    if isinstance(error, MtrainMarkupError):
        return Failed(400 if isinstance(error, InputError) else 502, str(error))
    if isinstance(error, OSError):
        name = error.filename if may_name_files and error.filename else "a file"
        return Failed(503, f"The server cannot read or write {name}: {error.strerror or error}.")
    if isinstance(error, MemoryError):
        return Failed(503, "The server is out of memory. Send less at a time.")
    stack = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
    return Failed(500, "The server has a fault. Please report it, with the server's log.", stack)


class Reporter(Progress):
    """A step reaches the request whose thread has begun it."""

    @contextmanager
    def step(self, title: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        report, done = _report.get(), 0
        if not report:  # the engines are being opened, and a memory may have any size
            yield lambda units: None
            return
        if total and total > limits.MOST_SEGMENTS:
            excess = f"{total:,} segments exceed the limit of {limits.MOST_SEGMENTS:,}."
            raise InputError(f"{excess} Divide the file, or use 'mtrain-markup translate'.")

        def advance(units: int) -> None:
            nonlocal done
            done += units
            report(Advanced(title, done / total if total else 0))

        yield advance
