"""A segment's tags and placeholders as one list, since the same spelling may be read as either."""

import re
from collections.abc import Hashable
from dataclasses import dataclass

from mtrain_markup.markup.checking import elements, placeholders
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.parsing import GLUED_PAIR
from mtrain_markup.markup.readable import names_text
from mtrain_markup.markup.segment import XML, Argument, Kind, Segment, Span, Tag, element_name
from mtrain_markup.markup.syntaxes import argument_of, escaped_html, markdown, marks_access_key
from mtrain_markup.markup.syntaxes.placeholders import CHOICE_FORMAT

_LINK_END = "]("
_WITH_PARAMETERS = ("shortcode", "span")  # pairs of a site's Markdown
_PARAMETER = re.compile(
    r"""(?:(?<![\w-])(?P<name>[\w-]+)\s*=\s*)?(?:"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`|(?<==)[^\W\d_]+)"""
)


@dataclass(eq=False, slots=True)
class Mark:
    """A tag, whose `index` is that among the segment's tags, or a `span`; with neither, a placeholder in one of those.

    Marks with equal keys can stand for each other. One that is not `is_certain` may well be prose.
    """

    written: str
    offset: int
    key: Hashable
    kind: Kind = "point"
    is_placeholder: bool = False
    is_certain: bool = True
    is_xml: bool = False
    index: int | None = None
    span: Span | None = None
    partner: "Mark | None" = None

    @property
    def follows_partner(self) -> bool:
        return self.kind == "close" and self.partner is not None


def marks_of(segment: Segment) -> list[Mark]:
    """The segment's marks in order. Accelerators are none, for a translation may put its own anywhere."""
    by_index = {index: _of_tag(tag, index) for index, tag in enumerate(segment.tags) if not marks_access_key(tag)}
    marks = []
    for index, mark in by_index.items():
        partner = segment.tags[index].partner
        if partner is not None and not mark.is_placeholder:
            mark.partner = by_index[partner]
        marks.append(mark)
        may_embed = "%" in mark.written or "{" in mark.written
        if may_embed and (mark.key == _LINK_END or isinstance(mark.key, elements.ElementKey)):
            marks += _embedded(mark.written, mark.offset)
    tag_count = len(marks)
    for span in segment.spans:
        written = segment.written(span)
        if span.name in ("placeholder", "branch"):
            marks.append(mark := _of_value(written, span.start, span.argument, span=span))
            if (not mark.is_certain and written[0] != "%") or isinstance(mark.key, elements.ElementKey):
                marks += _embedded(written, span.start)
            elif choice := CHOICE_FORMAT.fullmatch(written):  # each language has its own branches
                inner = {each.key: each for each in _embedded(written, span.start)}
                marks += (each for each in inner.values() if each.written != f"{{{choice[1]}}}")
        elif span.name in ("code", "url"):
            marks += _embedded(written, span.start)
    return sorted(marks, key=lambda mark: mark.offset) if 0 < tag_count < len(marks) else marks


def _embedded(written: str, offset: int) -> list[Mark]:
    """A program fills in <a href="%s"> and `%s` like any other placeholder."""
    if "%" not in written and "{" not in written:
        return []
    found = placeholders.EMBEDDED.findall(written)
    return [_of_value(each, offset, argument_of(each)) for each in found if each not in ("%%", written)]


def _of_tag(tag: Tag, index: int) -> Mark:
    markup = tag.markup
    if tag.syntax == GLUED_PAIR or tag.argument:
        return _of_value(markup, tag.offset, tag.argument, index=index)
    if tag.syntax == XML:
        key = elements.key_of(markup) if markup[1] not in "!?" else " ".join(markup.split())
        is_certain = tag.partner is not None or not elements.may_be_prose(markup)
        kind: Kind = "open" if tag.role == "value" and not is_certain else tag.kind
        return Mark(markup, tag.offset, key, kind, is_certain=is_certain, is_xml=True, index=index)
    if tag.syntax == markdown.NAME:
        key = _LINK_END if markup.startswith(_LINK_END) else markup.replace("_", "*")
        return Mark(markup, tag.offset, key, tag.kind, index=index)
    if tag.syntax in _WITH_PARAMETERS:
        return Mark(markup, tag.offset, _PARAMETER.sub(_without_words, markup), tag.kind, index=index)
    is_html = tag.syntax == escaped_html.NAME and tag.name
    return Mark(
        markup,
        tag.offset,
        elements.key_of(markup) if is_html else _key(markup, argument_of(markup)),
        tag.kind,
        index=index,
    )


def _without_words(parameter: re.Match[str]) -> str:
    """A translation changes a parameter that people read, as one without a name may be too."""
    name = parameter["name"] or ""
    return name if names_text(name) or name in ("", "name", "content", "attr") else parameter[0]


def _of_value(
    written: str, offset: int, argument: Argument | None, index: int | None = None, span: Span | None = None
) -> Mark:
    text = decode(written)
    if written.startswith("&") and text[0] == "<" and element_name(written)[:1].isalpha():  # half of escaped HTML
        kind: Kind = "close" if text[1] == "/" else "open"
        is_certain = kind == "close" or "=" in text
        return Mark(written, offset, elements.key_of(written), kind, is_certain=is_certain, span=span)
    key = _key(written, argument)
    is_branch = span is not None and span.name == "branch"
    is_certain = isinstance(key, Argument) or is_branch or placeholders.is_certain(text)
    return Mark(written, offset, key, "point", True, is_certain, index=index, span=span)


def _key(written: str, argument: Argument | None) -> Hashable:
    text = decode(written)
    if text[0] == "[" and text[1:2].isalpha() and "=" in text:  # a shortcode has attributes as an element has
        name, _, rest = text[1:-1].partition("=")
        return elements.key_of(f"<{name}={rest}>" if " " in name else f"<{name} {name}={rest}>")
    return placeholders.key_of(text, argument)
