"""What `sync` does for each kind of change to a source or its translation."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import mtrain_markup
from mtrain_markup.project.examples import old_sources
from mtrain_markup.project.file_plan import FilePlan
from mtrain_markup.project.project_file import Project
from tests.faults.commands import run
from tests.project.support import (
    adopted,
    array,
    edit,
    entries,
    open_project,
    project,
    read,
    record,
    states,
    translate,
    write,
)


def test_reworded_renamed_and_removed_keys(engine):
    source = {"del": "Keep the file", "save": "Save the basket", "old": "Quit"}
    adopted(engine, source, {"del": "Datei behalten", "save": "Warenkorb sichern", "old": "Ende"})
    write("en.json", {"del": "Delete the file", "save2": "Save the basket"})
    assert (run("status"), states()) == (3, ["stale", "missing"])
    assert (engine.sync(), engine.asked) == (0, ["Delete the file"])
    assert read("de.json") == {"del": "Deleteé theé fileé", "save2": "Warenkorb sichern"}
    assert [(each.state, each.earlier) for each in entries()] == [("machine", "Datei behalten"), ("person", "")]
    assert "Keep the file" in old_sources(next(open_project(Project.here())).plan).values()
    assert "Ende" in record() and "Warenkorb" not in record()
    write("en.json", source)
    assert (engine.sync(), engine.starts, states()) == (0, 0, ["person"] * 3)
    assert read("de.json") == {"del": "Datei behalten", "save": "Warenkorb sichern", "old": "Ende"}
    assert "kept" not in record()


def test_the_old_pair_and_the_instructions_reach_the_engine(engine, monkeypatch):
    adopted(engine, {"a": "Open", "b": "Keep the file"}, {"a": "Auf", "b": "Datei behalten"})
    write("mtrain-markup.toml", 'instructions = "Be informal."\n' + read("mtrain-markup.toml"))
    write("en.json", {"a": "Open", "b": "Delete the file"})
    units, translate = [], mtrain_markup.pipeline.Pipeline.translate
    monkeypatch.setattr(
        "mtrain_markup.pipeline.Pipeline.translate", lambda self, own: translate(self, units.extend(own) or own)
    )
    engine.sync()
    ((context),) = (unit.context for unit in units)
    assert [each.text for each in (*context.previous, *context.nearby[0])] == [
        "Keep the file",
        "Datei behalten",
        "Open",
        "Auf",
    ]
    assert context.instructions == "Be informal."


def test_a_text_that_changes_with_its_source_is_kept_and_named(engine, capsys):
    adopted(engine, {"a": "Keep"}, {"a": "Behalten"})
    write("en.json", {"a": "Delete"})
    write("de.json", {"a": "Löschen"})
    assert (engine.sync(), engine.starts, read("de.json")) == (0, 0, {"a": "Löschen"})
    assert "changed together with its source" in capsys.readouterr().err


def test_a_list_of_another_length_without_a_record_is_left_until_it_is_mended(engine, capsys):
    assert adopted(engine, array("Open", "Print", "Close"), array("Auf", "Zu"), ".xml") == 3
    assert (engine.sync(), run("status"), read("de.xml")) == (3, 3, array("Auf", "Zu"))
    assert "array/a has not as many items" in capsys.readouterr().err
    write("de.xml", array("Auf", "", "Zu"))
    assert (engine.sync(), read("de.xml")) == (0, array("Auf", "Printé", "Zu"))


def test_an_item_that_is_inserted_by_hand_on_both_sides_shifts_nothing(engine):
    adopted(engine, ["Open", "Close"], ["Auf", "Zu"])
    write("en.json", ["Open", "Print", "Close"])
    write("de.json", ["Auf", "Drucken", "Zu"])
    assert (engine.sync(), engine.starts, read("de.json")) == (0, 0, ["Auf", "Drucken", "Zu"])


def test_a_key_without_a_source_or_a_record_stays_and_is_named(engine, capsys):
    assert adopted(engine, {"a": "Open"}, {"a": "Auf", "own": "Eigen"}) == 3
    assert "has nothing for own" in capsys.readouterr().err
    assert (engine.sync(), read("de.json")) == (0, {"a": "Auf", "own": "Eigen"})


def test_a_text_that_becomes_a_group_or_a_plural(engine):
    adopted(engine, {"a": "Open", "n": "{{count}} files"}, {"a": "Auf", "n": "{{count}} Dateien"})
    write("en.json", {"a": {"label": "Open", "hint": "Opens"}, "n_one": "{{count}} file", "n_other": "{{count}} files"})
    assert engine.sync() == 0
    expected = {"a": {"label": "Auf", "hint": "Opensé"}, "n_one": "{{count}} fileé", "n_other": "{{count}} Dateien"}
    assert read("de.json") == expected


def test_a_repeat_gets_a_persons_wording_but_is_not_theirs(engine):
    adopted(engine, {"a": "Your basket is empty.", "b": "Your basket is empty."}, {"a": "Ihr Korb ist leer."})
    assert (read("de.json")["b"], engine.asked, states()) == ("Ihr Korb ist leer.", [], ["person", "machine"])


def test_a_new_plural_form_is_worded_like_the_persons_general_one(engine):
    forms = '<item quantity="one">{}</item><item quantity="other">{}</item>'
    plural = f'<resources><plurals name="p">{forms}</plurals></resources>'
    project("en.xml", "{lang}.xml", ["es"])
    write("en.xml", plural.format("Showing %d entry", "Showing %d entries"))
    write("es.xml", plural.format("Se muestra %d entrada", "Se muestran %d entradas"))
    assert (engine.sync(), engine.starts) == (0, 0)
    assert '<item quantity="many">Se muestran %d entradas</item>' in read("es.xml")


def test_skipped_keys_are_copied_and_follow_their_source(engine):
    adopted(engine, {"a": {"icon": "house", "text": "Open"}}, {}, more='skip = ["*.icon"]')
    edit("en.json", "house", "door")
    assert (engine.sync(), engine.starts, read("de.json")) == (0, 0, {"a": {"icon": "door", "text": "Opené"}})


@pytest.mark.parametrize(
    ("suffix", "pattern"),
    [(".json", '{{"a": "Open", "b": "{}"}}'), (".md", "Open\n\n{}\n"), (".po", 'msgid "{}"\nmsgstr ""\n')],
)
def test_a_failed_entry_is_recorded_as_failed_and_tried_again(engine, suffix, pattern):
    adopted(engine, pattern.format("Keep the whole account"), "", suffix)
    edit(f"de{suffix}", "Keepé theé wholeé accounté", "Konto behalten")
    engine.sync()
    edit(f"en{suffix}", "Keep", "Delete")
    engine.fails_on = "Delete"
    assert (engine.sync(), states()[-1], run("status")) == (3, "failed", 3)
    assert suffix == ".po" or "Konto" not in str(read(f"de{suffix}"))
    engine.fails_on = "\0"
    assert (engine.sync(), states()[-1], entries()[-1].earlier) == (0, "machine", "Konto behalten")


def test_a_reverted_target_does_not_pass_for_an_edit(engine):
    adopted(engine, {"a": "Keep"}, {})
    old = read("de.json")
    write("en.json", {"a": "Delete"})
    engine.sync()
    write("de.json", old)
    assert (states(), engine.sync(), read("de.json")) == (["stale"], 0, {"a": "Deleteé"})


def test_text_follows_its_source_to_another_file(engine):
    project("en", "{lang}")
    write("en/a.json", {"x": "Open", "y": "Close"})
    write("de/a.json", {"x": "Auf", "y": "Zu"})
    write("en/page.md", "# Open it\n\nClose it.\n")
    write("de/page.md", "# Öffnen\n\nSchließen.\n\n> Von Ann\n")
    engine.sync()
    write("en/a.json", {"x": "Open"})
    write("en/b.json", {"z": "Close"})
    Path("en/page.md").rename("en/moved.md")
    assert (engine.sync(), engine.starts) == (0, 0)
    assert (read("de/a.json"), read("de/b.json")) == ({"x": "Auf"}, {"z": "Zu"})
    assert read("de/moved.md") == "# Öffnen\n\nSchließen.\n\n> Von Ann\n" and not Path("de/page.md").exists()
    assert "kept" not in record()
    Path("en/moved.md").unlink()
    engine.sync()
    assert not Path("de/moved.md").exists() and "Schließen." in record() and "Von Ann" in record()


def test_files_that_are_renamed_together_keep_their_states(engine):
    project("en", "{lang}")
    write("en/a.md", "Open it.\n\nClose it.\n")
    engine.sync()
    for language in ("en", "de"):
        Path(f"{language}/a.md").rename(f"{language}/b.md")
    assert (engine.sync(), engine.starts, states()) == (0, 0, ["machine", "machine"])


def test_an_android_string_moves_between_the_files_of_a_folder(engine):
    def strings(**texts):
        return (
            f"<resources>{''.join(f'<string name={key!r}>{text}</string>' for key, text in texts.items())}</resources>"
        )

    project("values", "values-{lang}")
    for name, content in {
        "values/a.xml": strings(x="Open", y="Close"),
        "values-de/a.xml": strings(x="Auf", y="Zu"),
    }.items():
        write(name, content)
    engine.sync()
    write("values/a.xml", strings(x="Open"))
    write("values/b.xml", strings(y="Close"))
    assert (engine.sync(), read("values-de/a.xml"), read("values-de/b.xml")) == (0, strings(x="Auf"), strings(y="Zu"))


def test_a_table_that_is_taken_out_of_the_project_deletes_nothing(engine):
    adopted(engine, {"a": "Open"}, {"a": "Auf"})
    write("en.md", "Close\n")
    project("en.md", "{lang}.md")
    assert (engine.sync(), read("de.json")) == (0, {"a": "Auf"})


PAGE = "# Setup\n\nRun this:\n\n```\npip install foo\n```\n\nThat is\nall.\n\n- one thing\n- other thing\n"


def test_a_page_follows_its_source_and_keeps_what_a_person_did(engine):
    adopted(engine, PAGE, "", ".md")
    edit("de.md", "Thaté isé allé.", "Das ist\nalles.\n\n> Hinweis von Ann.")
    edit("en.md", "pip install foo", "pipx install bar")
    edit("en.md", "- one thing\n- other thing", "- other thing\n- one thing")
    edit("en.md", "# Setup\n\n", "")
    assert (run("status"), engine.sync(), engine.starts) == (3, 3, 0)
    expected = "Runé thisé:\n\n```\npipx install bar\n```\n\nDas ist\nalles.\n\n> Hinweis von Ann.\n\n"
    assert read("de.md") == expected + "- otheré thingé\n- oneé thingé\n"
    assert (engine.sync(), states()) == (0, ["machine", "person", "machine", "machine"])


def test_a_persons_code_stays_until_the_sources_changes(engine, capsys):
    adopted(engine, PAGE, "", ".md")
    edit("de.md", "install foo", "install foo  # installiert")
    edit("en.md", "Setup", "Start")
    assert engine.sync() == 0 and "# installiert" in read("de.md")
    edit("en.md", "foo", "bar")
    assert engine.sync() == 3 and "install bar\n" in read("de.md") and "# installiert" in record()
    assert "has lost its place" in capsys.readouterr().err


def test_a_block_that_a_person_deletes_is_translated_again(engine):
    adopted(engine, "<h1>Open</h1>\n<ul><li>Close</li></ul>\n<p>End</p>\n", "", ".html")
    whole = read("de.html")
    edit("de.html", "<ul><li>Closeé</li></ul>\n", "")
    assert (engine.sync(), read("de.html")) == (0, whole)


def test_blocks_that_cannot_be_paired_for_sure_are_named_each_time(engine, capsys):
    source = "# Notes\n\nWarning: back up your **database** before you upgrade.\n\n"
    source += "The export is now faster.\n\nThe search now finds folders.\n"
    target = "# Hinweise\n\nDer Export ist jetzt schneller.\n\nDie Suche findet jetzt Ordner.\n\n"
    target += "Das alte Anmeldeformular gibt es noch.\n"
    assert (adopted(engine, source, target, ".md"), engine.sync(), run("status"), read("de.md")) == (3, 3, 3, target)
    assert capsys.readouterr().err.count("warning: de.md") == 3


def test_translations_beside_their_pages_come_and_go_with_them(engine):
    project("docs", "docs/*.{lang}.md")
    write("docs/a.md", "Open\n")
    write("docs/b/c.md", "Close\n")
    engine.sync()
    Path("docs/a.md").unlink()
    assert engine.sync() == 0
    assert sorted(path.as_posix() for path in Path("docs").rglob("*.md")) == ["docs/b/c.de.md", "docs/b/c.md"]


def test_a_text_that_repeats_its_source_is_adopted_unless_the_file_is_a_copy(engine, capsys):
    source = {"a": "Terms of Service", "b": "Open the file", "c": "Close"}
    adopted(engine, source, {**source, "b": "Datei öffnen", "c": "Zu"})
    assert states() == ["person"] * 3 and "a only repeats the source" in capsys.readouterr().err
    shutil.rmtree(".mtrain-markup")
    adopted(engine, source, {**source, "c": "Zu"})
    assert states() == ["machine", "machine", "person"]


def test_an_edit_follows_its_item_when_a_list_shifts_back(engine):
    adopted(engine, ["Open", "Close"], "")
    write("en.json", ["Close", "Open"])
    engine.sync()
    write("de.json", ["Zu", "Opené"])
    write("en.json", ["Open", "Close"])
    assert (engine.sync(), read("de.json")) == (0, ["Opené", "Zu"])


@pytest.mark.parametrize("target", ["", {"a": "Datei behalten", "b": "Ende"}])
def test_a_key_that_is_renamed_in_both_files_and_reworded_is_stale(engine, target):
    adopted(engine, {"a": "Keep the file", "b": "Quit"}, target)
    write("en.json", {"c": "Delete the file", "b": "Quit"})
    edit("de.json", '"a"', '"c"')
    assert (run("status"), states()[0]) == (3, "stale")
    assert (engine.sync(), read("de.json")["c"]) == (0, "Deleteé theé fileé")
    assert ("Datei behalten" in record()) == bool(target)


def test_a_new_key_that_was_copied_into_the_translation_is_named(engine, capsys):
    adopted(engine, {"a": "Open"}, {"a": "Auf"})
    write("en.json", {"a": "Open", "b": "Save all"})
    write("de.json", {"a": "Auf", "b": "Save all"})
    engine.sync()
    assert "b only repeats the source" in capsys.readouterr().err


def test_a_machines_page_that_is_copied_with_its_source_stays_a_machines(engine):
    project("en", "{lang}")
    write("en/a.md", "# Open it\n\nThen shut it.\n")
    engine.sync()
    for language in ("en", "de"):
        shutil.copy(f"{language}/a.md", f"{language}/b.md")
    assert (engine.sync(), engine.asked, states()) == (0, [], ["machine"] * 4)


def test_a_block_that_stays_marked_with_the_sources_language_counts_as_translated(engine):
    adopted(engine, '<html lang="en"><p>Open</p><p lang="en-GB">Close</p>', "", ".html")
    assert (states(), run("status"), engine.sync(), engine.asked) == (["machine"] * 2, 0, 0, [])


def test_a_translation_that_the_written_file_does_not_give_back_is_named(engine, monkeypatch, capsys):
    def without_last_block(plan, target, open_alone=FilePlan.open_alone):
        return open_alone(plan, replace(target, content=target.content.replace("Closeé".encode(), b"")))

    monkeypatch.setattr(FilePlan, "open_alone", without_last_block)
    assert adopted(engine, "Open\n\nClose\n", "", ".md") == 3
    assert "line 3 of en.md is not found when the file is read again" in capsys.readouterr().err


@pytest.mark.parametrize("existing", ["", {"a": "OK"}])
def test_a_translation_that_equals_its_source_is_a_machines_and_follows_it(engine, existing):
    assert (adopted(engine, {"a": "OK"}, existing), states()) == (0, ["machine"])
    assert (engine.sync(), engine.starts, states()) == (0, 0, ["machine"])
    write("en.json", {"a": "Done"})
    assert (engine.sync(), read("de.json")) == (0, {"a": "Doneé"})


def test_a_file_without_texts_is_written_once(engine):
    write("en.resx", "<root><data name='a' type='b'><value>c</value></data></root>")
    assert translate("en.resx", "de.resx") == 0
    os.utime("de.resx", (0, 0))
    assert (translate("en.resx", "de.resx"), Path("de.resx").stat().st_mtime) == (0, 0)
