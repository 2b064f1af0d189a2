"""The content of a <source>, <target> or <seg> as a Segment."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from mtrain_markup.formats.xml.cdata import as_escaped
from mtrain_markup.markup import entities
from mtrain_markup.markup.editing import Stretch, excerpt, of_tag, only_tags
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.segment import XML, Segment, Span, Tag
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.markup.xml_tags import local_name

_LINE_END = re.compile(r"[ \t]*(?:\r\n?|\n)[ \t\r\n]*")
_BULLET = re.compile(r"(?:[-*•–]|\d{1,2}[.)]) ")
_FULL_LINE = 60  # characters
_NAME_WORDS = 3


@lru_cache(maxsize=8)  # Reading an entry asks this of its source and its target several times in a row.
def _with_tags(content: str) -> Segment:
    return xml.read(as_escaped(content)[0], bare_native_code=True)


def has_text(content: str) -> bool:
    return bool(_with_tags(content).text.strip())


def is_copy(source: str, target: str) -> bool:
    """Whether a target only repeats a source that has words to translate. A name that lost its tags does not."""
    original, copy = _with_tags(source), _with_tags(target)
    words = entities.decode(original.text).split()
    is_stripped = not copy.tags and len(words) > _NAME_WORDS
    if words != entities.decode(copy.text).split() or not (len(copy.tags) >= len(original.tags) or is_stripped):
        return False
    return _has_prose(Protection().protect(read_content(source)))


def _has_prose(segment: Segment) -> bool:
    starts = [0, *(span.end for span in segment.spans)]
    ends = [*(span.start for span in segment.spans), len(segment.text)]
    prose = "".join(segment.text[start:end] for start, end in zip(starts, ends, strict=True))
    return any(map(str.isalpha, entities.decode(prose)))


def read_content(content: str, syntaxes: Collection[str] = (), *, preserves_space: bool = False) -> Segment:
    """CDATA is escaped text here. Native code and text that a tracked change deleted are one tag each."""
    segment = read_text(_with_hidden_text_folded(_with_tags(content)), syntaxes)
    if not preserves_space:
        segment = _unwrapped(segment)
    if any(map(_must_stay, segment.tags)):
        tags = tuple(replace(tag, may_drop=False) if _must_stay(tag) else tag for tag in segment.tags)
        segment = replace(segment, tags=tags)
    return segment


def protected_by(frame: tuple[str, str], segment: Segment) -> Segment:
    """The segment with spans for the text that the annotations around it, as in XmlEntry, say must be copied."""
    if not any(frame):
        return segment
    own = only_tags(segment, lambda index: segment.tags[index].syntax == XML).segment
    framed = xml.read(frame[0] + own.render() + frame[1], bare_native_code=True)
    protected = Protection().protect(replace(segment, tags=_with_hidden_text_folded(framed).tags))
    return replace(protected, tags=segment.tags)


def _must_stay(tag: Tag) -> bool:
    """Whether leaving the tag out would break a rule of XLIFF: it is a character, or half a pair."""
    is_half = tag.kind != "point" and tag.partner is None
    return is_half or local_name(tag) == "cp"


def _hides_text(tag: Tag) -> bool:
    if tag.kind != "open":
        return False
    return local_name(tag) == "ut" or "x-sdl-deleted" in tag.markup or 'tctype="del"' in tag.markup


def _with_hidden_text_folded(segment: Segment) -> Segment:
    if not any(map(_hides_text, segment.tags)):
        return segment
    text, done, folded_until = "", 0, -1
    tags: list[Tag] = []
    numbers: dict[int | None, int] = {}
    for index, tag in enumerate(segment.tags):
        if index <= folded_until:
            continue
        text, done = text + segment.text[done : tag.offset], tag.offset
        numbers[index] = len(tags)
        if _hides_text(tag) and tag.partner is not None:
            folded_until, done = tag.partner, segment.tags[tag.partner].offset
            whole = Stretch(of_tag(segment, index).start, of_tag(segment, tag.partner).end)
            tag = Tag(excerpt(segment, whole).segment.render(), "point", 0)
        tags.append(tag.at(len(text), tag.partner))
    return Segment(text + segment.text[done:], tuple(tag.at(tag.offset, numbers.get(tag.partner)) for tag in tags))


def _unwrapped(segment: Segment) -> Segment:
    """The segment without boundaries at the line breaks that only wrap a paragraph or indent the XML."""
    text = segment.text
    if ("\n" not in text and "\r" not in text) or any(tag.name.lower() == "pre" for tag in segment.tags):
        return segment
    wrapping: set[int] = set()
    line_start = 0
    for match in _LINE_END.finditer(text):
        if _only_wraps(text[line_start : match.start()], match.group(), text[match.end() : match.end() + 4]):
            wrapping.update(range(*match.span()))
        line_start = match.end()

    def is_meant(span: Span) -> bool:
        return span.start not in wrapping or span.name not in ("line-break", "tab")

    return replace(segment, spans=tuple(filter(is_meant, segment.spans)))


def _only_wraps(line: str, space: str, following: str) -> bool:
    """Many exporters leave out xml:space="preserve", so a break that looks meant is kept."""
    if _BULLET.match(following) or space.count("\n") > 1:
        return False
    if space[-1] in " \t":
        return True
    is_unfinished = line[-1:].isalnum() or line.endswith(",")
    return is_unfinished and (len(line) >= _FULL_LINE or (following[:1].islower() and len(line.split()) > 2))
