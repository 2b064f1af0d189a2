"""A language model that obeys a text, or has lost its way, answers in the text's language or in a third one."""

from copy import copy
from functools import cache
from typing import Any

import regex

from mtrain_markup.engines.outside.answer_checks import Vetted
from mtrain_markup.engines.outside.untranslated import plain_words
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.placement.built_in.dictionary import dictionary_between, lexicon_for, stems_in
from mtrain_markup.text.languages import base_language, english_name, read_code

_STAND_IN = regex.compile(r"\W*(?:[A-Z]+\d+)?\W*")
_FEW_WORDS = 4
_SURE, _SURE_OF_FEW = 0.99, 0.9  # probabilities; a few words seldom reach the first
_SURE_OF_THIRD = 0.8
# The languages that models stray into. A neighbour of the target's, such as Norwegian for Danish, is too like it.
_FAMILIES = ("en", "de lb", "nl af", "fr wa oc", "es pt gl ca an it la oc", "pl", "tr az", "ru uk be bg mk sr kk ky mn")
_STRAYS = ("en", "de", "nl", "fr", "es", "pt", "it", "pl", "tr", "ru")
_SCRIPTS = {"jpan": r"\p{Han}\p{Hiragana}\p{Katakana}ー", "kore": r"\p{Hangul}\p{Han}", "hans": r"\p{Han}"}
_SCRIPTS["hant"] = _SCRIPTS["hans"]
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]", regex.V1)


def with_language_checked(source: str, answer: Vetted, languages: tuple[str, str]) -> Vetted:
    """The answer, with a doubt if it is not in the target's language."""
    if any(each.kind == "doubtful-answer" for each in answer.problems):
        return answer
    if _is_in_source_language(answer.text, languages) or _repeats_common_words(source, answer.text, languages):
        where = "the source's language"
    elif _is_in_other_script(source, answer.text, languages[1]):
        where = f"a script that is not that of {english_name(languages[1])}"
    elif language := language_of(" ".join(_own_words(source, answer.text)), languages[1], _SURE_OF_THIRD):
        where = english_name(language)
    else:
        return answer
    return answer._replace(problems=(*answer.problems, problem("doubtful-answer", f"the engine answered in {where}")))


def language_of(text: str, expected: str, least: float = 0.5) -> str | None:
    """The text's language, if that is not the expected one, with at least this probability."""
    expected = base_language(expected)
    related = {code for family in _FAMILIES if expected in family.split() for code in family.split()}
    if not text or not (identifier := _identifier(expected, *(code for code in _STRAYS if code not in related))):
        return None
    language, probability = identifier.classify(text.lower())
    return str(language) if language != expected and probability >= least else None


def likeliest_language(text: str, expected: str) -> str | None:
    """The text's language among all that are known, if that is sure and the expected one could have been told."""
    identifier = _all_languages()
    language, probability = identifier.classify(text.lower())
    return str(language) if probability >= _SURE_OF_FEW and base_language(expected) in identifier.nb_classes else None


def _own_words(source: str, text: str) -> list[str]:
    """Names and borrowed words are copied from the source, and say nothing of the language. Nor does a single word."""
    copied = set(plain_words(source.lower()))
    words = [word for word in plain_words(text) if word.lower() not in copied]
    return words if len(words) > 1 else []


def _is_in_source_language(text: str, languages: tuple[str, str]) -> bool:
    """Names are often copied, so in a longer answer only the words without a capital count."""
    words = plain_words(text)
    lower_case = [word for word in words if word == word.lower()]
    is_short = len(lower_case) < _FEW_WORDS
    source, target = map(base_language, languages)
    if (is_short and 2 * len(words) <= len(text.split())) or not (identifier := _identifier(target, source)):
        return False
    language, probability = identifier.classify(" ".join(words if is_short else lower_case).lower())
    return bool(language == source and probability >= (_SURE_OF_FEW if is_short else _SURE))


def _repeats_common_words(source: str, text: str, languages: tuple[str, str]) -> bool:
    """Whether the answer is the source's word or title, though the lexicon shows that none of it is a name."""
    words = plain_words(text)
    if not words or [word.lower() for word in words] != [word.lower() for word in plain_words(source)]:
        return False
    if sum(not _STAND_IN.fullmatch(word) for word in text.split()) > len(words):  # The rest may be translated.
        return False
    dictionary = dictionary_between(*map(lexicon_for, languages))
    return all(len(stem) > 1 and dictionary.is_usually_translated(stem) for stem in stems_in(" ".join(words)))


def _is_in_other_script(source: str, text: str, language: str) -> bool:
    """Whether the answer has no letter of the language's script, though it has words of its own."""
    if not (letter := _letter_of(read_code(language).likely_script)) or letter.search(text):
        return False
    has_own_words = any(word.lower() not in source.lower() for word in plain_words(text))
    return has_own_words and (bool(_NOT_LATIN.search(text)) or base_language(language) != "sr")  # Serbian has two


@cache
def _letter_of(script: str) -> "regex.Pattern[str] | None":
    try:
        return regex.compile(f"[{_SCRIPTS[script]}]" if script in _SCRIPTS else rf"\p{{Script={script}}}")
    except regex.error:
        return None


@cache
def _identifier(*languages: str) -> Any:
    """A classifier for these languages, or None if it cannot tell them apart."""
    identifier = copy(_all_languages())
    if len(set(languages)) < len(languages) or not set(languages) <= set(identifier.nb_classes):
        return None
    identifier.set_languages(list(languages))
    return identifier


@cache
def _all_languages() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # takes a second, and is seldom needed

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
