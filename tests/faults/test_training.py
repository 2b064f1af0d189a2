import errno
import shutil

import pytest

from mtrain_markup import InputError
from mtrain_markup.engines.phrase_based.embedded.backend import EmbeddedBackend
from mtrain_markup.workflows.training.stage import staged
from tests.faults.commands import contents, file_size_limit, run, start
from tests.support import SAMPLE


def training(output, *more):
    return "train", SAMPLE, "de", "en", "-o", output, "--threads", 1, "--no-memory", *more


def signal_after(method, name):
    """The signal comes once the step's files are there, but before the step counts as finished."""
    return (
        "from mtrain_markup.engines.phrase_based.embedded.backend import EmbeddedBackend as B\n"
        f"B.{method} = lambda *arguments, run=B.{method}: (run(*arguments), os.kill(os.getpid(), signal.{name}))"
    )


@pytest.mark.parametrize(
    ("method", "name", "status", "last_finished"),
    [
        ("align", "SIGKILL", -9, "casing"),
        ("assemble", "SIGKILL", -9, "phrase tables"),
        ("build_tables", "SIGINT", 130, "language model"),
        ("build_language_model", "SIGTERM", 143, "word alignment"),
    ],
)
@pytest.mark.posix
def test_stopped_training_resumes_and_gives_the_same_engine(
    tmp_path, sample_engine, capsys, method, name, status, last_finished
):
    engine = tmp_path / "engine"
    process = start(*training(engine), before=signal_after(method, name))
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == status
    assert not engine.exists()
    assert run(*training(engine)) == 0
    log = capsys.readouterr().err
    assert f"{last_finished}.\n" in log and "Cleaning" not in log
    assert contents(engine) == contents(sample_engine)
    assert list(tmp_path.iterdir()) == [engine]


@pytest.mark.posix
def test_a_full_disk_ends_training_cleanly_and_it_resumes(tmp_path, sample_engine):
    engine = tmp_path / "engine"
    process = start(*training(engine), before=file_size_limit(100_000))
    last_line = process.communicate()[1].decode().splitlines()[-1]
    assert process.returncode == 1
    assert last_line.startswith("mtrain-markup: ") and "engine.partial" in last_line
    assert run(*training(engine)) == 0
    assert contents(engine) == contents(sample_engine)


def test_an_engine_is_replaced_only_by_force_and_by_a_complete_one(tmp_path, sample_engine, monkeypatch, capsys):
    def fill_disk(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    engine = shutil.copytree(sample_engine, tmp_path / "engine")
    assert run(*training(engine, "--order", 3)) == 2
    assert "--force" in capsys.readouterr().err
    with monkeypatch.context() as patch:
        patch.setattr(EmbeddedBackend, "assemble", fill_disk)
        assert run(*training(engine, "--order", 3, "--force")) == 1
    assert "engine.partial: No space left on device" in capsys.readouterr().err
    assert contents(engine) == contents(sample_engine)
    assert run(*training(engine, "--order", 3, "--force")) == 0
    assert '"order": 3' in (engine / "engine.json").read_text()


def test_not_even_force_replaces_a_folder_that_is_no_engine(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert run(*training(tmp_path, "--force")) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_force_does_not_delete_a_corpus_that_lies_in_the_engine(tmp_path, sample_engine, capsys):
    engine = shutil.copytree(sample_engine, tmp_path / "engine")
    for language in ("de", "en"):
        shutil.copy(f"{SAMPLE}.{language}", engine)
    assert run("train", engine / "sample", "de", "en", "-o", engine, "--force") == 2
    assert "sample.de" in capsys.readouterr().err
    assert (engine / "sample.de").exists()


def interrupted(output, recipe):
    with pytest.raises(KeyboardInterrupt), staged(output, recipe) as stage:
        stage.step("first", lambda: "old")
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("recipe", "damage", "expected"),
    [
        ("same", lambda folder: None, "old"),
        ("other", lambda folder: None, "new"),
        ("same", lambda folder: (folder / "steps.json").write_text("{"), "new"),
        ("same", lambda folder: shutil.rmtree(folder / "scratch"), "new"),
    ],
)
def test_steps_are_reused_only_if_all_is_as_it_was(tmp_path, recipe, damage, expected):
    interrupted(tmp_path / "out", "same")
    damage(tmp_path / "out.partial")
    with staged(tmp_path / "out", recipe) as stage:
        assert stage.step("first", lambda: "new") == expected


def test_two_runs_cannot_write_one_engine(tmp_path):
    with staged(tmp_path / "out", 1), pytest.raises(InputError, match="Another run"), staged(tmp_path / "out", 1):
        pass
