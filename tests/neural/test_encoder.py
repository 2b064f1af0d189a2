import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from mtrain_markup import EngineError, InputError, neural
from mtrain_markup.neural import encoder_input
from mtrain_markup.neural.int8 import Int8Linear
from mtrain_markup.progress import SILENT

PAIR = "Öffnen Sie die Datei.", "Open the file."


def load(name, layers=None, device="cpu", **options):
    return neural.load_encoder(name, layers, device, 1, SILENT, **options)


@pytest.fixture(scope="module")
def encoder(bert):
    return load(bert)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("die Datei.", ["die", "Datei", "."]),
        (" die&#160;&amp; D&#97;tei", ["die", "&amp;", "D&#97;tei"]),
        ("ko\u0308nnen\x01Da\xadtei", ["ko\u0308nnen", "Da\xadtei"]),
        ("文 \ud800 die", ["文", "die"]),
        ("[SEP]", ["[", "S", "E", "P", "]"]),
        ("", []),
    ],
)
def test_each_piece_knows_its_characters_as_written(encoder, text, expected):
    assert [text[start:end] for start, end in encoder.divide(text).ranges] == expected


def test_only_the_layers_needed_are_loaded(bert):
    assert [len(load(bert, layers).network.encoder.layer) for layers in (None, 1)] == [2, 1]
    with pytest.raises(InputError, match="has 3 layers"):
        load(bert, 4)


def test_a_pair_gets_the_same_cosines_in_any_batch(encoder):
    (alone,) = encoder.compare([PAIR])
    batch = encoder.compare([("Sie " * 40, ""), PAIR, ("die", "the")])
    assert np.allclose(alone.cosines, batch[1].cosines, atol=0.005)
    assert [each.cosines.shape for each in batch] == [(40, 0), alone.cosines.shape, (1, 1)]


def test_a_text_longer_than_the_model_reads_is_read_in_windows(encoder):
    (found,) = encoder.compare([("Sie die " * 100, "Sie die")])
    assert found.cosines.shape == (200, 2)
    assert (found.cosines[0::2].mean(axis=0).argmax(), found.cosines[1::2].mean(axis=0).argmax()) == (0, 1)


@pytest.mark.parametrize("length", [0, 1, 16, 17, 24, 25, 100])
def test_windows_keep_each_piece_once_and_away_from_a_cut(length):
    windows = list(encoder_input.windows(length, 16))
    assert [piece for window in windows for piece in window.kept] == list(range(length))
    for read, kept in windows:
        assert len(read) <= 16
        assert read.start == 0 or kept.start - read.start >= 4
        assert read.stop == length or read.stop - kept.stop >= 4


def test_8_bit_layers_stay_close_to_the_exact_ones():
    torch.manual_seed(1)
    layer, vectors = torch.nn.Linear(64, 48), torch.randn(3, 7, 64) * torch.logspace(-2, 2, 7)[:, None]
    with torch.no_grad():
        errors = (Int8Linear(layer)(vectors) - layer(vectors)).norm(dim=-1) / layer(vectors).norm(dim=-1)
    assert 0 < errors.max() < 0.02


def test_weights_in_a_pickle_are_refused(bert, encoder, tmp_path):
    shutil.copytree(bert, tmp_path, dirs_exist_ok=True)
    (tmp_path / "model.safetensors").unlink()
    torch.save(encoder.network.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(EngineError, match="safetensors"):
        load(tmp_path)


def test_a_folder_without_its_tokenizer_or_some_weights_is_refused(bert, tmp_path):
    shutil.copytree(bert, tmp_path, dirs_exist_ok=True)
    weights = load_file(bert / "model.safetensors")
    save_file(
        {name: tensor for name, tensor in weights.items() if "layer.1." not in name}, tmp_path / "model.safetensors"
    )
    with pytest.raises(EngineError, match="lacks 16 of its tensors"):
        load(tmp_path)
    for path in tmp_path.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(EngineError, match="tokenizer"):
        load(tmp_path)


def test_other_things_than_encoders_are_refused(t5, tmp_path):
    with pytest.raises(InputError, match="no text encoder"):
        load(t5)
    with pytest.raises(InputError, match="neither a folder"):
        load(tmp_path / "absent")
    with pytest.raises(EngineError, match="Cannot load"):
        load(tmp_path)


def test_a_gpu_that_is_not_there_is_named(bert, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="no CUDA GPU"):
        load(bert, device="cuda")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_gpu_finds_the_same_cosines(bert):
    ours, theirs = (load(bert, device=device, exact=True).compare([PAIR])[0].cosines for device in ("cpu", "cuda"))
    assert np.allclose(ours, theirs, atol=0.01)


@pytest.mark.parametrize(
    ("config", "wanted", "expected"),
    [
        ({"num_hidden_layers": 12, "vocab_size": 501_153}, None, 5),
        ({"num_hidden_layers": 12, "vocab_size": 501_153}, 9, 9),
        ({"num_hidden_layers": 12, "vocab_size": 119_547}, None, 8),
        ({"num_hidden_layers": 8, "vocab_size": 501_153, "alignment_layers": 8}, None, 8),
        ({"num_hidden_layers": 1}, None, 1),
    ],
)
def test_labse_runs_five_layers_unless_a_model_was_trained_with_others(config, wanted, expected):
    assert encoder_input.layers_to_run("name", config, wanted) == expected


def test_short_texts_are_not_padded_to_the_length_of_long_ones():
    batches = []

    def run(rows):
        batches.append([len(row) - 2 for row in rows])
        return rows

    texts = [[7] * length for length in (3, 60, 2, 58, 3)]
    assert encoder_input.read_in_windows(texts, (0, 1), 512, run) == [[text] for text in texts]
    assert batches == [[60, 58], [3, 3, 2]]
