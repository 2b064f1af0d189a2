"""A multilingual encoder, whose vectors for two words are alike if they translate each other."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoConfig, AutoModel

from mtrain_markup.alignment.similarity import Ranges, Similarity
from mtrain_markup.errors import InputError
from mtrain_markup.neural import runtime as storage
from mtrain_markup.neural.int8 import use_int8
from mtrain_markup.neural.runtime import Runtime
from mtrain_markup.neural.settings import ENCODER
from mtrain_markup.text.characters import as_read

WINDOW = 254  # pieces; a longer text is read in windows that overlap by half

_LAYER_SHARE = 2 / 3  # the later layers specialize in the language at hand
_BATCH_PIECES = 768
_MOST_PIECES = 2048  # of a text; long pairs are cut well below this, so only a monstrous word exceeds it


class EncoderInput(NamedTuple):
    ids: list[int]
    ranges: Ranges


class Encoder:
    """The encoder reads each side on its own. `name` is where it was loaded from, and it runs `layers` layers."""

    def __init__(self, name: str, layers: int | None, runtime: Runtime, *, exact: bool = False) -> None:
        """Unless `exact`, a processor with instructions for 8-bit integers uses them."""
        self.name, self.runtime = storage.locate(name, ENCODER), runtime
        config = storage.read(AutoConfig, self.name)
        if config.is_encoder_decoder or not hasattr(config, "num_hidden_layers"):
            raise InputError(f"{name} is no text encoder, as bert-base-multilingual-cased and xlm-roberta-base are.")
        depth = config.num_hidden_layers
        self.layers: int = layers or getattr(config, "alignment_layers", None) or max(round(_LAYER_SHARE * depth), 1)
        if not 1 <= self.layers <= depth:
            raise InputError(f"{name} has {depth} layers, so it cannot run {self.layers}.")
        config.num_hidden_layers = config.alignment_layers = self.layers
        self._tokenizer = storage.read_tokenizer(self.name, config)
        self._frame: list[int] = self._tokenizer("")["input_ids"]
        if not self._tokenizer.is_fast or len(self._frame) != 2:
            raise InputError(f"{name} has no tokenizer of BERT's or XLM-R's kind, which says where each piece stands.")
        self.network = storage.read_network(AutoModel, self.name, runtime, config=config)
        if hasattr(self.network, "pooler"):
            self.network.pooler = None
        self._window = min(WINDOW, getattr(config, "max_position_embeddings", 512) - 4)
        if not exact and runtime.device.type == "cpu":
            use_int8(self.network)

    def save(self, folder: Path) -> None:
        """Save the encoder in half precision, which loses nothing that matters.

        It stays in half precision afterwards.
        """
        storage.write(folder, self.network.half(), self._tokenizer)

    def divide(self, text: str) -> EncoderInput:
        """Tokenize a text, with its entities resolved. Ranges count the characters as written, without white space."""
        read, places = as_read(text)
        found: Any = self._tokenizer(
            read, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True, verbose=False
        )
        ranges = [(end - len(read[start:end].lstrip()), end) for start, end in found["offset_mapping"][:_MOST_PIECES]]
        return EncoderInput(
            found["input_ids"][:_MOST_PIECES], np.array(places)[np.array(ranges, np.intp).reshape(-1, 2)]
        )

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
        windows = [(number, window) for number, ids in enumerate(texts) for window in _windows(len(ids), self._window)]
        windows.sort(key=lambda entry: -len(entry[1].read))
        parts: list[dict[int, torch.Tensor]] = [{} for _ in texts]
        while windows:
            size = max(_BATCH_PIECES // (len(windows[0][1].read) + 2), 1)
            batch, windows = windows[:size], windows[size:]
            rows = [
                [self._frame[0], *texts[number][read.start : read.stop], self._frame[1]] for number, (read, _) in batch
            ]
            ids, mask = self.runtime.padded(rows, self._tokenizer.pad_token_id or 0)
            states = self.network(input_ids=ids, attention_mask=mask).last_hidden_state
            for row, (number, (read, kept)) in zip(
                torch.nn.functional.normalize(states.float(), dim=-1), batch, strict=True
            ):
                parts[number][kept.start] = row[1 + kept.start - read.start : 1 + kept.stop - read.start]
        return [torch.cat([part[start] for start in sorted(part)]) for part in parts]


class _Window(NamedTuple):
    """A window is the pieces that are `read` together. Those that are far enough from a cut are `kept`."""

    read: range
    kept: range


def _windows(length: int, size: int) -> Iterator[_Window]:
    start = done = 0
    while start + size < length:
        yield _Window(range(start, start + size), range(done, done := start + size * 3 // 4))
        start += size // 2
    yield _Window(range(max(length - size, 0), length), range(done, length))
