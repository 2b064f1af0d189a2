"""Reading English segments and their translations, with their tags, from manuals and message catalogs."""

import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple

import polib
from lxml import etree

from corpora.built_in.sources import Source, english_files_of, files_of
from corpora.libreoffice import is_translated, plain
from mtrain_markup.markup.limits import syntax_fault
from mtrain_markup.markup.parsing import parse

_LONGEST = 500  # characters of English
_BLOCKS = {"p", "para", "title", "desc", "dt", "td", "th", "li", "div", "h1", "h2", "h3", "h4", "h5", "h6"}
_SKIPPED = {"info", "indexterm", "script", "style", "head", "pre", "screen", "comment"}
_GENERATED_ID = re.compile(r"id[-.mp]?\d|ftn\.")
_TAG = re.compile(r"<(/?[\w:]+)[^>]*?(/?)>")
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{2}[.!?]) (?=[^a-z])|(?<=[。！？]) ?(?=.)")
_WIKI_LINK = re.compile(r"\[\[[^\]|]*\|([^\]]+)\]\]|\[(?:https?://|\$\d)\S* ([^\]]+)\]")

Element = etree._Element
Blocks = dict[tuple[str, str], list[str]]


class Row(NamedTuple):
    page: str
    english: str
    translation: str


def read_source(usr: Path, source: Source, language: str, left_out: Container[str]) -> list[Row]:
    """Without the pages that hold one of the `left_out` English texts."""
    originals = english_files_of(usr, source)
    rows: dict[tuple[str, str], Row] = {}
    for page, path in files_of(usr, source, language).items():
        if path.suffix == ".mo":
            pairs = catalog_pairs(path)
        elif page not in originals:
            continue
        elif path.suffix == ".json":
            pairs = _message_pairs(originals[page], path)
        else:
            blocks = _english_blocks(originals[page])
            if any(plain(text) in left_out for texts in blocks.values() for text in texts):
                continue
            pairs = block_pairs(blocks, blocks_in(path))
        for row in usable_rows(page, pairs):
            if plain(row.english) not in left_out:
                rows.setdefault(row[1:], row)
    return list(rows.values())


def usable_rows(page: str, pairs: Iterable[tuple[str, str]]) -> Iterator[Row]:
    """The pairs, or their sentences, that are translated and have the same tags on both sides."""
    for pair in pairs:
        if is_translated(*pair):
            yield from (Row(page, *sides) for sides in _sentences(*pair) if _is_usable(*sides))


def catalog_pairs(path: Path) -> Iterator[tuple[str, str]]:
    for entry in polib.mofile(str(path)):
        if entry.msgstr:
            yield from_catalog(entry.msgid), from_catalog(entry.msgstr)


def from_catalog(text: str) -> str:
    """Without accelerators, and with no attributes."""
    return _TAG.sub(r"<\1\2>", " ".join(re.sub(r"\([~_]\w\)|[~_]", "", text).split()))


def _message_pairs(english: Path, translated: Path) -> Iterator[tuple[str, str]]:
    ours, theirs = (json.loads(path.read_bytes()) for path in (english, translated))
    for key in sorted(ours.keys() & theirs.keys() - {"@metadata"}):
        sides = [_WIKI_LINK.sub(r"<a>\1\2</a>", side[key]) for side in (ours, theirs)]
        if not any(re.search(r"\{\{|\[\[|''|\n", side) for side in sides) and not key.startswith("api"):
            yield from_catalog(sides[0]), from_catalog(sides[1])


def block_pairs(ours: Blocks, theirs: Blocks) -> Iterator[tuple[str, str]]:
    for key, texts in ours.items():
        if len(texts) == len(theirs.get(key, ())):
            yield from zip(texts, theirs[key], strict=True)


def blocks_in(path: Path) -> Blocks:
    is_html = path.suffix == ".html"
    parser = etree.HTMLParser(encoding="utf-8") if is_html else etree.XMLParser(recover=True, resolve_entities=False)
    return blocks_of(etree.fromstring(path.read_bytes() or b"<html/>", parser))


def blocks_of(root: Element | None) -> Blocks:
    """The innermost blocks, by their name and the nearest id."""
    found: Blocks = defaultdict(list)

    def visit(element: Element, anchor: str) -> None:
        identifier = element.get("id") or element.get("{http://www.w3.org/XML/1998/namespace}id")
        anchor = identifier if identifier and not _GENERATED_ID.match(identifier) else anchor
        if _name(element) in _BLOCKS and not any(_name(each) in _BLOCKS for each in element.iterdescendants()):
            found[anchor, _name(element)].append(re.sub(r"[^\S\u00a0\u202f]+", " ", _content(element)).strip())
        elif _name(element) not in _SKIPPED:
            for child in element:
                visit(child, anchor)

    if root is not None:
        visit(root, "")
    return found


_english_blocks = cache(blocks_in)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "comment"


def _content(element: Element) -> str:
    return escape(element.text or "", False) + "".join(
        _inline(child) + escape(child.tail or "", False) for child in element
    )


def _inline(element: Element) -> str:
    name = _name(element)
    if name in _SKIPPED:
        return ""
    if element.get("class") == "switchinline":  # the wordings for each system, of which a reader sees one
        return "".join(map(_content, element.findall("span")[-1:]))
    content = _content(element)
    if name == "a" and element.get("href") is None:  # a bookmark
        return content
    if content.startswith("<") and len(element) == 1 and not element[0].tail:  # a second wrapping teaches nothing
        return content
    start = name + "".join(f' {key}="{escape(value)}"' for key in ("class",) if (value := element.get(key)))
    return f"<{start}>{content}</{name}>" if content.strip() else f"<{start}/>{content}"


def _sentences(english: str, translation: str) -> list[tuple[str, str]]:
    """Users hold whole paragraphs as well as sentences, so half of the short paragraphs stay whole."""
    sides = [_SENTENCE_END.split(side) for side in (english, translation)]
    stays_whole = len(english) < _LONGEST and zlib.crc32(english.encode()) % 2
    if stays_whole or len(sides[0]) != len(sides[1]):
        return [(english, translation)]
    return list(zip(*sides, strict=True))


def _is_usable(english: str, translation: str) -> bool:
    ours, theirs = (Counter(_TAG.findall(side)) for side in (english, translation))
    lengths = [len(plain(side).encode()) + 20 for side in (english, translation)]
    if ours != theirs or len(plain(english)) > _LONGEST or not 0.5 < lengths[1] / lengths[0] < 3:
        return False
    return is_translated(english, translation) and not (
        ours and any(syntax_fault(parse(side)) for side in (english, translation))
    )
