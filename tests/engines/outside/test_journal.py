"""Saved answers are used for as long as the engine is the one that gave them."""

import shutil
from pathlib import Path

import pytest

import mtrain_markup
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
