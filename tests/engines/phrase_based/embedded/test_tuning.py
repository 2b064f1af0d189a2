import pytest
import sacrebleu

from mtrain_markup import _native
from mtrain_markup.engines.phrase_based.base import Request
from mtrain_markup.engines.phrase_based.embedded.decoder import EmbeddedDecoder
from mtrain_markup.engines.phrase_based.embedded.search import Search
from mtrain_markup.engines.phrase_based.moses_formats.ini import read_ini
from mtrain_markup.engines.phrase_based.moses_formats.input import parse_input
from mtrain_markup.errors import InputError


@pytest.fixture
def pairs(recorded):
    requests = [Request(tuple(line.split())) for line in recorded("corpus.de") * 2]
    return requests, [line.split() for line in recorded("corpus.en") * 2]


@pytest.fixture
def spoiled(train):
    """Builds a model whose weights reward jumping about."""

    def build(name):
        model = train(name)
        read_ini(model / "moses.ini").with_weights({"Distortion0": (-0.8,), "LM0": (0.1,)}).write()
        return model

    return build


def bleu(model, requests, references):
    engine = EmbeddedDecoder(model / "moses.ini")
    hypotheses = [" ".join(engine.translate(request).words) for request in requests]
    return sacrebleu.corpus_bleu(hypotheses, [list(map(" ".join, references))], tokenize="none", force=True).score


def test_recovers_from_bad_weights(spoiled, make_backend, pairs):
    model = spoiled("model")
    assert bleu(model, *pairs) < 50
    make_backend().tune(model, *pairs)
    assert bleu(model, *pairs) > 90


def test_the_seed_alone_decides(spoiled, make_backend, pairs):
    def tuned(name, **options):
        model = spoiled(name)
        make_backend(**options).tune(model, *pairs)
        return (model / "moses.ini").read_bytes()

    assert tuned("a", seed=1) == tuned("b", seed=1, threads=3) != tuned("c", seed=2)


def test_weights_that_cannot_be_beaten_are_kept(train, make_backend, pairs):
    model = train()
    engine, before = EmbeddedDecoder(model / "moses.ini"), (model / "moses.ini").read_bytes()
    make_backend().tune(model, pairs[0], [engine.translate(request).words for request in pairs[0]])
    assert (model / "moses.ini").read_bytes() == before


def test_bleu_agrees_with_sacrebleu(tiny, recorded):
    decoder = Search(read_ini(tiny / "moses.ini"))
    sentences = [parse_input(line) for line in recorded("corpus.de")]
    references = [f"{line} now".replace("the", "a") for line in recorded("corpus.en")]
    pool = _native.CandidatePool(references)
    inputs = list(map(decoder.native_input, sentences))
    pool.extend(decoder.search_with(decoder.configuration.weights()), inputs, 0, 5, 1)
    hypotheses = [" ".join(decoder.best(sentence).words) for sentence in sentences]
    expected = sacrebleu.corpus_bleu(hypotheses, [references], tokenize="none", force=True).score
    assert 100 * pool.decoded_bleu() == pytest.approx(expected, abs=0.1)


def test_empty_sentences_are_harmless_but_no_sentences_are_refused(train, make_backend):
    model = train()
    make_backend().tune(model, [Request(()), Request(("haus",))], [["house"], []])
    assert read_ini(model / "moses.ini").weights["LM0"] == (0.5,)
    with pytest.raises(InputError, match="0 sentences"):
        make_backend().tune(model, [], [])
