"""The links of a page of Markdown or HTML that stay within its site, and the pages that they lead to."""

import os
import posixpath
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

PAGE_SUFFIXES = (".md", ".mdx", ".markdown", ".mdown", ".mkd")

_LINK = re.compile(
    r"""(?<!`)(?P<ticks>`{1,3})(?!`) [^`\n]{1,500} (?P=ticks)
      | \{\{[<%]\s*(?:rel)?ref \s+ (?:path=)? ["'`]? (?P<ref>[^\s"'`<>%{}]+)
        (?:["'`]?\s*[>%]\}\}(?P<after>/?\#[^\s)"]+))?
      | \]\( [ ]* (?: <(?P<spaced>[^<>\n]{1,500})> | (?P<inline>(?:[^\s(){}]|\([^\s()]*\)){1,500}) )
      | ^[ \t>]* \[[^\]\n^][^\]\n]{0,300}\]: [ \t]+ <?(?P<defined>[^\s<>{}]+)
      | (?<![\w-]) (?:href|src|srcset|poster|data|link|to|url|image|file) \s*=\s*
        (?P<quote>["']) (?P<value>[^"'<>{}]{1,1000}) (?P=quote)
      | ^[ \t>]* (?: [`:~]{3,}[ ]?\{button-link\} | :(?:link|target): ) [ \t]+ (?P<option>[^\s<>{}]+)
      | \[\[ (?P<wiki>[^\[\]|\n]{1,300}?) \\? (?:\||\]\])""",
    re.VERBOSE | re.MULTILINE,
)
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:(?!\s)|//")
_INDEX_NAMES = ("index", "_index", "README")


class SiteLink(NamedTuple):
    """Its `fragment` is written from `start` to `end`. A link that `is_wiki` names a heading by its words.

    `path_start` is where its path is written, unless a generator has to look that up.
    """

    path: str
    fragment: str
    start: int
    end: int
    is_wiki: bool
    path_start: int | None = None
    is_built: bool = False  # It has the address of the built page, such as a.html or ?tab=2, and not its source's name.


def absolute(path: Path) -> Path:
    """The path as a site's links see it, which is without following symbolic links."""
    return Path(os.path.normpath(path.absolute()))


def is_there(path: Path | str) -> bool:
    """Whether something is at a path, which may be too long or forbidden."""
    return os.path.exists(path)  # noqa: PTH110


def folders_above(page: Path) -> Iterator[Path]:
    """The page's folder, and those above it in its repository."""
    for folder in absolute(page).parents:
        yield folder
        if is_there(folder / ".git"):
            return


def links_in(text: str, code: Sequence[tuple[int, int]] = ()) -> Iterator[SiteLink]:
    """The links outside the ranges of `code`, which are in order."""
    for match in _LINK.finditer(text):
        around = bisect_right(code, (match.start(), len(text))) - 1
        if match["ticks"] or (around >= 0 and match.start() < code[around][1]):
            continue
        group = next(name for name in ("ref", "spaced", "inline", "defined", "value", "option", "wiki") if match[name])
        path, _, fragment = match[group].partition("#")
        end = match.end(group)
        if match["after"]:
            fragment, end = match["after"].partition("#")[2], match.end("after")
        if group == "wiki":
            fragment = fragment.rpartition("#")[2]
            yield SiteLink(path.strip(), fragment, end - len(fragment), end, True)
        elif not _ELSEWHERE.match(path):
            is_built = "?" in path or path.endswith((".html", "/"))
            path, path_start = unquote(unescape(path).partition("?")[0]), None if group == "ref" else match.start(group)
            yield SiteLink(path, unquote(fragment), end - len(fragment), end, False, path_start, is_built)


def page_at(link: SiteLink, page: str, exists: Callable[[str], bool]) -> str | None:
    """The page that a link leads to from this one. Paths are a site's, with slashes.

    A link names the file or its address. That may start at the page, at its folder, or at any folder above.
    """
    if not link.path:
        return page
    stem, suffix = posixpath.splitext(link.path.rstrip("/"))
    stem = stem if suffix in (*PAGE_SUFFIXES, ".html") else stem + suffix
    folder = posixpath.dirname(page)
    starts = [] if link.path.startswith("/") else [folder, posixpath.splitext(page)[0]]
    while not link.path.startswith("."):
        starts.append(folder)
        if folder == (folder := posixpath.dirname(folder)):
            break
    for start in starts:
        base = posixpath.normpath(posixpath.join(start, stem.lstrip("/")))
        names = (base, *(posixpath.normpath(posixpath.join(base, name)) for name in _INDEX_NAMES))
        if found := next((name + end for name in names for end in PAGE_SUFFIXES if exists(name + end)), None):
            return found
    return None
