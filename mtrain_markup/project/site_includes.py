"""The text that a page takes from elsewhere. It leads to a translation if there is one, and is named otherwise.

Only the files that the user has listed go to an engine, so nothing is translated just because a page includes it.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.formats import left_prose
from mtrain_markup.formats.includes import Include, base_of, generated_in, includes_in, is_included_file
from mtrain_markup.formats.links import PAGE_SUFFIXES, SiteLink, absolute
from mtrain_markup.formats.markdown.anchors import Anchors
from mtrain_markup.formats.markdown.blocks import MarkdownPage, parse_page
from mtrain_markup.formats.markdown.dialects import dialect_at, mkdocs
from mtrain_markup.formats.markdown.dialects.base import text_of
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.project.notices import Notice
from mtrain_markup.project.site_settings import snippet_folders
from mtrain_markup.project.update import FileUpdate
from mtrain_markup.system import from_here

_OF_PROSE = (*PAGE_SUFFIXES, ".rst", ".html", ".txt", ".inc", "")
_FENCE_OF_CODE = re.compile(r"[ \t>]*(?:`{3,}|~{3,})(?!.*\{(?:include|eval-rst|auto))")


class Inclusion(NamedTuple):
    """The translated page is to name the file by `path`. It then shows the `translation`, or else the `original`."""

    include: Include
    original: Path
    path: str
    translation: Path | None
    notice: Notice | None


def inclusions(update: FileUpdate, page: MarkdownPage, run: Mapping[Path, FileUpdate]) -> Iterator[Inclusion]:
    """`run` has the pages of this run by their sources."""
    plan = update.plan
    assert plan.source and plan.source.path
    source, language = absolute(plan.source.path), plan.options.languages[1]
    target = absolute(plan.pair.target or source)
    for include, base in found_includes(page.file.text, source):
        original, here = absolute(base / include.path), _base_for(target, source, base, update)
        seen, is_shown = absolute(here / include.path), not _is_in_code(page, include.start)
        found = _translation_of(original, seen, run, language) if is_shown else None
        place = f"{plan.pair.source_name}, line {page.file.line_at(include.start)}: {include.path}"
        fits = found and not include.by_lines and all(marker in found[1] for marker in include.markers)
        # Snippets takes nothing from outside its folder.
        if found and (found[0] == seen or (fits and (here in found[0].parents or not include.is_rooted))):
            advice = "is included in part, by lines or words that its translation may have changed. Check that part."
            notice = None if fits else Notice(f"{place} {advice}", 1)
            yield Inclusion(include, original, _way(include, here, found[0]), found[0], notice)
            continue
        root = plan.pair.folders and absolute(plan.pair.folders[0])
        is_lost = root and root not in original.parents and not (include.is_rooted or is_included_file(seen))
        path = _way(include, here, original) if is_lost else include.path
        if found:
            remedy = f"Its translation, {found[0].name}, cannot be included in the same way."
        else:
            remedy = f"Translate it to {_beside(original, language).name} beside it, and the page will show that."
        is_prose = is_shown and _has_prose(original)
        notice = Notice(f"{place} is included, and shows untranslated. {remedy}", prose=1) if is_prose else None
        yield Inclusion(include, original, path, None, notice)


def generated_text(update: FileUpdate, page: MarkdownPage) -> Iterator[Notice]:
    found = generated_in(page.file.text, has_mkdocstrings=page.dialect.name == mkdocs.DIALECT.name)
    if names := {page.file.line_at(offset): name for offset, name in found if not _is_in_code(page, offset)}:
        first, *others = names.values()
        yield Notice(
            f"{update.plan.pair.source_name}, line {', '.join(map(str, names))}: the documentation of {first}"
            f"{f' (and {len(others)} more)' if others else ''} is left untranslated: it is generated from code.",
            prose=len(names),
        )


def lost_headings(
    inclusion: Inclusion, page: Path, links: Sequence[SiteLink], run: Mapping[Path, FileUpdate]
) -> Iterator[Notice]:
    """Names the links to the page that find their heading in what it includes, but not in the translation of that."""
    if not (links and inclusion.translation):
        return
    update, name = run.get(inclusion.original), from_here(inclusion.translation)
    translated = update.content.decode(errors="replace") if update and update.content else text_of(name)
    ours, theirs = (
        Anchors(parse_page(TextFile(str(name), text), dialect_at(page)))
        for text in (text_of(inclusion.original), translated)
    )
    for fragment in sorted({link.fragment for link in links if ours.serves(link) and not theirs.serves(link)}):
        yield Notice(
            f"{name}: the link to {page.name}#{fragment} finds no heading in this file, which that page includes. "
            "Give the heading the source's id, or correct the link.",
            1,
        )


def found_includes(text: str, page: Path) -> Iterator[tuple[Include, Path]]:
    """Each include that finds a file, with the folder from which it does. The page's path is absolute."""
    includes = list(includes_in(text))
    folders = snippet_folders(page) if includes else []
    return ((each, base) for each in includes if (base := base_of(each, page, folders)))


def _base_for(target: Path, source: Path, base: Path, update: FileUpdate) -> Path:
    """Where the path starts in the translation: at the same root if that lies below it, or else as far up."""
    root = absolute(update.plan.pair.folders[0]) if update.plan.pair.folders else source.parent
    if not base.is_relative_to(root) and (base in target.parents or base not in source.parents):
        return base
    return absolute(target.parent / os.path.relpath(base, source.parent))


def _translation_of(
    original: Path, seen: Path, run: Mapping[Path, FileUpdate], language: str
) -> tuple[Path, str] | None:
    """Its path and its text. The translated page finds `seen` by the source's path."""
    if (update := run.get(original)) and update.plan.pair.target and update.content:
        return absolute(update.plan.pair.target), update.content.decode(errors="replace")
    own = text_of(original) if original.suffix.lower() in _OF_PROSE else ""
    for path in (_beside(seen, language), _beside(original, language), seen) if own else ():
        if (text := text_of(path)) and text != own:
            return path, text
    return None


def _beside(path: Path, language: str) -> Path:
    return path.with_name(f"{path.stem}.{language}{path.suffix}")


def _way(include: Include, start: Path, file: Path) -> str:
    if absolute(start / include.path) == file:
        return include.path
    way = Path(os.path.relpath(file, start)).as_posix()
    return f"./{way}" if include.path.startswith(".") and not way.startswith("../") else way


def _is_in_code(page: MarkdownPage, offset: int) -> bool:
    text = page.file.text
    return any(start < offset <= end and _FENCE_OF_CODE.match(text, start) for start, end in page.code)


def _has_prose(path: Path) -> bool:
    text = text_of(path) if path.suffix.lower() in _OF_PROSE else ""
    return any(left_prose.in_lines(text, 0, len(text), "")) or (path.suffix in PAGE_SUFFIXES and text[:1].isalpha())
