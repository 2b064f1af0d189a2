"""What the compiled code is told about a token's spelling. Saved rankers depend on it."""

import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter

import regex

from mtrain_markup.markup.memo import WordCache
from mtrain_markup.text.tokens import Token

# In the order of `Trait` and `Sign` in native/place/fragments.h.
_CLASSES = [
    regex.compile(pattern)
    for pattern in (
        r"\p{L}",
        r"\p{Lu}(?!)",  # a form is in lower case, so the capital is read from the text
        r"\p{N}",
        r"[.!?。！？]$",
        r"[,;:、，：]$",
        r"[-‐–—/→>]$",
        r"""[\p{Pi}\p{Pf}"'„‚「」『』]$""",
        r"\p{Ps}$",
        r"\p{Pe}$",
        r"\p{Hiragana}",
        r"[\p{Han}\p{Katakana}]",
        r"\p{Hangul}",
        r"\p{Katakana}",
        r"[\p{L}\p{N}]",
        r"[.,)]$",
    )
]


def hash_of(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) + 1


def spellings(tokens: Iterable[Token]) -> bytes:
    return b"".join(map(_SPELLINGS.__getitem__, map(itemgetter(0), tokens)))


def _spelling(form: str) -> bytes:
    return struct.pack("=QQ", hash_of(form), _bits(form[:1] + "x" * (len(form) > 1)))


_SPELLINGS = WordCache(_spelling, 100_000)


@lru_cache(maxsize=20_000)
def _bits(start: str) -> int:
    """The classes ask only what the first character is, and whether it stands alone."""
    return sum(1 << bit for bit, each in enumerate(_CLASSES) if each.match(start))
