"""Where a language puts spaces between words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

from mtrain_markup.scripts import is_unspaced
from mtrain_markup.text.languages import Language, base_language, rules_of
from mtrain_markup.text.tokenizing import HYPHEN

_CURRENCIES = frozenset("$€£¥₹₽₩¢")
# Words and marks whose spacing sacremoses need not be asked about, unless the language has rules of its own.
_ORDINARY = re.compile(r"(?:(?:[0-9A-Za-zÀ-ÖØ-öø-ÿ_][0-9A-Za-zÀ-ÖØ-öø-ÿ_.,-]*|@-@|[-.,:;?!()/→–])(?: |$))*")
_TIGHT_AFTER, _TIGHT_BEFORE = frozenset({"(", HYPHEN}), frozenset({*".,:;?!)", HYPHEN})
# Those of Devanagari, Bengali, Gurmukhi, Gujarati and Oriya. In the southern scripts, a virama often ends a word.
_INNER_VIRAMAS = frozenset("\u094d\u09cd\u0a4d\u0acd\u0b4d")


@cache
def _moses(language: str) -> Any:
    from sacremoses import MosesDetokenizer  # slow to import

    return MosesDetokenizer(rules_of(language).detokenizer or language)


def spaces_before(words: Sequence[str], language: str) -> list[str]:
    """Return for each word the space that precedes it in running text, which may be empty."""
    rules = rules_of(language)
    if not (rules.spaces_marks or rules.inner_sign) and _ORDINARY.fullmatch(" ".join(words)):
        return [
            "" if left in _TIGHT_AFTER or right in _TIGHT_BEFORE else " "
            for left, right in zip(("(", *words), words, strict=False)
        ]
    return _by_sacremoses(words, base_language(language))


def _by_sacremoses(words: Sequence[str], language: str) -> list[str]:
    rules = rules_of(language)
    shown = ["-" if word == HYPHEN else word for word in words]
    text = _moses(language).detokenize(_plain_quotes(words, rules), unescape=False)
    spaces, position = [], 0
    for word in shown:
        spaced = text.startswith(" ", position)
        spaces.append(" " if spaced else "")
        position += spaced + len(word)
    for index in range(1, len(words)):
        left, right = words[index - 1], words[index]
        if HYPHEN in (left, right) or _is_one_word(left, right, rules) or (is_unspaced(left) and is_unspaced(right)):
            spaces[index] = ""
    return spaces


def _is_one_word(left: str, right: str, rules: Language) -> bool:
    """Whether two tokens are one word in a way that sacremoses misses: isn ’ t, Catalan l' aigua or Finnish %s :n."""
    # tokenizer.perl splits off the marks that are no letters, such as the virama.
    if unicodedata.category(right[0]) in ("Mn", "Mc") or (left[-1] in _INNER_VIRAMAS and right[0].isalpha()):
        return True
    if rules.apostrophe == "starts":
        return left == "’" and len(right) <= 2 and right.islower()
    is_elided = rules.apostrophe == "ends" and left[-1] == "'" and left[-2:-1].isalpha() and right[0].isalpha()
    return is_elided or (right[0] == rules.inner_sign and right[1:2].islower())


def _plain_quotes(words: Sequence[str], rules: Language) -> list[str]:
    """Replace quotation marks by brackets, and other marks by stand-ins, which sacremoses spaces rightly."""
    opening, closing = ("„‚»›", "“‘«‹”’") if rules.quotes_face_inward else ("“‘„‚«‹", "”’»›")
    if rules.spaces_marks:  # guillemets stand apart
        opening, closing = "“‘„‚", "”’"
    stand_ins = dict.fromkeys(opening, "(") | dict.fromkeys(closing, ")") | {HYPHEN: "-", "\\": "x"}
    return [
        # A currency sign leans on a number that follows it, not on any word.
        "x"
        if word in _CURRENCIES and not (following[:1].isdigit() or following == "__placeholder__")
        else stand_ins.get(word, word)
        for word, following in zip(words, [*words[1:], ""], strict=False)
    ]
