"""Where the markup in a paragraph stands. markdown-it-py says what is markup, but of its place only the line."""

import re
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mtrain_markup.formats.markdown.constructs import InlineMarkup, InlineSyntax
from mtrain_markup.formats.markdown.dialect_markup import find_dialect_markup, masked, merged, with_masked_labels
from mtrain_markup.markup.limits import MOST_CHARACTERS

References = Mapping[str, object]  # the link definitions of a file, as the parser has them
_InlineRule = Callable[[StateInline, bool], bool]

_SPECIAL = re.compile(r"[*_`\[<\\~\n]")
_FOLDER = r"(?:[\w.$~%*-]+(?: (?:[A-Z\d][\w.-]*|\(x86\))){0,3}\\\\?(?=[\w.$~%]))"
_PATH = re.compile(
    rf"(?<![\w.$~%\\-])(?:[A-Za-z]:|[\w.$~%-]*|\\\\)\\\\?(?=[^\W_]){_FOLDER}*(?:Program Files|[\w.$~%-]*[\w%])"
    r"(?:\\(?= ))?|\b[A-Z]:\\(?= )",
    re.A,
)
_CLOSINGS = {"[": "]", "![": "]", "<![CDATA[": "]]>", "<!--": "-->", "<?": "?>", "<": ">"}
_OPENING = re.compile("|".join(map(re.escape, _CLOSINGS)))


def _noting_range(rule: _InlineRule) -> _InlineRule:
    def noting(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        is_found = rule(state, silent)
        if is_found and len(state.tokens) > count:
            state.tokens[-1].meta["range"] = start, state.pos
        return is_found

    return noting


def _only_if_closed(rule: _InlineRule) -> _InlineRule:
    """The parser would search the rest of the paragraph anew for each opening that never closes."""

    def guarded(state: StateInline, silent: bool) -> bool:
        opening = _OPENING.match(state.src, state.pos)
        return bool(opening and state.pos < _last(_CLOSINGS[opening.group()], state.src) and rule(state, silent))

    return guarded


@lru_cache(maxsize=16)
def _last(closing: str, text: str) -> int:
    return text.rfind(closing)


def commonmark(deepest_nesting: int) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": deepest_nesting}).enable(["table", "strikethrough"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    for name, rule in (
        ("link", _only_if_closed(rules_inline.link)),
        ("image", _only_if_closed(rules_inline.image)),
        ("autolink", rules_inline.autolink),
        ("backticks", rules_inline.backtick),
        ("escape", rules_inline.escape),
        ("entity", rules_inline.entity),
        ("newline", rules_inline.newline),
    ):
        parser.inline.ruler.at(name, _noting_range(rule))
    parser.inline.ruler.at("html_inline", _only_if_closed(rules_inline.html_inline))
    return parser


# Brackets take time in proportion to how deep they may nest. This is the depth of markdown-it's CommonMark preset.
_INLINE_PARSER = commonmark(20)


def markup_in(content: str, references: References, syntaxes: Sequence[InlineSyntax] = ()) -> list[InlineMarkup]:
    """The markup of a paragraph, in order. One that is too long to be translated is not parsed."""
    if len(content) > MOST_CHARACTERS:
        return []
    own = find_dialect_markup(content, references, syntaxes)
    written, content = content, masked(content, own)
    if not _SPECIAL.search(content):
        return merged([], own)
    if own and references:
        references = with_masked_labels(references, written, content)
    tokens = _INLINE_PARSER.inline.parse(content, _INLINE_PARSER, {"references": references}, [])
    pieces = merged(list(_markup(tokens, content, 0)), own)
    return _with_paths(pieces, content) if "\\" in content else pieces


def _with_paths(pieces: Sequence[InlineMarkup], content: str) -> list[InlineMarkup]:
    """A backslash before a letter escapes nothing. It is part of a path or a command, which is copied as code is."""
    others = [piece for piece in pieces if piece.type != "text_special"]
    paths = [InlineMarkup("code_inline", *match.span()) for match in _PATH.finditer(masked(content, others))]
    return merged(sorted([*others, *paths], key=lambda piece: piece.start), pieces)


def _markup(tokens: Sequence[Token], content: str, offset: int) -> Iterator[InlineMarkup]:
    """The tokens are those of the content from `offset` on."""
    at, is_in_address = offset, False
    for token in tokens:
        start, end = (offset + each for each in token.meta.get("range", (0, 0)))
        if token.markup == "autolink":
            is_in_address = token.type == "link_open"
            if not is_in_address:
                yield InlineMarkup("autolink", start, at := end)
        elif is_in_address:
            continue
        elif token.type == "text":
            at += len(token.content)
        elif token.type == "image":
            yield InlineMarkup("image_open", start, start + 2)
            yield from _markup(token.children or (), content, start + 2)
            yield InlineMarkup("image_close", start + 2 + len(token.content), at := end)
        elif "range" in token.meta:
            is_text = token.type == "text_special" and content[start + 1] not in string.punctuation  # as in C:\temp
            if token.type != "softbreak" and token.info != "entity" and not is_text:
                yield InlineMarkup(token.type, at, end)
            at = end
        else:
            length = len(token.content or token.markup or "[")
            yield InlineMarkup(token.type, at, at + length)
            at += length
