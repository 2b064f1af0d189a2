"""Working through a stream on several threads, in order and in constant memory."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_AHEAD_PER_THREAD = 32


def ordered_map(function: Callable[[Item], Answer], items: Iterable[Item], threads: int) -> Iterator[Answer]:
    """Like `map`. An answer never waits for a later item to arrive, so a pipe's writer may wait for it."""
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    answers: SimpleQueue[Future[Answer] | Exception | None] = SimpleQueue()
    room, abandoned = Semaphore(_AHEAD_PER_THREAD * threads), Event()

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

    Thread(target=feed, daemon=True).start()
    try:
        while (answer := answers.get()) is not None:
            if isinstance(answer, Exception):
                raise answer
            yield answer.result()
            room.release()
    finally:
        abandoned.set()
        room.release()
        pool.shutdown(wait=False, cancel_futures=True)  # a stalled decoder must not hold up Ctrl-C
