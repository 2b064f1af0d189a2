"""The content of a <source>, <target> or <seg> as a Segment, and a Result as such content again."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from html import escape, unescape
from itertools import pairwise

from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Placement, Result, plain_text, written
from mtrain_markup.markup.segment import Segment, Tag, attributes

_CDATA_START, _CDATA_END = "<![CDATA[", "]]>"
_WHITE_SPACE = re.compile(r"(?:[ \t\r\n]|&#(?:0*(?:9|10|13)|x0*[9aAdD]);)+")
_ESCAPED_HTML = re.compile(
    r"&lt;/?[A-Za-z](?:(?!&lt;|&gt;)[^<>]){0,2000}(?:&gt;|>)|&amp;(?:[A-Za-z]\w{1,30}|#\w{1,8});"
)
_INLINE_CODES = {"g", "x", "bx", "ex", "bpt", "ept", "it", "ph", "mrk", "pc", "sc", "ec", "sm", "cp", "hi", "ut"}


def local_name(tag: Tag) -> str:
    return tag.name.rpartition(":")[2]


def has_text(content: str) -> bool:
    return bool(_with_cdata_as_text(content).text.strip())


def read_content(content: str) -> Segment:
    """CDATA is text here. Native code and text that a tracked change deleted are one tag each."""
    segment = _with_cdata_as_text(content)
    if not any(map(_hides_text, segment.tags)):
        return segment
    text, done, folded_until = "", 0, -1
    tags: list[Tag] = []
    numbers: dict[int, int] = {}
    for index, tag in enumerate(segment.tags):
        if index <= folded_until:
            continue
        text, done = text + segment.text[done : tag.offset], tag.offset
        numbers[index] = len(tags)
        if _hides_text(tag) and tag.partner is not None:
            folded_until, done = tag.partner, segment.tags[tag.partner].offset
            inner = tuple(
                replace(each, offset=each.offset - tag.offset) for each in segment.tags[index : tag.partner + 1]
            )
            tag = Tag(Segment(segment.text[tag.offset : done], inner).render(), "point", 0)
        tags.append(replace(tag, offset=len(text)))
    renumbered = (replace(tag, partner=None if tag.partner is None else numbers.get(tag.partner)) for tag in tags)
    return Segment(text + segment.text[done:], tuple(renumbered))


def _hides_text(tag: Tag) -> bool:
    if tag.kind != "open":
        return False
    return local_name(tag) == "ut" or "x-sdl-deleted" in tag.markup or 'tctype="del"' in tag.markup


def _with_cdata_as_text(content: str) -> Segment:
    segment = parse(content, bare_native_code=True)
    if _CDATA_START not in content:
        return segment
    tags = tuple(
        replace(tag, markup=escape(_inside(tag), quote=False)) if _is_cdata(tag) else tag for tag in segment.tags
    )
    return parse(Segment(segment.text, tags).render(), bare_native_code=True)


def _is_cdata(tag: Tag) -> bool:
    return tag.markup.startswith(_CDATA_START)


def _inside(cdata: Tag) -> str:
    return cdata.markup[len(_CDATA_START) : -len(_CDATA_END)]


def must_stay(tag: Tag) -> bool:
    """Whether leaving the tag out would break a rule of XLIFF: it says so, is a character, or is half a pair."""
    is_half = tag.kind != "point" and tag.partner is None
    return is_half or local_name(tag) == "cp" or attributes(tag.markup).get("canDelete") == "no"


class EngineView:
    """Content as an engine should see it, with tags that stand in for what XML takes for text.

    That is HTML, escaped or in CDATA, and line breaks. Those that only indent the XML count as
    spaces unless `preserves_space`; None makes them all spaces. `frame` is as in Entry.
    """

    def __init__(self, content: str, preserves_space: bool | None = None, frame: tuple[str, str] = ("", "")) -> None:
        self._texts: dict[str, str] = {}  # what each stand-in's markup stands for
        self._cdata_edges: tuple[str, str] | None = None
        segment = parse(content) if _CDATA_START in content else Segment(content)
        if segment.tags and all(map(_is_cdata, segment.tags)) and not segment.text.strip() and not any(frame):
            first, last = segment.tags[0].offset, segment.tags[-1].offset
            self._cdata_edges = segment.text[:first], segment.text[last:]
            inside = Segment(segment.text, tuple(replace(tag, markup=_inside(tag)) for tag in segment.tags)).render()
            segment = parse(inside[first : len(inside) - len(segment.text) + last])
        else:
            self._texts = {tag.markup: "" for tag in parse("".join(frame)).tags}
            segment = read_content(frame[0] + content + frame[1])
            segment = self._with_stand_ins(segment, list(self._escaped_html(segment)))
        if preserves_space is not None:
            segment = self._with_stand_ins(segment, list(self._line_breaks(segment, preserves_space)))
        self.segment = segment

    def restore(self, result: Result, encoding: str) -> Result:
        """The result as content for a file in this encoding. Stand-ins are text again."""
        text, pieces, done, length = plain_text(result), [], 0, 0
        placements: list[Placement] = []
        for placed in result.tags:
            if placed.offset is not None:
                pieces.append(text[done : placed.offset] + self._texts.get(placed.tag, ""))
                done, length = placed.offset, length + len(pieces[-1])
            if placed.tag not in self._texts:
                placements.append(placed if placed.offset is None else replace(placed, offset=length))
        result = written("".join(pieces) + text[done:], placements)
        if self._cdata_edges is None:
            return result
        fits = _CDATA_END not in result.text and result.text.encode(encoding, "ignore").decode(encoding) == result.text
        inside = _CDATA_START + result.text + _CDATA_END if fits else escape(result.text, quote=False)
        return replace(result, text=inside.join(self._cdata_edges))

    def _stand_in(self, name: str, text: str, ending: str = "/>") -> str:
        markup = f'<{name} canDelete="no" stand-in="{len(self._texts)}"{ending}'
        self._texts[markup] = text
        return markup

    def _escaped_html(self, segment: Segment) -> Iterator[tuple[int, int, Tag]]:
        """Only whole pairs and empty elements: a lone &lt;Enter&gt; is text."""
        if "&" not in segment.text:
            return
        matches = [match for match in _ESCAPED_HTML.finditer(segment.text) if not _tags_within(segment, *match.span())]
        for match in matches:
            entity = unescape(match.group())
            if entity[0] == "&" and (character := unescape(entity)) != entity and not character.isalnum():
                yield *match.span(), Tag(self._stand_in("x", match.group()), "point", 0)
        elements = [(match, tags[0]) for match in matches if len(tags := parse(unescape(match.group())).tags) == 1]
        elements = [(match, tag) for match, tag in elements if tag.name not in _INLINE_CODES]
        paired = parse("".join(tag.markup for _, tag in elements)).tags
        for (match, _), tag in zip(elements, paired, strict=False):
            if tag.kind == "close" and tag.partner is not None:
                self._texts[tag.markup] = match.group()
                yield *match.span(), tag
            elif tag.kind == "point" or tag.partner is not None:
                markup = self._stand_in(tag.name, match.group(), "/>" if tag.kind == "point" else ">")
                yield *match.span(), replace(tag, markup=markup)

    def _line_breaks(self, segment: Segment, preserves_space: bool) -> Iterator[tuple[int, int, Tag]]:
        text = segment.text
        for match in _WHITE_SPACE.finditer(text):
            space = match.group()
            is_meant = "&" in space or space.endswith("\n") or (preserves_space and space.strip(" "))
            is_inside = match.start() > 0 and match.end() < len(text)
            if is_meant and is_inside:
                cuts = sorted({*match.span(), *(tag.offset for tag in _tags_within(segment, *match.span()))})
                for start, end in pairwise(cuts):
                    if text[start:end].strip(" "):
                        yield start, end, Tag(self._stand_in("br", text[start:end]), "point", 0)

    @staticmethod
    def _with_stand_ins(segment: Segment, stand_ins: list[tuple[int, int, Tag]]) -> Segment:
        """The segment with each range of its text replaced by a tag."""
        if not stand_ins:
            return segment
        old = [(tag.offset, tag.offset, tag) for tag in segment.tags]
        spans = sorted(enumerate(old + stand_ins), key=lambda item: item[1][:2])
        numbers = {before: now for now, (before, _) in enumerate(spans)}
        partners = {
            now: numbers[tag.partner]
            for now, (before, (*_, tag)) in enumerate(spans)
            if before < len(old) and tag.partner is not None
        }
        added = [now for now, (before, _) in enumerate(spans) if before >= len(old)]
        for now, tag in zip(added, parse("".join(spans[now][1][2].markup for now in added)).tags, strict=True):
            if tag.partner is not None:
                partners[now] = added[tag.partner]
        pieces, tags, done, length = [], [], 0, 0
        for now, (_, (start, end, tag)) in enumerate(spans):
            pieces.append(segment.text[done:start])
            done, length = end, length + start - done
            tags.append(Tag(tag.markup, tag.kind, length, partners.get(now)))
        return Segment("".join(pieces) + segment.text[done:], tuple(tags))


def _tags_within(segment: Segment, start: int, end: int) -> tuple[Tag, ...]:
    first = bisect_right(segment.tags, start, key=lambda tag: tag.offset)
    return segment.tags[first : bisect_left(segment.tags, end, key=lambda tag: tag.offset)]
