"""Quotation marks and brackets, which come in pairs."""

from collections.abc import Iterable

from mtrain_markup.text.languages import rules_of

# What may close each opening mark, in any language.
_CLOSERS = dict(zip("([（「『«»‹›'”‘", ")]）」』»«›‹'”’", strict=True))
_CLOSERS |= {"„": '“”"', "“": '”“"', '"': '"“”', "‚": "‘’", "<": ">"}
BRACKETS = frozenset("()[]（）")
CORNER_BRACKETS = frozenset("「」『』")
APOSTROPHES = frozenset("'’")
ANGLES = frozenset("<>")  # brackets only where they touch what they hold, as in <Enter>
MARKS = frozenset(_CLOSERS).union(*_CLOSERS.values()) - ANGLES

_SINGLE = frozenset("‚‘‹›『")


def pair_marks(marks: Iterable[tuple[int, str, bool, bool]]) -> list[tuple[int, int]]:
    """Return the positions of each pair. A mark comes with its position, and whether it may open and may close."""
    pairs: list[tuple[int, int]] = []
    opened: list[tuple[int, str]] = []
    for position, mark, may_open, may_close in marks:
        # A lone apostrophe before it does not keep a mark from closing.
        depth = 2 if len(opened) > 1 and opened[-1][1] in APOSTROPHES and mark not in APOSTROPHES else 1
        if may_close and opened and mark in _CLOSERS[opened[-depth][1]]:
            pairs.append((opened[-depth][0], position))
            del opened[-depth:]
        elif may_open and mark in _CLOSERS:
            opened.append((position, mark))
    return pairs


def in_style_of(language: str, opening: str, closing: str) -> tuple[str, str]:
    """Typographic quotation marks become the language's own. Straight ones stay, as a program may need them."""
    if opening in BRACKETS or opening == "<" or opening == closing in "\"'":
        return opening, closing
    rules = rules_of(language)
    first, second = tuple(rules.inner_quotes if opening in _SINGLE else rules.quotes)
    return first, second
