"""A long-lived program that answers each line of its input with one line, in order."""

import subprocess
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

from mtrain_markup.external.children import Child, Command
from mtrain_markup.external.steps import complaint
from mtrain_markup.system import describe_exit

_KEPT_MESSAGES = 50
_GRACE_SECONDS = 2.0  # between a program closing its output and ending


class Unanswered(Exception):
    """The program died or stalled. `is_guilty` says that no other line can have caused that."""

    def __init__(self, cause: str, is_guilty: bool) -> None:
        super().__init__(cause)
        self.is_guilty = is_guilty


@dataclass(eq=False)
class _Question:
    answer: str | None = None


class LineProcess:
    """A running program that several threads may ask at once. Once `fault` is set, it has ended for good."""

    def __init__(self, command: Command, folder: Path) -> None:
        self.fault: str | None = None
        self._changed = threading.Condition()
        self._waiting: deque[_Question] = deque()
        self._guilty: _Question | None = None
        self._oldest_since = 0.0
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        self._messages: deque[str] = deque(maxlen=_KEPT_MESSAGES)
        self._child = Child(command, folder, subprocess.PIPE, subprocess.PIPE, subprocess.PIPE)
        # A thread for each pipe, so that no caller blocks on a full one, and nor does the program.
        self._listener = threading.Thread(target=self._read_messages, daemon=True)
        self._listener.start()
        for work in (self._write_questions, self._read_answers):
            threading.Thread(target=work, daemon=True).start()

    @property
    def is_blamed_on_a_line(self) -> bool:
        return self._guilty is not None

    def is_running(self) -> bool:
        if self._child.process.poll() is not None:
            self._note_death()
        return self.fault is None

    def ask(self, line: str, patience: float) -> str:
        """The answer to a line. The seconds of patience count from when every earlier line has been answered."""
        question = _Question()
        with self._changed:
            if self.fault is None:
                if not self._waiting:
                    self._oldest_since = time.monotonic()
                self._waiting.append(question)
                self._unsent.put(line.encode("utf-8", "surrogateescape") + b"\n")
            while question.answer is None and self.fault is None:
                left = self._oldest_since + patience - time.monotonic()
                if left <= 0 and self._waiting[0] is question:
                    self.stop(f"gave no answer for {round(patience, 1):g} s", question)
                else:
                    self._changed.wait(left if left > 0 else None)
            if question.answer is None:
                raise Unanswered(str(self.fault), self._guilty is question)
            return question.answer

    def stop(self, fault: str = "was stopped", guilty: _Question | None = None) -> None:
        with self._changed:
            if self.fault is None:
                self.fault, self._guilty = fault, guilty
            self._unsent.put(None)
            self._child.stop()
            self._changed.notify_all()

    def _write_questions(self) -> None:
        assert self._child.process.stdin is not None
        with suppress(OSError), self._child.process.stdin as pipe:  # the reader reports a death
            while line := self._unsent.get():
                pipe.write(line)
                pipe.flush()

    def _read_answers(self) -> None:
        assert self._child.process.stdout is not None
        with self._child.process.stdout as pipe:
            for line in pipe:
                if not line.endswith(b"\n"):
                    break
                with self._changed:
                    if not self._waiting:
                        self.stop("wrote more lines than it was given")
                        return
                    self._waiting.popleft().answer = line[:-1].decode("utf-8", "replace")
                    self._oldest_since = time.monotonic()
                    self._changed.notify_all()
        self._note_death()

    def _read_messages(self) -> None:
        assert self._child.process.stderr is not None
        with self._child.process.stderr as pipe:
            for line in pipe:
                self._messages.append(line.decode("utf-8", "replace"))

    def _note_death(self) -> None:
        status = self._child.wait(_GRACE_SECONDS)
        fault = "closed its output" if status is None else describe_exit(status)
        self._listener.join(_GRACE_SECONDS)
        if said := complaint(self._messages.copy()):
            fault += f' after saying "{said}"'
        with self._changed:
            self.stop(fault, self._waiting[0] if len(self._waiting) == 1 else None)
