"""Noticing, by its words alone, an answer that was left untranslated or is in English."""

import re

from mtrain_markup.scripts import has_unspaced
from mtrain_markup.text.characters import composed
from mtrain_markup.text.languages import base_language, rules_of

_LOWER_CASE_WORD = re.compile(r"\b[^\W\d_A-Z]{3,}\b")
_PLAIN_WORD = re.compile(r"[(\"“„]?([^\W\d_]+(?:['’][a-z]+)?)[)\"”“.,:;!?…]*")
_FEWEST_WORDS, _MOST_COPIED = 4, 0.85

# Frequent words of English interfaces and answers that other languages neither have nor borrow.
_ENGLISH_WORDS = """
    about add added again all allow already and another any apply are ask available been before between cancel
    cancelled cannot can't change changed changes choose clear close closed connect continue copied copy could create
    created delete deleted disable disabled discard does done don't edit empty enable enabled enter exit failed files
    find finish finished first folder forgot forward found from goodbye hello help here hide how insert invalid know
    language loading missing move my never new next none nothing now only open opened other password paste please
    preferences previous print quit ready redo refresh remove removed rename replace required restart restore retry
    save saved saving search select selected send settings share should show skip something sorry submit sure thank
    thanks that the their there these they this today tomorrow tools try undo unknown untitled view warning welcome
    were what when where which why width window with without would wrong yes yesterday you your
"""
_ENGLISH = frozenset(_ENGLISH_WORDS.split())


def is_copy(source: str, answer: str, languages: tuple[str, str]) -> bool:
    """Whether the answer repeats prose of the source. Names and code are rightly copied, so they do not count."""
    ours, theirs = set(_LOWER_CASE_WORD.findall(source)), _LOWER_CASE_WORD.findall(answer)
    if len(theirs) >= _FEWEST_WORDS:
        return sum(word in ours for word in theirs) > _MOST_COPIED * len(theirs)
    words = plain_words(answer)
    if len(words) < 2 or words != plain_words(source):
        return False
    is_phrase = len(words) == len(answer.split()) and bool(theirs)  # and no name, which has capitals throughout
    own, other = (set(rules_of(language).common_words.split()) for language in languages)
    return is_phrase or not (own - other).isdisjoint(word.lower() for word in words)


def is_english(answer: str, languages: tuple[str, str]) -> bool:
    """Whether half of the answer's words are English for sure, though another language was wanted."""
    if base_language(languages[1]) == "en":
        return False
    english = sum(word.lower().replace("’", "'") in _ENGLISH for word in plain_words(answer))
    return english > 0 and 2 * english >= len(answer.split()) and not has_unspaced(answer)


def plain_words(text: str) -> list[str]:
    """The words that are neither code nor in capitals."""
    words = (found[1] for word in composed(text).split() if (found := _PLAIN_WORD.fullmatch(word)))
    return [word for word in words if word[1:] == word[1:].lower()]
