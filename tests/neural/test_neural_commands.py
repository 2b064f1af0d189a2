import json
import subprocess
import sys

import pytest

from mtrain_markup.cli.main import main
from tests.support import ROOT

RUN = "import sys; {}; from mtrain_markup.cli.main import main; status = main(sys.argv[1:]); {}; sys.exit(status)"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "in.de").write_text("Öffnen Sie die <b>Datei</b>.\nOhne Tags.\n", "utf-8")
    (tmp_path / "in.en").write_text("Open the file.\nWithout tags.\n")
    return [str(tmp_path / "in.de"), str(tmp_path / "in.en")]


def run(arguments, before="pass", after="pass"):
    command = [sys.executable, "-c", RUN.format(before, after), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=False)


def test_the_base_install_never_imports_the_extra(files, corpus, tmp_path):
    check = "assert not {'torch', 'transformers', 'safetensors', 'onnxruntime'} & set(sys.modules)"
    training = ["train-transfer", corpus, "de", "en", "--method", "min-max", "-o", tmp_path / "model"]
    for arguments in (training, ["transfer", *files, "--model", tmp_path / "model"], ["doctor"]):
        done = run(arguments, after=check)
        assert done.returncode == 0, done.stderr


def test_without_the_extra_a_message_names_the_command_that_installs_it(files, corpus, untaught_model, tmp_path):
    for arguments in (
        ["transfer", *files, "--model", untaught_model],
        ["train-transfer", corpus, "de", "en", "--method", "seq2seq", "-o", tmp_path / "model"],
    ):
        done = run(arguments, before="sys.modules['torch'] = None")
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert "pip install '.[neural]'" in done.stderr
    assert not list(tmp_path.glob("model*"))


def test_the_aligner_needs_only_its_own_extra(files, neural_model):
    arguments, no_torch = ["transfer", *files, "--model", neural_model], "sys.modules['torch'] = None"
    done = run(arguments, before=no_torch + "; sys.modules['transformers'] = sys.modules['safetensors'] = None")
    assert (done.returncode, done.stdout.count("<b>")) == (0, 1), done.stderr
    done = run(arguments, before=no_torch + "; sys.modules['onnxruntime'] = None")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "pip install '.[aligner]'" in done.stderr


def test_a_file_of_links_needs_no_encoder_even_if_the_model_has_one(files, neural_model, tmp_path):
    (tmp_path / "links").write_text("0-0 2-1 3-2\n0-0\n")
    options = ["--model", neural_model, "--method", "min-max", "--aligner", tmp_path / "links"]
    done = run(["transfer", *files, *options], before="sys.modules['torch'] = None")
    assert done.stdout.startswith("Open the <b>file</b>."), done.stderr


def test_a_fallback_is_counted_and_reported(files, untaught_model, tmp_path, capsys):
    report = tmp_path / "report.jsonl"
    assert main(["transfer", *files, "--model", str(untaught_model), "--report", str(report)]) == 0
    output, messages = capsys.readouterr()
    assert output == "Open the <b>file</b>.\nWithout tags.\n"
    assert "fell back on the alignment in 1 of 1 tagged segments" in messages
    assert [json.loads(line).get("fell_back") for line in report.read_text().splitlines()] == [True, None]


def test_both_networks_train_and_serve_together_on_two_threads(files, corpus, bert, t5, tmp_path):
    options = ["--method", "seq2seq", "--pretrained", t5, "--aligner", "neural", "--encoder", bert, "--fine-tune"]
    done = run(["train-transfer", corpus, "de", "en", *options, "--steps", 2, "--threads", 2, "-o", tmp_path / "model"])
    assert done.returncode == 0, done.stderr
    assert all(line.endswith(("...", " s.")) for line in done.stderr.splitlines()[:-1]), "a library is chattering"
    done = run(["transfer", *files, "--model", tmp_path / "model", "--search", "constrained", "--threads", 2])
    assert done.stdout.replace("<b>", "").replace("</b>", "") == "Open the file.\nWithout tags.\n" != done.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method seq2seq", "train-transfer --method seq2seq"),
        ("--model {model} --method seq2seq", "train-transfer --method seq2seq"),
        ("--search constrained", "--search is for --method seq2seq"),
        ("--encoder xlm-roberta-base", "are for --aligner neural"),
        ("--model {neural_model} --aligner in-process", "its own encoder"),
        ("--model {neural_model} --encoder-layers 1", "its own encoder"),
    ],
)
def test_transfer_refuses_options_that_do_not_go_together(
    files, model, untaught_model, neural_model, options, message, capsys
):
    folders = {"model": model, "untaught_model": untaught_model, "neural_model": neural_model}
    assert main(["transfer", *files, *(word.format(**folders) for word in options.split())]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--fine-tune", "for --aligner neural"),
        ("--pretrained t5-small", "for --method seq2seq"),
        ("--minutes 5", "for fine-tuning"),
        ("--method seq2seq --minutes 0", "more than 0"),
        ("--method seq2seq --minutes nan", "more than 0"),
    ],
)
def test_training_refuses_options_that_do_not_go_together(corpus, tmp_path, options, message, capsys):
    assert main(["train-transfer", str(corpus), "de", "en", "-o", str(tmp_path / "model"), *options.split()]) == 2
    assert message in capsys.readouterr().err
