"""Reading a client's terms from a table or from TBX."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.termbases.rows import TermRow, TermRows
from mtrain_markup.formats.termbases.table import read_table
from mtrain_markup.formats.termbases.tbx import read_tbx
from mtrain_markup.markup.checking.kinds import quoted
from mtrain_markup.text.terms import Term, Termbase
from mtrain_markup.text.terms.nouns import nouns_of
from mtrain_markup.text.terms.words import words_in

logger = logging.getLogger(__name__)

LONGEST_TERM = 300  # characters

_OTHER_PROGRAMS = (".xlsx", ".xls", ".ods", ".numbers", ".sdltb", ".docx")


def read_termbase(path: Path, languages: tuple[str, str] | None) -> Termbase:
    """Without `languages`, the file must have just two, the source first."""
    if path.suffix.lower() in _OTHER_PROGRAMS:
        raise InputError(f"Cannot read terms from {path}. Save it as CSV in UTF-8, or export it as TBX.")
    file = Input(path)
    is_xml = file.beginning_as_xml.lstrip().lower().startswith(("<?xml", "<!", "<martif", "<tbx"))
    found: TermRows = (read_tbx if is_xml or path.suffix.lower() == ".tbx" else read_table)(file, languages)
    terms = list(_terms(file.name, found.rows, found.languages[0]))
    if not terms:
        raise InputError(f"{file.name} has no term with a translation. Write a term and its translation in each row.")
    return Termbase(terms, found.languages)


def fits_any_language(path: Path, source_language: str) -> bool:
    """Whether a table has translations, and no header that says into which language."""
    try:
        rows = read_table(Input(path), (source_language, "zxx")).rows  # This code stands for no language.
        return any(row.term.target and not row.term.is_kept for row in rows)
    except InputError:
        return False


def _terms(name: str, rows: Iterable[TermRow], language: str) -> Iterator[Term]:
    earlier: dict[str, list[TermRow]] = {}
    halves = []
    for row in rows:
        source, target = row.term.source, row.term.target
        if max(len(source), len(target)) > LONGEST_TERM:
            raise InputError(f"{name}, {row.place}: a term may have at most {LONGEST_TERM} characters. Shorten it.")
        if not (words_in(source) and words_in(target)):
            halves.append(row)
            continue
        rivals = earlier.setdefault("".join(word.joint + word.key for word in words_in(source)), [])
        for rival in rivals:
            _compare(name, rival, row, language)
        if all(rival.term.source != source for rival in rivals):
            rivals.append(row)
            yield row.term
    if halves and earlier:
        more = f" So it is with {len(halves) - 1} more." if len(halves) > 1 else ""
        logger.warning(
            "%s, %s: %s stands alone, and is not used.%s To keep a term untranslated, give it as its own translation.",
            *(name, halves[0].place, quoted(halves[0].term.source or halves[0].term.target), more),
        )


def _compare(name: str, first: TermRow, second: TermRow, language: str) -> None:
    """Refuses or reports two translations of terms that differ at most in their case."""
    if first.term.target.lower() == second.term.target.lower():
        return
    conflict = (
        f"{name}, {second.place}: {quoted(second.term.source)} is translated as {quoted(second.term.target)}, "
        f"but in {first.place} as {quoted(first.term.target)}."
    )
    if first.term.source == second.term.source:
        raise InputError(f"{conflict} Keep one of the two.")
    if not (first.term.is_kept or second.term.is_kept or nouns_of(language).has_capitals):
        logger.warning("%s The text's capitals will decide between them.", conflict)
