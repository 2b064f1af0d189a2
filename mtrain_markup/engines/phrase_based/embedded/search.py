"""The compiled search over the models that a moses.ini names. Words here stay escaped."""

from collections.abc import Iterator, Sequence

from mtrain_markup import _native
from mtrain_markup.alignment.links import Phrase
from mtrain_markup.engines.phrase_based.base import DecoderOutput
from mtrain_markup.engines.phrase_based.embedded.cache import open_cache
from mtrain_markup.engines.phrase_based.embedded.configuration import LANGUAGE, PHRASES, REORDERING, Configuration
from mtrain_markup.engines.phrase_based.moses_formats.ini import MosesIni
from mtrain_markup.engines.phrase_based.moses_formats.input import MosesInput
from mtrain_markup.engines.phrase_based.moses_formats.output import ScoredTranslation

# Moses compares the escaped words, so &quot; is not one of them.
_PUNCTUATION = frozenset(',.!?:;"')


class Search:
    """Several threads may translate at once; the search runs outside the interpreter lock."""

    def __init__(self, ini: MosesIni) -> None:
        self.configuration = configuration = Configuration(ini)
        self._settings = configuration.search_settings()
        phrases, language = configuration.text_model(PHRASES), configuration.text_model(LANGUAGE)
        reordering = configuration.text_model(REORDERING) if configuration.has(REORDERING) else None
        self._language = open_cache(_native.LanguageModel, language)
        self._phrases = open_cache(_native.PhraseTable, phrases)
        self._reordering = open_cache(_native.ReorderingTable, reordering) if reordering else None
        self._search = self.search_with(configuration.weights())

    def search_with(self, weights: Sequence[float]) -> _native.Decoder:
        """A search over the same mapped models under other weights."""
        return _native.Decoder(self._phrases, self._reordering, self._language, weights, self._settings)

    def best(self, sentence: MosesInput) -> DecoderOutput:
        return _translation(self._search.translate(self.native_input(sentence), 1, False)[0])

    def n_best(self, sentence: MosesInput, count: int, distinct: bool = False) -> list[ScoredTranslation]:
        """At least one translation, best first. With `distinct`, no two have the same words."""
        return [
            ScoredTranslation(_translation(result), self.configuration.by_name(result.features), result.score)
            for result in self._search.translate(self.native_input(sentence), count, distinct)
        ]

    def native_input(self, sentence: MosesInput) -> _native.Input:
        choices = [(start, end, _encode(text), probability) for start, end, text, probability in sentence.choices]
        words = list(map(_encode, sentence.words))
        walls = set(sentence.walls)
        if self.configuration.monotone_at_punctuation:
            walls.update(_walls_at_punctuation(sentence.words))
        return _native.Input(words, choices, sentence.zones, sorted(walls), sentence.xml_mode)


def _walls_at_punctuation(words: Sequence[str]) -> Iterator[int]:
    """On both sides of each mark. As in Moses, none stands between the first two words."""
    for position, word in enumerate(words):
        if word in _PUNCTUATION:
            yield from (wall for wall in (position, position + 1) if 1 < wall < len(words))


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")  # like Moses, copy bytes that are not UTF-8


def _translation(result: _native.Result) -> DecoderOutput:
    text = result.text.decode("utf-8", "surrogateescape")
    words = tuple(text.split(" ")) if text else ()
    return DecoderOutput(words, tuple(result.links), tuple(map(Phrase._make, result.phrases)))
