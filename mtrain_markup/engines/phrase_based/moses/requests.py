"""Working around the requests that Moses cannot take as they are."""

from mtrain_markup.alignment.links import Phrase
from mtrain_markup.engines.phrase_based.base import DecoderOutput, Forced, Request
from mtrain_markup.engines.phrase_based.moses_formats.ini import MosesIni

_DEFAULT_LONGEST_PHRASE = 20


def longest_phrase(ini: MosesIni) -> int:
    given = "".join(ini.settings.get("max-phrase-length", ()))
    return int(given) if given.isdecimal() else _DEFAULT_LONGEST_PHRASE


class ShortenedRequest:
    """Cuts a request's overlong forced ranges to their first source word.

    Moses silently ignores a forced range that exceeds its longest phrase.
    """

    def __init__(self, original: Request, longest: int) -> None:
        cut = {word for start, end, _ in original.forced if end - start > longest for word in range(start + 1, end)}
        self._origins = [position for position in range(len(original.words) + 1) if position not in cut]
        moved = {origin: position for position, origin in enumerate(self._origins)}
        self.request = Request(
            tuple(original.words[origin] for origin in self._origins[:-1]),
            tuple(Forced(moved[start], moved[end], words) for start, end, words in original.forced),
            tuple((moved[start], moved[end]) for start, end in original.zones if start in moved and end in moved),
            tuple(moved[wall] for wall in original.walls if wall in moved),
        )

    def restore(self, translation: DecoderOutput) -> DecoderOutput:
        """Turn the shortened request's translation into one of the original request."""
        origins = self._origins
        return DecoderOutput(
            translation.words,
            tuple((origins[source], target) for source, target in translation.alignment),
            tuple(Phrase(origins[start], origins[end], *target) for start, end, *target in translation.phrases),
        )
