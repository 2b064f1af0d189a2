import json
import shutil
import signal
from pathlib import Path

import pytest

from mtrain_markup.formats.record import hidden_record_of
from tests.faults.commands import contents, file_size_limit, run, start
from tests.formats.documents import saved, targets, unit1, xliff1

LINE, ANSWER = "Öffnen Sie die <b>Datei</b>.\n", "Open the <b>file</b>.\n"
TOO_DEEP = "<b>" * 201 + "Datei" + "</b>" * 201


def test_a_bad_line_is_kept_reported_and_counted(tmp_path, sample_engine, capsys):
    source, output, report = saved(tmp_path, f"{LINE}{TOO_DEEP}\n{LINE}", "a.de"), tmp_path / "a.en", tmp_path / "r"
    assert run("translate", sample_engine, "-i", source, "-o", output, "--report", report, "--threads", 2) == 3
    assert output.read_text() == f"{ANSWER}{TOO_DEEP}\n{ANSWER}"
    assert capsys.readouterr().err.splitlines() == [
        f"warning: {source}, line 2: tags nest deeper than the limit of 200. It is kept as it came.",
        "Segments: 2 done, 1 failed and kept unchanged.",
    ]
    assert ["error" in json.loads(line) for line in report.read_text().splitlines()] == [False, True, False]


def test_a_bad_unit_is_reported_by_its_id(tmp_path, sample_engine, capsys):
    body = unit1(TOO_DEEP).replace('"1"', '"deep"') + unit1("Datei") + unit1("Bild", "<target>image</target>")
    output, report = tmp_path / "out.xlf", tmp_path / "r"
    assert run("translate", sample_engine, "-i", saved(tmp_path, xliff1(body)), "-o", output, "--report", report) == 3
    assert targets(output.read_text()) == ["File", "image"]
    log = capsys.readouterr().err
    assert "unit deep (line 1): tags nest" in log
    assert log.endswith("Segments: 1 done, 1 already translated, 1 failed and kept unchanged.\n")
    assert [json.loads(line)["unit"] for line in report.read_text().splitlines()] == ["deep", "1"]


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (f"{LINE}{TOO_DEEP}\n", ["--strict"]),
        (xliff1(unit1(TOO_DEEP)), ["--strict"]),
        (LINE.encode() + LINE.encode("cp1252"), []),
        (xliff1(unit1("Datei"))[:-5], []),
    ],
    ids=["strict lines", "strict XLIFF", "encoding", "truncated XLIFF"],
)
def test_a_run_that_fails_leaves_the_old_output(tmp_path, sample_engine, content, flags):
    source, output = saved(tmp_path, content, "in"), saved(tmp_path, "old", "out")
    before, flags = contents(tmp_path), [*flags, "--overwrite"]
    assert run("translate", sample_engine, "-i", source, "-o", output, "--report", tmp_path / "r", *flags) == 2
    assert contents(tmp_path) == before


def test_the_report_never_replaces_the_input(tmp_path, sample_engine):
    source = saved(tmp_path, LINE, "in")
    assert run("translate", sample_engine, "-i", source, "--report", source) == 2
    assert source.read_text(encoding="utf-8") == LINE


@pytest.mark.parametrize("content", [LINE * 20, xliff1(unit1("Datei"))], ids=["lines", "XLIFF"])
@pytest.mark.posix
def test_a_full_disk_leaves_the_old_output(tmp_path, sample_engine, content):
    source, output = saved(tmp_path, content, "in"), saved(tmp_path, "old", "out")
    before = contents(tmp_path)
    process = start("translate", sample_engine, "-i", source, "-o", output, "--overwrite", before=file_size_limit(100))
    first = hidden_record_of(output) if "<xliff" in content else output  # a document's record is written before it
    assert process.communicate()[1].decode().endswith(f"mtrain-markup: {first}: File too large.\n")
    assert process.returncode == 1
    assert contents(tmp_path) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.posix
def test_a_full_standard_output_is_one_message(sample_engine):
    with Path("/dev/full").open("wb") as full:
        process = start("translate", sample_engine, stdout=full)
        assert process.communicate(LINE.encode())[1] == b"mtrain-markup: No space left on device.\n"
    assert process.returncode == 1


@pytest.mark.parametrize("threads", [1, 2])
def test_a_closed_pipe_ends_silently(sample_engine, threads):
    with start("translate", sample_engine, "--threads", threads, bufsize=0) as process:
        process.stdin.write(f"<!-- c -->{LINE}".encode())
        assert process.stdout.readline() == f"<!-- c -->{ANSWER}".encode()
        process.stdout.close()
        process.stdin.write(LINE.encode())
        assert process.wait(60) == 141
        assert process.stderr.read() == b""


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.posix
def test_ctrl_c_leaves_no_file(tmp_path, sample_engine, threads):
    with start("translate", sample_engine, "--report", tmp_path / "r", "--threads", threads, bufsize=0) as process:
        process.stdin.write(LINE.encode())
        assert process.stdout.readline() == ANSWER.encode()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read() == b"mtrain-markup: Interrupted.\n"
    assert not list(tmp_path.iterdir())


def test_xliff_comes_through_a_pipe(sample_engine):
    output, _ = start("translate", sample_engine).communicate(xliff1(unit1("Datei")).encode("utf-16"))
    assert targets(output.decode("utf-16")) == ["File"]


def test_no_file_of_an_engine_can_be_cut_short_unnoticed(tmp_path, sample_engine, capsys):
    source = saved(tmp_path, LINE, "in")
    for name, whole in contents(sample_engine).items():
        for size in (None, 0, 10, 100, len(whole) // 2, len(whole.rstrip()) - 1):
            engine = shutil.copytree(sample_engine, tmp_path / "engine", dirs_exist_ok=True)
            if size is None and name.suffix == ".mmap":  # a cache, which may be deleted
                continue
            (engine / name).unlink() if size is None else (engine / name).write_bytes(whole[:size])
            status = run("translate", engine, "-i", source)
            output, log = capsys.readouterr()
            assert (status > 0, output) == (True, ""), (name, size)
            assert name.name in log.splitlines()[-1], (name, size)


def test_a_newer_engine_asks_for_an_upgrade(tmp_path, sample_engine, capsys):
    engine = shutil.copytree(sample_engine, tmp_path / "engine")
    (engine / "engine.json").write_text('{"format_version": 99, "package_version": "9.0"}')
    assert run("translate", engine, "-i", saved(tmp_path, LINE, "in")) == 1
    assert "written by a newer mtrain-markup (9.0, format 99)" in capsys.readouterr().err
