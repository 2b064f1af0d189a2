"""Finding a file's counterpart in another language by its path, as en.json for de.json, or values/ for values-de/."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.text.languages import closeness
from mtrain_markup.text.plurals import is_known_language

# As in app_pt_BR.arb, zh-Hans.json and Android's values-pt-rBR and values-b+sr+Latn.
_CODE = re.compile(
    r"(?<![A-Za-z])(?=((?:b\+)?[a-z]{2,3}(?:[-_+][A-Z][a-z]{3})?(?:[-_+](?:r?[A-Za-z]{2}|\d{3}))?)(?![A-Za-z]))"
)
_ANDROID_REGION = re.compile(r"(?<=-)r(?=[A-Z]{2})")
_DEFAULT_LANGUAGE = "en"
_CLOSENESS_OF_DEFAULT = 2.5  # before values-en-rGB, and after values-en
_NEAREST_PARTS = 3


class CodeInPath(NamedTuple):
    """A language code in a path, and what stands around it."""

    folder: Path
    before: str
    code: str
    after: str
    rest: tuple[str, ...]

    @property
    def language(self) -> str:
        return _ANDROID_REGION.sub("", self.code).removeprefix("b+").replace("+", "-")

    def closeness_to(self, language: str) -> int:
        return closeness(self.language, language)


def codes_in(path: Path) -> Iterator[CodeInPath]:
    """Whatever in a path could be a language code, nearest to the file first."""
    parts = path.parts
    for index in reversed(range(max(0, len(parts) - _NEAREST_PARTS), len(parts))):
        name = parts[index]
        for match in _CODE.finditer(name):
            yield CodeInPath(
                Path(*parts[:index]), name[: match.start()], match[1], name[match.end(1) :], parts[index + 1 :]
            )


def closeness_of(path: Path, language: str) -> int:
    return max((named.closeness_to(language) for named in codes_in(path)), default=0)


def language_of_folder(name: str) -> str | None:
    """The language that a whole name stands for, as `pt_BR` does."""
    match = _CODE.match(name)
    language = CodeInPath(Path(), "", name, "", ()).language if match and match[1] == name else None
    return language if language and is_known_language(language) else None


def is_index(path: Path) -> bool:
    """A folder on any subject may have such a file, so its name does not make it the translation of another."""
    return path.stem.lower() in ("index", "_index", "readme")


class PossibleSource(NamedTuple):
    """A file of which another may be the translation into `language`, to go by their names."""

    source: Path
    language: str
    may_be_word: bool  # as `id` may in user-id.md, beside user.md


class Siblings:
    """Finds the files that are named alike. It lists each folder once, so use a new one after files have changed."""

    def __init__(self) -> None:
        self._codes: dict[Path, dict[tuple[str, str], list[str]]] = {}  # by folder, and by what stands around them

    def counterpart(self, path: Path, language: str, wanted: str) -> Path | None:
        """For a file whose path names `language`, the one that is named alike for the `wanted` language."""
        found = (self._closest(named, wanted) for named in codes_in(path) if named.closeness_to(language))
        return next((each for each in found if each and each != path), None)

    def sources_of(self, path: Path, source_language: str) -> Iterator[PossibleSource]:
        """Where the path names another language, the files that are named alike for the source language."""
        for named in () if closeness_of(path, source_language) else codes_in(path):
            if (source := self._closest(named, source_language)) and is_known_language(named.language):
                is_marked = (
                    named.before.endswith(".") or not named.code.isalpha() or (named.rest and not is_index(path))
                )
                may_be_word = bool(named.before) and source == _default_of(named) and not is_marked
                yield PossibleSource(source, named.language, may_be_word)

    def _closest(self, own: CodeInPath, language: str) -> Path | None:
        """A file without a code, such as values/strings.xml or app.arb, is in English."""
        candidates: list[tuple[float, Path]] = []
        for code in self._codes_in(own.folder).get((own.before, own.after), ()):
            file = own.folder.joinpath(own.before + code + own.after, *own.rest)
            if (score := own._replace(code=code).closeness_to(language)) and file.is_file():
                candidates.append((score, file))
        if own.before and closeness(language, _DEFAULT_LANGUAGE) and _default_of(own).is_file():
            candidates.append((_CLOSENESS_OF_DEFAULT, _default_of(own)))
        return max(candidates)[1] if candidates else None

    def _codes_in(self, folder: Path) -> dict[tuple[str, str], list[str]]:
        if folder not in self._codes:
            codes = self._codes[folder] = {}
            for entry in folder.iterdir():
                for named in codes_in(Path(entry.name)):
                    codes.setdefault((named.before, named.after), []).append(named.code)
        return self._codes[folder]


def _default_of(named: CodeInPath) -> Path:
    return named.folder.joinpath(named.before[:-1] + named.after, *named.rest)
