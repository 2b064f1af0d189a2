"""A PO file as messages that know their place in its text. polib checks the grammar and tells the messages apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polib

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.text_file import LINE_END, TextFile

_STRING = r'"([^"\\\r\n]*(?:\\[^\r\n][^"\\\r\n]*)*)"'
_STRINGS = re.compile(_STRING)
_PART = re.compile(
    r"\s+|(?P<part>#[^\r\n]*"
    rf"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[\d\])?)(?:\s*{_STRING})+)\s*"
)
_CHARSET = re.compile(rb'"Content-Type:[^"]*?charset=([\w.:-]+)', re.IGNORECASE)
_ESCAPE = re.compile(r"(?P<bytes>(?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(?P<letter>.)")
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", '"': '"', "\\": "\\"}
_SPELLING = {code: f"\\{code:03o}" for code in range(32)} | {ord(char): f"\\{key}" for key, char in _LETTERS.items()}
# polib ends a line at these too, and refuses a comment without a space after its sign.
_OTHER_LINE_ENDS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_COMMENT = re.compile(r"^[ \t]*#(?!~[ \t]*(?:msg|\")).*", re.MULTILINE)
_OBSOLETE_SIGN = re.compile(r"^[ \t]*#~[ \t]*", re.MULTILINE)
_WIDTH = 79
_REMEDY = "Correct the file; 'msgfmt --check' says more."

# These ask for the translators' names, and a program shows them unless they are empty.
CREDITS = re.compile(r"translator[-_]credits|Your (?:names|emails)")

Key = tuple[str | None, str]


class Field(NamedTuple):
    """A keyword with its strings, or a comment line."""

    start: int
    end: int
    value: str


@dataclass(frozen=True, eq=False)
class Message:
    """An obsolete one is only comments."""

    start: int
    end: int
    key: Key
    comments: list[Field]
    fields: dict[str, Field]

    @cached_property
    def translations(self) -> list[Field]:
        return [field for keyword, field in self.fields.items() if keyword.startswith("msgstr")]

    @cached_property
    def flags(self) -> list[str]:
        return [flag.strip() for each in self.comments if each.value[:2] == "#," for flag in each.value[2:].split(",")]

    @property
    def is_translated(self) -> bool:
        return any(field.value for field in self.translations)

    def previous_sources(self, encoding: str) -> list[str]:
        """The msgid and the msgid_plural that its `#|` lines give."""
        text = " ".join(comment.value[2:] for comment in self.comments if comment.value.startswith("#|"))
        parts = (part for part in _PART.finditer(text) if part["keyword"] in ("msgid", "msgid_plural"))
        return [_value(part.group(), encoding) for part in parts]


class Catalog:
    def __init__(self, file: TextFile) -> None:
        self.file = file
        found = list(_messages(file))
        self.header = next((each for each in found if each.fields and each.key == (None, "")), None)
        self.messages = [each for each in found if each.fields and each is not self.header]
        self.obsolete = [each for each in found if not each.fields]

    @classmethod
    def read(cls, source: Input) -> "Catalog":
        declared = _CHARSET.search(source.beginning)
        charset = declared[1].decode() if declared else "CHARSET"
        if charset.upper().startswith(("CHARSET", "ASCII", "US-ASCII", "UTF-16")):  # unset, or left by a conversion
            charset = "utf-8"
        file = TextFile.read(source, charset.lower(), "Correct the charset in its header, or save the file as UTF-8.")
        if not file.text.strip():
            raise InputError(f"{source.name} is empty. Export it again.")
        return cls(file)

    @property
    def header_text(self) -> str:
        return self.header.translations[0].value if self.header else ""

    def stated(self, name: str) -> str:
        """The value of one of the header's fields."""
        match = re.search(rf"^{name}:(.*)", self.header_text, re.MULTILINE | re.IGNORECASE)
        return match[1].strip() if match else ""


class _WithHeader(polib.POFile):
    def find(self, *arguments: object, **keywords: object) -> None:
        """polib takes out the header that it finds here, and forgets where it stood."""


def _messages(file: TextFile) -> Iterator[Message]:
    plain = _COMMENT.sub("# -", _OTHER_LINE_ENDS.sub(" ", LINE_END.sub("\n", file.text)))
    try:
        entries = polib.pofile(_OBSOLETE_SIGN.sub("#~ ", plain) + "\n#", encoding="utf-8", klass=_WithHeader)
    except OSError as error:
        line = re.search(r"line (\d+)", str(error))
        offset = file.line_starts[min(int(line[1]) if line else 1, len(file.line_starts)) - 1]
        raise file.error(offset, f"not valid PO. {_REMEDY} If it has one segment a line, add --format lines.") from None
    starts = [file.line_starts[(entry.linenum or 1) - 1] for entry in entries]
    done = 0
    for entry, start, end in zip(entries, starts, [*starts[1:], len(file.text)], strict=False):
        message, done = _message(file, start, end, (entry.msgctxt, entry.msgid)), end
        yield message
    if done < len(file.text):
        _message(file, done, len(file.text), (None, ""))


def _message(file: TextFile, start: int, limit: int, key: Key) -> Message:
    comments, fields = [], dict[str, Field]()
    position = end = start
    while position < limit:
        part = _PART.match(file.text, position, limit)
        if not part:
            raise file.error(position, f"not valid PO: a string is not closed, or text stands outside one. {_REMEDY}")
        written, keyword = part.group("part", "keyword")
        if keyword in fields:
            raise file.error(position, f"not valid PO: the file ends too early, or a msgstr is missing. {_REMEDY}")
        if keyword:
            end = position + len(written)
            fields[keyword] = Field(position, end, _value(written, file.encoding))
        elif written and not fields:
            end = position + len(written)
            comments.append(Field(position, end, written))
        position = part.end()
    message = Message(start, end, key, comments, fields)
    if fields and not (message.translations and "msgid" in fields):
        raise file.error(end, f"not valid PO: the file ends too early, or a msgstr is missing. {_REMEDY}")
    return message


def _value(field: str, encoding: str) -> str:
    return "".join([_unescaped(string, encoding) for string in _STRINGS.findall(field)])


def _unescaped(string: str, encoding: str) -> str:
    if "\\" not in string:
        return string

    def character(match: re.Match[str]) -> str:
        if match["letter"]:
            return _LETTERS.get(match["letter"], match.group())
        codes = (int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in match["bytes"].split("\\")[1:])
        return bytes(code % 256 for code in codes).decode(encoding, "replace")

    return _ESCAPE.sub(character, string)


def quoted(value: str) -> str:
    return f'"{value.translate(_SPELLING)}"'


def written_field(keyword: str, value: str, newline: str) -> str:
    """Broken into lines much as gettext's own tools do it."""
    if "\n" not in value[:-1] and len(whole := f"{keyword} {quoted(value)}") <= _WIDTH:
        return whole
    lines = [""]
    for word in re.findall(r"[^ \n]* *\n?", value):
        if lines[-1].endswith("\n") or (lines[-1] and len(quoted(lines[-1] + word)) > _WIDTH):
            lines.append("")
        lines[-1] += word
    return newline.join([f'{keyword} ""', *map(quoted, filter(None, lines))])
