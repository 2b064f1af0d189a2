"""Grades that people give to single tags, as in Müller (2017)."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.comparison import Comparison
from mtrain_markup.evaluation.sheets import read_columns, write_sheet
from mtrain_markup.markup.checking.matching import origins_of
from mtrain_markup.markup.segment import Segment

GRADES = {
    "good": "the tag is there, in the right place",
    "reasonable": "the tag is there, but must move",
    "wrong": "the tag is missing or malformed",
    "garbage-in": "the translation has no place for the tag",
}
UNGRADED = "ungraded"
_COLUMNS = ("id", "grade", "tag", "source", "translation", "comment")


def export_sheet(comparison: Comparison, path: Path, segments: int, seed: int) -> int:
    """Write a row for each tag of a seeded sample of segments, and return how many.

    No row names its strategy. Strategies that gave the same output share its rows.
    """
    if not comparison.tagged_outputs:
        raise InputError("None of the compared strategies delivers tags, so there is nothing to grade.")
    random = Random(seed)
    tagged = [line for line, source in enumerate(comparison.sources) if source.tags]
    translations = [
        (line, translation)
        for line in random.sample(tagged, min(segments, len(tagged)))
        for translation in dict.fromkeys(output[line] for output in comparison.tagged_outputs.values())
    ]
    random.shuffle(translations)
    rows = [row for line, translation in translations for row in _rows(line, comparison.sources[line], translation)]
    write_sheet(path, [_COLUMNS, *rows])
    return len(rows)


def tally_sheet(comparison: Comparison, path: Path) -> dict[str, dict[str, int]]:
    """For each strategy, how many tags of the sheet's segments got each grade, or none."""
    ids = {
        strategy: [_ids(line, source, output[line]) for line, source in enumerate(comparison.sources)]
        for strategy, output in comparison.tagged_outputs.items()
    }
    line_of = {each: line for lines in ids.values() for line, found in enumerate(lines) for each in found}
    grades: dict[str, str] = {}
    for number, (identifier, written) in read_columns(path, _COLUMNS[:2]):
        if identifier in line_of:
            grade = _grade(written, f"{path}, row {number}")
            if grades.get(identifier, UNGRADED) == UNGRADED:
                grades[identifier] = grade
            elif grade not in (grades[identifier], UNGRADED):
                raise InputError(f"{path}, row {number}: an earlier row grades {identifier} otherwise. Keep one.")
        elif written and [identifier, written] != list(_COLUMNS[:2]):
            raise InputError(
                f"{path}, row {number}: no tag of this comparison has the id {identifier!r}. "
                "Give the folder that the sheet was exported from, and leave the ids as they are."
            )
    if set(grades.values()) <= {UNGRADED}:
        raise InputError(f"{path} has no grades yet. Fill its column 'grade' with: {', '.join(GRADES)}.")
    sampled = {line_of[identifier] for identifier in grades}
    tally = {}
    for strategy, lines in ids.items():
        counts = Counter(grades.get(identifier, UNGRADED) for line in sampled for identifier in lines[line])
        tally[strategy] = {grade: counts[grade] for grade in (*GRADES, UNGRADED)} | {"tags": counts.total()}
    return tally


def _grade(written: str, place: str) -> str:
    letters = re.sub(r"[\W_]", "", written)
    for grade in GRADES:
        if letters == grade.replace("-", ""):
            return grade
    if written:
        raise InputError(f"{place}: {written!r} is not a grade. Write {', '.join(GRADES)}, or leave the cell empty.")
    return UNGRADED


def _ids(line: int, source: Segment, translation: Segment) -> list[str]:
    """The ids are digests of what is graded, so that there is no key to lose or to peek at.

    They start with letters, or a spreadsheet would read some as numbers.
    """
    shown = f"{line}\0{source.render()}\0{translation.render()}"
    return ["tag" + hashlib.sha256(f"{index}\0{shown}".encode()).hexdigest()[:12] for index in range(len(source.tags))]


def _rows(line: int, source: Segment, translation: Segment) -> Iterator[tuple[str, ...]]:
    counterparts = {origin: index for index, origin in reversed(list(enumerate(origins_of(source, translation))))}
    for index, identifier in enumerate(_ids(line, source, translation)):
        marked = _marked(source, index), _marked(translation, counterparts.get(index))
        yield identifier, "", source.tags[index].markup, *marked, ""


def _marked(segment: Segment, index: int | None) -> str:
    if index is None:
        return segment.render()
    tag, text = segment.tags[index], segment.render()
    start = tag.offset + sum(len(earlier.markup) for earlier in segment.tags[:index])
    return f"{text[:start]}⟦{tag.markup}⟧{text[start + len(tag.markup) :]}"
