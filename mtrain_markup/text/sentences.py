"""Dividing plain text into sentences, for a model that has only ever seen one at a time."""

import regex

from mtrain_markup.text.languages import base_language
from mtrain_markup.text.moses_tokenizing import is_abbreviation

_CLOSERS = r"""["'\p{Pi}\p{Pf}\p{Pe}」』]*"""
_END = regex.compile(
    rf"(?P<stop>[.!?؟।]){_CLOSERS} +(?=[\p{{Pi}}\p{{Ps}}\"'¿¡]*[\p{{Lu}}\p{{Lo}}])|[。！？]{_CLOSERS} *(?=\w)"
)


def split_sentences(text: str, language: str) -> list[str]:
    """Split a text into sentences that, joined, give the text again. A doubtful sentence end is not cut."""
    sentences, start = [], 0
    for end in _END.finditer(text):
        word = text[start : end.start()].rpartition(" ")[2].lstrip("([\"'„“‘«")
        is_ordinal = word.isdecimal() and len(word) <= 2
        if end["stop"] != "." or not (is_ordinal or is_abbreviation(word, "X", base_language(language))):
            sentences.append(text[start : end.end()])
            start = end.end()
    return [*sentences, text[start:]]
