"""Kills, full disks, other runs, merges, and project files that are mistaken or hostile."""

import errno
import itertools
import shutil
import subprocess
from pathlib import Path

import pytest

from mtrain_markup import system
from mtrain_markup.formats.record import Record
from mtrain_markup.project import local
from tests.faults.commands import run
from tests.project.support import edit, entries, project, read, record, snapshot, states, write
from tests.support import FIXTURES


def reviewed(engine):
    project("en", "{lang}")
    write("en/a.json", {"list": ["Open", "Close"], "x": "Keep", "y": "Print", "z": "Save"})
    write("en/b.md", "First one\n\nSecond one\n")
    engine.sync()
    for name, old, new in (
        ("a.json", "Closeé", "Zu"),
        ("a.json", "Printé", "Drucken"),
        ("b.md", "Secondé oneé", "Zweiter"),
    ):
        edit(f"de/{name}", old, new)


def outcome():
    return [(each.state, each.entry.written_target) for each in entries()]


def test_a_run_that_is_cut_off_at_any_write_is_mended_by_the_next(engine, monkeypatch):
    reviewed(engine)
    write("en/a.json", {"list": ["New", "Open", "Close"], "x": "Delete", "z": "Save"})
    write("en/c.json", {"y": "Print"})
    write("en/b.md", "Added one\n\nFirst two\n\nSecond one\n")
    start, move = snapshot(), system.move
    assert engine.sync() == 0
    expected = outcome()
    assert [text for state, text in expected if state == "person"] == ["Zu", "Zweiter", "Drucken"]
    for writes in itertools.count():
        for path in snapshot():
            path.unlink()
        for path, content in start.items():
            path.write_bytes(content)
        allowed = iter(range(writes))

        def moving(source, destination, allowed=allowed):
            if next(allowed, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            move(source, destination)

        with monkeypatch.context() as patch:
            patch.setattr(system, "move", moving)
            if engine.sync() == 0:
                break
        assert not [text for state, text in outcome() if state == "person" and "é" in text]
        assert (engine.sync(), outcome()) == (0, expected)
    assert writes >= 5


def test_an_edit_during_a_run_stays_and_nothing_is_asked_twice(engine):
    reviewed(engine)
    write("en/a.json", {**read("en/a.json"), "new": "Something"})
    engine.meanwhile = lambda: edit("de/a.json", "Saveé", "Sichern")
    assert (engine.sync(), engine.asked) == (0, ["Something"])
    assert {("person", "Sichern"), ("machine", "Somethingé")} <= set(outcome())


def test_a_source_that_changes_during_a_run_is_stale_afterwards(engine):
    reviewed(engine)
    edit("en/a.json", "Keep", "Drop")
    engine.meanwhile = lambda: edit("en/a.json", "Drop", "Delete")
    assert (engine.sync(), run("status")) == (0, 3)


def test_a_second_sync_is_refused(engine, capsys):
    reviewed(engine)
    with local.syncing(Path(".mtrain-markup/de.record"), "de"):
        assert engine.sync() == 2
    assert "Another sync of de is running" in capsys.readouterr().err


def test_a_deleted_record_loses_no_text(engine):
    reviewed(engine)
    shutil.rmtree(".mtrain-markup")
    before = snapshot()
    assert (engine.sync(), engine.starts) == (0, 0) and before.items() <= snapshot().items()


def test_both_sides_of_a_conflict_in_the_record_are_read(engine):
    reviewed(engine)
    engine.sync()
    ours = record()
    edit("en/a.json", "Keep", "Delete")
    engine.sync()
    expected, theirs = outcome(), record()
    write(".mtrain-markup/de.record", f"<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> other\n")
    assert (engine.sync(), engine.starts, outcome(), record()) == (0, 0, expected, theirs)


def test_other_line_ends_change_nothing(engine):
    reviewed(engine)
    engine.sync()
    expected = states()
    for path, content in snapshot().items():
        path.write_bytes(content.replace(b"\n", b"\r\n"))
    before = snapshot()
    assert (run("status"), engine.sync(), engine.starts, snapshot(), states()) == (0, 0, 0, before, expected)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("has_attributes", [True, False])
def test_branches_that_change_different_keys_merge(engine, has_attributes, monkeypatch):
    monkeypatch.setattr("mtrain_markup.project.status._FEWEST_ENTRIES_FOR_STAMP", 1)

    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments], check=True, capture_output=True
        )

    def commit():
        engine.sync()
        if not has_attributes:  # as on a hosting site that ignores them
            write(".mtrain-markup/.gitattributes", "")
        git("add", ".")
        git("commit", "-m", "Change")

    project("en.json", "{lang}.json")
    write("en.json", {"a": "Open", "x": "One", "y": "Two", "b": "Close"})
    git("init", "-b", "main")
    commit()
    for branch, old, new in (("one", "Open", "Start"), ("two", "Close", "Stop")):
        git("checkout", "-b", branch, "main")
        edit("en.json", old, new)
        commit()
    git("merge", "one")
    assert (run("status"), states()) == (0, ["machine"] * 4)


def test_a_stamp_spares_a_fresh_clone_the_plan_until_a_byte_changes(engine, monkeypatch, tmp_path_factory, capsys):
    monkeypatch.setattr("mtrain_markup.project.status._FEWEST_ENTRIES_FOR_STAMP", 1)
    project("en.md", "{lang}.md")
    for text in ("Open it.\n", "Open it.\n\nShut it.\n"):
        write("en.md", text)
        engine.sync()
    (stamp,) = Path(".mtrain-markup").glob("*.finished")
    monkeypatch.chdir(shutil.copytree(".", tmp_path_factory.mktemp("clone"), dirs_exist_ok=True))
    with monkeypatch.context() as patch:
        patch.delattr("mtrain_markup.project.plan.Plan.__init__")
        assert (run("status"), engine.sync()) == (0, 0)
    assert ["de", "0", "2", "0", "0", "0"] in map(str.split, capsys.readouterr().out.splitlines())
    stamp.unlink()
    before = snapshot()
    assert (engine.sync(), snapshot()) == (0, before)
    stamp.touch()
    edit("en.md", "Open", "Lock")
    assert run("status") == 3


def test_a_record_of_version_1_is_read_whole(engine):
    shutil.copytree(FIXTURES / "project-1", ".", dirs_exist_ok=True)
    before = snapshot()
    assert (engine.sync(), engine.starts, snapshot()) == (0, 0, before)
    assert states() == ["person", "machine", "machine", "person", "machine", "person"]
    edit("en/app.json", "Delete the file", "Keep the file")
    edit("en/app.json", "{name}", "{user}")
    assert (engine.sync(), engine.starts) == (0, 0)
    assert list(read("de/app.json").values())[:2] == ["Hallo <b>{user}</b>", "Datei behalten"]


@pytest.mark.parametrize(
    ("line", "message"), [("# mtrain-markup record, version 2", "Upgrade"), ('["a","b"]', "line 1: this is no row")]
)
def test_a_record_that_cannot_be_read_is_refused(tmp_path, line, message):
    write(tmp_path / "record", line)
    with pytest.raises(ValueError, match=message):
        Record.read(tmp_path / "record")


GOOD = 'source = "en"\ntargets = ["de", "fr"]\n\n[[files]]\nsource = "en.json"\ntarget = "{lang}.json"\n'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"en"', "en", "line 1: not valid TOML"),
        ("targets", "tragets", "line 2: there is no field 'tragets'. Write targets."),
        ('"fr"', '"../x"', "line 2: '../x' is no language code"),
        ('"fr"', '"en"', "line 2: en is the source language"),
        ('["de", "fr"]', "[]", "line 2: no language is named"),
        ("\n\n", '\nengine = "command:rm"\n', "line 3: there is no field 'engine'"),
        ('json"\ntarget', 'json"\nterms = "t.csv"\ntarget', "line 6: terms stands in a [[files]] table. Move it"),
        ('target = "{lang}.json"\n', "", "line 4: target is missing"),
        ("{lang}", "de", "line 6: every language would be written to de.json"),
        ("{lang}", "{locale}", "line 6: {locale} means nothing here"),
        ("en.json", "no.json", "line 5: there is no file or folder no.json"),
        ("{lang}", "/tmp/{lang}", "line 6: /tmp/{lang}.json is outside the project"),
        ("{lang}", "../{lang}", "leads out of the project"),
        ("{lang}", ".git/{lang}", "among the files of git"),
        ("{lang}.json", "en.json", "would be replaced by its translation"),
        pytest.param("{lang}", "link/{lang}", "leads out of the project", marks=pytest.mark.posix),
        pytest.param("en.json", "link/en.json", "leads out of the project", marks=pytest.mark.posix),
    ],
)
def test_a_mistake_in_the_project_file_is_named_and_nothing_is_written(
    engine, tmp_path_factory, capsys, old, new, message
):
    write("en.json", {"a": "Open"})
    write("mtrain-markup.toml", GOOD.replace(old, new, 1))
    if "link" in new:
        Path("link").symlink_to(tmp_path_factory.mktemp("outside"))
    before = snapshot()
    assert (run("status"), engine.sync(), snapshot()) == (2, 2, before)
    assert message in capsys.readouterr().err


def test_a_record_cannot_have_a_file_outside_the_project_deleted(engine, tmp_path_factory):
    reviewed(engine)
    victim = tmp_path_factory.mktemp("outside") / "a.json"
    write(victim, {"a": "Mine"})
    write(
        ".mtrain-markup/de.record", record() + f'["de/../../{victim.parent.name}/a.json","a","machine","1","2",{{}}]\n'
    )
    assert engine.sync() == 0 and victim.exists()


def test_terms_without_a_header_do_not_serve_several_languages(engine, capsys):
    write("en.json", {"a": "Open the basket"})
    write("mtrain-markup.toml", 'terms = "terms.csv"\n' + GOOD)
    write("terms.csv", "basket,Korb\n")
    assert engine.sync() == 2 and "does not say which language" in capsys.readouterr().err
    write("terms.csv", "en,de\nbasket,Korb\n")
    assert engine.sync() == 0 and "Korb" in read("de.json")["a"] and "Korb" not in read("fr.json")["a"]
