import csv
import io
import json
import re

import pytest

from mtrain_markup.cli.main import main
from mtrain_markup.engines.phrase_based.strategies import STRATEGIES
from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.comparison import Comparison
from mtrain_markup.evaluation.grading import export_sheet, tally_sheet
from mtrain_markup.markup.parsing import parse

SOURCES = [parse("<b>Größe</b>; <i>ändern</i>"), parse("ohne"), parse('"eins", <br/>zwei')]
RIGHT = [parse("<i>Change</i> <b>size</b>"), parse("without"), parse('"one", <br/>two')]
LOSSY = [parse("Change <b>size</b>"), *RIGHT[1:]]
COMPARISON = Comparison(SOURCES, RIGHT, {"strip": RIGHT, "identity-masking": LOSSY, "hybrid-reinsertion": RIGHT})
TALLY = {
    "identity-masking": {"good": 0, "reasonable": 2, "wrong": 2, "garbage-in": 1, "ungraded": 0, "tags": 5},
    "hybrid-reinsertion": {"good": 4, "reasonable": 0, "wrong": 0, "garbage-in": 1, "ungraded": 0, "tags": 5},
}


def read(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def save(path, rows, encoding="utf-8", before="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    path.write_bytes((before + text.getvalue()).encode(encoding, errors="replace"))
    return path


@pytest.fixture
def sheet(tmp_path):
    assert export_sheet(COMPARISON, tmp_path / "sheet.csv", 200, 1) == 9
    return tmp_path / "sheet.csv"


@pytest.fixture
def filled(sheet):
    header, *rows = read(sheet)
    for row in rows:
        text = row[4]
        row[1] = "wrong" if "⟦" not in text else "good" if "<i>" in text else "reasonable"
        row[1] = "garbage-in" if "two" in text else row[1]
    return [header, *rows]


def test_a_row_marks_one_tag_on_both_sides_and_has_no_grade(sheet):
    rows = [row[1:] for row in read(sheet)]
    assert ["", "</b>", "<b>Größe⟦</b>⟧; <i>ändern</i>", "<i>Change</i> <b>size⟦</b>⟧", ""] in rows
    assert {row[0] for row in rows[1:]} == {""}
    with pytest.raises(InputError, match="no grades yet"):
        tally_sheet(COMPARISON, sheet)


def test_equal_closing_tags_follow_their_opening_tags(tmp_path):
    source, output = parse('<g id="1">a</g><g id="2">b</g>'), parse('<g id="2">B</g><g id="1">A</g>')
    export_sheet(Comparison([source], [output], {"hybrid-reinsertion": [output]}), tmp_path / "sheet.csv", 1, 1)
    assert read(tmp_path / "sheet.csv")[2][4] == '<g id="2">B</g><g id="1">A⟦</g>⟧'


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(1)", " =1", "\t=1", "a;=1", 'a;"=1', "a\t-1", "＝1"])
def test_no_cell_turns_into_a_formula(tmp_path, text):
    segments = [parse(f"{text} <br/>")]
    export_sheet(Comparison(segments, segments, {"hybrid-reinsertion": segments}), tmp_path / "sheet.csv", 1, 1)
    pieces = re.split("[,;\t\n]", (tmp_path / "sheet.csv").read_bytes().decode())
    assert not [piece for piece in pieces if piece.lstrip('" ').startswith(tuple("=+-@＝"))]


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"delimiter": ";", "encoding": "utf-8-sig"},
        {"delimiter": ";", "encoding": "cp1252", "before": "sep=;\r\nGrades, second round\r\n\r\n"},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"quoting": csv.QUOTE_ALL, "lineterminator": "\r"},
    ],
)
@pytest.mark.parametrize("case", [str.lower, str.upper, lambda cell: f" {cell.title().replace('-', ' ')} "])
def test_a_sheet_reads_back_as_spreadsheets_save_it(sheet, filled, form, case):
    header, *rows = (["mine", *map(case, reversed(row))] for row in filled)
    assert tally_sheet(COMPARISON, save(sheet, [header, *sorted(rows), [""] * 7, []], **form)) == TALLY


def test_blank_and_deleted_rows_count_as_ungraded(sheet, filled):
    rows = [[row[0], "" if row[1] == "wrong" else row[1]] for row in filled if row[1] != "reasonable"]
    assert tally_sheet(COMPARISON, save(sheet, rows))["identity-masking"]["ungraded"] == 4


def test_mistakes_name_their_row(sheet, filled):
    for row, message in [
        ([filled[1][0], "god"], "row 11: 'god' is not a grade"),
        ([filled[1][0], "wrong" if filled[1][1] != "wrong" else "good"], "row 11: an earlier row"),
        (["tag123", "good"], "row 11: no tag of this comparison"),
    ]:
        with pytest.raises(InputError, match=message):
            tally_sheet(COMPARISON, save(sheet, [*filled, row]))
    with pytest.raises(InputError, match="no header row"):
        tally_sheet(COMPARISON, save(sheet, filled[1:]))
    with pytest.raises(InputError, match="Save the sheet as CSV"):
        tally_sheet(COMPARISON, save(sheet, [], before="PK\x03\x04"))


def test_the_commands_export_a_blinded_sheet_and_tally_it(comparison_folder, tmp_path, capsys):
    def export(name, seed="1"):
        return main(["grade", "export", str(comparison_folder), "-o", str(tmp_path / name), "--seed", seed])

    assert export("a.csv") == export("b.csv") == export("c.csv", "2") == 0
    header, *rows = read(tmp_path / "a.csv")
    assert rows == read(tmp_path / "b.csv")[1:] != read(tmp_path / "c.csv")[1:]
    assert not any(name in str(rows) for name in STRATEGIES)
    sheet = save(tmp_path / "a.csv", [header, *([row[0], "good"] for row in rows)])
    assert export("a.csv") == 2
    assert main(["grade", "tally", str(comparison_folder), str(sheet), "--json"]) == 0
    tags = sum(len(parse(line).tags) for line in (comparison_folder / "test.de").read_bytes().decode().splitlines())
    tally = json.loads(capsys.readouterr().out)
    assert {name: row["good"] for name, row in tally.items()} == dict.fromkeys(STRATEGIES.keys() - {"strip"}, tags)
