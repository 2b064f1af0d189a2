"""Every difference between operating systems: replacing files, streams, locks, mapped files, processes, signals."""

import errno
import gc
import io
import mmap
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any, BinaryIO

from mtrain_markup.errors import InputError

Location = str | os.PathLike[str]  # a path as the public interface takes it

IS_WINDOWS = sys.platform == "win32"
UNFINISHED_SUFFIX = ".part"
INTERRUPTED_STATUS, BROKEN_PIPE_STATUS = 130, 141  # as shells report SIGINT and SIGPIPE

_KILL_SIGNAL = 9
_MOST_LINKS = 40
_WAITS_FOR_A_FILE = (0.05, 0.2, 0.5, 1.0)  # seconds
_DESCRIPTOR = re.compile(r"/(?:dev|proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d+)")

_postponed: ContextVar[list[tuple[Path, Path]] | None] = ContextVar("postponed", default=None)


def cores() -> int:
    """How many this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


# Replacing files


def real_path(path: Path) -> Path:
    """`Path.resolve`, which treats a loop differently from one release of Python to the next."""
    try:
        path.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise InputError(f"{path} is a loop of symbolic links. Remove it, or choose another name.") from None
    return Path(os.path.realpath(path))


def move(source: Path, destination: Path) -> None:
    """Rename in one step, replacing a file that is there."""
    # Windows refuses while either is open or mapped: by a model that nothing refers to any more, or a virus scanner.
    for seconds in _WAITS_FOR_A_FILE if IS_WINDOWS else ():
        with suppress(PermissionError):
            source.replace(destination)
            return
        gc.collect()
        time.sleep(seconds)
    source.replace(destination)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name to write to. If the block ends well and has closed that file, it takes the place of `path`."""
    final = real_path(path)
    unfinished = final.with_name(f".{final.name[:50]}.{os.urandom(4).hex()}{UNFINISHED_SUFFIX}")
    try:
        yield unfinished
        with unfinished.open("r+b") as file:
            os.fsync(file.fileno())  # or a power cut could leave the new name on a file of zeros
        if final.exists():
            shutil.copymode(final, unfinished)
        if (postponed := _postponed.get()) is None:
            _put_in_place(unfinished, final)
        else:
            postponed.append((unfinished, final))
    except BaseException:
        with suppress(OSError):
            unfinished.unlink()
        raise


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """What this thread replaces within the block stays as it was until the whole block has ended well."""
    postponed: list[tuple[Path, Path]] = []
    outside = _postponed.set(postponed)
    try:
        yield
        for unfinished, final in postponed:
            _put_in_place(unfinished, final)
    finally:
        _postponed.reset(outside)
        for unfinished, _ in postponed:
            unfinished.unlink(missing_ok=True)


def _put_in_place(unfinished: Path, final: Path) -> None:
    try:
        move(unfinished, final)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(final)) from None


def write_file(path: Path, content: bytes) -> None:
    """An interruption leaves the old file."""
    with replacing(path) as unfinished:
        unfinished.write_bytes(content)


# Streams


def is_stream(path: Path) -> bool:
    """Whether this is a device, a pipe, or a name such as /dev/stdout for a file that someone has open."""
    return _descriptor(path) is not None or (path.exists() and not path.is_file() and not path.is_dir())


def open_in_place(path: Path) -> BinaryIO:
    """For writing. A file is emptied, but a stream keeps what it has, even if it leads to a file."""
    descriptor = _descriptor(path)
    if descriptor is None:
        return path.open("wb")
    if descriptor["process"] in (None, str(os.getpid())):
        return os.fdopen(os.dup(int(descriptor["number"])), "wb")  # shares its position with the other writers
    return path.open("ab")


def _descriptor(path: Path) -> re.Match[str] | None:
    """Links are followed one at a time, since the last one leads on to the open file's ordinary name."""
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if found := _DESCRIPTOR.fullmatch(str(path)):
            return found
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def prepare_standard_streams() -> None:
    """Printing must work whatever the locale or code page. Results go to `sys.stdout.buffer`, as bytes."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def is_broken_pipe(error: OSError) -> bool:
    """Windows reports a pipe whose reader has gone as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (IS_WINDOWS and error.errno == errno.EINVAL and not error.filename)


def shell_word(path: Path) -> str:
    """A path as it would be typed into this system's shell."""
    return subprocess.list2cmdline([path]) if IS_WINDOWS else shlex.quote(str(path))


def split_command(line: str) -> list[str]:
    """A program and its arguments. Quotation marks group words; on Windows a backslash is part of a path."""
    return shlex.split(line.replace("\\", "\\\\") if IS_WINDOWS else line)


# Locks and mapped files


@contextmanager
def locked(path: Path, refusal: str) -> Iterator[None]:
    """Hold a lock file, or raise the refusal. The lock ends with this process, and the file may stay."""
    import filelock  # slow to import, and only training needs it

    lock = filelock.FileLock(path, timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(refusal) from None
    try:
        yield
    finally:
        lock.release()


def map_file(file: IO[bytes]) -> mmap.mmap:
    """The whole file, to read. It may then be closed, but Windows cannot replace it while the mapping is in use."""
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


# Processes and signals

if sys.platform == "win32":
    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _KILL_GROUP = "import subprocess; subprocess.call(['taskkill', '/F', '/T', '/PID', leader])"

    def _kill_group(leader: "subprocess.Popen[bytes]") -> None:
        if leader.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader.pid)], capture_output=True)
            leader.kill()

else:
    _OWN_GROUP: dict[str, Any] = {"start_new_session": True}
    _KILL_GROUP = f"import os; os.killpg(int(leader), {_KILL_SIGNAL})"

    def _kill_group(leader: "subprocess.Popen[bytes]") -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(leader.pid, _KILL_SIGNAL)


class ProcessGroup:
    """A program and whatever it starts. None of them outlives this process. `options` are those of Popen."""

    def __init__(self, command: Sequence[str | Path], **options: Any) -> None:
        # The watcher's input ends when this process does, even by SIGKILL, which no handler here could catch.
        self._watcher = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", f"import sys\nfor leader in sys.stdin.read().split(): {_KILL_GROUP}"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **_OWN_GROUP,
        )
        assert self._watcher.stdin is not None
        self._lifeline = self._watcher.stdin
        try:
            self.leader: subprocess.Popen[bytes] = subprocess.Popen(command, **options, **_OWN_GROUP)
        except OSError:
            self._dismiss_watcher()
            raise
        self._lifeline.write(str(self.leader.pid).encode())

    def kill(self) -> None:
        """Whatever is left of it. Killing twice is harmless."""
        if not self._lifeline.closed:
            _kill_group(self.leader)
            self._dismiss_watcher()
            self.leader.wait()

    def _dismiss_watcher(self) -> None:
        self._watcher.kill()
        self._watcher.wait()
        self._lifeline.close()


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    hint = ", perhaps for lack of memory" if -status == _KILL_SIGNAL else ""
    return f"was ended by signal {-status} ({signal.strsignal(-status)}){hint}"


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """As an exception, termination unwinds like Ctrl-C: children stop and half-written files go."""
    previous = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def ignore_interrupts() -> None:
    """For a worker: Ctrl-C reaches it too, but is its parent's to deal with."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def leave_stopping_to_parent() -> None:
    """For a server's worker. A terminal or a service manager signals all processes, but this one has work to finish."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: None)  # programs that it starts would inherit SIG_IGN
