"""A plural form in words for a translator: its category, and numbers that take it."""

from collections import Counter
from collections.abc import Collection
from decimal import Decimal
from functools import cache

from mtrain_markup.text.plurals import locale_of, numbers_of

_FRACTION = Decimal("1.5")
_FIRST, _LARGE = 3, 20  # so many small numbers are shown, and then the first that is large


@cache
def described_category(category: str, language: str, *, ordinal: bool = False) -> str:
    """For example `few: 2, 3, 4, 22`. Russian has `other` only for fractions."""
    examples = _examples(numbers_of(category, language, ordinal=ordinal))
    if not examples and not ordinal and (locale := locale_of(language)) and locale.plural_form(_FRACTION) == category:
        examples = f"fractions such as {_FRACTION}"
    name = f"ordinal {category}" if ordinal else category
    return f"{name}: {examples}" if examples else name


@cache
def described_numbers(numbers: tuple[int, ...], language: str) -> str:
    """The same for a form of gettext, which has no name. It takes the category of most of its numbers."""
    if not numbers:
        return f"other: fractions such as {_FRACTION}"
    if not (locale := locale_of(language)):
        return _examples(numbers)
    ((category, _),) = Counter(map(locale.plural_form, numbers)).most_common(1)
    return f"{category}: {_examples(numbers)}"


def _examples(numbers: Collection[int]) -> str:
    ordered = sorted(numbers)
    large = [number for number in ordered[_FIRST:] if number > _LARGE]
    return ", ".join(map(str, ordered[:_FIRST] + large[:1]))
