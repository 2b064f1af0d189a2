"""Every difference between operating systems: replacing files, streams, locks, mapped files, processes, signals."""

import atexit
import errno
import gc
import hashlib
import io
import mmap
import os
import re
import shlex
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple

from mtrain_markup.errors import ChangedOutputError, InputError

Location = str | os.PathLike[str]  # a path as the public interface takes it

IS_WINDOWS = sys.platform == "win32"
UNFINISHED_SUFFIX = ".part"
INTERRUPTED_STATUS, BROKEN_PIPE_STATUS = 130, 141  # as shells report SIGINT and SIGPIPE

_KILL_SIGNAL = 9
_MOST_LINKS = 40
_WAITS_FOR_A_FILE = (0.05, 0.2, 0.5, 1.0)  # seconds
_DESCRIPTOR = re.compile(r"/(?:dev|proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d+)")


class _Replacement(NamedTuple):
    unfinished: Path
    final: Path
    version: bytes | None

    @property
    def is_overtaken(self) -> bool:
        """Whether the final file holds something new that would be lost."""
        if self.version is None:
            return False
        present = version_of(self.final)
        return present not in (self.version, b"") and present != version_of(self.unfinished)


_postponed: ContextVar[list[_Replacement] | None] = ContextVar("postponed", default=None)


def cores() -> int:
    """How many this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


# Replacing files


def from_here(path: Path) -> Path:
    """An absolute path as a message gives it, which is from the working folder."""
    try:
        return Path(os.path.relpath(path, real_path(Path())))
    except ValueError:  # It is on another drive.
        return path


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


def collect_garbage_seldom() -> None:
    """For a process of our own. Tokens are many and form no cycles, and at the exit nothing needs collecting."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


@contextmanager
def building_up() -> Iterator[None]:
    """For a step that makes many objects to keep, in a process of our own. No collection ever looks at them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def is_file(path: Location) -> bool:
    """Unlike `Path.is_file`, this takes any text, even one that is too long for a name."""
    return os.path.isfile(path)  # noqa: PTH113


def identity_of(file: Path | int) -> Hashable | None:
    """What is equal for all names, links and descriptors of one file, even if it is yet to be made.

    Devices, pipes and folders have none.
    """
    try:
        status = os.fstat(file) if isinstance(file, int) else file.stat()
    except OSError:
        return real_path(file) if isinstance(file, Path) else None
    if not stat.S_ISREG(status.st_mode):
        return None
    # Some network drives number no files.
    return (status.st_dev, status.st_ino) if status.st_ino or isinstance(file, int) else real_path(file)


def version_of(path: Path) -> bytes:
    """A hash of a file's content, or nothing if there is no such file. Times of change are too coarse for this."""
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except OSError:
        return b""
    return digest.digest()


def version_with(content: bytes) -> bytes:
    """The `version_of` a file that holds these bytes."""
    return hashlib.sha256(content).digest()


@contextmanager
def replacing(path: Path, version: bytes | None = None) -> Iterator[Path]:
    """A name to write to. If the block ends well and has closed that file, it takes the place of `path`.

    If `path` by then has another `version_of` than the one given, it stays, and ChangedOutputError is raised.
    """
    final = real_path(path)
    unfinished = final.with_name(f".{final.name[:50]}.{os.urandom(4).hex()}{UNFINISHED_SUFFIX}")
    try:
        yield unfinished
        with unfinished.open("r+b") as file:
            os.fsync(file.fileno())  # or a power cut could leave the new name on a file of zeros
        if final.exists():
            shutil.copymode(final, unfinished)
        if (postponed := _postponed.get()) is None:
            _put_in_place([_Replacement(unfinished, final, version)])
        else:
            postponed.append(_Replacement(unfinished, final, version))
    except BaseException:
        with suppress(OSError):
            unfinished.unlink()
        raise


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """What this thread replaces within the block stays as it was until the whole block has ended well."""
    postponed: list[_Replacement] = []
    outside = _postponed.set(postponed)
    try:
        yield
        _put_in_place(postponed)
    finally:
        _postponed.reset(outside)
        for each in postponed:
            each.unfinished.unlink(missing_ok=True)


def _put_in_place(replacements: Sequence[_Replacement]) -> None:
    with _folders_locked(each.final.parent for each in replacements if each.version is not None):
        changed = [str(each.final) for each in replacements if each.is_overtaken]
        destinations = [_free_name(each.final) if changed else each.final for each in replacements]
        for each, destination in zip(replacements, destinations, strict=True):
            try:
                move(each.unfinished, destination)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(destination)) from None
    if changed:
        raise ChangedOutputError(
            f"{' and '.join(changed)} changed during this run, and so was not replaced. This run's result is in "
            f"{' and '.join(map(str, destinations))}. Merge the two, or delete the result and run the command again."
        )


def _free_name(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.unmerged{number if number > 1 else ''}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def _folders_locked(folders: Iterable[Path]) -> Iterator[None]:
    """Keeps two runs from both finding a file unchanged. Windows and some network drives cannot lock a folder."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            for folder in sorted(set(folders)):
                with suppress(OSError):
                    descriptor = os.open(folder, os.O_RDONLY)
                    stack.callback(os.close, descriptor)
                    # Whoever holds it for long, such as flock(1) around this command, is not about to rename.
                    for seconds in _WAITS_FOR_A_FILE:
                        with suppress(BlockingIOError):
                            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                            break
                        time.sleep(seconds)
        yield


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
def locked(path: Path, refusal: str, patience: float = 0) -> Iterator[None]:
    """Hold a lock file, or raise the refusal after so many seconds. It ends with this process; the file may stay."""
    import filelock  # slow to import

    lock = filelock.FileLock(path, timeout=patience)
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
