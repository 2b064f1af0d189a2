#!/usr/bin/env python3
"""Build a tagged German-English corpus from the LibreOffice help, which is under the MPL 2.0."""

import argparse
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import NoReturn

from lxml import etree

HELP_FOLDERS = {"de": "de", "en": "en-US"}
PACKAGES = ("libreoffice-help-de", "libreoffice-help-en-us")

_PARAGRAPHS = ("p", "h1", "h2", "h3", "h4", "h5", "h6")
_EMPTY_ELEMENTS = ("br", "img", "input")
_ATTRIBUTES = ("class", "href", "src")  # the others are translated, or mere layout
_LANGUAGE_FOLDER = re.compile(r"(?<![^/])(?:de|en-US)/")
_TAG = re.compile(r"<[^>]*>")

Pair = tuple[str, str]
Element = etree._Element


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "inputs",
        nargs="*",
        type=Path,
        metavar="PACKAGE",
        help=f"{' and '.join(PACKAGES)}, as .deb files or folders (default: download them with apt-get)",
    )
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="DIR", help="for train.de, train.en, ...")
    parser.add_argument("--test", type=int, default=2000, metavar="N", help="pairs, to a whole page (default: 2000)")
    parser.add_argument("--tune", type=int, default=1000, metavar="N", help="pairs, to a whole page (default: 1000)")
    args = parser.parse_args(argv)
    try:
        args.output.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as name:
            roots = unpack(args.inputs or download(Path(name)), Path(name))
            pages = align_pages(find_help(roots, "de"), find_help(roots, "en"))
        for part, rows in split_by_page(pages, args.test, args.tune).items():
            for column, suffix in enumerate((*HELP_FOLDERS, "page")):
                (args.output / f"{part}.{suffix}").write_bytes("".join(f"{row[column]}\n" for row in rows).encode())
            print(f"{args.output / part}: {len(rows)} pairs, {sum('<' in row[0] for row in rows)} with tags")
    except OSError as error:
        fail(f"{error.filename or args.output}: {error.strerror}.")


def fail(message: str) -> NoReturn:
    sys.exit(f"libreoffice.py: {message}")


def run(command: Sequence[str], folder: Path, remedy: str) -> None:
    if not shutil.which(command[0]):
        fail(f"There is no program {command[0]}. {remedy}")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        fail(f"{command[0]} failed: {done.stderr.strip()}\n{remedy}")


def download(folder: Path) -> list[Path]:
    print(f"Downloading {' and '.join(PACKAGES)}...", file=sys.stderr)
    run(["apt-get", "download", *PACKAGES], folder, "Run 'apt-get update', or give the packages as files or folders.")
    return sorted(folder.glob("*.deb"))


def unpack(inputs: Sequence[Path], scratch: Path) -> list[Path]:
    """The folders to search: those given, and one for the packages that were given or lie in them."""
    for path in inputs:
        if not path.exists():
            fail(f"There is no file or folder {path}.")
        for package in sorted(path.glob("libreoffice-help-*.deb")) if path.is_dir() else [path]:
            command = ["dpkg-deb", "--extract", str(package.resolve()), "unpacked"]
            run(command, scratch, f"Give an intact .deb file, or unpack {package} and give the folder.")
    return [scratch / "unpacked", *(path.resolve() for path in inputs if path.is_dir())]


def find_help(roots: Sequence[Path], language: str) -> Path:
    name = HELP_FOLDERS[language]
    for root in roots:
        for folder in (root, *sorted(root.rglob(name))):
            if folder.name == name and any((folder / "text").rglob("*.html")):
                return folder
    fail(f"Found no help pages in a folder {name}/text. Give both {' and '.join(PACKAGES)}.")


def align_pages(german: Path, english: Path) -> dict[str, list[Pair]]:
    """Each page's translated paragraphs. A pair that several pages have stays with the first."""
    print("Aligning paragraphs...", file=sys.stderr)
    pages: dict[str, list[Pair]] = defaultdict(list)
    seen = set()
    for page in sorted(path.relative_to(german).as_posix() for path in (german / "text").rglob("*.html")):
        if not (english / page).is_file():
            continue
        translations = read_paragraphs(english / page)
        for identifier, sources in read_paragraphs(german / page).items():
            targets = translations.get(identifier, [])
            for pair in zip(sources, targets, strict=True) if len(sources) == len(targets) else ():
                if pair not in seen and is_translated(*pair):
                    seen.add(pair)
                    pages[page].append(pair)
    return pages


def plain(paragraph: str) -> str:
    return " ".join(_TAG.sub("", paragraph).split())


def is_translated(source: str, target: str) -> bool:
    """Text that was left in English may still differ in its numbers, quotation marks and dashes."""
    letters = ["".join(filter(str.isalpha, plain(side))).casefold() for side in (source, target)]
    return all(letters) and letters[0] != letters[1]


def read_paragraphs(page: Path) -> dict[str, list[str]]:
    """The paragraphs and headings with each id. A page that embeds others may repeat one."""
    paragraphs = defaultdict(list)
    root = etree.fromstring(page.read_bytes() or b"<html/>", etree.HTMLParser(encoding="utf-8"))
    for element in root.iter(*_PARAGRAPHS) if root is not None else ():
        if identifier := element.get("id"):
            paragraphs[identifier].append(re.sub(r"[^\S\u00a0\u202f]+", " ", "".join(_content(element))).strip())
    return paragraphs


def _content(element: Element) -> Iterator[str]:
    yield escape(element.text or "", quote=False)
    for child in element:
        if isinstance(child.tag, str):  # not a comment
            yield from _inline(child)
        yield escape(child.tail or "", quote=False)


def _inline(element: Element) -> Iterator[str]:
    if element.get("class") == "switchinline":
        # Its branches are the wordings for each system or application, of which a reader sees one.
        branches = element.findall("span")
        default = [branch for branch in branches if branch.get("id", "").startswith("default")]
        for branch in (default or branches)[:1]:
            yield from _content(branch)
    elif element.tag == "a" and element.get("href") is None:  # a bookmark
        yield from _content(element)
    else:
        values = {name: _LANGUAGE_FOLDER.sub("", value) for name in _ATTRIBUTES if (value := element.get(name))}
        start = "".join([str(element.tag), *(f' {name}="{escape(value)}"' for name, value in values.items())])
        if element.tag in _EMPTY_ELEMENTS:
            yield f"<{start}/>"
        else:
            content = "".join(_content(element))
            yield f"<{start}>{content}</{element.tag}>" if content.strip() else content


def split_by_page(pages: dict[str, list[Pair]], test: int, tune: int) -> dict[str, list[tuple[str, str, str]]]:
    """Pages are drawn by a digest of their names, so another release of the help splits much the same way."""
    parts: dict[str, list[tuple[str, str, str]]] = {"train": [], "tune": [], "test": []}
    owners: dict[str, str] = {}  # a German text may recur with other tags or another translation, but in one part only
    for page in sorted(pages, key=lambda name: hashlib.sha256(name.encode()).digest()):
        part = "test" if len(parts["test"]) < test else "tune" if len(parts["tune"]) < tune else "train"
        parts[part] += [(*pair, page) for pair in pages[page] if owners.setdefault(plain(pair[0]), part) == part]
    if not parts["train"]:
        fail(f"{sum(map(len, pages.values()))} translated paragraphs leave none to train on. Lower --test and --tune.")
    return parts


if __name__ == "__main__":
    main()
