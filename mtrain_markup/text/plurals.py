"""The plural categories of a language, by CLDR."""

from functools import cache
from typing import TYPE_CHECKING

from mtrain_markup.text.languages import base_language

if TYPE_CHECKING:
    from babel import Locale

CATEGORIES = ("zero", "one", "two", "few", "many")


@cache
def locale_of(language: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError  # slow to import

    try:
        return Locale.parse(base_language(language))
    except (UnknownLocaleError, ValueError):
        return None


@cache
def plural_categories(language: str, *, ordinal: bool) -> tuple[str, ...]:
    """Those besides `other`, in CLDR's order. A language that CLDR lacks has none."""
    if not (locale := locale_of(language)):
        return ()
    rule = locale.ordinal_form if ordinal else locale.plural_form
    return tuple(category for category in CATEGORIES if category in rule.tags)


def is_known_language(code: str) -> bool:
    from babel import localedata

    return localedata.exists(base_language(code))


def added_categories(source_language: str, target_language: str, *, ordinal: bool) -> tuple[str, ...]:
    """Those that a translation must have. None if the source's language has them all: then its author has chosen."""
    ours, theirs = (plural_categories(language, ordinal=ordinal) for language in (source_language, target_language))
    return () if set(theirs) <= set(ours) else theirs


@cache
def one_is_also_21(language: str) -> bool:
    """As in Russian. There, the form `one` cannot do without its number."""
    from babel import Locale

    return (
        "one" in plural_categories(language, ordinal=False)
        and Locale.parse(base_language(language)).plural_form(21) == "one"
    )
