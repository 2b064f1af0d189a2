"""A text as the words and punctuation marks that terms are compared by."""

from itertools import pairwise
from typing import NamedTuple

import regex

from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.spacing.neighbours import separates
from mtrain_markup.scripts import UNSPACED_LETTER
from mtrain_markup.text.characters import as_read, character_before

_WORD = regex.compile(rf"[\p{{Katakana}}ー]+|{UNSPACED_LETTER}\p{{M}}*|[\w--{UNSPACED_LETTER}]+|\S", regex.V1)
_UNSPACED = regex.compile(UNSPACED_LETTER, regex.V1)
_PLAIN_PUNCTUATION = str.maketrans("’ʼ‐‑", "''--")


class Word(NamedTuple):
    """`joint` is what parts it from the word before: nothing, a space, or `|` for what no term may reach across."""

    text: str
    joint: str
    start: int
    end: int

    @property
    def key(self) -> str:
        return self.text.lower()


def words_of(segment: Segment) -> list[Word]:
    """A tag inside a word does not divide it, unless the tag is a boundary or stands for a word."""
    text, tags = segment.text, segment.tags
    barriers = {tag.offset for tag in tags if separates(tag) or tag.role == "value"}
    barriers.update(edge for span in segment.spans if span.role == "boundary" for edge in span[:2])
    # As in <key>Ctrl</key><key>C</key>, or in a word before a label.
    seams = {
        tag.offset
        for tag in tags
        if character_before(text, tag.offset).islower() and text[tag.offset : tag.offset + 1].isupper()
    }
    seams.update(tag.offset for tag in tags if tag.name.lower() in ("sup", "sub"))
    edges = sorted({0, len(text), *barriers, *seams})
    words: list[Word] = []
    is_parted = False
    for first, last in pairwise(edges):
        is_parted |= first in barriers
        read, offsets = as_read(text[first:last])
        for match in _WORD.finditer(read.translate(_PLAIN_PUNCTUATION)):
            start, end = first + offsets[match.start()], first + offsets[match.end()]
            is_glued = not words or words[-1].end == start or _UNSPACED.search(words[-1].text[-1] + match[0][0])
            words.append(Word(match[0], "|" if is_parted else "" if is_glued else " ", start, end))
            is_parted = False
    return words


def words_in(text: str) -> list[Word]:
    return words_of(Segment(text))
