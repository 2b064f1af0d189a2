"""ONNX Runtime gives the cosines that PyTorch gives."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers

from mtrain_markup import EngineError, InputError, neural
from mtrain_markup.neural import onnx_encoder
from mtrain_markup.neural.onnx_encoder import OnnxEncoder
from mtrain_markup.progress import SILENT

PAIRS = [("Öffnen Sie die Datei.", "Open the [SEP] file."), ("Sie die " * 100, "die&#160;&amp;"), ("", "the")]


def with_network(folder, bert, kind, **settings):
    """The tiny tokenizer before a network whose biases and layers all matter."""
    shutil.copytree(bert, folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 3}
    sizes["vocab_size"] = json.loads((bert / "config.json").read_bytes())["vocab_size"]
    config = transformers.AutoConfig.for_model(kind, max_position_embeddings=68, pad_token_id=0, **sizes, **settings)
    torch.manual_seed(1)
    network = transformers.AutoModel.from_config(config)
    for parameter in network.parameters():
        parameter.data += 0.15 * torch.randn_like(parameter)
    network.half().save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(("kind", "overflows"), [("bert", False), ("xlm-roberta", False), ("bert", True)])
def test_the_cosines_are_those_of_pytorch(tmp_path, bert, kind, overflows, monkeypatch):
    if overflows:
        monkeypatch.setattr(onnx_encoder, "_products_overflow", lambda: True)
    folder = with_network(tmp_path / "encoder", bert, kind)
    exact = neural.load_encoder(folder, None, "cpu", 1, SILENT, exact=True).compare(PAIRS)
    for ours, theirs in zip(OnnxEncoder(folder, None, 1).compare(PAIRS), exact, strict=True):
        assert (ours.source.tolist(), ours.target.tolist()) == (theirs.source.tolist(), theirs.target.tolist())
        assert np.allclose(ours.cosines, theirs.cosines, atol=0.03)


def test_a_pair_gets_the_same_cosines_in_any_batch(bert):
    compare = OnnxEncoder(str(bert), None, 1).compare
    assert np.allclose(compare(PAIRS[:1])[0].cosines, compare(PAIRS)[0].cosines, atol=0.005)


def test_another_kind_of_encoder_is_left_to_pytorch(tmp_path, bert):
    folder = with_network(tmp_path / "encoder", bert, "bert", hidden_act="relu")
    with pytest.raises(EngineError, match="without the 'neural' extra"):
        OnnxEncoder(folder, None, 1)
    assert len(neural.load_aligner(folder, None, "cpu", 1, SILENT)(PAIRS)) == len(PAIRS)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_file_that_is_cut_short_gets_a_message(tmp_path, bert, name):
    path = shutil.copytree(bert, tmp_path / "encoder") / name
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    with pytest.raises(EngineError, match="Cannot load the model"):
        OnnxEncoder(str(path.parent), None, 1)


def test_there_are_no_more_layers_than_the_model_has(bert):
    with pytest.raises(InputError, match="has 3 layers"):
        OnnxEncoder(str(bert), 4, 1)


def test_a_model_is_downloaded_once_and_with_a_word(bert, monkeypatch, caplog):
    downloads = []

    def download(model, name):
        downloads.append(name)
        return str(bert / name)

    def cached(model, name):
        return str(bert / name) if name in downloads else None

    monkeypatch.setattr(onnx_encoder, "hf_hub_download", download)
    monkeypatch.setattr(onnx_encoder, "try_to_load_from_cache", cached)
    with caplog.at_level("INFO", "mtrain_markup"):
        for _ in range(2):
            OnnxEncoder("someone/encoder", None, 1)
    assert downloads == ["config.json", "tokenizer.json", "model.safetensors"]
    assert caplog.text.count("Downloading someone/encoder") == 1
