"""Text with one segment a line."""

import logging
from collections.abc import Iterator
from pathlib import Path

from mtrain_markup.formats.input import Input, decoded

logger = logging.getLogger(__name__)

_REMEDY = "Name the file's encoding with --encoding, such as --encoding cp1252."


def read_lines(path: Path | None, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, gzipped or not, or of standard input, each as soon as it has arrived.

    Only a line feed ends a line; a carriage return before it is dropped. A byte order mark
    overrules `encoding`. A file that cannot be opened fails here, not at the first line.
    """
    return lines_of(Input(path) if path else None, encoding)


def lines_of(source: Input | None, encoding: str = "utf-8") -> Iterator[str]:
    """`read_lines` for a file that is open already. Standard input is not touched before a line is wanted."""
    source = source or Input(None)
    if source.bom or encoding.lower() in ("utf-8", "utf-16"):
        encoding = source.marked_encoding or encoding
    pending: list[str] = []
    has_line_feed = False
    for text in decoded(source, encoding, _REMEDY):
        *complete, rest = text.split("\n")
        if complete:
            complete[0] = "".join(pending) + complete[0]
            pending, has_line_feed = [], True
        pending.append(rest)
        yield from map(_trimmed, complete)
    if last := "".join(pending):
        if not has_line_feed and "\r" in last.strip():
            logger.warning("%s has carriage returns but no line feed, so it is all one line.", source.name)
        yield _trimmed(last)


def _trimmed(line: str) -> str:
    # Joining files leaves their byte order marks at the start of lines.
    return line.removesuffix("\r").removeprefix("\ufeff")
