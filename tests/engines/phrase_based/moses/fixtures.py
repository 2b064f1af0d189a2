"""Fixtures that hide the real programs, for the conftest.py of each folder that wants them."""

import os
from pathlib import Path

import pytest

from mtrain_markup.external import programs
from tests.engines.phrase_based.moses.support import StandIns


@pytest.fixture
def no_programs(monkeypatch):
    names = ("moses", "lmplz", *programs.ALIGNING, *programs.SCRIPTS, *programs.COMPACTING)
    folders = [folder for folder in os.get_exec_path() if not any(Path(folder, name).exists() for name in names)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    monkeypatch.delenv("MOSES_HOME", raising=False)
    monkeypatch.delenv("FASTALIGN_HOME", raising=False)


@pytest.fixture
def stand_ins(no_programs, monkeypatch, tmp_path):
    installed = StandIns(tmp_path / "home")
    monkeypatch.setenv("MOSES_HOME", str(installed.home))
    monkeypatch.setenv("FASTALIGN_HOME", str(installed.home))

    return installed
