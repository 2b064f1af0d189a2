"""Whether the words around a number depend on its value, so that a memory must not put another in its place."""

import re
from functools import cache

from mtrain_markup.markup.entities import decode
from mtrain_markup.text.characters import composed
from mtrain_markup.text.languages import base_language
from mtrain_markup.text.plurals import locale_of

_NEARBY = 40  # characters
_LAST_HOUR = 24
# A word, a placeholder or a quotation follows. Another number or an operator does not agree with anything.
_NOUN_FOLLOWS = re.compile(r"-[^\W\d]|\+?\s+[^\s\d.,;:!?)=+*/×–-]")
_TIME = re.compile(r"(\d\d?)(?:\.[0-5]\d)?")  # after a colon, the minutes are a number of their own
_AFTER_HOUR = re.compile(r"[:：]\d\d|\s?(?:(?:uhr|o['’]clock|uur|h|óra)\b|[時时点點](?![間间]))|시(?!간)")
_BEFORE_HOUR = re.compile(r"\b(?:kl\.|klo|klockan|a las?|alle(?: ore)?|às|godz\.|saat)\s$")
# What stands before or after a number, and is chosen by how the number sounds: `an 8`, `az 5`, `3-as`, `3을`.
_BY_SOUND = {
    "en": (r"\ban? $", ""),
    "hu": (r"\baz? $", r"-[^\W\d]"),
    "it": (r"\b(?:il |(?:[dn]e|da|a|su)l )$|l['’]$", ""),
    "ko": ("", r"(?:[을를이가은는과와]|으?로)(?!\w)"),
}


def is_hour(text: str, start: int, end: int, language: str) -> bool:
    """Whether the number at this range may be the hour of a time, which languages tell by 12 or by 24 hours."""
    time = _TIME.fullmatch(text, start, end)
    if not time or int(time[1]) > _LAST_HOUR:
        return False
    before, after = _around(text, start, end)
    if _AFTER_HOUR.match(after) or _BEFORE_HOUR.search(before):
        return True
    return any(period in before or period in after for period in _day_periods(language))


def counts_what_follows(text: str, end: int) -> bool:
    """Whether the number that ends here may decide the plural form of the words after it."""
    return bool(_NOUN_FOLLOWS.match(decode(text[end : end + _NEARBY])))


def agrees_by_sound(text: str, start: int, end: int, language: str) -> bool:
    """Whether an article or an ending beside the number depends on how the number is spoken."""
    before, after = _around(text, start, end)
    article, ending = _BY_SOUND.get(base_language(language), ("", ""))
    return bool((article and re.search(article, before)) or (ending and re.match(ending, after)))


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    """The text before and after a range, as it is read and in lower case."""
    reach = 4 * _NEARBY  # since accents and entities take more room as written
    before, after = (
        composed(decode(part)).lower() for part in (text[max(0, start - reach) : start], text[end : end + reach])
    )
    return before[-_NEARBY:], after[:_NEARBY]


@cache
def _day_periods(language: str) -> frozenset[str]:
    """CLDR's words for the parts of the day, such as `in the morning` and `abends`."""
    locale = locale_of(language)
    contexts = locale.day_periods.values() if locale else ()
    names = (name for context in contexts for key, name in context.get("wide", {}).items() if key not in ("am", "pm"))
    return frozenset(name.lower() for name in names)
