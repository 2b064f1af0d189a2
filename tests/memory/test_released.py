"""Memories that a release wrote open whole, and keep matching.

The fixture has a memory of its own, and an engine with its corpus and one remembered correction. Its text is
model-written.
"""

import sqlite3
from contextlib import closing

import pytest

import mtrain_markup
from tests.formats.documents import saved
from tests.memory.support import corpus, with_memory
from tests.released import unpacked

LANGUAGES = "de", "en"


@pytest.fixture
def folder(tmp_path):
    return unpacked("memories-1", tmp_path)


def test_each_stored_pair_is_an_exact_match(folder):
    with closing(sqlite3.connect(folder / "client.sqlite")) as connection:
        pairs = dict(connection.execute("SELECT source, target FROM pairs WHERE context = ''"))
    with with_memory(folder / "client.sqlite", languages=LANGUAGES) as translator:
        assert [(each.text, each.score) for each in translator.translate_all(pairs)] == [
            (target, 100) for target in pairs.values()
        ]
    assert len(pairs) == 7


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Kopieren Sie <i>7</i> Dateien nach {folder}.", "Copy <i>7</i> files to {folder}."),
        ("Hallo %s, es kostet 7,25 €.", "Hello %s, it costs €7.25."),
        ("Größe ändern und schließen", "Resize and close"),  # stored with decomposed accents
        ('Drücken Sie <x id="1"/> &amp; warten Sie.', 'Press <x id="1"/> &amp; wait.'),
        ("Jetzt <b>speichern</b>", "<b>Save</b> now"),
    ],
)
def test_stored_outlines_are_still_found(folder, source, target):
    with with_memory(folder / "client.sqlite", languages=LANGUAGES) as translator:
        assert translator.translate(source).text == target


def test_the_stored_index_and_contexts_still_serve(folder):
    job = saved(
        folder, 'msgctxt "door"\nmsgid "Offen"\nmsgstr ""\n\nmsgctxt "bill"\nmsgid "Offen"\nmsgstr ""\n', "a.po"
    )
    with with_memory(folder / "client.sqlite", languages=LANGUAGES) as translator:
        (near,) = translator.translate("Wählen Sie einen Namen für die Datei.").near_matches
        summary = mtrain_markup.translate_document(translator, job, folder / "b.po")
    assert (near.target, near.score) == ("Choose a name for the table.", 85)
    assert [each.result.text for each in summary.results] == ["Open", "Due"]


def test_an_engine_keeps_its_corpus_and_its_corrections_and_takes_more(folder):
    mtrain_markup.remember(folder / "engine", corpus(folder, ("Weiter", "Next"), languages=LANGUAGES))
    sources = ["Öffnen Sie das <b>Bild</b>.", "Wählen Sie einen Namen für die Tabelle.", "Weiter"]
    with mtrain_markup.load(folder / "engine") as translator:
        assert [(each.text, each.score, each.problems) for each in translator.translate_all(sources)] == [
            ("Bring up the <b>picture</b>.", 100, ()),
            ("Choose a name for the table.", 100, ()),
            ("Next", 100, ()),
        ]
