import pytest

from tests.server.support import KEY, running, scripted


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def server(sample_engine, tmp_path_factory):
    """The sample engine, with a key."""
    arguments = "-m", "mtrain_markup", "serve", sample_engine, "--port", 0, "--threads", 1
    with running(tmp_path_factory.mktemp("server"), *arguments, MTRAIN_MARKUP_API_KEY=KEY) as started:
        yield started


@pytest.fixture(scope="session")
def open_server(tmp_path_factory):
    """Scripted engines, without a key."""
    with scripted(tmp_path_factory.mktemp("open-server"), "MOST_UNDER_WAY=3") as started:
        yield started
