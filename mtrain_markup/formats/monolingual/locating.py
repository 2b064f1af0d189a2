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


class Named(NamedTuple):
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


def codes_in(path: Path) -> Iterator[Named]:
    """Whatever could be one, nearest to the file first."""
    parts = path.parts
    for index in reversed(range(max(0, len(parts) - _NEAREST_PARTS), len(parts))):
        name = parts[index]
        for match in _CODE.finditer(name):
            yield Named(Path(*parts[:index]), name[: match.start()], match[1], name[match.end(1) :], parts[index + 1 :])


def closeness_of(path: Path, language: str) -> int:
    return max((named.closeness_to(language) for named in codes_in(path)), default=0)


def counterpart(path: Path, language: str, wanted: str) -> Path | None:
    """For a file whose path names `language`, the one that is named alike for the `wanted` language."""
    found = (_sibling(named, wanted) for named in codes_in(path) if named.closeness_to(language))
    return next((each for each in found if each and each != path), None)


def is_translation(path: Path, source_language: str) -> bool:
    """Whether the path names another language, and a file is named alike for the source language."""
    codes = [] if closeness_of(path, source_language) else codes_in(path)
    return any(is_known_language(named.language) and _sibling(named, source_language) for named in codes)


def _sibling(own: Named, language: str) -> Path | None:
    """The closest. A file without a code, such as values/strings.xml or app.arb, is in English."""
    candidates: list[tuple[float, Path]] = []
    for entry in own.folder.iterdir():
        code = entry.name.removeprefix(own.before).removesuffix(own.after)
        is_alike = entry.name == own.before + code + own.after and (match := _CODE.match(code)) and match[1] == code
        if is_alike and (file := entry.joinpath(*own.rest)).is_file():
            candidates.append((own._replace(code=code).closeness_to(language), file))
    if own.before and closeness(language, _DEFAULT_LANGUAGE) and _default_of(own).is_file():
        candidates.append((_CLOSENESS_OF_DEFAULT, _default_of(own)))
    return max(candidates)[1] if any(score for score, _ in candidates) else None


def _default_of(named: Named) -> Path:
    return named.folder.joinpath(named.before[:-1] + named.after, *named.rest)
