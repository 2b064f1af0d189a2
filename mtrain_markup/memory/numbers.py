"""Giving a translation the numbers of a new source, where that is safe."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.entities import REFERENCE, decode
from mtrain_markup.markup.protection import COPIED_ELEMENT
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.scripts import may_cling
from mtrain_markup.text.plurals import locale_of

_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d+(?:[.,]\d+|['’ \xa0\u202f]\d{3}(?!\d))*")
_SEPARATOR = re.compile(r"\D")
# What binds a number to its value: the half of the day, or an ending as in 3'te and 3:ssa.
_BOUND = re.compile(r"(?::\d\d){0,2}\s?[ap]\.?\s?m\b|['’:][^\W\d]", re.IGNORECASE)
_NEXT_WORD = re.compile(r"\s+([^\W\d_]+)")
_SPACES = " \xa0\u202f"
_NEARBY = 40  # characters
_MOST_DIGITS = 24  # more are a code, not a quantity


class UnfitError(Exception):
    """The match cannot be trusted to translate the new source."""


class Renumbering(NamedTuple):
    """Ranges of the translation's text with what replaces them, and what a reviewer should look at."""

    edits: list[tuple[int, int, str]]
    problems: list[Problem]


def numbers_in(segment: Segment) -> list[tuple[int, int]]:
    """Those that stand by themselves, in an amount or in code: not the digits of MP3, 2nd, a URL or a placeholder."""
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
            neighbours = text[start - 1 : start] + text[end : end + 1]
            is_in_word = start not in amounts and any(each.isalpha() and not may_cling(each) for each in neighbours)
            if not is_in_word and taken.isdisjoint(range(start, end)) and not _BOUND.match(text, end):
                found.append((start, end))
    return found


def renumbered(changes: Sequence[tuple[str, str]], target: Segment, languages: tuple[str, str]) -> Renumbering:
    """`changes` are all of the old source's numbers, each beside the new source's."""
    if all(old == new for old, new in changes):
        return Renumbering([], [])
    successors: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for old, new in changes:
        successors[_digits(old)].append((old, new))
    found = numbers_in(target)
    ours = Counter(_digits(old) for old, _ in changes)
    theirs = Counter(_digits(target.text[start:end]) for start, end in found)
    if theirs - ours:
        raise UnfitError("the translation has numbers of its own, such as converted ones")
    if any(old != new and theirs[digits] != ours[digits] for digits in successors for old, new in successors[digits]):
        raise UnfitError("the translation spells a number in another way")
    renumbering, amounts, code = Renumbering([], []), _offsets_in(target, "amount"), _offsets_in(target, "code")
    for twins in successors.values():
        if len(news := dict.fromkeys(new for _, new in twins)) > 1:
            message = f"{twins[0][0]} of the match has become {' and '.join(news)} in turn; check their order"
            renumbering.problems.append(problem("adapted", message))
    turns = {digits: iter(twins) for digits, twins in successors.items()}
    for start, end in found:
        written = target.text[start:end]
        old, new = next(turns[_digits(written)])
        if old != new and written == old and start in code:
            renumbering.edits.append((start, end, new))
        elif old != new:
            respelled = _in_script_of(written, _in_notation(old, new, written, languages))
            if start not in amounts and _may_be_version(old, new, respelled):
                message = f"{new} was taken for a fraction, and written {respelled}; check that it is no version"
                renumbering.problems.append(problem("adapted", message))
            renumbering.edits.append((start, end, respelled))
            has_unit = end in amounts
            if not has_unit and _may_disagree(target.text, end, old, new, languages):
                message = f"{written} of the match has become {respelled}; check the grammar beside it"
                renumbering.problems.append(problem("adapted", message))
    return renumbering


def _offsets_in(segment: Segment, name: str) -> set[int]:
    return {offset for span in segment.spans if span.name == name for offset in range(span.start, span.end)}


def _digits(number: str) -> str:
    return "".join(str(unicodedata.digit(each)) for each in number if each.isdigit())


def _in_script_of(model: str, number: str) -> str:
    zero = ord(model[0]) - unicodedata.digit(model[0])
    return "".join(chr(zero + unicodedata.digit(each)) if each.isdigit() else each for each in number)


def _marks(language: str) -> tuple[str, str]:
    """The decimal mark and the mark between groups of digits."""
    from babel.numbers import get_decimal_symbol, get_group_symbol  # slow to import

    locale = locale_of(language) or "en"
    return get_decimal_symbol(locale), get_group_symbol(locale)


def _separators(number: str, language: str) -> list[str]:
    """What each does: `group` or `decimal`. In a date or a version, each is just itself."""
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


def _may_be_version(old: str, new: str, respelled: str) -> bool:
    """Whether it has lost a point, and the translator has not shown that this is right."""
    return "." not in old and bool(re.fullmatch(r"\d+\.\d{1,2}", new)) and "." not in respelled


def _may_disagree(text: str, end: int, old: str, new: str, languages: tuple[str, str]) -> bool:
    """Whether the word after the number may want another plural form."""
    following = _NEXT_WORD.match(decode(text[end : end + _NEARBY]))
    return bool(following) and _plural_category(old, languages) != _plural_category(new, languages)


def _plural_category(number: str, languages: tuple[str, str]) -> str:
    locale, roles = locale_of(languages[1]), _separators(number, languages[0])
    if set(roles) - {"decimal", "group"} or len(number) > _MOST_DIGITS:
        return "other"
    if not locale:
        return number  # nothing is known, so no two are alike
    whole, _, fraction = number.partition(_marks(languages[0])[0])
    return locale.plural_form(Decimal(f"{_digits(whole)}.{_digits(fraction)}".rstrip(".")))
