"""Opening a file or a pipe once, unpacking it, and telling from its first bytes what it holds."""

import codecs
import gzip
import re
import sys
import zlib
from collections.abc import Iterator
from io import BufferedReader, BytesIO
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.errors import InputError
from mtrain_markup.formats.encoding import MARKS, choose_xml_encoding, mark_of
from mtrain_markup.formats.unread import refuse_unread

if TYPE_CHECKING:
    from zipfile import ZipFile

MIXED_REMEDY = "The text before it is, so the file is damaged or mixes encodings. Correct that line."

_BLOCK = 1 << 16
_LONGEST_PROLOG = 1 << 20
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_COMMENT_OR_INSTRUCTION = re.compile(r"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)", re.DOTALL)
_ROOT = re.compile(r"\s*(?:<!DOCTYPE\s+|<)(?:[\w.-]+:)?([\w.-]+)[\s>\[/]")


class Input:
    """The bytes of a file, of standard input or in memory, to be read once. `bom` is not among them.

    `stated_format` is what `--format` says of them: a `format_name`, and after a colon any `format_settings`.
    """

    def __init__(
        self, origin: Path | bytes | None, name: str = "standard input", *, stated_format: str | None = None
    ) -> None:
        self.stated_format = stated_format
        self.format_name, _, self.format_settings = (stated_format or "").partition(":")
        self.path = origin if isinstance(origin, Path) else None
        self.name = str(self.path or name)
        self._never_waits = isinstance(origin, bytes) or (origin is not None and origin.is_file())
        self._rest = _in_blocks(origin) if isinstance(origin, bytes) else self._read(origin)
        self.beginning = next(self._rest)
        while self._may_be_half_a_mark() and self._read_more():
            pass
        self.is_archive = self.beginning.startswith(_ZIP)
        self.bom = mark_of(self.beginning)
        self.beginning = self.beginning.removeprefix(self.bom)

    @property
    def beginning_as_xml(self) -> str:
        """The first characters, of which only the ASCII ones are sure to be right."""
        return self.beginning.decode(choose_xml_encoding(self.bom, self.beginning[:2]), "replace")

    def xml_root(self) -> str | None:
        """The name of the first element, if it starts as XML. This waits for no more than a pipe's first line."""
        while True:
            text = self.beginning_as_xml.lstrip("\ufeff")
            if text.lstrip()[:1] not in "<":
                return None
            rest = _COMMENT_OR_INSTRUCTION.sub("", text)
            if root := _ROOT.match(rest):
                return root[1]
            is_prolog = len(rest.strip()) < 100 and (self._never_waits or text.startswith("<?xml"))
            may_follow = is_prolog or "\n" not in text
            if not (may_follow and text[:1] in "<" and len(text) < _LONGEST_PROLOG and self._read_more()):
                return None

    def up_to_root(self) -> bytes:
        """The first bytes, byte order mark included. If they are XML, they reach to the name of the root."""
        self.xml_root()
        return self.bom + self.beginning

    def refuse_archive(self) -> None:
        if self.is_archive:
            refuse_unread(self.path)
            raise InputError(f"{self.name} is a ZIP archive. Unpack it, and name the file inside.")

    def archive(self) -> "ZipFile":
        """The parts of a file that is a ZIP archive."""
        from zipfile import BadZipFile, ZipFile  # slow to import

        try:
            return ZipFile(BytesIO(b"".join(chain([self.beginning], self._rest))))
        except BadZipFile:
            raise InputError(f"{self.name} is damaged, or is no ZIP archive. Save or copy it again.") from None

    def blocks(self) -> Iterator[bytes]:
        """The bytes of a text."""
        self.refuse_archive()
        return filter(None, chain([self.beginning], self._rest))

    def whole(self) -> bytes:
        """All the bytes, unpacked, with their byte order mark."""
        return b"".join(chain([self.bom, self.beginning], self._rest))

    def with_content(self, content: bytes) -> "Input":
        """Other bytes under this file's name."""
        other = Input(content, self.name, stated_format=self.stated_format)
        other.path = self.path
        return other

    def _may_be_half_a_mark(self) -> bool:
        return any(mark.startswith(self.beginning) and mark != self.beginning for mark in MARKS)

    def _read_more(self) -> bool:
        block = next(self._rest, b"")
        self.beginning += block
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


def xml_root_of(beginning: bytes) -> str | None:
    return Input(beginning).xml_root()


def _in_blocks(data: bytes) -> Iterator[bytes]:
    for start in range(0, len(data), _BLOCK):
        yield data[start : start + _BLOCK]
    yield b""


def decoded(source: Input, encoding: str, remedy: str) -> Iterator[str]:
    """The text in blocks. At a byte that is not of the encoding, the text before it and then an error."""
    try:
        "".encode(encoding)  # refuses codecs such as base64, too
        decoder = codecs.getincrementaldecoder(encoding)()
    except (LookupError, UnicodeError):
        raise InputError(f"Cannot read {source.name}: there is no encoding '{encoding}'. {remedy}") from None
    line, was_ascii = 1, True
    for block in chain(source.blocks(), [b""]):
        state = decoder.getstate()
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError:
            decoder.setstate(state)
            yield (text := _readable_start(decoder, block))
            line += text.count("\n")
            earlier_lines = text.rpartition("\n")[0]
            if encoding == "utf-8" and not (was_ascii and earlier_lines.isascii()):
                remedy = MIXED_REMEDY  # another encoding would garble those lines
            raise InputError(f"{source.name}, line {line}: not {encoding} text. {remedy}") from None
        line, was_ascii = line + text.count("\n"), was_ascii and text.isascii()
        yield text


def _readable_start(decoder: codecs.IncrementalDecoder, block: bytes) -> str:
    text = ""
    try:
        for index in range(len(block)):
            text += decoder.decode(block[index : index + 1])
    except UnicodeError:
        pass
    return text
