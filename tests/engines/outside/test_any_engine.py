"""The promise, with an engine that does its worst."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mtrain_markup
from mtrain_markup.markup.parsing import parse
from tests.engines.phrase_based.test_guarantees import POINTS, TEXT, VERBATIM, parents, trees
from tests.engines.test_parts import MESSAGES
from tests.support import CASES, is_well_formed, tag_bag

GUARANTEEING = ["reinsertion", "repair", "masking"]
JUNK = ["house", "the", ".", "(", "&", "<", ">", '"', "'", "]]>", "<b>", "</i>", "<g1>", "</g1>", "<x2/>", "<!--"]
JUNK += ["X1", "X2", "x 1", "X99", "[1]", "%s", "%", "{", "}", "{0}", "&amp;", "&nbsp;", "&#0;", "\x00", "\t", "**"]

seeded = settings(max_examples=20, derandomize=True, deadline=None, database=None)


def careless(seed):
    """It loses, repeats, invents, glues and shuffles words, stand-ins and tags."""
    chance = random.Random(seed)

    def mangled(text):
        words = [chance.choice([word, word, chance.choice(JUNK)]) for word in text.split() * 2 if chance.random() < 0.5]
        words.append("word")
        chance.shuffle(words)
        return "".join(word + chance.choice(["", " ", " ", " ", " "]) for word in words)

    return lambda texts: list(map(mangled, texts))


def translated(engine, sources, strategy):
    with mtrain_markup.load(engine, languages=("de", "en"), strategy=strategy) as translator:
        return list(translator.translate_all(sources))


@pytest.mark.parametrize("strategy", GUARANTEEING)
@seeded
@given(sources=st.lists(trees(TEXT | TEXT | POINTS | st.sampled_from(VERBATIM)), min_size=5, max_size=5))
def test_every_tag_arrives_well_formed_and_nested_as_in_the_source(strategy, sources):
    for source, result in zip(sources, translated(careless("".join(sources)), sources, strategy), strict=True):
        assert tag_bag(result.text) == tag_bag(source)
        assert is_well_formed(result.text)
        assert parents(result.text) == parents(source)
        assert [(tag.tag, tag.offset) for tag in result.tags] == [(t.markup, t.offset) for t in parse(result.text).tags]
        assert all(result.text.count(each.strip()) == source.count(each.strip()) for each in VERBATIM)


@pytest.mark.parametrize("strategy", GUARANTEEING)
@seeded
@given(sources=st.lists(MESSAGES, min_size=4, max_size=4))
def test_all_five_kinds_of_markup_survive(strategy, sources):
    for source, result in zip(sources, translated(careless("".join(sources)), sources, strategy), strict=True):
        assert [each for each in mtrain_markup.check(source, result.text) if each.severity == "error"] == []
        ours = parse(source)
        assert all(ours.written(span) in result.text for span in ours.spans)


@pytest.mark.parametrize("strategy", GUARANTEEING)
def test_the_promise_is_not_kept_by_giving_up(strategy):
    results = translated(careless(1), [case["source"] for case in CASES], strategy)
    assert sum(bool(result.error) for result in results) <= len(CASES) / 20


@pytest.mark.parametrize("strategy", GUARANTEEING)
def test_an_engine_that_copies_gives_back_the_source(strategy):
    sources = [case["source"] for case in CASES if is_well_formed(case["source"]) and "&#91;" not in case["source"]]
    sources.remove("<b>H</b><i>o</i><u>tel</u> am See")  # no aligner divides a word so finely
    assert [result.text for result in translated(list, sources, strategy)] == sources
