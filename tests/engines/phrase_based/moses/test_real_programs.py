"""Whole trainings on the real Moses, fast_align and atools."""

import shutil
from contextlib import closing

import pytest

import mtrain_markup
from mtrain_markup.engines.phrase_based.base import Forced, Request
from mtrain_markup.engines.phrase_based.moses.decoder import MosesDecoder
from mtrain_markup.errors import MtrainMarkupError
from mtrain_markup.external import programs
from tests.engines.phrase_based.moses.support import TINY, skip_without
from tests.support import SAMPLE

SOURCE, TARGET = "Öffnen Sie die <b>Datei</b>.", "Open the <b>file</b>."


def train(folder, **options):
    skip_without(*programs.TRAINING)
    mtrain_markup.train(SAMPLE, "de", "en", folder, backend="moses", memory_mb=100, **{"threads": 1, **options})
    return folder


def translate(folder, **options):
    with mtrain_markup.load(folder, **options) as translator:
        return translator.translate(SOURCE).text


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    return shutil.move(train(folder / "an engine; it's $HOME", tune=15, threads=2), folder / "moved here")


@pytest.mark.parametrize("backend", ["moses", "embedded"])
def test_each_back_end_decodes_what_either_trained(engine, sample_engine, backend):
    assert translate(engine, backend=backend) == translate(sample_engine, backend=backend, threads=2) == TARGET


@pytest.mark.parametrize("strategy", ["segmentation-reinsertion", "alignment-reinsertion", "strip"])
def test_strategies_without_masks(engine, strategy):
    text = translate(engine, strategy=strategy)
    assert text.replace("<b>", "").replace("</b>", "") == "Open the file."
    assert text.count("b>") == (0 if strategy == "strip" else 2)


def test_identity_masks_with_recasing(tmp_path):
    folder = train(tmp_path / "engine", strategy="identity-masking", casing="recasing")
    assert translate(folder) == translate(folder, force_masks=True) == TARGET


def test_alignment_masks_with_only_compact_tables(tmp_path):
    skip_without(*programs.COMPACTING)
    folder = train(tmp_path / "engine", strategy="alignment-masking", compact_only=True)
    assert translate(folder) == translate(folder, force_masks=True) == TARGET
    with pytest.raises(MtrainMarkupError, match="--backend moses"):
        translate(folder, backend="embedded")


def test_text_tables_are_tuned_in_a_path_with_spaces(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "COMPACTING", ("as-if-built-without-cmph",))
    folder = train(tmp_path / "my engine; it's $HOME", strategy="hybrid-reinsertion", tune=15)
    assert (folder / "logs" / "filter-model-given-input.log").exists()
    assert translate(folder) == TARGET


def test_one_pair_on_many_threads(tmp_path):
    skip_without(*programs.TRAINING)
    for language, text in (("de", SOURCE), ("en", TARGET)):
        (tmp_path / f"one.{language}").write_text(text, encoding="utf-8")
    options = {"strategy": "pass-through", "backend": "moses", "threads": 4, "memory_mb": 100}
    mtrain_markup.train(tmp_path / "one", "de", "en", tmp_path / "engine", **options)
    assert translate(tmp_path / "engine") == TARGET


def test_a_forced_range_may_exceed_the_longest_phrase():
    skip_without("moses")
    with closing(MosesDecoder(TINY / "moses.ini")) as engine:
        translation = engine.translate(Request(("das", *["haus"] * 30, "."), (Forced(1, 31, ("x", "y")),)))
    assert translation.words == ("the", "x", "y", ".")
    assert translation.phrases[1] == (1, 31, 1, 3)
