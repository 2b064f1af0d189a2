"""DeepL, and servers that speak its protocol."""

from collections.abc import Sequence
from typing import Any

from mtrain_markup.engines.outside.service import ServiceClient
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.text_engine import Answer, TextRequest, answer_of
from mtrain_markup.text.languages import LanguageCode, read_code

_TARGET_VARIANTS = ("EN-GB", "EN-US", "ES-419", "PT-BR", "PT-PT")
_USUAL_VARIANTS = {"EN": "EN-US", "PT": "PT-PT"}  # as targets, the bare codes are deprecated


class DeepLEngine:
    def __init__(self, settings: EngineSettings) -> None:
        self._service = ServiceClient(settings, "/v2/translate", "DeepL-Auth-Key", timeout=60)
        self.name = self._service.name
        source, target = map(read_code, settings.languages)
        self._fields = {"source_lang": _code(source), "target_lang": _target_code(target)}
        self._fields |= {key: value for key in ("formality", "glossary_id", "context") if (value := settings.text(key))}

    def translate(self, requests: Sequence[TextRequest]) -> list[Answer]:
        tags = {"tag_handling": "xml"} if requests[0].is_tagged else {}
        return self._service.post({"text": [request.text for request in requests], **self._fields, **tags}, _answers)

    def close(self) -> None:
        self._service.close()


def _answers(reply: Any) -> list[Answer]:
    return [answer_of(translation.get("text")) for translation in reply["translations"]]


def _code(code: LanguageCode) -> str:
    return "NB" if code.language == "no" else "ZH" if code.family == "zh" else code.language.upper()


def _target_code(code: LanguageCode) -> str:
    if code.family == "zh":
        return "ZH-HANT" if code.script == "hant" else "ZH-HANS"
    language = _code(code)
    variant = f"{language}-{code.region.upper()}"
    return variant if variant in _TARGET_VARIANTS else _USUAL_VARIANTS.get(language, language)
