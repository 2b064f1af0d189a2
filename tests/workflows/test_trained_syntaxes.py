"""Whoever uses an engine or a model reads the syntaxes that it was trained with."""

import json
import shutil

import pytest

import mtrain_markup
from tests.faults.commands import run, start
from tests.released import unpacked

SOURCE, PLAIN, TARGET = "Öffnen Sie die **Datei** neu.", "Open the file again.", "Open the **file** again."


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markdown")
    lines = {
        "de": ["Öffnen Sie die **Datei** {}.", "Datei {}", "neu {}", "die Datei neu {}"],
        "en": ["Open the **file** {}.", "file {}", "again {}", "the file again {}"],
    }
    for language, forms in lines.items():
        text = "".join(form.format(number) + "\n" for number in range(20) for form in forms)
        (folder / f"corpus.{language}").write_text(text, encoding="utf-8")
    options = {"syntaxes": ["markdown"], "threads": 1, "keep_memory": False}
    mtrain_markup.train(folder / "corpus", "de", "en", folder / "engine", **options)
    mtrain_markup.train_transfer(folder / "corpus", "de", "en", folder / "model", **options)
    return folder / "engine"


@pytest.fixture(params=["engine", "model"])
def model(request, engine):
    return engine.with_name(request.param)


def test_an_engine_translates_with_them(engine):
    with mtrain_markup.load(engine) as translator:
        result = translator.translate(SOURCE)
    assert (result.text, [tag.tag for tag in result.tags]) == (TARGET, ["**", "**"])


def test_further_syntaxes_add_to_them(engine):
    with mtrain_markup.load(engine, syntaxes=["accelerators"]) as translator:
        assert translator.syntaxes == {"accelerators", "markdown"}


def test_transfer_and_repair_read_those_of_the_model(model):
    tagger = mtrain_markup.Tagger(model)
    assert tagger.transfer(SOURCE, PLAIN).text == TARGET
    assert mtrain_markup.repair(SOURCE, PLAIN, tagger=tagger).text == TARGET


def test_an_outside_engine_reads_those_of_its_model(model):
    with mtrain_markup.load(lambda texts: [PLAIN] * len(texts), languages=("de", "en"), model=model) as translator:
        assert translator.translate(SOURCE).text == TARGET


def test_prepare_hands_them_on_to_restore(engine, tmp_path):
    saved = tmp_path / "tags.jsonl"
    prepared, _ = start("prepare", "--engine", engine, "--save", saved).communicate(f"{SOURCE}\n".encode())
    assert prepared.decode().lower() == "öffnen sie die datei neu .\n"
    assert json.loads(saved.read_bytes().splitlines()[0])["syntaxes"] == ["markdown"]


def test_remember_reads_them(engine, tmp_path):
    copy = shutil.copytree(engine, tmp_path / "engine")
    for language, text in (("de", SOURCE), ("en", "Reopen the **file**.")):
        (tmp_path / f"new.{language}").write_text(text, encoding="utf-8")
    assert run("remember", copy, tmp_path / "new") == 0
    with mtrain_markup.load(copy) as translator:
        result = translator.translate(SOURCE)
    assert (result.text, result.origin) == ("Reopen the **file**.", "memory")


def test_a_stored_engine_of_format_2_with_a_model_of_format_4_has_them(tmp_path):
    folder = unpacked("format-4", tmp_path) / "engine"
    source, target = "Ich habe **das Fenster** gesehen.", "I have seen **the window**."
    with mtrain_markup.load(folder) as translator:
        assert translator.translate(source).text == target
    assert mtrain_markup.Tagger(folder).transfer(source, "I have seen the window.").text == target
