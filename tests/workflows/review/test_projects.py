"""A review of a project agrees with `status` and `sync`."""

import pytest

import mtrain_markup
from mtrain_markup import Review
from mtrain_markup.project import examples
from tests.faults.commands import run
from tests.project.support import Stand, edit, machine, project, read, snapshot, states, write
from tests.workflows.review.support import kinds_of, row_with, rows_of, save, spelled

POT = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgid "Keep the file"\nmsgstr ""\n\nmsgid "Go home"\nmsgstr ""\n'  # noqa: E501
FILES = {
    "json": ("en.json", {"a": "Keep the file", "b": "Go home"}),
    "md": ("en.md", "# Keep the file\n\nGo home\n"),
    "po": ("en.pot", POT),
}


@pytest.fixture
def stand(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Stand(monkeypatch)


@pytest.mark.parametrize("suffix", FILES)
def test_an_accepted_text_is_a_persons_until_that_is_undone(stand, suffix):
    write(*FILES[suffix])
    project(FILES[suffix][0], f"{{lang}}.{suffix}")
    stand.sync()
    review = Review()
    keep, go = rows_of(review)
    assert kinds_of(keep) == kinds_of(go) == ["machine"]
    save(review, keep, "Datei behalten")
    assert states() == ["person", "machine"]
    before = snapshot()
    saved = save(review, go)
    assert states() == ["person", "person"]
    stand.sync()
    assert not stand.starts and "Datei behalten" in str(read(f"de.{suffix}")) and run("status") == 0
    assert kinds_of(save(review, saved, isUndo=True)) == ["machine"]
    assert snapshot() == before


def test_the_worst_come_first_and_a_reworded_source_shows_the_persons_text(stand):
    texts = {"machine": "Go home", "earlier": "Keep the file", "stale": "Stay here", "error": "Open {name} now"}
    write("en.json", texts)
    project("en.json", "{lang}.json", ["de", "fr"])
    stand.sync()
    edit("de.json", machine("Keep the file"), "Datei behalten")
    stand.sync()
    edit("en.json", "Keep", "Delete")
    stand.sync()
    edit("en.json", "Stay here", "Stay there")
    edit("de.json", "{name}", "")
    rows = rows_of(Review())
    assert {row["language"] for row in rows} == {"de", "fr"}
    error, earlier, stale, _ = (row for row in rows if row["file"] == "de.json")
    assert (error["place"], stale["place"], spelled(earlier["earlier"])) == ("error", "stale", "Datei behalten")
    review = Review("en.json", "de.json")
    save(review, row_with(review, "Stay"), "Bleib dort")
    assert states()[2] == "person"


def test_the_hidden_record_of_a_single_file_is_used(stand):
    write("en.json", FILES["json"][1])
    mtrain_markup.translate_document(mtrain_markup.load("", languages=("en", "de")), "en.json", "de.json")
    review = Review("en.json", "de.json")
    save(review, row_with(review, "Keep"))
    assert [kinds_of(row) for row in rows_of(Review("en.json", "de.json"))] == [["machine"], []]


def test_a_change_just_after_a_save_is_not_taken_for_that_save(stand, monkeypatch):
    write(*FILES["json"])
    project("en.json", "{lang}.json")
    stand.sync()
    review = Review()
    keep, go = rows_of(review)
    with monkeypatch.context() as patch:
        patch.setattr(examples, "note_source", lambda *_: edit("de.json", machine("Go home"), "Heim"))
        save(review, keep, "Behalten")
    assert spelled(save(review, go, "Los")["row"]["target"]) == "Heim"
    assert read("de.json") == {"a": "Behalten", "b": "Heim"}


def test_a_fault_of_a_whole_file_comes_first(stand):
    write("en.xml", '<resources><string name="a">Go home</string></resources>')
    project("en.xml", "{lang}.xml")
    stand.sync()
    edit("de.xml", "</resources>", '<string name="old">geht\'s</string></resources>')
    assert run("check") == 3
    first = rows_of(Review())[0]
    assert (first["place"], kinds_of(first)) == ("old", ["refused"])
