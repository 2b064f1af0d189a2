"""Opening a file or a pipe once, unpacking it, and telling from its first bytes what it holds."""

import codecs
import gzip
import re
import sys
import zlib
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain
from pathlib import Path

from mtrain_markup.errors import InputError

_BLOCK = 1 << 16
_LONGEST_PROLOG = 1 << 20
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_COMMENT_OR_INSTRUCTION = re.compile(r"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)", re.DOTALL)
_ROOT = re.compile(r"\s*(?:<!DOCTYPE\s+|<)(?:[\w.-]+:)?(xliff|tmx)[\s>\[/]")


class Input:
    """The bytes of a file or of standard input, to be read once. `bom` is not among them."""

    def __init__(self, path: Path | None) -> None:
        self.name = str(path or "standard input")
        self._is_file = path is not None and path.is_file()
        self._rest = self._read(path)
        self._head = next(self._rest)
        while any(bom.startswith(self._head) and bom != self._head for bom in _BOMS) and self._read_more():
            pass
        if self._head.startswith(_ZIP):
            raise InputError(f"{self.name} is a ZIP archive. Unpack it, and name the XLIFF or TMX file inside.")
        self.bom = next((bom for bom in _BOMS if self._head.startswith(bom)), b"")
        self._head = self._head.removeprefix(self.bom)

    @property
    def marked_encoding(self) -> str | None:
        """What the byte order mark says or, failing one, the NUL bytes of ASCII characters in UTF-16."""
        if self.bom:
            return _BOMS[self.bom]
        even, odd = (self._head[start:400:2].count(0) for start in (0, 1))
        if max(even, odd) > max(1, len(self._head[:400]) // 4, 10 * min(even, odd)):
            return "utf-16-be" if even > odd else "utf-16-le"
        return None

    @property
    def beginning(self) -> str:
        """The first characters, of which only the ASCII ones are sure to be right."""
        return self._head.decode(self.marked_encoding or "latin-1", "replace")

    def document_format(self) -> str | None:
        """`xliff`, `tmx` or neither. Never waits for more than an ordinary first line of a pipe."""
        while True:
            text = self.beginning
            rest = _COMMENT_OR_INSTRUCTION.sub("", text)
            if root := _ROOT.match(rest):
                return root.group(1)
            is_prolog = len(rest.strip()) < 100 and (self._is_file or text.startswith("<?xml"))
            may_follow = is_prolog or "\n" not in text
            if not (may_follow and text[:1] in "<" and len(text) < _LONGEST_PROLOG and self._read_more()):
                return None

    def blocks(self) -> Iterator[bytes]:
        return filter(None, chain([self._head], self._rest))

    def _read_more(self) -> bool:
        block = next(self._rest, b"")
        self._head += block
        return bool(block)

    def _read(self, path: Path | None) -> Iterator[bytes]:
        try:
            file = open(path or sys.stdin.fileno(), "rb", buffering=0, closefd=path is not None)  # noqa: SIM115
            with BufferedReader(file, _BLOCK) as stream:
                if stream.peek(2).startswith(_GZIP):
                    with gzip.GzipFile(fileobj=stream) as unpacked:
                        yield from iter(lambda: unpacked.read(_BLOCK), b"")
                else:  # read1 returns what a pipe holds without waiting for more
                    yield from iter(lambda: stream.read1(_BLOCK), b"")
            yield b""
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{self.name} is a damaged or truncated gzip file. Copy or pack it again.") from None
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from None


def decoded(source: Input, encoding: str, remedy: str) -> Iterator[str]:
    """The text in blocks. At a byte that is not of the encoding, the text before it and then an error."""
    try:
        "".encode(encoding)  # refuses codecs such as base64, too
        decoder = codecs.getincrementaldecoder(encoding)()
    except (LookupError, UnicodeError):
        raise InputError(f"Cannot read {source.name}: there is no encoding '{encoding}'. {remedy}") from None
    line = 1
    for block in chain(source.blocks(), [b""]):
        state = decoder.getstate()
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError:
            decoder.setstate(state)
            yield (text := _readable_start(decoder, block))
            line += text.count("\n")
            raise InputError(f"{source.name}, line {line}: not {encoding} text. {remedy}") from None
        line += text.count("\n")
        yield text


def _readable_start(decoder: codecs.IncrementalDecoder, block: bytes) -> str:
    text = ""
    try:
        for index in range(len(block)):
            text += decoder.decode(block[index : index + 1])
    except UnicodeError:
        pass
    return text
