"""Keeping a paragraph's lines where its words or its tags stay."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import accumulate

_LEAST_SHARE = 0.5  # of words that stay; a new translation has fewer
_TAG = re.compile(r"<(/?[A-Za-z][\w:-]*|!--)[^<>]*>")


def rewrapped(old: str, wraps: Mapping[int, str], new: str, *, at_tags: bool = False) -> str:
    """`wraps` gives the white space that some of the old text's spaces stand for. It comes back beside the same words.

    With `at_tags`, it also does beside the same HTML tags.
    """
    if not wraps:
        return new
    places = dict(_beside_tags(old, new)) if at_tags else {}
    places |= _before_words(old, new)
    kept = {there: wraps[here] for there, here in places.items() if here in wraps and new[there : there + 1] == " "}
    return "".join(kept.get(offset, character) for offset, character in enumerate(new))


def _before_words(old: str, new: str) -> dict[int, int]:
    """For spaces of the new text, those of the old. At the start of a line, another word could be syntax."""
    old_words, new_words = old.split(" "), new.split(" ")
    if len(set(old_words) & set(new_words)) < _LEAST_SHARE * len(set(old_words)):
        return {}
    here, there = (list(accumulate((len(word) + 1 for word in words), initial=-1)) for words in (old_words, new_words))
    blocks = SequenceMatcher(None, old_words, new_words).get_matching_blocks()
    return {there[theirs + step]: here[ours + step] for ours, theirs, size in blocks for step in range(size)}


def _beside_tags(old: str, new: str) -> Iterator[tuple[int, int]]:
    tags = defaultdict[str, deque[re.Match[str]]](deque)
    for tag in _TAG.finditer(old):
        tags[tag[1]].append(tag)
    for tag in _TAG.finditer(new):
        if tags[tag[1]]:
            original = tags[tag[1]].popleft()
            yield from ((tag.start() - 1, original.start() - 1), (tag.end(), original.end()))
