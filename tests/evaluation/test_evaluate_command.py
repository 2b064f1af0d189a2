import json

import pytest

from mtrain_markup.cli.main import main
from mtrain_markup.evaluation.scores import METRICS

SOURCES = ['<g id="1">Datei</g> jetzt öffnen', 'Alles <g id="1">speichern</g>', "Fertig"]
REFERENCES = ['Open the <g id="1">file</g> now', '<g id="1">Save</g> all', "Done"]
HYPOTHESES = ['Open the <g id="1">file</g> now', "Save all", "Done"]


def xliff(sources, targets):
    units = "".join(
        f'<trans-unit id="u{number}"><source>{source}</source><target>{target}</target></trans-unit>'
        for number, (source, target) in enumerate(zip(sources, targets, strict=True), 1)
    )
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="a" datatype="html" '
        f'source-language="de" target-language="en"><body>{units}</body></file></xliff>'
    )


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "source": "\n".join(SOURCES),
        "reference": "\ufeff" + "\r\n".join(REFERENCES) + "\r\n",
        "hypothesis": "\n".join(HYPOTHESES),
        "short": "one line",
        "empty": "",
        "reference.xlf": xliff(SOURCES, REFERENCES),
        "hypothesis.xlf": xliff(SOURCES, HYPOTHESES),
        "partial.xlf": xliff(SOURCES, [HYPOTHESES[0], "", ""]),
        "other.xlf": xliff(SOURCES[::-1], HYPOTHESES[::-1]),
    }.items():
        (tmp_path / name).write_bytes(text.encode())


def evaluate(capsys, arguments):
    assert main(["evaluate", "--json", *arguments.split()]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_has_a_number_under_each_name(capsys):
    scores = evaluate(capsys, "--source source --reference reference --hypothesis hypothesis")
    assert all(isinstance(scores[name], float) for name in METRICS)
    assert (scores["bleu"], scores["tags_kept"], scores["span_match"], scores["tag_accuracy"]) == (100, 50, 50, 50)
    assert scores["signatures"].keys() == {"bleu", "chrf", "ter", "meteor"}


@pytest.mark.parametrize(
    ("reference", "flags", "setting"),
    [
        ("test.de", "", "snowball-german"),
        ("test.zh", "", "tok:zh"),
        ("test.de", "--langs en fr", "snowball-french"),
        ("test.txt", "", "porter"),
    ],
)
def test_suffixes_name_the_language_unless_a_flag_does(capsys, tmp_path, reference, flags, setting):
    for name in ("test.en", reference):
        (tmp_path / name).write_text("\n".join(REFERENCES))
    scores = evaluate(capsys, f"--source test.en --reference {reference} --hypothesis hypothesis {flags}")
    assert setting in scores["signatures"]["meteor"]


def test_the_table_says_what_it_counts(capsys):
    assert main(["evaluate", "--source", "source", "--reference", "reference", "--hypothesis", "hypothesis"]) == 0
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "span match % 50.0" in rows
    assert "tag accuracy % 50.0 over the 2 tagged segments that have the reference's text" in rows


@pytest.mark.parametrize(
    "arguments",
    [
        "--reference reference.xlf --hypothesis hypothesis.xlf",
        "--reference reference.xlf --hypothesis hypothesis",
        "hypothesis.xlf --reference reference",
        "--source reference.xlf --reference reference --hypothesis hypothesis",
    ],
)
def test_bilingual_files_mix_with_line_files(capsys, arguments):
    assert evaluate(capsys, arguments) == evaluate(capsys, "--source source --reference reference hypothesis")


@pytest.mark.parametrize("flag", ["", "--hypothesis", "--source"])
def test_one_bilingual_file_gives_the_figures_that_need_no_reference(capsys, flag):
    scores = evaluate(capsys, f"{flag} hypothesis.xlf")
    assert (scores["tags_kept"], scores["well_formed"], scores["bleu"]) == (50, 100, None)


def test_untranslated_units_are_left_out_unless_the_reference_has_them(capsys, caplog):
    assert evaluate(capsys, "partial.xlf")["tags_kept"] == 100
    assert "Left out 2 segments" in caplog.text
    assert evaluate(capsys, "partial.xlf --reference reference")["tags_kept"] == 50


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--source source --hypothesis short", "source has 3 lines, short has 1"),
        ("--source empty --hypothesis empty", "empty has no segments"),
        ("--source source --hypothesis missing", "missing"),
        ("--source source --reference reference", "Give --hypothesis"),
        ("hypothesis", "--source FILE"),
        ("other.xlf --reference reference.xlf", "other.xlf, unit u1: the source differs"),
    ],
)
def test_mistakes_get_one_message(capsys, arguments, message):
    assert main(["evaluate", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
