"""A translated pattern of a date has its own fields in its own order, but only such as a program knows."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.checking.kinds import problem, quoted
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import dates

_STRFTIME = re.compile(r"%[-_0^#:]*\d*[EO]?(.?)", re.DOTALL)
_STRFTIME_FIELDS = frozenset("aAbBcCdDeFfgGhHIjklLmMnNpPqrRsStTuUVvwWxXyYzZ%+")
_PRESET = re.compile("P{1,4} ?p{0,4}|p{1,4}|l{1,4}")  # a language's usual pattern, in date-fns and Moment.js
_PARTS = {"year": "YyGg", "month": "mbBh", "day": "dej", "minute": "MRTrX"}
_WHOLE = "cxDFv+"  # fields that show several parts
# A slip between these shows the minute for the month, the week's year for the year, or the year's day for the month's.
_CONFUSED = {"M": "m", "y": "Y", "d": "D", "Y": "y", "D": "d", "m": "M"}


def is_date_pattern(segment: Segment) -> bool:
    return len(segment.spans) == 1 and segment.spans[0].name == dates.NAME


def of_pattern(source: Segment, target: Segment) -> Iterator[Problem]:
    """For a source in CLDR's letters. Other scripts are text to a program, so 'yyyy年M月' needs no quotes."""
    bare = dates.unquoted(target.text)
    if dates.is_for_php(source.text):
        yield from _of_php_pattern(bare)
        return
    if _PRESET.fullmatch(bare):
        return
    ours, theirs = (set(re.findall("[A-Za-z]", each)) for each in (dates.unquoted(source.text), bare))
    kind = "changed-code" if dates.may_be_a_hint(source.text) else "broken-date"
    if unknown := sorted(theirs - dates.LETTERS - ours - ({"o"} if re.search("[dD]o", bare) else set())):
        yield problem(kind, f"'{unknown[0]}' is no field of a date; keep the source's letters, and quote words")
    elif "'" in bare and "[" not in source.text and "YY" not in source.text:
        yield problem(kind, "a quotation in the date's pattern is never closed; write '' for an apostrophe")
    elif not theirs:
        yield problem(kind, f"no field of {quoted(source.text)} is left")
    elif words := [word for word in re.findall("[A-Za-z]+", bare) if not dates.is_made_of_fields(word)]:
        kind = "changed-code" if ours.issuperset("".join(words)) else kind  # as `aaaa` is no year
        yield problem(kind, f"{quoted(words[0])} would be read as fields of a date; quote it")
    elif lost := [each for each in sorted(ours - theirs) if _is_lost(each, theirs)]:
        yield problem("changed-code", f"the date's field '{lost[0]}' is not in the target")


def _of_php_pattern(bare: str) -> Iterator[Problem]:
    """PHP refuses no pattern, and a language may well join two fields, so these are only warnings."""
    words = [word for word in re.findall("[A-Za-z]+", bare) if not dates.is_php_field(word)]
    if words:
        yield problem(
            "changed-code", f"{quoted(words[0])} is no field of a date; put a \\ before each letter of a word"
        )


def _is_lost(field: str, theirs: set[str]) -> bool:
    return field in _CONFUSED and not (field == "M" and "L" in theirs)


def of_strftime(source: Segment, target: Segment) -> Iterator[Problem]:
    """For a source such as `%b %d, %Y`."""
    ours, theirs = (set(_STRFTIME.findall(each.text)) for each in (source, target))
    if unknown := sorted(theirs - _STRFTIME_FIELDS - ours):
        yield problem("broken-date", f"'%{unknown[0]}' is no field of a date")
    elif not theirs:
        yield problem("missing", f"no field of {quoted(source.text)} is left")
    elif lost := [part for part, fields in _PARTS.items() if ours & set(fields) and not theirs & set(fields + _WHOLE)]:
        yield problem("changed-code", f"the date's {lost[0]} is not in the target")
