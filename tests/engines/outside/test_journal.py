"""Saved answers are used for as long as the engine is the one that gave them."""

import os
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest

import mtrain_markup
from mtrain_markup import system
from mtrain_markup.cli.main import main
from tests.support import ROOT

RELEASED = ROOT / "tests/fixtures/answers/version-1.jsonl"  # has SOURCES in capitals, from ./e.sh and `capitals`
SOURCES = ["Open the file.", "Close the door.", "Save %s now."]
CAPITALS = ["OPEN THE FILE.", "CLOSE THE DOOR.", "SAVE %s NOW."]
ASKED = []


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def capitals(texts):
    ASKED.extend(texts)
    return [text.upper() for text in texts]


def script(code, name="e.sh"):
    Path(name).write_text(f"#!/bin/sh\n{code}\n")
    Path(name).chmod(0o755)


def translated(engine="command:./e.sh", sources=SOURCES):
    with mtrain_markup.load(engine, languages=("en", "de"), answers="answers") as translator:
        return [result.text for result in translator.translate_all(sources)]


@pytest.mark.posix
def test_a_released_file_of_answers_saves_its_requests():
    script("exit 1")
    shutil.copyfile(RELEASED, "answers")
    assert translated() == translated(capitals) == translated() == CAPITALS
    assert not ASKED
    assert Path("answers").read_bytes().startswith(RELEASED.read_bytes())


@pytest.mark.posix
def test_released_answers_that_are_older_than_the_script_are_not_used():
    shutil.copyfile(RELEASED, "answers")
    os.utime("answers", (1e9, 1e9))
    script("sed 's/^./NEW &/'")
    assert translated(sources=SOURCES[:1]) == ["NEW Open the file."]
    assert translated() == [f"NEW {source}" for source in SOURCES]


@pytest.mark.posix
@pytest.mark.parametrize(
    ("arguments", "code", "model"),
    [
        ("rules", 'sed -f "$1"', "rules"),
        ("--file=rules", 'sed "$1"', "rules"),
        ("'my rules'", 'sed -f "$1"', "my rules"),
        ("model", 'sed -f "$1"/*/*', "model/best/weights"),
        ("", "sed -f rules", "rules"),
        ("", 'HERE=$(dirname "$0"); sed -f "$HERE/model/weights"', "model/weights"),
        ("", 'sed -f "$RULES"', "elsewhere"),
        ("", "./inner.sh", "rules"),
    ],
)
def test_a_changed_model_is_asked_again_and_an_unchanged_one_is_not(monkeypatch, arguments, code, model):
    monkeypatch.setenv("RULES", "elsewhere")
    script(f"tee -a log | {{ {code}; }}")
    script("sed -f rules", "inner.sh")
    Path("log").touch()
    Path(model).parent.mkdir(parents=True, exist_ok=True)
    for word in ("OLD", "OLD", "NEW", "NEW", "OLD"):
        Path(model).write_text(f"s/^./{word} &/\n")
        assert translated(f"command:./e.sh {arguments}", ["one"]) == [f"{word} one"]
    assert Path("log").read_text().split() == ["one", "one"]


@pytest.mark.posix
def test_a_changed_module_of_a_python_script_is_asked_again():
    Path("e.py").write_text("from rules import WORD\nprint(WORD, input())\n")
    for word in ("OLD", "NEWER"):
        Path("rules.py").write_text(f"WORD = {word!r}\n")
        assert translated(f"command:{system.shell_word(Path(sys.executable))} -S e.py", ["one"]) == [f"{word} one"]


@pytest.mark.posix
def test_the_users_own_texts_are_no_part_of_the_engine():
    script("# translates the docs\ntee -a log")
    for text in ("first", "second"):
        for folder in ("en", "docs"):
            Path(folder).mkdir(exist_ok=True)
            Path(folder, "page.md").write_text(text)
        translated("command:./e.sh en de", ["one"])
    assert Path("log").read_text().split() == ["one"]


def test_a_changed_function_is_asked_again():
    def prefixed(word, texts):
        return [f"{word} {text}" for text in texts]

    assert translated(lambda texts: prefixed("OLD", texts), ["one"]) == ["OLD one"]
    assert translated(lambda texts: prefixed("NEW", texts), ["one"]) == ["NEW one"]
    assert [translated(partial(prefixed, word), ["one"]) for word in "AB"] == [["A one"], ["B one"]]


@pytest.mark.posix
@pytest.mark.parametrize(("changes_script", "flags"), [(True, []), (True, ["--overwrite"]), (False, ["--overwrite"])])
def test_a_crashed_runs_answers_serve_neither_another_script_nor_overwrite(monkeypatch, changes_script, flags):
    Path("in").write_text("one\ntwo\npoison\n")
    command = ["translate", "command:./e.sh", "--langs", "en", "de", "-i", "in", "-o", "out"]
    monkeypatch.setenv("WORD", "OLD")
    script('while read a; do [ "$WORD$a" = OLDpoison ] && exit 1; echo "${a:+$WORD $a}"; done')
    assert main(command) == 1
    monkeypatch.setenv("WORD", "NEW")
    if changes_script:
        script("sed 's/^./NEW &/'")
    assert main([*command, *flags]) == 0
    assert Path("out").read_text() == "NEW one\nNEW two\nNEW poison\n"
