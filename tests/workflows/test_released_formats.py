"""Folders that a release wrote must keep working. Never replace an archive here: add one for a new format."""

import json

import pytest

import mtrain_markup
from tests.released import RECORDED, RUNS, outcomes, unpacked

TOLERANCE = 0.02  # processors and releases of numpy and torch round differently


@pytest.mark.parametrize(
    "run", [pytest.param(run, marks=[pytest.mark.neural] * run.needs_torch, id=run.name) for run in RUNS]
)
def test_the_hard_cases_come_out_as_recorded(run, tmp_path):
    recorded = [json.loads(line) for line in (RECORDED / f"{run.name}.jsonl").read_bytes().splitlines()]
    found = outcomes(run, tmp_path)
    assert len(found) == 77
    assert {case["id"]: case["text"] for case in found} == {case["id"]: case["text"] for case in recorded}
    for ours, theirs in zip(found, recorded, strict=True):
        assert ours["confidences"] == pytest.approx(theirs["confidences"], abs=TOLERANCE), ours["id"]


def test_an_engine_still_divides_compounds(tmp_path):
    with mtrain_markup.load(unpacked("format-1", tmp_path) / "engine") as translator:
        assert translator.translate("Fensterordner").text == "Window folder"
