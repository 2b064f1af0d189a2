"""The comment at a page's end that lists the blocks which could not be translated.

A page cannot leave a block out, so such a block keeps its source text. The list holds a hash of that text. It tells
the block from one that a person wants that way, and stops applying once someone has translated the block.
"""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace

from mtrain_markup.formats.monolingual.layout import Layout, Slot

_OPENING = "<!-- mtrain-markup: blocks still to translate:"
_COMMENT = re.compile(rf"(?:\r\n?|\n)?{_OPENING}([0-9a-f\s]*)-->(?:\r\n?|\n)?")


def hash_of(slot: Slot) -> str:
    return hashlib.sha256(" ".join(slot.content.split()).encode(errors="replace")).hexdigest()[:10]


def listed_in(page: Layout) -> set[str]:
    return {each for match in _COMMENT.finditer(page.file.text) for each in match[1].split()}


def without_list(page: Layout) -> Layout:
    """A list that is not at the very end stays, since the offsets of the blocks after it must not change."""
    text = page.file.text
    match = _COMMENT.search(text) if _OPENING in text else None
    if not match or text[match.end() :].strip():
        return page
    return replace(page, file=replace(page.file, text=text[: match.start()]))


def with_list(text: str, blocks: Iterable[Slot], newline: str) -> str:
    """The page with a list of these blocks in place of any earlier one."""
    text = _COMMENT.sub("", text) if _OPENING in text else text
    if not (hashes := " ".join(dict.fromkeys(map(hash_of, blocks)))):
        return text
    return f"{text}{newline * (1 if text.endswith(newline) else 2)}{_OPENING} {hashes} -->{newline}"
