"""Where a language puts spaces between words."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import regex

from mtrain_markup.text.languages import base_language
from mtrain_markup.text.tokenizing import HYPHEN

OPENING = frozenset("([{„‚«‹¿¡「『（")
CLOSING = frozenset(".,;:!?)]}”»›…。、，！？」』）")

_CURRENCIES = frozenset("$€£¥₹₽₩¢")
_UNSPACED_SCRIPT = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff65\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
)
# Which way these marks face depends on the language, and sacremoses knows only some of them.
_GERMAN_STYLE = frozenset({"de", "cs", "sk", "sl", "da", "bg", "lt", "et", "is"})
# Words and marks whose spacing sacremoses need not be asked about, unless the language has rules of its own.
_ORDINARY = re.compile(r"(?:(?:[0-9A-Za-zÀ-ÖØ-öø-ÿ_][0-9A-Za-zÀ-ÖØ-öø-ÿ_.,-]*|@-@|[-.,:;?!()/→–])(?: |$))*")
_OWN_RULES = frozenset({"fr", "fi"})
_TIGHT_AFTER, _TIGHT_BEFORE = frozenset({"(", HYPHEN}), frozenset({*".,:;?!)", HYPHEN})


@cache
def _moses(language: str) -> Any:
    from sacremoses import MosesDetokenizer  # slow to import

    return MosesDetokenizer("de" if language == "cs" else language)  # its Czech rules can raise


def spaces_before(words: Sequence[str], language: str) -> list[str]:
    """For each word, the space that precedes it in running text: one or none."""
    language = base_language(language)
    if language not in _OWN_RULES and _ORDINARY.fullmatch(" ".join(words)):
        return [
            "" if left in _TIGHT_AFTER or right in _TIGHT_BEFORE else " "
            for left, right in zip(("(", *words), words, strict=False)
        ]
    return _by_sacremoses(words, language)


def _by_sacremoses(words: Sequence[str], language: str) -> list[str]:
    shown = ["-" if word == HYPHEN else word for word in words]
    text = _moses(language).detokenize(_plain_quotes(words, language), unescape=False)
    spaces, position = [], 0
    for word in shown:
        spaced = text.startswith(" ", position)
        spaces.append(" " if spaced else "")
        position += spaced + len(word)
    for index in range(1, len(words)):
        left, right = words[index - 1], words[index]
        is_apostrophe = left == "’" and len(right) <= 2 and right.islower() and language == "en"
        if HYPHEN in (left, right) or is_apostrophe or (is_unspaced(left) and is_unspaced(right)):
            spaces[index] = ""
    return spaces


def _plain_quotes(words: Sequence[str], language: str) -> list[str]:
    """Stand-ins of equal length whose spacing sacremoses gets right: brackets for quotation marks."""
    opening, closing = ("„‚»›", "“‘«‹”’") if language in _GERMAN_STYLE else ("“‘„‚«‹", "”’»›")
    if language == "fr":  # guillemets stand apart
        opening, closing = "“‘„‚", "”’"
    stand_ins = dict.fromkeys(opening, "(") | dict.fromkeys(closing, ")") | {HYPHEN: "-", "\\": "x"}
    return [
        # A currency sign leans on a number that follows it, not on any word.
        "x"
        if word in _CURRENCIES and not (following[:1].isdigit() or following == "__placeholder__")
        else stand_ins.get(word, word)
        for word, following in zip(words, [*words[1:], ""], strict=False)
    ]


def is_unspaced(word: str) -> bool:
    """Whether the word starts in a script that is written without spaces."""
    return word >= "\u0e00" and _UNSPACED_SCRIPT.match(word) is not None
