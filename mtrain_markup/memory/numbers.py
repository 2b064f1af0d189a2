"""The numbers of a source, and how a translation gets those of a new source where that is safe."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from mtrain_markup.markup.entities import REFERENCE
from mtrain_markup.markup.protection import COPIED_ELEMENT
from mtrain_markup.markup.segment import Segment
from mtrain_markup.memory import agreement
from mtrain_markup.scripts import ascii_digits, may_cling
from mtrain_markup.text.characters import character_before
from mtrain_markup.text.plurals import locale_of

_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d+(?:[.,]\d+|['’ \xa0\u202f]\d{3}(?!\d))*")
_SEPARATOR = re.compile(r"\D")
# What binds a number to its value: the half of the day, or an ending as in 3'te and 3:ssa.
_BOUND = re.compile(r"(?::\d\d){0,2}\s?[ap]\.?\s?m\b|['’:][^\W\d]", re.IGNORECASE)
_SPACES = " \xa0\u202f"
_MOST_DIGITS = 24  # more are a code, not a quantity


class UnfitError(Exception):
    """The match cannot be trusted to translate the new source."""


class NumberEdit(NamedTuple):
    """A range of a translation's text, and the number that replaces it."""

    start: int
    end: int
    number: str


def numbers_in(segment: Segment) -> list[tuple[int, int]]:
    """The ranges of the numbers that stand alone, in an amount or in code, unlike those of MP3, 2nd or a URL.

    Stored memories are looked up by what this leaves of a source, so it must keep finding the same numbers.
    """
    text = segment.text
    if not _DIGIT.search(text):
        return []
    hidden = [span[:2] for span in segment.spans if span.name not in ("amount", "code", COPIED_ELEMENT)]
    hidden += (match.span() for match in REFERENCE.finditer(text))
    taken = {offset for start, end in hidden for offset in range(start, end)}
    amounts = _offsets_in(segment, "amount")
    cuts = sorted({0, len(text), *(tag.offset for tag in segment.tags)})  # as in 10<sup>3</sup>
    found = []
    for first, last in pairwise(cuts):
        for match in _NUMBER.finditer(text, first, last):
            start, end = match.span()
            neighbours = character_before(text, start) + text[end : end + 1]
            is_in_word = start not in amounts and any(each.isalpha() and not may_cling(each) for each in neighbours)
            if not is_in_word and taken.isdisjoint(range(start, end)) and not _BOUND.match(text, end):
                found.append((start, end))
    return found


def renumbered(old: Segment, target: Segment, new: Segment, languages: tuple[str, str]) -> list[NumberEdit]:
    """The edits that give the old source's translation the new one's numbers. Raises UnfitError rather than guess."""
    before, after = numbers_in(old), numbers_in(new)
    if len(before) != len(after):
        raise UnfitError("a number has come or gone")
    changes = [(old.text[a:b], new.text[c:d]) for (a, b), (c, d) in zip(before, after, strict=True)]
    changed = [place for place, (ours, theirs) in zip(before, changes, strict=True) if ours != theirs]
    if not changed:
        return []
    if any(agreement.is_hour(old.text, *place, languages[0]) for place in changed):
        raise UnfitError("the hour of a time has changed")
    found = numbers_in(target)
    successors = _successors(changes, [target.text[start:end] for start, end in found])
    edits, amounts, code = [], _offsets_in(target, "amount"), _offsets_in(target, "code")
    for start, end in found:
        written = target.text[start:end]
        ours, theirs = successors[ascii_digits(written)]
        if ours == theirs:
            continue
        if written == ours and start in code:
            edits.append(NumberEdit(start, end, theirs))
            continue
        respelled = _in_script_of(written, _in_notation(ours, theirs, written, languages))
        if start not in amounts and "." in theirs and "." not in ours and "." not in respelled:
            raise UnfitError("the number would lose its point, but may be that of a section or a version")
        if agreement.is_hour(target.text, start, end, languages[1]):
            raise UnfitError("the hour of a time has changed")
        is_count = end not in amounts and agreement.counts_what_follows(target.text, end)
        if is_count and _plural_category(ours, languages) != _plural_category(theirs, languages):
            raise UnfitError("the words after the number need another plural form")
        if agreement.agrees_by_sound(target.text, start, end, languages[1]):
            raise UnfitError("an article or an ending depends on the number")
        edits.append(NumberEdit(start, end, respelled))
    return edits


def rules_out(old: Segment, target: Segment, new: Segment, languages: tuple[str, str]) -> bool:
    """Whether the new source has other numbers in place of the old one's, which the translation cannot take."""
    try:
        renumbered(old, target, new, languages)
    except UnfitError:
        return len(numbers_in(old)) == len(numbers_in(new))
    return False


def _successors(changes: Sequence[tuple[str, str]], translated: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each old number with its new one, by its digits. `translated` are the numbers of the translation."""
    ours, theirs = Counter(ascii_digits(old) for old, _ in changes), Counter(map(ascii_digits, translated))
    if theirs - ours:
        raise UnfitError("the translation has numbers of its own, such as converted ones")
    successors: dict[str, tuple[str, str]] = {}
    for old, new in changes:
        digits = ascii_digits(old)
        if old != new and theirs[digits] != ours[digits]:
            raise UnfitError("the translation spells a number in another way")
        twin = successors.setdefault(digits, (old, new))
        if twin != (old, new) and (old != new or twin[0] != twin[1]):
            raise UnfitError("it cannot be told which of two equal numbers is which")
    return successors


def _offsets_in(segment: Segment, name: str) -> set[int]:
    return {offset for span in segment.spans if span.name == name for offset in range(span.start, span.end)}


def _in_script_of(model: str, number: str) -> str:
    zero = ord(model[0]) - unicodedata.digit(model[0])
    return "".join(chr(zero + unicodedata.digit(each)) if each.isdigit() else each for each in number)


def _marks(language: str) -> tuple[str, str]:
    """The decimal mark and the mark between groups of digits."""
    from babel.numbers import get_decimal_symbol, get_group_symbol  # slow to import

    locale = locale_of(language) or "en"
    return get_decimal_symbol(locale), get_group_symbol(locale)


def _separators(number: str, language: str) -> list[str]:
    """What each of a number's separators does: `group` or `decimal`. In a date or a version, each is just itself."""
    decimal, group = _marks(language)
    grouping = f"[{re.escape(group)}'’{_SPACES}]"
    is_quantity = re.fullmatch(rf"(?:[^\D0]\d{{0,2}}(?:{grouping}\d{{3}})+|\d+)(?:{re.escape(decimal)}\d+)?", number)
    found = _SEPARATOR.findall(number)
    return ["decimal" if each == decimal else "group" for each in found] if is_quantity else found


def _in_notation(old: str, new: str, translated: str, languages: tuple[str, str]) -> str:
    """The new number, written as the translator wrote the old one."""
    before, after, theirs = (
        _separators(old, languages[0]),
        _separators(new, languages[0]),
        _SEPARATOR.findall(translated),
    )
    shown = dict(zip(before, theirs, strict=True)) if len(before) == len(theirs) else {}
    is_as_shown = len(before) == len(theirs) and set(after) <= set(before)
    is_version = bool({*before, *after} - {"decimal", "group"})
    if is_version and not (old == translated and _SEPARATOR.findall(old)[:1] == _SEPARATOR.findall(new)[:1]):
        if before != after or not is_as_shown:
            raise UnfitError("one number is a quantity, and the other a date or a version")
    elif is_version:
        if "group" in (*before, *after) and _marks(languages[0]) != _marks(languages[1]):
            raise UnfitError("a number may be a quantity or a version")
        return new
    elif not is_as_shown:
        decimal, group = _marks(languages[1])
        usual = {"decimal": decimal, "group": group}
        if any(mark != usual[role] and mark not in _SPACES for role, mark in shown.items()):
            raise UnfitError("the translator's notation is not the language's")
        shown = usual | shown
    roles = iter(after)
    return _SEPARATOR.sub(lambda _: shown[next(roles)], new)


def _plural_category(number: str, languages: tuple[str, str]) -> str:
    locale, roles = locale_of(languages[1]), _separators(number, languages[0])
    if set(roles) - {"decimal", "group"} or len(number) > _MOST_DIGITS:
        return "other"
    if not locale:
        return number  # nothing is known, so no two are alike
    whole, _, fraction = number.partition(_marks(languages[0])[0])
    return locale.plural_form(Decimal(f"{ascii_digits(whole)}.{ascii_digits(fraction)}".rstrip(".")))
