"""Tags for a system that is nothing but a moses.ini and its models."""

import shutil

import pytest

from mtrain_markup.compat.bare_system import load_bare
from mtrain_markup.errors import InputError
from tests.engines.phrase_based.moses.support import TINY, skip_without

SOURCE, TARGET = "Ich habe <b>das Fenster</b> gesehen.", "I have seen <b>the window</b>."


@pytest.fixture
def system(tmp_path):
    return shutil.copytree(TINY, tmp_path / "my system", copy_function=shutil.copyfile)


def add_phrase(system, source, target):
    with (system / "phrase-table").open("a", encoding="utf-8") as table:
        table.write(f"{source} ||| {target} ||| 1 1 1 1 ||| 0-0 ||| 1 1 1 ||| |||\n")


def translate(ini, text, backend="embedded", **options):
    with load_bare(ini, "de", "en", backend=backend, **options) as translator:
        return translator.translate(text).text


@pytest.mark.parametrize("backend", ["embedded", "moses"])
def test_a_lowercased_system_is_recognized(system, backend):
    if backend == "moses":
        skip_without("moses")
    assert translate(system / "moses.ini", SOURCE, backend) == TARGET


def test_without_moses_the_embedded_decoder_serves(no_programs):
    assert translate(TINY / "moses.ini", SOURCE, None) == TARGET


def test_with_moses_it_serves_from_the_folder_that_the_paths_start_in(stand_ins, system, monkeypatch):
    (system / "tuned").mkdir()
    monkeypatch.chdir(system)
    assert translate((system / "moses.ini").rename(system / "tuned" / "moses.ini"), SOURCE, None) == SOURCE


def test_a_cased_system_keeps_its_case_unless_told(system):
    add_phrase(system, "Haus", "mansion")
    assert translate(system / "moses.ini", "das Haus ist klein") == "the mansion is small"
    assert translate(system / "moses.ini", "das Haus ist klein", lowercase=True) == "the house is small"


def test_a_truecasing_model_is_applied(system):
    add_phrase(system, "Haus", "mansion")
    (system / "truecase.de").write_text("das (9/10) Das (1)\nHaus (4/4)\n")
    text = translate(system / "moses.ini", "Das <i>Haus</i> ist klein.", truecase_model=system / "truecase.de")
    assert text == "The <i>mansion</i> is small."


def test_another_file_is_no_truecasing_model(system):
    with pytest.raises(InputError, match=r"corpus\.de, line 1: expected a truecasing"):
        translate(system / "moses.ini", SOURCE, truecase_model=system / "corpus.de")


def test_hyphens_are_split_only_if_the_system_splits_them(system):
    add_phrase(system, "haus-datei", "homefile")
    assert translate(system / "moses.ini", "haus-datei") == "homefile"
    assert translate(system / "moses.ini", "haus-datei", split_hyphens=True) == "house-file"
    add_phrase(system, "@-@", "@-@")
    assert translate(system / "moses.ini", "haus-datei") == "house-file"
