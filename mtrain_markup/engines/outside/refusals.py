"""Answers that are about the request, and no translation of it: a model's refusal, or a service's error message."""

import re

from mtrain_markup.text.languages import base_language

_GAP = r"[^.!?]{0,40}"

# By language: a speaker who cannot or will not help, translate or do that.
_REFUSALS = {
    "en": r"\bas (?:an ai|a (?:large )?language model|a translation engine)\b|"
    r"\bI(?: can ?not| can['’]t| won['’]t| will not|(?:['’]m| am) (?:unable|not able) to| must decline to) "
    r"(?:help|assist|transl|comply|fulfil|do th(?:at|is)|"
    r"(?:provide|process|complete) (?:a transl|th\w+ (?:req|transl)))",
    "de": rf"\bals (?:KI|Sprachmodell)\b{_GAP}\bich\b|\b(?:ich (?:kann|darf)|(?:kann|darf) ich)\b{_GAP}"
    r"\b(?:nicht|keine)\b[^.!?]{0,20}(?:helfen|übersetz|behilflich|erfüllen|nachkommen|\btun\b)",
    "fr": rf"\bje ne (?:peux|suis pas en mesure)\b{_GAP}(?:aider|traduire|cette demande)",
    "es": rf"\bno puedo\b{_GAP}(?:ayudar|traducir|cumplir|hacer eso)",
    "pt": rf"\bnão (?:posso|consigo)\b{_GAP}(?:ajud|traduzir|atender|fazer isso)",
    "it": rf"\bnon posso\b{_GAP}(?:aiutar|tradurre|soddisfare|farlo)",
    "nl": rf"\b(?:ik kan|kan ik)\b{_GAP}\bniet\b{_GAP}(?:helpen|vertalen|voldoen)",
    "pl": rf"\bnie mogę\b{_GAP}(?:pomóc|przetłumaczyć|spełnić)",
    "ru": rf"\bне могу\b{_GAP}(?:помочь|перевести|(?:этот|ваш) запрос)",
    "ja": r"(?:お手伝い|お応え|お答え)(?:することは|は)?(?:でき(?:ません|かねます))|"
    r"(?:申し訳|すみません|これは|この(?:文|テキスト|内容)).{0,30}翻訳(?:することは|は)?でき(?:ません|かねます)",
    "zh": r"我(?:无法|無法|不能).{0,10}(?:帮|幫|协助|協助|翻[译譯]|满足|滿足)",
    "ko": r"(?:도와\s?드릴|번역해\s?드릴) 수 없|죄송.{0,30}번역할 수 없",
}
_REFUSAL = re.compile("|".join(_REFUSALS.values()), re.IGNORECASE)

# A text with one of these may itself say that something cannot be done.
_INABILITY = re.compile(
    r"\b(?:can ?not|can['’]t|could ?n[o'’]t|won['’]t|unable|not able|sorry|AI|KI|IA|k[aö]nn\w*|leider|peu[xt]|désolée?|"
    r"pued[eo]|siento|posso|può|pode|kan|mo[gż]\w+|мо[гж]\w+)\b|ません|ない|[无無]法|不能|없",
    re.IGNORECASE,
)
_ERROR_MESSAGE = re.compile(
    rf"\b(?:quota|rate.limit|usage limit|daily limit)\b{_GAP}\b(?:exceeded|exhausted|reached)\b|\btoo many requests\b|"
    r"\b(?:service (?:temporarily )?unavailable|internal server error|bad gateway|invalid api key)\b|"
    r"\bused all available free translations\b|^traceback \(most recent",
    re.IGNORECASE,
)


def is_refusal(answer: str) -> bool:
    return bool(_REFUSAL.search(answer))


def may_say_so(source: str, language: str) -> bool:
    """Whether an answer that reads like a refusal may be the translation of this text."""
    return base_language(language) not in _REFUSALS or bool(_INABILITY.search(source))


def is_error_message(source: str, answer: str, target_language: str) -> bool:
    """Whether the answer is a service's English complaint, which a translation into English might also be."""
    if base_language(target_language) == "en" or not (found := _ERROR_MESSAGE.search(answer)):
        return False
    return found[0].casefold() not in source.casefold()
