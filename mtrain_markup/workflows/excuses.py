"""Excusing one entry where it stands, with a comment that says `mtrain-markup: ignore`, and perhaps which kinds."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Entry
from mtrain_markup.markup.checking.kinds import KINDS, check_kinds

MARKER = "mtrain-markup: ignore"

_EXCUSE = re.compile(rf"{MARKER}(?:\[([^\]]*)\])?(?![\w-])")
_OWN_NOTE = re.compile(r'<(?:\w+:)?note\b|"(?:description|comment|@[^"]*|[^"]*\.comment)"\s*:')
_STARTS_AS_COMMENT = re.compile(r"""\s*(?:<!--|[#;!]|/[/*]|"//|"_comment)""")


def excused_kinds(name: str, text: str, entries: Sequence[Entry]) -> dict[Entry, frozenset[str]]:
    """The kinds of problem that comments excuse, for each entry that has such a comment.

    It is one of the notes that the format knows the entry to have, or else it stands in the translated file's `text`,
    on the entry's line or alone on a line above it. There, it holds for all forms of a plural.
    """
    found: dict[Entry, frozenset[str]] = {}
    for entry in entries:
        if MARKER in entry.notes.comment:
            found[entry] = _kinds(entry.notes.comment, f"{name}, {entry.label}")
    translated = sorted((entry for entry in entries if entry.is_translated), key=lambda entry: entry.line)
    for number, line in _marked_lines(text):
        index = bisect_left(translated, number, key=lambda entry: entry.line)
        if index < len(translated) and (translated[index].line == number or _STARTS_AS_COMMENT.match(line)):
            for entry in _with_its_forms(translated[index], translated):
                found[entry] = found.get(entry, frozenset()) | _kinds(line, f"{name}, line {number}")
    return found


def _marked_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if MARKER in text else ():
        if _EXCUSE.search(line) and not _OWN_NOTE.search(line):
            yield number, line


def _with_its_forms(entry: Entry, entries: Iterable[Entry]) -> list[Entry]:
    plural = entry.notes.plural

    def belongs(other: Entry) -> bool:
        own = other.notes.plural
        return bool(plural and own and (own.message, other.notes.meaning) == (plural.message, entry.notes.meaning))

    return [other for other in entries if other is entry or belongs(other)]


def _kinds(comment: str, place: str) -> frozenset[str]:
    """No comment excuses what the compiler refuses, unless it names that kind."""
    match = _EXCUSE.search(comment)
    if not match or match[1] is None:
        return frozenset(KINDS.keys() - {"refused"} if match else ())
    try:
        return check_kinds(match[1].replace(",", " ").split())
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
