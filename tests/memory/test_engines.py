"""A memory with each kind of engine, from the command line."""

import json
import shutil

import pytest

import mtrain_markup
from tests.faults.commands import run
from tests.formats.documents import saved
from tests.memory.support import corpus
from tests.released import unpacked
from tests.support import SAMPLE

LANGUAGES = "de", "en"
CORRECTION = "Öffnen Sie das <b>Bild</b>.", "Bring up the <b>picture</b>."
TRAIN = "de", "en", "--strategy", "hybrid-reinsertion", "--threads", 1


def translated(folder, engine, *arguments, lines=CORRECTION[:1]):
    files = "-i", saved(folder, "".join(f"{line}\n" for line in lines), "in"), "-o", folder / "out"
    assert run("translate", engine, *files, "--report", folder / "report", *arguments) == 0
    return [json.loads(line) for line in (folder / "report").read_bytes().splitlines()]


@pytest.fixture
def correction(tmp_path):
    return corpus(tmp_path, CORRECTION, languages=LANGUAGES)


def test_train_keeps_its_whole_corpus_and_what_was_remembered(tmp_path, correction):
    engine = tmp_path / "engine"
    assert run("train", SAMPLE, *TRAIN, "-o", engine, "--max-tokens", 6) == 0
    pairs = dict(
        zip(*(SAMPLE.with_suffix(f".{code}").read_text("utf-8").splitlines() for code in LANGUAGES), strict=True)
    )
    records = translated(tmp_path, engine, lines=pairs)
    assert [(each["target"], each["origin"], each["score"]) for each in records] == [
        (target, "memory", 100) for target in pairs.values()
    ]
    assert run("remember", engine, correction) == 0
    assert translated(tmp_path, engine, "--no-memory")[0]["origin"] == "engine"
    assert run("train", SAMPLE, *TRAIN, "-o", engine, "--force", "--no-memory") == 0
    records = translated(tmp_path, engine, lines=[CORRECTION[0], next(iter(pairs))])
    assert [each["origin"] for each in records] == ["memory", "engine"]
    assert records[0]["target"] == CORRECTION[1]


def test_an_open_engine_sees_its_first_memory_at_once(tmp_path, sample_engine, correction):
    engine = shutil.copytree(sample_engine, tmp_path / "engine")
    with mtrain_markup.load(engine) as translator:
        assert translator.translate(CORRECTION[0]).origin == "engine"
        mtrain_markup.remember(engine, correction)
        assert translator.translate(CORRECTION[0]).text == CORRECTION[1]


@pytest.mark.parametrize(("archive", "name"), [("format-1", "engine"), ("format-1-casings", "recasing")])
def test_a_released_engine_can_be_given_a_memory_and_terms(tmp_path, correction, archive, name):
    engine = unpacked(archive, tmp_path) / name
    assert run("remember", engine, correction) == 0
    lines = [CORRECTION[0], "<i>Öffnen Sie das Bild.</i>", "Der Ordner ist groß."]
    records = translated(tmp_path, engine, "--terms", saved(tmp_path, "Ordner;iBinder", "terms.csv"), lines=lines)
    assert [each["target"] for each in records] == [
        CORRECTION[1],
        "<i>Bring up the picture.</i>",
        "The iBinder is large.",
    ]


@pytest.mark.neural
def test_a_released_model_of_format_2_places_the_tags_of_a_match(tmp_path, correction):
    model = unpacked("format-2", tmp_path) / "learned"
    with mtrain_markup.load(list, languages=LANGUAGES, model=model, memories=correction) as translator:
        result = translator.translate("Öffnen Sie das <b>Bild</b>.<br/>")
    assert (result.text, result.origin) == ("Bring up the <b>picture</b>.<br/>", "memory")


@pytest.mark.parametrize("kind", ["workers", "moses.ini", pytest.param("command", marks=pytest.mark.posix)])
def test_a_memory_for_one_run_with_its_report_and_summary(tmp_path, sample_engine, correction, capsys, kind):
    engine = {
        "workers": [sample_engine, "--threads", 2],
        "moses.ini": [sample_engine / "model" / "moses.ini", "--langs", *LANGUAGES, "--backend", "embedded"],
        "command": ["command:cat", "--langs", *LANGUAGES],
    }[kind]
    lines = ["Öffnen Sie das neue Bild.", CORRECTION[0], "Öffnen Sie das <i>Bild</i>.", "Fenster"]
    records = translated(tmp_path, *engine, "--memory", correction, lines=lines)
    assert [(each["origin"], each.get("score")) for each in records] == [
        ("engine", None),
        ("memory", 100),
        ("memory", 99),
        ("engine", None),
    ]
    assert records[0]["near_matches"] == [{"source": CORRECTION[0], "target": CORRECTION[1], "score": 80}]
    assert "From the memory: 2, of which 1 exact and 1 adapted." in capsys.readouterr().err
    assert not list(sample_engine.glob("*.sqlite"))


def test_a_correction_wins_over_a_named_memory_and_says_so(tmp_path, sample_engine, correction):
    engine = shutil.copytree(sample_engine, tmp_path / "engine")
    mtrain_markup.remember(engine, correction)
    older = ('Öffnen Sie das <g id="1">Bild</g>.', 'Open the <g id="1">image</g>.'), ("Weiter", "Next")
    client = corpus(tmp_path, *older, name="client", languages=LANGUAGES)
    with mtrain_markup.load(engine, memories=client) as translator:
        corrected, other = translator.translate_all([CORRECTION[0], "Weiter"])
    assert (corrected.text, other.text, other.problems) == (CORRECTION[1], "Next", ())
    assert [(each.kind, each.message) for each in corrected.problems] == [
        ("ambiguous", f"this is from {engine / 'remembered.sqlite'}; {client} has '{older[0][1]}'")
    ]
