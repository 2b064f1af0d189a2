"""Files as the compiled code reads and writes them: bytes, with gzip handled here."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from isal import igzip, isal_zlib  # four times as quick as zlib, on tables of gigabytes

from mtrain_markup import _native, system
from mtrain_markup.errors import EngineError

_DAMAGED_STREAM = cast(type[Exception], isal_zlib.error)  # its stub declares an instance


def resources(scratch: Path, memory_mb: int, threads: int) -> _native.Resources:
    return _native.Resources(os.fsencode(scratch), max(memory_mb, 0) << 20, threads)


@contextmanager
def reading(path: Path) -> Iterator["_native.Readable"]:
    """Open a text model or corpus, compressed or not."""
    try:
        with path.open("rb") as file:
            yield igzip.IGzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
    except (EOFError, _DAMAGED_STREAM, igzip.BadGzipFile) as error:
        raise EngineError(f"{path} is truncated or damaged: {error}") from error
    except OSError as error:
        raise EngineError(f"{error.filename or f'while converting {path}'}: {error.strerror}") from error


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """The file appears under its name only once it is complete."""
    try:
        with system.replacing(path) as unfinished, unfinished.open("w+b") as file:
            yield file
    except OSError as error:
        raise EngineError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def writing_gzip(path: Path, threads: int) -> Iterator["_native.Writable"]:
    """Without a name or a date inside, so that equal tables are equal files."""
    with writing(path) as file, igzip.IGzipFile("", "wb", 1, file, mtime=0) as compressed:
        if threads == 1:
            yield compressed
            return
        with ThreadPoolExecutor(1) as worker:
            background = _BackgroundWriter(compressed, worker)
            yield background
            background.wait()


class _BackgroundWriter:
    """Compresses one block while the caller produces the next."""

    def __init__(self, file: "_native.Writable", worker: ThreadPoolExecutor) -> None:
        self._file = file
        self._worker = worker
        self._pending: Future[object] | None = None

    def write(self, data: bytes, /) -> None:
        self.wait()
        self._pending = self._worker.submit(self._file.write, data)

    def wait(self) -> None:
        if self._pending:
            self._pending.result()
