"""A Python function from a list of texts to their translations."""

from collections.abc import Iterable, Mapping, Sequence, Set

from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.text_engine import Answer, TextRequest, answer_of
from mtrain_markup.errors import EngineError


class FunctionEngine:
    def __init__(self, settings: EngineSettings) -> None:
        assert settings.function
        self._function, self.name = settings.function, f"The function {settings.where}"

    def translate(self, requests: Sequence[TextRequest]) -> list[Answer]:
        try:
            texts: object = self._function([request.text for request in requests])
            if isinstance(texts, Iterable) and not isinstance(texts, str | bytes | Mapping | Set):
                return list(map(answer_of, texts))
        except Exception as error:
            raise EngineError(f"{self.name} raised {type(error).__name__}: {error}") from error
        raise EngineError(f"{self.name} must return a list of texts, not {type(texts).__name__}.")

    def close(self) -> None:
        pass
