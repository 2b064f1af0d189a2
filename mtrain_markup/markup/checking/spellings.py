"""Spellings that differ between a source and its translation, and mean the same to whatever reads them."""

import re
from collections.abc import Callable
from dataclasses import replace
from html import escape
from itertools import zip_longest

from mtrain_markup.markup.editing import as_text, only_tags
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.html import BLOCKS, HTML_NAMES, IMPLIED_ENDS, INLINE, VOID
from mtrain_markup.markup.segment import XML, Pair, Segment, Span, Tag, attributes
from mtrain_markup.markup.syntaxes import argument_of

_SIGNED = re.compile(r"[$%#@]\{.*\}", re.DOTALL)
_CURRENCY = re.compile(r"\}\s\$|[€£¥₹₽元]")
_DIRECTION = re.compile(r"direction\s*:|unicode-bidi|\b(?:ltr|rtl)\b", re.IGNORECASE)
_START_TAG_OF_HTML = re.compile(
    r"""<\w+(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[\w/#{}%()$.:?&@-]+(?![^\s>])))+\s*/?>"""
)
_ANGLE = re.compile("[<>＜＞]")
_OF_A_SCRIPT = frozenset({"bdi", "bdo", "wbr", "nobr", "ruby", "rb", "rt", "rp", "sub", "sup"})
_MAY_STAY_OPEN = ("p", "li", "dt", "dd", "td", "th")
_ENDING_A_PARAGRAPH = ("p", "ul", "ol", "dl", "div", "pre", "table", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")
_WRAPPERS = INLINE - {"a"} | {"div", "p"}


def with_signs_as_prose(source: Segment, target: Segment, *, fills_braces: bool = False) -> Pair:
    """Reads `#{{id}}` and the Turkish `%{n}` as a sign and a placeholder, where the other side has that placeholder.

    A source's `%{n}` and `${n}` may be Ruby's or a template's, unless its program `fills_braces` and no more.
    """

    def is_prose_in_source(written: str) -> bool:
        is_price = written[0] == "$" and bool(_CURRENCY.search(target.text))
        return fills_braces or is_price or written[0] == "#" or written[2] == "{"

    target = _unsigned(target, source, lambda written: True)
    source = _unsigned(source, target, is_prose_in_source)
    return source, _unsigned(target, source, lambda written: True)


def _unsigned(segment: Segment, other: Segment, is_prose: Callable[[str], bool]) -> Segment:
    if "{" not in segment.text:
        return segment
    theirs = {other.written(span).replace(" ", "") for span in other.spans} | {tag.markup for tag in other.tags}
    theirs |= {f"{{{choice.argument}}}" for choice in other.choices}

    def read_anew(span: Span) -> Span:
        written = segment.written(span)
        key = written.replace(" ", "")
        if not _SIGNED.fullmatch(written) or key in theirs or not is_prose(written):
            return span
        is_known = key[1:] in theirs or any(each[1:] == key[1:] and _SIGNED.match(each) for each in theirs)
        return span._replace(start=span.start + 1, argument=argument_of(written[1:])) if is_known else span

    return replace(segment, spans=tuple(map(read_anew, segment.spans)))


def is_for_script(tag: Tag) -> bool:
    """Whether the tag sets the direction or the language of its words, or is how it is written: 1<sup>er</sup>."""
    name, found = tag.name.lower(), attributes(tag.markup)
    if name in _OF_A_SCRIPT:
        return tag.kind != "close"
    if name not in _WRAPPERS:
        return False
    styles = found.get("style", "") + " " + found.get("class", "")
    return bool(found.keys() & {"dir", "lang", "xml:lang"} or _DIRECTION.search(styles))


def added_for_script(source: Segment, target: Segment) -> set[int]:
    """The indices of the target's tags that only its script needs, such as `<span dir="ltr">` and its end tag."""
    return added_tags(source, target, is_for_script)


def added_tags(source: Segment, target: Segment, is_meant: Callable[[Tag], bool]) -> set[int]:
    """The indices of such whole elements as the target has beyond the source's number of their name."""
    spare = [tag.markup for tag in source.tags]
    wrappers = [index for index, tag in enumerate(target.tags) if is_meant(tag)]
    wrappers.sort(key=lambda index: target.tags[index].markup in spare)
    found = set[int]()
    for index in wrappers:
        tag = target.tags[index]
        ours, theirs = (
            sum(each.name == tag.name and each.kind != "close" for each in side.tags) for side in (source, target)
        )
        taken = sum(target.tags[each].name == tag.name and target.tags[each].kind != "close" for each in found)
        if theirs - taken > ours and (tag.partner is not None or tag.kind == "point"):
            found |= {index, index if tag.partner is None else tag.partner}
    return found


def as_html(segment: Segment, is_html: Callable[[Tag], bool]) -> Segment:
    """The segment with one spelling for those of its tags that a browser reads, to which <BR> and </br> are <br/>."""

    def respelled(tag: Tag) -> Tag:
        name = tag.name.lower()
        if name not in HTML_NAMES or not is_html(tag):
            return tag
        if name == "br" and tag.kind != "point":  # both halves of <br></br> break the line
            tag = replace(tag, markup=tag.markup.replace("</", "<"), kind="point", partner=None)
        markup = re.sub(r"""(?<=[</;\s])[A-Za-z][A-Za-z\d]*(?=\s*=\s*["'])""", lambda each: each[0].lower(), tag.markup)
        markup = markup.replace(tag.name, name, 1)
        return replace(tag, markup=re.sub(r"\s*/>$", ">", markup) if name in VOID and tag.syntax == XML else markup)

    return replace(segment, tags=tuple(map(respelled, segment.tags)))


def as_a_browser_reads(segment: Segment) -> Segment:
    """The segment with one spelling for tags that are valid HTML but no XML, as `<a href=/a>` is."""

    def respelled(tag: Tag) -> Tag:
        if tag.name not in HTML_NAMES or not _START_TAG_OF_HTML.fullmatch(tag.markup):
            return tag
        found = ((name, _plain_value(name, value)) for name, value in attributes(tag.markup).items())
        written = "".join(f' {name}="{value}"' for name, value in found)
        return replace(tag, markup=f"<{tag.name}{written}{'/' * tag.markup.endswith('/>')}>")

    return replace(segment, tags=tuple(map(respelled, segment.tags)))


def without_implied_ends(source: Segment, target: Segment) -> Pair:
    """The two without those end tags that the target leaves to the browser, as in `<li>One<li>Two</ul>`."""
    ours, theirs = (len(_ANGLE.findall(decode(each.text))) for each in (source, target))
    if theirs > ours:  # what is left of a misspelled end tag would be shown
        return source, target
    blocks = [tag for tag in target.tags if tag.syntax == XML and tag.name in BLOCKS]
    lone = [(tag, following) for tag, following in zip_longest(blocks, blocks[1:]) if tag.partner is None]
    names = {tag.name for tag, _ in lone} - {tag.name for tag, following in lone if not _is_ended_by(tag, following)}

    def without(segment: Segment) -> Segment:
        ends = {index for index, tag in enumerate(segment.tags) if tag.kind == "close" and tag.name in names}
        return only_tags(segment, lambda index: index not in ends).segment

    return (without(source), without(target)) if names else (source, target)


def _is_ended_by(tag: Tag, following: Tag | None) -> bool:
    if tag.kind != "open" or tag.name not in _MAY_STAY_OPEN or not following:
        return False
    if following.kind != "open":  # The end tag of its parent ends it too.
        return following.partner is not None
    if tag.name == "p":
        return following.name in _ENDING_A_PARAGRAPH
    return tag.name in IMPLIED_ENDS.get(following.name, ())


def _plain_value(attribute: str, value: str) -> str:
    value = " ".join(decode(value).split())
    if attribute == "style":
        value = re.sub(r" ?([:;]) ?", r"\1", value).rstrip(";")
    elif attribute == "class":
        value = " ".join(sorted(value.split()))
    return escape(value, quote=False).replace('"', "&quot;")


def with_arguments(segment: Segment, reading: Callable[[Span, str], Span]) -> Segment:
    """The segment with each value as `reading` gives it, from its span and its text."""
    halves = [index for index, tag in enumerate(segment.tags) if tag.argument]
    segment = as_text(segment, halves).segment if halves else segment
    spans = (reading(span, segment.written(span)) if span.role == "value" else span for span in segment.spans)
    return replace(segment, spans=tuple(spans))
