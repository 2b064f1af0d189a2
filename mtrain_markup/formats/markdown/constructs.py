"""How a dialect describes what it adds to CommonMark: blocks such as admonitions, and inline markup such as roles."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from mtrain_markup.formats.markdown.scanner import Range, Scanner

LINE_END = r"[ \t]*$"
ANY_DEPTH = -1


class OwnText(NamedTuple):
    """Words inside a construct's syntax, such as its title. `escapes` respell what would end them too early."""

    start: int
    end: int
    kind: str = "title"
    notation: Literal["markdown", "plain", "rst"] = "markdown"
    escapes: tuple[tuple[str, str], ...] = ()
    is_unquoted: bool = False  # as in alt=Jetty, so a translation of several words needs quotation marks


class Construct(NamedTuple):
    """A block of a dialect, whose own syntax reaches to `end`. That is copied, but for its `texts`.

    `keywords` are what a translation must repeat, such as `:::tip`. Its body is Markdown. That either is indented
    by `indent`, or reaches to the `closing` line. Most bodies need neither, and just follow as further blocks.
    In `unread`, there may be prose that is not translated. `label` is an id that links can lead to.
    If it `is_tab`, an id may be made of its title. `values` are code that a translator will hardly mean to change.
    `terms` are words that must stay, since other pages refer to them.
    """

    end: int
    keywords: Sequence[str] = ()
    texts: Sequence[OwnText] = ()
    indent: int = 0
    closing: Range | None = None
    unread: Range | None = None
    is_code: bool = False
    label: str = ""
    is_tab: bool = False
    has_strict_indent: bool = False  # so a line that is indented less does not continue a paragraph of its body
    values: Sequence[str] = ()
    terms: Sequence[Range] = ()


def one_line(match: re.Match[str], scanner: Scanner) -> Construct:
    """A construct that is all of the match, with the groups `keyword` and `title` if the pattern has them."""
    groups = match.groupdict()
    keywords = ["".join(keyword.split())] if (keyword := groups.get("keyword")) else []
    return Construct(match.end(), keywords, [OwnText(*match.span("title"))] if groups.get("title") else [])


class BlockSyntax(NamedTuple):
    """The pattern is tried where a line starts with one of the `first` characters."""

    first: str
    pattern: re.Pattern[str]
    read: Callable[[re.Match[str], Scanner], Construct | None]
    interrupts: bool  # a paragraph


def block(
    first: str,
    pattern: str,
    read: Callable[[re.Match[str], Scanner], Construct | None] = one_line,
    *,
    interrupts: bool = True,
) -> BlockSyntax:
    return BlockSyntax(first, re.compile(pattern, re.VERBOSE | re.MULTILINE), read, interrupts)


def until(closing: str) -> Callable[[re.Match[str], Scanner], Construct | None]:
    """The reader of a comment or of code, which is copied up to a match of `closing`."""
    pattern = re.compile(closing, re.MULTILINE)

    def read(match: re.Match[str], scanner: Scanner) -> Construct | None:
        end = scanner.search(pattern, match.end())
        return Construct(end.end(), is_code=True) if end else None

    return read


class InlineMarkup(NamedTuple):
    """`type` is markdown-it's, such as `em_open` or `code_inline`. An image has an `_open` and a `_close` too.

    A dialect's markup has a `PieceType`, or is a pair with a name of its own, as `role_open` and `role_close` are.
    """

    type: str
    start: int
    end: int


# `attributes` belong to the markup before them. What is `hidden` from markdown-it is left to the other syntaxes.
PieceType = Literal["value", "code_inline", "boundary", "attributes", "hidden", "html_inline"]
InlineReader = Callable[[re.Match[str], Scanner], Sequence[InlineMarkup]]


class InlineSyntax(NamedTuple):
    """The pattern is tried at each of the `first` characters that is not in code."""

    first: str
    pattern: re.Pattern[str]
    read: InlineReader


def inline(first: str, pattern: str, read: PieceType | InlineReader) -> InlineSyntax:
    """With a type for `read`, the whole match is one piece of that type."""
    reader = (lambda match, _: [InlineMarkup(read, *match.span())]) if isinstance(read, str) else read
    return InlineSyntax(first, re.compile(pattern, re.VERBOSE), reader)


def around(name: str, whole: Range, words: Range, *, is_markdown: bool = True) -> list[InlineMarkup]:
    """The halves of a pair around some words."""
    hidden = [] if is_markdown else [InlineMarkup("hidden", *words)]
    return [
        InlineMarkup(f"{name}_open", whole[0], words[0]),
        *hidden,
        InlineMarkup(f"{name}_close", words[1], whole[1]),
    ]


def inline_pair(first: str, pattern: str, name: str = "span") -> InlineSyntax:
    """A pair around the pattern's group `words`."""
    return inline(first, pattern, lambda match, _: around(name, match.span(), match.span("words")))
