"""Streams are written to, and files are replaced all together or not at all."""

import sys

import pytest

from mtrain_markup import system
from mtrain_markup.formats.output import open_output
from tests.faults.commands import contents, run, start
from tests.formats.documents import saved, unit1, xliff1
from tests.support import SAMPLE

LINE, ANSWER = "Öffnen Sie die <b>Datei</b>.\n", "Open the <b>file</b>.\n"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices")


@pytest.mark.parametrize("mode", ["ab", "wb"])
@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
def test_a_stream_that_leads_to_a_file_is_continued(tmp_path, name, mode):
    with (tmp_path / "log").open(mode, buffering=0) as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        log.write(b"before ")
        with open_output(tmp_path / name.format(log.fileno())) as stream:
            stream.write(b"ours ")
        log.write(b"after")
    assert (tmp_path / "log").read_bytes() == b"before ours after"


def test_the_output_and_the_report_can_share_a_log(tmp_path, sample_engine):
    log = saved(tmp_path, "earlier\n", "log")
    with log.open("ab") as stream:
        process = start("translate", sample_engine, "-o", "/dev/stdout", "--report", "/dev/stdout", stdout=stream)
        process.communicate(LINE.encode())
    assert log.read_text().startswith(f'earlier\n{ANSWER}{{"line": 1')


def test_the_report_never_replaces_redirected_output(tmp_path, sample_engine):
    with (tmp_path / "out").open("wb") as stream:
        process = start("translate", sample_engine, "--report", tmp_path / "out", stdout=stream)
        assert b"which is standard output" in process.communicate(LINE.encode())[1]


@pytest.mark.parametrize("content", [LINE, xliff1(unit1("Datei"))], ids=["lines", "XLIFF"])
@pytest.mark.parametrize(("full", "other"), [("--report", "-o"), ("-o", "--report")])
def test_one_output_that_fails_leaves_the_other(tmp_path, sample_engine, content, full, other):
    source, old = saved(tmp_path, content, "in"), saved(tmp_path, content, "out")
    before = contents(tmp_path)
    assert run("translate", sample_engine, "-i", source, full, "/dev/full", other, old) == 1
    assert contents(tmp_path) == before


def test_a_loop_of_links_is_one_message(tmp_path, sample_engine, capsys):
    loop, source = tmp_path / "loop", saved(tmp_path, LINE, "in")
    loop.symlink_to(loop)
    for path in (loop, loop / "below"):
        for arguments in (
            ("translate", sample_engine, "-i", source, "-o", path),
            ("translate", sample_engine, "-i", source, "--report", path),
            ("train", SAMPLE, "de", "en", "-o", path),
            ("train-transfer", SAMPLE, "de", "en", "-o", path),
        ):
            assert run(*arguments) == 2
            assert "loop of symbolic links" in capsys.readouterr().err


def test_a_replaced_file_keeps_its_mode_and_the_links_to_it(tmp_path):
    path = saved(tmp_path, "old", "out")
    path.chmod(0o600)
    (tmp_path / "link").symlink_to(path)
    system.write_file(tmp_path / "link", b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["link", "out"]
