"""Child processes that cannot outlive this one."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from mtrain_markup.errors import EngineError

Command = Sequence[str | Path]
Stream = IO[bytes] | int

# Its input ends when this process does, even by SIGKILL, which no handler here could catch.
_WATCHER = "import os, sys\nfor group in sys.stdin.read().split(): os.killpg(int(group), 9)"


class Child:
    """A program in a process group of its own, so that whatever it starts is stopped with it."""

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
        self._watcher = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHER],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self._watcher.stdin is not None
        self._lifeline = self._watcher.stdin
        try:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                env={**os.environ, **(environment or {})},
                start_new_session=True,
            )
        except OSError as error:
            self._dismiss_watcher()
            raise EngineError(f"cannot start {command[0]}: {error.strerror}") from None
        self._lifeline.write(str(self.process.pid).encode())

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if the program is still running after this long."""
        try:
            return self.process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def stop(self) -> None:
        """Kill what is left of the group. Stopping twice is harmless."""
        with self._stopping:
            if not self._lifeline.closed:
                with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
                    os.killpg(self.process.pid, signal.SIGKILL)
                self._dismiss_watcher()
                self.process.wait()

    def _dismiss_watcher(self) -> None:
        self._watcher.kill()
        self._watcher.wait()
        self._lifeline.close()


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    hint = ", perhaps for lack of memory" if -status == signal.SIGKILL else ""
    return f"was ended by signal {-status} ({signal.strsignal(-status)}){hint}"
