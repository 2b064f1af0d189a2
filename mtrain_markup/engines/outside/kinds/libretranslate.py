"""LibreTranslate, and servers that speak its protocol."""

from collections.abc import Sequence
from typing import Any

from mtrain_markup.engines.outside.service import ServiceClient
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.text_engine import Answer, TextRequest, answer_of
from mtrain_markup.text.languages import read_code


class LibreTranslateEngine:
    def __init__(self, settings: EngineSettings) -> None:
        self._service = ServiceClient(settings, "/translate", None, timeout=120)
        self.name = self._service.name
        source, target = map(_code, settings.languages)
        self._fields = {"source": source, "target": target} | ({"api_key": settings.key} if settings.key else {})

    def translate(self, requests: Sequence[TextRequest]) -> list[Answer]:
        form = "html" if requests[0].is_tagged else "text"
        return self._service.post({"q": [each.text for each in requests], "format": form, **self._fields}, _answers)

    def close(self) -> None:
        self._service.close()


def _answers(reply: Any) -> list[Answer]:
    texts = reply["translatedText"]
    return list(map(answer_of, texts if isinstance(texts, list) else [texts]))


def _code(written: str) -> str:
    """LibreTranslate's code for a language. Only Chinese and Brazilian Portuguese have a suffix there."""
    code = read_code(written)
    if code.family == "zh":
        return "zh-Hant" if code.script == "hant" else "zh-Hans"
    if (code.language, code.region) == ("pt", "br"):
        return "pt-BR"
    return {"no": "nb", "fil": "tl"}.get(code.language, code.language)
