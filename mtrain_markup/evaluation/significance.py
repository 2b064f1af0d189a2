"""Paired bootstrap resampling (Koehn, 2004): every system is scored on the same samples of segments."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mtrain_markup.evaluation.figure import Figure, Numbers

RESAMPLES = 1000
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Estimate:
    """An estimate is a score with its value on each resample, which is NaN where there is nothing to count."""

    value: float
    samples: Numbers

    def interval(self) -> tuple[float, float]:
        """Return the range that holds 95% of the resamples' scores."""
        low, high = np.nanpercentile(self.samples, [50 * SIGNIFICANCE, 100 - 50 * SIGNIFICANCE])
        return float(low), float(high)

    def p_value(self, other: "Estimate") -> float:
        """Return the two-sided p-value: how often resampling alone moves the difference by its whole size."""
        observed = self.value - other.value
        moved = np.abs(self.samples - other.samples - observed)
        moved = moved[~np.isnan(moved)]
        return float((np.count_nonzero(moved >= abs(observed) - 1e-9) + 1) / (len(moved) + 1))


def resample(figures: Mapping[str, Figure], seed: int) -> dict[str, Estimate]:
    """Return an estimate for each figure that has a value. Equal seeds draw equal samples, which pairs systems."""
    known = {name: value for name, figure in figures.items() if (value := figure.value) is not None}
    samples: dict[str, list[float | None]] = {name: [] for name in known}
    size = len(next(iter(figures.values())).counts)
    generator = np.random.default_rng(seed)
    for _ in range(RESAMPLES):
        times_drawn = np.bincount(generator.integers(size, size=size), minlength=size)
        for name in known:
            samples[name].append(figures[name].formula((times_drawn @ figures[name].counts).tolist()))
    return {name: Estimate(value, np.array(samples[name], dtype=np.float64)) for name, value in known.items()}
