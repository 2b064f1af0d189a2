"""Working through a stream on several cores, in order and in constant memory."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from multiprocessing import Pipe
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.system import collect_garbage_seldom, cores, ignore_interrupts

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_AHEAD_PER_THREAD = 32
_PAUSE_STEPS = 8  # a quarter of a second in all
_BATCHES_AHEAD = 3  # for each worker
_FEWEST_BATCHES = 8  # fewer are done before a worker has started
# On our small matrices, numpy's own threads only cost.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_work: Callable[[Any], Any]  # set in a worker process


def count_threads(threads: int | None) -> int:
    """None stands for every core."""
    if threads is None:
        return cores()
    if threads < 1:
        raise InputError(f"The number of threads must be at least 1, not {threads}.")
    return threads


def ordered_map(function: Callable[[Item], Answer], items: Iterable[Item], threads: int) -> Iterator[Answer]:
    """Like `map`, in threads. An answer never waits for a later item to arrive, so a pipe's writer may wait for it."""
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield from _in_order(lambda item: pool.submit(function, item), items, _AHEAD_PER_THREAD * threads)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # a stalled decoder must not hold up Ctrl-C


class Workers(Generic[Item, Answer]):
    """Processes for work that holds the interpreter lock. Each is sent `function` once, with all that it refers to.

    They are spawned, so they work beside threads and on Windows. Unlike the standard library, loky does not run
    the user's script again in each of them.
    """

    def __init__(self, function: Callable[[Item], Answer], count: int) -> None:
        from loky import ProcessPoolExecutor

        # Without pgrep or taskkill, loky warns that it kills only the workers themselves.
        warnings.filterwarnings("ignore", "Failed to kill subprocesses", module="loky")
        self._count = count
        self._lifeline = Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(
            count, initializer=_start_worker, initargs=(function, self._lifeline[0]), env=_ONE_THREAD
        )

    def map(self, items: Iterable[Item], ahead: int = _AHEAD_PER_THREAD) -> Iterator[Answer]:
        """As `ordered_map`. Each worker has at most `ahead` items waiting."""
        try:
            yield from _in_order(self.submit, items, ahead * self._count)
        except BrokenExecutor:
            raise EngineError("A worker was killed, probably for lack of memory. Try --threads 1.") from None

    def submit(self, item: Item) -> "Future[Answer]":
        """Starts on one item. If a worker dies, the future has an exception, and so has every later one."""
        future: Future[Answer] = self._pool.submit(_do_work, item)
        return future

    def close(self) -> None:
        """Kills the workers, whatever they are doing."""
        self._pool.shutdown(kill_workers=True)
        for end in self._lifeline:
            end.close()


def batched_map(function: Callable[[Item], Answer], items: Iterable[Item], workers: int, size: int) -> Iterator[Answer]:
    """Like `map`, in workers if there is enough to do. The items travel `size` at a time."""
    remaining = iter(items)
    first = list(islice(remaining, _FEWEST_BATCHES * size if workers > 1 else 0))
    everything = chain(first, remaining)
    if len(first) < _FEWEST_BATCHES * size:
        yield from map(function, everything)
        return
    with closing(Workers(partial(_map_batch, function), workers)) as pool:
        for answers in pool.map(iter(lambda: list(islice(everything, size)), []), _BATCHES_AHEAD):
            yield from answers


def as_they_come(items: Iterable[Item], most: int) -> Iterator[list[Item]]:
    """The items in lists of at most so many. A list is cut short when the items pause, as a pipe's lines may."""
    if most == 1:
        yield from ([item] for item in items)
        return
    if isinstance(items, Sequence):
        yield from (list(items[start : start + most]) for start in range(0, len(items), most))
        return
    arrived: SimpleQueue[tuple[Item] | Exception | None] = SimpleQueue()
    room, abandoned = threading.Semaphore(most), threading.Event()
    threading.Thread(target=_feed, args=(items, lambda item: (item,), arrived, room, abandoned), daemon=True).start()
    waiting: list[Item] = []
    try:
        while True:
            if waiting and _stays_empty(arrived):
                yield waiting
                waiting = []
            arrival = arrived.get()
            if not isinstance(arrival, tuple):
                break
            room.release()
            waiting += arrival
            if len(waiting) == most:
                yield waiting
                waiting = []
        if waiting:
            yield waiting
        if arrival:
            raise arrival
    finally:
        abandoned.set()
        room.release()


def _stays_empty(queue: SimpleQueue[Any]) -> bool:
    """It looks several times, so that a busy machine does not pass for a pause."""
    for step in range(_PAUSE_STEPS):
        if not queue.empty():
            return False
        time.sleep(0.001 * 2**step)
    return queue.empty()


def _feed(
    items: Iterable[Item],
    submit: Callable[[Item], Answer],
    queue: "SimpleQueue[Answer | Exception | None]",
    room: threading.Semaphore,
    abandoned: threading.Event,
) -> None:
    try:
        for item in items:
            room.acquire()
            if abandoned.is_set():
                return
            queue.put(submit(item))
        queue.put(None)
    except Exception as error:
        queue.put(error)


def _map_batch(function: Callable[[Item], Answer], batch: list[Item]) -> list[Answer]:
    return list(map(function, batch))


def _in_order(submit: Callable[[Item], "Future[Answer]"], items: Iterable[Item], most_waiting: int) -> Iterator[Answer]:
    answers: SimpleQueue[Future[Answer] | Exception | None] = SimpleQueue()
    room, abandoned = threading.Semaphore(most_waiting), threading.Event()
    feeder = threading.Thread(target=_feed, args=(items, submit, answers, room, abandoned), daemon=True)
    feeder.start()
    try:
        while (answer := answers.get()) is not None:
            if isinstance(answer, Exception):
                raise answer
            yield answer.result()
            room.release()
        feeder.join()
    finally:
        abandoned.set()
        room.release()


def _start_worker(function: Callable[[Any], Any], lifeline: Any) -> None:
    global _work
    _work = function
    ignore_interrupts()
    collect_garbage_seldom()
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()


def _end_with_parent(lifeline: Any) -> None:
    """Nothing is ever sent: the pipe closes when the parent ends, even if it is killed."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)


def _do_work(item: Any) -> Any:
    return _work(item)
