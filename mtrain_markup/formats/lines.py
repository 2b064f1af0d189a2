"""Text with one segment a line."""

import codecs
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from mtrain_markup.errors import InputError

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_lines(path: Path | None, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, or of standard input, each as soon as it has arrived.

    Only a line feed ends a line; a carriage return before it is dropped. A byte order mark
    overrules `encoding`. A file that cannot be opened fails here, not at the first line.
    """
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding '{encoding}'. Try a name such as cp1252.") from None
    try:
        # Unbuffered, so that a read returns what a pipe holds without waiting for more.
        stream = open(path or sys.stdin.fileno(), "rb", buffering=0, closefd=path is not None)  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return _lines(stream, str(path or "standard input"), encoding)


def _lines(stream: BinaryIO, name: str, encoding: str) -> Iterator[str]:
    with stream:
        block = stream.read(1 << 16)
        while any(bom.startswith(block) and bom != block for bom in _BOMS) and (more := stream.read(1 << 16)):
            block += more
        encoding = next((known for bom, known in _BOMS.items() if block.startswith(bom)), encoding)
        decoder = codecs.getincrementaldecoder(encoding)()
        number, pending = 1, ""
        while True:
            state, is_valid = decoder.getstate(), True
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError:
                decoder.setstate(state)
                text, is_valid = _readable_start(decoder, block), False
            *complete, pending = (pending + text).split("\n")
            for line in complete:
                yield _checked(line, name, number)
                number += 1
            if not is_valid:
                raise InputError(
                    f"{name}, line {number}: not {encoding.removesuffix('-sig')} text. "
                    "Name the file's encoding with --encoding, such as --encoding cp1252."
                )
            if not block:
                break
            block = stream.read(1 << 16)
        if pending:
            yield _checked(pending, name, number)


def _readable_start(decoder: codecs.IncrementalDecoder, block: bytes) -> str:
    text = ""
    try:
        for index in range(len(block)):
            text += decoder.decode(block[index : index + 1])
    except UnicodeError:
        pass
    return text


def _checked(line: str, name: str, number: int) -> str:
    if number == 1 and line.count("\0") > max(1, len(line) // 4):
        raise InputError(f"{name}, line 1: full of NUL bytes. If it is UTF-16, say --encoding utf-16-le or utf-16-be.")
    return line.removesuffix("\r")
