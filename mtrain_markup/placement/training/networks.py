"""Training a ranker's networks.

Some lexical slots are blanked at random, so that unseen words and tag names do no harm later.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mtrain_markup._native import LEXICAL_COLUMNS, LEXICAL_SLOTS
from mtrain_markup.alignment.soft import Floats
from mtrain_markup.parallel import ordered_map
from mtrain_markup.placement.learned.features import LABEL_COLUMNS
from mtrain_markup.placement.learned.ranker import HIDDEN, Ranker
from mtrain_markup.progress import Advance

_BATCH = 32  # elements
_FEWEST_STEPS = 200
_RATE, _LEXICAL_RATE, _DECAY = 0.003, 0.05, 0.05
_BLANK_LABELS, _BLANK_WORDS = 0.5, 0.25


@dataclass(frozen=True, slots=True)
class Example:
    """Holds an element's candidates in compact form. The first is the one that its translator chose."""

    dense: NDArray[np.float16]
    lexical: NDArray[np.int32]


def untrained(columns: Sequence[int], networks: int, seed: int) -> Ranker:
    random = np.random.default_rng(seed)
    shapes = [(len(columns) + LEXICAL_COLUMNS + 1, HIDDEN[0]), (HIDDEN[0] + 1, HIDDEN[1]), (HIDDEN[1], 1)]
    layers = ((random.standard_normal((networks, *shape)) / np.sqrt(shape[0])).astype(np.float32) for shape in shapes)
    return Ranker(np.zeros((networks, LEXICAL_SLOTS), np.float16), *layers)


def with_columns(ranker: Ranker, columns: Sequence[int]) -> Ranker:
    """Adapt a ranker to other columns, as a start for training. New columns get the weight zero."""
    row_of = {column: row for row, column in enumerate(ranker.columns)}
    dense = ranker.first[:, [row_of.get(column, 0) for column in columns]]
    dense[:, [column not in row_of for column in columns]] = 0
    first = np.concatenate([dense, ranker.first[:, len(row_of) :]], axis=1)
    return Ranker(ranker.lexical, first, ranker.second, ranker.output)


def train_ranker(
    start: Ranker, example_sets: Sequence[Sequence[Example]], epochs: int, seed: int, threads: int, advance: Advance
) -> Ranker:
    """Train a network on each list of examples, whose dense columns must be those of `start`."""

    def network(number: int) -> list[Floats]:
        arrays = [array[number % len(array)].astype(np.float32) for array in start.arrays().values()]
        _train(example_sets[number], arrays[0], arrays[1:], epochs, np.random.default_rng([seed, number]))
        return arrays

    networks = []
    # Threads, since each worker would need its own copy of the examples, and numpy releases the lock.
    for arrays in ordered_map(network, range(len(example_sets)), min(len(example_sets), threads)):
        networks.append(arrays)
        advance(1)
    lexical, first, second, output = (np.stack(arrays) for arrays in zip(*networks, strict=True))
    return Ranker(lexical.astype(np.float16), first, second, output)


def _train(
    examples: Sequence[Example], lexical: Floats, layers: list[Floats], epochs: int, random: np.random.Generator
) -> None:
    """Maximizes the likelihood of the chosen rows: AdamW for the layers, AdaGrad for the sparse slots."""
    momenta, variances = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    squares, pending = np.ones(LEXICAL_SLOTS, np.float32), np.zeros(LEXICAL_SLOTS, np.float32)
    steps_per_epoch = max(len(examples) // _BATCH, _FEWEST_STEPS // epochs)
    for epoch in range(epochs):
        order = np.resize(random.permutation(len(examples)), (steps_per_epoch, _BATCH))
        for step, batch in enumerate(order, epoch * steps_per_epoch + 1):
            gradients, slots, slot_gradients = _gradients([examples[index] for index in batch], layers, lexical, random)
            rate = _RATE * min(step / 50, 1 - step / (epochs * steps_per_epoch + 1))
            for layer, gradient, momentum, variance in zip(layers, gradients, momenta, variances, strict=True):
                momentum += 0.1 * (gradient - momentum)
                variance += 0.01 * (gradient * gradient - variance)
                layer -= rate * (momentum / (np.sqrt(variance / (1 - 0.99**step)) + 1e-6) + _DECAY * layer)
            np.add.at(pending, slots, slot_gradients)
            summed = pending[slots]
            squares[slots] += summed * summed
            lexical[slots] -= _LEXICAL_RATE * summed / np.sqrt(squares[slots])
            pending[slots] = 0


def _gradients(
    batch: list[Example], layers: list[Floats], lexical: Floats, random: np.random.Generator
) -> tuple[list[Floats], NDArray[np.int32], Floats]:
    first, second, output = layers
    sizes = np.array([len(example.dense) for example in batch])
    offsets = np.cumsum(sizes) - sizes
    slots = np.concatenate([example.lexical for example in batch])
    shown = random.random((len(batch), slots.shape[1])) > _BLANK_WORDS
    shown[:, -LABEL_COLUMNS:] &= random.random((len(batch), 1)) > _BLANK_LABELS
    shown = np.repeat(shown, sizes, axis=0)
    values = lexical[slots] * shown
    features = np.concatenate([np.concatenate([example.dense for example in batch]), values], axis=1, dtype=np.float32)
    hidden = np.maximum(features @ first[:-1] + first[-1], 0)
    top = np.maximum(hidden @ second[:-1] + second[-1], 0)
    scores = (top @ output)[:, 0] + values.sum(axis=1)
    error = np.exp(scores - np.repeat(np.maximum.reduceat(scores, offsets), sizes))
    error /= np.repeat(np.add.reduceat(error, offsets), sizes)
    error[offsets] -= 1
    # Rows that were rightly dismissed teach nothing, and they are most of the work.
    rows = np.abs(error) > 1e-3
    error, features, hidden, top, shown = error[rows, None], features[rows], hidden[rows], top[rows], shown[rows]
    top_error = (error @ output.T) * (top > 0)
    hidden_error = (top_error @ second[:-1].T) * (hidden > 0)
    slot_error = (hidden_error @ first[-1 - slots.shape[1] : -1].T + error) * shown
    gradients = [
        np.vstack([features.T @ hidden_error, hidden_error.sum(axis=0)]),
        np.vstack([hidden.T @ top_error, top_error.sum(axis=0)]),
        top.T @ error,
    ]
    return gradients, slots[rows].ravel(), slot_error.ravel()
