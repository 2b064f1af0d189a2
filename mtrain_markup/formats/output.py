"""Writing results so that a file is either complete or untouched."""

import errno
import gzip
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from mtrain_markup import system
from mtrain_markup.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well; without a path, standard output.

    A stream, such as /dev/stdout, is written to. A name that ends in .gz gets gzipped content.
    For several outputs, see `system.all_or_nothing`.
    """
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        with ExitStack() as stack:
            is_in_place = system.is_stream(path) or path.is_dir()  # a folder fails to open, before any work is done
            name = path if is_in_place else stack.enter_context(system.replacing(path))
            stream = stack.enter_context(open_growing(name, shown_as=path))
            if path.suffix == ".gz":
                stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", fileobj=stream, mtime=0)))
            yield stream
    except OSError as error:
        if error.errno in _NO_ROOM and not error.filename:
            error.filename = str(path)
        raise


def open_growing(path: Path, shown_as: Path | None = None) -> BinaryIO:
    """A file that others can read while it is written."""
    try:
        return system.open_in_place(path)
    except OSError as error:
        raise InputError(f"Cannot write {shown_as or path}: {error.strerror}.") from None


def write_line(stream: BinaryIO, line: str) -> None:
    """Flushes, so that whoever reads a pipe gets each answer at once."""
    stream.write(f"{line}\n".encode())
    if not isinstance(stream, gzip.GzipFile):
        stream.flush()
