"""Working through a stream on several cores, in order and in constant memory."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, NoReturn, TypeVar

from mtrain_markup.errors import EngineError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_AHEAD_PER_THREAD = 32
_ITEMS_PER_COPY = 2  # one waits in its pipe, so that it never idles while an answer travels


def ordered_map(
    function: Callable[[Item], Answer], items: Iterable[Item], threads: int, ahead: int = _AHEAD_PER_THREAD
) -> Iterator[Answer]:
    """Like `map`. An answer never waits for a later item to arrive, so a pipe's writer may wait for it."""
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    answers: SimpleQueue[Future[Answer] | Exception | None] = SimpleQueue()
    room, abandoned = threading.Semaphore(ahead * threads), threading.Event()

    def feed() -> None:
        try:
            for item in items:
                room.acquire()
                if abandoned.is_set():
                    return
                answers.put(pool.submit(function, item))
            answers.put(None)
        except Exception as error:
            answers.put(error)

    feeder = threading.Thread(target=feed, daemon=True)
    feeder.start()
    try:
        while (answer := answers.get()) is not None:
            if isinstance(answer, Exception):
                raise answer
            yield answer.result()
            room.release()
        feeder.join()
        pool.shutdown()
    finally:
        abandoned.set()
        room.release()
        pool.shutdown(wait=False, cancel_futures=True)  # a stalled decoder must not hold up Ctrl-C


def forked_map(
    function: Callable[[Item], Answer], items: Iterable[Item], workers: int, ahead: int = _AHEAD_PER_THREAD
) -> Iterator[Answer]:
    """`ordered_map` for work that holds the interpreter lock: copies of this process do it.

    They share its mapped models, but nothing that `function` changes. Where copying is unsafe, threads do the work.
    """
    if workers == 1 or sys.platform != "linux" or threading.active_count() > 1:
        yield from ordered_map(function, items, workers, ahead)
        return
    with _copies(function, workers) as call:
        yield from ordered_map(call, items, workers * _ITEMS_PER_COPY, max(ahead // _ITEMS_PER_COPY, 1))


def batched_map(function: Callable[[Item], Answer], items: Iterable[Item], workers: int, size: int) -> Iterator[Answer]:
    """`forked_map` for small pieces of work, which travel `size` at a time."""
    remaining = iter(items)
    batches = iter(lambda: list(islice(remaining, size)), [])
    for answers in forked_map(lambda batch: list(map(function, batch)), batches, workers, ahead=3):
        yield from answers


@contextmanager
def _copies(function: Callable[[Item], Answer], count: int) -> Iterator[Callable[[Item], Answer]]:
    children: dict[int, Connection] = {}
    idle: SimpleQueue[tuple[Connection, threading.Lock, threading.Lock]] = SimpleQueue()

    def call(item: Item) -> Answer:
        connection, sending, receiving = turn = idle.get()
        try:
            with sending:
                connection.send(item)
                receiving.acquire()  # before anyone else sends, so that answers reach their callers
            try:
                answer: Answer
                answer, error = connection.recv()
            finally:
                receiving.release()
        except (EOFError, OSError):
            raise EngineError("A worker was killed, probably for lack of memory. Try --threads 1.") from None
        finally:
            idle.put(turn)
        if error:
            raise error
        return answer

    try:
        for _ in range(count):
            ours, theirs = multiprocessing.Pipe()
            if not (child := os.fork()):
                _serve(function, theirs, [ours, *children.values()])
            theirs.close()
            children[child] = ours
        for turn in [(ours, threading.Lock(), threading.Lock()) for ours in children.values()] * _ITEMS_PER_COPY:
            idle.put(turn)
        yield call
    finally:
        for child in children:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _serve(function: Callable[[Any], Any], connection: Connection, foreign: list[Connection]) -> NoReturn:
    """Ends when the parent does, and never runs the parent's clean-up."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for other in foreign:
            other.close()
        while True:
            item = connection.recv()
            reply: tuple[Any, Exception | None]
            try:
                reply = function(item), None
            except Exception as error:
                reply = None, error
            connection.send(reply)
    finally:
        os._exit(0)
