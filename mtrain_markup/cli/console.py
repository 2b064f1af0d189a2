"""Progress bars and messages, on standard error."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from mtrain_markup.progress import Advance, Progress

tqdm.monitor_interval = 0  # its thread would rule out forked workers

_QUIET_SECONDS = 120


class Bars(Progress):
    """Bars on a terminal. In a log file, a line as each step starts, and more as a long one goes on and ends."""

    @contextmanager
    def step(self, title: str, total: int | None = None) -> Iterator[Advance]:
        if sys.stderr.isatty():
            shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}" if total else "{desc}: {elapsed}"
            with tqdm(desc=title, total=total, bar_format=shape, file=sys.stderr) as bar:
                yield bar.update
            return
        print(f"{title}...", file=sys.stderr, flush=True)
        started = time.monotonic()
        yield _sign_of_life(title, total) if total else lambda units: None
        if (seconds := time.monotonic() - started) >= 5:
            print(f"{title}: done in {seconds:.0f} s.", file=sys.stderr, flush=True)


def _sign_of_life(title: str, total: int) -> Advance:
    done, last_line = 0, time.monotonic()

    def advance(units: int) -> None:
        nonlocal done, last_line
        done += units
        if time.monotonic() - last_line >= _QUIET_SECONDS:
            print(f"{title}: {done / total:.0%}.", file=sys.stderr, flush=True)
            last_line = time.monotonic()

    return advance


@contextmanager
def segment_counter(title: str, shown: bool) -> Iterator[Advance]:
    """A running count, on a terminal and once the work has taken a moment."""
    with tqdm(desc=title, unit=" segments", delay=1, disable=None if shown else True, file=sys.stderr) as bar:
        yield bar.update


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        tqdm.write(prefix + record.getMessage(), file=sys.stderr)


@contextmanager
def show_log() -> Iterator[None]:
    logger, handler = logging.getLogger("mtrain_markup"), _Messages()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
