"""A local translation model. It gets one sentence at a time, since it tends to leave out a second."""

from collections.abc import Sequence
from functools import lru_cache

from mtrain_markup import neural
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.text_engine import Answer, RawAnswer, TextRequest
from mtrain_markup.errors import SegmentError
from mtrain_markup.markup.spacing.neighbours import would_join
from mtrain_markup.neural.settings import TranslationChoices
from mtrain_markup.placement.methods import check_choice
from mtrain_markup.text.sentences import split_sentences


class NeuralEngine:
    def __init__(self, settings: EngineSettings) -> None:
        self.name, self._language = f"The model {settings.where}", settings.languages[0]
        device, precision = settings.text("device") or "cpu", settings.text("precision") or "int8"
        check_choice("device", device, neural.DEVICES)
        check_choice("precision", precision, ("int8", "float32"))
        beams = settings.count("beams", 0, least=0)
        choices = TranslationChoices(settings.text("prefix"), beams, device, precision)
        self._model = neural.load_translation_model(
            settings.where, settings.languages, choices, settings.threads, settings.progress
        )
        self.lacks = lru_cache(maxsize=100_000)(self._model.lacks)

    def translate(self, requests: Sequence[TextRequest]) -> list[Answer]:
        texts = [[each.strip() for each in split_sentences(request.text, self._language)] for request in requests]
        sentences = list(dict.fromkeys(sentence for text in texts for sentence in text))
        translations = dict(zip(sentences, self._model.translate(sentences), strict=True))
        return [_joined([translations[sentence] for sentence in text]) for text in texts]

    def close(self) -> None:
        pass


def _joined(sentences: Sequence[str | SegmentError]) -> Answer:
    text = ""
    for sentence in sentences:
        if isinstance(sentence, SegmentError):
            return sentence
        if not (sentence := sentence.strip()):
            return SegmentError("the model's answer to a sentence is empty")
        text += " " * would_join(text[-1:], sentence[0]) + sentence
    return RawAnswer(text)
