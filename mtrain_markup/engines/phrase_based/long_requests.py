"""Translating a long paragraph sentence by sentence, so that its cost grows with its length alone."""

from collections.abc import Iterator

from mtrain_markup.alignment.links import Link, Phrase
from mtrain_markup.engines.phrase_based.base import Decoder, DecoderOutput, Forced, Request
from mtrain_markup.text.casing import SENTENCE_ENDS

LONGEST_PART = 100  # words


def translate_in_parts(decoder: Decoder, request: Request) -> DecoderOutput:
    if len(request.words) <= LONGEST_PART:
        return decoder.translate(request)
    words: list[str] = []
    links: list[Link] = []
    phrases: list[Phrase] = []
    for start, part_request in _parts(request):
        shift = len(words)
        is_copy = part_request.forced == (
            Forced(0, len(part_request.words), part_request.words),
        )  # such a part may be long
        part = DecoderOutput.copy_of(part_request) if is_copy else decoder.translate(part_request)
        words += part.words
        links += ((source + start, target + shift) for source, target in part.alignment)
        phrases += (Phrase(a + start, b + start, c + shift, d + shift) for a, b, c, d in part.phrases)
    return DecoderOutput(tuple(words), tuple(links), tuple(phrases))


def _parts(request: Request) -> Iterator[tuple[int, Request]]:
    """Each part with its first word's position. Cuts follow sentences, and never divide forced words."""
    words = request.words
    forced_end = {position: end for start, end, _ in request.forced for position in range(start + 1, end)}
    in_zone = {position for start, end in request.zones for position in range(start + 1, end)}

    def merit(cut: int) -> tuple[bool, bool, bool, int]:
        return cut not in in_zone, words[cut - 1] in SENTENCE_ENDS, words[cut - 1] in (",", ";", ":"), cut

    start = 0
    while start < len(words):
        end = len(words)
        if end - start > LONGEST_PART:
            cuts = [cut for cut in range(start + 1, start + LONGEST_PART + 1) if cut not in forced_end]
            end = max(cuts, key=merit) if cuts else forced_end[start + 1]
        forced = tuple(Forced(a - start, b - start, text) for a, b, text in request.forced if start <= a < end)
        zones = tuple((a - start, b - start) for a, b in request.zones if start <= a and b <= end)
        walls = tuple(wall - start for wall in request.walls if start < wall < end)
        yield start, Request(words[start:end], forced, zones, walls)
        start = end
