"""The long-lived decoder, over a stand-in that dies, stalls and garbles on request."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from mtrain_markup.alignment.links import Phrase
from mtrain_markup.engines.phrase_based.base import Forced, Request
from mtrain_markup.engines.phrase_based.moses.decoder import TIMEOUT_VARIABLE, MosesDecoder
from mtrain_markup.engines.phrase_based.moses_formats.ini import read_ini
from mtrain_markup.errors import EngineError, InputError
from tests.engines.phrase_based.moses.support import COMMAND, TINY, has_ended, run
from tests.support import ROOT

INI = TINY / "moses.ini"


@pytest.fixture
def engine(stand_ins):
    with closing(MosesDecoder(INI, threads=4)) as opened:
        yield opened


def say(engine, text, **options):
    try:
        return " ".join(engine.translate(Request(tuple(text.split()), **options)).words)
    except EngineError as error:
        return f"failed: {error}"


def ini_with(tmp_path, text):
    ini = tmp_path / "moses.ini"
    ini.write_text(INI.read_text().replace("path=", f"path={TINY}/") + text)
    return ini


def test_one_process_serves_all_requests(engine, stand_ins):
    assert [say(engine, text) for text in ("a b", "[c] |", "chatter")] == ["a b", "[c] |", "chatter"]
    assert len(stand_ins.decoders()) == 1
    assert (stand_ins.home / "arguments").read_text().endswith("-xml-input exclusive -v 0 -threads 4")


def test_a_death_fails_its_request_and_no_other(engine, stand_ins):
    assert "ended by signal 9" in (failure := say(engine, "crash")) and "Exception: bad word" in failure
    assert say(engine, "next") == "next"
    assert len(stand_ins.decoders()) == 2


@pytest.mark.parametrize("word", ["crash", "stall"])
def test_among_threads_only_the_guilty_request_fails(stand_ins, monkeypatch, word):
    monkeypatch.setenv(TIMEOUT_VARIABLE, "1.5")
    texts = [f"line {number}" for number in range(12)]
    with closing(MosesDecoder(INI, threads=4)) as engine, ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda text: say(engine, text), [*texts[:2], word, *texts[2:]]))
    assert answers.pop(2).startswith(
        "failed: Moses gave no answer for 1.5 s" if word == "stall" else "failed: Moses was"
    )
    assert answers == texts
    assert all(map(has_ended, stand_ins.decoders()))


def test_a_decoder_killed_between_requests_costs_none(engine, stand_ins, caplog):
    os.kill(stand_ins.decoders()[0], signal.SIGKILL)
    assert has_ended(stand_ins.decoders()[0])
    assert say(engine, "still here") == "still here"
    assert "restarting it" in caplog.text


def test_an_answer_that_does_not_fit_is_refused(engine):
    assert say(engine, "garble").startswith("failed: Moses's answer does not fit the 1 words")


@pytest.mark.parametrize("word", ["deadend", "zonecrash"])
def test_zones_never_cost_a_translation(engine, word):
    assert say(engine, f"a {word} b", zones=((0, 2),)) == f"a {word} b"


def test_an_overlong_forced_range_keeps_its_positions(engine):
    words = tuple(f"w{number}" for number in range(30))
    translation = engine.translate(Request(words, (Forced(1, 29, ("x",)),)))
    assert translation.phrases == (Phrase(0, 1, 0, 1), Phrase(1, 29, 1, 2), Phrase(29, 30, 2, 3))
    assert translation.alignment[-1] == (29, 2)


def test_a_model_that_does_not_load_is_reported_at_once(stand_ins):
    stand_ins.write("moses", "echo 'Exception: Feature name Foo is not registered.' >&2; exit 1")
    with pytest.raises(EngineError, match=r"could not load .*moses\.ini.* status 1 .*Foo is not registered"):
        MosesDecoder(INI)


def test_settings_that_would_reshape_the_output_are_dropped(stand_ins, tmp_path):
    MosesDecoder(ini_with(tmp_path, "[n-best-list]\n-\n5\n[print-id]\ntrue\n[stack]\n50\n")).close()
    assert set(read_ini(stand_ins.home / "seen.ini").settings) == {
        "input-factors",
        "mapping",
        "distortion-limit",
        "stack",
    }


def test_a_hierarchical_system_is_refused(stand_ins, tmp_path):
    with pytest.raises(EngineError, match=r"search-algorithm 3.*phrase-based"):
        MosesDecoder(ini_with(tmp_path, "[search-algorithm]\n3\n"))


@pytest.mark.parametrize("value", ["soon", "0", "nan", "inf"])
def test_an_impossible_timeout_is_refused(stand_ins, monkeypatch, value):
    monkeypatch.setenv(TIMEOUT_VARIABLE, value)
    with pytest.raises(InputError, match=TIMEOUT_VARIABLE):
        MosesDecoder(INI)


def test_the_command_names_the_line_and_goes_on(stand_ins, sample_engine):
    done = run("translate", sample_engine, "--backend", "moses", text="Eins\n<b>crash</b>\nDrei\n")
    assert done.stdout == "Eins\n<b>crash</b>\nDrei\n"
    assert any("line 2" in line.lower() and "signal 9" in line for line in done.stderr.splitlines())


@pytest.mark.parametrize("threads", ["1", "2"])
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
def test_no_child_outlives_the_command(stand_ins, sample_engine, monkeypatch, name, threads):
    monkeypatch.setenv(TIMEOUT_VARIABLE, "600")
    command = [*COMMAND, "translate", sample_engine, "--backend", "moses", "--threads", threads]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=ROOT) as parent:
        try:
            parent.stdin.write(b"stall\n")
            parent.stdin.flush()
            while not (stand_ins.home / "stalled").exists() and parent.poll() is None:
                time.sleep(0.05)
            parent.send_signal(signal.Signals[name])
            assert has_ended(stand_ins.decoders()[0])
        finally:
            parent.kill()
