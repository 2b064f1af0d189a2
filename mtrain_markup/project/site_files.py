"""The files of a site that are not translated, but that its pages need beside them, such as pictures."""

import filecmp
import logging
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from mtrain_markup import system
from mtrain_markup.formats.links import absolute, is_there, links_in
from mtrain_markup.formats.markdown.dialects import dialect_at
from mtrain_markup.formats.source_folder import SourceFolder
from mtrain_markup.project import site_settings
from mtrain_markup.project.files import Snapshot
from mtrain_markup.project.notices import Notice
from mtrain_markup.project.site_includes import found_includes
from mtrain_markup.project.update import FileUpdate

logger = logging.getLogger(__name__)

_FILE_NAME = re.compile(r"""[^\s/\\"'`()<>\[\]|#?=:,;{}]+""")
_REFERRING = (".css", ".scss", ".js", ".jsx", ".tsx", ".vue", ".svg")  # These name further files.
_GENERATED = frozenset({"node_modules", "site", "_site", "_build", "build", "dist", "cache", "__pycache__", "venv"})
# Another hidden file is copied only if a page shows it, since one such as .env may hold secrets.
_HIDDEN = (".pages", ".nav.yml", ".meta.yml", ".authors.yml", ".nojekyll", ".gitbook", ".snippets", ".vitepress")
_SECRET = re.compile(r"(?:^|/)(?:\.git/|\.env(?!.*(?:example|sample|template)$))")
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|mp4|webm)\Z", re.IGNORECASE)
_PAGES = (".rst", ".adoc", ".asciidoc", ".ipynb", ".qmd", ".rmd", ".org", ".mdoc", ".astro")
_MOST_NAMED = 5


def copy_site_files(updates: Sequence[FileUpdate], language: str) -> list[tuple[FileUpdate, Notice]]:
    """Completes each folder in which a page has changed. `language` is the source's.

    A folder's notices are given with its first page.
    """
    folders = defaultdict[tuple[Path, Path], list[FileUpdate]](list)
    for update in updates:
        if update.plan.pair.folders and update.plan.source and update.plan.format.kind == "page":
            folders[update.plan.pair.folders].append(update)
    changed = (item for item in folders.items() if any(update.changes_file for update in item[1]))
    return [(pages[0], notice) for roots, pages in changed for notice in _completed(*roots, pages, language)]


def _completed(root: Path, output: Path, pages: Sequence[FileUpdate], language: str) -> Iterator[Notice]:
    """A generator's folder gets all its other files, unless it lies in the source's. Any other gets those it names."""
    sources = [page.plan.source for page in pages if page.plan.source]
    real_root = system.real_path(root)
    others = [*SourceFolder(root, output, language, None).untranslated(), *_hidden_files(root, output)]
    others = [path for path in others if system.real_path(path).is_relative_to(real_root)]
    named = _named(others, (source.content for source in sources))
    is_site = any(dialect_at(source.path).is_known for source in sources[:1] + sources[-1:])
    if is_site and not system.real_path(output).is_relative_to(real_root):
        named.update(path for path in others if _GENERATED.isdisjoint(path.relative_to(root).parts[:2]))
    for path in sorted({path for source in sources for path in _hidden_files_shown(source, root)}):
        if _SECRET.search(path.relative_to(root).as_posix()):
            if not (copy := output / path.relative_to(root)).exists():
                yield Notice(f"A page includes {path}, which may hold secrets. If it is public, copy it to {copy}.")
        elif system.real_path(path).is_relative_to(real_root):
            named.add(path)
    if is_site and not all(page.plan.target for page in pages):
        yield from site_settings.words_around(root)
    copied, differing = 0, list[str]()
    for path in sorted(named):
        copy = output / path.relative_to(root)
        if copy.is_symlink() or not system.real_path(copy).is_relative_to(system.real_path(output)):
            continue
        if not copy.exists():
            try:
                _copy(path, copy)
            except OSError as error:
                yield Notice(f"Cannot copy {path} to {copy}: {error.strerror}. Copy it by hand.", 1)
                continue
            copied += 1
            yield from _prose_in(path)
        elif not filecmp.cmp(path, copy) and path.stat().st_mtime > copy.stat().st_mtime:
            differing.append(str(copy))
    if copied:
        logger.info("%s: copied %d other %s that its pages need.", output, copied, "file" if copied == 1 else "files")
    if differing:
        names = ", ".join(differing[:_MOST_NAMED]) + (" and more" if len(differing) > _MOST_NAMED else "")
        yield Notice(f"The source has a newer version of {names}. Unless it is localized, delete it to have it copied.")


def _copy(path: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    with system.replacing(copy) as unfinished:
        shutil.copyfile(path, unfinished)


def _hidden_files(root: Path, output: Path) -> Iterator[Path]:
    for path in root.rglob(".*"):
        if path.name in _HIDDEN and not system.real_path(path).is_relative_to(system.real_path(output)):
            files = (each for each in (path, *path.rglob("*")) if each.is_file() and each.name[:4] != ".env")
            yield from (each for each in files if _GENERATED.isdisjoint(each.relative_to(root).parts))


def _hidden_files_shown(page: Snapshot, root: Path) -> Iterator[Path]:
    """The folder's hidden files that the page publishes, since it includes them or shows them as pictures."""
    assert page.path
    text, top = page.content.decode(errors="replace"), absolute(root)
    paths = [page.path.parent / link.path for link in links_in(text) if _PICTURE.search(link.path)]
    paths += (base / include.path for include, base in found_includes(text, absolute(page.path)))
    for path in map(absolute, paths):
        parts = path.relative_to(top).parts if path.is_relative_to(top) else ()
        if any(part.startswith(".") for part in parts) and is_there(path) and path.is_file():
            yield root.joinpath(*parts)


def _named(files: Sequence[Path], pages: Iterable[bytes]) -> set[Path]:
    """The files whose names the pages hold, be it in a link, an import or a directive, and those that these name."""
    found: set[Path] = set()
    while True:
        names = {name for page in pages for name in _FILE_NAME.findall(unquote(page.decode(errors="replace")))}
        new = [path for path in files if path not in found and names.issuperset(_FILE_NAME.findall(path.name))]
        if not new:
            return found
        found.update(new)
        pages = [path.read_bytes() for path in new if path.suffix.lower() in _REFERRING]


def _prose_in(path: Path) -> Iterator[Notice]:
    if path.suffix.lower() in _PAGES:
        remedy = " Translate the PO files that Sphinx makes of the site." if path.suffix == ".rst" else ""
        cause = "this page is copied untranslated, since its format cannot be read."
        yield Notice(f"{path}, line 1: {cause}{remedy}", prose=1)
    yield from site_settings.words_in(path)
