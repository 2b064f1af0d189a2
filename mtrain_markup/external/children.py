"""Child processes that cannot outlive this one."""

import os
import subprocess
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from mtrain_markup.errors import EngineError
from mtrain_markup.system import ProcessGroup

Command = Sequence[str | Path]
Stream = IO[bytes] | int


class Child:
    """Runs a program in a process group of its own, so that whatever it starts is stopped with it."""

    def __init__(
        self,
        command: Command,
        folder: Path,
        stdin: Stream,
        stdout: Stream,
        stderr: Stream,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._stopping = threading.Lock()
        variables = {**os.environ, **(environment or {})}
        try:
            self._group = ProcessGroup(command, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr, env=variables)
        except OSError as error:
            raise EngineError(f"cannot start {command[0]}: {error.strerror}") from None
        self.process = self._group.leader

    def wait(self, seconds: float) -> int | None:
        """Return the exit status, or None if the program is still running after this long."""
        try:
            return self.process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def stop(self) -> None:
        """Kill what is left of the group. Stopping twice is harmless."""
        with self._stopping:
            self._group.kill()
