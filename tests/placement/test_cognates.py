import pytest

from mtrain_markup import Tagger
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.cognates import cognates
from mtrain_markup.text.subwords import split_words


def found(source, target):
    pairs = cognates(split_words(Segment(source)), split_words(Segment(target)))
    return [(each.source.form, each.target.form) for each in pairs]


@pytest.mark.parametrize("name", ["бостон", "बोस्टन", "ボストン", "보스턴", "βοστώνη", "بوسطن", "בוסטון"])
def test_a_name_is_found_in_another_script(name):
    assert found("from Boston to Madrid", name) == [("boston", name)]
    assert found(name, "from Boston to Madrid") == [(name, "boston")]


def test_words_of_one_script_are_left_to_the_aligner():
    assert found("Boston", "Boston") == []


def test_names_that_no_lexicon_has_may_change_places():
    result = Tagger().transfer("<b>Trampolski</b> met <i>Zankerfeld</i>.", "Занкерфельд встретил Трампольски.")
    assert result.text == "<i>Занкерфельд</i> встретил <b>Трампольски</b>."
