import os
import re

import pytest

from mtrain_markup import neural
from mtrain_markup.cli.main import main
from mtrain_markup.external import programs
from tests.engines.phrase_based.moses.support import StandIns


@pytest.fixture
def doctor(capsys):
    def report():
        assert main(["doctor"]) == 0
        return re.sub(" +", " ", capsys.readouterr().out)

    return report


def test_a_complete_installation_rules_out_nothing(stand_ins, doctor, monkeypatch):
    monkeypatch.setattr(neural, "missing", lambda: [])  # `make test` runs without torch
    assert f"lmplz found {stand_ins.path('lmplz')}" in (report := doctor())
    assert "missing" not in report and "ruled out" not in report


def test_without_programs_the_embedded_back_end_remains(no_programs, doctor):
    assert "moses missing" in (report := doctor())
    assert "translate --backend moses ruled out: needs moses" in report
    assert "embedded back end available" in report
    assert "Set FASTALIGN_HOME" in report


def test_each_gap_rules_out_only_what_needs_it(stand_ins, doctor):
    stand_ins.remove("atools", *programs.COMPACTING)
    assert "translate --backend moses available" in (report := doctor())
    assert "train --backend moses ruled out: needs atools\n" in report
    assert "built without cmph" in report


def test_a_wrong_home_is_pointed_out(no_programs, doctor, monkeypatch, tmp_path):
    monkeypatch.setenv("MOSES_HOME", str(tmp_path / "nowhere"))
    assert f"MOSES_HOME is {tmp_path / 'nowhere'}, which is no folder" in doctor()


def test_path_alone_finds_everything_and_home_wins(no_programs, monkeypatch, tmp_path):
    on_path, at_home = StandIns(tmp_path / "a"), StandIns(tmp_path / "b")
    monkeypatch.setenv("PATH", f"{on_path.home / 'bin'}{os.pathsep}{os.environ['PATH']}")
    assert [programs.find(name) for name in programs.TRAINING] == list(map(on_path.path, programs.TRAINING))
    monkeypatch.setenv("MOSES_HOME", str(at_home.home))
    assert programs.find("extract") == at_home.path("extract")
