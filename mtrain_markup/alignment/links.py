"""Which parts of a source and of its translation belong together."""

from typing import NamedTuple

Link = tuple[int, int]  # source word, target word
Alignment = tuple[Link, ...]
CharacterLink = tuple[int, int, int, int]  # a range of the source's text, and one of the target's


class Phrase(NamedTuple):
    source_start: int
    source_end: int
    target_start: int
    target_end: int
