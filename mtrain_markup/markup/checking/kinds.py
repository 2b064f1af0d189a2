"""Every kind of problem. An error breaks a build, an import or a program; a warning is for a person to look at."""

from collections.abc import Collection, Iterable

from mtrain_markup.errors import InputError
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.result import Problem

ERRORS = {
    "missing": "a tag or a placeholder of the source is not in the target",
    "doubled": "a tag is there more often than in the source",
    "invented": "a tag or a placeholder is not in the source",
    "renamed": "a tag has another name",
    "renumbered": "a tag has another id or number",
    "changed-attribute": "an attribute that is neither text nor an address differs",
    "escaped": "a tag is escaped on one side only",
    "mangled": "a tag or a placeholder is misspelled",
    "ill-formed": "pairs overlap, or a <, &, { or % stands alone",
    "reversed": "a pair closes before it opens",
    "changed-placeholder": "a placeholder has another name or type",
    "swapped-arguments": "unnumbered arguments are in another order",
    "reordered": "codes that the file forbids to reorder are in another order",
    "broken-icu": "an ICU plural or select argument is damaged",
    "broken-date": "the pattern of a date has a word or a letter that is no field, or an open quotation",
    "refused": "the compiler or the library that reads the file refuses it",
    "unreadable": "a translated file has a slip of syntax, so nothing in it was checked",
    "hidden-number": "a plural form that is for many numbers does not show its number",
    "changed-copy": "text that must be copied differs",
    "dead-link": "a link that works in the source finds no heading in the translation",
    "unpaired": "a block of a page differs in its markup, but may be the translation of another block",
    "too-large": "the segment is past a limit, and was not checked",
}
WARNINGS = {
    "empty": "there is no translation",
    "nesting": "a tag stands in another pair than in the source",
    "spacing": "spaces or line breaks differ beside a tag or at an end",
    "emptied": "a pair has lost its words",
    "repeated": "a named placeholder is used more or less often",
    "lost-branch": "an ICU message lacks a branch such as `female` or `=0`",
    "added-style": "a style, a link or a line break is added, in a file whose program shows it",
    "broken-source": "a catalog's source has half a pair or misspelled markup, and the target does not copy that",
    "missing-form": "a plural lacks a form that its language needs",
    "changed-number": "a number, a currency or a unit differs",
    "changed-address": "a URL, an e-mail address or a link's destination differs",
    "changed-code": "what looks like code, an option or a variable differs",
    "misread": "the program takes the file, but will hardly read this as it is meant",
    "accelerator": "the mark of an access key is lost or added",
    "too-long": "the target is longer than the file allows",
    "plural-form": "translate added plural forms as copies of `other`",
    "wider-style": "words have no run of their own, and take their neighbour's style",
    "untranslated": "a placeholder or an added code holds words that are still in the source language",
    "guessed": "repair could only have guessed, and says why it left the segment",
    "lost-value": "an outside engine lost, doubled or reordered a value, and translate put that right",
    "chatter": "an outside engine added remarks or markup, and translate removed them",
    "doubtful-answer": "an outside engine's answer is far too short, far too long or untranslated",
    "adapted": "a memory's translation was repaired, or may not suit its new number or value",
    "ambiguous": "the source has another approved translation, in another context or another memory",
    "term": "a term of --terms is not translated as given",
    "term-form": "translate gave a term's singular for a plural",
    "misplaced": "a tag seems to be around the wrong words",
}
KINDS = ERRORS | WARNINGS
UNREADABLE = "unreadable"  # nothing excuses it, since it hides all other problems of its file
OF_ANSWERS = ("lost-value", "chatter", "doubtful-answer")  # no later check could find these

_LONGEST_QUOTATION = 80


def problem(kind: str, message: str) -> Problem:
    return Problem(kind, "warning" if kind in WARNINGS else "error", message)


def errors_in(problems: Iterable[Problem]) -> list[Problem]:
    return [each for each in problems if each.severity == "error"]


def check_kinds(names: Collection[str]) -> frozenset[str]:
    chosen = frozenset([names] if isinstance(names, str) else names)
    if unknown := sorted(chosen - KINDS.keys()):
        raise InputError(f"There is no kind of problem '{unknown[0]}'. Choose from: {', '.join(KINDS)}.")
    return chosen


def short(text: str) -> str:
    """Markup or text as a message quotes it."""
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTATION else text[: _LONGEST_QUOTATION - 1] + "…"


def changed(old: str, new: str) -> str:
    """Words a change for a message. Of long markup, it quotes the part that differs."""
    differing = (index for index, (ours, theirs) in enumerate(zip(old, new, strict=False)) if ours != theirs)
    start = next(differing, 0) - _LONGEST_QUOTATION // 4
    if start > 0 and max(len(old), len(new)) > _LONGEST_QUOTATION:
        old, new = "…" + old[start:], "…" + new[start:]
    return f"{short(old)} has become {short(new)}"


def quoted(text: str) -> str:
    return f"'{short(decode(text))}'"
