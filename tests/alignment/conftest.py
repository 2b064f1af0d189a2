import pytest

from mtrain_markup.alignment.base import Aligner
from mtrain_markup.alignment.fast_align import FastAlignAligner
from mtrain_markup.alignment.in_process import InProcessAligner
from tests.engines.phrase_based.moses.support import skip_without
from tests.support import FIXTURES

# Every aligner listed here takes the contract tests.
ALIGNERS = {"in-process": InProcessAligner, "fast-align": FastAlignAligner}


@pytest.fixture(params=ALIGNERS)
def aligner(request) -> Aligner:
    if request.param == "fast-align":
        skip_without("fast_align", "atools")
    return ALIGNERS[request.param]()


@pytest.fixture(scope="session")
def recorded():
    """The lines of a file that Moses or fast_align read or wrote."""
    folder = FIXTURES / "moses-tiny"
    return lambda name: (folder / name).read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="session")
def corpus(recorded):
    return tuple([line.split() for line in recorded(name)] for name in ("corpus.de", "corpus.en"))
