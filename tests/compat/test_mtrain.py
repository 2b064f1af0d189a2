"""mtrain's command lines."""

import json
import os
import sys

import pytest

from mtrain_markup.cli.main import main
from mtrain_markup.compat.mtrain import Rewriter
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from tests.engines.phrase_based.moses.support import TINY
from tests.support import ROOT, SAMPLE

SOURCE = "Öffnen Sie die <B>Datei</B>."


@pytest.fixture
def call(capfd, monkeypatch, tmp_path_factory):
    def command(*arguments, text=""):
        path = tmp_path_factory.mktemp("input") / "text"
        path.write_text(text, encoding="utf-8")
        with path.open() as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            return main(list(map(str, arguments))), *capfd.readouterr()

    return command


@pytest.mark.parametrize("name", ["prepare", "restore", "mtrain", "mtrans"])
def test_launchers_are_executable(name):
    assert os.access(ROOT / "wrappers" / name, os.X_OK)


def test_a_full_command_line_trains_tunes_and_scores(no_programs, call, tmp_path):
    (tmp_path / "temp").mkdir()
    engine = tmp_path / "out"
    status, table, messages = call(
        *("mtrain", SAMPLE, "de", "en", "-o", engine, "-t", "10", "-e", "20", "-c", "recasing", "-n", "3"),
        *("--masking", "identity", "--min_tokens", "2", "--max_tokens", "50", "--threads", "1", "--logging", "INFO"),
        *("--temp_dir", tmp_path / "temp", "--keep_uncompressed_models", "--eval_lowercase", "--eval_tool", "multeval"),
    )
    assert status == 0 and "the embedded back end trains" in messages
    manifest = json.loads((engine / "engine.json").read_text())
    expected = {"strategy": "identity-masking", "casing": "recasing", "order": 3, "min_tokens": 2, "max_tokens": 50}
    assert manifest["options"].items() >= expected.items()
    assert manifest["corpus"]["pairs"] + sum(manifest["corpus"]["dropped"].values()) == 570
    assert not any((tmp_path / "temp").iterdir())
    source, reference, hypothesis = (
        engine / "evaluation" / name for name in ("source.de", "reference.en", "hypothesis.en")
    )
    assert all(
        parse(line).text.islower() for line in hypothesis.read_text(encoding="utf-8").splitlines() if "%" not in line
    )
    scored = call(
        "evaluate", "--source", source, "--reference", reference, "--hypothesis", hypothesis, "--langs", "de", "en"
    )
    assert scored[1] == table and "BLEU" in table
    assert call("mtrans", engine, "--xml_input", "mask", text=SOURCE)[1] == "Open the <B>file</B>.\n"


def test_the_current_folder_is_the_default_and_keeps_its_files(no_programs, call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "dev.de").write_text("das haus @-@ buch ist klein .\n")
    (tmp_path / "dev.en").write_text("the house @-@ book is small .\n")
    line = ["mtrain", TINY / "corpus", "de", "en", "-t", "dev", "-e", "dev", "--logging", "ERROR"]
    assert call(*line)[::2] == (0, "")
    assert (tmp_path / "notes").read_text() == "mine"
    assert call("mtrans", ".", text="das haus")[1] == "the house\n"
    assert "--force" in call(*line)[2]


@pytest.mark.parametrize(
    ("flags", "strategy"),
    [
        ("--xml_input strip-reinsert", "hybrid-reinsertion"),
        ("--xml_input mask", "alignment-masking"),
        ("--xml_input strip --masking identity", "strip"),
        ("--xml_input pass-through", "pass-through"),
        ("--masking alignment", "alignment-masking"),
    ],
)
def test_a_dry_run_states_the_plan_and_writes_nothing(stand_ins, call, tmp_path, flags, strategy):
    status, plan, _ = call("mtrain", SAMPLE, "de", "en", "-o", tmp_path / "e", "-t", "50", "--dry_run", *flags.split())
    assert status == 0 and f"moses back end, {strategy} and truecasing: 550 pairs for training, 50 for tuning" in plan
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


@pytest.mark.parametrize("keep", [[], ["--keep_uncompressed_models"]])
def test_text_tables_are_kept_only_on_request(stand_ins, call, tmp_path, keep):
    for program in ("fast_align", "atools"):
        stand_ins.write(program, "sed 's/.*/0-0/' corpus")
    assert call("mtrain", TINY / "corpus", "de", "en", "-o", tmp_path / "e", *keep)[0] == 0
    assert (tmp_path / "e" / "model" / "phrase-table.gz").exists() == bool(keep)
    stand_ins.remove("moses")
    status, output, messages = call("mtrans", tmp_path / "e", text="das haus")
    assert (status, output) == ((0, "the house\n") if keep else (1, ""))
    assert "not found" in messages


@pytest.mark.parametrize(
    "line", ["mtrain c de en --backend nematus", "mtrain c de en --bpe_ops=500", "mtrans e --device_trans cuda0"]
)
def test_nematus_flags_are_refused(call, line):
    status, _, message = call(*line.split())
    assert status == 2 and "Nematus back end, which is not supported" in message


@pytest.mark.parametrize(
    ("flags", "text", "expected"),
    [
        ("--xml_input strip-reinsert", SOURCE, "Open the <B>file</B>."),
        ("--xml_input strip", SOURCE, "Open the file."),
        ("-l", SOURCE, "open the <B>file</B>."),
        ("--skip_detokenize", SOURCE, "Open the <B> file </B> ."),
        ("--skip_preprocess", "öffnen Sie die <B> Datei </B> .", "Open the <B>file</B>."),
        ("--skip_preprocess", "die Datei, DATEI", "the Datei, DATEI"),
    ],
)
def test_mtrans(call, sample_engine, flags, text, expected):
    assert call("mtrans", sample_engine, *flags.split(), text=text)[:2] == (0, f"{expected}\n")


def test_an_engine_of_mtrain_itself_is_pointed_to_translate(call, tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "moses.ini").touch()
    assert f"translate {tmp_path / 'engine' / 'moses.ini'} --langs" in call("mtrans", tmp_path)[2]


def test_rewriting_spares_tags_and_protected_text():
    segment = parse('An <a href="X y">E-Mail</a> &amp; <b>İ</b><i>t</i>, https://example.org/A %S.')
    lowered = Rewriter("en", Protection(), lowercase=True, tokenize=False)(segment)
    assert lowered == 'an <a href="X y">e-mail</a> &amp; <b>i̇</b><i>t</i>, https://example.org/A %S.'
    spaced = Rewriter("en", Protection(), lowercase=False, tokenize=True)(segment)
    assert spaced == 'An <a href="X y"> E @-@ Mail </a> &amp; <b> İ </b> <i> t </i> , https://example.org/A %S .'
