"""Writing results so that a file is either complete or untouched."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from mtrain_markup.errors import InputError


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well; without a path, standard output."""
    if path is None:
        yield sys.stdout.buffer
        return
    in_place = path.exists() and not path.is_file()  # a device or a pipe cannot be replaced
    final = path if in_place else path.resolve()
    temporary = final if in_place else final.with_name(f".{final.name[:100]}.{os.getpid()}.partial")
    try:
        stream = temporary.open("wb")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        with stream:
            yield stream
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
    stream.flush()
