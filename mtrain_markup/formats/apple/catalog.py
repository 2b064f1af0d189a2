"""A String Catalog, which holds all languages, as JSON whose localizations can be replaced one by one."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.json_values import JsonValue, read_json
from mtrain_markup.formats.text_file import Edit

Localization = dict[str, Any]
# The way from a localization to one of its texts, such as ("variations", "plural", "one", "stringUnit").
Route = tuple[str, ...]

UNIT, SET = "stringUnit", "stringSet"

_HOLDERS = ("variations", "substitutions")


class CatalogText(NamedTuple):
    value: str
    state: str


class StringCatalog:
    def __init__(self, source: Input) -> None:
        self.file, top = read_json(source)
        data = json.loads(self.file.text)
        strings = top.member("strings")
        if not (strings and strings.bracket == "{" and isinstance(data.get("sourceLanguage"), str)):
            raise InputError(f'{source.name} is no String Catalog: it lacks "sourceLanguage" or "strings".')
        self.language: str = data["sourceLanguage"]
        self.strings: dict[str, dict[str, Any]] = data["strings"]
        self._holder = strings
        self._places = {each.key: each for each in strings.members}
        for key, entry in self.strings.items():
            own = entry.get("localizations", {}) if isinstance(entry, dict) else None
            if not (isinstance(own, dict) and all(isinstance(each, dict) for each in own.values())):
                raise self.file.error(self._places[key].start, "this string is not built as Xcode's are. Correct it.")
        first = top.members[0]
        self._colon = self.file.text[self.file.text.rindex('"', 0, first.value_start) + 1 : first.value_start]
        self._indentation = re.split("[\r\n]", self.file.text[top.value_start + 1 : first.start])[1:][-1:]

    def localizations(self, key: str) -> Mapping[str, Localization]:
        found: Mapping[str, Localization] = self.strings[key].get("localizations", {})
        return found

    def target_languages(self) -> list[str]:
        return sorted({code for key in self.strings for code in self.localizations(key)} - {self.language})

    def source_of(self, key: str) -> Localization:
        """Without a text in the source language, the key is the text."""
        own = self.localizations(key).get(self.language, {})
        return own if texts_of(own) else {UNIT: {"state": "new", "value": key}}

    def line_of(self, key: str, language: str) -> int:
        place = self._places[key]
        holder = place.member("localizations")
        return self.file.line_at(((holder.member(language) if holder else None) or place).start)

    def written(
        self, changes: Mapping[str, Mapping[str, Localization]], strings: Mapping[str, Any] | None = None
    ) -> bytes:
        """The file with these localizations, by key and language, and with more strings, laid out as Xcode does it."""
        edits = list(self._edits(self._holder, strings, depth=2)) if strings else []
        for key, localizations in changes.items():
            if holder := self._places[key].member("localizations"):
                edits += self._edits(holder, localizations, depth=4)
            else:
                edits += self._edits(self._places[key], {"localizations": localizations}, depth=3)
        return self.file.encode(self.file.edited(edits))

    def _edits(self, holder: JsonValue, members: Mapping[str, Any], depth: int) -> Iterator[Edit]:
        if not holder.members:
            yield Edit(holder.value_start, holder.end, self._spelled(members, depth - 1))
            return
        for name, value in sorted(members.items()):
            written, joint = self._spelled(value, depth), "," + self._line_break(depth)
            if old := holder.member(name):
                yield Edit(old.value_start, old.end, written)
            elif following := next((each for each in holder.members if each.key > name), None):
                yield Edit(following.start, following.start, self._spelled(name, 0) + self._colon + written + joint)
            else:
                end = holder.members[-1].end
                yield Edit(end, end, joint + self._spelled(name, 0) + self._colon + written)

    def _line_break(self, depth: int) -> str:
        return "".join(self.file.newline + each * depth for each in self._indentation)

    def _spelled(self, value: Any, depth: int) -> str:
        indentation = self._indentation[0] if self._indentation else None
        text = json.dumps(value, ensure_ascii=False, indent=indentation, separators=(",", self._colon), sort_keys=True)
        return text.replace("\n", self._line_break(depth))


def texts_of(localization: Mapping[str, Any], route: Route = ()) -> dict[Route, CatalogText]:
    """All texts of a localization. Those of a set of phrases for Siri have their numbers as the last step."""
    found = {}
    for name, part in localization.items():
        if not isinstance(part, dict):
            continue
        if name == UNIT and isinstance(part.get("value"), str):
            found[(*route, UNIT)] = CatalogText(part["value"], str(part.get("state")))
        elif name == SET and isinstance(part.get("values"), list):
            for number, value in enumerate(part["values"]):
                found[(*route, SET, str(number))] = CatalogText(str(value), str(part.get("state")))
        elif route or name in _HOLDERS:
            found |= texts_of(part, (*route, name))
    return found


def set_text(localization: Localization, route: Route, text: CatalogText, source: Mapping[str, Any]) -> None:
    """A substitution that is new takes its argument's number and type from the source."""
    is_phrase = route[-2:-1] == (SET,)
    for step in route[:-1] if is_phrase else route:
        source = source.get(step, {})
        own = {name: value for name, value in source.items() if name in ("argNum", "formatSpecifier")}
        localization = localization.setdefault(step, own)
    localization["state"] = text.state
    if is_phrase:
        values, number = localization.setdefault("values", []), int(route[-1])
        values += [""] * (number + 1 - len(values))
        values[number] = text.value
    else:
        localization["value"] = text.value
