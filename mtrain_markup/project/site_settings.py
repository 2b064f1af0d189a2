"""The words in a site's settings, such as the titles of its navigation. They are named, and not translated."""

import re
from collections.abc import Iterator
from pathlib import Path

from mtrain_markup.formats.links import absolute, folders_above, is_there
from mtrain_markup.formats.markdown.dialects import mkdocs
from mtrain_markup.formats.markdown.dialects.base import text_of
from mtrain_markup.project.notices import Notice
from mtrain_markup.system import from_here

_AROUND = (*mkdocs.CONFIGURATIONS, "_toc.yml", "sidebars.js", "sidebars.ts", "sidebars.json")
_NAVIGATION = re.compile(r"_category_\.\w+|_meta\.\w+|\.pages|\.nav\.yml")
_TITLE = re.compile(
    r"""^(?![ \t]*(?:\#|//)) (?: .{0,200}? (?:label|title|caption|description|site_name)["']?[ ]*[:=][ ]*["']?[^\W\d_]
                              | [ \t]* [-{] [ ]*["']? (?![a-z])[^\W\d_] [^:=\n]* [:=] )""",
    re.VERBOSE | re.MULTILINE,
)
_ABBREVIATION = re.compile(r"^\*\[[^\]\n]+\] ?: *\S", re.MULTILINE)
_MOST_NAMED = 10


def snippet_folders(page: Path) -> list[Path]:
    return [folder for path in _settings_above(page) for folder in mkdocs.snippet_folders(path)]


def words_around(root: Path) -> Iterator[Notice]:
    """Those in the settings that lie above the folder of pages, and in what these add to every page."""
    for path in _settings_above(root / "index.md"):
        if path.parent != absolute(root):
            yield from _titles_in(from_here(path))
        for appended in mkdocs.appended_files(path):
            yield from _named(from_here(appended), _ABBREVIATION, "these abbreviations, which every page gets,")


def words_in(path: Path) -> Iterator[Notice]:
    if path.name in _AROUND or _NAVIGATION.fullmatch(path.name):
        yield from _titles_in(path)


def _settings_above(page: Path) -> list[Path]:
    found = ([folder / name for name in _AROUND if is_there(folder / name)] for folder in folders_above(page))
    return next(filter(None, found), [])


def _titles_in(path: Path) -> Iterator[Notice]:
    return _named(path, _TITLE, "the titles of this navigation")


def _named(path: Path, pattern: re.Pattern[str], what: str) -> Iterator[Notice]:
    text = text_of(path)
    if lines := [str(text.count("\n", 0, each.end()) + 1) for each in pattern.finditer(text)]:
        more = f" and {len(lines) - _MOST_NAMED} more" if len(lines) > _MOST_NAMED else ""
        place = f"{path}, line {', '.join(lines[:_MOST_NAMED])}{more}"
        yield Notice(f"{place}: {what} are left untranslated.", prose=len(lines))
