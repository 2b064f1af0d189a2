"""Where the markup in a paragraph stands. markdown-it-py says what is markup, but of its place only the line."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

References = Mapping[str, object]  # the link definitions of a file, as the parser has them


class Piece(NamedTuple):
    """`type` is the parser's, such as `em_open` or `code_inline`. An image has an `_open` and a `_close` too."""

    type: str
    start: int
    end: int


def _noting_range(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
    def noting(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        is_found = rule(state, silent)
        if is_found and len(state.tokens) > count:
            state.tokens[-1].meta["range"] = start, state.pos
        return is_found

    return noting


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"]).disable("inline")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    for name, rule in (
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("autolink", rules_inline.autolink),
        ("backticks", rules_inline.backtick),
        ("escape", rules_inline.escape),
        ("entity", rules_inline.entity),
        ("newline", rules_inline.newline),
    ):
        parser.inline.ruler.at(name, _noting_range(rule))
    return parser


PARSER = _parser()  # of blocks alone
_SIGN = re.compile(r"[*_`\[<\\~\n]")


def pieces_of(content: str, references: References) -> list[Piece]:
    """In order."""
    if not _SIGN.search(content):
        return []
    tokens = PARSER.inline.parse(content, PARSER, {"references": references}, [])
    return list(_pieces(tokens, content, 0))


def _pieces(tokens: Sequence[Token], content: str, offset: int) -> Iterator[Piece]:
    """The tokens are those of the content from `offset` on."""
    at, is_in_address = offset, False
    for token in tokens:
        start, end = (offset + each for each in token.meta.get("range", (0, 0)))
        if token.markup == "autolink":
            is_in_address = token.type == "link_open"
            if not is_in_address:
                yield Piece("autolink", start, at := end)
        elif is_in_address:
            continue
        elif token.type == "text":
            at += len(token.content)
        elif token.type == "image":
            yield Piece("image_open", start, start + 2)
            yield from _pieces(token.children or (), content, start + 2)
            yield Piece("image_close", start + 2 + len(token.content), at := end)
        elif "range" in token.meta:
            if token.type != "softbreak" and token.info != "entity":
                yield Piece(token.type, at, end)
            at = end
        else:
            length = len(token.content or token.markup or "[")
            yield Piece(token.type, at, at + length)
            at += length
