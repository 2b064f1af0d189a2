"""DeepL, and servers that speak its protocol."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any
from xml.parsers import expat

from mtrain_markup.engines.outside.briefing import Briefing
from mtrain_markup.engines.outside.grouping import in_groups
from mtrain_markup.engines.outside.service import ServiceClient
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.text_engine import Answer, TextRequest, answer_of
from mtrain_markup.text.languages import LanguageCode, read_code

_TARGET_VARIANTS = ("DE-CH", "EN-GB", "EN-US", "ES-419", "FR-CA", "PT-BR", "PT-PT")
_USUAL_VARIANTS = {"EN": "EN-US", "PT": "PT-PT"}  # as targets, the bare codes are deprecated
_OWN_CODES = {"no": "NB", "fil": "TL"}


class DeepLEngine:
    """A call has one context for all its texts, so a text with notes of its own has a call of its own."""

    def __init__(self, settings: EngineSettings) -> None:
        self._service = ServiceClient(settings, "/v2/translate", ("Authorization", "DeepL-Auth-Key "), timeout=60)
        self.name, self._context = self._service.name, settings.text("context")
        source, target = map(read_code, settings.languages)
        self._fields = {"source_lang": _code(source), "target_lang": _target_code(target)}
        self._fields |= {key: value for key in ("formality", "glossary_id") if (value := settings.text(key))}

    def translate(self, requests: Sequence[TextRequest]) -> Iterator[Answer]:
        seen, groups = Counter[str](), list[tuple[str, Hashable]]()
        for request in requests:
            briefing = request.briefing or Briefing()
            seen[request.text] += 1  # in one call, equal texts would get one answer
            groups.append(
                (_tag_handling(request), request if briefing.is_specific else (seen[request.text], briefing.title))
            )
        return in_groups(requests, groups, self._call)

    def _call(self, requests: list[TextRequest], group: tuple[str, Hashable]) -> list[Answer]:
        lines = dict.fromkeys([self._context, *(line for request in requests for line in _context_lines(request))])
        extras = {"tag_handling": group[0], "context": "\n".join(filter(None, lines))}
        fields = self._fields | {key: value for key, value in extras.items() if value}
        return self._service.post({"text": [request.text for request in requests], **fields}, _answers)

    def close(self) -> None:
        self._service.close()


def _context_lines(request: TextRequest) -> list[str]:
    """DeepL reads its context as the prose around a text. A line about one text quotes that text."""
    told = request.briefing or Briefing()
    notes = [told.key, told.meaning, told.comment, told.element]
    notes += [f"part of: {told.whole}"] * bool(told.whole) + [f"for {told.form}"] * bool(told.form)
    notes += [f"at most {told.max_length} characters"] * bool(told.max_length)
    notes += [f"{stand_in} is {words}" for stand_in, words in told.placeholders]
    own = f'"{request.text[:100]}": {"; ".join(filter(None, notes))}' if any(notes) else ""
    approved = (" = ".join(pair) for pair in (told.previous, *told.nearby) if pair)
    return [told.instructions, told.title, told.heading, told.before, own, told.after, *approved]


def _tag_handling(request: TextRequest) -> str:
    """Newer accounts refuse XML that is ill-formed, such as `<br>`."""
    if not request.is_tagged:
        return ""
    try:
        expat.ParserCreate().Parse(f"<text>{request.text}</text>".encode(errors="replace"), True)
    except expat.ExpatError:
        return "html"
    return "xml"


def _answers(reply: Any) -> list[Answer]:
    return [answer_of(translation.get("text")) for translation in reply["translations"]]


def _code(code: LanguageCode) -> str:
    return "ZH" if code.family == "zh" else _OWN_CODES.get(code.language, code.language.upper())


def _target_code(code: LanguageCode) -> str:
    if code.family == "zh":
        return "ZH-HANT" if code.script == "hant" else "ZH-HANS"
    language, region = _code(code), code.region.upper()
    variant = "ES-419" if language == "ES" and region not in ("", "ES", "GQ") else f"{language}-{region}"
    return variant if variant in _TARGET_VARIANTS else _USUAL_VARIANTS.get(language, language)
