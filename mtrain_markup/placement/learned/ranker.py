"""Small networks that turn an element's candidates into probabilities.

A lexical slot holds one learned number, which enters a network beside the dense features. Some
are blanked at random in training, so that unseen words and tag names do no harm later.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mtrain_markup.alignment.soft import Floats
from mtrain_markup.parallel import ordered_map
from mtrain_markup.placement.learned.features import LABEL_COLUMNS, LEXICAL_SLOTS, Candidates
from mtrain_markup.progress import Advance

NETWORKS = 3
EPOCHS = 6

_HIDDEN = (96, 32)
_BATCH = 32  # elements
_FEWEST_STEPS = 400
_RATE, _LEXICAL_RATE, _DECAY = 0.003, 0.05, 0.05
_BLANK_LABELS, _BLANK_WORDS = 0.5, 0.25


@dataclass(frozen=True)
class Example:
    """An element's candidates in compact form, and the row that its translator chose."""

    dense: NDArray[np.float16]
    lexical: NDArray[np.int32]
    chosen: int


@dataclass(frozen=True)
class Ranker:
    """Each array's first axis runs over the networks. A layer's last row is its bias."""

    lexical: NDArray[np.float16]
    first: Floats
    second: Floats
    output: Floats

    def log_probabilities(self, candidates: Candidates) -> Floats:
        width = candidates.dense.shape[1]
        slots = self.lexical[:, candidates.lexical].astype(np.float32)
        hidden = candidates.dense @ self.first[:, :width] + slots @ self.first[:, width:-1] + self.first[:, -1:]
        hidden = np.maximum(hidden, 0) @ self.second[:, :-1] + self.second[:, -1:]
        scores = (np.maximum(hidden, 0) @ self.output)[:, :, 0] + slots.sum(axis=2)
        probabilities = np.exp(scores - scores.max(axis=1, keepdims=True))
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        logarithms: Floats = np.log(probabilities.mean(axis=0) + 1e-12)
        return logarithms


def train_ranker(example_sets: Sequence[Sequence[Example]], seed: int, threads: int, advance: Advance) -> Ranker:
    """A network for each list of examples."""

    def network(number: int) -> list[Floats]:
        return _train(example_sets[number], np.random.default_rng([seed, number]))

    networks = []
    # Threads, since each worker would need its own gigabyte of examples, and numpy releases the lock.
    # With one each, three networks share two cores evenly.
    for arrays in ordered_map(network, range(len(example_sets)), len(example_sets) if threads > 1 else 1):
        networks.append(arrays)
        advance(1)
    lexical, first, second, output = (np.stack(arrays) for arrays in zip(*networks, strict=True))
    return Ranker(lexical.astype(np.float16), first, second, output)


def _train(examples: Sequence[Example], random: np.random.Generator) -> list[Floats]:
    """Maximizes the likelihood of the chosen rows: AdamW for the layers, AdaGrad for the sparse slots."""
    inputs = examples[0].dense.shape[1] + examples[0].lexical.shape[1]
    shapes = [(inputs + 1, _HIDDEN[0]), (_HIDDEN[0] + 1, _HIDDEN[1]), (_HIDDEN[1], 1)]
    layers = [(random.standard_normal(shape) / np.sqrt(shape[0])).astype(np.float32) for shape in shapes]
    momenta, variances = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    lexical, squares = np.zeros(LEXICAL_SLOTS, np.float32), np.full(LEXICAL_SLOTS, 1.0, np.float32)
    pending = np.zeros(LEXICAL_SLOTS, np.float32)
    steps_per_epoch = max(len(examples) // _BATCH, _FEWEST_STEPS // EPOCHS)
    for epoch in range(EPOCHS):
        order = np.resize(random.permutation(len(examples)), (steps_per_epoch, _BATCH))
        for step, batch in enumerate(order, epoch * steps_per_epoch + 1):
            gradients, slots, slot_gradients = _gradients([examples[index] for index in batch], layers, lexical, random)
            rate = _RATE * min(step / 50, 1 - step / (EPOCHS * steps_per_epoch + 1))
            for layer, gradient, momentum, variance in zip(layers, gradients, momenta, variances, strict=True):
                momentum += 0.1 * (gradient - momentum)
                variance += 0.01 * (gradient * gradient - variance)
                layer -= rate * (momentum / (np.sqrt(variance / (1 - 0.99**step)) + 1e-6) + _DECAY * layer)
            np.add.at(pending, slots, slot_gradients)
            summed = pending[slots]
            squares[slots] += summed * summed
            lexical[slots] -= _LEXICAL_RATE * summed / np.sqrt(squares[slots])
            pending[slots] = 0
    return [lexical, *layers]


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
    error[offsets + [example.chosen for example in batch]] -= 1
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
