"""Prose in the parts of HTML that are not translated, so that the summary can name it."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import pairwise

from mtrain_markup.formats.html.attributes import LIGATURE, find_attributes, readable_attributes
from mtrain_markup.formats.html.tokens import HtmlToken
from mtrain_markup.formats.left_prose import LeftProse, in_strings, is_sentence, looks_like_prose
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.readable import is_readable

# These attributes, and the <meta> of these names, hold names or code.
_WITHOUT_PROSE = re.compile(
    r"class|style|id|name|d|face|font-family|href|src|on\w+|[:@(\[*].*|(?:v|ng|x)-.*"
    r"|.*(?:author|copyright|generator|publisher|name|creator)"
)
_EXPRESSION = re.compile(r"\{\{[^{}]{1,2000}\}\}|\{%[^{}]{1,2000}%\}")
_CDATA = re.compile(r"<!\[CDATA\[\s*(\w[^\]]*)")
_SHOWN_AS_IS = ("textarea", "iframe", "noframes", "noembed")


def kept_prose(text: str, tokens: Sequence[HtmlToken]) -> Iterator[LeftProse]:
    """What the page's author has excluded from translation is not named."""
    for token in tokens:
        if token.is_kept or token.is_foreign:
            continue
        if token.kind == "text":
            for code in _EXPRESSION.finditer(text, token.start, token.end):
                yield from in_strings(text, *code.span(), "it stands in a template's code")
        elif token.kind in ("start", "void") and token.name != "template":
            yield from _in_attributes(text[token.start : token.end], token.start)
    for tag, content in pairwise(tokens):
        if tag.kind == "start" and content.kind == "text" and not (tag.is_kept or tag.is_foreign or tag.is_unclosed):
            yield from _in_content(text, tag, content)
        elif tag.name in ("text", "tspan") and (words := _CDATA.match(text, content.start, content.end)):
            yield LeftProse(content.start, short(words[1]), "it stands in a CDATA section")


def _in_attributes(tag: str, offset: int) -> Iterator[LeftProse]:
    if "=" not in tag or "</" in tag:  # `swallowed_prose` looks at one that holds a tag.
        return
    found, translated = find_attributes(tag), readable_attributes(tag)
    for name, each in found.items():
        subject = (found.get("name") or found.get("property") or each).value if name == "content" else name
        if each in translated or _WITHOUT_PROSE.fullmatch(subject.lower()) or "{" in each.value:
            continue
        if (is_readable(each.name, each.value) and not LIGATURE.fullmatch(each.value)) or looks_like_prose(each.value):
            yield LeftProse(offset + each.start, short(each.value), f"the attribute '{name}' is not known as text")


def _in_content(text: str, tag: HtmlToken, content: HtmlToken) -> Iterator[LeftProse]:
    written, cause = text[content.start : content.end], f"it stands in <{tag.name}>"
    if tag.name == "script" and "ld+json" in text[tag.start : tag.end]:
        yield from in_strings(text, content.start, content.end, cause)
    elif (tag.name in _SHOWN_AS_IS and looks_like_prose(written)) or (tag.name == "pre" and is_sentence(written)):
        yield LeftProse(content.start, short(" ".join(unescape(written).split())), cause)
