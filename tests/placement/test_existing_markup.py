"""Tagging removes and replaces no word of a translation."""

import pytest

import mtrain_markup

SOURCE = "Klicken Sie auf <b>Speichern</b>"


@pytest.fixture(scope="module", params=[False, True], ids=["as it is", "stripped"])
def tagger(request, sample_engine):
    return mtrain_markup.Tagger(sample_engine, strip_tags=request.param)


@pytest.fixture(scope="module")
def stripping(sample_engine):
    return mtrain_markup.Tagger(sample_engine, strip_tags=True)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("<Eingabetaste>", "<Enter>"),
        ("<Keine>", "<Keine>"),
        ("Keine", "<None>"),
        ("<Keine Auswahl>", "<no selection>"),
        ("x<y und y>z", "x<y and y>z"),
        ("x &lt; y", "a<b and c=1 then d>e"),
    ],
)
def test_words_in_angle_brackets_stay_and_the_sources_are_not_added(tagger, ours, theirs):
    result = tagger.transfer(f"{SOURCE} und {ours}.", f"Click Save and {theirs}.")
    assert result.text == f"Click <b>Save</b> and {theirs}."
    assert result.source == f"{SOURCE} und {ours}."


def test_no_tag_goes_inside_such_a_word(tagger):
    assert "<no file>" in tagger.transfer("Klicken Sie auf keine <b>Datei</b>.", "Click <no file>.").text


def test_a_word_in_brackets_that_the_translation_lacks_is_placed(tagger):
    assert "<Eingabetaste>" in tagger.transfer(f"{SOURCE} und <Eingabetaste>.", "Click Save and .").text


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ('<img src="a.png" alt="Hund"/>', '<img src="a.png" alt="dog"/>'),
        ('<a href="/de">Datei</a>', '<a href="/en">file</a>'),
        ("Datei", '<a href="/en">file</a>'),
        ("Datei", "<![CDATA[file]]> now"),
    ],
)
def test_a_tag_with_content_of_its_own_is_not_stripped(stripping, ours, theirs):
    result = stripping.transfer(f"{SOURCE} und {ours}.", f"<b>Click</b> <u>Save</u> and {theirs}.")
    assert result.text == f"Click <b>Save</b> and {theirs}."


def test_half_of_a_pair_of_the_source_is_no_word(stripping):
    result = stripping.transfer("Klicken Sie auf <gui>Speichern</gui>.", "<gui>Click Save.")
    assert result.text == "Click <gui>Save</gui>."
