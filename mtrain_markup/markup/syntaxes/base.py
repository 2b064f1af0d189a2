"""What a syntax is: a reader of text, which is mostly just a table of rules."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mtrain_markup.markup.segment import Argument, Kind, Role

# A syntax reads text with its entities resolved, and with this wherever a tag or other markup stands.
# To a pattern it is white space.
GAP = "\x1f"


class Found(NamedTuple):
    """Markup that a reader has found. With a `kind` it becomes a tag, and without one a span.

    A closing half pairs with the last opening one of its `family`. Left without a partner, a half is a
    value, or else prose if it does not `stand_alone`.
    """

    start: int
    end: int
    role: Role
    name: str
    kind: Kind | None = None
    family: str = ""
    stands_alone: bool = True
    argument: Argument | None = None


Reader = Callable[[str], Iterable[Found]]


class Rule(NamedTuple):
    """One pattern of a syntax, which is verbose, and tried only on text that holds `trigger`.

    Its first group, if any, is the family. Its repetitions are bounded, or start at a word's edge, so that no
    text takes quadratic time.
    """

    trigger: str
    pattern: str
    role: Role = "value"
    name: str = "placeholder"
    kind: Kind | None = None
    family: str = ""
    stands_alone: bool = True


def pair(
    name: str, opening: tuple[str, str], closing: tuple[str, str], *, stands_alone: bool = True
) -> tuple[Rule, Rule]:
    """Makes the rules for both halves of a pair, each from its trigger and its pattern."""
    return Rule(*opening, "pair", name, "open", name, stands_alone), Rule(*closing, "pair", name, "close", name)


def table(rules: Sequence[Rule], argument: Callable[[str], Argument | None] | None = None) -> Reader:
    """A reader from rules. Where matches overlap, the first wins, then the longest, then the earlier rule.

    `argument` says what a match asks of the program that fills it in.
    """
    has_trigger = re.compile("|".join(re.escape(rule.trigger) for rule in rules)).search

    def read(text: str) -> Iterable[Found]:
        return matches(text) if has_trigger(text) else ()

    def matches(text: str) -> Iterator[Found]:
        for rule in rules:
            if rule.trigger in text:
                for match in _compiled(rule.pattern).finditer(text):
                    if GAP not in match.group():
                        family = rule.family + (match.group(1).lower() if match.lastindex else "")
                        asked = argument(match.group()) if argument else None
                        yield Found(*match.span(), rule.role, rule.name, rule.kind, family, rule.stands_alone, asked)

    return read


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)
