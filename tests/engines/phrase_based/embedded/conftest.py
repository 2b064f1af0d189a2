import shutil
from contextlib import closing
from pathlib import Path

import pytest

from mtrain_markup.engines.phrase_based.base import CorpusFiles
from mtrain_markup.engines.phrase_based.embedded.backend import EmbeddedBackend
from mtrain_markup.engines.phrase_based.embedded.decoder import EmbeddedDecoder
from mtrain_markup.engines.phrase_based.moses.decoder import MosesDecoder
from tests.engines.phrase_based.moses.support import skip_without
from tests.support import FIXTURES

# Every engine listed here takes the contract tests. Each is called with the path of a moses.ini.
ENGINES = {"embedded": EmbeddedDecoder, "moses": MosesDecoder}


@pytest.fixture(scope="session")
def tiny() -> Path:
    """A model that real Moses trained, with its recorded translations."""
    return FIXTURES / "moses-tiny"


@pytest.fixture(scope="session")
def recorded(tiny):
    return lambda name: (tiny / name).read_text(encoding="utf-8").splitlines()


@pytest.fixture
def tiny_copy(tiny, tmp_path) -> Path:
    return shutil.copytree(tiny, tmp_path / "tiny", copy_function=shutil.copyfile)


@pytest.fixture(scope="session", params=ENGINES)
def open_decoder(request):
    if request.param == "moses":
        skip_without("moses")
    return ENGINES[request.param]


@pytest.fixture(scope="session")
def engine(open_decoder, tiny):
    with closing(open_decoder(tiny / "moses.ini")) as opened:
        yield opened


@pytest.fixture
def make_backend(tmp_path):
    (tmp_path / "scratch").mkdir()
    return lambda **options: EmbeddedBackend(tmp_path / "scratch", tmp_path / "logs", **options)


@pytest.fixture
def train(make_backend, tiny, tmp_path):
    """Builds a model folder from the recorded corpus and alignment."""

    def build(name="model", **options) -> Path:
        backend, model = make_backend(**options), tmp_path / name
        corpus = CorpusFiles(tiny / "corpus.de", tiny / "corpus.en")
        backend.build_tables(corpus, tiny / "aligned.grow-diag-final-and", model)
        backend.build_language_model(corpus.target, model / "lm.arpa", 3)
        backend.assemble(model, 3)
        return model

    return build
