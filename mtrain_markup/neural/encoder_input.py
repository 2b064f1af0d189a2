"""What an encoder reads, whichever library runs it: a text's pieces, in windows, in batches of like length."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from mtrain_markup.alignment.similarity import Ranges
from mtrain_markup.errors import InputError
from mtrain_markup.text.characters import as_read

_WINDOW = 254  # pieces; a longer text is read in windows that overlap by half
_LAYER_SHARE = 2 / 3  # the later layers specialize in the language at hand
# LaBSE has learned from translations, and aligns as well after five layers as after eight.
# The size of its vocabulary tells it from other encoders, in a folder as well as on the hub.
_LABSE_PIECES, _LABSE_LAYERS = 501_153, 5
_BATCH_PIECES = 384  # More would not stay in the processor's cache.
_MOST_PADDING = 16  # pieces in a batch; more would take longer than starting another batch
_MOST_PIECES = 2048  # of a text; long pairs are cut well below this, so only a monstrous word exceeds it

Tokenize = Callable[[str], tuple[list[int], Sequence[tuple[int, int]]]]  # gives the pieces' ids and ranges
_Vectors = TypeVar("_Vectors", bound="Sliceable")


class Sliceable(Protocol):
    def __getitem__(self: _Vectors, rows: slice, /) -> _Vectors: ...


class EncoderInput(NamedTuple):
    ids: list[int]
    ranges: Ranges


class Window(NamedTuple):
    """A window is the pieces that are `read` together. Those that are far enough from a cut are `kept`."""

    read: range
    kept: range


def layers_to_run(name: str, config: Mapping[str, Any], wanted: int | None) -> int:
    """`config` is the encoder's config.json. That of a model of ours names the layers that it was trained with."""
    depth: int = config["num_hidden_layers"]
    usual = _LABSE_LAYERS if config.get("vocab_size") == _LABSE_PIECES else round(_LAYER_SHARE * depth)
    layers = wanted or config.get("alignment_layers") or min(usual, depth)
    if not 1 <= layers <= depth:
        raise InputError(f"{name} has {depth} layers, so it cannot run {layers}.")
    return layers


def divide(text: str, tokenize: Tokenize) -> EncoderInput:
    """Tokenize a text, with its entities resolved. Ranges count the characters as written, without white space."""
    read, places = as_read(text)
    ids, offsets = tokenize(read)
    ranges = [(end - len(read[start:end].lstrip()), end) for start, end in offsets[:_MOST_PIECES]]
    return EncoderInput(ids[:_MOST_PIECES], np.array(places)[np.array(ranges, np.intp).reshape(-1, 2)])


def read_in_windows(
    texts: Sequence[Sequence[int]],
    frame: Sequence[int],
    positions: int,
    run: Callable[[list[list[int]]], Iterable[_Vectors]],
) -> list[list[_Vectors]]:
    """Give for each text its pieces' vectors, a window at a time.

    `frame` is the two ids that stand around a text, and `positions` the most that the network reads.
    `run` takes a batch with the longest row first, and gives each row's vectors.
    """
    size = min(_WINDOW, positions - 4)
    pending = [(number, window) for number, ids in enumerate(texts) for window in windows(len(ids), size)]
    pending.sort(key=lambda entry: -len(entry[1].read))
    parts: list[dict[int, _Vectors]] = [{} for _ in texts]
    while pending:
        width = len(pending[0][1].read)
        fitting = pending[: max(_BATCH_PIECES // (width + 2), 1)]
        count = sum(padding <= _MOST_PADDING for padding in accumulate(width - len(read) for _, (read, _) in fitting))
        batch, pending = pending[:count], pending[count:]
        rows = [[frame[0], *texts[number][read.start : read.stop], frame[1]] for number, (read, _) in batch]
        for row, (number, (read, kept)) in zip(run(rows), batch, strict=True):
            parts[number][kept.start] = row[1 + kept.start - read.start : 1 + kept.stop - read.start]
    return [[part[start] for start in sorted(part)] for part in parts]


def windows(length: int, size: int) -> Iterator[Window]:
    start = done = 0
    while start + size < length:
        yield Window(range(start, start + size), range(done, done := start + size * 3 // 4))
        start += size // 2
    yield Window(range(max(length - size, 0), length), range(done, length))
