"""What an encoder reads, whichever library runs it: a text's pieces, in windows, in batches of like length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from mtrain_markup.alignment.similarity import Ranges
from mtrain_markup.errors import InputError
from mtrain_markup.text.characters import as_read

_WINDOW = 254  # pieces; a longer text is read in windows that overlap by half
_LAYER_SHARE = 2 / 3  # the later layers specialize in the language at hand
_BATCH_PIECES = 768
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


def layers_to_run(name: str, depth: int, wanted: int | None) -> int:
    layers = wanted or max(round(_LAYER_SHARE * depth), 1)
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
        count = max(_BATCH_PIECES // (len(pending[0][1].read) + 2), 1)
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
