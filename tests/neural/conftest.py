import pytest

import mtrain_markup
from mtrain_markup.neural import seq2seq_model as seq2seq
from tests.neural import tiny
from tests.placement.conftest import corpus, model, sample_pairs, unseen_pairs  # noqa: F401


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny.bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def t5(tmp_path_factory):
    return tiny.t5(tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="session")
def train(tmp_path_factory, corpus):  # noqa: F811
    def run(**options):
        folder = options.pop("output", None) or tmp_path_factory.mktemp("model")
        mtrain_markup.train_transfer(corpus, "de", "en", folder, threads=1, device="cpu", **options)
        return folder

    return run


@pytest.fixture(scope="session")
def untaught_model(train, t5):
    """A Transformer that writes nonsense."""
    return train(method="seq2seq", pretrained=t5, steps=1)


@pytest.fixture(scope="session")
def taught_model(train, t5):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(seq2seq, "_RATE", 0.04)  # random weights have further to go than pretrained ones
        return train(method="seq2seq", pretrained=t5, steps=900)


@pytest.fixture(scope="session")
def neural_model(train, bert):
    return train(aligner="neural", encoder=bert)
