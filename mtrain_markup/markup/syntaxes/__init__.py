"""The spellings of markup, other than XML's. To add one, write a file with a `read`, and give it a row in SYNTAXES."""

import re
from collections.abc import Collection, Mapping
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.markup.segment import Argument, Tag
from mtrain_markup.markup.syntaxes import (
    accelerators,
    addresses,
    amounts,
    breaks,
    code,
    dates,
    escaped_html,
    fluent,
    formulas,
    markdown,
    phrase,
    placeholders,
    po4a,
    printf,
    templates,
    vue,
)
from mtrain_markup.markup.syntaxes.base import Reader


class Round(IntEnum):
    """Each round reads what ICU's skeleton and the earlier rounds left."""

    FRAMES = 0  # what holds other markup, or would be mistaken for it
    CERTAIN = 1
    LETTERS = 2  # Pre_ferences looks like a name in code
    GUESSED = 3


class Syntax(NamedTuple):
    """One spelling of markup. Where two readers of a round find the same text, the earlier row wins."""

    readers: Mapping[Round, Reader]
    switch: str = ""  # the name that turns it on, if it is ambiguous in plain text
    is_offered: bool = False  # whether --syntax takes the switch, or only a format sets it
    tag_name: str = ""  # the `syntax` of the tags to which the next two apply
    may_drop: bool = False  # otherwise a program may need its tags, as it needs a placeholder
    marks_access_key: bool = False


SYNTAXES = (
    Syntax({Round.FRAMES: dates.read}),
    Syntax({Round.FRAMES: formulas.read}, switch=formulas.SWITCH),
    Syntax({Round.FRAMES: po4a.read}),
    Syntax({Round.FRAMES: fluent.read}),
    Syntax({Round.FRAMES: vue.read}),
    Syntax({Round.FRAMES: placeholders.read_nesting}),
    Syntax({Round.CERTAIN: phrase.read}, switch=phrase.NAME),
    Syntax(
        {Round.FRAMES: markdown.read_links, Round.CERTAIN: markdown.read},  # its links look like shortcodes
        switch=markdown.NAME,
        is_offered=True,
        tag_name=markdown.NAME,
        may_drop=True,
    ),
    Syntax({Round.CERTAIN: addresses.read}),
    Syntax({Round.CERTAIN: escaped_html.read}, tag_name=escaped_html.NAME, may_drop=True),
    Syntax({Round.CERTAIN: templates.read}),
    Syntax({Round.CERTAIN: breaks.read}),
    Syntax({Round.CERTAIN: printf.read}),
    Syntax({Round.CERTAIN: placeholders.read}),
    Syntax(
        {Round.LETTERS: accelerators.read},
        switch=accelerators.SWITCH,
        is_offered=True,
        tag_name=accelerators.NAME,
        may_drop=True,
        marks_access_key=True,
    ),
    Syntax({Round.CERTAIN: code.read_quoted, Round.GUESSED: code.read}),
    Syntax({Round.GUESSED: amounts.read}),
)

OPTIONAL = tuple(sorted(syntax.switch for syntax in SYNTAXES if syntax.is_offered))
DROPPABLE = frozenset(syntax.tag_name for syntax in SYNTAXES if syntax.may_drop)
_OF_ACCESS_KEYS = frozenset(syntax.tag_name for syntax in SYNTAXES if syntax.marks_access_key)

# Every syntax needs one of these: a symbol or a digit, punctuation where prose has none, or a capital inside a word.
_NOT_PROSE = re.compile(
    r"""[^a-z ](?: (?<=[^\w.,;:!?()'"\-\xa0‘’“”„–—…。、，（）「」]) | (?<=[\d_]) | (?<=[.:!])[^\s.] | (?<=[\w(]\()
                 | (?<=(?<!\w)-)\S | (?<=--) | (?<=[a-z][A-Z]) )""",
    re.VERBOSE,
)


def is_prose(text: str) -> bool:
    """Whether the text surely has no markup. This quick look spares most sentences all the readers."""
    return not _NOT_PROSE.search(text) and not dates.is_pattern(text)


def marks_access_key(tag: Tag) -> bool:
    """Whether the tag marks a label's access key, which a translation may put on any of its letters."""
    return tag.syntax in _OF_ACCESS_KEYS


def argument_of(text: str) -> Argument | None:
    """The argument of a placeholder that is no span or tag, such as one in an attribute or in a CAT tool's code."""
    return printf.argument(text) or placeholders.argument(text)


def check_syntaxes(names: Collection[str]) -> frozenset[str]:
    chosen = frozenset([names] if isinstance(names, str) else names)
    if unknown := sorted(chosen.difference(OPTIONAL)):
        raise InputError(f"There is no syntax '{unknown[0]}'. Choose from: {', '.join(OPTIONAL)}.")
    return chosen


@lru_cache(maxsize=64)
def rounds(switches: frozenset[str]) -> tuple[tuple[Reader, ...], ...]:
    """The readers of each round, with those of the syntaxes that are turned on."""
    chosen = [syntax.readers for syntax in SYNTAXES if not syntax.switch or syntax.switch in switches]
    return tuple(filter(None, (tuple(readers[each] for readers in chosen if each in readers) for each in Round)))
