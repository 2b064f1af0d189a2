import pytest

import mtrain_markup
from tests.support import SAMPLE


@pytest.fixture(scope="session")
def sample_engine(tmp_path_factory):
    """An untuned engine without masks, trained on corpora/sample. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("sample") / "engine"
    mtrain_markup.train(SAMPLE, "de", "en", folder, threads=1)
    return folder
