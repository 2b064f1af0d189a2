from mtrain_markup.evaluation.breakdown import break_down, in_place, label_elements
from mtrain_markup.evaluation.reordering import Links
from mtrain_markup.markup.parsing import parse
from mtrain_markup.text.tokenizing import Tokenizer

SOURCE = "<u>Ich <i>habe</i></u> <b>es</b> <a>gesehen</a> und <x/>sie <q>gehört</q>"
REFERENCE = "<u>I <i>have</i></u> <a>seen</a> <b>it</b> and <q>heard</q> <x/>her"
LINKS = ((0, 0), (1, 1), (2, 3), (3, 2), (4, 4), (5, 6), (6, 5))


def labels(source=SOURCE, reference=REFERENCE):
    sides = Tokenizer("de").tokenize(parse(source)), Tokenizer("en").tokenize(parse(reference))
    return label_elements(*sides, Links(LINKS, LINKS))


def test_elements_are_grouped_by_kind_and_reordering():
    assert {label["name"]: (label["kind"], label["reordering"]) for label in labels().values()} == {
        "u": ("pair", "in order"),
        "i": ("nested pair", "in order"),
        "a": ("pair", "tags change order"),
        "b": ("pair", "tags change order"),
        "q": ("pair", "tags change order"),
        "x": ("self-closing", "tags change order"),
    }
    alone = labels("Ich habe <b>es</b> gesehen und sie gehört", "I have seen <b>it</b> and heard <i>her</i>")
    assert [label["reordering"] for label in alone.values()] == ["words cross the tag"]


def test_each_group_counts_its_own_elements():
    monotone = parse("<u>I <i>have</i></u> <b>seen</b> <a>it</a> and <q>heard</q> <x/>them")
    groups = break_down([parse(REFERENCE)], [labels()], {"monotone": [monotone]})
    assert groups["reordering"] == {
        "in order": {"elements": 2, "in_place": {"monotone": 100}},
        "tags change order": {"elements": 4, "in_place": {"monotone": 50}},
    }
    assert groups["kind"]["pair"] == {"elements": 4, "in_place": {"monotone": 50}}


def test_one_tag_cannot_stand_for_two():
    assert in_place(parse("<b>a</b> <b>a</b> <x/>c <x/>d"), parse("<b>a</b> a c <x/>d")) == {0, 5}
