"""CSV files that are safe to open in a spreadsheet, and reading them as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.encoding import choose_encoding, mark_of
from mtrain_markup.formats.output import open_output

_FORMULA = r"""(?=[\s"]*[=+\-@＝＋－＠])"""
_FORMULA_AT_START = re.compile(rf"^(?=[\t\r])|^{_FORMULA}")
# A spreadsheet that expects semicolons or tabs cuts cells there, quoted or not.
_FORMULA_AFTER_SEPARATOR = re.compile(rf"(?<=[;\t\r\n]){_FORMULA}")
_WORD_JOINER = "\u2060"  # invisible
_LONGEST_CELL = 32_000  # Excel's limit is 32,767
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def write_sheet(path: Path, rows: Iterable[Sequence[str]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    with open_output(path) as stream:
        stream.write(text.getvalue().encode("utf-8-sig"))  # without the mark, Excel assumes a legacy encoding


def read_columns(path: Path, columns: Sequence[str]) -> list[tuple[int, list[str]]]:
    """Return each row below the header: its number in the spreadsheet, and its cells in `columns`, in lower case.

    Those cells must be ASCII, so it does not matter which legacy encoding a spreadsheet chose for the rest.
    """
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise InputError(f"{path} is a workbook. Save the sheet as CSV.")
    mark = mark_of(content)
    text = content.removeprefix(mark).decode(choose_encoding(mark, "utf-8"), errors="replace")
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        rows = enumerate(([cell.strip().lower() for cell in row] for row in reader), 1)
        try:
            header = next((row for _, row in rows if set(columns) <= set(row)), None)
        except csv.Error:
            continue  # with the wrong delimiter, a quotation may never end
        if header:
            places = [header.index(column) for column in columns]
            try:
                return [(number, [row[at] if at < len(row) else "" for at in places]) for number, row in rows]
            except csv.Error as error:
                raise InputError(f"{path}, line {reader.line_num}: {error}. Save the sheet as CSV again.") from None
    raise InputError(f"{path} has no header row with the columns {' and '.join(columns)}. Keep them as exported.")


def _as_text(cell: str) -> str:
    return _FORMULA_AT_START.sub("'", _FORMULA_AFTER_SEPARATOR.sub(_WORD_JOINER, cell[:_LONGEST_CELL]))
