import importlib.util
import random

import pytest
import sacrebleu

from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.scores import METRICS, score
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment, Tag
from tests.support import ROOT, SAMPLE


def lines(path):
    return path.read_bytes().decode().splitlines()


def damaged(references):
    """Each reference with a word moved or lost, its tags along with it."""
    chance = random.Random(1)
    for reference in references:
        words = reference.split(" ")
        word = words.pop(chance.randrange(len(words)))
        if chance.random() < 0.7:
            words.insert(chance.randint(0, len(words)), word)
        yield " ".join(words)


def tagged_pairs(prefix, source, target, count):
    pairs = zip(lines(prefix.with_suffix(f".{source}")), lines(prefix.with_suffix(f".{target}")), strict=True)
    return zip(*[pair for pair in pairs if parse(pair[0]).tags][:count], strict=True)


def test_text_is_scored_as_sacrebleu_scores_it_without_tags():
    references = ["Open the <b>file</b> in the editor .", "Save &amp; close all of the <i>windows</i> now"]
    hypotheses = ["<b>Open</b> a file in the  editor .", "Save &#38; close all the windows<i/>"]
    texts = ["Open a file in the editor .", "Save & close all the windows"]
    wanted = [["Open the file in the editor .", "Save & close all of the windows now"]]
    scores = score(references, references, hypotheses)
    for name, metric in {"bleu": sacrebleu.BLEU(), "chrf": sacrebleu.CHRF(), "ter": sacrebleu.TER()}.items():
        assert scores[name] == pytest.approx(metric.corpus_score(texts, wanted).score, abs=1e-3)
        assert scores["signatures"][name] == str(metric.get_signature())
    assert scores["length_ratio"] == pytest.approx(13 / 15, abs=1e-3)


@pytest.mark.parametrize(
    ("language", "reference", "hypothesis", "meteor", "stages"),
    [
        (None, "open files", "Opens file", 93.75, "exact+stem|stemmer:porter"),
        ("de-AT", "kleine Häuser", "kleines Haus", 93.75, "exact+stem|stemmer:snowball-german"),
        ("cs", "open files", "open file", 25, "exact|"),
        ("en", "large", "big", 0, "exact+stem"),
    ],
)
def test_meteor_matches_stems_but_not_synonyms(language, reference, hypothesis, meteor, stages):
    scores = score(["x"], [reference], [hypothesis], language)
    assert scores["meteor"] == meteor
    assert scores["signatures"]["meteor"].startswith(f"stages:{stages}")


def test_japanese_is_scored_by_character_and_asks_for_its_language(caplog):
    arguments = ["x"], ["ファイルを開きます"], ["ファイルを開けます"]
    assert score(*arguments)["ter"] == 100
    assert "Name its language" in caplog.text
    assert score(*arguments, "ja")["ter"] == pytest.approx(100 / 9, abs=1e-3)


def test_each_tag_figure():
    hypotheses = [
        "open the <b>RED  file</b>",  # right
        "<b>open</b> the red file",  # misplaced
        "open the <b>blue file </b>",  # mistranslated, with a stray space
        "open the <b>red files</b>",  # mistranslated: 'file' is not there as a word
        "open the </b>red file<b>",  # ill-formed
        "open the red file",  # lost
    ]
    scores = score(["die <b>rote Datei</b> öffnen"] * 6, ["open the <b>red file</b>"] * 6, hypotheses)
    assert scores["tags_kept"] == scores["well_formed"] == 83.333
    assert scores["span_match"] == scores["stray_spaces"] == 16.667
    assert scores["reachable_span_match"] == 25


@pytest.mark.parametrize(
    ("hypothesis", "well_formed"),
    [('<xlf:g fs:fs="b" xml:lang="en">a</xlf:g>', 100), ("<a:g>a</b:g>", 0), ("<b>a & b</b>", 0), ("<b>a\0</b>", 0)],
)
def test_a_segment_need_not_declare_its_namespaces(hypothesis, well_formed):
    assert score(["<b>a</b>"], None, [hypothesis])["well_formed"] == well_formed


def test_a_pair_inside_a_word_is_reachable():
    assert (
        score(["<u>D</u>atei"] * 2, ["<u>F</u>ile"] * 2, ["<u>F</u>ile", "<u>File</u>"])["reachable_span_match"] == 50
    )


def test_untagged_sources_never_dilute_the_tag_figures():
    rows = [("<b>a</b> b", "<b>c</b> d", "c <b>d"), ("<b>a</b> b", "<b>c</b> d", "<b>c</b> d")]
    alone = score(*zip(*rows, strict=True))
    diluted = score(*zip(*rows, *[("a", "<i>c</i>", "<i>c</i>"), ("a", "c", "c & d")] * 9, strict=True))
    tag_figures = list(METRICS)[5:]
    assert [diluted[name] for name in tag_figures] == [alone[name] for name in tag_figures]
    assert (diluted["tags_kept"], diluted["segments"], diluted["tagged_segments"]) == (50, 20, 2)


def test_what_cannot_be_counted_is_none():
    assert {score(["a"], ["b"], ["b"])[name] for name in list(METRICS)[5:]} == {None}
    scores = score(["<b>a</b>"], None, ["<b> c</b>"])
    found = {name: scores[name] for name in METRICS if scores[name] is not None}
    assert found == {"tags_kept": 100, "well_formed": 100, "stray_spaces": 100}


def test_positions_count_only_segments_with_the_references_text():
    reference = "<b>one</b> two <b>three</b><br/>"
    hypotheses = ["<b>one two</b> <b>three</b>", "<b>uno</b> two <b>three</b><br/>"]
    scores = score([reference] * 2, [reference] * 2, hypotheses)
    assert (scores["tag_accuracy"], scores["average_distance"], scores["same_text_segments"]) == (60, 1, 1)


def test_data_with_only_ranges_still_has_a_span_match():
    opening, closing = '<bpt i="1">{\\b</bpt>', '<ept i="1">}</ept>'
    right, wrong = f"{opening}red{closing} car", f"red {opening}car{closing}"
    assert score([right] * 2, [right] * 2, [right, wrong])["span_match"] == 50


def test_unequal_and_empty_input_is_refused():
    with pytest.raises(InputError, match="2 sources, 2 references, 1 hypotheses"):
        score(["a", "b"], ["a", "b"], ["a"])
    with pytest.raises(InputError, match="no segments"):
        score([], [], [])


@pytest.mark.parametrize(
    ("corpus", "source", "target"), [("docs-de-en/test", "de", "en"), ("eurlex/eurlex", "en", "de")]
)
def test_agreement_with_the_baselines_scorer(corpus, source, target):
    shared = ROOT.parent / "shared"
    if not (shared / "scoring.py").is_file():
        pytest.skip("needs ../shared")
    specification = importlib.util.spec_from_file_location("scoring", shared / "scoring.py")
    scoring = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(scoring)
    sources, references = tagged_pairs(shared / "corpora" / corpus, source, target, 120)
    hypotheses = list(damaged(references))
    ours = score(sources, references, hypotheses)
    for name, value in scoring.translation_scores(sources, references, hypotheses).items():
        assert ours["stray_spaces" if name == "padded" else name] == pytest.approx(value, abs=0.051)


def test_agreement_with_lilts_markup_tag_evaluation():
    lilt = pytest.importorskip("markup_tag_evaluation.tag_evaluation")
    from markup_tag_evaluation.parse_tags import extract_positions

    chance = random.Random(1)

    def jittered(segment):
        moved = (tag.offset + chance.choice([0, 0, 0, -3, 5]) for tag in segment.tags)
        offsets = sorted(min(len(segment.text), max(0, offset)) for offset in moved)
        tags = (Tag(tag.markup, tag.kind, offset) for tag, offset in zip(segment.tags, offsets, strict=True))
        return Segment(segment.text + chance.choice([""] * 9 + ["!"]), tuple(tags)).render()

    sources, references = tagged_pairs(SAMPLE, "de", "en", 200)
    hypotheses = [jittered(parse(reference)) for reference in references]
    counts = lilt.evaluate_segments(references, hypotheses, extract_positions, permissive=True)
    theirs, ours = sum(counts[1:], counts[0]), score(sources, references, hypotheses)
    assert 50 < ours["tag_accuracy"] < 80
    assert ours["tag_accuracy"] == pytest.approx(100 * theirs.accuracy(), abs=1e-3)
    assert ours["average_distance"] == pytest.approx(theirs.average_character_difference(), abs=1e-3)


@pytest.mark.parametrize(
    ("opening", "closing", "syntaxes"),
    [
        ("&lt;b&gt;", "&lt;/b&gt;", ()),
        ("<0>", "</0>", ()),
        ("{{#a}}", "{{/a}}", ()),
        ('<x id="START_LINK"/>', '<x id="CLOSE_LINK"/>', ()),
        ("[", "](a.md)", ["markdown"]),
    ],
)
def test_pairs_in_other_spellings_count_like_xml(opening, closing, syntaxes):
    def scores(opening, closing):
        right, wrong = f"open the {opening}new file{closing} now", f"{opening}open the{closing} new file now"
        references = ["<i>a</i>", right, right, right]
        return score(references, references, ["<i>a</i>", right, wrong, "open the new file now"], syntaxes=syntaxes)

    found, expected = scores(opening, closing), scores("<b>", "</b>")
    for name in ("bleu", "tags_kept", "well_formed", "span_match", "tag_accuracy"):
        assert found[name] == expected[name]
    assert (found["tags_kept"], found["span_match"]) == (75, 50)


def test_a_reversed_pair_is_ill_formed_in_any_spelling():
    assert score(["{{#a}}b{{/a}}"], None, ["{{/a}}b{{#a}}"])["well_formed"] == 0


def test_a_language_may_repeat_a_tag_in_more_plural_branches():
    source, target = "{n, plural, other {<b>a</b>}}", "{n, plural, few {<b>a</b>} other {<b>a</b>}}"
    assert score([source], None, [target])["tags_kept"] == 100
