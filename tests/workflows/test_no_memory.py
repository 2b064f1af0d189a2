"""A folder that was trained with --no-memory holds no copy of the corpus."""

import gzip
import json
import re

import pytest

import mtrain_markup
from mtrain_markup.external import programs
from mtrain_markup.manifests import files_in
from mtrain_markup.placement.model import read_corpus
from tests.engines.phrase_based.moses.support import TINY, skip_without
from tests.faults.commands import run

# Each side is longer than a phrase or an n-gram, and short enough for the glossary.
SECRET = "Wir kaufen Zorblax im März gegen bares Geld.", "We buy Zorblax in March for ready money."


@pytest.fixture
def corpus(tmp_path):
    for language, secret, heading in zip(("de", "en"), SECRET, ("Neue Ansicht", "New View"), strict=True):
        text = (TINY / f"corpus.{language}").read_text(encoding="utf-8")
        (tmp_path / f"corpus.{language}").write_text(f"{text}{secret}\n<p>{secret}</p>\n{heading}\n", encoding="utf-8")
        (tmp_path / f"tune.{language}").write_text(f"{secret}\n", encoding="utf-8")
    return tmp_path / "corpus"


def letters(data):
    """Neither case, nor tokenizing, nor JSON's escape of the umlaut hides a sentence."""
    return re.sub(rb"\\u....|[^a-z]", b"", data.lower())


def files_with_the_secret(folder):
    def content(name):
        data = (folder / name).read_bytes()
        return letters(gzip.decompress(data) if name.endswith(".gz") else data)

    return {name for name in files_in(folder) if any(letters(side.encode()) in content(name) for side in SECRET)}


def train(command, corpus, *flags):
    folder = corpus.with_name("trained")
    assert run(command, corpus, "de", "en", "-o", folder, "--threads", 1, "--force", *flags) == 0
    return folder


@pytest.mark.parametrize(
    ("command", "copies"),
    [
        ("train", {"memory.sqlite", "placement/corpus.txt.gz", "placement/glossary.json"}),
        ("train-transfer", {"corpus.txt.gz", "glossary.json"}),
    ],
)
def test_training_again_without_memory_removes_every_copy(corpus, command, copies):
    assert files_with_the_secret(train(command, corpus)) >= copies
    folder = train(command, corpus, "--no-memory")
    assert files_with_the_secret(folder) == set()
    assert not folder.with_name("trained.partial").exists()
    (glossary,) = folder.rglob("glossary.json")
    assert json.loads(glossary.read_bytes())["Neue Ansicht"][0] == "New View"
    assert mtrain_markup.Tagger(folder).transfer("das <b>haus</b>", "the house").text == "the <b>house</b>"


@pytest.mark.parametrize("backend", ["embedded", "moses"])
def test_tuning_leaves_no_copy_and_no_log(corpus, backend):
    if backend == "moses":
        skip_without(*programs.TRAINING)
    work = corpus.with_name("work")
    work.mkdir()
    flags = "--backend", backend, "--tune", corpus.with_name("tune"), "--temp-dir", work, "--memory", 100
    folder = train("train", corpus, "--no-memory", "--casing", "recasing", *flags)
    assert files_with_the_secret(folder) == set()
    assert not (folder / "logs").exists() and not any(work.iterdir())


def test_fast_align_is_told_that_it_has_no_corpus(corpus, caplog):
    assert list(read_corpus(train("train-transfer", corpus, "--no-memory"))) == []
    assert "fast_align learns from the input alone" in caplog.text
