"""HTML as a list of tags and texts that know where they stand, by the standard library's parser."""

import re
from collections import Counter
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Literal

from mtrain_markup.formats.html.attributes import LANGUAGE_CODE, LIGATURE, is_drawn, is_foreign, may_be_icon, says_no
from mtrain_markup.formats.html.inline import CODE
from mtrain_markup.formats.html.templates import with_code_hidden
from mtrain_markup.markup import html

_RAW = ("script", "style", "textarea", "xmp", "iframe", "noembed", "noframes")
_KEPT = frozenset({*_RAW, *CODE, "pre", "listing", "plaintext", "metadata"})
BLOCKS = (html.BLOCKS | _KEPT | {"option", "address", "menu", "dir", "hgroup", "search", "noscript", "template"}) - {
    *CODE
}
BLOCKS |= {"meta", "link", "base", "col", "colgroup", "frameset", "frame", "video", "audio", "object", "canvas", "map"}
BLOCKS |= {"source", "track", "param", "area", "datalist", "rt", "rp"}
BLOCKS |= {"svg", "text", "desc", "foreignobject"}
_SECTIONS = {*html.IMPLIED_ENDS["tr"], "thead", "tbody", "tfoot", "caption", "colgroup"}
# For a start tag, the open elements whose end tags may be left out before it.
_ENDS = html.IMPLIED_ENDS | {"thead": _SECTIONS, "tbody": _SECTIONS, "tfoot": _SECTIONS, "body": {"head"}}
_ENDS |= {"option": {"option"}, "optgroup": {"option", "optgroup"}, "rt": {"rt", "rp"}, "rp": {"rt", "rp"}}
_IN_PARAGRAPH = {*_RAW, "svg", "select", "option", "optgroup", "video", "audio", "object", "noscript", "rt", "rp"}
_DEEPEST_SEARCH = 50

TokenKind = Literal["start", "end", "void", "text", "comment"]


@dataclass(slots=True)
class HtmlToken:
    """`block` is the innermost block around it. What `is_kept` stands in code, or under translate="no".

    What `is_foreign` is marked as being in another language. A start tag `is_unclosed` if no end tag follows.
    """

    kind: TokenKind
    start: int
    name: str
    block: str
    is_kept: bool
    is_foreign: bool
    is_unclosed: bool = False
    end: int = 0


@dataclass(frozen=True, slots=True)
class _OpenElement:
    name: str
    block: str
    is_code: bool
    says_no: bool
    is_foreign: bool
    token: HtmlToken | None = None
    may_be_icon: bool = False


def tokens_of(text: str, language: str | None = None) -> list[HtmlToken]:
    """The tokens, which cover the text. Of a page that stops inside a tag or a comment, that rest is a comment.

    `language` is the page's, unless its <html> element names one.
    """
    text = with_code_hidden(text)
    parser = _TokenParser(text, language)
    parser.feed(text + "<a>")  # or else it holds back the last text, in which a reference might be unfinished
    if not parser.tokens or parser.tokens[-1].start < len(text):
        parser.handle_comment("")
    tokens = [token for token in parser.tokens if token.start < len(text)]
    for token, end in zip(tokens, [*(each.start for each in tokens[1:]), len(text)], strict=False):
        token.end = end
    if tokens and tokens[-1].kind in ("start", "end", "void") and not text.endswith(">"):
        tokens[-1].kind = "comment"
    return tokens


class _TokenParser(HTMLParser):
    CDATA_CONTENT_ELEMENTS = (*_RAW, "title")  # type: ignore[misc]

    def __init__(self, text: str, language: str | None) -> None:
        super().__init__()
        self._given = self._language = language
        self.tokens: list[HtmlToken] = []
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._open = [_OpenElement("", "text", False, False, False)]
        self._open_names: Counter[str] = Counter()

    def _add(self, kind: TokenKind, name: str = "", is_kept: bool | None = None) -> None:
        line, column = self.getpos()
        parent = self._open[-1]
        is_kept = parent.is_code or parent.says_no if is_kept is None else is_kept
        start = self._line_starts[line - 1] + column
        self.tokens.append(HtmlToken(kind, start, name, parent.block, is_kept, parent.is_foreign))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._start(tag, attrs, is_void=tag in html.VOID or tag == "frame")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._start(tag, attrs, is_void=True)

    def _start(self, name: str, attributes: list[tuple[str, str | None]], *, is_void: bool) -> None:
        if name in BLOCKS:
            self._end_implied(name)
        parent = self._open[-1]
        values = {key: value or "" for key, value in attributes}
        if name == "html" and LANGUAGE_CODE.fullmatch(values.get("lang", "")):
            self._language = values["lang"]
        answer, marked = says_no(values), is_foreign(name, values, self._language)
        if marked and self._given:  # A translated page may still say that its blocks are in the source's language.
            marked = is_foreign(name, values, self._given)
        is_refused = parent.says_no if answer is None else answer
        self._add("void" if is_void else "start", name, parent.is_code or is_refused)
        token = self.tokens[-1]
        token.is_foreign, token.is_unclosed = parent.is_foreign if marked is None else marked, not is_void
        if not is_void:
            block = name if name in BLOCKS else parent.block
            is_code = parent.is_code or name in _KEPT or is_drawn(name, values)
            is_icon = may_be_icon(name, values)
            self._open.append(_OpenElement(name, block, is_code, is_refused, token.is_foreign, token, is_icon))
            self._open_names[name] += 1

    def _end_implied(self, name: str) -> None:
        ended = _ENDS.get(name, set()) | (set() if name in _IN_PARAGRAPH else {"p"})
        for element in reversed(self._open[-_DEEPEST_SEARCH:]):
            if element.name in ended:
                self._close(element.name)
            elif element.name in BLOCKS:
                break

    def _close(self, name: str) -> None:
        while self._open_names[name]:
            closed = self._open.pop()
            self._open_names[closed.name] -= 1
            if closed.name == name and closed.token:
                closed.token.is_unclosed = False
                break

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)
        self._close(tag)

    def handle_data(self, data: str) -> None:
        if not self.tokens or self.tokens[-1].kind != "text":
            self._add("text", is_kept=True if self._open[-1].may_be_icon and LIGATURE.fullmatch(data) else None)

    def handle_comment(self, data: str) -> None:
        self._add("comment")

    def handle_pi(self, data: str) -> None:
        if data.isspace():  # a template's code
            self._add("void", "template")
        else:
            self._add("comment")

    def handle_decl(self, decl: str) -> None:
        self._add("void", "html")

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """To a browser, <![if IE]> and <![CDATA[ start comments. Some versions of the parser fail on them."""
        return self.parse_bogus_comment(i)
