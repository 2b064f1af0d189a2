"""--syntax reaches the place where each command reads its segments."""

import json

import pytest

import mtrain_markup
from tests.faults.commands import run, start
from tests.formats.documents import saved, targets, unit1, xliff1
from tests.support import SAMPLE

MARKDOWN = "--syntax", "markdown"


@pytest.fixture
def corpus(tmp_path):
    """Its only markup is Markdown."""
    for language, line in (("de", "Öffnen Sie die **Datei** {}."), ("en", "Open the **file** {}.")):
        saved(tmp_path, "".join(line.format(number) + "\n" for number in range(40)), f"corpus.{language}")
    return tmp_path / "corpus"


@pytest.mark.parametrize("is_bare", [False, True])
@pytest.mark.parametrize("text", ["die **Datei**\n", xliff1(unit1("die **Datei**"))], ids=["lines", "xliff"])
def test_translate(tmp_path, sample_engine, text, is_bare):
    bare = sample_engine / "model" / "moses.ini", "--langs", "de", "en", "--backend", "embedded"
    files = "-i", saved(tmp_path, text, "in"), "-o", tmp_path / "out", "--report", tmp_path / "report"
    assert run("translate", *(bare if is_bare else [sample_engine]), *files, *MARKDOWN) == 0
    assert [tag["tag"] for tag in json.loads((tmp_path / "report").read_bytes())["tags"]] == ["**", "**"]


def test_train_transfer_and_transfer(tmp_path, corpus, capsys):
    model = tmp_path / "model"
    assert run("train-transfer", corpus, "de", "en", "-o", model, "--threads", 1, *MARKDOWN) == 0
    assert "40 of them tagged" in capsys.readouterr().err
    document = saved(tmp_path, xliff1(unit1("Öffnen Sie die **Datei** 7.", "<target>Open the file 7.</target>")))
    assert run("transfer", document, "-o", document, "--model", model, "--threads", 1, *MARKDOWN) == 0
    assert targets(document.read_text(encoding="utf-8")) == ["Open the **file** 7."]


def test_train_masks_the_marks(tmp_path, corpus):
    engine = tmp_path / "engine"
    assert (
        run("train", corpus, "de", "en", "-o", engine, "--strategy", "identity-masking", "--threads", 1, *MARKDOWN) == 0
    )
    with mtrain_markup.load(engine) as translator:
        assert translator.translate("Öffnen Sie die <b>Datei</b> 7.").text == "Open the <b>file</b> 7."


def test_compare_and_evaluate(tmp_path, corpus, capsys):
    folder = tmp_path / "comparison"
    flags = "--test", 5, "--strategies", "hybrid-reinsertion", "--threads", 1
    assert run("compare", corpus, "de", "en", "-o", folder, *flags, *MARKDOWN) == 0
    assert json.loads((folder / "results.json").read_bytes())["strategies"]["hybrid-reinsertion"]["tags_kept"] == 100
    capsys.readouterr()
    assert run("evaluate", "--source", folder / "test.de", "--hypothesis", folder / "test.en", "--json", *MARKDOWN) == 0
    assert json.loads(capsys.readouterr().out)["tagged_segments"] == 5


def test_restore_reads_as_prepare_did(tmp_path):
    def piped(text, *arguments):
        return [stream.decode() for stream in start(*arguments).communicate(text.encode())]

    record, translation = tmp_path / "tags.jsonl", "the |0-0| file |1-1| ||| 0-0 1-1\n"
    assert piped("die **Datei**\n", "prepare", "--langs", "de", "en", "--save", record, *MARKDOWN)[0] == "die Datei\n"
    assert piped(translation, "restore", record)[0] == "the **file**\n"
    assert "without --syntax accelerators" in piped(translation, "restore", record, "--syntax", "accelerators")[1]


@pytest.mark.parametrize("train", [mtrain_markup.train, mtrain_markup.train_transfer])
def test_an_unknown_syntax_is_refused(tmp_path, train):
    with pytest.raises(mtrain_markup.InputError, match="no syntax 'rtf'"):
        train(SAMPLE, "de", "en", tmp_path / "out", syntaxes=["rtf"])
