"""The record as `status`, `translate`, `check`, `repair` and a dry run see it."""

import json
from pathlib import Path

import pytest

from mtrain_markup.errors import ChangedOutputError
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.project.project_file import Project
from tests.faults.commands import run
from tests.formats.documents import xliff1, xliff2
from tests.project.support import (
    adopted,
    edit,
    entries,
    open_project,
    project,
    read,
    record,
    snapshot,
    states,
    translate,
    write,
)


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".json", '{"a": "Open",   "b": "Close"}'),
        (".md", "Open\n\nClose\n"),
        (".po", '#, c-format\nmsgid "Open"\nmsgstr ""\n\nmsgid "Close"\nmsgstr ""\n'),
        (
            ".xlf",
            xliff1(
                "".join(f'<trans-unit id="{each}"><source>{each}</source></trans-unit>' for each in ("Open", "Close")),
                languages="",
            ),
        ),
        (
            ".xlf",
            xliff2(
                "".join(
                    f'<unit id="{each}"><segment><source>{each}</source></segment></unit>' for each in ("Open", "Close")
                ),
                'srcLang="en"',
            ),
        ),
    ],
    ids=["JSON", "Markdown", "PO", "XLIFF 1", "XLIFF 2"],
)
def test_saving_an_entry_makes_it_a_persons_and_leaves_the_others(engine, suffix, source):
    adopted(engine, source, "", suffix)
    (file,) = open_project(Project.here())
    first, second = file.entries
    rest = Path(f"de{suffix}").read_bytes().partition("Opené".encode())[2]
    file.save(first, "Auf")
    saved = entries()[0]
    assert (saved.state, saved.entry.is_draft, states()) == ("person", False, ["person", "machine"])
    assert Path(f"de{suffix}").read_bytes().endswith(b"Auf" + rest)
    file.save(second, "Closeé")
    assert states() == ["person", "person"]
    before = snapshot()
    assert (engine.sync(), engine.starts, snapshot()) == (0, 0, before)
    edit(f"de{suffix}", "Auf", "Öffnen")
    with pytest.raises(ChangedOutputError):
        file.save(second, "Zu")


def test_a_dry_run_counts_what_it_would_send_and_changes_nothing(engine, capsys):
    adopted(engine, {"a": "Open"}, {"a": "Auf"})
    write("en.json", {"a": "Open", "b": "Open", "c": "Close it"})
    before = snapshot()
    assert (engine.sync("--dry-run"), engine.asked, snapshot()) == (0, [], before)
    assert "de: would send 1 segment with 8 characters" in capsys.readouterr().out


def test_status_has_a_row_for_each_language_and_a_report(engine, capsys):
    adopted(engine, {"a": "Open", "b": "Close"}, {"a": "Auf"})
    project("en.json", "{lang}.json", ["de", "fr"])
    capsys.readouterr()
    assert run("status", "--report", "report.jsonl") == 3
    assert [line.split() for line in capsys.readouterr().out.splitlines()] == [
        ["language", "person", "machine", "missing", "stale", "failed"],
        ["de", "1", "1", "0", "0", "0"],
        ["fr", "0", "0", "2", "0", "0"],
    ]
    assert [json.loads(line)["state"] for line in read("report.jsonl").splitlines()] == [
        "person",
        "machine",
        "missing",
        "missing",
    ]


def test_translate_has_a_hidden_record_which_a_project_takes_over(engine):
    for text in ("Keep", "Delete"):
        write("en.json", {"a": text, "b": "Open"})
        assert translate("en.json", "de.json") == 0
    assert read("de.json")["a"] == "Deleteé" and Path(".de.json.mtrain-markup").exists()
    project("en.json", "{lang}.json")
    write("en.json", {"a": "Delete", "b": "Open", "c": "Close"})
    assert (translate("en.json", "de.json"), states()) == (0, ["machine"] * 3)
    assert record().count("machine") == 4


def test_translate_refuses_an_output_of_another_source(engine, capsys):
    write("a.md", "Open\n")
    write("b.md", "Close\n")
    assert (translate("a.md", "de.md"), translate("b.md", "de.md"), read("de.md")) == (0, 2, "Opené\n")
    assert "was translated from a.md" in capsys.readouterr().err


def test_overwriting_keeps_a_persons_text_in_the_record(engine):
    write("en.json", {"a": "Open"})
    write("de.json", {"a": "Auf"})
    assert (translate("en.json", "de.json", "--overwrite"), read("de.json")) == (0, {"a": "Opené"})
    assert '"Auf"' in read(".de.json.mtrain-markup")


def test_check_without_files_checks_the_project(engine, capsys):
    adopted(engine, {"a": "Open <b>it</b>", "b": "Close {name}"}, {"a": "<b>Auf</b>"})
    assert run("check") == 0
    edit("de.json", "{name}", "{Name}")
    assert run("check") == 3 and "de.json:3: error: unit b" in capsys.readouterr().out


def test_a_machines_text_is_not_learned_as_a_persons(engine):
    adopted(engine, {"a": "Open", "b": "Close", "c": "Keep"}, {"a": "Auf", "c": "Behalten"})
    edit("en.json", "Keep", "Delete")
    assert [target.text for _, target in open_corpus(Path("de.json"), "en", "de").pairs()] == ["Auf"]


def test_a_machines_text_that_repair_mends_is_not_taken_for_an_edit(engine):
    adopted(engine, {"a": "Open it"}, {})
    edit("en.json", "Open it", "<b>Open it</b>")
    run("repair", "en.json", "de.json", "-o", "de.json", "--threads", "1")
    assert "<b>" in read("de.json")["a"] and states() == ["stale"]
