"""Writing results so that a file is either complete or untouched."""

import errno
import gzip
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from mtrain_markup import system
from mtrain_markup.errors import InputError
from mtrain_markup.system import Location

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def refuse_replacing(outputs: Iterable[tuple[str, Path | None]], inputs: Iterable[Location | None]) -> None:
    """No output may be a file that the run reads, or another output, by any name or link.

    Each output comes with its flag, and None stands for standard output. A file that the run updates in place is
    not among the `inputs`.
    """
    taken = {system.identity_of(0): "the file that is standard input"}
    taken |= {system.identity_of(Path(path)): f"{path}, which this run reads" for path in inputs if path}
    streams = set()
    for flag, path in outputs:
        identity, is_stream = system.identity_of(path or 1), path is None or system.is_stream(path)
        if identity is None or (is_stream and identity in streams):  # several streams may lead to one log
            continue
        if identity in taken:
            what, remedy = (flag, f"Give {flag}") if path else ("Standard output", "Redirect it to")
            raise InputError(f"{what} would replace {taken[identity]}. {remedy} another name.")
        taken[identity] = f"{path}, which {flag} writes" if path else "the file which is standard output"
        streams.update([identity] * is_stream)


def version_before(output: Path | None) -> bytes | None:
    """For `open_output`, from a run that reads its output before it opens it."""
    return system.version_of(output) if output and not system.is_stream(output) else None


@contextmanager
def open_output(path: Path | None, version: bytes | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well; without a path, standard output.

    A stream, such as /dev/stdout, is written to. A name that ends in .gz gets gzipped content.
    If someone changes the file meanwhile, or has since its `version_before`, it stays, with the result beside it.
    For several outputs, see `system.all_or_nothing`.
    """
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        with ExitStack() as stack:
            is_in_place = system.is_stream(path) or path.is_dir()  # a folder fails to open, before any work is done
            version = version_before(path) if version is None else version
            name = path if is_in_place else stack.enter_context(system.replacing(path, version))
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
