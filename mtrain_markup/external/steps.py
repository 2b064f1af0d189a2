"""Running a program to its end, with a log, and explaining a failure."""

import os
import re
import shlex
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from mtrain_markup.errors import EngineError
from mtrain_markup.external.children import Child, Command
from mtrain_markup.system import describe_exit

_COMPLAINT = re.compile(
    r"error\b|exception|fail|can(?:no|')t |could not|not found|no such|no space|denied|bad_alloc|fault\b(?<!default)"
    r"|abort|killed|died|^sort: |^gzip: ",
    re.IGNORECASE,
)
_ECHO = re.compile(r"\$ |Executing: |exec: ")  # a command line, whose words mean nothing
_LONGEST_CAUSE = 400


def complaint(lines: Iterable[str]) -> str:
    """Pick the first complaint from a program's messages, as later ones follow from it. There may be none."""
    remaining = _spoken(lines)
    line = next(filter(_COMPLAINT.search, remaining), "")
    if line.endswith(("Exception.", ":", "'", "'.")):  # KenLM and C++ give the reason on the next lines
        line = " ".join([line, *islice(remaining, 2)])
    return line[:_LONGEST_CAUSE]


def _spoken(lines: Iterable[str]) -> Iterator[str]:
    return filter(None, (line.strip() for line in lines if not _ECHO.match(line)))


@dataclass(frozen=True)
class Step:
    """Runs a program once. `title` names the run in messages, and its log is `name`.log among the logs."""

    title: str
    name: str
    logs: Path
    keeps_log: bool = True

    @property
    def log(self) -> Path:
        return self.logs / f"{self.name}.log"

    def run(self, command: Command, folder: Path, stdin: Path | None = None, stdout: Path | None = None) -> None:
        with self.start(command, folder, stdin, stdout) as wait:
            wait(lambda: None)

    @contextmanager
    def start(
        self,
        command: Command,
        folder: Path,
        stdin: Path | None = None,
        stdout: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> Iterator[Callable[[Callable[[], object]], None]]:
        """Start the program, and yield a function that waits for success while calling its argument every second.

        Leaving the block stops the program.
        """
        self.logs.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            self.log.write_bytes(os.fsencode(f"$ {shlex.join(map(str, command))}\n"))
            log = stack.enter_context(self.log.open("ab"))  # Moses's scripts reopen it, and append too
            child = Child(
                command,
                folder,
                stack.enter_context((stdin or Path(os.devnull)).open("rb")),
                stack.enter_context(stdout.open("wb")) if stdout else log,
                log,
                {"LC_ALL": "C", **(environment or {})},  # bytewise sorting, and messages that we can read
            )
            stack.callback(child.stop)

            def wait(tick: Callable[[], object]) -> None:
                while (status := child.wait(1)) is None:
                    tick()
                if status:
                    raise self.failure(f"{Path(command[0]).name} {describe_exit(status)}")

            yield wait

    def messages(self) -> Iterator[str]:
        with self.log.open(encoding="utf-8", errors="replace") as lines:
            yield from lines

    def failure(self, cause: str, said: str | None = None) -> EngineError:
        """Make an error that names the step, the cause and what the program said: its complaint, or its last words."""
        said = said or complaint(self.messages()) or "".join(deque(_spoken(self.messages()), maxlen=1))
        quotation = f' It said: "{said.strip()[:_LONGEST_CAUSE]}".' if said else ""
        pointer = f" The whole log is {self.log}" if self.keeps_log else ""
        return EngineError(f"{self.title} failed: {cause}.{quotation}{pointer}")
