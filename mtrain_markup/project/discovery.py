"""Finding a repository's source files and target languages, by the names that platforms give them."""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.format import Format
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.siblings import CodeInPath, codes_in, is_index
from mtrain_markup.formats.table import LINES_SUFFIX, SUFFIXES, format_of, output_name
from mtrain_markup.formats.unread import suffix_of
from mtrain_markup.project.project_file import code_style_of, spelled
from mtrain_markup.project.settings import CODE, LANG, FileSet
from mtrain_markup.text.languages import closeness
from mtrain_markup.text.plurals import is_known_language

_NOT_OURS = frozenset(
    {"node_modules", "bower_components", "vendor", "third_party", "Pods", "site-packages", "venv", "__pycache__"}
    | {"build", "dist", "target", "out", "obj", "_build", "_site", "test", "tests", "__tests__", "fixtures", "testdata"}
)
_WITHOUT_LANGUAGE = "whose names have no language"


@dataclass
class Findings:
    """`files` has the languages that were found for each set. `passed_over` has paths by the reason."""

    files: list[tuple[FileSet, list[str]]] = field(default_factory=list)
    passed_over: defaultdict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))

    @property
    def languages(self) -> list[str]:
        return sorted({language for _, own in self.files for language in own})


def discover(root: Path, source_language: str) -> Findings:
    """Paths are given from the root."""
    return _Search(root, source_language).findings


class _Search:
    def __init__(self, root: Path, language: str) -> None:
        self._root, self._language, self.findings = root, language, Findings()
        self._formats = dict(self._readable(self._walk()))
        # For each path with {lang} in place of a code, the files that it stands for, by their codes.
        self._variants = defaultdict[str, dict[str, Path]](dict)
        for path in self._formats:
            for pattern, named in _patterns_of(path):
                self._variants[pattern][named.code] = path
        self._claimed: set[Path] = set()
        sets: dict[tuple[str, str], set[str]] = {}
        for path, kind in self._formats.items():
            if (languages := kind.languages_in(Input(root / path))) is not None:
                self.findings.files.append((FileSet(path.as_posix(), path.as_posix()), list(languages)))
                self._claimed.add(path)
        for path in sorted(self._formats, key=lambda path: (not self._formats[path].is_template(path), path)):
            if path not in self._claimed and (found := self._as_source(path)):
                source, target, pattern = found
                sets.setdefault((source, target), set()).update(self._variants[pattern])
                self._claimed.update([path, *self._variants[pattern].values()])
        for pattern, files in list(self._variants.items()):
            if files and all(self._stands_alone(path) for path in files.values()):
                sets[pattern, pattern] = set(files)
                self._claimed.update(files.values())
        sets = self._gathered(sets)
        folders = {Path(source): target for source, target in sets if (root / source).is_dir()}
        for (source, target), codes in sets.items():
            if not any(_takes(folder, own, Path(source)) for folder, own in folders.items()):
                self.findings.files.append(self._file_set(source, target, codes))
        targets = re.compile("|".join(re.escape(t).replace(re.escape(LANG), "[^/]+") + "/" for _, t in sets) or "(?!)")
        for path in self._formats:
            if path not in self._claimed and not (
                targets.match(path.as_posix()) or any(_takes(*each, path) for each in folders.items())
            ):
                self.findings.passed_over[_WITHOUT_LANGUAGE].append(path)

    def _gathered(self, sets: dict[tuple[str, str], set[str]]) -> dict[tuple[str, str], set[str]]:
        """Pages that each have their translations beside them, as in `a.de.md`, become one folder."""
        alike = defaultdict[tuple[str, str], list[tuple[str, str]]](list)
        for source, target in sets:
            path, found = Path(source), self._formats.get(Path(source))
            if (
                found
                and found.kind == "page"
                and path.parent.name
                and target.startswith(source.removesuffix(path.suffix))
            ):
                alike[path.parts[0], "*" + Path(target).name.removeprefix(path.stem)].append((source, target))
        for (_, name), pages in alike.items():
            if len(pages) > 1:
                folder = Path(os.path.commonpath([source for source, _ in pages]))
                sets[folder.as_posix(), (folder / name).as_posix()] = {
                    code for page in pages for code in sets.pop(page)
                }
        return sets

    def _walk(self) -> Iterator[Path]:
        for folder, folders, names in os.walk(self._root):
            here = Path(folder).relative_to(self._root)
            foreign = sorted(_NOT_OURS.intersection(folders))
            self.findings.passed_over["as tests, builds or other people's code"] += (here / name for name in foreign)
            folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in foreign)
            yield from (here / name for name in sorted(names) if not name.startswith("."))

    def _readable(self, paths: Iterable[Path]) -> Iterator[tuple[Path, Format]]:
        for path in paths:
            file, suffix = self._root / path, suffix_of(path)
            if suffix in SUFFIXES and suffix != LINES_SUFFIX and file.is_file() and not file.is_symlink():
                try:
                    if found := format_of(Input(file)):
                        yield path, found
                except InputError:
                    self.findings.passed_over["which cannot be read"].append(path)

    def _as_source(self, path: Path) -> tuple[str, str, str] | None:
        """The source and the target for the project file, and the pattern of this file's translations."""
        found, name = self._formats[path], path.as_posix()
        if found.is_template(path):
            pattern = self._beside_template(path)
            return name, pattern, pattern
        for pattern, named in _patterns_of(path):
            rank = self._rank(named.code)
            is_best = rank == max(map(self._rank, self._variants[pattern]))
            # A bilingual file for another region, such as en_CA.po, is a translation.
            if is_best and rank > (0 if found.is_monolingual else 1) and found.has_text(Input(self._root / path)):
                if not named.rest or named.before or not found.is_monolingual:
                    return name, pattern, pattern
                folder = named.folder / (named.code + named.after)
                return folder.as_posix(), (named.folder / (LANG + named.after)).as_posix(), pattern
        if any(_patterns_of(path, nearest=2)):
            return None
        return self._as_default(path, found)

    def _rank(self, code: str) -> int:
        """3 for the source language itself, 2 for it in its usual region, such as en-US or de-DE, and 1 in another."""
        language = _language_of(code)
        is_usual = language.rpartition("-")[2] in ("US", self._language.upper())
        return {3: 3, 2: 2 if is_usual else 1}.get(closeness(language, self._language), 0)

    def _as_default(self, path: Path, found: Format) -> tuple[str, str, str] | None:
        """A file whose name has no language is a source if it has translations, or if its platform says so."""
        parts = {"folder": path.parent.as_posix(), "stem": path.stem, "suffix": path.suffix, "lang": LANG}
        shapes = [found.translated_name, *(f"{{folder}}/{{stem}}{joint}{{lang}}{{suffix}}" for joint in "._-")]
        if path.parent.name == "Base.lproj":  # Xcode's folder for the language that an app is written in
            pattern = (path.parent.with_name(f"{LANG}.lproj") / path.name).as_posix()
            is_replaced = any(closeness(_language_of(code), self._language) > 1 for code in self._variants[pattern])
            return None if is_replaced or found.kind != "keyed" else (path.as_posix(), pattern, pattern)
        for pattern in (Path(shape.format(**parts)).as_posix() for shape in shapes if shape):
            is_usual = bool(found.translated_name) and (
                not found.stem or (path.stem == found.stem and "-" not in path.parent.name)
            )
            # As user-id.md is beside user.md, a page with a code after a hyphen may be about something else.
            least = 2 if found.kind == "page" and f".{LANG}" not in pattern else 1
            if (len(self._variants[pattern]) >= least or is_usual) and found.has_text(Input(self._root / path)):
                return path.as_posix(), pattern, pattern
        for folder in path.parents[:-1] if found.kind == "page" and not is_index(path) else ():
            if self._variants.get(pattern := (folder / LANG / path.relative_to(folder)).as_posix()):
                return folder.as_posix(), (folder / LANG).as_posix(), pattern
        return None

    def _beside_template(self, template: Path) -> str:
        """The pattern of the files near a template that are named for it or only for their language."""
        own, near = output_name(template, None), (template.parent, template.parent.parent)
        counts = Counter[tuple[bool, str]]()
        for pattern, files in self._variants.items():
            path = Path(pattern)
            is_named = own.stem in path.name or own.stem in path.parts
            is_near = near[is_named] in path.parents or template.parent in path.parents
            if is_near and path.suffix == own.suffix and (is_named or path.stem == LANG):
                counts[is_named, pattern] = len(set(files.values()) - self._claimed)
        best = max(+counts, key=lambda each: (each[0], counts[each]), default=None)
        has_rivals = any(
            each != template and each.parent == template.parent and each.suffix == template.suffix
            for each in self._formats
        )
        usual = template.parent / LANG / own.name if has_rivals else own.with_stem(LANG)
        return best[1] if best else usual.as_posix()

    def _stands_alone(self, path: Path) -> bool:
        """Whether it is a bilingual file without a template, which is kept up to date in place."""
        return path not in self._claimed and self._formats[path].kind == "bilingual"

    def _file_set(self, source: str, target: str, codes: Iterable[str]) -> tuple[FileSet, list[str]]:
        spellings = {_language_of(code): code for code in sorted(codes)}
        spellings = {
            each: code
            for each, code in spellings.items()
            if closeness(each, self._language) < 3 and target.replace(LANG, code) != source
        }
        style = code_style_of(self._root / source)
        unusual = {language: code for language, code in spellings.items() if spelled(language, style) != code}
        return FileSet(source, target, spellings=unusual), list(spellings)


def _takes(folder: Path, target: str, path: Path) -> bool:
    """Whether a source folder with this target has the file among its sources."""
    return folder in path.parents and ("*" not in target or path.suffix == Path(target).suffix)


def _patterns_of(path: Path, nearest: int | None = None) -> Iterator[tuple[str, CodeInPath]]:
    """The path with {lang} for each code in it, nearest to the file first. A code ends its name or its stem."""
    for index in list(reversed(range(len(path.parts))))[:nearest]:
        folder, name, rest = Path(*path.parts[:index]), path.parts[index], path.parts[index + 1 :]
        for named in codes_in(Path(name)):
            is_last = not named.after or (named.after.startswith(".") and (not rest or "." not in named.after[1:]))
            is_whole = not named.before or (named.before[-1] in "._-" and not named.before.endswith("b+"))
            is_suffix = not rest and not named.after
            if (
                is_last
                and is_whole
                and not is_suffix
                and CODE.fullmatch(named.language)
                and is_known_language(named.language)
            ):
                yield (
                    Path(folder, named.before + LANG + named.after, *rest).as_posix(),
                    named._replace(folder=folder, rest=rest),
                )
                break


def _language_of(code: str) -> str:
    """The usual spelling, such as pt-BR for pt_br or pt-rBR."""
    first, *others = re.split("[-_]", CodeInPath(Path(), "", code, "", ()).language)
    return "-".join([first, *(each.title() if len(each) == 4 else each.upper() for each in others)])


def project_text(source: str, targets: Sequence[str], files: Iterable[FileSet]) -> str:
    """A project file. JSON's strings and lists are TOML's too."""

    def quoted(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    lines = [f"source = {quoted(source)}", f"targets = {quoted(list(targets))}"]
    for each in files:
        lines += ["", "[[files]]", f"source = {quoted(each.source)}", f"target = {quoted(each.target)}"]
        if own := [f"{quoted(code)} = {quoted(name)}" for code, name in each.spellings.items() if code in targets]:
            lines.append(f"lang = {{ {', '.join(own)} }}")
    return "\n".join([*lines, ""])
