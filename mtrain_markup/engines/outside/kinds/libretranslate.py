"""LibreTranslate, and servers that speak its protocol."""

import html
from collections.abc import Iterator, Sequence
from typing import Any

from mtrain_markup.engines.outside.grouping import in_groups
from mtrain_markup.engines.outside.service import ServiceClient
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.text_engine import Answer, TextRequest, answer_of
from mtrain_markup.scripts import has_caseless_letter
from mtrain_markup.text.languages import read_code


class LibreTranslateEngine:
    def __init__(self, settings: EngineSettings) -> None:
        self._service = ServiceClient(settings, "/translate", None, timeout=120)
        self.name = self._service.name
        source, target = map(_code, settings.languages)
        self._fields = {"source": source, "target": target} | ({"api_key": settings.key} if settings.key else {})

    def translate(self, requests: Sequence[TextRequest]) -> Iterator[Answer]:
        forms = ["html" if each.is_tagged or _seems_of_one_case(each.text) else "text" for each in requests]
        return in_groups(requests, forms, self._call)

    def _call(self, requests: list[TextRequest], form: str) -> list[Answer]:
        texts = [
            html.escape(each.text, quote=False) if form == "html" and not each.is_tagged else each.text
            for each in requests
        ]
        return self._service.post({"q": texts, "format": form, **self._fields}, _answers)

    def close(self) -> None:
        self._service.close()


def _seems_of_one_case(text: str) -> bool:
    """Whether LibreTranslate would take a text such as PDFを開く for one in capitals. It recases no answer in HTML."""
    return (text.isupper() or text.islower()) and has_caseless_letter(text)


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
