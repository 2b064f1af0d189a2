"""Minimum error rate training: decode, optimize on all n-best lists so far, and repeat."""

import logging
import random
from collections.abc import Sequence

from mtrain_markup import _native
from mtrain_markup.engines.phrase_based.base import Request
from mtrain_markup.engines.phrase_based.embedded.search import Search
from mtrain_markup.engines.phrase_based.moses_formats.escaping import to_line
from mtrain_markup.engines.phrase_based.moses_formats.ini import MosesIni, Weights
from mtrain_markup.engines.phrase_based.moses_formats.input import from_request
from mtrain_markup.errors import InputError
from mtrain_markup.progress import SILENT, Progress

logger = logging.getLogger(__name__)

Vector = list[float]

_ROUNDS = 8
_N_BEST = 100
_BATCH = 100  # sentences between reports of progress
_STARTS = 12
_RANDOM_DIRECTIONS = 6
# These two are relative to the sum of the initial weights' magnitudes.
_START_SPREAD = 0.05
_LONGEST_STEP = 0.1
# On tuning sets smaller than about this, free weights fit noise, so the initial ones pull hard.
_PRIOR_SENTENCES = 100


def tune(
    ini: MosesIni,
    requests: Sequence[Request],
    references: Sequence[Sequence[str]],
    *,
    seed: int = 1,
    threads: int = 1,
    progress: Progress = SILENT,
) -> Weights:
    """The weights whose translations scored the best BLEU, the initial ones included."""
    if not requests or len(requests) != len(references):
        raise InputError(f"cannot tune on {len(requests)} sentences with {len(references)} references")
    decoder = Search(ini)
    inputs = [decoder.native_input(from_request(request)) for request in requests]
    pool = _native.CandidatePool([to_line(words) for words in references])
    weights = best_weights = decoder.configuration.weights()
    optimizer = _Optimizer(weights, decoder.configuration.is_tunable(), len(inputs), seed)
    best_bleu = -1.0
    with progress.step("Tuning", _ROUNDS * len(inputs)) as advance:
        for round_number in range(1, _ROUNDS + 1):
            search = decoder.search_with(weights)
            is_last = round_number == _ROUNDS
            added = 0
            for first in range(0, len(inputs), _BATCH):
                batch = inputs[first : first + _BATCH]
                added += pool.extend(search, batch, first, 1 if is_last else _N_BEST, threads)
                advance(len(batch))
            bleu = pool.decoded_bleu()
            logger.info("tuning round %d: BLEU %.2f, %d new candidates", round_number, 100 * bleu, added)
            if bleu > best_bleu:
                best_bleu, best_weights = bleu, weights
            if is_last or not added:
                advance((_ROUNDS - round_number) * len(inputs))
                break
            weights = optimizer.improve(pool, weights, threads)
    return decoder.configuration.by_name(best_weights)


class _Optimizer:
    def __init__(self, initial: Vector, tunable: list[bool], sentences: int, seed: int) -> None:
        self._tunable = tunable
        self._random = random.Random(seed)
        self._scale = sum(abs(weight) for weight, free in zip(initial, tunable, strict=True) if free) or 1.0
        self._prior = _native.Prior(initial, (_PRIOR_SENTENCES / sentences / self._scale) ** 2)

    def improve(self, pool: _native.CandidatePool, weights: Vector, threads: int) -> Vector:
        size = len(weights)
        axes = [[float(i == axis) for i in range(size)] for axis in range(size) if self._tunable[axis]]
        self._random.shuffle(axes)
        directions = axes + [self._noise(0.5) for _ in range(_RANDOM_DIRECTIONS)]
        starts = [weights] + [
            [weight + shift for weight, shift in zip(weights, self._noise(_START_SPREAD * self._scale), strict=True)]
            for _ in range(_STARTS - 1)
        ]
        peaks = pool.climb(starts, directions, self._prior, _LONGEST_STEP * self._scale, threads)
        logger.debug("peaks: %s", " ".join(f"{100 * value:.2f}" for _, value in peaks))
        # The highest peak is mostly luck. The centre of the better ones varies less between seeds.
        better = [peak for peak, _ in sorted(peaks, key=lambda peak: -peak[1])[: _STARTS * 3 // 4]]
        # Rounded as moses.ini will hold them, so that the engine translates exactly as tuning saw.
        return [float(f"{sum(values) / len(better):g}") for values in zip(*better, strict=True)]

    def _noise(self, spread: float) -> Vector:
        return [self._random.uniform(-spread, spread) if free else 0.0 for free in self._tunable]
