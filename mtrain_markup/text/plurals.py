"""The plural categories of a language, by CLDR."""

from functools import cache

from mtrain_markup.text.languages import base_language

_CATEGORIES = ("zero", "one", "two", "few", "many")


@cache
def plural_categories(language: str, *, ordinal: bool) -> tuple[str, ...]:
    """Those besides `other`, in CLDR's order. A language that CLDR lacks has none."""
    from babel import Locale, UnknownLocaleError  # slow to import

    try:
        locale = Locale.parse(base_language(language))
    except (UnknownLocaleError, ValueError):
        return ()
    rule = locale.ordinal_form if ordinal else locale.plural_form
    return tuple(category for category in _CATEGORIES if category in rule.tags)
