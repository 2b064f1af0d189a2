"""Prose that a reader of pages passes over, so that the summary can name it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.readable import is_readable
from mtrain_markup.markup.syntaxes.formulas import FORMULA, is_formula

_WORD = r"[^\W\d_](?:[^\W\d_]|['’-](?=\w)){0,40}"
_WORDS = re.compile(rf"{_WORD}(?:[,;:.!?]? {_WORD}|[,;:.!?]? \d+)*[.!?:…]?")
_STRING = re.compile(
    r""""([^"\n]{1,2000})" | (?<!\w)'([^'\n]{1,2000})' | `([^`<>]{1,2000})` | >([^<>{}]{1,2000})(?=<)
      | \{(?:%|\{[<%\#]) [ \w./-]{1,80}? [ ] ([A-Z][^"'`{}=|%>]{1,2000}) (?=[%>]?\})""",
    re.VERBOSE,
)
_SENTENCE = re.compile(
    rf"(?<![\w-])(?=[A-ZÀ-Þ\u0400-\u042f]){_WORD}(?:(?:,? {_WORD}){{3}}|(?:,? {_WORD}){{1,2}}[.!?](?!\S))"
    r"|[\u3040-\u9fff]{6}"
)
_KEY = re.compile(r"([\w-]+)(?:: *|=\{?)\Z")
_CAPITALIZED = re.compile(r"[A-ZÀ-Þ][a-zß-ÿ]{2,}[.!?:…]?")
_OF_NAME = re.compile(
    r"(?:id|key|name|value|type|kind|variant|icon|class|style|colou?r|theme|lang(?:uage)?|author|component|font|os)\Z",
    re.IGNORECASE,
)
_LINE = re.compile(r"\S.*")
_FEWEST_SMALL_WORDS = 4  # fewer may be a list of classes, or a command


class LeftProse(NamedTuple):
    """`cause` completes "left untranslated: …". With `is_fault`, the file is damaged, and needs a person."""

    offset: int
    text: str
    cause: str
    is_fault: bool = False


def looks_like_prose(text: str) -> bool:
    """Whether a value that no rule names as text reads like words for people."""
    text = " ".join(text.split())
    if _SENTENCE.search(text):
        return True
    spaces = text.count(" ") if max(text.count("-"), text.count(";")) < text.count(" ") else 0
    return bool(spaces and _WORDS.fullmatch(text) and (text[0].isupper() or spaces + 1 >= _FEWEST_SMALL_WORDS))


def is_sentence(text: str) -> bool:
    """Whether the text is nothing but sentences, in which a formula counts as a word."""
    text = FORMULA.sub(lambda match: "x" if is_formula(match) else match[0], " ".join(text.split()))
    return text.endswith((".", "!", "?")) and bool(_SENTENCE.match(text)) and not re.search(r"[{}=$;]|\w\(", text)


def in_strings(text: str, start: int, end: int, cause: str) -> Iterator[LeftProse]:
    """The prose in a range of code: between quotation marks, between tags, or bare in a template's tag."""
    for match in _STRING.finditer(text, start, end):
        words, key = match[match.lastindex or 0], _KEY.search(text, max(start, match.start() - 30), match.start())
        if key and key[1].lower().endswith(("class", "classname", "classes", "style")):
            continue
        # A comparison has a space before its >, and a tag has none.
        is_content = match[4] and text[match.start() - 1] not in " =-" and _WORDS.fullmatch(words.strip())
        if (
            is_content
            or looks_like_prose(words)
            or (key and (is_readable(key[1], words) or _is_shown_word(key[1], words)))
        ):
            yield LeftProse(match.start(), short(words), cause)


def _is_shown_word(key: str, value: str) -> bool:
    """A setting is mostly in lower case, so status="Retired" may well be for the reader."""
    return bool(_CAPITALIZED.fullmatch(value)) and not _OF_NAME.search(key)


def in_lines(text: str, start: int, end: int, cause: str) -> Iterator[LeftProse]:
    """The first line of each run of lines that read like sentences."""
    previous = -2
    for line in _LINE.finditer(text, start, end):
        if _SENTENCE.search(line[0]):
            if previous < 0 or text.count("\n", previous, line.start()) > 1:
                yield LeftProse(line.start(), short(line[0]), cause)
            previous = line.end()
