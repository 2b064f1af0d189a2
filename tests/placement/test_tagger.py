import random
import re

import pytest
from hypothesis import given, settings

import mtrain_markup
from mtrain_markup import InputError, Tagger
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.placement import confidence
from mtrain_markup.placement.methods import LEARNED, UNSUPERVISED
from tests.placement.support import TEXT, TREES, accuracy, nesting
from tests.support import CASES, is_well_formed, tag_bag

METHODS = (*UNSUPERVISED, LEARNED)


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=150, derandomize=True, deadline=None)
@given(source=TREES, translation=TEXT)
def test_the_text_stays_and_every_tag_arrives_nested_as_it_was(model, method, source, translation):
    result = Tagger(model, method=method).transfer(source, translation)
    assert xml.read(result.text).text == translation
    assert nesting(result.text) == nesting(source)
    assert is_well_formed(result.text)
    assert all(0 <= tag.confidence <= 1 for tag in result.tags)


@pytest.mark.parametrize("method", METHODS)
def test_no_hard_case_loses_text_or_tags(model, method):
    results = Tagger(model, method=method).transfer_all(*([case[key] for case in CASES] for key in ("source", "plain")))
    for case, result in zip(CASES, results, strict=True):
        assert (xml.read(result.text).text, tag_bag(result.text)) == (case["plain"], tag_bag(case["source"]))
        assert result.error is None


@pytest.mark.parametrize(("method", "least"), [("learned", 0.95), ("perfect-match", 0.85)])
def test_unseen_pairs_get_their_translators_tags(model, unseen_pairs, method, least):
    assert accuracy(Tagger(model, method=method), unseen_pairs) >= least


def test_without_a_model_the_input_teaches_itself_and_a_small_one_draws_a_warning(sample_pairs, caplog):
    assert accuracy(Tagger(method="perfect-match"), sample_pairs) > 0.85
    assert "too small" in caplog.text


def test_one_segment_is_enough_with_a_model(model):
    result = Tagger(model).transfer("Sie können die <b>Datei</b> nicht öffnen.", "You cannot open the file.")
    assert result.text == "You cannot open the <b>file</b>."
    assert [(tag.offset, tag.status) for tag in result.tags] == [(20, "placed"), (24, "placed")]


@pytest.mark.parametrize("frame", ["<x/>{}", "<!-- a --> {}", "{}<x/>", "<?a b?>{}<x/><y/>"])
def test_a_point_that_stands_for_no_word_keeps_its_edge(model, frame):
    result = Tagger(model).transfer(frame.format("Öffnen Sie die <b>Datei</b>."), "Open the file.")
    assert result.text == frame.replace(" {", "{").format("Open the <b>file</b>.")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "protected", ["{datei_name}", "%(datei)s", "https://example.org/datei.html", "datei@example.org"]
)
def test_no_tag_lands_inside_a_placeholder_or_an_address(model, method, protected):
    result = Tagger(model, method=method).transfer(
        f"Öffnen Sie die <b>datei</b> {protected}", f"Open the file {protected}"
    )
    assert result.text == f"Open the <b>file</b> {protected}"


@pytest.mark.parametrize("method", ["perfect-match", "learned"])
def test_a_tag_inside_an_address_keeps_its_place_there(model, method):
    address = "https://example.org/<var>id</var>/id.html"
    result = Tagger(model, method=method).transfer(
        f"Öffnen Sie {address} im Ordner.", f"Open {parse(address).text} in the folder."
    )
    assert result.text == f"Open {address} in the folder."


def test_points_fill_the_gaps_that_their_removal_left(model):
    result = Tagger(model).transfer('Schritt <x id="1"/> von <x id="2"/>', "Step  of ")
    assert result.text == 'Step <x id="1"/> of <x id="2"/>'


def test_new_words_are_learned_from_the_input(model):
    chance = random.Random(1)
    words = dict(
        zip(
            ["blorp", "quenz", "wumf", "zirk", "knarz", "plumm"],
            ["tady", "hesh", "gav", "oxle", "yeb", "sij"],
            strict=True,
        )
    )
    pairs = []
    for _ in range(80):
        source = chance.sample(list(words), 4)
        marked = {source[1]: f"<b>{source[1]}</b>", words[source[1]]: f"<b>{words[source[1]]}</b>"}
        target = chance.sample([words[word] for word in source], 4)
        pairs.append(tuple(" ".join(marked.get(word, word) for word in side) for side in (source, target)))
    tagger = Tagger(model, method="inside-outside")
    each_alone = sum(accuracy(tagger, [pair]) for pair in pairs) / len(pairs)
    assert accuracy(tagger, pairs) > each_alone + 0.2


def bracketed(target):
    return target.replace("<b>", "<b>[").replace("</b>", "]</b>").replace("<i>", "(<i>").replace("</i>", "</i>)")


def opened_early(target):
    """Where the built-in ranker would never look."""
    return re.sub(r"(\w+ \w+ )(<[bi]>)", r"\2\1", target)


@pytest.mark.parametrize("convention", [bracketed, opened_early])
def test_a_convention_is_learned_that_links_cannot_show(tmp_path, sample_pairs, unseen_pairs, convention):
    pairs = [(source, convention(target)) for source, target in sample_pairs]
    for side, language in enumerate(("de", "en")):
        (tmp_path / f"train.{language}").write_text("".join(f"{pair[side]}\n" for pair in pairs[:-100]), "utf-8")
    mtrain_markup.train_transfer(tmp_path / "train", "de", "en", tmp_path / "model", threads=1)
    test = [(source, convention(target)) for source, target in unseen_pairs if "<b>" in source]
    assert accuracy(Tagger(tmp_path / "model"), test) > 0.9
    assert accuracy(Tagger(tmp_path / "model", method="min-max"), test) < 0.8


def test_a_long_paragraph_is_tagged_as_its_sentences_are(model, sample_pairs):
    pairs = [pair for pair in sample_pairs if tag_bag(pair[0]) == tag_bag(pair[1])][:300]
    assert accuracy(Tagger(model), [tuple(" ".join(side) for side in zip(*pairs, strict=True))]) > 0.9


def test_a_pair_past_the_limits_costs_only_itself(model):
    sources = ["<b>Datei</b>", "<x/>" * 5001, "<i>Datei</i>"]
    results = list(Tagger(model).transfer_all(sources, ["file"] * 3))
    assert [result.text for result in results] == ["<b>file</b>", "file", "<i>file</i>"]
    assert "limit" in results[1].error


def test_an_unrelated_translation_is_doubted_and_conservative_handling_drops_its_tags(model):
    source, unrelated = "Öffnen Sie die <b>Datei</b> im Ordner.", "Quartz wolves vex my nine jumpy badgers daily"
    sure = min(tag.confidence for tag in Tagger(model).transfer(source, "Open the file in the folder.").tags)
    doubtful = min(tag.confidence for tag in Tagger(model).transfer(source, unrelated).tags)
    assert doubtful < 0.8 < sure
    result = Tagger(model, uncertain="conservative", threshold=0.8).transfer(source, unrelated)
    assert (result.text, [tag.status for tag in result.tags]) == (unrelated, ["dropped", "dropped"])


def test_fitted_weights_reproduce_observed_frequencies():
    features = [[1.0, 0.0]] * 1000 + [[1.0, 1.0]] * 1000
    outcomes = [index < 500 for index in range(1000)] + [index < 900 for index in range(1000)]
    assert confidence.fit(features, outcomes, [3.0, -3.0], strength=0.01) == pytest.approx([0.0, 2.197], abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "seq2seq"}, "needs a model"),
        ({"method": "best"}, "no transfer method"),
        ({"aligner": "x"}, "no aligner"),
    ],
)
def test_impossible_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Tagger(**options)
