"""A project: which file is translated into which, for each language. No path of it may lead out of its folder."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from mtrain_markup import system
from mtrain_markup.errors import InputError
from mtrain_markup.formats.documents import is_document
from mtrain_markup.formats.format import CodeStyle
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.record import RECORD_FOLDER, RECORD_SUFFIX, hidden_record_of, names_in
from mtrain_markup.formats.source_folder import SourceFolder
from mtrain_markup.formats.table import LINES_SUFFIX, format_of, output_name
from mtrain_markup.formats.xml_documents.settings import with_rules_at
from mtrain_markup.project.files import FilePair, Snapshot
from mtrain_markup.project.settings import LANG, FileSet, read_settings
from mtrain_markup.text.languages import closeness

PROJECT_FILE = "mtrain-markup.toml"

_STEM = "*"  # in the target of a folder, as in docs/*.{lang}.md


class Project:
    """A project file that has been read. Its paths are given from the working folder."""

    def __init__(self, path: Path) -> None:
        self.path, self.root, self.settings = path, path.parent, read_settings(path)
        self._real_root = system.real_path(self.root)
        self._sources: dict[int, list[Path]] = {}
        self._styles: dict[int, CodeStyle] = {}

    @classmethod
    def around(cls, folder: Path) -> "Project | None":
        """The project in this folder, or in the nearest one above it within the same repository."""
        for each in (real := system.real_path(folder), *real.parents):
            if (each / PROJECT_FILE).is_file():
                return cls(system.from_here(each) / PROJECT_FILE)
            if (each / ".git").exists():
                break
        return None

    @classmethod
    def here(cls, remedy: str = "") -> "Project":
        if project := cls.around(Path()):
            return project
        raise InputError(f"There is no {PROJECT_FILE} here or above. Make one with 'mtrain-markup init'{remedy}.")

    def languages(self, chosen: Sequence[str] = ()) -> list[str]:
        """The chosen target languages as the project file spells them, or else all."""
        targets = {code.lower().replace("_", "-"): code for code in self.settings.targets}
        for code in chosen:
            if code.lower().replace("_", "-") not in targets:
                raise InputError(f"{code} is not among the targets in {self.path}: {', '.join(targets.values())}.")
        return list(dict.fromkeys(targets[code.lower().replace("_", "-")] for code in chosen) or targets.values())

    def record_of(self, language: str) -> Path:
        name = f"{RECORD_FOLDER}/{language}{RECORD_SUFFIX}"
        if (self.root / name).is_symlink() or (self.root / RECORD_FOLDER).is_symlink():
            raise InputError(f"{self.root / name} is a link, which a record may not be. Put the file itself there.")
        return self.root / name

    def files_for(self, paths: Mapping[str, str], language: str) -> list[Path]:
        """The terms or the memories of a language. One whose name has {lang} need not exist for every language."""
        found = []
        for name, place in paths.items():
            path = self._inside(self.root / name.replace(LANG, language), place)
            if path.exists():
                found.append(path)
                for each in path.rglob("*"):
                    self._inside(each, place)
            elif LANG not in name:
                raise InputError(f"{place}: there is no file {path}. Correct the name, or remove it.")
        return found

    def pairs(self, language: str) -> list[FilePair]:
        """The language's files, followed by those that only its record still knows."""
        record, pairs = self.record_of(language), dict[str, FilePair]()
        for files in self.settings.files:
            for source, target in self._paths(files, language):
                name = self._name_of(self._inside(target, files.place))
                if name in pairs:
                    raise InputError(
                        f"{files.place}: both {pairs[name].source} and {source} would be translated into {target}. "
                        "Give each a target of its own."
                    )
                roots = self.root / files.source, _folder_of(self._target_of(files, language))
                pair = FilePair(source, target, record, name, files.skip, stated_format=self._format_of(files))
                pairs[name] = replace(pair, folders=roots) if roots[0] in source.parents else pair
        self._refuse_replacing(list(pairs.values()), language)
        gone = [self._gone_pair(name, language) for name in sorted(names_in(record) - pairs.keys())]
        return [*pairs.values(), *filter(None, gone)]

    def _format_of(self, files: FileSet) -> str | None:
        return files.format and with_rules_at(files.format, lambda path: self._inside(self.root / path, files.place))

    def all_files(self) -> list[Path]:
        """Every file that a run may read or write, and that no report may replace."""
        files = [self.path]
        for language in self.settings.targets:
            files += self.files_for({**self.settings.terms, **self.settings.memory}, language)
            paths = (path for pair in self.pairs(language) for path in (pair.source, pair.target, pair.record))
            files += (path for path in paths if isinstance(path, Path))
        return files

    def owner_of(self, target: Path, language: str | None) -> tuple[str, FilePair] | None:
        """The language and the pair that have this file as their target. A given language must be close to it."""
        real = system.real_path(target)
        for code in sorted(self.settings.targets, key=lambda code: -closeness(code, language or code)):
            for files in self.settings.files if closeness(code, language or code) else ():
                own = system.real_path(self._target_of(files, code))
                if own == real or _folder_of(own) in real.parents:
                    for source, path in self._paths(files, code):
                        if path.name == real.name and system.real_path(path) == real:
                            name = self._name_of(path)
                            return code, FilePair(
                                source,
                                target,
                                self.record_of(code),
                                name,
                                files.skip,
                                stated_format=self._format_of(files),
                            )
        return None

    def _paths(self, files: FileSet, language: str) -> Iterator[tuple[Path, Path]]:
        target = self._inside(self._target_of(files, language), files.place)
        source = target if files.source == files.target else self._inside(self.root / files.source, files.place)
        if not source.exists() and LANG in files.source:  # Without a template, a language cannot be begun.
            return
        if not source.exists():
            raise InputError(
                f"{files.place}: there is no file or folder {source}. Correct the name, or remove the table."
            )
        if not source.is_dir():
            if _STEM in target.name:
                raise InputError(f"{files.place}: {_STEM} is for the files of a folder, but {source} is one file.")
            if target.is_dir():
                raise InputError(f"{files.place}: {target} is a folder, but its source is a file. Name the file in it.")
            yield source, target
        elif target.is_file():
            raise InputError(f"{files.place}: {target} is a file, but its source is a folder. Name a folder.")
        else:
            for each in self._sources_in(files, source):
                if path := _translation_of(each.relative_to(source), target):
                    yield each, path

    def _sources_in(self, files: FileSet, folder: Path) -> list[Path]:
        """Line files count only if the table says so, since most that a folder holds are for programs."""
        if id(files) not in self._sources or LANG in files.source:
            others = (each for each in self.settings.files if each.source != each.target)
            outputs = [self._target_of(each, code) for each in others for code in self.settings.targets]
            excluded = {system.real_path(path) for path in outputs}
            named = [path for path in outputs if _STEM in path.name]
            found = SourceFolder(
                folder, self.root / files.target, self.settings.source, files.format, excluded
            ).sources()
            self._sources[id(files)] = [
                self._inside(path, files.place)
                for path in found
                if (files.format or path.suffix != LINES_SUFFIX)
                and not any(own.parent in path.parents and fnmatchcase(path.name, own.name) for own in named)
                and not any(_is_below(path.relative_to(folder), pattern) for pattern in files.exclude)
            ]
        return self._sources[id(files)]

    def _target_of(self, files: FileSet, language: str) -> Path:
        spelling = files.spellings.get(language)
        if not spelling and not language.isalpha():
            if id(files) not in self._styles:
                self._styles[id(files)] = code_style_of(self.root / files.source, files.format)
            spelling = spelled(language, self._styles[id(files)])
        return self.root / files.target.replace(LANG, spelling or language)

    def _gone_pair(self, name: str, language: str) -> FilePair | None:
        """A translation goes only if its source's folder is still listed, and has lost the source."""
        record, target = self.record_of(language), self.root / name
        try:
            self._inside(target, "")
        except InputError:
            return None
        for files in self.settings.files:
            own, sources = self._target_of(files, language), self.root / files.source
            is_named = _STEM not in own.name or fnmatchcase(target.name, own.name)
            if sources.is_dir() and is_named and _folder_of(own) in target.parents and ".." not in Path(name).parts:
                near = (sources / target.relative_to(_folder_of(own))).parent.glob("*")
                if not any(_translation_of(each.relative_to(sources), own) == target for each in near):
                    return FilePair(None, target, record, name, stated_format=self._format_of(files))
        return FilePair(None, target, record, name, is_unlisted=True)

    def _refuse_replacing(self, pairs: Sequence[FilePair], language: str) -> None:
        read = [self.path, *(pair.source for pair in pairs if isinstance(pair.source, Path) and not pair.is_in_place)]
        read += self.files_for({**self.settings.terms, **self.settings.memory}, language)
        taken = {system.identity_of(path): path for path in read if path.is_file()}
        for pair in pairs:
            assert pair.target
            if victim := taken.get(system.identity_of(pair.target)):
                raise InputError(f"{self.path}: a translation would replace {victim}. Give it another target.")
            if pair.is_in_place and not is_document(pair.target):
                raise InputError(
                    f"{self.path}: {pair.target} would be replaced by its translation. Give it another target."
                )

    def _name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def _inside(self, path: Path, place: str) -> Path:
        real = system.real_path(path)
        if not real.is_relative_to(self._real_root):
            raise InputError(f"{place}: {path} leads out of the project, to {real}. Keep the file inside the project.")
        if {".git", RECORD_FOLDER} & {part.lower() for part in real.relative_to(self._real_root).parts}:
            raise InputError(f"{place}: {path} is among the files of git or of the record. Name another place.")
        return path


def pair_for(source: Snapshot, output: Path | None, language: str | None) -> FilePair:
    """The pair for `translate`. A target of a project has the project's record, and any other file a hidden one."""
    stated = source.file.stated_format
    if not output or system.is_stream(output) or output.is_dir():
        return FilePair(source, output, stated_format=stated)
    project = Project.around(output.parent)
    if not (project and (owner := project.owner_of(output, language))):
        name = source.path.name if source.path else source.name
        return FilePair(
            source, output, hidden_record_of(system.real_path(output)), name, is_alone=True, stated_format=stated
        )
    pair = owner[1]
    if not (source.path and isinstance(pair.source, Path) and source.path.samefile(pair.source)):
        raise InputError(
            f"{project.path} says that {output} translates {pair.source}. Give -i that file, or -o another."
        )
    return FilePair(source, output, pair.record, pair.name, pair.skip, stated_format=stated or pair.stated_format)


def code_style_of(source: Path, stated_format: str | None = None) -> CodeStyle:
    """How the platform of a file, or of a folder's first file, spells a language."""
    pattern = source.as_posix().replace(LANG, "*")
    files = sorted(source.rglob("*")) if source.is_dir() else [source] if source.exists() else Path().glob(pattern)
    for path in files:
        if path.is_file() and not path.name.startswith("."):
            try:
                if found := format_of(Input(path, stated_format=stated_format)):
                    return found.code_style_of(path)
            except InputError:
                continue
    return "pt-BR"


def spelled(language: str, style: CodeStyle) -> str:
    """Android has a short spelling for a language with a country, and a long one for all others."""
    parts = re.split("[-_]", language)
    if style != "pt-rBR":
        return ("_" if style == "pt_BR" else "-").join(parts)
    if len(parts) == 2 and len(parts[1]) == 2:
        return f"{parts[0]}-r{parts[1].upper()}"
    return "+".join(["b", *parts]) if len(parts) > 1 else language


def _folder_of(target: Path) -> Path:
    return target.parent if _STEM in target.name else target


def _translation_of(source: Path, target: Path) -> Path | None:
    """Where a file of a source folder goes. A target that names the files takes only those with its suffix."""
    path = output_name(_folder_of(target) / source, None)
    if _STEM not in target.name:
        return path
    return path.with_name(target.name.replace(_STEM, path.stem)) if path.suffix == target.suffix else None


def _is_below(path: Path, pattern: str) -> bool:
    return any(fnmatchcase(each.as_posix(), pattern.rstrip("/")) for each in (path, *path.parents[:-1]))
