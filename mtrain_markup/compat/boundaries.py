"""Holding words inside their boundaries, where someone else's decoder has translated a whole line at once."""

from bisect import bisect_right

from mtrain_markup.alignment.links import Phrase
from mtrain_markup.engines.phrase_based.base import DecoderOutput
from mtrain_markup.engines.phrase_based.request import PreparedRequest
from mtrain_markup.markup.dividing import boundaries
from mtrain_markup.text.tokens import Tokenized


def within_boundaries(source: Tokenized, prepared: PreparedRequest, translation: DecoderOutput) -> DecoderOutput:
    """Return the translation with each phrase that crossed a boundary moved back to its own side."""
    walls = _walls(source, prepared)
    phrases = sorted(
        translation.phrases,
        key=lambda phrase: (bisect_right(walls, phrase.source_start), bisect_right(walls, phrase.source_end - 1)),
    )
    order = [word for phrase in phrases for word in range(phrase.target_start, phrase.target_end)]
    if tuple(phrases) == translation.phrases or len(order) != len(translation.words):
        return translation
    moved, start = [], 0
    for phrase in phrases:
        end = start + phrase.target_end - phrase.target_start
        moved.append(Phrase(phrase.source_start, phrase.source_end, start, end))
        start = end
    new_position = {word: position for position, word in enumerate(order)}
    links = sorted((left, new_position.get(right, right)) for left, right in translation.alignment)
    return DecoderOutput(tuple(translation.words[word] for word in order), tuple(links), tuple(moved))


def _walls(source: Tokenized, prepared: PreparedRequest) -> list[int]:
    """Return the positions among the request's words at which a boundary starts or ends."""
    positions = [*prepared.token_positions, len(prepared.request.words)]
    walls = {
        positions[source.tokens_before(edge.offset)]
        for boundary in boundaries(source.segment, at_tags=not prepared.tag_positions)
        for edge in (boundary.start, boundary.end)
    }
    # A masked tag is a word of the request, with a wall on each side.
    for index, position in prepared.tag_positions.items():
        if source.segment.tags[index].role == "boundary":
            walls |= {position, position + 1}
    return sorted(walls)
