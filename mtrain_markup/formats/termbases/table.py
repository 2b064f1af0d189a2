"""Terms in TSV or CSV, as a spreadsheet saves them."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.encoding import choose_encoding
from mtrain_markup.formats.input import Input, decoded
from mtrain_markup.formats.termbases.headers import Columns, UnclearError, columns_of
from mtrain_markup.formats.termbases.rows import NOT_TO_TRANSLATE, TermField, TermRow, TermRows, tidy
from mtrain_markup.markup.checking.kinds import quoted
from mtrain_markup.markup.entities import decode
from mtrain_markup.text.characters import composed
from mtrain_markup.text.terms import Term

_SEPARATORS = "\t;,"
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)  # Excel's
_ALTERNATIVES = re.compile(r"[;|\n]| / ")
_MOST_TITLE_ROWS = 10
_HEADER_REMEDY = "Head the two columns 'source' and 'target', or with their languages' codes."


class _TableRow(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_table(file: Input, languages: tuple[str, str] | None) -> TermRows:
    text = "".join(decoded(file, choose_encoding(file.bom, "utf-8"), "Save it as 'CSV UTF-8'."))
    if "\0" in text:
        raise InputError(f"{file.name} is not a table in UTF-8. Save it as 'CSV UTF-8'.")
    lines = _lines(file.name, composed(text))
    fault = None
    for at, line in enumerate(lines[:_MOST_TITLE_ROWS]):
        try:
            columns = columns_of(line.cells, languages)
        except UnclearError as error:
            # Further down, it is two terms that happen to be spelled as headings are.
            if all(len(list(filter(None, earlier.cells))) < 2 for earlier in lines[:at]):
                fault = f"{file.name}, row {line.number}: {error}. {_HEADER_REMEDY}"
            continue
        if columns:
            body = [each for each in lines[at + 1 :] if each.cells != line.cells]
            _refuse_loose_cells(file.name, line, body)
            return _rows(file.name, body, columns, line.cells)
    if fault:  # no header followed, so that row was no title
        raise InputError(fault)
    return _rows(file.name, lines, _only_columns(file.name, lines, languages), [])


def _lines(name: str, text: str) -> list[_TableRow]:
    """The rows that are not empty, under the separator that divides the most of them."""
    stated = _STATED_SEPARATOR.match(text)
    text = text[stated.end() :] if stated else text
    bare = re.sub(r'"[^"]*"', "", text).splitlines()
    separator = stated[1] if stated else max(_SEPARATORS, key=lambda each: sum(each in line for line in bare))
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        if separator != "\t":
            raise InputError(
                f"{name}, row {len(rows) + 1}: a quotation mark is not closed, or stands inside its cell. "
                'Put the whole cell in quotation marks, and write those inside it twice, as "".'
            ) from None
        rows = [line.split("\t") for line in text.splitlines()]  # plain TSV has no quoting
    lines = (_TableRow(number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1))
    return [line for line in lines if any(line.cells)]


def _refuse_loose_cells(name: str, header: _TableRow, lines: Sequence[_TableRow]) -> None:
    for line in lines:
        if loose := [cell for cell in line.cells[len(header.cells) :] if cell and not NOT_TO_TRANSLATE.fullmatch(cell)]:
            raise InputError(
                f"{name}, row {line.number}: {quoted(loose[0])} stands in a column without a heading. "
                "Add one; or if a term holds the separator, put it in quotation marks."
            )


def _only_columns(name: str, lines: Sequence[_TableRow], languages: tuple[str, str] | None) -> Columns:
    """The columns of a table without a header, which must have just two."""
    used: list[int] = []
    for line in sorted(lines, key=lambda line: len(list(filter(None, line.cells))) < 2):  # a title is in no column
        filled = [at for at, cell in enumerate(line.cells) if cell]
        filled = filled[:2] + [at for at in filled[2:] if not NOT_TO_TRANSLATE.fullmatch(line.cells[at])]
        used = sorted({*used, *filled}) if len(filled) > 1 else used
        if len(used) > 2:
            raise InputError(
                f"{name}, row {line.number}: there are more than two columns, and no header says which hold the "
                f"term and its translation. {_HEADER_REMEDY}"
            )
    if lines and not used:
        raise InputError(
            f"{name}, row {lines[0].number}: there is only one column. Put each term's translation, or DNT for "
            "'do not translate', after a tab, a semicolon or a comma."
        )
    source, target = used or (0, 1)
    return Columns(source, target, languages or ("", ""))


def _rows(name: str, lines: Sequence[_TableRow], columns: Columns, headings: Sequence[str]) -> TermRows:
    rows = []
    for line in lines:
        source, target = line.cell(columns.source), line.cell(columns.target)
        fields = [
            TermField(headings[at] if at < len(headings) else "", cell)
            for at, cell in enumerate(line.cells)
            if at not in columns[:2]
        ]
        if any(field.forbids for field in fields):
            continue
        if source.lower() in ("dnt", "do not translate"):  # the table is read backwards
            source = target
        elif NOT_TO_TRANSLATE.fullmatch(target) or any(field.keeps for field in fields):
            source = target = source or target
        if _ALTERNATIVES.search(decode(target)) and not _ALTERNATIVES.search(source):
            raise InputError(
                f"{name}, row {line.number}: {quoted(source)} has several translations, {quoted(target)}. Keep one."
            )
        rows.append(TermRow(f"row {line.number}", Term(tidy(source), tidy(target))))
    return TermRows(rows, columns.languages)
