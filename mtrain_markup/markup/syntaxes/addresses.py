"""URLs and e-mail addresses."""

import re
from itertools import groupby

from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes.base import Rule, table

_CHARACTER = r"""(?:(?!&\#?\w+;|\\[nrt"'])[^\s<>"()\[\]{}|`„“”«»‹›。、，）」\x00-\x1f])"""
_REST = rf"""
    (?: {_CHARACTER} | \({_CHARACTER}*\) | \[{_CHARACTER}*\] | \{{+(?!\\){_CHARACTER}*\}}+ )+
    (?<![.,;:!?'‘’…*])
"""
_START = r"(?<![A-Za-z0-9@.+-])"
_TRACE = re.compile(r"://|www\.|WWW\.|mailto:|@|&(?!amp;|[lg]t;|quot;|apos;|nbsp;)")
_GOES_ON = re.compile(r"[/@]|[=?#]\w|&amp;\w|\.[a-z]")

read = table(
    [
        Rule("://", rf"{_START} [A-Za-z][A-Za-z0-9+.-]{{0,20}} ://+ {_REST}", name="url"),
        Rule("://", rf"{_START} [a-z][a-z0-9+]{{1,20}} :// (?=[\s,.)]|$)", name="url"),  # as in "a file:// address"
        Rule("www.", rf"{_START} www\.(?=\w) {_REST}", name="url"),
        Rule("WWW.", rf"{_START} WWW\.(?=\w) {_REST}", name="url"),
        Rule("mailto:", rf"{_START} mailto:(?=\w) {_REST}", name="url"),
        Rule("@", r"(?<![\w.+%-]) \w[\w.+%'-]{0,63} @ \w[\w-]{0,62} (?:\.\w[\w-]{0,62})+", name="email"),
    ]
)


def may_be_in(text: str) -> bool:
    """Whether the text, as it is written, may hold an address. A character reference may spell any part of one."""
    return bool(_TRACE.search(text))


def tags_inside(segment: Segment) -> set[int]:
    """The offsets of tags past which an address would go on, as in https://example.org/<var>id</var>/edit."""
    inside: set[int] = set()
    text = segment.text
    if "@" not in text and "://" not in text and "www." not in text:
        return inside
    for offset, group in groupby(segment.tags, lambda tag: tag.offset):
        tags, left = list(group), text[offset - 1 : offset]
        opens_part = left and left in "/@=?#." and all(tag.kind != "close" for tag in tags)
        is_break = any(tag.is_line_break or tag.role == "boundary" for tag in tags)
        if (opens_part or _GOES_ON.match(text, offset)) and not is_break:
            inside.add(offset)
    return inside
