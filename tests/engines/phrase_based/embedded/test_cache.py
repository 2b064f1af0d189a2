import os
import shutil

import pytest

from mtrain_markup.engines.phrase_based.base import Request
from mtrain_markup.engines.phrase_based.embedded import cache
from mtrain_markup.engines.phrase_based.embedded.decoder import EmbeddedDecoder
from mtrain_markup.errors import EngineError

COPIES = ["phrase-table.gz.mmap", "reordering-table.gz.mmap", "lm.arpa.mmap"]


def translate(model, text="das haus ist klein ."):
    return " ".join(EmbeddedDecoder(model / "moses.ini").translate(Request(tuple(text.split()))).words)


def test_a_bare_moses_folder_is_left_as_it_was(tiny_copy):
    before = sorted(tiny_copy.iterdir())
    assert translate(tiny_copy) == "the house is small ."
    assert sorted(tiny_copy.iterdir()) == before


def test_copies_survive_moving_and_new_dates(train, tmp_path, monkeypatch):
    moved = shutil.move(train(), tmp_path / "with space")
    os.utime(moved / "lm.arpa", (0, 0))
    monkeypatch.delattr(cache, "_compile")
    assert translate(moved) == "the house is small ."


def test_an_edited_model_replaces_its_copy(train):
    model = train()
    (model / "phrase-table.gz").write_text("haus ||| villa ||| 1 1 1 1\n")
    before = (model / COPIES[0]).read_bytes()
    assert translate(model, "haus") == "villa"
    assert (model / COPIES[0]).read_bytes() != before


def test_a_copy_of_another_version_is_rebuilt(train, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(cache, "_VERSION", 0)
        old = train("old")
    assert translate(old) == "the house is small ."
    new = train("new")
    assert [(old / name).read_bytes() for name in COPIES] == [(new / name).read_bytes() for name in COPIES]


@pytest.mark.parametrize("name", COPIES)
def test_a_truncated_copy_is_refused(train, name):
    model = train()
    whole = (model / name).read_bytes()
    for size in (0, 20, 64, 100, len(whole) // 2, len(whole) - 1):
        (model / name).write_bytes(whole[:size])
        with pytest.raises(EngineError, match=f"{name} is truncated or damaged"):
            translate(model)


@pytest.mark.parametrize("name", COPIES)
def test_a_flipped_bit_is_noticed(train, recorded, name):
    model = train()
    whole = (model / name).read_bytes()
    for position in (0, *range(64, len(whole), len(whole) // 9), len(whole) - 1):
        (model / name).write_bytes(whole[:position] + bytes([whole[position] ^ 16]) + whole[position + 1 :])
        with pytest.raises(EngineError, match=f"{name} is truncated or damaged"):
            translate(model, " ".join(recorded("corpus.de")))


def test_a_truncated_text_table_is_refused(train):
    model = train()
    os.truncate(model / "phrase-table.gz", 1000)
    with pytest.raises(EngineError, match=r"phrase-table\.gz is truncated"):
        translate(model)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("haus ||| house ||| 1 1 1", "4 scores"),
        ("haus ||| house ||| 1 1 x 1", "expected a number, found 'x'"),
        ("haus ||| house ||| 1 1 1 1 ||| 0-1", "does not link"),
    ],
)
def test_a_bad_table_line_is_named(tiny_copy, line, message):
    (tiny_copy / "phrase-table").write_text(f"das ||| the ||| 1 1 1 1\n{line}\n")
    with pytest.raises(EngineError, match=f"phrase-table, line 2: .*{message}"):
        translate(tiny_copy)


def test_tables_need_not_be_sorted(tiny_copy):
    lines = ["haus ||| hut ||| .1 .1 .1 .1", "das ||| the ||| 1 1 1 1", "haus ||| house ||| 1 1 1 1e+00"]
    (tiny_copy / "phrase-table").write_text("\r\n".join(lines))
    assert translate(tiny_copy, "das haus") == "the house"
