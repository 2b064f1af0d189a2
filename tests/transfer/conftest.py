import pytest

import mtrain_markup
from tests.support import SAMPLE


@pytest.fixture(scope="session")
def sample_pairs():
    """The sample's pairs, as tagged source and tagged reference."""
    return list(
        zip(*(SAMPLE.with_suffix(suffix).read_text("utf-8").splitlines() for suffix in (".de", ".en")), strict=True)
    )


@pytest.fixture(scope="session")
def model(tmp_path_factory, sample_pairs):
    """Learned from all but the last 100 pairs of the sample."""
    folder = tmp_path_factory.mktemp("transfer")
    for side, language in enumerate(("de", "en")):
        (folder / f"train.{language}").write_text("".join(f"{pair[side]}\n" for pair in sample_pairs[:-100]), "utf-8")
    summary = mtrain_markup.train_transfer(folder / "train", "de", "en", folder / "model", threads=1)
    assert (summary.pairs, summary.method) == (500, "learned")
    return folder / "model"
