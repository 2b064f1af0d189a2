"""No command hands over a segment with an error without saying so."""

import json

import pytest

import mtrain_markup
from mtrain_markup.cli.main import main
from tests.support import FIXTURES, ScriptedDecoder, translator

SOURCE = "die <b>Datei</b>"
XLIFF = (
    '<xliff version="1.2"><file source-language="de" target-language="en"><body><trans-unit id="u">'
    '<source>die <g id="1">Datei</g></source></trans-unit></body></file></xliff>'
)


def losing_tags():
    return translator(ScriptedDecoder("the file |0-3|"), "pass-through")


def test_a_result_has_its_source_origin_and_problems():
    result = losing_tags().translate(SOURCE)
    assert (result.source, result.origin) == (SOURCE, "engine")
    assert result.problems == (mtrain_markup.Problem("missing", "error", "<b>…</b> is missing"),)


@pytest.mark.parametrize("choice", [{"strategy": "strip"}, {"uncertain": "conservative", "threshold": 1.0}])
def test_tags_that_the_user_wanted_left_out_are_not_missed(choice):
    result = translator(ScriptedDecoder("the file |0-1| ||| 0-0"), **choice).translate(SOURCE)
    assert (result.text, result.problems) == ("the file", ())


def test_a_document_takes_no_damaged_translation_whatever_the_strategy(tmp_path, caplog):
    path = tmp_path / "a.xlf"
    path.write_text(XLIFF)
    summary = mtrain_markup.translate_document(losing_tags(), path, path)
    assert '<g id="1">…</g> is missing' in summary.results[0].result.error
    assert path.read_text(encoding="utf-8") == XLIFF
    assert "unit u (line 1): the translation would damage the markup" in caplog.text


def test_a_document_gets_a_note_and_a_warning(tmp_path, caplog):
    path = tmp_path / "a.xlf"
    path.write_text(XLIFF.replace("</source>", " %d</source><target>the file %s</target>"))
    summary = mtrain_markup.Tagger().transfer_document(path, path)
    assert [each.kind for each in summary.results[0].result.problems] == ["changed-placeholder"]
    assert "%d has become %s.</note>" in path.read_text(encoding="utf-8")
    assert "unit u (line 1): the markup is damaged" in caplog.text


def test_transfer_names_a_changed_placeholder(tmp_path, capfd):
    source, target, report, page = (tmp_path / name for name in ("a.en", "a.de", "report", "page.html"))
    source.write_text("Fine\nDelete %d files\n")
    target.write_text("Gut\n%s Dateien entfernen\n")
    assert main(["transfer", *map(str, (source, target, "--report", report, "--html", page))]) == 3
    err = capfd.readouterr().err
    assert "line 2: the markup is damaged: %d has become %s." in err and "1 with errors" in err
    record = json.loads(report.read_bytes().splitlines()[1])
    assert record["source"] == "Delete %d files" and record["problems"][0]["kind"] == "changed-placeholder"
    assert "changed-placeholder" in page.read_text(encoding="utf-8")


def test_transfer_does_not_call_damaged_units_complete(tmp_path, caplog):
    summary = mtrain_markup.Tagger().transfer_document(FIXTURES / "damaged.xlf", tmp_path / "out.xlf")
    assert summary.skipped["with all their tags"] == 3
    assert all(f"unit {name} " in caplog.text for name in ("duplicated", "invented", "renumbered", "bxex-reversed"))


def test_evaluate_points_to_check(capfd):
    assert main(["evaluate", str(FIXTURES / "damaged.xlf")]) == 0
    assert "'mtrain-markup check' names them" in capfd.readouterr().err
