"""Text with one segment a line."""

import codecs
import logging
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.encoding import UTF_8, Encoding, choose_encoding
from mtrain_markup.formats.input import MIXED_REMEDY, Input, decoded
from mtrain_markup.text.plurals import locale_of

logger = logging.getLogger(__name__)


def read_lines(path: Path | None, encoding: Encoding = UTF_8) -> Iterator[str]:
    """The lines of a file, gzipped or not, or of standard input, each as soon as it has arrived.

    Only a line feed ends a line; a carriage return before it is dropped. A byte order mark
    overrules `encoding`. A file that cannot be opened fails here, not at the first line.
    """
    return lines_of(Input(path) if path else None, encoding)


def lines_of(source: Input | None, encoding: Encoding = UTF_8) -> Iterator[str]:
    """`read_lines` for a file that is open already. Standard input is not touched before a line is wanted."""
    source = source or Input(None)
    pending: list[str] = []
    has_line_feed = False
    for text in _text_of(source, encoding):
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


def languages_of_suffixes(files: Sequence[str | PathLike[str]]) -> tuple[str, str] | None:
    """Return the languages of a source and its translation, if they are named like help.en and help.de."""
    codes = [Path(file).suffix[1:] for file in files]
    is_named = len(set(codes)) == len(codes) == 2 and all(len(code) == 2 and locale_of(code) for code in codes)
    return (codes[0], codes[1]) if is_named else None


def _text_of(source: Input, stated: Encoding) -> Iterator[str]:
    """The text in blocks. Where the stated encoding would garble it without an error, it is refused."""
    source.refuse_archive()
    name = choose_encoding(source.bom, stated.name)
    if not source.bom and not name.lower().endswith(("le", "be")) and _is_wide(source.beginning):
        order = "le" if source.beginning[1::2].count(0) > source.beginning[::2].count(0) else "be"
        advice = stated.advice(f"utf-16-{order}")
        raise InputError(f"{source.name} is full of NUL bytes, like UTF-16 without a byte order mark. {advice}")
    blocks = decoded(source, name, MIXED_REMEDY if source.bom else stated.advice("cp1252"))
    if stated.is_shared and not _is_unicode(name):
        return _unless_utf8(blocks, source.name, stated)
    return blocks


def _unless_utf8(blocks: Iterator[str], file_name: str, stated: Encoding) -> Iterator[str]:
    """Almost any bytes pass for a legacy encoding, which may have been meant for another file."""
    as_utf8 = codecs.getincrementaldecoder("utf-8")()
    is_utf8, is_ascii = True, True
    for text in blocks:
        is_ascii = is_ascii and text.isascii()
        if is_utf8:
            try:
                as_utf8.decode(text.encode(stated.name))
            except UnicodeError:
                is_utf8 = False
        yield text
    unfinished_character, _ = as_utf8.getstate()
    if is_utf8 and not is_ascii and not unfinished_character:
        raise InputError(
            f"{file_name} is valid UTF-8, which reading it as {stated.name} would garble. "
            f"{stated.advice('utf-8')} Or save all the files as UTF-8."
        )


def _is_unicode(encoding: str) -> bool:
    try:
        return codecs.lookup(encoding).name.startswith("utf")
    except LookupError:
        return False  # decoding will say so


def _is_wide(beginning: bytes) -> bool:
    """In UTF-16, a NUL stands beside each ASCII character: most of a Latin text, and any text's line feeds."""
    sample = beginning[:400]
    beside_line_feeds = max(sample.count(b"\n\0"), sample.count(b"\0\n"))
    return sample.count(0) > max(1, len(sample) // 4) or beside_line_feeds == sample.count(b"\n") > 1


def _trimmed(line: str) -> str:
    # Joining files leaves their byte order marks at the start of lines.
    return line.removesuffix("\r").removeprefix("\ufeff")
