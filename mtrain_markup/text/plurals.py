"""The plural categories of a language, by CLDR."""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from mtrain_markup.text.languages import base_language

if TYPE_CHECKING:
    from babel import Locale

CATEGORIES = ("zero", "one", "two", "few", "many")
OTHER = "other"
USUAL_NUMBERS = {"zero": 0, "one": 1, "two": 2}  # what an author has in mind who words a form without its number

_SAMPLE = (*range(200), 1000, 1_000_000)


@cache
def locale_of(language: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError  # slow to import

    for code in (language.replace("-", "_"), base_language(language)):  # Portugal counts otherwise than Brazil
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(code)
    return None


@cache
def plural_categories(language: str, *, ordinal: bool) -> tuple[str, ...]:
    """The language's categories besides `other`, in CLDR's order. A language that CLDR lacks has none."""
    if not (locale := locale_of(language)):
        return ()
    rule = locale.ordinal_form if ordinal else locale.plural_form
    return tuple(category for category in CATEGORIES if category in rule.tags)


def is_known_language(code: str) -> bool:
    from babel import localedata

    return localedata.exists(base_language(code))


def added_categories(source_language: str, target_language: str, *, ordinal: bool) -> tuple[str, ...]:
    """The categories that a translation must have. If the source's language has them all, its author has chosen."""
    ours, theirs = (plural_categories(language, ordinal=ordinal) for language in (source_language, target_language))
    return () if set(theirs) <= set(ours) else theirs


@cache
def numbers_of(category: str, language: str, *, ordinal: bool = False) -> frozenset[int]:
    """The whole numbers that take this category, of a sample that tells all of CLDR's rules apart."""
    if not (locale := locale_of(language)):
        return frozenset()
    rule = locale.ordinal_form if ordinal else locale.plural_form
    return frozenset(number for number in _SAMPLE if rule(number) == category)


def holds_other_numbers(category: str, source_language: str, target_language: str, *, ordinal: bool = False) -> bool:
    """Whether the target's category is also for numbers that the source's is not, so that it must show the number.

    English "One file" is for 1 alone. The category `one` is also for 21 in Russian, and for 0 in French.
    """
    meant = numbers_of(category, source_language, ordinal=ordinal) or {USUAL_NUMBERS.get(category)}
    return category != OTHER and not numbers_of(category, target_language, ordinal=ordinal) <= meant
