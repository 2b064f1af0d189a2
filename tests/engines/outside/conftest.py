import pytest

from mtrain_markup.engines.outside.kinds import KINDS


@pytest.fixture(autouse=True)
def own_cache_and_no_keys(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *names, **options: tmp_path / "cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for kind in KINDS.values():
        if kind.key:
            monkeypatch.delenv(kind.key, raising=False)
