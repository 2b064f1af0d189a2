"""Moses's escapes for the characters that its programs reserve. Models hold escaped words."""

import re
from collections.abc import Iterable

_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_RESERVED = re.compile(f"[{re.escape(''.join(_ESCAPES))}]")
_CHARACTERS = {escaped: character for character, escaped in _ESCAPES.items()}
_ESCAPED = re.compile("|".join(_CHARACTERS))


def escape(text: str) -> str:
    return _RESERVED.sub(lambda match: _ESCAPES[match.group()], text)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: _CHARACTERS[match.group()], text) if "&" in text else text


def to_line(words: Iterable[str]) -> str:
    """Words as a line of a corpus file or of a decoder's input, without the line feed."""
    return escape(" ".join(words))
