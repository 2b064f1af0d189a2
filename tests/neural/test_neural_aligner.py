import json
import shutil

import pytest
from hypothesis import given, settings

from mtrain_markup import EngineError, Tagger, neural
from mtrain_markup.alignment.similarity import Judgement
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.neural import encoder_tuning
from mtrain_markup.placement.methods import LEARNED, UNSUPERVISED
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.progress import SILENT
from tests.neural.test_links import compare
from tests.placement.support import TEXT, TREES, accuracy, nesting
from tests.support import CASES, tag_bag


@pytest.fixture(scope="module", params=[*UNSUPERVISED, LEARNED])
def tagger(request, neural_model):
    return Tagger(neural_model, method=request.param)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(source=TREES, translation=TEXT)
def test_the_text_stays_and_every_tag_arrives_nested_as_it_was(tagger, source, translation):
    result = tagger.transfer(source, translation)
    assert (xml.read(result.text).text, nesting(result.text)) == (translation, nesting(source))


def test_no_hard_case_loses_text_or_tags(tagger):
    results = tagger.transfer_all(*([case[key] for case in CASES] for key in ("source", "plain")))
    for case, result in zip(CASES, results, strict=True):
        assert (xml.read(result.text).text, tag_bag(result.text), result.error) == (
            case["plain"],
            tag_bag(case["source"]),
            None,
        )


def test_the_ranker_reads_the_encoder_s_scores(neural_model, model, unseen_pairs, monkeypatch):
    ours, plain = (PlacementModel.load(folder).ranker.first.shape[1] for folder in (neural_model, model))
    assert ours > plain

    def confidences():
        """For unrelated targets, where more than one place stands a chance."""
        sources, targets = zip(*unseen_pairs[:20], strict=True)
        results = Tagger(neural_model).transfer_all(sources, [parse(target).text for target in targets[::-1]])
        return [tag.confidence for result in results for tag in result.tags]

    before, scores = confidences(), Judgement.encoder_scores
    monkeypatch.setattr(Judgement, "encoder_scores", lambda *arguments: 0 * scores(*arguments))
    assert confidences() != before


@pytest.mark.parametrize("folder", ["model", "untaught_model"])
def test_it_serves_models_that_learned_without_it(folder, request, monkeypatch):
    """Only the encoder, which is a dictionary here, knows that these words are translated by reading them backwards."""
    folder = request.getfixturevalue(folder)
    monkeypatch.setattr(neural, "load_aligner", lambda *arguments: compare)
    pair, expected = ("<b>blorp</b> quenz wumf zirk", "zneuq fmuw prolb kriz"), "zneuq fmuw <b>prolb</b> kriz"
    assert Tagger(folder, aligner="neural").transfer(*pair).text == expected != Tagger(folder).transfer(*pair).text


def test_fine_tuning_teaches_the_encoder_the_corpus_s_words(train, bert, unseen_pairs, monkeypatch, caplog):
    monkeypatch.setattr(encoder_tuning, "_RATE", 0.1)  # random weights have further to go than pretrained ones
    folder = train(method="min-max", aligner="neural", encoder=bert, fine_tune=True, steps=300)
    pairs = [pair for pair in unseen_pairs if tag_bag(pair[0]) and tag_bag(pair[0]) == tag_bag(pair[1])]

    def each_alone(encoder):
        tagger = Tagger(method="perfect-match", aligner="neural", encoder=encoder)
        return sum(accuracy(tagger, [pair]) for pair in pairs) / len(pairs)

    assert each_alone(folder / "encoder") > max(each_alone(bert) + 0.1, 0.8)
    assert "too small" not in caplog.text


def test_a_model_carries_its_encoder(neural_model, bert, tmp_path):
    moved = shutil.copytree(neural_model, tmp_path / "moved")
    assert json.loads((moved / "transfer.json").read_bytes())["encoder"] == {"from": str(bert), "layers": 2, "steps": 0}
    assert neural.load_encoder(moved, None, "cpu", 1, SILENT).layers == 2
    (moved / "encoder/model.safetensors").write_bytes(b"cut short")
    with pytest.raises(EngineError, match=r"model\.safetensors is missing or truncated"):
        Tagger(moved)
