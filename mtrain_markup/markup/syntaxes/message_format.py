"""Java's MessageFormat, whose `{0,choice,0#no files|1#one file}` holds words for the reader."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SPECIAL = re.compile(r"'[^']*'?|[{}]")
_BRACE = re.compile("[{}]")
_ELEMENT = re.compile(r"\{([0-9]{1,9})(?:,(number|date|time|choice)(?:,(.*))?)?\}", re.DOTALL)
_NUMBER_STYLE = re.compile(r"currency|percent|integer|.*[#0].*", re.DOTALL)
_BAR = re.compile(r"'[^']*'?|\{[^{}]*\}|(\|)")
_LIMIT = re.compile(r"[^#<≤|]*[#<≤]")
_DEEPEST = 20


class BadPattern(Exception):
    """Java could not read the pattern. The message says why."""


class FormatElement(NamedTuple):
    """An argument in braces. Its `type` is `number`, `date`, or empty for any object."""

    start: int
    end: int
    number: int
    type: str


def elements(text: str, start: int = 0, end: int | None = None, depth: int = 0) -> Iterator[FormatElement]:
    """The arguments of a pattern, with those in the branches of a choice. Raises BadPattern."""
    end = len(text) if end is None else end
    while special := _SPECIAL.search(text, start, end):
        start = special.end()
        if special.group() == "}":
            raise BadPattern("a } closes nothing")
        if special.group() != "{":
            continue
        start = _end_of_element(text, special.start(), end)
        element = _ELEMENT.fullmatch(text, special.start(), start)
        if not element or depth > _DEEPEST:
            raise BadPattern(f"{text[special.start() : start][:40]} is no argument")
        number, kind, style = element.groups()
        if kind == "number" and style is not None and not _NUMBER_STYLE.fullmatch(style):
            raise BadPattern(f"'{style[:40]}' is no format of a number")
        yield FormatElement(*element.span(), int(number), {"time": "date", "choice": "number"}.get(kind, kind or ""))
        for branch in branches(text, *element.span(3)) if kind == "choice" and style else ():
            yield from elements(text, *branch, depth + 1)


def _end_of_element(text: str, start: int, end: int) -> int:
    depth = 0
    for brace in _BRACE.finditer(text, start, end):
        depth += 1 if brace.group() == "{" else -1
        if not depth:
            return brace.end()
    raise BadPattern("a { is never closed")


def branches(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The ranges of the words of a choice, each after its limit."""
    bars = [bar.start() for bar in _BAR.finditer(text, start, end) if bar[1]]
    for first, last in zip([start, *(bar + 1 for bar in bars)], [*bars, end], strict=True):
        limit = _LIMIT.match(text, first, last)
        if (not limit and last < end) or (limit and len(limit.group()) == 1):
            raise BadPattern("a branch of a choice does not start with a number and #")
        if limit:
            yield limit.end(), last
