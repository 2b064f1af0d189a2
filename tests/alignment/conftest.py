import pytest

from mtrain_markup.alignment.fast_align import FastAlignAligner
from mtrain_markup.alignment.in_process import InProcessAligner
from mtrain_markup.alignment.pharaoh import parse_links
from mtrain_markup.evaluation.reordering import link_words
from tests.engines.phrase_based.moses.support import skip_without
from tests.support import FIXTURES


def for_training(sources, targets, threads=1):
    blocks = InProcessAligner(threads).pharaoh_lines(zip(sources, targets, strict=True))
    return [parse_links(line) for line in b"".join(blocks).decode().splitlines()]


def by_fast_align(sources, targets):
    skip_without("fast_align", "atools")
    return list(FastAlignAligner().align_stream(zip(sources, targets, strict=True)))


def for_reordering(sources, targets):
    found = link_words(InProcessAligner(every_word=True), list(zip(sources, targets, strict=True)))
    return [links[0] for links in found]


@pytest.fixture(params=[for_training, by_fast_align, for_reordering])
def align(request):
    """Each way in which the product asks for the links of a corpus."""
    return request.param


@pytest.fixture(scope="session")
def recorded():
    """The lines of a file that Moses or fast_align read or wrote."""
    folder = FIXTURES / "moses-tiny"
    return lambda name: (folder / name).read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="session")
def corpus(recorded):
    return tuple([line.split() for line in recorded(name)] for name in ("corpus.de", "corpus.en"))
