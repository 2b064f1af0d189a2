"""The values of a JSON file, each with its place in the text."""

import json
import re
from dataclasses import dataclass, field

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.limits import MOST_VALUES, too_many_values
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.markup.limits import DEEPEST_NESTING

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[{}\[\]]|[^\s,:{}\[\]"]+')
_SMALL_NUMBER = re.compile("[0-9]{1,6}")


@dataclass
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
        return next((each for each in self.members if each.key == key), None)


def read_json(source: Input) -> tuple[TextFile, JsonValue]:
    """A file that is valid JSON, and its top value."""
    file = TextFile.read(source, "utf-8", "Save it as UTF-8, as JSON must be.")
    if not file.text.strip():
        raise InputError(f"{file.name} is empty. Export it again.")
    top = _values(file)
    try:
        json.loads(file.text, parse_int=str)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(file.text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the file ends too early" if is_cut else error.msg.removesuffix(" at")
        raise InputError(
            f"{file.name}, line {error.lineno}, column {error.colno}: not valid JSON: {cause}. "
            "Correct the file or, if it holds one segment a line, add --format lines."
        ) from None
    return file, top


def _values(file: TextFile) -> JsonValue:
    """Where each value stands, which the json module does not say. What is no JSON gives nonsense, but no error."""
    stack = [JsonValue("", 0, 0, 0, bracket="[")]
    key: re.Match[str] | None = None
    count = 0
    for token in _TOKEN.finditer(file.text):
        first, parent = token.group()[0], stack[-1]
        if first in "}]":
            parent.end = token.end()
            stack = stack[:-1] or stack
        elif parent.bracket == "{" and not key:
            key = token
        else:
            name = _string(key.group()) or "" if key else str(len(parent.members))
            value = JsonValue(name, (key or token).start(), *token.span(), _string(token.group()))
            value.number = int(token.group()) if first != '"' and _SMALL_NUMBER.fullmatch(token.group()) else None
            parent.members.append(value)
            if (count := count + 1) > MOST_VALUES:
                raise too_many_values(file, token.start())
            key = None
            if first in "{[":
                value.bracket = first
                stack.append(value)
            if len(stack) > DEEPEST_NESTING:
                raise file.error(token.start(), f"the values nest deeper than the limit of {DEEPEST_NESTING}.")
    return next(iter(stack[0].members), stack[0])


def _string(token: str) -> str | None:
    if token[0] == '"' and "\\" not in token:
        return token[1:-1]
    try:
        return str(json.loads(token)) if token[0] == '"' else None
    except json.JSONDecodeError:
        return None
