"""Whether the words alone show where a lost pair belongs, so that no word alignment need be trusted."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from mtrain_markup.markup.segment import Segment

_LEAST_LIKENESS = 0.6  # of a word and its cognate
_WORD = re.compile(r"\w+")
_STOP = r"""[.,:;!?()"„“”«»|\n–—。、，：；！？（）「」।،؟]"""
_BREAK_BEFORE, _BREAK_AFTER = re.compile(rf"(?:^|{_STOP})\s*\Z"), re.compile(rf"\s*(?:\Z|{_STOP})")
_REACH = 40  # characters beside a tag


class _Half(NamedTuple):
    is_at_break: bool  # at an end of the text, or beside punctuation
    inner_word: str


def has_landmarks(source: Segment, own: int, target: Segment, placed: int) -> bool:
    """Whether the target's pair stands as plainly as the source's. Each is given by the index of one of its tags.

    Each half must stand at a break in both texts, or have about the same word on its inner side.
    """
    return all(
        (ours.is_at_break and theirs.is_at_break)
        or SequenceMatcher(None, ours.inner_word, theirs.inner_word).ratio() >= _LEAST_LIKENESS
        for ours, theirs in zip(_halves(source, own), _halves(target, placed), strict=True)
    )


def _halves(segment: Segment, index: int) -> tuple[_Half, _Half]:
    text, tag = segment.text, segment.tags[index]
    assert tag.partner is not None
    start, end = sorted((tag.offset, segment.tags[tag.partner].offset))
    words = _WORD.findall(text[start:end].casefold()) or [""]

    def is_at_break(offset: int) -> bool:
        return bool(_BREAK_BEFORE.search(text, max(0, offset - _REACH), offset) or _BREAK_AFTER.match(text, offset))

    return _Half(is_at_break(start), words[0]), _Half(is_at_break(end), words[-1])
