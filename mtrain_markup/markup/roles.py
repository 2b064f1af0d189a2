"""Telling from its name and its surroundings which kind of markup a tag is."""

import re
from functools import lru_cache

from mtrain_markup.markup.editing import merged
from mtrain_markup.markup.html import BLOCKS, HTML_NAMES, ITEMS, PICTURES, html_name, native_code
from mtrain_markup.markup.segment import XML, Role, Segment, Span, Tag, attributes, element_name
from mtrain_markup.scripts import may_cling

FORMULA, FOOTNOTE = "formula", "footnote"
APPROVED = "approved"  # target text from a near match, which stays in its order

_WORDLESS = frozenset(
    {"wbr", "anchor", "bookmark", "indexterm", "footnote", "fn", "a", "meta", "sm", "em", "cp", "mrk"}
)
_NAMES_A_VALUE = re.compile(r"\b(?:INTERPOLATION|PH|ICU|VAR_[A-Z]+)(?:_\d+)?\"|xlf:var")
_IS_A_VALUE = re.compile(r"(?:[%$]|\{[{\w]).*")
_BLOCK_COMMENT = re.compile(r"(?:<|&lt;)!--\s*(?:/?wp:|more\b|nextpage\b)")
_OPEN_ON_THE_LEFT = re.compile(r"""(?:^|[\s(\[{„“‘‚«»"'¿¡]|&(?:amp;)?(?:quot|apos|nbsp);)$""")
_OPEN_ON_THE_RIGHT = re.compile(r"""$|[\s)\]}“”‘’«»"'.,;:!?…%]|-\w|&(?:amp;)?(?:quot|apos|nbsp);""")
_RUNS_UP_TO = re.compile(r"\w[\s,]+\w[^\s]*[\s,]+[^\s]*[\w,]\s*$")
_RUNS_ON = re.compile(r"\s*(\w)\S*\s+\w")
_NEARBY = 80  # characters
_SHORTEST_WORD = 3  # before a raised number; anything shorter is a symbol, as in km<sup>2</sup>
_FORMULA_EDGE = re.compile(r"[^\W_]*")


def with_roles(segment: Segment) -> Segment:
    if not segment.tags:
        return segment
    tags: list[Tag] = []
    for index, tag in enumerate(segment.tags):
        kind = tag.kind
        if tag.partner is not None and tag.partner < index:
            role = tags[tag.partner].role
        else:
            role = _role(segment, index)
            kind = "point" if role == "value" else kind
        may_drop = tag.may_drop and role != "boundary" and _may_drop(tag.markup)
        tags.append(Tag(tag.markup, kind, tag.offset, tag.partner, role, tag.syntax, may_drop, tag.argument))
    spans = _with_formulas(segment)
    return Segment(segment.text, tuple(tags), _with_mentioned_breaks(segment, spans), segment.choices)


@lru_cache(maxsize=4096)
def _may_drop(markup: str) -> bool:
    return attributes(markup).get("canDelete") != "no"  # XLIFF 2


def _role(segment: Segment, index: int) -> Role:
    tag = segment.tags[index]
    name = html_name(tag.markup)
    if name == "br":
        return "marker" if _is_in_mid_sentence(segment, index) else "boundary"
    if name in BLOCKS and not _is_argument(segment, tag, name):
        return "boundary"
    if name in ITEMS and _is_in_a_row(segment, index, name):
        return "boundary"
    if tag.partner is not None:
        return "pair"
    if tag.kind != "point":
        return "value" if _is_argument(segment, tag, name) else "pair"
    if not name and tag.role != "value":
        return "boundary" if _BLOCK_COMMENT.match(tag.markup) else "marker"
    if _names_a_value(tag.markup):
        return "value"
    if name in _WORDLESS or not _stands_like_a_word(segment, tag):
        return "marker"
    before, after = segment.text[: tag.offset][-_NEARBY:].rstrip(), segment.text[tag.offset :][:_NEARBY].lstrip()
    is_between_sentences = before[-1:] in ("", ".", "!", "?") and (
        not after or (name in PICTURES and after[0].isupper())
    )
    return "marker" if is_between_sentences else "value"


def _is_argument(segment: Segment, tag: Tag, name: str) -> bool:
    """Whether an opening tag that is never closed stands for a word, as in `Usage: copy <file> <folder>`."""
    is_bare = tag.kind == "open" and tag.partner is None and tag.syntax == XML and "=" not in tag.markup
    is_html = name in HTML_NAMES and name not in ("table", "title", "section", "row", "entry", "header", "body")
    return is_bare and not is_html and not tag.markup.endswith("/>") and _stands_like_a_word(segment, tag)


@lru_cache(maxsize=4096)
def _names_a_value(markup: str) -> bool:
    is_code = element_name(markup).rpartition(":")[2] in ("x", "ph")
    return is_code and bool(_NAMES_A_VALUE.search(markup) or _IS_A_VALUE.fullmatch(native_code(markup)))


def _stands_like_a_word(segment: Segment, tag: Tag) -> bool:
    return is_spaced_like_a_word(segment.text, tag.offset, tag.offset)


def is_spaced_like_a_word(text: str, start: int, end: int) -> bool:
    return bool(_OPEN_ON_THE_LEFT.search(text[max(0, start - 10) : start]) and _OPEN_ON_THE_RIGHT.match(text, end))


def _is_in_mid_sentence(segment: Segment, index: int) -> bool:
    """A line break after three words and before a small letter only shapes the sentence, which is translated whole."""
    tags, text = segment.tags, segment.text
    offset = tags[index].offset
    start, end = max(0, offset - _NEARBY), offset + _NEARBY
    for other in tags[max(0, index - 4) : index]:
        start = max(start, other.offset) if _breaks(other) else start
    for other in tags[index + 1 : index + 5]:
        end = min(end, other.offset) if _breaks(other) else end
    following = _RUNS_ON.match(text, offset, end)
    return bool(following and following.group(1).islower() and _RUNS_UP_TO.search(text[start:offset]))


def _breaks(tag: Tag) -> bool:
    name = html_name(tag.markup)
    return name == "br" or name in BLOCKS


def _is_in_a_row(segment: Segment, index: int, name: str) -> bool:
    tags, last = segment.tags, segment.tags[index].partner or index
    return any(
        0 <= other < len(tags)
        and html_name(tags[other].markup) in (name, "select")
        and not segment.text[
            min(tags[own].offset, tags[other].offset) : max(tags[own].offset, tags[other].offset)
        ].strip()
        for own, other in ((index, index - 1), (last, last + 1))
    )


def _with_mentioned_breaks(segment: Segment, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """In <code>|</code>, the bar is only talked about."""
    if not any(span.role == "boundary" for span in spans):
        return spans
    contents = {
        (tag.offset, segment.tags[tag.partner].offset)
        for tag in segment.tags
        if tag.partner is not None and html_name(tag.markup) not in BLOCKS
    }
    return tuple(
        Span(span.start, span.end, "copied", "code")
        if span.role == "boundary" and span[:2] in contents and segment.written(span).strip()
        else span
        for span in spans
    )


def _with_formulas(segment: Segment) -> tuple[Span, ...]:
    """H<sub>2</sub>O is copied whole. Of table<sup>1</sup>, only the number is."""
    text, found = segment.text, list[Span]()
    for tag in segment.tags:
        if tag.kind != "open" or tag.partner is None or not text[tag.offset - 1 : tag.offset].isalnum():
            continue
        start, end = tag.offset, segment.tags[tag.partner].offset
        content, is_raised = text[start:end], html_name(tag.markup) in ("sub", "sup")
        if not (is_raised or content.isdigit()):
            continue
        base = _FORMULA_EDGE.match(text[max(0, start - _NEARBY) : start][::-1])
        rest = _FORMULA_EDGE.match(text, end, end + _NEARBY)
        assert base and rest
        word = base.group()[::-1]
        if not word or not content or len(content) > 8 or " " in content or may_cling(word[0]):
            continue
        if len(word) >= _SHORTEST_WORD and word.isalpha() and word[1:].islower() and not rest.group():
            span = Span(start, end, "copied", FOOTNOTE)
        elif is_raised:
            span = Span(start - len(word), rest.end(), "copied", FORMULA)
        else:
            continue
        if found and span.start <= found[-1].end:
            span = Span(min(found.pop().start, span.start), span.end, "copied", FORMULA)
        found.append(span)
    return tuple(merged(segment.spans, found)) if found else segment.spans
