"""Where a page of Markdown takes in another file, or text that is generated from code, and where that file is."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.formats.links import absolute, folders_above, is_there

_PATH = r"(?P<prefix>@site/|@/|/)? (?P<path>[\w.][\w.@/-]{0,300}) (?<!-)"
_OPTIONS = r"(?:\n[ \t>]*(?::?[\w-]+:.*|---))*"
_INCLUDES = [
    re.compile(pattern, re.VERBOSE | re.MULTILINE)
    for pattern in (
        rf"""(?<![;-]) -+8<-+ [ ]+ ["'] {_PATH} (?P<rest>[^"'\n]*)""",  # Snippets
        rf"""\{{! >? [ ]* {_PATH} (?P<rest>[^!\n]{{0,100}}) !\}}""",  # markdown-include
        rf"""(?: \{{(?:literal)?include\}} | \.\.[ ](?:literal)?include:: ) [ ]+ {_PATH} (?P<rest>{_OPTIONS})""",
        rf"""\{{%[-+]? \s* include(?:-markdown|_relative)? \s+ ["']? {_PATH} (?P<rest>[^%]{{0,500}})""",
        rf"""\{{\{{[<%] \s* (?:include|readfile) \s+ (?:file=)?" {_PATH} (?P<rest>)""",  # Hugo's themes
        rf"""\{{\{{ [ ]*\#(?:rustdoc_)?include [ ]+ {_PATH} (?P<rest>[^{{}}\n]{{0,100}})""",  # mdBook
        rf"""(?: <!--[ ]*@include: | ^<<< ) [ ]* {_PATH} (?P<rest>(?:\{{[\d,]*\}})?)""",  # VitePress
        rf"""^(?:import[ ] | (?:import[ ].*|\}}[ ]*) from[ ]) ["'] (?:!.*!)? (?=[.@]) {_PATH} (?P<rest>)""",
    )
]
_SNIPPET_LIST = re.compile(r"^[ \t>]*-+8<-+[ \t]*\r?\n(?P<lines>(?:(?!.*8<-).*\n){1,100})[ \t>]*-+8<-+", re.MULTILINE)
_LISTED = re.compile(rf"^[ \t>]* {_PATH} (?P<rest>.*)", re.VERBOSE | re.MULTILINE)
_BY_LINES = re.compile(r"\A:+\d|\A\{,?\d|\b(?:start-line|end-line|lines|ln):")
_MARKER = re.compile(r"""\b(?:start|end)(?:=(["'])(.+?)\1|-(?:after|before): *(["']?)(.+?)\3\s*$)""", re.MULTILINE)
_GENERATED = re.compile(
    r"""^[ \t>]* (?: (?:\#+[ ]*)? :::[ ]+ (?P<object>[\w.:/-]+)[ \t\r]*$
                   | (?: [`:~]{3,}[ ]?\{ | \.\.[ ] )
                     (?P<directive>auto(?:module|class|function|method|exception|summary|doc2-\w+)|argparse|click)
                     (?:\}|::(?!\w)) [ ]* (?P<name>[\w.:]*) )""",
    re.VERBOSE | re.MULTILINE,
)
_MODULE_SUFFIXES = ("", ".js", ".jsx", ".ts", ".tsx")


class Include(NamedTuple):
    """Its `path` is written from `start` on. If it `is_rooted`, that does not start at the page.

    It may take only the part between some `markers`, or a part that it names `by_lines`.
    """

    path: str
    start: int
    is_rooted: bool
    markers: tuple[str, ...]
    by_lines: bool


def includes_in(text: str) -> Iterator[Include]:
    """Also those in code, since most generators take the file in before they read the page."""
    listed = (each for block in _SNIPPET_LIST.finditer(text) for each in _LISTED.finditer(text, *block.span("lines")))
    for match in (*(each for pattern in _INCLUDES for each in pattern.finditer(text)), *listed):
        is_rooted = bool(match["prefix"]) or match.re in (*_INCLUDES[:2], _LISTED)
        markers = tuple(each[2] or each[4] for each in _MARKER.finditer(match["rest"]))
        yield Include(match["path"], match.start("path"), is_rooted, markers, bool(_BY_LINES.search(match["rest"])))


def generated_in(text: str, *, has_mkdocstrings: bool) -> Iterator[tuple[int, str]]:
    """The offset and the name of each object whose documentation the page takes from its code."""
    for match in _GENERATED.finditer(text):
        if match["directive"] or has_mkdocstrings:
            yield match.end(), match["object"] or match["name"] or match["directive"]


def base_of(include: Include, page: Path, snippet_folders: list[Path]) -> Path | None:
    """The folder from which the path finds a file. One in an example finds none."""
    above = list(folders_above(page))
    if include.is_rooted:
        bases = [*snippet_folders, *reversed(above)]
    else:
        bases = above[:1] if include.path.startswith(".") else [*above, *(folder / "_includes" for folder in above)]
    return next((base for base in bases if is_included_file(base / include.path)), None)


def is_included_file(path: Path) -> bool:
    """An import may leave out a script's suffix."""
    return any(is_there(f"{absolute(path)}{suffix}") for suffix in _MODULE_SUFFIXES)
