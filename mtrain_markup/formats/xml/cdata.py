"""CDATA sections, which are read as the escaped text that they stand for, and written as sections again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from mtrain_markup.markup.entities import resolve
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.markup.target import Target

Section = tuple[int, int]

_START, _END = "<![CDATA[", "]]>"
_REFERENCE = re.compile(r"&[^\s&;]+;")
_XML_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,8}|#x[0-9a-fA-F]{1,8});")


class _SectionPart(NamedTuple):
    """A stretch of text or a tag, and the number of the section that it belongs in."""

    written: str
    section: int | None
    placement: Placement | None = None


def as_escaped(content: str) -> tuple[str, list[Section]]:
    """The content without CDATA, and where in it each section's text is. Those in native code stay."""
    if _START not in content:
        return content, []
    segment = xml.read(content, bare_native_code=True)
    escaped, sections, done = "", [], 0
    for tag in segment.tags:
        escaped, done = escaped + segment.text[done : tag.offset], tag.offset
        if tag.markup.startswith(_START):
            inside = escape(tag.markup[len(_START) : -len(_END)], quote=False)
            sections.append((len(escaped), len(escaped) + len(inside)))
            escaped += inside
        else:
            escaped += tag.markup
    return escaped + segment.text[done:], sections


def sections_of(content: str, segment: Segment) -> list[Section]:
    """The content's sections, as ranges of the text of the segment that it was read into."""

    def in_text(offset: int) -> int:
        for tag in segment.tags:
            if offset <= tag.offset:
                break
            offset = max(tag.offset, offset - len(tag.markup))
        return offset

    return [(in_text(start), in_text(end)) for start, end in as_escaped(content)[1]]


def sections_for(translation: str, content: str, source: Segment) -> list[Section]:
    """A translation is one section if all of its source's text stands in CDATA."""
    sections = sections_of(content, source)
    edges = [0, *(edge for section in sections for edge in section), len(source.text)]
    outside = [source.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if not sections or "".join(outside).strip():
        return []
    start = len(translation) - len(translation.removeprefix(outside[0]))
    return [(start, max(start, len(translation.removesuffix(outside[-1]))))]


def with_sections(result: Target, sections: Sequence[Section], encoding: str) -> Target:
    """The result with these ranges of its text in CDATA, unless a section could not hold them in this encoding."""
    if not sections:
        return result
    text, placements = "", []
    for section, group in groupby(_pieces(result, sections), key=lambda piece: piece.section):
        pieces = list(group)
        if section is not None and _fits("".join(piece.written for piece in pieces), encoding):
            inside = [piece._replace(written=_unescaped(piece.written)) for piece in pieces]
            pieces = [_SectionPart(_START, section), *inside, _SectionPart(_END, section)]
        for piece in pieces:
            if piece.placement:
                placements.append(replace(piece.placement, tag=piece.written, offset=len(text)))
            else:
                text += piece.written
    dropped = [placed for placed in result.tags if placed.offset is None]
    return result.rewritten(text, placements + dropped)


def _pieces(result: Target, sections: Sequence[Section]) -> Iterator[_SectionPart]:
    """In order. A real XML tag interrupts its section."""

    def section_around(start: int, end: int) -> int | None:
        return next((number for number, (first, last) in enumerate(sections) if first <= start and end <= last), None)

    text = result.segment.text
    tags_at: dict[int, list[Placement]] = {}
    for placed in result.tags:
        if placed.offset is not None:
            tags_at.setdefault(placed.offset, []).append(placed)
    cuts = sorted({0, len(text), *tags_at, *(edge for section in sections for edge in section)})
    for start, end in pairwise([*cuts, len(text)]):
        for placed in tags_at.get(start, ()):
            yield _SectionPart(placed.tag, None if placed.tag.startswith("<") else section_around(start, start), placed)
        if start < end:
            yield _SectionPart(text[start:end], section_around(start, end))


def _unescaped(text: str) -> str:
    return _XML_REFERENCE.sub(lambda match: resolve(match.group()) or match.group(), text)


def _fits(escaped: str, encoding: str) -> bool:
    text = _unescaped(escaped)
    has_own_entity = not all(map(_XML_REFERENCE.fullmatch, _REFERENCE.findall(escaped)))
    return not has_own_entity and _END not in text and text.encode(encoding, "ignore").decode(encoding) == text
