"""A near match lends the phrase-based search the parts of its translation that still hold."""

import unicodedata

import pytest

import mtrain_markup
from tests.formats.documents import saved, targets, translated, unit1, xliff1
from tests.memory.support import corpus

APPROVED = "Möchten Sie das große Bild bearbeiten?", "Care to tweak the large image, friend?"
SOURCE, GUIDED = "Möchten Sie das große <b>Projekt</b> bearbeiten?", "Care to tweak the large <b>project</b>, friend?"
UNGUIDED = "Do you want to edit the large <b>project</b>?"


def with_match(folder, engine, pair=APPROVED, **options):
    return mtrain_markup.load(engine, memories=corpus(folder, pair, languages=("de", "en")), **options)


@pytest.mark.parametrize("threads", [1, 2])
def test_only_the_changed_words_are_translated(tmp_path, sample_engine, threads):
    with with_match(tmp_path, sample_engine, threads=threads) as translator:
        other, *results = translator.translate_all(["Öffnen Sie das Bild.", SOURCE])
        results.append(translator.translate(SOURCE))
        document = translated(
            tmp_path, xliff1(unit1(SOURCE.replace("<b", '<g id="1"').replace("</b", "</g"))), translator
        )
    assert other.text == "Open the image."
    assert {(each.text, each.origin, each.source, each.problems) for each in results} == {
        (GUIDED, "engine", SOURCE, ())
    }
    assert targets(document)[0] == 'Care to tweak the large <g id="1">project</g>, friend?'


def test_a_term_comes_before_a_near_match(tmp_path, sample_engine):
    with with_match(tmp_path, sample_engine, terms=saved(tmp_path, "Projekt;job", "terms.csv")) as translator:
        assert translator.translate(SOURCE).text == UNGUIDED.replace("project", "job")


@pytest.mark.parametrize(
    ("pair", "options"),
    [
        ((APPROVED[0], "Care to tweak the large image in %s?"), {}),
        ((APPROVED[0], "Care to tweak the large image 17?"), {}),
        (("Möchten Sie das große Bild bearbeiten!", APPROVED[1]), {}),
        (APPROVED, {"strategy": "hybrid-reinsertion"}),
    ],
)
def test_the_search_is_free_where_a_match_would_mislead_it(tmp_path, sample_engine, pair, options):
    with with_match(tmp_path, sample_engine, pair, **options) as translator:
        assert {result.text for result in (translator.translate(SOURCE), *translator.translate_all([SOURCE]))} == {
            UNGUIDED
        }


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("source", [SOURCE, "Möchten Sie das große Menü bearbeiten?"])
def test_decomposed_accents_are_guided_alike(tmp_path, sample_engine, stored, source):
    with with_match(tmp_path, sample_engine, (unicodedata.normalize(stored, APPROVED[0]), APPROVED[1])) as translator:
        one, other = (translator.translate(unicodedata.normalize(form, source)).text for form in ("NFC", "NFD"))
    assert one == unicodedata.normalize("NFC", other)
    assert one.startswith("Care to tweak")


def test_a_match_that_cannot_take_the_new_number_does_not_guide_either(tmp_path, sample_engine):
    pair = "Öffnen Sie das große Bild um 11 Uhr.", "Open the large image at 11 in the morning."
    with with_match(tmp_path, sample_engine, pair) as translator:
        assert "morning" not in translator.translate(pair[0].replace("11", "19")).text
