import json
import shutil

import pytest

from mtrain_markup.external import programs
from tests.faults.commands import contents, run

SOURCES = "Öffnen Sie die <b>Datei</b>.\n\nohne Tags\n"
PLAIN = "Open the file.\n\n without  tags \n"
TAGGED = "Open the <b>file</b>.\n\n without  tags \n"


@pytest.fixture
def transfer(tmp_path):
    def call(*flags, sources=SOURCES, translations=PLAIN):
        (tmp_path / "in.de").write_text(sources, "utf-8")
        (tmp_path / "in.en").write_text(translations, "utf-8")
        status = run("transfer", tmp_path / "in.de", tmp_path / "in.en", "-o", tmp_path / "out", *flags)
        return (tmp_path / "out").read_text("utf-8") if status == 0 else status

    return call


def test_lines_and_their_report(transfer, model, tmp_path):
    assert transfer("--langs", "de-DE", "en", "--model", model, "--report", tmp_path / "report") == TAGGED
    records = [json.loads(line) for line in (tmp_path / "report").read_text().splitlines()]
    assert [[(tag["tag"], tag["offset"]) for tag in record["tags"]] for record in records] == [
        [("<b>", 9), ("</b>", 13)],
        [],
        [],
    ]


def test_an_engine_serves_as_a_model(transfer, sample_engine):
    assert transfer("--model", sample_engine) == TAGGED


@pytest.mark.skipif(bool(programs.missing(programs.ALIGNING)), reason="fast_align is not installed")
@pytest.mark.parametrize("method", ["perfect-match", "learned"])
def test_fast_align_learns_from_the_models_corpus(transfer, model, method):
    assert transfer("--model", model, "--aligner", "fast-align", "--method", method) == TAGGED


def test_a_file_of_links_counts_words_or_the_given_tokens(transfer, tmp_path):
    (tmp_path / "links").write_text("3-0\n\n\n")
    assert transfer("--aligner", tmp_path / "links").startswith("<b>Open</b> the file.\n")
    (tmp_path / "links").write_text("0-0 1-1\n")
    (tmp_path / "tokens").write_text("file name ||| datei@@ name\n")
    flags = "--aligner", tmp_path / "links", "--aligned-text", tmp_path / "tokens"
    assert transfer(*flags, sources="<b>file</b> name\n", translations="Dateiname\n") == "<b>Datei</b>name\n"


@pytest.mark.parametrize(
    ("flags", "translations", "message"),
    [
        ((), "Open the file.\n", "line 2 has no counterpart"),
        ((), "Open the file.\n\n<i>no</i> tags\n", "Line 3 of"),
        ((), "Open the <b>file.\n\nno tags\n", "'mtrain-markup repair'"),
        (("--langs", "en", "de"), PLAIN, "from de to en, not from en to de"),
        (("--aligner", "giza"), PLAIN, "no aligner or file"),
    ],
)
def test_a_mistake_gets_one_message(transfer, model, capsys, flags, translations, message):
    assert transfer("--model", model, *flags, translations=translations) == 2
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1


def test_tags_in_the_translation_can_be_stripped(transfer, model):
    assert transfer("--model", model, "--strip-tags", translations=PLAIN.replace("Open", "<b>Open</b>")) == TAGGED


def test_stripping_keeps_apart_the_words_that_only_a_tag_did(transfer, sample_engine):
    lines = {"sources": "Datei öffnen<br/>Fenster schließen\nDatei öffnen\n"}
    lines["translations"] = "Open file<br/>Close window\n<p>Open</p><p>file</p>\n"
    assert transfer("--model", sample_engine, "--strip-tags", **lines) == "Open file<br/>Close window\nOpen file\n"


def test_a_memory_gets_the_tags_that_it_lacks(tmp_path, model):
    memory = (
        '<tmx version="1.4"><header srclang="de"/><body><tu><tuv xml:lang="de"><seg>Öffnen Sie die '
        '<bpt i="1">&lt;b></bpt>Datei<ept i="1">&lt;/b></ept>.</seg></tuv>'
        '<tuv xml:lang="en"><seg>{}</seg></tuv></tu></body></tmx>'
    )
    (tmp_path / "in.tmx").write_text(memory.format("Open the file."), "utf-8")
    assert run("transfer", tmp_path / "in.tmx", "--model", model, "-o", tmp_path / "out.tmx") == 0
    tagged = 'Open the <bpt i="1">&lt;b></bpt>file<ept i="1">&lt;/b></ept>.'
    assert (tmp_path / "out.tmx").read_text("utf-8") == memory.format(tagged)


def test_the_same_seed_gives_the_same_model_on_any_number_of_threads(tmp_path, model):
    assert run("train-transfer", model.parent / "train", "de", "en", "-o", tmp_path / "again", "--threads", 2) == 0
    assert contents(tmp_path / "again") == contents(model)


def test_with_few_tagged_pairs_training_says_so_and_the_built_in_ranker_serves(
    tmp_path, transfer, sample_pairs, capsys
):
    untagged = [pair for pair in sample_pairs if "<" not in pair[0]]
    for side, language in enumerate(("de", "en")):
        (tmp_path / f"few.{language}").write_text(
            "".join(f"{pair[side]}\n" for pair in untagged + sample_pairs[:40]), "utf-8"
        )
    assert run("train-transfer", tmp_path / "few", "de", "en", "-o", tmp_path / "model") == 0
    assert "only teaches which words" in capsys.readouterr().err
    assert transfer("--model", tmp_path / "model") == TAGGED
    assert not (tmp_path / "model/ranker.npz").exists()


def test_no_file_of_a_model_can_be_cut_short_unnoticed(tmp_path, transfer, model, capsys):
    for path, content in contents(shutil.copytree(model, tmp_path / "model")).items():
        (tmp_path / "model" / path).write_bytes(content[: len(content) // 2])
        assert transfer("--model", tmp_path / "model") == 1
        assert "train the model again" in capsys.readouterr().err
        (tmp_path / "model" / path).write_bytes(content)


def test_a_newer_model_asks_for_an_upgrade(tmp_path, transfer, model, capsys):
    manifest = shutil.copytree(model, tmp_path / "model") / "transfer.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    assert transfer("--model", tmp_path / "model") == 1
    assert "Upgrade" in capsys.readouterr().err
