"""Percentages that look like placeholders, and amounts whose currency or unit has changed."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count, takewhile

from mtrain_markup.markup.checking.kinds import changed, problem
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Pair, Segment, Span
from mtrain_markup.markup.syntaxes import argument_of
from mtrain_markup.scripts import ascii_digits

_PERCENT_FIRST = re.compile(r"%(\d+)")
_PERCENT_LAST = re.compile(r"(\d[\d.,–-]{0,20})\s?(?:[%％]|per ?cent|Prozent)")
_BETWEEN_PERCENTS = re.compile(r"(%[1-9])%")
_OTHER_PERCENT = re.compile(r"""(?<=[^\s('"])%|%(?![\s).,]|['"]\W|['"]?\Z)""")  # than one that is a word
_SUFFIXED = re.compile(r"%(?:'|-[^\W\d_]|[^\W\d_]{2})")
_DIGITS = re.compile(r"\d+")
_NOT_OF_UNIT = re.compile(r"""[\d\s.,'’"′″]""")
_POSITIONAL = re.compile(r"\$[1-9]")
_CURRENCIES = {
    "$": "USD CAD AUD BRL",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY CNY",
    "₹": "INR",
    "₽": "RUB",
}


def with_percentages_of_pair(source: Segment, target: Segment) -> Pair:
    """A source's %1, %2 and so on are arguments. Where the target has 1%, it has turned one around."""
    if "%" not in source.text and "%" not in target.text:
        return source, target
    target = _with_suffixed_percents(source, target)
    source, target = _with_percent_of_argument(source, target), _with_percent_of_argument(target, source)
    numbers = set(_PERCENT_FIRST.findall(source.text))
    arguments = set(takewhile(numbers.__contains__, map(str, count(1))))
    return with_percentages(source, target, arguments), with_percentages(target, source)


def _with_suffixed_percents(source: Segment, target: Segment) -> Segment:
    """Where the source has the sign as a word, or the word itself, it may be inflected, as in the Turkish %'si."""
    if _OTHER_PERCENT.search(source.text) or not ("%" in source.text or "percent" in source.text.lower()):
        return target
    starts = {match.start() for match in _SUFFIXED.finditer(target.text)}
    return replace(target, spans=tuple(span for span in target.spans if span.start not in starts))


def _with_percent_of_argument(segment: Segment, other: Segment) -> Segment:
    """`%1%` is Boost's argument, or else Qt's before a percent sign, which French writes as `%1 %`."""
    if not _BETWEEN_PERCENTS.search(segment.text):
        return segment

    def read_anew(span: Span) -> Span:
        match = _BETWEEN_PERCENTS.fullmatch(segment.written(span))
        if not (match and re.search(rf"[%٪]\s?{match[1]}(?![\d%])|{match[1]}(?:\s%(?!\w)|\s?[％٪])", other.text)):
            return span
        return span._replace(end=span.end - 1, argument=argument_of(match[1]))

    return replace(segment, spans=tuple(map(read_anew, segment.spans)))


def with_percentages(segment: Segment, other: Segment, arguments: Collection[str] = ()) -> Segment:
    """Turkish writes %5, which is no placeholder where the other side has 5%."""
    if "%" not in segment.text or not segment.spans:
        return segment
    numbers = {
        ascii_digits(digits) for number in _PERCENT_LAST.findall(other.text) for digits in _DIGITS.findall(number)
    }
    if not numbers:
        return segment
    numbers -= {*_PERCENT_FIRST.findall(other.text), *arguments}
    starts = {match.start() for match in _PERCENT_FIRST.finditer(segment.text) if ascii_digits(match[1]) in numbers}
    kept = (span for span in segment.spans if span.start not in starts or "$" in segment.written(span))
    return replace(segment, spans=tuple(kept))


def amounts(source: Segment, target: Segment) -> Iterator[Problem]:
    """A unit that is spelled in the target's own way, such as Mo for MB, is not read as one, and so passes."""
    if not source.spans:
        return
    ours, theirs = _amounts(source), _amounts(target)
    for digits, units in ours.items():
        others = theirs.get(digits, {})
        lost, added = sorted(units.keys() - others.keys()), sorted(others.keys() - units.keys())
        if lost and added:
            yield problem("changed-number", changed(units[lost[0]], others[added[0]]))
    for span in source.spans:  # $1 is a price, or an argument of MediaWiki or a browser extension
        written = source.written(span)
        if _POSITIONAL.fullmatch(written) and written[1] not in target.text:
            yield problem("changed-code", f"{written} is not in the target")


def _amounts(segment: Segment) -> dict[str, dict[str, str]]:
    """The segment's amounts as they are written, by their digits and their unit."""
    found: dict[str, dict[str, str]] = {}
    for span in segment.spans:
        if span.name == "amount" and (unit := _unit(written := decode(segment.written(span)))):
            found.setdefault("".join(_DIGITS.findall(written)), {})[unit] = written
    return found


def _unit(amount: str) -> str:
    unit = _NOT_OF_UNIT.sub("", amount)
    symbols = (symbol for symbol, codes in _CURRENCIES.items() if symbol in unit or unit[:3] in codes.split())
    return next(symbols, unit.lower().replace("ib", "b").replace("bps", "bit").replace("lbs", "lb"))
