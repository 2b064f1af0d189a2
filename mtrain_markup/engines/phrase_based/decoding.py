"""Searching a second time where the first translation changed a number, or dropped all that an element holds.

Forcing those words from the start would cost the phrases around them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mtrain_markup.engines.phrase_based.base import Decoder, DecoderOutput, Forced, Request
from mtrain_markup.engines.phrase_based.long_requests import translate_in_parts
from mtrain_markup.engines.phrase_based.request import PreparedRequest
from mtrain_markup.markup.protection import MASK
from mtrain_markup.markup.tree import build_tree
from mtrain_markup.text.tokens import Tokenized

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SEPARATORS = str.maketrans("", "", ".,")
# A corpus teaches these where its translators converted an amount.
_CONVERTED = frozenset(("cm", "mm", "km", "kg", "€", "$", "£", "EUR", "USD"))
_MOST_WORDS = 10  # of an element that could be dropped whole


def decode(decoder: Decoder, source: Tokenized, prepared: PreparedRequest) -> DecoderOutput:
    request = prepared.request
    if not source.tokens:
        return DecoderOutput.copy_of(request)
    first = translate_in_parts(decoder, request)
    pinned: list[Forced] = []
    taken = {position for start, end, _ in request.forced for position in range(start, end)}
    edges = {*request.walls, *(edge for zone in request.zones for edge in zone)}
    for start, end, is_copied in (*_changed_amounts(request, first), *_dropped_contents(source, prepared, first)):
        if taken.isdisjoint(range(start, end)) and edges.isdisjoint(range(start + 1, end)):
            taken.update(range(start, end))
            words = request.words[start:end]
            pinned.append(Forced(start, end, words if is_copied else _translated_alone(decoder, words)))
    if not pinned:
        return first
    second = translate_in_parts(decoder, replace(request, forced=tuple(sorted((*request.forced, *pinned)))))
    ranges = {forced[:2] for forced in pinned}
    links = {
        (s, t)
        for phrase in second.phrases
        if phrase[:2] in ranges
        for s in range(*phrase[:2])
        for t in range(*phrase[2:])
    }
    return replace(second, alignment=tuple(sorted(links.union(second.alignment))))


def _changed_amounts(request: Request, translation: DecoderOutput) -> Iterator[tuple[int, int, bool]]:
    """A number may get other separators, but no other digits, and no other unit."""
    words = request.words
    numbers = [position for position, word in enumerate(words) if word[0].isdigit() and _NUMBER.fullmatch(word)]
    if not numbers:
        return
    ours = Counter(words[position].translate(_SEPARATORS) for position in numbers)
    theirs = Counter(number.translate(_SEPARATORS) for word in translation.words for number in _NUMBER.findall(word))
    lost = ours - theirs
    is_converted = not _CONVERTED.isdisjoint(set(translation.words) - set(words))
    for position in numbers:
        if is_converted or words[position].translate(_SEPARATORS) in lost:
            yield position, position + 1, True
        if is_converted and position + 1 < len(words) and words[position + 1].isalpha():
            yield position + 1, position + 2, False


def _dropped_contents(
    source: Tokenized, prepared: PreparedRequest, translation: DecoderOutput
) -> Iterator[tuple[int, int, bool]]:
    if not source.segment.tags:
        return
    at, words = prepared.token_positions, prepared.request.words
    translated = {
        s for s, t in translation.alignment if _is_word(translation.words[t]) or words[s] == translation.words[t]
    }
    written = set(translation.words)
    translated.update(position for start, end, _ in prepared.request.forced for position in range(start, end))
    for element in reversed(build_tree(source.segment).descendants()):
        content = source.tokens_touching(element.start, element.end)
        if len(element.tags) == 2 and 0 < len(content) <= _MOST_WORDS:
            own = [at[token] for token in content]
            is_signs = not any(_is_word(words[position]) for position in own)
            is_lost = translated.isdisjoint(own) or (is_signs and any(words[each] not in written for each in own))
            if is_lost and own[-1] - own[0] < len(own):
                yield own[0], own[-1] + 1, is_signs


def _translated_alone(decoder: Decoder, words: tuple[str, ...]) -> tuple[str, ...]:
    found = tuple(word for word in decoder.translate(Request(words)).words if not MASK.fullmatch(word))
    return found if any(map(_is_word, found)) else words


def _is_word(word: str) -> bool:
    return (word[0].isalnum() or word[-1].isalnum()) and not MASK.fullmatch(word)
