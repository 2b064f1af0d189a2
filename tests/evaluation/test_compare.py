import json
import shutil

import pytest

from mtrain_markup.cli.main import main
from mtrain_markup.engines.phrase_based.strategies import DEFAULT_STRATEGY, STRATEGIES
from mtrain_markup.evaluation.comparison import COMPARED
from mtrain_markup.evaluation.scores import score
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.workflows import compare as workflow
from tests.support import SAMPLE


def results_of(folder):
    return json.loads((folder / "results.json").read_bytes())


def lines(path):
    return path.read_bytes().decode().splitlines()


def test_results_are_the_scores_of_the_written_outputs(comparison_folder):
    strategies = results_of(comparison_folder)["strategies"]
    assert list(strategies) == list(STRATEGIES)
    test = lines(comparison_folder / "test.de"), lines(comparison_folder / "test.en")
    for row in strategies["pass-through"], strategies["segmentation-reinsertion"]:
        scores = score(*test, lines(comparison_folder / row["output"]))
        assert {name: row[name] for name in COMPARED} == {name: scores[name] for name in COMPARED}
        assert row["intervals"]["bleu"][0] < row["bleu"] < row["intervals"]["bleu"][1]
    hybrid = strategies["hybrid-reinsertion"]
    assert (hybrid["tags_kept"], strategies["strip"]["tags_kept"]) == (100, 0)
    assert hybrid["p_values"]["span_match"]["segmentation-reinsertion"] < 0.01


def test_one_engine_serves_every_strategy_without_masks(comparison_folder):
    engines = {path.name for path in (comparison_folder / "engines").iterdir()}
    assert engines == {DEFAULT_STRATEGY, "identity-masking", "alignment-masking"}
    assert workflow.plan_engines(["strip", "strip"]) == {"hybrid-reinsertion": ["strip"]}


def test_the_split_is_seeded_and_loses_nothing():
    corpus = open_corpus(SAMPLE, "de", "en")

    def parts(tune, seed):
        split = workflow.split_corpus(corpus, 50, tune, seed)
        return [[source.render() for source, _ in part.pairs()] for part in vars(split).values() if part]

    training, tuning, test = parts(30, 1)
    assert (len(tuning), len(test)) == (30, 50)
    assert sorted(training + tuning + test) == sorted(source.render() for source, _ in corpus.pairs())
    assert test == parts(None, 1)[-1] != parts(30, 2)[-1]


def test_an_interrupted_comparison_resumes(comparison_folder, compare_command, tmp_path, monkeypatch):
    chosen = ["strip", "hybrid-reinsertion", "identity-masking"]
    command = [*compare_command, "-o", str(tmp_path), "--strategies", *chosen]
    done, load, train_on = [], workflow.load, workflow.train_on

    def interrupted_load(engine, strategy, **options):
        done.append(strategy)
        if len(done) == 3:
            raise KeyboardInterrupt
        return load(engine, strategy=strategy, **options)

    monkeypatch.setattr(workflow, "load", interrupted_load)
    monkeypatch.setattr(workflow, "train_on", lambda *arguments: (done.append("train"), train_on(*arguments)))
    assert main(command) == 130
    assert not (tmp_path / "results.json").exists()
    assert main(command) == 0
    assert done == ["train", "strip", "hybrid-reinsertion", "hybrid-reinsertion", "train", "identity-masking"]
    for name in chosen:
        assert lines(tmp_path / "outputs" / f"{name}.en") == lines(comparison_folder / "outputs" / f"{name}.en")


def test_raw_placement_reuses_the_engines_but_not_the_outputs(
    comparison_folder, compare_command, tmp_path, monkeypatch
):
    folder = shutil.copytree(comparison_folder, tmp_path / "moved")
    monkeypatch.delattr(workflow, "train_on")
    assert main([*compare_command, "-o", str(folder), "--no-repair", "--strategies", "alignment-masking"]) == 0
    results = results_of(folder)
    assert results["strategies"]["alignment-masking"]["output"] == "outputs-no-repair/alignment-masking.en"
    assert results["repair"] is False


def test_another_comparison_is_replaced_only_by_force(comparison_folder, compare_command, tmp_path, capsys):
    folder = shutil.copytree(comparison_folder, tmp_path / "comparison")
    (folder / "sheet.csv").write_text("grades")
    command = [*compare_command, "-o", str(folder), "--seed", "2", "--strategies", "strip"]
    assert main(command) == 2
    assert "differs in: seed, training set, test set" in capsys.readouterr().err
    assert results_of(folder)["seed"] == 1
    assert main([*command, "--force"]) == 0
    assert [path.name for path in (folder / "outputs").iterdir()] == ["strip.en"]
    assert (results_of(folder)["seed"], (folder / "sheet.csv").read_text()) == (2, "grades")


@pytest.mark.parametrize("name", ["notes.txt", "setup.json"])
def test_a_folder_of_other_files_is_left_alone(compare_command, tmp_path, capsys, name):
    (tmp_path / name).write_text("{}")
    assert main([*compare_command, "-o", str(tmp_path), "--force"]) == 2
    assert "new or empty folder" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "{}")]


def test_a_test_set_without_tags_is_refused_before_training(tmp_path, capsys):
    (tmp_path / "plain.de").write_text("Hallo\n")
    (tmp_path / "plain.en").write_text("Hello\n")
    assert main(["compare", str(SAMPLE), "de", "en", "--test", str(tmp_path / "plain"), "-o", str(tmp_path / "o")]) == 2
    assert "mtrain-markup inject" in capsys.readouterr().err
    assert not (tmp_path / "o").exists()


def test_a_tmx_test_set_keeps_its_native_code_out_of_the_text(tmp_path):
    pairs = [
        ("Speichern Sie\ndie <ph>{1}</ph>Datei.", "Save\nthe <ph>{1}</ph>file."),
        ("<hi>" * 201 + "</hi>" * 201, "a"),
    ]
    units = "".join(
        f'<tu><tuv xml:lang="de"><seg>x {de}</seg></tuv><tuv xml:lang="en"><seg>x {en}</seg></tuv></tu>'
        for de, en in pairs
    )
    (tmp_path / "test.tmx").write_text(f'<tmx version="1.4"><header srclang="de"/><body>{units}</body></tmx>')
    command = ["compare", str(SAMPLE), "de", "en", "--test", str(tmp_path / "test.tmx"), "-o", str(tmp_path / "o")]
    assert main([*command, "--strategies", "hybrid-reinsertion"]) == 0
    results = results_of(tmp_path / "o")
    assert len(lines(tmp_path / "o" / "test.de")) == 2
    assert results["breakdown"]["kind"] == {"self-closing": {"elements": 1, "in_place": {"hybrid-reinsertion": 100}}}
    assert results["strategies"]["hybrid-reinsertion"]["failed_segments"] == 1
    assert lines(tmp_path / "o" / "outputs" / "hybrid-reinsertion.failures")[0].startswith("line 2: tags nest deeper")
