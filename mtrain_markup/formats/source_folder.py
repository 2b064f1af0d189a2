"""Which files of a folder are sources to translate."""

import logging
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.format import XML_SUFFIX, Format, OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.links import PAGE_SUFFIXES
from mtrain_markup.formats.mismatch import reads_as
from mtrain_markup.formats.monolingual.siblings import Siblings, is_index, language_of_folder
from mtrain_markup.formats.table import LINES, LINES_SUFFIX, SUFFIXES, format_of, format_stated, output_name
from mtrain_markup.formats.unread import suffix_of
from mtrain_markup.system import real_path
from mtrain_markup.text.languages import closeness

logger = logging.getLogger(__name__)

_MOST_NAMED = 3
_NO_FORMAT, _OF_SITE = "of no format that is translated", "holding a site's settings or data"
_OF_MESSAGES = frozenset({"i18n", "l10n", "lang", "locale", "locales", "_locales", "translations"})


class SourceFolder:
    """Tells the files to translate from all else, such as the translations that earlier runs put there."""

    def __init__(
        self, root: Path, output: Path, language: str, stated_format: str | None, others: Collection[Path] = ()
    ) -> None:
        """`others` are the real paths of more outputs."""
        self._others = others
        self._root, self._output, self._language, self._stated_format = root, real_path(output), language, stated_format
        self._siblings = Siblings()
        self._passed_over: dict[str, list[Path]] = {}

    def sources(self) -> list[Path]:
        return list(self._files_in(self._root))

    def untranslated(self) -> list[Path]:
        """The files that are neither sources nor translations, such as pictures."""
        self.sources()
        return [path for objection in (_NO_FORMAT, _OF_SITE) for path in self._passed_over.get(objection, ())]

    def files(self) -> list[Path]:
        """The sources, of which there must be one. A message names the other files."""
        files = self.sources()
        for objection, others in self._passed_over.items():
            names = ", ".join(str(each.relative_to(self._root)) for each in others[:_MOST_NAMED])
            more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
            logger.info("%s: passed over %s%s, %s.", self._root, names, more, objection)
        if not files:
            raise InputError(f"{self._root} holds no file to translate. Those are named {', '.join(SUFFIXES)}.")
        return files

    def _files_in(self, folder: Path) -> Iterator[Path]:
        for path in _visible(folder):
            if (real := real_path(path)) == self._output or real in self._others:
                continue
            if path.is_dir() and self._holds_translations(path):
                self._passed_over.setdefault("holding translations of the other files", []).append(path)
            elif path.is_dir():
                yield from self._files_in(path)
            elif objection := self._objection(path):
                self._passed_over.setdefault(objection, []).append(path)
            else:
                yield path

    def _holds_translations(self, folder: Path) -> bool:
        """Whether a folder such as docs/de repeats the files around it, unlike docs/it about computers."""
        language = language_of_folder(folder.name)
        if language:
            is_suspect = not closeness(language, self._language)
        else:  # as docs/german is, while docs/french is being written
            is_suspect = real_path(folder.parent) == self._output.parent and not language_of_folder(self._output.name)
        own = _texts_below(folder) if is_suspect else set()
        for origin in dict.fromkeys((folder.parent, self._root)) if own else ():
            beside = {output_name(path.name, None) for path in _visible(origin) if _is_text(path)}
            repeated = {name for name in own if name in beside or (origin / name).is_file()}
            if repeated == own and beside and beside <= own:
                return True
            if language and 2 * len(repeated) > len(own):
                return not all(map(is_index, repeated)) or self._is_in(language, folder, own)
        return False

    def _is_in(self, language: str, folder: Path, names: Collection[Path]) -> bool:
        return reads_as(" ".join(_beginning_of(folder / name) for name in names), language, self._language)

    def _objection(self, file: Path) -> str | None:
        """In a folder, a stated format chooses the files."""
        suffix, stated = suffix_of(file), (self._stated_format or "").partition(":")[0]
        try:
            found = format_of(Input(file)) if suffix in SUFFIXES else None
        except InputError:
            return None  # translating it gives the cause, and the other files go on
        chosen = format_stated(stated) if stated else None
        if chosen and chosen.is_vocabulary and not found and suffix == XML_SUFFIX:
            found = chosen
        if stated and stated != (found.name.lower() if found else LINES):
            return "of another format than --format says"
        if not (found or suffix == LINES_SUFFIX or stated):
            return _NO_FORMAT
        if not stated and (not found or found.kind == "keyed") and self._is_data_of_site(file):
            return _OF_SITE
        if found and found.is_monolingual and self._is_translation(file, found):
            return "named for another language"
        if found and not found.has_text(Input(file)):
            return "without strings to translate"
        return None

    def _is_data_of_site(self, file: Path) -> bool:
        """Beside the pages of a site, a file such as _category_.json or robots.txt is read by a program."""
        if not self._has_markdown or _OF_MESSAGES.intersection(file.parts) or closeness(file.stem, self._language):
            return False
        from mtrain_markup.formats.markdown.dialects import dialect_at  # slow to import

        # Where the configuration itself lies, only the pages of a folder below belong to the site.
        return file.stem in ("_category_", "_meta") or dialect_at(file.parent / "docs/page.md").is_known

    @cached_property
    def _has_markdown(self) -> bool:
        return any(path.suffix in PAGE_SUFFIXES for path in self._root.rglob("*.m*"))

    def _is_translation(self, file: Path, found: Format) -> bool:
        """Where the code in a name could be a word, as in user-id.md beside user.md, the content decides."""
        for origin in self._siblings.sources_of(file, self._language):
            if not origin.may_be_word:
                return True
            if found.kind == "keyed" and _share_keys(found, origin.source, file):
                return True
            if found.kind == "page" and reads_as(_beginning_of(file), origin.language, self._language):
                return True
        return False


def _visible(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and (path.is_file() or (path.is_dir() and not path.is_symlink())):
            yield path


def _is_text(path: Path) -> bool:
    return suffix_of(path) in SUFFIXES and path.is_file()


def _texts_below(folder: Path) -> set[Path]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if _is_text(path))
    return {name for name in names if not any(part.startswith(".") for part in name.parts)}


def _beginning_of(file: Path) -> str:
    return Input(file).beginning_as_xml


def _share_keys(found: Format, source: Path, other: Path) -> bool:
    """Whether most keys of the other file are the source's. Any two files may share one such as `title`."""
    try:
        own = found.open(Input(other), None, OpenOptions()).entries()
        keys = {entry.unit for entry in found.open(Input(source), None, OpenOptions()).entries()}
    except InputError:
        return False
    return 2 * sum(entry.unit in keys for entry in own) > len(own) or not own
