import pytest

from mtrain_markup.cli.main import main
from tests.support import SAMPLE


@pytest.fixture(scope="session")
def compare_command():
    return ["compare", str(SAMPLE), "de", "en", "--test", "60", "--threads", "1"]


@pytest.fixture(scope="session")
def comparison_folder(tmp_path_factory, compare_command):
    """Every strategy, compared on corpora/sample. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("compare") / "comparison"
    assert main([*compare_command, "-o", str(folder)]) == 0
    return folder
