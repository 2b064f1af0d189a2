import itertools
import math
import random

import pytest

from mtrain_markup.engines.phrase_based.embedded.search import Search
from mtrain_markup.engines.phrase_based.moses_formats.ini import read_ini
from mtrain_markup.engines.phrase_based.moses_formats.input import MosesInput, OfferedTranslation, parse_input
from mtrain_markup.errors import EngineError


@pytest.fixture(scope="module")
def ini(tiny):
    return read_ini(tiny / "moses.ini")


@pytest.fixture(scope="module")
def decoder(ini):
    return Search(ini)


def text(decoder, line, mode="exclusive"):
    return " ".join(decoder.best(parse_input(line, mode)).words)


def source_order(translation):
    return [word for phrase in translation.phrases for word in range(phrase.source_start, phrase.source_end)]


def test_scores_are_the_weighted_features(decoder, ini, recorded):
    for line in recorded("corpus.de")[::4]:
        entries = decoder.n_best(parse_input(line), 60)
        for entry in entries:
            pairs = (zip(ini.weights[name], values, strict=True) for name, values in entry.features.items())
            total = sum(weight * value for weight, value in itertools.chain(*pairs))
            assert math.remainder(entry.score - total, 100) == pytest.approx(0, abs=1e-3)  # 100 an unknown word
        assert all(a.score >= b.score - 1e-4 for a, b in itertools.pairwise(entries))
        assert len({entry.translation for entry in entries}) == len(entries)


def test_an_unpruned_search_lists_every_order(ini):
    decoder = Search(ini.with_settings({"beam-threshold": ("0",), "distortion-limit": ("-1",)}))
    entries = decoder.n_best(parse_input("a b c d e"), 1000)
    assert sorted(entry.translation.words for entry in entries) == list(itertools.permutations("abcde"))


def test_distinct_lists_repeat_no_words(decoder):
    sentence = parse_input("das haus ist klein .")
    repeated = [entry.translation.words for entry in decoder.n_best(sentence, 100)]
    distinct = [entry.translation.words for entry in decoder.n_best(sentence, 5, distinct=True)]
    assert distinct == list(dict.fromkeys(repeated))[:5]


@pytest.mark.parametrize("limit", [0, 2, 3])
def test_no_jump_exceeds_the_distortion_limit(ini, limit):
    decoder = Search(ini.with_settings({"distortion-limit": (str(limit),), "beam-threshold": ("0",)}))
    entries = decoder.n_best(parse_input("a b c d e f"), 1000)
    orders = [[-1, *source_order(entry.translation)] for entry in entries]
    assert max(abs(b - a - 1) for order in orders for a, b in itertools.pairwise(order)) == limit


@pytest.mark.parametrize(
    ("mode", "attributes", "expected"),
    [
        ("exclusive", 'translation="villa"', "the villa is small ."),
        ("exclusive", 'translation="hut||villa" prob="0.1||0.9"', "the villa is small ."),
        ("exclusive", 'translation=""', "the house is small ."),
        ("inclusive", 'translation="villa"', "the house is small ."),
        ("inclusive", 'translation="villa" prob="1e29"', "the villa is small ."),
        ("constraint", 'translation="villa"', "the villa is small ."),
        ("ignore", 'translation="villa"', "the house is small ."),
    ],
)
def test_xml_modes(decoder, mode, attributes, expected):
    line = f"das <n {attributes}>haus</n> ist klein ."
    assert text(decoder, line, mode) == expected


def test_constraint_mode_admits_table_phrases_that_contain_the_words(decoder):
    line = 'die <n translation="file">datei</n> ist neu .'
    assert (1, 1) in decoder.best(parse_input(line, "constraint")).alignment
    assert (1, 1) not in decoder.best(parse_input(line, "exclusive")).alignment


def test_prob_is_shared_among_the_table_scores(decoder):
    (entry,) = decoder.n_best(parse_input('<n translation="villa" prob="0.5">haus</n>', "exclusive"), 5)
    assert entry.features["TranslationModel0"] == pytest.approx([math.log(0.5) / 4] * 4)


@pytest.mark.parametrize(
    ("line", "orders"),
    [
        ("a b <wall/> c", {"abc", "bac"}),
        ("a <zone> b c </zone>", {"abc", "acb", "bca", "cba"}),
        ("a <zone> b <wall/> c </zone>", {"abc", "bca"}),
        ("<zone> a <wall/> b </zone> c", {"abc", "cab"}),
        ("<zone> a <zone> b c </zone> </zone> <wall/> d", {"abcd", "acbd", "bcad", "cbad"}),
    ],
)
def test_zones_and_walls_leave_exactly_these_orders(decoder, line, orders):
    entries = decoder.n_best(parse_input(line, "exclusive"), 100)
    assert {"".join(entry.translation.words) for entry in entries} == orders


@pytest.mark.parametrize(
    ("line", "orders"),
    [
        ("a b , c d", {"ab,cd", "ba,cd", "ab,dc", "ba,dc"}),
        ("a b ?", {"ab?", "ba?"}),
        ("a : b", {"a:b", ":ab"}),  # Moses sets no wall after the first word
        ("<zone> a b ; c </zone> d", {"ab;cd", "ba;cd", "dab;c", "dba;c"}),
    ],
)
def test_monotone_at_punctuation_leaves_exactly_these_orders(ini, line, orders):
    decoder = Search(ini.with_settings({"monotone-at-punctuation": ("true",), "beam-threshold": ("0",)}))
    entries = decoder.n_best(parse_input(line, "exclusive"), 100)
    assert {"".join(entry.translation.words) for entry in entries} == orders


@pytest.mark.parametrize("stack", ["1", "50"])
def test_no_zones_or_walls_prevent_a_translation(ini, recorded, stack):
    eager_to_jump = ini.with_weights({"Distortion0": (-1.0,)}).with_settings({"stack": (stack,)})
    decoder, generator = Search(eager_to_jump), random.Random(1)
    vocabulary = " ".join(recorded("corpus.de")).split()
    for _ in range(150):
        first, length = generator.randrange(300), generator.randrange(2, 25)
        ranges = [tuple(sorted(generator.sample(range(length + 1), 2))) for _ in range(4)]
        sentence = MosesInput(
            tuple(vocabulary[first : first + length]),
            choices=(OfferedTranslation(*ranges[0], "forced"),),
            zones=tuple(ranges[1:]),
            walls=(generator.randrange(length),),
        )
        translation = decoder.best(sentence)
        assert sorted(source_order(translation)) == list(range(length))
        assert translation.words.count("forced") == 1


def test_a_sentence_of_any_length(decoder):
    assert text(decoder, "das haus ist klein . " * 300).split().count("house") == 300
    assert text(decoder, f'das <n translation="villa">{"haus " * 200}</n> ist klein') == "the villa is small"


@pytest.mark.parametrize(
    "sentence",
    [
        MosesInput(("a",), choices=(OfferedTranslation(0, 2, "x"),)),
        MosesInput(("a",), zones=((-1, 1),)),
        MosesInput(("a", "b"), choices=(OfferedTranslation(0, 2, "x"), OfferedTranslation(1, 2, "y"))),
    ],
)
def test_impossible_ranges_are_refused(decoder, sentence):
    with pytest.raises(EngineError, match=r"outside the sentence|overlap"):
        decoder.best(sentence)
