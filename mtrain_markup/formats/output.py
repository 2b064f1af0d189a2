"""Writing results so that a file is either complete or untouched."""

import errno
import gzip
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from mtrain_markup.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well; without a path, standard output.

    A name that ends in .gz gets gzipped content.
    """
    if path is None:
        yield sys.stdout.buffer
        return
    try:
        with _replacing(path) as stream:
            if path.suffix == ".gz":
                with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) as packed:
                    yield cast(BinaryIO, packed)
            else:
                yield stream
    except OSError as error:
        if error.errno in _NO_ROOM and not error.filename:
            error.filename = str(path)
        raise


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    in_place = path.exists() and not path.is_file()  # a device or a pipe cannot be replaced
    final = path if in_place else path.resolve()
    temporary = final if in_place else final.with_name(f".{final.name[:50]}.{os.urandom(4).hex()}.partial")
    try:
        stream = temporary.open("wb")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        with stream:
            yield stream
            if not in_place:  # or a power cut could leave the new name on an empty file
                stream.flush()
                os.fsync(stream.fileno())
        if not in_place:
            if final.exists():
                shutil.copymode(final, temporary)
            temporary.replace(final)
    finally:
        if not in_place:
            temporary.unlink(missing_ok=True)


def write_line(stream: BinaryIO, line: str) -> None:
    """Flushes, so that whoever reads a pipe gets each answer at once."""
    stream.write(f"{line}\n".encode())
    if not isinstance(stream, gzip.GzipFile):
        stream.flush()
