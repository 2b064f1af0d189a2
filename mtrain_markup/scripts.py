"""Which scripts are written without spaces between words."""

import unicodedata
from functools import lru_cache

import regex

# Nothing shows where a word of these scripts ends, so they are read character by character. For the module `regex`.
UNSPACED_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"

# Unicode's complex context is Thai and its relatives. The ranges are the wide punctuation and the wide Latin letters.
_UNSPACED = regex.compile(
    rf"{UNSPACED_LETTER}|[\p{{Line_Break=Complex_Context}}\p{{Tibetan}}\p{{Yi}}\p{{Bopomofo}}\p{{Javanese}}"
    r"\p{Balinese}\u3001-\u303f\u3099-\u309c\u30fb\uff01-\uff9f]"
)
_HANGUL = regex.compile(r"\p{Hangul}")


def is_unspaced(word: str) -> bool:
    """Whether the word starts in a script that is written without spaces, such as Chinese or Thai."""
    return not word.isascii() and _is_unspaced_character(word[0])


@lru_cache(maxsize=8192)
def _is_unspaced_character(character: str) -> bool:
    return _UNSPACED.match(character) is not None


def has_unspaced(text: str) -> bool:
    """Whether any of the text is in a script that is written without spaces."""
    return not text.isascii() and _UNSPACED.search(text) is not None


def has_caseless_letter(text: str) -> bool:
    """Whether any of the text is in a script without capitals, such as Japanese or Arabic."""
    return not text.isascii() and any(each.isalpha() and each.upper() == each.lower() for each in text)


def is_spaced_letter(character: str) -> bool:
    """Whether it is a letter or a digit of a script that puts spaces between words."""
    return character.isalnum() and not is_unspaced(character)


def may_cling(character: str) -> bool:
    """Whether it is a letter that may cling to a number, a name or a placeholder and still be a word of its own.

    That holds for the scripts without spaces, and for Korean: `3개`, `%s에서`.
    """
    return is_unspaced(character) or _HANGUL.match(character) is not None


def ascii_digits(number: str) -> str:
    """Its digits alone, of whichever script, as 0 to 9."""
    return "".join(str(unicodedata.digit(each)) for each in number if each.isdigit())
