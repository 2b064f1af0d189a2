"""What `sync` does for each kind of change to a source or its translation."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import mtrain_markup
from mtrain_markup.errors import ChangedOutputError
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.project.entries import open_project
from mtrain_markup.project.project_file import Project
from tests.faults.commands import run
from tests.formats.documents import unit2, xliff1, xliff2
from tests.project.support import edit, entries, project, read, record, snapshot, states, write


def adopted(engine, source, target, suffix=".json", more=""):
    """A project whose translation people wrote before there was a record."""
    project(f"en{suffix}", f"{{lang}}{suffix}", more=more)
    write(f"en{suffix}", source)
    write(f"de{suffix}", target)
    return engine.sync()


def test_reworded_renamed_and_removed_keys(engine):
    source = {"del": "Keep the file", "save": "Save the basket", "old": "Quit"}
    adopted(engine, source, {"del": "Datei behalten", "save": "Warenkorb sichern", "old": "Ende"})
    write("en.json", {"del": "Delete the file", "save2": "Save the basket"})
    assert (run("status"), states()) == (3, ["stale", "missing"])
    assert (engine.sync(), engine.asked) == (0, ["Delete the file"])
    assert read("de.json") == {"del": "Deleteé theé fileé", "save2": "Warenkorb sichern"}
    assert [(each.state, each.earlier, each.earlier_source) for each in entries()] == [
        ("machine", "Datei behalten", "Keep the file"),
        ("person", "", ""),
    ]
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


@pytest.mark.parametrize(
    ("old", "target", "new", "expected"),
    [
        ("{a} sent {b} it", "{b} bekam es von {a}", "{user} sent {friend} it", "{friend} bekam es von {user}"),
        (
            "See <a href='a'>help</a>",
            "<a href='a'>Hilfe</a> lesen",
            "See <a href='b'>help</a>",
            "<a href='b'>Hilfe</a> lesen",
        ),
        ("Open <b>the file</b>", "<b>Datei</b> öffnen", "Open the file", "Datei öffnen"),
        ("Open the file", "Datei öffnen", "<b>Open the file</b>", "<b>Datei öffnen</b>"),
        ("Open  the file", "Datei öffnen", "Open the file ", "Datei öffnen "),
    ],
)
def test_changed_markup_is_fitted_to_a_persons_words_without_an_engine(engine, old, target, new, expected):
    adopted(engine, {"a": old}, {"a": target})
    write("en.json", {"a": new})
    assert (engine.sync(), engine.starts, read("de.json"), states()) == (0, 0, {"a": expected}, ["person"])


def test_a_refit_keeps_a_persons_text_in_an_attribute(engine):
    page = '<p>Press <img src="{}" alt="{}"> {}.</p>\n'
    adopted(engine, page.format("a.png", "the button", "now"), page.format("a.png", "den Knopf", "jetzt"), ".html")
    edit("en.html", "a.png", "b.png")
    assert (engine.sync(), read("de.html")) == (0, page.format("b.png", "den Knopf", "jetzt"))


def test_a_text_that_changes_with_its_source_is_kept_and_named(engine, capsys):
    adopted(engine, {"a": "Keep"}, {"a": "Behalten"})
    write("en.json", {"a": "Delete"})
    write("de.json", {"a": "Löschen"})
    assert (engine.sync(), engine.starts, read("de.json")) == (0, 0, {"a": "Löschen"})
    assert "changed together with its source" in capsys.readouterr().err


def array(*items):
    body = "".join(f"<item>{each}</item>" for each in items)
    return f'<resources><string-array name="a">{body}</string-array></resources>'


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


HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
HEADER += '"Plural-Forms: nplurals=2; plural=n!=1;\\n"\n\n'
OLD_PO = """# Ann's note
#: a.c:1
msgid "Keep the selected file"
msgstr "Gewählte Datei behalten"

#: a.c:2
msgid "Item"
msgstr "Eintrag"

#: a.c:3
#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien"

#: a.c:4
msgid "Quit"
msgstr "Ende"

#: a.c:5
msgid "Same"
msgstr "Gleich"
"""
NEW_POT = """#: a.c:9
msgid "Same"
msgstr ""

#: a.c:10
msgid "Delete the selected file"
msgstr ""

#: a.c:11
msgid "Item"
msgid_plural "Items"
msgstr[0] ""
msgstr[1] ""

#: a.c:12
#, c-format
msgid "%d file"
msgid_plural "%d files here"
msgstr[0] ""
msgstr[1] ""
"""


@pytest.mark.skipif(not shutil.which("msgmerge"), reason="needs gettext")
def test_a_po_file_comes_out_as_from_msgmerge_but_for_the_new_translations(engine):
    project("app.pot", "{lang}.po")
    write("app.pot", NEW_POT)
    write("de.po", HEADER + OLD_PO)
    theirs = subprocess.check_output(["msgmerge", "-q", "--previous", "de.po", "app.pot"]).decode()
    assert engine.sync() == 0
    for old, new in (
        ('msgstr "Gewählte Datei behalten"', 'msgstr "Deleteé theé selectedé fileé"'),
        ('msgstr[1] "Eintrag"', 'msgstr[1] "Itemsé"'),
        ('msgstr[1] "%d Dateien"', 'msgstr[1] "%d filesé hereé"'),
    ):
        theirs = theirs.replace(old, new)
    assert read("de.po") == theirs and "Gewählte Datei behalten" in record()


def test_ending_the_fuzzy_mark_makes_a_text_a_persons(engine):
    adopted(engine, 'msgid "Open"\nmsgstr ""\n', "", ".po")
    edit("de.po", "#, fuzzy\n", "")
    assert states() == ["person"]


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


def translate(source, target, *more):
    return run("translate", "command:mt", "--langs", "en", "de", "-i", source, "-o", target, *more)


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


def job(*sources, target=""):
    state = "final" if target else "initial"
    units = (
        f'<unit id="{number}"><segment state="{state}"><source>{source}</source>{target}</segment></unit>'
        for number, source in enumerate(sources)
    )
    return xliff2("".join(units), 'srcLang="en" trgLang="de"')


def test_a_refitted_xliff_unit_counts_as_translated(engine):
    adopted(engine, job("Open {a}"), job("Open {a}", target="<target>{a} öffnen</target>"), ".xlf")
    write("en.xlf", job("Open {b}"))
    assert (engine.sync(), engine.starts, states()) == (0, 0, ["person"])
    assert '<segment state="translated"><source>Open {b}</source><target>{b} öffnen<' in read("de.xlf")


def test_an_approved_repeat_in_the_source_itself_is_reused(engine, capsys):
    done = job("Your basket is empty.", target="<target>Ihr Korb ist leer.</target>")
    write("job.xlf", done.replace("</file>", unit2("Your basket is empty.") + "</file>"))
    assert run("translate", "command:mt", "--langs", "en", "de", "-i", "job.xlf") == 0
    assert (capsys.readouterr().out.count("Ihr Korb ist leer."), engine.asked) == (2, [])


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


def test_a_fuzzy_text_that_msgmerge_left_for_a_reworded_source_is_stale(engine):
    message = '#, fuzzy\n#| msgid ""\n#| "Keep the file"\nmsgid "Delete the file"\nmsgstr "Datei behalten"\n'
    draft = '\n#, fuzzy\n#| msgid "Quit"\nmsgctxt "menu"\nmsgid "Quit"\nmsgstr "Ende"\n'
    project("{lang}.po", "{lang}.po")
    write("de.po", HEADER + message + draft)
    assert (run("status"), states()) == (3, ["stale", "machine"])
    assert (engine.sync(), engine.asked, run("status")) == (0, ["Delete the file"], 0)
    assert "Datei behalten" in record() and states() == ["machine", "machine"]


@pytest.mark.skipif(not shutil.which("msgmerge"), reason="needs gettext")
@pytest.mark.parametrize(
    "template",
    [
        '#: a.c:2\nmsgid "Shut"\nmsgstr ""\n\n#: a.c:1\nmsgid "Open %s"\nmsgstr ""\n',
        '#. A verb\n#: b.c:7\n#, c-format\nmsgid "Open %s"\nmsgstr ""\n\n#: a.c:2\nmsgid "Shut"\nmsgstr ""\n',
    ],
)
def test_a_po_file_follows_a_change_of_order_or_references_alone(engine, template):
    old = '# Mine\n#: a.c:1\nmsgid "Open %s"\nmsgstr "%s auf"\n\n#: a.c:2\nmsgid "Shut"\nmsgstr "Zu"\n'
    project("app.pot", "{lang}.po")
    write("app.pot", template)
    write("de.po", HEADER + old)
    theirs = subprocess.check_output(["msgmerge", "-q", "--previous", "de.po", "app.pot"]).decode()
    assert (run("status"), engine.sync(), engine.starts, read("de.po")) == (0, 0, 0, theirs)


@pytest.mark.parametrize(
    ("suffix", "source", "target", "old", "new"),
    [
        (".md", "Run `foo` after `make`.\n", "Nach `make` starte `foo`.\n", "foo", "bar"),
        (".md", "See https://a.org/x now.\n", "Siehe jetzt https://a.org/x nach.\n", "a.org", "b.org"),
        (".html", "<p>Run <code>foo</code> now.</p>", "<p>Starte <code>foo</code> jetzt.</p>", "foo", "bar"),
        (
            ".json",
            '{"a": "{num, plural, one {# file} other {{num} files}}"}',
            '{"a": "{num, plural, one {# Datei} other {{num} Dateien}}"}',
            "num",
            "count",
        ),
    ],
)
def test_changed_code_addresses_and_argument_names_are_fitted(engine, suffix, source, target, old, new):
    adopted(engine, source, target, suffix)
    write(f"en{suffix}", source.replace(old, new))
    assert (engine.sync(), engine.starts, states()) == (0, 0, ["person"])
    assert Path(f"de{suffix}").read_text("utf-8") == target.replace(old, new)


def test_a_refit_names_a_translators_own_address_that_it_replaces(engine, capsys):
    adopted(engine, '<p>See <a href="/en/a">this</a> here</p>', '<p>Sieh <a href="/de/a">dies</a> hier</p>', ".html")
    edit("en.html", "/en/a", "/en/b")
    engine.sync()
    assert '<a href="/de/a">' in capsys.readouterr().err


def test_an_edit_that_lacks_the_sources_new_markup_needs_a_person(engine):
    adopted(engine, {"a": "Hello {name}"}, {"a": "Hallo {name}"})
    edit("en.json", "name", "user")
    edit("de.json", "Hallo", "Servus")
    assert (engine.sync(), read("de.json")) == (3, {"a": "Servus {name}"})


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
