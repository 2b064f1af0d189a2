import pytest

from tests.project.support import Stand


@pytest.fixture
def engine(tmp_path, monkeypatch):
    """Also makes an empty folder the working one."""
    monkeypatch.chdir(tmp_path)
    return Stand(monkeypatch)
