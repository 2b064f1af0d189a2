import pytest

import mtrain_markup
from mtrain_markup.markup.parsing import parse
from tests.support import SAMPLE


@pytest.fixture(scope="session")
def sample_pairs():
    """The sample's pairs, as tagged source and tagged reference."""
    return list(
        zip(*(SAMPLE.with_suffix(suffix).read_text("utf-8").splitlines() for suffix in (".de", ".en")), strict=True)
    )


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, sample_pairs):
    """All but the last 100 pairs of the sample."""
    folder = tmp_path_factory.mktemp("transfer")
    for side, language in enumerate(("de", "en")):
        (folder / f"train.{language}").write_text("".join(f"{pair[side]}\n" for pair in sample_pairs[:-100]), "utf-8")
    return folder / "train"


@pytest.fixture(scope="session")
def unseen_pairs(sample_pairs):
    """Those of the last 100 whose text is not in the corpus, even with other tags."""
    seen = {parse(side).text for pair in sample_pairs[:-100] for side in pair}
    return [pair for pair in sample_pairs[-100:] if seen.isdisjoint(parse(side).text for side in pair)]


@pytest.fixture(scope="session")
def model(corpus):
    summary = mtrain_markup.train_transfer(corpus, "de", "en", corpus.parent / "model", threads=1)
    assert (summary.pairs, summary.method) == (500, "learned")
    return corpus.parent / "model"
