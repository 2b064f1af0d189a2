import logging

import pytest

from mtrain_markup.engines.phrase_based.embedded.backend import EmbeddedBackend
from mtrain_markup.engines.phrase_based.recasing import ORDER, Recaser
from mtrain_markup.errors import EngineError
from mtrain_markup.text.casing import Casings

TEXT = ["click Save as &amp; Close", "to save the file", "we save the day", "click Save as new", "to close it"]
CASINGS = Casings.learn(line.split() for line in TEXT)


@pytest.fixture
def arpa(tmp_path):
    (tmp_path / "text").write_bytes("".join(f"{line}\n" for line in TEXT).encode())
    EmbeddedBackend(tmp_path, tmp_path).build_language_model(tmp_path / "text", tmp_path / "recaser.arpa", ORDER)
    return tmp_path / "recaser.arpa"


@pytest.mark.parametrize(
    "cased", ["", "click Save as & Close", "to save the zebra", "we save the file " * 25_000], ids=len
)
def test_the_context_decides(arpa, cased):
    assert Recaser(CASINGS, arpa).recase(cased.lower().split()) == cased.split()


def test_opening_leaves_no_trace(arpa, caplog, capfd):
    before = set(arpa.parent.iterdir())
    with caplog.at_level(logging.DEBUG):
        Recaser(CASINGS, arpa)
    assert set(arpa.parent.iterdir()) == before
    assert (caplog.text, *capfd.readouterr()) == ("", "", "")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-100] + bytes(100),
        lambda data: data[:200] + bytes(100) + data[300:],
        None,
    ],
    ids=["empty", "cut short", "zeroed tail", "zeroed middle", "missing"],
)
def test_a_damaged_model_is_named(arpa, damage):
    if damage:
        arpa.write_bytes(damage(arpa.read_bytes()))
    else:
        arpa.unlink()
    with pytest.raises(EngineError, match=r"(?s)recaser\.arpa.*train the engine again"):
        Recaser(CASINGS, arpa)
