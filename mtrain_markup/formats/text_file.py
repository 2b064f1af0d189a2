"""A file's text, and the way back to its bytes after a few places have changed."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.encoding import choose_encoding
from mtrain_markup.formats.input import MIXED_REMEDY, Input, decoded

LINE_END = re.compile(r"\r\n?|\n")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str
    bom: bytes = b""
    encoding: str = "utf-8"

    @classmethod
    def read(cls, source: Input, encoding: str, remedy: str) -> "TextFile":
        """A byte order mark overrules `encoding`. The remedy is for bytes that are not of it."""
        encoding = choose_encoding(source.bom, encoding)
        text = "".join(decoded(source, encoding, MIXED_REMEDY if source.bom else remedy))
        file = cls(source.name, text, source.bom, encoding)
        if text.startswith("\ufeff"):
            raise InputError(f"{source.name} starts with two byte order marks. Remove one.")
        if "\0" in text:
            raise file.error(text.index("\0"), "a NUL byte, as in UTF-16 without a byte order mark. Save it as UTF-8.")
        return file

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_END.finditer(self.text))]

    @cached_property
    def newline(self) -> str:
        first = LINE_END.search(self.text)
        return first.group() if first else "\n"

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def error(self, offset: int, message: str) -> InputError:
        return InputError(f"{self.name}, line {self.line_at(offset)}: {message}")

    def edited(self, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
        """The text, or a range of it that holds the edits. What is inserted at one place keeps its order."""
        pieces = []
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            assert edit.start >= start, "edits overlap"
            pieces += [self.text[start : edit.start], edit.text]
            start = edit.end
        return "".join(pieces) + self.text[start:end]

    def with_own_newlines(self, text: str) -> str:
        return LINE_END.sub(self.newline, text)

    def encode(self, text: str) -> bytes:
        """A character that the encoding lacks becomes a reference. A format without those must see to that before."""
        return self.bom + text.encode(self.encoding, "xmlcharrefreplace")
