"""Folders that a release wrote must keep working. Never replace a fixture here: add one for a new format."""

import tarfile

import pytest

import mtrain_markup
from tests.support import FIXTURES


def unpacked(name, folder):
    with tarfile.open(FIXTURES / f"{name}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture(params=["format-1"])
def engine(request, tmp_path):
    return unpacked(request.param, tmp_path) / "engine"


@pytest.mark.parametrize("strategy", [None, "hybrid-reinsertion"])
def test_an_engine_translates(engine, strategy):
    with mtrain_markup.load(engine, strategy=strategy) as translator:
        assert translator.translate("Öffnen Sie die <b>Datei</b>.").text == "Open the <b>file</b>."
        assert translator.translate("Fensterordner").text == "Window folder"


def test_a_placement_model_tags_as_surely_as_it_did(engine):
    tagger = mtrain_markup.Tagger(engine / "placement")
    result = tagger.transfer("Sie können die <b>Datei</b> nicht öffnen.", "You cannot open the file.")
    assert (tagger.method, result.text) == ("learned", "You cannot open the <b>file</b>.")
    assert min(tag.confidence for tag in result.tags) > 0.9


@pytest.mark.parametrize("method", ["learned", "seq2seq"])
def test_a_model_with_a_network_tags_as_surely_as_it_did(method, tmp_path):
    tagger = mtrain_markup.Tagger(unpacked("format-2", tmp_path) / method)
    result = tagger.transfer("Öffnen Sie die <b>Datei</b>.", "Open the file.")
    assert (tagger.method, result.text, result.fell_back) == (method, "Open the <b>file</b>.", False)
    assert min(tag.confidence for tag in result.tags) > 0.99
