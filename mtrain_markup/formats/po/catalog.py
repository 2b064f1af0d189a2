"""A PO file as messages that know their place in its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mtrain_markup.errors import InputError, UnreadableTranslation
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.markup.memo import read_once

_STRING = r'"([^"\\\r\n]*(?:\\[^\r\n][^"\\\r\n]*)*)"'
_STRINGS = re.compile(_STRING)
_PART = re.compile(
    rf"(?P<comment>#[^\r\n]*)|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d+\s*\])?)\s*{_STRING}((?:\s*{_STRING})*)"
    r"|(?P<stray>\S)"
)
_OBSOLETE = re.compile(r'#~[ \t]*(msg|")')
_FOLLOWS = {"msgctxt": ("",), "msgid": ("", "msgctxt"), "msgid_plural": ("msgid",)}
_CHARSET = re.compile(rb'"Content-Type:[^"]*?charset=([\w.:-]+)', re.IGNORECASE)
_ESCAPE = re.compile(r"(?P<bytes>(?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(?P<letter>.)")
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", '"': '"', "\\": "\\"}
_SPELLING = {code: f"\\{code:03o}" for code in range(32)} | {ord(char): f"\\{key}" for key, char in _LETTERS.items()}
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


class Message:
    """An obsolete one is only comments."""

    def __init__(self, start: int, end: int, key: Key, comments: list[Field], fields: dict[str, Field]) -> None:
        self.start, self.end, self.key, self.comments, self.fields = start, end, key, comments, fields
        self.translations = [field for keyword, field in fields.items() if keyword.startswith("msgstr")]
        self.flags = [flag.strip() for each in comments if each.value[:2] == "#," for flag in each.value[2:].split(",")]

    @property
    def is_translated(self) -> bool:
        return any(field.value for field in self.translations)

    def previous_sources(self, encoding: str) -> list[str]:
        """The msgid and the msgid_plural that its `#|` lines give."""
        text = " ".join(comment.value[2:] for comment in self.comments if comment.value.startswith("#|"))
        parts = (part for part in _PART.finditer(text) if part["keyword"] in ("msgid", "msgid_plural"))
        return [_value(part, encoding) for part in parts]


class Catalog:
    def __init__(self, file: TextFile) -> None:
        self.file = file
        found = read_once(("catalog", file.text, file.encoding), lambda: list(_CatalogParser(file).messages()))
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

    @property
    def plural_forms(self) -> str:
        """gettext looks for the rule anywhere in the header, so its field may be misspelled."""
        anywhere = re.search("nplurals=.*", self.header_text)
        return self.stated("Plural-Forms") or (anywhere.group() if anywhere else "")

    def stated(self, name: str) -> str:
        """The value of one of the header's fields."""
        match = re.search(rf"^{name}:(.*)", self.header_text, re.MULTILINE | re.IGNORECASE)
        return match[1].strip() if match else ""


class _CatalogParser:
    """Tells the messages apart, and checks the order of their keywords."""

    def __init__(self, file: TextFile) -> None:
        self._file = file
        self._start_message()

    def _start_message(self) -> None:
        self._comments: list[Field] = []
        self._fields: dict[str, Field] = {}
        self._obsolete: list[str] = []  # the lines of an obsolete message, without their signs
        self._last = ""  # keyword

    def messages(self) -> Iterator[Message]:
        for part in _PART.finditer(self._file.text):
            comment, keyword = part.group("comment", "keyword")
            if not (comment or keyword):
                raise self._fault(part.start(), "a string is not closed, or text stands outside one")
            sign = _OBSOLETE.match(comment) if comment and comment[1:2] == "~" else None
            written = comment[sign.start(1) :] if sign else keyword or ""
            if self._last.startswith("msgstr") and not written.startswith(("msgstr", '"')):
                yield self._message()
            if (comment and self._fields) or (keyword and self._obsolete):
                raise self._fault(part.start(), "a comment stands inside a message, or a msgstr is missing")
            if keyword:
                self._add(self._fields, part, part.start())
                continue
            self._comments.append(Field(*part.span(), comment))
            if sign:
                self._obsolete.append(written)
                self._last = written if written[0] != '"' else self._last
        if self._last.startswith("msgstr"):
            yield self._message()
        elif self._last:
            raise self._fault(len(self._file.text.rstrip()), "the file ends too early, or a msgstr is missing")

    def _add(self, fields: dict[str, Field], part: re.Match[str], at: int) -> None:
        keyword = "".join(part["keyword"].split())
        if keyword in fields or not (self._last in _FOLLOWS[keyword] if keyword in _FOLLOWS else "msgid" in fields):
            raise self._fault(at, f"this {keyword} is out of place, or a keyword before it is missing")
        fields[keyword], self._last = Field(*part.span(), _value(part, self._file.encoding)), keyword

    def _message(self) -> Message:
        comments, fields = self._comments, self._fields
        texts = self._obsolete_fields() if self._obsolete else fields
        key = texts["msgctxt"].value if "msgctxt" in texts else None, texts["msgid"].value
        parts = [*comments, *fields.values()]
        self._start_message()
        return Message(parts[0].start, parts[-1].end, key, comments, fields)

    def _obsolete_fields(self) -> dict[str, Field]:
        fields, at, self._last = dict[str, Field](), self._comments[-1].start, ""
        for part in _PART.finditer("\n".join(self._obsolete)):
            if part["stray"]:
                raise self._fault(at, "a string of this obsolete message is not closed, or text stands outside one")
            if part["keyword"]:
                self._add(fields, part, at)
        if "msgid" not in fields:
            raise self._fault(at, "this obsolete message has no msgid")
        return fields

    def _fault(self, offset: int, cause: str) -> InputError:
        """What has no message at all may be no PO file, and one that is cut off is no translator's slip."""
        file = self._file
        if not re.search(r'^msgid "', file.text, re.MULTILINE):
            return file.error(
                offset, f"not valid PO: {cause}. {_REMEDY} If it has one segment a line, add --format lines."
            )
        error = file.error(offset, f"not valid PO: {cause}. {_REMEDY}")
        is_cut = not re.search(r"[\r\n]", file.text[offset:]) or not file.text[offset:].strip()
        return error if is_cut else UnreadableTranslation(str(error), file.name, file.line_at(offset))


def _value(field: re.Match[str], encoding: str) -> str:
    first, others = field.group(3, 4)
    if not others:
        return _unescaped(first, encoding)
    return "".join([_unescaped(string, encoding) for string in (first, *_STRINGS.findall(others))])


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
