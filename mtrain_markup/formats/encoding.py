"""The one place that chooses an encoding: what a file says of itself, or else what the user says. Never a guess."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_XML_OPENINGS = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}  # as in appendix F of the XML standard
_DECLARATION = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([^"']*)""")


@dataclass(frozen=True)
class Encoding:
    """What the user says of one file, and the flag that says it. `is_shared` if it was said of other files too."""

    name: str = "utf-8"
    flag: str | None = None
    is_shared: bool = False

    def advice(self, example: str) -> str:
        if self.flag is None:
            return "Save it as UTF-8."
        return f"Name this file's encoding, as in {self.flag} {example}."


UTF_8 = Encoding()


@dataclass(frozen=True)
class Encodings:
    """For a command that reads several files: `--encoding`, and a flag for each role, such as `--source-encoding`."""

    shared: str = "utf-8"
    own: Mapping[str, str | None] = field(default_factory=dict)

    def of(self, role: str) -> Encoding:
        own = self.own.get(role)
        return Encoding(own or self.shared, f"--{role}-encoding", is_shared=not own)

    def of_corpus(self, prefix: str = "") -> tuple[Encoding, Encoding]:
        return self.of(f"{prefix}source"), self.of(f"{prefix}target")


def mark_of(data: bytes) -> bytes:
    """The byte order mark that the data starts with, if any."""
    return next((mark for mark in MARKS if data.startswith(mark)), b"")


def choose_encoding(mark: bytes, stated: str) -> str:
    return MARKS.get(mark, stated)


def choose_xml_encoding(mark: bytes, beginning: bytes) -> str:
    declaration = _DECLARATION.match(beginning)
    declared = declaration.group(1).decode("latin-1") if declaration else "utf-8"
    if declared.lower().startswith(("utf-16", "utf-32", "unicode", "ucs")):
        declared = "utf-8"  # it was just read as ASCII, so an editor has converted the file and left the label
    return choose_encoding(mark, _XML_OPENINGS.get(beginning[:2], declared))
