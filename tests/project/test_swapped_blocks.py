"""What `sync` does with blocks of a page that have traded places."""

import pytest

from tests.faults.commands import run
from tests.project.support import adopted, edit, read, states, write

SOURCES = [f"Click the button to {verb} the file in the folder." for verb in ("save", "delete")]
GERMAN = [f"Klicken Sie auf die Schaltfläche, um die Datei im Ordner zu {verb}." for verb in ("speichern", "löschen")]
JAPANESE = [f"ボタンをクリックして、フォルダー内のファイルを{verb}します。" for verb in ("保存", "削除")]
NO_LANGUAGE = ["Qwx zzk prrt vvo xxa ggh jjq wwz kkp.", "Qwx zzk prrt vvo xxa ggh jjq wwz ppk."]


def page(blocks):
    return "".join(f"{each}\n\n" for each in blocks)


@pytest.mark.parametrize("mark", ["", "## "])
def test_blocks_that_are_edited_and_swapped_at_once_are_named_until_their_order_is_right(engine, mark):
    adopted(engine, f"# Notes\n\n{mark}Export is faster.\n\nBack up the database before you install it.\n", "", ".md")
    one, two = f"{mark}Der Export ist schneller.", "Sichern Sie die Datenbank, bevor Sie es installieren."
    swapped = f"# Notesé\n\n{two}\n\n{one}\n"
    write("de.md", swapped)
    assert (engine.sync(), engine.sync(), run("status"), read("de.md")) == (3, 3, 3, swapped)
    write("de.md", f"# Notesé\n\n{one}\n\n{two}\n")
    assert (engine.sync(), states()) == (0, ["machine", "person", "person"])
    assert read("de.md") == f"# Notesé\n\n{one}\n\n{two}\n"


@pytest.mark.parametrize("own", [GERMAN, JAPANESE])
def test_alike_blocks_in_another_order_are_not_adopted(engine, own):
    assert (adopted(engine, page(SOURCES), page(own[::-1]), ".md"), states()) == (3, ["unpaired"] * 2)
    write("de.md", page(own))
    assert (engine.sync(), states()) == (0, ["person"] * 2)


@pytest.mark.parametrize("note", [[], ["Eine Anmerkung des Übersetzers, die sehr viel länger ist als alles andere."]])
def test_alike_blocks_that_are_edited_and_swapped_at_once_are_named(engine, note):
    adopted(engine, page(SOURCES), "", ".md")
    write("de.md", page([*GERMAN[::-1], *note]))
    assert (engine.sync(), states()) == (3, ["unpaired"] * 2)


@pytest.mark.parametrize("has_followed", [True, False])
def test_alike_blocks_that_are_edited_while_their_sources_are_swapped_follow_them(engine, has_followed):
    adopted(engine, page(SOURCES), "", ".md")
    write("en.md", page(SOURCES[::-1]))
    write("de.md", page(GERMAN[::-1] if has_followed else GERMAN))
    assert (engine.sync(), read("de.md"), states()) == (0, page(GERMAN[::-1]), ["person"] * 2)
    edit("en.md", "delete", "print")
    engine.sync()
    assert (GERMAN[0] in read("de.md"), GERMAN[1] in read("de.md")) == (True, False)


def test_where_the_words_cannot_tell_whether_edited_blocks_have_followed_their_sources_they_are_named(engine):
    adopted(engine, page(SOURCES), "", ".md")
    write("en.md", page(SOURCES[::-1]))
    write("de.md", page(NO_LANGUAGE))
    assert (engine.sync(), states()) == (3, ["unpaired"] * 2)
