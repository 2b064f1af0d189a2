"""The spellings of markup, other than XML's. To add one, write a file with a `read`, and list it here."""

import re
from collections.abc import Collection

from mtrain_markup.errors import InputError
from mtrain_markup.markup.segment import Argument
from mtrain_markup.markup.syntaxes import (
    accelerators,
    addresses,
    amounts,
    breaks,
    code,
    escaped_html,
    fluent,
    markdown,
    phrase,
    placeholders,
    printf,
    templates,
)
from mtrain_markup.markup.syntaxes.base import Reader

# Ambiguous in plain text, so a user or a format turns them on.
OPTIONAL: dict[str, Reader] = {"accelerators": accelerators.read, "markdown": markdown.read}

# Each round reads what ICU's skeleton and the earlier rounds left.
_ROUNDS: tuple[tuple[Reader, ...], ...] = (
    (fluent.read,),
    (addresses.read, escaped_html.read, templates.read, breaks.read, printf.read, placeholders.read, code.read_quoted),
    (code.read, amounts.read),
)

# Every syntax needs one of these: a sign or a digit, punctuation where prose has none, or a capital inside a word.
_NOT_PROSE = re.compile(
    r"""[^a-z ](?: (?<=[^\w.,;:!?()'"\-\xa0‘’“”„–—…。、，（）「」]) | (?<=[\d_]) | (?<=[.:!])[^\s.] | (?<=[\w(]\()
                 | (?<=(?<!\w)-)\S | (?<=--) | (?<=[a-z][A-Z]) )""",
    re.VERBOSE,
)


def is_prose(text: str) -> bool:
    """A quick look that spares most sentences all the readers."""
    return not _NOT_PROSE.search(text)


def argument_of(text: str) -> Argument | None:
    """The argument of a placeholder that is no span or tag, such as one in an attribute or in a CAT tool's code."""
    return printf.argument(text) or placeholders.argument(text)


def check_syntaxes(names: Collection[str]) -> frozenset[str]:
    chosen = frozenset([names] if isinstance(names, str) else names)
    if unknown := sorted(chosen - OPTIONAL.keys()):
        raise InputError(f"There is no syntax '{unknown[0]}'. Choose from: {', '.join(OPTIONAL)}.")
    return chosen


def rounds(syntaxes: Collection[str]) -> tuple[tuple[Reader, ...], ...]:
    if not syntaxes:
        return _ROUNDS
    first, certain, guessed = _ROUNDS
    if "markdown" in syntaxes:  # its links look like shortcodes
        first, certain = (*first, markdown.read_links), (markdown.read, *certain)
    if phrase.NAME in syntaxes:  # only its format turns it on
        certain = (phrase.read, *certain)
    keys = (accelerators.read,) if "accelerators" in syntaxes else ()  # Pre_ferences looks like a name in code
    return first, certain, keys, guessed
