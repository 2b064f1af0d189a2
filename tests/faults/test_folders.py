"""Only files that we wrote are ever removed, and a damaged one is named."""

import json
import shutil

import pytest

import mtrain_markup
from mtrain_markup import EngineError, InputError, system
from mtrain_markup.manifests import checksum, files_in
from mtrain_markup.workflows import comparison_folder
from mtrain_markup.workflows.training.installation import Installation
from mtrain_markup.workflows.training.ownership import own_files
from mtrain_markup.workflows.training.stage import check_output, staged
from tests.faults.commands import contents, run
from tests.released import unpacked
from tests.support import SAMPLE

NOTES = ["notes.txt", "model/lm.arpa.bak", "model/lm.binary", "placement/mine/a.txt", "evaluation/scores.json"]


def fill(folder, names, text="mine"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def build(folder, names, text):
    """What passes for an engine, without the cost of training."""
    fill(folder, names, text)
    keys = dict.fromkeys(("format_version", "package_version", "source_language", "target_language"), text)
    (folder / "engine.json").write_text(json.dumps(keys | {"sizes": {}, "files": names}))


@pytest.mark.parametrize(
    ("archive", "name", "manifest"),
    [
        ("format-1", "engine", "engine.json"),
        ("format-1-casings", "recasing", "engine.json"),
        ("format-2", "learned", "transfer.json"),
        ("format-2", "seq2seq", "transfer.json"),
    ],
)
def test_a_released_folder_is_told_from_the_notes_in_it(tmp_path, archive, name, manifest):
    folder = unpacked(archive, tmp_path) / name
    written = files_in(folder)
    fill(folder, NOTES)
    assert sorted(own_files(folder, manifest)) == written


def test_force_replaces_the_engine_around_the_notes(tmp_path, sample_engine):
    engine = shutil.copytree(sample_engine, tmp_path / "engine")
    fill(engine, NOTES)
    assert run("train", SAMPLE, "de", "en", "-o", engine, "--force", "--strategy", "strip", "--threads", 1) == 0
    assert [(engine / name).read_text() for name in NOTES] == ["mine"] * len(NOTES)
    assert sorted([*own_files(engine, "engine.json"), *NOTES]) == files_in(engine)
    assert not (engine / "placement" / "transfer.json").exists()
    assert list(tmp_path.iterdir()) == [engine]


@pytest.mark.parametrize(
    ("command", "manifest"), [("train", "engine.json"), ("mtrain", "engine.json"), ("train-transfer", "transfer.json")]
)
def test_another_programs_manifest_is_left_alone(tmp_path, capsys, command, manifest):
    fill(tmp_path, [manifest], '{"format_version": 1}')
    assert run(command, SAMPLE, "de", "en", "-o", tmp_path, "--force") == 2
    assert "another program's" in capsys.readouterr().err
    assert files_in(tmp_path) == [manifest]


def test_files_that_arrive_during_training_stay(tmp_path):
    output = tmp_path / "out"
    with staged(output, 1) as stage:
        build(stage.result, ["model/a"], "new")
        fill(output, ["model/notes"])
        fill(tmp_path / "out.partial", ["notes"])
    assert files_in(tmp_path) == ["out.partial/notes", "out/engine.json", "out/model/a", "out/model/notes"]


def test_a_file_in_the_way_stays_and_so_does_the_work(tmp_path):
    output = tmp_path / "out"
    with pytest.raises(EngineError, match="is in the way"), staged(output, 1) as stage:
        stage.step("all", lambda: build(stage.result, ["model/a"], "new"))
        build(output, ["model/a"], "mine")
    output.rename(tmp_path / "mine")
    with staged(output, 1) as stage:
        stage.step("all", pytest.fail)
    assert [(tmp_path / name / "model/a").read_text() for name in ("mine", "out")] == ["mine", "new"]


@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("moves", range(6))
def test_an_interrupted_installation_is_undone(tmp_path, monkeypatch, moves, is_killed):
    output, done, move = tmp_path / "out", [], system.move
    build(output, ["model/a", "casing/b"], "old")
    before = contents(output)

    def move_some(source, destination):
        if output in (*source.parents, *destination.parents):
            done.append(source)
            if len(done) == moves + 1:
                raise KeyboardInterrupt
        move(source, destination)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt), staged(output, 1) as stage:
        stage.step("all", lambda: build(stage.result, ["model/a", "logs/c"], "new"))
        patch.setattr(system, "move", move_some)
        if is_killed:
            patch.setattr(Installation, "undo", lambda self: None)
    check_output(output, "engine.json", force=True)
    assert contents(output) == before
    with staged(output, 1) as stage:
        stage.step("all", pytest.fail)
    assert files_in(tmp_path) == ["out/engine.json", "out/logs/c", "out/model/a"]


def test_no_unfinished_file_stays_after_a_resumed_training(tmp_path):
    with pytest.raises(KeyboardInterrupt), staged(tmp_path / "out", 1) as stage:
        stage.step("first", lambda: fill(stage.result, ["model/a", "model/b.12.part", "model/.c.0a1b2c3d.part"]))
        raise KeyboardInterrupt
    with staged(tmp_path / "out", 1):
        pass
    assert files_in(tmp_path) == ["out/model/a"]


def test_a_forced_comparison_removes_only_its_own_files(tmp_path):
    setup = {"package_version": "1", "source_language": "de", "target_language": "en", "test_set": "a"}
    comparison_folder.claim(tmp_path, setup, force=False)
    notes = ["engines/mine/a", "engines/strip/notes.txt", "outputs/deepl.en", "test.fr"]
    fill(tmp_path, [*notes, "outputs/strip.en", "outputs-no-repair/strip.failures", "results.json", "test.de"])
    build(tmp_path / "engines/strip", ["model/a"], "old")
    with pytest.raises(KeyboardInterrupt), staged(tmp_path / "engines/pass-through", 1):
        raise KeyboardInterrupt
    with pytest.raises(InputError, match=r"test\.fr is in the way"):
        comparison_folder.claim(tmp_path, setup | {"target_language": "fr"}, force=True)
    comparison_folder.claim(tmp_path, setup, force=True)
    assert files_in(tmp_path) == sorted([*notes, "setup.json"])


def zero_tail(path):
    path.write_bytes(path.read_bytes()[:-20] + bytes(20))


def test_a_zeroed_tail_is_blamed_on_its_file(tmp_path, sample_engine):
    engine = shutil.copytree(sample_engine, tmp_path / "engine")
    for name in files_in(engine):
        whole = (engine / name).read_bytes()
        (engine / name).write_bytes(whole.rstrip(b"\0")[:-20].ljust(len(whole), b"\0"))
        with pytest.raises(EngineError) as refusal:
            mtrain_markup.load(engine)
        assert str(engine / name) in str(refusal.value) and len(str(refusal.value)) < 400
        (engine / name).write_bytes(whole)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("casing/source.txt", zero_tail),
        ("placement/glossary.json", lambda path: path.write_bytes(path.read_bytes()[:-2] + b"\xff\n")),
        ("placement/subwords.model", lambda path: path.write_bytes(b"\xff" * path.stat().st_size)),
    ],
)
def test_damage_is_named_without_checksums_too(tmp_path, name, damage):
    engine = unpacked("format-1", tmp_path) / "engine"
    damage(engine / name)
    with pytest.raises(EngineError) as refusal:
        mtrain_markup.load(engine)
    assert str(refusal.value).startswith(f"{engine / name} is damaged") and "{" not in str(refusal.value)


def test_the_checksum_of_a_large_file_covers_both_ends(tmp_path):
    with (tmp_path / "large").open("w+b") as file:
        file.truncate(20 << 20)
        found = {checksum(file)}
        for position in (0, (20 << 20) - 1):
            file.seek(position)
            file.write(b"x")
            found.add(checksum(file))
    assert len(found) == 3
