"""An encoder of BERT's or XLM-R's kind on ONNX Runtime, straight from the files that `transformers` reads.

The vocabulary's vectors are most of such a model. They stay on the disk, and only the rows that a text needs are read.
"""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mtrain_markup.alignment.similarity import Similarity
from mtrain_markup.alignment.soft import Floats
from mtrain_markup.errors import EngineError
from mtrain_markup.neural.encoder_input import divide, layers_to_run, read_in_windows
from mtrain_markup.neural.model_names import locate, unloadable
from mtrain_markup.neural.onnx_graph import OnnxGraph
from mtrain_markup.neural.settings import ENCODER

logger = logging.getLogger(__name__)

_WEIGHTS = "model.safetensors"
_KINDS = ("bert", "roberta", "xlm-roberta")
_TYPES = {"F32": "<f4", "F16": "<f2"}
_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}

Tensors = dict[str, NDArray[np.floating]]


class OnnxEncoder:
    """Raises EngineError for a model that it cannot run."""

    def __init__(self, name: str, layers: int | None, threads: int) -> None:
        location = locate(name, ENCODER)
        try:
            config = json.loads(_file(location, "config.json").read_bytes())
        except Exception as error:  # The hub and the tokenizers each have their own.
            raise unloadable(location, error) from None
        if not _is_supported(config):
            raise EngineError(
                f"{name} is no encoder of BERT's or XLM-R's kind, so it cannot run without the 'neural' extra. "
                "Install that, or choose another encoder."
            )
        self.layers = layers_to_run(name, config, layers)
        try:
            self._load(location, config, threads)
        except KeyError as error:
            raise EngineError(f"The model {location} lacks {error}. Copy it again.") from None
        except Exception as error:
            raise unloadable(location, error) from None

    def _load(self, location: str, config: dict[str, Any], threads: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(_file(location, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A text's own "[SEP]" is text.
        start, end = self._tokenizer.encode("").ids
        self._frame = start, end
        tensors = mapped_tensors(_file(location, _WEIGHTS))
        self._words = tensors["embeddings.word_embeddings.weight"]
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        positions = tensors["embeddings.position_embeddings.weight"][first:].astype(np.float32)
        self._positions = positions + tensors["embeddings.token_type_embeddings.weight"][0]
        self._most_positions: int = config["max_position_embeddings"]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The optimizer would fuse the sums and norms into SkipLayerNormalization, which takes six times as long.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        model = _EncoderGraph(tensors, config).model(self.layers)
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Similarity]:
        """Return the cosines between each pair's pieces. The more pairs at once, the less is wasted on padding."""
        divided = {text: divide(text, self._tokenize) for pair in pairs for text in pair}
        parts = read_in_windows([ids for ids, _ in divided.values()], self._frame, self._most_positions, self._run)
        vectors = dict(zip(divided, map(np.concatenate, parts), strict=True))
        return [
            Similarity(divided[a].ranges, divided[b].ranges, (vectors[a] @ vectors[b].T).astype(np.float16))
            for a, b in pairs
        ]

    def _tokenize(self, text: str) -> tuple[list[int], Sequence[tuple[int, int]]]:
        found = self._tokenizer.encode(text, add_special_tokens=False)
        return found.ids, found.offsets

    def _run(self, rows: list[list[int]]) -> list[Floats]:
        width = len(rows[0])
        ids = np.array([[*row, *[0] * (width - len(row))] for row in rows])
        mask = np.arange(width) < np.array([[len(row)] for row in rows])
        inputs = {"vectors": self._words[ids] + self._positions[:width], "mask": mask.astype(np.int32)}
        (states,) = self._session.run(None, inputs)
        return list(states / np.linalg.norm(states, axis=-1, keepdims=True))


class _EncoderGraph:
    """The layers, which multiply 8-bit integers."""

    def __init__(self, tensors: Tensors, config: dict[str, Any]) -> None:
        self._tensors, self._graph = tensors, OnnxGraph({"vectors": np.float32, "mask": np.int32})
        self._heads, self._epsilon = config["num_attention_heads"], float(config.get("layer_norm_eps", 1e-12))
        self._largest_weight = 63 if _products_overflow() else 127  # Two products of 7 and 8 bits fit in 16.

    def model(self, layers: int) -> bytes:
        states = self._normalized("embeddings", "vectors")
        for number in range(layers):
            states = self._layer(f"encoder.layer.{number}", states)
        return self._graph.model(states)

    def _layer(self, name: str, states: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        biases = np.concatenate([self._floats(f"{part}.bias") for part in parts])
        attended = self._graph.add(
            "com.microsoft.MultiHeadAttention", *self._products(states, *parts), biases, "mask", num_heads=self._heads
        )
        states = self._output(f"{name}.attention.output", attended, states)
        wide = f"{name}.intermediate.dense"
        inner = self._graph.add("com.microsoft.BiasGelu", *self._products(states, wide), self._floats(f"{wide}.bias"))
        return self._output(f"{name}.output", inner, states)

    def _output(self, name: str, inner: str, residual: str) -> str:
        (product,), bias = self._products(inner, f"{name}.dense"), self._floats(f"{name}.dense.bias")
        return self._normalized(name, self._graph.add("Add", self._graph.add("Add", product, bias), residual))

    def _products(self, vectors: str, *layers: str) -> list[str]:
        """Each vector has a scale of its own, so a text's result does not depend on the others in its batch."""
        add, step, zero = self._graph.add, np.array(1 / 127, np.float32), np.array(128, np.uint8)
        largest = add("ReduceMax", add("Abs", vectors), axes=[2])
        integers = add("QuantizeLinear", add("Div", vectors, largest), step, zero)
        products = []
        for layer in layers:
            weights = self._floats(f"{layer}.weight")
            scales = np.maximum(abs(weights).max(axis=1), 1e-12) / self._largest_weight
            quantized = np.rint(weights / scales[:, None]).astype(np.int8).T
            product = add("com.microsoft.MatMulIntegerToFloat", integers, quantized, step, scales, zero)
            products.append(add("Mul", product, largest))
        return products

    def _normalized(self, name: str, states: str) -> str:
        weights, bias = self._floats(f"{name}.LayerNorm.weight"), self._floats(f"{name}.LayerNorm.bias")
        return self._graph.add("LayerNormalization", states, weights, bias, epsilon=self._epsilon)

    def _floats(self, name: str) -> Floats:
        return np.asarray(self._tensors[name], np.float32)


def _products_overflow() -> bool:
    """Whether the processor sums 8-bit products in 16 bits, as those of the x86 family do without VNNI."""
    graph, one, size = OnnxGraph({"rows": np.uint8}), np.array(1, np.float32), 64
    product = graph.add("com.microsoft.MatMulIntegerToFloat", "rows", np.full((size, size), 127, np.int8), one, one)
    session = onnxruntime.InferenceSession(graph.model(product), providers=["CPUExecutionProvider"])
    (sums,) = session.run(None, {"rows": np.full((size, size), 255, np.uint8)})
    return bool((sums != size * 127 * 255).any())


def _is_supported(config: object) -> bool:
    return (
        isinstance(config, dict)
        and config.get("model_type") in _KINDS
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and "num_hidden_layers" in config
    )


def _file(location: str, name: str) -> Path:
    """The hub is asked only for a file that was never downloaded, so later runs need no network."""
    if Path(location).is_dir():
        return Path(location, name)
    if isinstance(cached := try_to_load_from_cache(location, name), str):
        return Path(cached)
    if name == _WEIGHTS:
        logger.info("Downloading %s from the Hugging Face hub. It is kept for later runs.", location)
    return Path(hf_hub_download(location, name))


def mapped_tensors(path: Path) -> Tensors:
    """The tensors of a safetensors file, by their names in a bare encoder. The library would copy them."""
    data = np.memmap(path, np.uint8, "r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    tensors = {}
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if entry.get("dtype") in _TYPES:
            for old, new in _OLD_NAMES.items():
                name = name.replace(old, new)
            first, last = entry["data_offsets"]
            values = data[start + first : start + last].view(_TYPES[entry["dtype"]]).reshape(entry["shape"])
            tensors[name.removeprefix("bert.").removeprefix("roberta.")] = np.asarray(values)
    return tensors
