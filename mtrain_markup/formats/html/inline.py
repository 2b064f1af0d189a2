"""The text of one block of HTML, with its inline tags."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.html.attributes import LIGATURE, WithAttributes, is_drawn, may_be_icon, with_copied_contents
from mtrain_markup.formats.html.templates import with_code_in_tags_hidden
from mtrain_markup.formats.notation import with_copies, with_harmless_braces
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.html import INLINE, VOID
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.protection import COPIED_ELEMENT, Protection
from mtrain_markup.markup.segment import XML, Segment, Span, Tag, attributes
from mtrain_markup.markup.syntaxes import formulas, xml
from mtrain_markup.markup.target import Target

CODE = ("code", "kbd", "samp", "var", "tt", "math")

_PROTECTION = Protection(elements=CODE)
_FORMATTING = INLINE - {"a"}
_BARE = (re.compile(r"&(?!#?\w+;)"), re.compile("<"))
_ESCAPES = {"<": "&lt;", "&": "&amp;"}
_OPEN_REFERENCE = re.compile(r"&(?:nbsp|copy|reg|amp|[lg]t|quot|#\d+)(?![\w;])")  # browsers need no semicolon
_TAG_START = re.compile("<[A-Za-z/!?]")
_LETTER = re.compile(r"[^\W\d_]")


class HtmlNotation(WithAttributes):
    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        hidden = with_code_in_tags_hidden(content)
        segment = xml.read(hidden, bare_native_code=True)
        if hidden != content:
            segment = xml.with_tags_at(content, _tag_ranges(segment))
        return as_in_a_page(read_text(segment, {*syntaxes, formulas.SWITCH}, is_wrapped=True))

    def for_engine(self, source: Segment) -> Segment:
        return with_copies(super().for_engine(source), _OPEN_REFERENCE)

    def escaped(self, result: Target, source: Segment) -> Target:
        for bare in _BARE:
            if not bare.search(source.text):
                result = with_prose_replaced(result, source, bare, lambda match: _ESCAPES[match.group()])
        if len(_TAG_START.findall(result.segment.text)) > len(_TAG_START.findall(source.text)):
            raise InputError("a < in the translation would start a tag")
        return result


def _tag_ranges(segment: Segment) -> Iterator[tuple[int, int]]:
    length = 0
    for tag in segment.tags:
        yield tag.offset + length, tag.offset + (length := length + len(tag.markup))


def as_in_a_page(segment: Segment) -> Segment:
    """Code and icons are copied. No word crosses a tag whose other half is elsewhere, or leaves one link of a row."""
    segment = with_harmless_braces(segment)
    if not segment.tags:
        return segment
    fixed = _in_rows(segment)
    for index, tag in enumerate(segment.tags):
        if tag.syntax == XML and tag.role == "pair" and tag.partner is None and tag.name.lower() not in VOID:
            fixed.add(index)
    drawn = (
        Span(tag.offset, segment.tags[tag.partner].offset, "copied", COPIED_ELEMENT)
        for tag in segment.tags
        if tag.kind == "open" and tag.partner and _holds_no_words(segment, tag)
    )
    return _PROTECTION.protect(with_copied_contents(with_boundaries(segment, fixed), drawn))


def _holds_no_words(segment: Segment, tag: Tag) -> bool:
    assert tag.partner
    name, values = tag.name.lower(), attributes(tag.markup)
    is_ligature = LIGATURE.fullmatch(segment.text, tag.offset, segment.tags[tag.partner].offset)
    return is_drawn(name, values) or bool(is_ligature and may_be_icon(name, values))


def with_boundaries(segment: Segment, indices: Collection[int]) -> Segment:
    """These tags, and their partners, as boundaries."""
    tags = (
        replace(tag, role="boundary", may_drop=False) if index in indices or tag.partner in indices else tag
        for index, tag in enumerate(segment.tags)
    )
    return replace(segment, tags=tuple(tags)) if indices else segment


def _in_rows(segment: Segment) -> set[int]:
    """Links, buttons and the like that stand side by side in a parent with no words of its own, as in a menu."""
    children, worded = defaultdict[int, list[int]](list), set[int]()
    parents, done = [-1], 0
    for index, tag in enumerate(segment.tags):
        if _LETTER.search(decode(segment.text[done : tag.offset])):
            worded.add(parents[-1])
        done = tag.offset
        if tag.partner is None:
            continue
        if tag.kind == "open":
            children[parents[-1]].append(index)
            parents.append(index)
        elif len(parents) > 1:
            parents.pop()
    if _LETTER.search(decode(segment.text[done:])):
        worded.add(-1)
    found = set()
    for parent, row in children.items():
        items = [index for index in row if _is_item(segment, index)]
        if parent not in worded and len(items) > 1:
            found.update(items)
    return found


def _is_item(segment: Segment, index: int) -> bool:
    tag = segment.tags[index]
    if tag.syntax != XML:
        return tag.markup == "["
    return tag.name.lower() not in _FORMATTING or (tag.name.lower() == "span" and "class" in tag.markup)
