"""The values of a JSON file, each with its place in the text."""

import json
import re
from dataclasses import dataclass, field
from pathlib import PurePath

from mtrain_markup.errors import InputError, UnreadableTranslation
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.limits import MOST_VALUES, too_many_values
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.markup.limits import DEEPEST_NESTING

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_TOKEN = re.compile(rf'(?:({_STRING})\s*:\s*)?({_STRING}?|[{{}}\[\]]|[^\s,:{{}}\[\]"]+)')  # a key, and a value
_COMMENT = re.compile(rf"{_STRING}?|(//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))")
_SMALL_NUMBER = re.compile("[0-9]{1,6}")


@dataclass(slots=True)
class JsonValue:
    """`start` is that of its key, if it has one."""

    key: str
    start: int
    value_start: int
    end: int
    text: str | None = None
    members: list["JsonValue"] = field(default_factory=list)
    bracket: str = ""
    number: int | None = None  # only a small whole one

    def member(self, key: str) -> "JsonValue | None":
        for each in self.members:
            if each.key == key:
                return each
        return None


def is_for_browser(name: str) -> bool:
    return PurePath(name).name == "messages.json"


def read_json(source: Input) -> tuple[TextFile, JsonValue]:
    """A file that is valid JSON, and its top value."""
    file = TextFile.read(source, "utf-8", "Save it as UTF-8, as JSON must be.")
    if not file.text.strip():
        raise InputError(f"{file.name} is empty. Export it again.")
    text = _without_comments(file)
    top = _values(file, text)
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the file ends too early" if is_cut else error.msg.removesuffix(" at")
        message = f"{file.name}, line {error.lineno}, column {error.colno}: not valid JSON: {cause}. Correct the file"
        if is_for_browser(file.name) and not is_cut:
            raise UnreadableTranslation(f"{message}.", file.name, error.lineno) from None
        raise InputError(f"{message} or, if it holds one segment a line, add --format lines.") from None
    return file, top


def data_of(file: TextFile) -> object:
    """The values of a file that `read_json` has read."""
    return json.loads(_without_comments(file), parse_int=float)


def _without_comments(file: TextFile) -> str:
    """A browser allows comments. Spaces take their place, so that all else stays where it is."""
    if not (is_for_browser(file.name) and ("/*" in file.text or file.text.count("//") > file.text.count("://"))):
        return file.text
    return _COMMENT.sub(lambda each: re.sub(r"[^\r\n]", " ", each[1]) if each[1] else each[0], file.text)


def _values(file: TextFile, text: str) -> JsonValue:
    """Where each value stands, which the json module does not say. What is no JSON gives nonsense, but no error."""
    stack = [JsonValue("", 0, 0, 0, bracket="[")]
    count = 0
    for token in _TOKEN.finditer(text):
        key, written = token.groups()
        parent = stack[-1]
        if written in "}]":
            parent.end = token.end()
            stack = stack[:-1] or stack
            continue
        name = (_string(key) or "" if "\\" in key else key[1:-1]) if key else str(len(parent.members))
        value = JsonValue(name, token.start(), *token.span(2))
        parent.members.append(value)
        if (count := count + 1) > MOST_VALUES:
            raise too_many_values(file, value.value_start)
        if written[0] == '"':
            value.text = _string(written)
        elif written in "{[":
            value.bracket = written
            stack.append(value)
            if len(stack) > DEEPEST_NESTING:
                raise file.error(value.value_start, f"the values nest deeper than the limit of {DEEPEST_NESTING}.")
        elif _SMALL_NUMBER.fullmatch(written):
            value.number = int(written)
    return next(iter(stack[0].members), stack[0])


def _string(token: str) -> str | None:
    try:
        return str(json.loads(token)) if "\\" in token else token[1:-1]
    except json.JSONDecodeError:
        return None
