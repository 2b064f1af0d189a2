"""A multilingual encoder, whose vectors for two words are alike if they translate each other."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel

from mtrain_markup.alignment.similarity import Similarity
from mtrain_markup.errors import InputError
from mtrain_markup.neural import runtime as storage
from mtrain_markup.neural.encoder_input import EncoderInput, divide, layers_to_run, read_in_windows
from mtrain_markup.neural.int8 import use_int8
from mtrain_markup.neural.model_names import locate
from mtrain_markup.neural.runtime import Runtime
from mtrain_markup.neural.settings import ENCODER


class Encoder:
    """The encoder reads each side on its own. `name` is where it was loaded from, and it runs `layers` layers."""

    def __init__(self, name: str, layers: int | None, runtime: Runtime, *, exact: bool = False) -> None:
        """Unless `exact`, a processor with instructions for 8-bit integers uses them."""
        self.name, self.runtime = locate(name, ENCODER), runtime
        config = storage.read(AutoConfig, self.name)
        if config.is_encoder_decoder or not hasattr(config, "num_hidden_layers"):
            raise InputError(f"{name} is no text encoder, as bert-base-multilingual-cased and xlm-roberta-base are.")
        # DistilBERT's file has another name for the number of layers.
        self.layers = layers_to_run(name, config.to_dict() | {"num_hidden_layers": config.num_hidden_layers}, layers)
        config.num_hidden_layers = config.alignment_layers = self.layers
        self._tokenizer = storage.read_tokenizer(self.name, config)
        self._frame: list[int] = self._tokenizer("")["input_ids"]
        if not self._tokenizer.is_fast or len(self._frame) != 2:
            raise InputError(f"{name} has no tokenizer of BERT's or XLM-R's kind, which says where each piece stands.")
        self.network = storage.read_network(AutoModel, self.name, runtime, config=config)
        if hasattr(self.network, "pooler"):
            self.network.pooler = None
        self._most_positions: int = getattr(config, "max_position_embeddings", 512)
        if not exact and runtime.device.type == "cpu":
            use_int8(self.network)

    def save(self, folder: Path) -> None:
        """Save the encoder in half precision, which loses nothing that matters.

        It stays in half precision afterwards.
        """
        storage.write(folder, self.network.half(), self._tokenizer)

    def divide(self, text: str) -> EncoderInput:
        return divide(text, self._tokenize)

    def _tokenize(self, text: str) -> tuple[list[int], Sequence[tuple[int, int]]]:
        found: Any = self._tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True, verbose=False
        )
        return found["input_ids"], found["offset_mapping"]

    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Similarity]:
        """Return the cosines between each pair's pieces. The more pairs at once, the less is wasted on padding."""
        divided = {text: self.divide(text) for pair in pairs for text in pair}
        with self.runtime.running(), torch.inference_mode():
            vectors = dict(zip(divided, self.vectors([ids for ids, _ in divided.values()]), strict=True))
            return [
                Similarity(divided[a].ranges, divided[b].ranges, (vectors[a] @ vectors[b].T).half().cpu().numpy())
                for a, b in pairs
            ]

    def vectors(self, texts: Sequence[Sequence[int]]) -> list[torch.Tensor]:
        """Return for each text a unit vector for each of its pieces."""
        return [torch.cat(parts) for parts in read_in_windows(texts, self._frame, self._most_positions, self._run)]

    def _run(self, rows: list[list[int]]) -> list[torch.Tensor]:
        ids, mask = self.runtime.padded(rows, self._tokenizer.pad_token_id or 0)
        states = self.network(input_ids=ids, attention_mask=mask).last_hidden_state
        return list(torch.nn.functional.normalize(states.float(), dim=-1))
