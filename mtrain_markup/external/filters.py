"""A program that reads its input to the end. It may answer line by line, or only then."""

import shutil
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from mtrain_markup.errors import EngineError
from mtrain_markup.external.children import Child
from mtrain_markup.system import describe_exit

_SPARE_BYTES = 1 << 20
_MOST_GROWTH = 50  # of the output against the input
_GRACE_SECONDS = 2.0  # for the pipes of a program that has ended


class FilterFailed(Exception):
    """How the program failed, in words that follow its name. `said` is the last line of its messages."""

    def __init__(self, cause: str, said: str = "") -> None:
        super().__init__(cause)
        self.said = said


class FilterStalled(FilterFailed):
    """The program was silent for too long."""


class Filter:
    """Runs a program on a text. Each run has its own process, which may be silent for `patience` seconds."""

    def __init__(self, command: Sequence[str], patience: float) -> None:
        program = shutil.which(command[0])
        if not program:
            raise EngineError(f"Cannot run {command[0]}: there is no such program, or it may not be executed.")
        self._command, self._patience, self._folder = [program, *command[1:]], patience, Path.cwd()
        self._running: set[Child] = set()

    def lines(self, text: str) -> Generator[bytes, None, None]:
        """The output's lines as they come, with their ends. A dying program's unfinished line is left out."""
        data = text.encode()
        child = Child(self._command, self._folder, subprocess.PIPE, subprocess.PIPE, subprocess.PIPE)
        self._running.add(child)
        process, room = child.process, _MOST_GROWTH * len(data) + _SPARE_BYTES
        output, messages, unfinished = SimpleQueue[bytes](), deque[bytes](maxlen=20), b""
        try:
            _in_background(_write, process.stdin, data)
            _in_background(_read, process.stdout, output.put, room)
            listener = _in_background(_read, process.stderr, messages.append, None)
            while line := self._next(child, output):
                if (room := room - len(line)) <= 0:
                    raise FilterFailed("wrote far more than it was given")
                if line.endswith(b"\n"):
                    yield line
                else:
                    unfinished = line
            status = child.wait(self._patience)
        finally:
            child.stop()
            self._running.discard(child)
        if status is None:
            raise FilterStalled(f"did not end within {self._patience:g} s")
        if status:
            listener.join(_GRACE_SECONDS)
            said = b"".join(messages.copy()).decode(errors="replace").strip().rpartition("\n")[2]
            raise FilterFailed(describe_exit(status), said)
        if unfinished:
            yield unfinished

    def _next(self, child: Child, output: SimpleQueue[bytes]) -> bytes:
        """The next line, or b"" once the program has ended, even if a child of its own still holds the pipe open."""
        deadline = time.monotonic() + self._patience
        while (left := deadline - time.monotonic()) > 0:
            has_ended = child.wait(0) is not None
            with suppress(Empty):
                return output.get(timeout=min(left, _GRACE_SECONDS))
            if has_ended:
                return b""
        raise FilterStalled(f"gave no answer for {self._patience:g} s")

    def close(self) -> None:
        for child in self._running.copy():
            child.stop()


def _in_background(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _write(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:  # a program that has died is reported by its status
        pipe.write(data)


def _read(pipe: IO[bytes], take: Callable[[bytes], None], room: int | None) -> None:
    """Hand each line to `take`, up to `room` bytes if that is given, and then b"" to mark the end."""
    with pipe:
        while line := pipe.readline(_SPARE_BYTES if room is None else room):
            take(line)
            room = None if room is None else room - len(line)
    take(b"")
