"""The blocks of an HTML page, and its attributes, as slots."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from mtrain_markup.formats.base import Document
from mtrain_markup.formats.encoding import Encoding, choose_xml_encoding
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.front_matter import end_of_front_matter, read_front_matter
from mtrain_markup.formats.html.attributes import ATTRIBUTE, readable_attributes
from mtrain_markup.formats.html.inline import HtmlNotation
from mtrain_markup.formats.html.kept_prose import kept_prose
from mtrain_markup.formats.html.language_marks import find_language
from mtrain_markup.formats.html.swallowed_prose import swallowed_prose
from mtrain_markup.formats.html.tokens import BLOCKS, HtmlToken, tokens_of
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.left_prose import LeftProse
from mtrain_markup.formats.monolingual.layout import Layout, Slot
from mtrain_markup.formats.monolingual.wrapping import rewrapped
from mtrain_markup.formats.site_pages import PageOrigin, open_page
from mtrain_markup.formats.text_file import TextFile

_CHARSET = re.compile(rb"""<meta\s[^<>]*charset\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE)
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_SPACE = " \t\r\n\f"
_SPACES = re.compile(f"[{_SPACE}]+")
# Statements of a template at a block's edge, such as {% if user %}, are no part of its sentence.
_STATEMENT = r"\{%(?:(?!%\}).){0,300}%\}|\{#(?:(?!#\}).){0,300}#\}"
_LEADING = re.compile(rf"(?:[{_SPACE}]+|(?:{_STATEMENT})(?=[ \t]*[\r\n]))*")
_TRAILING_STATEMENT = re.compile(rf"[ \t]*(?:{_STATEMENT})")


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    return open_page(read, source, existing, options)


def read(source: Input, encoding: Encoding, origin: PageOrigin) -> Layout:
    file = TextFile.read(source, _declared_encoding(source) or encoding.name, _remedy(source, encoding))
    start = end_of_front_matter(file.text)
    given = origin.language
    tokens = tokens_of(" " * start + file.text[start:], given)
    if start:
        tokens[0].start = start
    language, marks = find_language(file.text, tokens)
    slots, left = read_front_matter(file.text, start)
    slots += _slots(file.text, tokens, HtmlNotation(language=language or given))
    left += _left_prose(file.text, tokens)
    return Layout(file, slots=slots, language=language, language_marks=marks, left=left)


def read_fragment(html: str, cut: int, language: str | None) -> tuple[list[Slot], list[LeftProse]]:
    """HTML that stands in another format's file. No slot reaches across `cut`."""
    tokens, notation = tokens_of(html, language), HtmlNotation(language=language)
    halves = [token for token in tokens if token.start < cut], [token for token in tokens if token.start >= cut]
    return [slot for half in halves for slot in _slots(html, half, notation)], _left_prose(html, tokens)


def _left_prose(text: str, tokens: Sequence[HtmlToken]) -> list[LeftProse]:
    return sorted([*swallowed_prose(text, tokens), *kept_prose(text, tokens)])


def _declared_encoding(source: Input) -> str | None:
    meta = _CHARSET.search(_COMMENT.sub(b"", source.beginning))
    if not meta:
        return choose_xml_encoding(b"", source.beginning) if source.beginning.startswith(b"<?xml") else None
    name = meta[1].decode().lower()
    if name in ("iso-8859-1", "latin1", "us-ascii"):  # as a browser reads them
        return "cp1252"
    # UTF-16 was just read as ASCII, so an editor has converted the file and left the label.
    return "utf-8" if name.startswith(("utf-16", "unicode")) else name


def _remedy(source: Input, encoding: Encoding) -> str:
    if _declared_encoding(source):
        return "Correct the charset that the page declares, or save it in that."
    return encoding.advice("cp1252")


def _slots(text: str, tokens: Sequence[HtmlToken], notation: HtmlNotation) -> Iterator[Slot]:
    for is_block, group in groupby(tokens, lambda token: token.name in BLOCKS):
        run = list(group)
        first, last = (0, 0) if is_block else _sentence_range(text, run)
        yield from _attribute_slots(text, run[:first])
        if first < last:
            yield from _text_slot(text, run[first:last], notation)
        yield from _attribute_slots(text, run[last:])


def _sentence_range(text: str, run: Sequence[HtmlToken]) -> tuple[int, int]:
    """The range of the run's tokens, without the comments, breaks and halves of elements at its edges."""
    if not any(token.kind == "text" and not token.is_kept and text[token.start : token.end].strip() for token in run):
        return 0, 0
    paired, opened = set[int](), defaultdict[str, list[int]](list)
    for index, token in enumerate(run):
        if token.kind == "start":
            opened[token.name].append(index)
        elif token.kind == "end" and opened[token.name]:
            paired.update((opened[token.name].pop(), index))

    def belongs(index: int) -> bool:
        token = run[index]
        if token.kind == "text":
            return not token.is_kept and bool(text[token.start : token.end].strip(_SPACE))
        return index in paired or (token.kind == "void" and token.name != "br")

    inner = [index for index in range(len(run)) if belongs(index)]
    return inner[0], inner[-1] + 1


def _text_slot(text: str, run: Sequence[HtmlToken], notation: HtmlNotation) -> Iterator[Slot]:
    """White space counts as one space, except in tags and in code."""
    start, end = _without_edges(text, run[0].start, run[-1].end)
    pieces, wraps, length = [], {}, 0
    for token in run:
        written = text[max(start, token.start) : min(end, token.end)]
        if token.kind == "text" and not token.is_kept:
            removed = 0
            for space in _SPACES.finditer(written):
                wraps[length + space.start() - removed] = space.group()
                removed += len(space.group()) - 1
            written = _SPACES.sub(" ", written)
        pieces.append(written)
        length += len(written)
    if content := "".join(pieces):
        block, is_own = run[0].block, not all(token.is_foreign for token in run)
        breaks = {offset: space for offset, space in wraps.items() if space != " "}
        spell = partial(rewrapped, content, breaks, at_tags=True)
        yield Slot(start, end, content, ATTRIBUTE if block == "title" else notation, spell, block, is_own)


def _without_edges(text: str, start: int, end: int) -> tuple[int, int]:
    leading = _LEADING.match(text, start, end)
    start = leading.end() if leading else start
    while True:
        end = start + len(text[start:end].rstrip(_SPACE))
        line_start = text.rfind("\n", start, end) + 1
        if not line_start or not _TRAILING_STATEMENT.fullmatch(text, line_start, end):
            return start, end
        end = line_start


def _attribute_slots(text: str, tokens: Sequence[HtmlToken]) -> Iterator[Slot]:
    for token in tokens:
        if token.kind in ("start", "void") and not token.is_kept:
            for each in readable_attributes(text[token.start : token.end]):
                start, end = token.start + each.start, token.start + each.end
                yield Slot(start, end, each.value, ATTRIBUTE, each.spelled, each.name.lower(), not token.is_foreign)
