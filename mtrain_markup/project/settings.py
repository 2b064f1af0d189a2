"""Reading mtrain-markup.toml. A mistake in it gets its line and the remedy."""

import difflib
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.text_file import TextFile

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

LANG = "{lang}"
CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_@][A-Za-z0-9]{1,12}){0,3}")

_SPELLING = re.compile(r"[\w+@][\w+@.-]*")
_TOP_FIELDS = ("source", "targets", "terms", "memory", "instructions", "lang", "files")
_FILE_FIELDS = ("source", "target", "skip", "exclude", "format", "lang")
_EXAMPLES = {
    "source": '"en"',
    "targets": '["de", "fr"]',
    "terms": '"terms.csv"',
    "memory": '["client.tmx"]',
    "instructions": '"Be informal."',
    "lang": '{ "pt-BR" = "pt_br" }',
    "files.source": '"locales/en.json"',
    "files.target": '"locales/{lang}.json"',
    "files.skip": '["*.icon"]',
    "files.exclude": '["CHANGELOG.md"]',
    "files.format": '"markdown"',
    "files.lang": '{ "pt-BR" = "pt_br" }',
}


@dataclass(frozen=True)
class FileSet:
    """One [[files]] table: a source file or folder, and where its translations go. `place` is for messages."""

    source: str
    target: str
    place: str = ""
    skip: Sequence[str] = ()
    exclude: Sequence[str] = ()
    format: str | None = None
    spellings: Mapping[str, str] = field(default_factory=dict)  # of {lang}, by language


@dataclass(frozen=True)
class ProjectSettings:
    """`terms` and `memory` are paths, each with its place in the project file."""

    source: str
    targets: Sequence[str]
    files: Sequence[FileSet]
    terms: Mapping[str, str]
    memory: Mapping[str, str]
    instructions: str


def read_settings(path: Path) -> ProjectSettings:
    file = TextFile.read(Input(path), "utf-8", "Save it as UTF-8.")
    try:
        top = _SettingsTable(file, tomllib.loads(file.text), None)
    except tomllib.TOMLDecodeError as error:
        cause, _, position = str(error).partition(" (at ")
        line = re.search(r"\d+", position)
        raise InputError(
            f"{path}, line {line.group() if line else file.line_at(len(file.text.rstrip()))}: not valid TOML: {cause}. "
            'Write each field once, as in source = "en", and paths with / rather than \\.'
        ) from None
    source, targets = top.text("source"), top.texts("targets")
    if not targets:
        raise top.error("targets", f"no language is named. Write targets = {_EXAMPLES['targets']}.")
    seen = set()
    for name, code in (("source", source), *(("targets", each) for each in targets)):
        if not CODE.fullmatch(code):
            raise top.error(name, f"'{code}' is no language code. Write one such as de or pt-BR.")
        if (plain := code.lower().replace("_", "-")) in seen:
            raise top.error(name, f"{code} is the source language, or is there twice. Remove it.")
        seen.add(plain)
    tables = top.values.get("files")
    if not (tables and isinstance(tables, list) and all(isinstance(each, dict) for each in tables)):
        raise top.error("files", "no files are named. Add a table [[files]] with a source and a target.")
    spellings = top.spellings(targets)
    files = [_file_set(_SettingsTable(file, each, index), targets, spellings) for index, each in enumerate(tables)]
    terms, memory = (dict.fromkeys(top.paths(name), top.place(name)) for name in ("terms", "memory"))
    if len(terms) > 1:
        raise top.error("terms", f"there are several files of terms. Merge them, or write {LANG} in one name.")
    return ProjectSettings(source, targets, files, terms, memory, top.text("instructions", ""))


def _file_set(table: "_SettingsTable", targets: Sequence[str], spellings: Mapping[str, str]) -> FileSet:
    source, target = table.path("source", table.text("source")), table.path("target", table.text("target"))
    if LANG not in target and target != source and len(targets) > 1:
        raise table.error("target", f"every language would be written to {target}. Put {LANG} into the path.")
    if LANG in source and source != target:
        raise table.error("source", f"the source has {LANG} in its path. Write the source language there.")
    own = {**spellings, **table.spellings(targets)}
    stated = table.text("format", "") or None
    return FileSet(source, target, table.place("source"), table.texts("skip"), table.texts("exclude"), stated, own)


class _SettingsTable:
    """The fields at the top of the file, or those of the [[files]] table with this `index`."""

    def __init__(self, file: TextFile, values: dict[str, Any], index: int | None) -> None:
        self._file, self.values, self._index = file, values, index
        known = _TOP_FIELDS if index is None else _FILE_FIELDS
        for name in values:
            if name in known:
                continue
            if name in _TOP_FIELDS:
                raise self.error(name, f"{name} stands in a [[files]] table. Move it above the first one.")
            close = difflib.get_close_matches(name, known, 1)
            remedy = f"Write {close[0]}." if close else f"Remove it. The fields are {', '.join(known)}."
            raise self.error(name, f"there is no field '{name}'. {remedy}")

    def place(self, name: str) -> str:
        text = self._file.text
        tables = [each.start() for each in re.finditer(r"(?m)^[ \t]*\[\[\s*files\s*\]\]", text)]
        start = tables[self._index] if self._index is not None and self._index < len(tables) else 0
        end = next((each for each in tables if each > start), len(text))
        found = re.compile(rf"""(?m)^[ \t]*\[*(?:files\.)?["']?{re.escape(name)}\b""").search(text, start, end)
        return f"{self._file.name}, line {self._file.line_at(found.start() if found else start)}"

    def error(self, name: str, message: str) -> InputError:
        return InputError(f"{self.place(name)}: {message}")

    def _misspelled(self, name: str) -> InputError:
        cause = "has the wrong kind of value" if name in self.values else "is missing"
        example = _EXAMPLES[name if self._index is None else f"files.{name}"]
        return self.error(name, f"{name} {cause}. Write it as in {name} = {example}.")

    def text(self, name: str, default: str | None = None) -> str:
        if not isinstance(value := self.values.get(name, default), str):
            raise self._misspelled(name)
        return value

    def texts(self, name: str) -> list[str]:
        """One text may stand for a list of one."""
        value = self.values.get(name, [])
        values = [value] if isinstance(value, str) else value
        if not (isinstance(values, list) and all(isinstance(each, str) for each in values)):
            raise self._misspelled(name)
        return values

    def paths(self, name: str) -> list[str]:
        return [self.path(name, each) for each in self.texts(name)]

    def path(self, name: str, value: str) -> str:
        if not value or "\0" in value:
            raise self._misspelled(name)
        if PureWindowsPath(value).anchor or value.startswith("~"):
            raise self.error(name, f"{value} is outside the project. Write a path from the project file's folder.")
        if other := re.search(
            r"\{(?!lang\})[^{}]*\}|\[locale\]|\*" + ("(?=.*[/*])" if name == "target" else ""), value
        ):
            raise self.error(
                name, f"{other.group()} means nothing here. Name a file or a folder, with {LANG} for the language."
            )
        return value.replace("\\", "/").rstrip("/")

    def spellings(self, targets: Sequence[str]) -> dict[str, str]:
        table = self.values.get("lang", {})
        if not (isinstance(table, dict) and all(isinstance(v, str) and _SPELLING.fullmatch(v) for v in table.values())):
            raise self._misspelled("lang")
        if stranger := next((code for code in table if code not in targets), None):
            raise self.error("lang", f"{stranger} is not among the targets. Add it there, or remove it here.")
        return table
