"""Training a ranker's networks.

Some lexical slots are blanked at random, so that unseen words and tag names do no harm later.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtrain_markup._native import LEXICAL_SLOTS
from mtrain_markup.alignment.soft import Floats
from mtrain_markup.parallel import ordered_map
from mtrain_markup.placement.learned.features import LABEL_SLOTS, InputLayout
from mtrain_markup.placement.learned.ranker import HIDDEN, Ranker
from mtrain_markup.progress import Advance

_BATCH = 32  # elements
_FEWEST_STEPS = 200
_BLANK_LABELS = 0.5


class Regime(NamedTuple):
    """Says how freely the networks learn. The default suits one corpus, whose own terms are worth learning by heart.

    `blanked` is the share of lexical slots that an example hides, and `dropout` that of the first layer's units.
    An example whose place is less likely than `noise` is taken for a translator's slip, and counts for little.
    A slot that fewer than `fewest` candidates have learns nothing.
    If the slots are `only_added` to the score, no layer reads them. A layer would learn to trust the rare ones,
    which are always right on the examples that they came from.
    """

    rate: float = 0.003
    lexical_rate: float = 0.05
    decay: float = 0.05
    blanked: float = 0.25
    dropout: float = 0
    noise: float = 0
    fewest: int = 0
    only_added: bool = False


_FOR_A_CORPUS = Regime()


@dataclass(frozen=True, slots=True)
class Example:
    """Holds an element's candidates in compact form. The first is the one that its translator chose."""

    dense: NDArray[np.float16]
    lexical: NDArray[np.int32]


def untrained(layout: InputLayout, networks: int, seed: int) -> Ranker:
    random = np.random.default_rng(seed)
    shapes = [(layout.inputs + 1, HIDDEN[0]), (HIDDEN[0] + 1, HIDDEN[1]), (HIDDEN[1], 1)]
    layers = ((random.standard_normal((networks, *shape)) / np.sqrt(shape[0])).astype(np.float32) for shape in shapes)
    return Ranker(np.zeros((networks, LEXICAL_SLOTS), np.float16), *layers)


def with_layout(ranker: Ranker, layout: InputLayout) -> Ranker:
    """Adapt a ranker to other inputs, as a start for training. New inputs get the weight zero."""
    old, new = ([*each.columns, *(-1 - slot for slot in range(each.slots)), None] for each in (ranker.layout, layout))
    first = ranker.first.take([old.index(each) if each in old else 0 for each in new], axis=1)
    first[:, [each not in old for each in new]] = 0
    return Ranker(ranker.lexical, first, ranker.second, ranker.output)


def train_ranker(
    start: Ranker,
    example_sets: Sequence[Sequence[Example]],
    epochs: int,
    seed: int,
    threads: int,
    advance: Advance,
    regime: Regime = _FOR_A_CORPUS,
) -> Ranker:
    """Train a network on each list of examples, whose layout must be that of `start`."""

    def network(number: int) -> list[Floats]:
        arrays = [array[number % len(array)].astype(np.float32) for array in start.arrays().values()]
        _train(example_sets[number], arrays[0], arrays[1:], epochs, np.random.default_rng([seed, number]), regime)
        return arrays

    networks = []
    # Threads, since each worker would need its own copy of the examples, and numpy releases the lock.
    for arrays in ordered_map(network, range(len(example_sets)), min(len(example_sets), threads)):
        networks.append(arrays)
        advance(1)
    lexical, first, second, output = (np.stack(arrays) for arrays in zip(*networks, strict=True))
    return Ranker(lexical.astype(np.float16), first, second, output)


def _train(
    examples: Sequence[Example],
    lexical: Floats,
    layers: list[Floats],
    epochs: int,
    random: np.random.Generator,
    regime: Regime,
) -> None:
    """Maximizes the likelihood of the chosen rows: AdamW for the layers, AdaGrad for the sparse slots."""
    momenta, variances = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    squares, pending = np.ones(LEXICAL_SLOTS, np.float32), np.zeros(LEXICAL_SLOTS, np.float32)
    if regime.fewest:  # AdaGrad takes no step where the squares are endless.
        seen = np.bincount(np.concatenate([each.lexical for each in examples]).ravel(), minlength=LEXICAL_SLOTS)
        squares[seen < regime.fewest] = np.inf
    from_slots = slice(-1 - examples[0].lexical.shape[1], -1) if regime.only_added else slice(0)
    layers[0][from_slots] = 0
    steps_per_epoch = max(len(examples) // _BATCH, _FEWEST_STEPS // epochs)
    for epoch in range(epochs):
        order = np.resize(random.permutation(len(examples)), (steps_per_epoch, _BATCH))
        for step, batch in enumerate(order, epoch * steps_per_epoch + 1):
            chosen = [examples[index] for index in batch]
            gradients, slots, slot_gradients = _gradients(chosen, layers, lexical, random, regime)
            gradients[0][from_slots] = 0
            rate = regime.rate * min(step / 50, 1 - step / (epochs * steps_per_epoch + 1))
            for layer, gradient, momentum, variance in zip(layers, gradients, momenta, variances, strict=True):
                momentum += 0.1 * (gradient - momentum)
                variance += 0.01 * (gradient * gradient - variance)
                layer -= rate * (momentum / (np.sqrt(variance / (1 - 0.99**step)) + 1e-6) + regime.decay * layer)
            np.add.at(pending, slots, slot_gradients)
            summed = pending[slots]
            squares[slots] += summed * summed
            lexical[slots] -= regime.lexical_rate * summed / np.sqrt(squares[slots])
            pending[slots] = 0


def _gradients(
    batch: list[Example], layers: list[Floats], lexical: Floats, random: np.random.Generator, regime: Regime
) -> tuple[list[Floats], NDArray[np.int32], Floats]:
    first, second, output = layers
    sizes = np.array([len(example.dense) for example in batch])
    offsets = np.cumsum(sizes) - sizes
    slots = np.concatenate([example.lexical for example in batch])
    shown = random.random((len(batch), slots.shape[1])) > regime.blanked
    shown[:, LABEL_SLOTS] &= random.random((len(batch), 1)) > _BLANK_LABELS
    shown = np.repeat(shown, sizes, axis=0)
    values = lexical[slots] * shown
    features = np.concatenate([np.concatenate([example.dense for example in batch]), values], axis=1, dtype=np.float32)
    hidden = np.maximum(features @ first[:-1] + first[-1], 0)
    scale = 1 / (1 - regime.dropout)
    if regime.dropout:
        hidden *= np.repeat(random.random((len(batch), HIDDEN[0])) > regime.dropout, sizes, axis=0) * np.float32(scale)
    top = np.maximum(hidden @ second[:-1] + second[-1], 0)
    scores = (top @ output)[:, 0] + values.sum(axis=1)
    error = np.exp(scores - np.repeat(np.maximum.reduceat(scores, offsets), sizes))
    error /= np.repeat(np.add.reduceat(error, offsets), sizes)
    belief = error[offsets] / (error[offsets] + regime.noise) if regime.noise else np.ones(len(batch), np.float32)
    error[offsets] -= 1
    error *= np.repeat(belief, sizes)
    # Rows that were rightly dismissed teach nothing, and they are most of the work.
    rows = np.abs(error) > 1e-3
    error, features, hidden, top, shown = error[rows, None], features[rows], hidden[rows], top[rows], shown[rows]
    top_error = (error @ output.T) * (top > 0)
    hidden_error = (top_error @ second[:-1].T) * (hidden > 0) * scale
    slot_error = (hidden_error @ first[-1 - slots.shape[1] : -1].T + error) * shown
    gradients = [
        np.vstack([features.T @ hidden_error, hidden_error.sum(axis=0)]),
        np.vstack([hidden.T @ top_error, top_error.sum(axis=0)]),
        top.T @ error,
    ]
    return gradients, slots[rows].ravel(), slot_error.ravel()
