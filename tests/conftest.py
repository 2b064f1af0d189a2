from importlib.util import find_spec

import pytest

import mtrain_markup
from mtrain_markup.system import IS_WINDOWS
from tests.support import ROOT, SAMPLE

HAS_TORCH = find_spec("torch") is not None
collect_ignore = [] if HAS_TORCH else ["neural"]


@pytest.hookimpl(tryfirst=True)  # before -m selects by mark
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(ROOT / "tests" / "neural"):
            item.add_marker(pytest.mark.neural)
        if item.get_closest_marker("neural") and not HAS_TORCH:
            item.add_marker(pytest.mark.skip(reason="needs torch, which `make test-neural` installs"))
        if IS_WINDOWS and (item.get_closest_marker("posix") or "stand_ins" in item.fixturenames):  # shell scripts
            item.add_marker(pytest.mark.skip(reason="needs a POSIX system"))


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the notes on the tests' projects out of the user's cache."""
    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mtrain_markup.project.local.folder", lambda: cache)
        yield


@pytest.fixture(scope="session")
def sample_engine(tmp_path_factory):
    """An untuned engine without masks or memory, trained on corpora/sample. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("sample") / "engine"
    mtrain_markup.train(SAMPLE, "de", "en", folder, threads=1, keep_memory=False)
    return folder
