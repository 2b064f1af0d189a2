"""CommonMark's inline syntax, with GitHub's strikethrough."""

import re
import unicodedata
from collections.abc import Iterator

from mtrain_markup.markup.syntaxes.base import GAP, Found

NAME = "markdown"

_TOKEN = re.compile(
    r"""(?P<escape>\\[!-/:-@\[-`{-~])
      | (?<!`)(?P<ticks>`{1,10})(?!`) .{1,1000}? (?<!`)(?P=ticks)(?!`)
      | (?P<address>\b(?:https?://|www\.)[^\s\]]*[^\s*_~\]])
      | (?P<footnote>\[\^[^\s\]]{1,40}\])
      | (?P<bracket>!?\[)
      | \](?P<target>\((?:[^()]|\([^()]{0,200}\)){0,1000}\)|\[[^\[\]]{0,100}\])?
      | (?P<run>\*+|_+|~~)""",
    re.VERBOSE,
)


def read(text: str) -> Iterator[Found]:
    brackets: list[tuple[int, int]] = []
    runs: dict[str, list[list[int]]] = {"*": [], "_": [], "~": []}  # what is left of each run that may open
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        if match["escape"] or match["ticks"]:
            yield Found(start, end, "copied", "code" if match["ticks"] else "escape")
        elif match["footnote"]:
            yield Found(start, end, "marker", NAME, "point")
        elif match["bracket"]:
            brackets.append((start, end))
        elif match["run"]:
            yield from _emphasis(text, start, end, runs[text[start]])
        elif not match["address"] and brackets:
            opening = brackets.pop()
            if match["target"] and GAP not in match.group():
                yield from _pair(opening, (start, end))


def shown_by(text: str) -> tuple[str, ...]:
    """This syntax's name, if a value that may be plain text has a link or strong emphasis."""
    return (NAME,) if "](" in text or "**" in text else ()


def read_links(text: str) -> Iterator[Found]:
    return (found for found in read(text) if found.kind and text[found.start] in "![]")


def _emphasis(text: str, start: int, end: int, opened: list[list[int]]) -> Iterator[Found]:
    before, after = _class_of(text[start - 1 : start]), _class_of(text[end : end + 1])
    may_open = after == "word" or (after == "punctuation" and before != "word")
    may_close = before == "word" or (before == "punctuation" and after != "word")
    if text[start] == "_":  # never inside a word
        may_open, may_close = may_open and before != "word", may_close and after != "word"
    while may_close and opened and start < end:
        run = opened[-1]
        width = min(2, run[1] - run[0], end - start)
        yield from _pair((run[1] - width, run[1]), (start, start + width))
        run[1], start = run[1] - width, start + width
        if run[0] == run[1]:
            opened.pop()
    if may_open and start < end:
        opened.append([start, end])


def _class_of(character: str) -> str:
    if character == GAP:
        return "punctuation"
    if not character.strip():
        return "space"
    return "punctuation" if unicodedata.category(character)[0] in "PS" else "word"


def _pair(opening: tuple[int, int], closing: tuple[int, int]) -> Iterator[Found]:
    family = f"{NAME} {opening[0]}"
    yield Found(*opening, "pair", NAME, "open", family, stands_alone=False)
    yield Found(*closing, "pair", NAME, "close", family, stands_alone=False)
