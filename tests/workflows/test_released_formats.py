"""Folders that a release wrote must keep working. Never replace an archive here: add one for a new format."""

from statistics import mean

import pytest

import mtrain_markup
from mtrain_markup.markup.parsing import parse
from tests.released import unpacked
from tests.support import CASES, is_well_formed, tag_bag

SOURCES = [case["source"] for case in CASES]
TRANSLATIONS = {
    "Öffnen Sie die <b>Datei</b>.": "Open the <b>file</b>.",
    "{name} hat <b>%d Berichte</b> gelöscht.": "{name} has deleted <b>%d reports</b>.",
    'Sie finden den <span translate="no">Ordner Bilder</span> unter https://example.org/dateien.': (
        'You can find the <span translate="no">Ordner Bilder</span> at https://example.org/dateien.'
    ),
}


def assert_markup_arrives(source, result):
    assert result.error is None, source
    assert [problem for problem in result.problems if problem.severity == "error"] == [], source
    assert tag_bag(result.text) == tag_bag(source)
    assert is_well_formed(result.text) or not is_well_formed(source), result.text
    assert all(0 <= tag.confidence <= 1 for tag in result.tags)


@pytest.mark.parametrize(
    ("archive", "folder", "strategy"),
    [
        ("format-1", "engine", "learned-reinsertion"),
        ("format-1", "engine", "hybrid-reinsertion"),
        ("format-1-casings", "recasing", "alignment-masking"),
        ("format-1-casings", "truecasing", "hybrid-reinsertion"),
    ],
)
def test_an_engine_translates_what_it_knows_and_keeps_all_markup(archive, folder, strategy, tmp_path):
    with mtrain_markup.load(unpacked(archive, tmp_path) / folder, strategy=strategy) as translator:
        assert {source: translator.translate(source).text for source in TRANSLATIONS} == TRANSLATIONS
        for source, result in zip(SOURCES, translator.translate_all(SOURCES), strict=True):
            assert_markup_arrives(source, result)


@pytest.mark.parametrize(
    ("archive", "folder", "method", "floor"),
    [
        ("format-1", "engine", "learned", 71),
        ("format-1", "engine", "perfect-match", 60),
        pytest.param("format-2", "learned", "learned", 67, marks=pytest.mark.neural),
        pytest.param("format-2", "seq2seq", "seq2seq", 61, marks=pytest.mark.neural),
        ("format-3", "model", "learned", 71),
    ],
)
def test_a_model_tags_the_hard_cases_and_doubts_its_misses(archive, folder, method, floor, tmp_path):
    """The floor is how many of the 77 cases must be exactly right."""
    tagger = mtrain_markup.Tagger(unpacked(archive, tmp_path) / folder, method=method, device="cpu")
    confidences = {True: [], False: []}
    for case, result in zip(CASES, tagger.transfer_all(SOURCES, [case["plain"] for case in CASES]), strict=True):
        assert_markup_arrives(case["source"], result)
        assert "".join(parse(result.text).text.split()) == "".join(parse(case["plain"]).text.split())
        confidences[result.text == case["expected"]].append(min((tag.confidence for tag in result.tags), default=1))
    assert len(confidences[True]) >= floor
    assert mean(confidences[False] or [0]) < mean(confidences[True])


def test_an_engine_still_divides_compounds(tmp_path):
    with mtrain_markup.load(unpacked("format-1", tmp_path) / "engine") as translator:
        assert translator.translate("Fensterordner").text == "Window folder"
