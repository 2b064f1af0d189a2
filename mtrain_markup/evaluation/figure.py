"""A score kept as counts per segment, so that it can be computed again for any sample of segments."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Figure:
    """A figure is a score that keeps its counts, with a row for each segment.

    `formula` turns the sum of the rows into the score, or into None if there is nothing to count.
    """

    counts: Numbers
    formula: Callable[[Sequence[float]], float | None]

    @property
    def value(self) -> float | None:
        return self.formula(self.counts.sum(axis=0).tolist())


def ratio(fractions: Sequence[tuple[float, float]], scale: float = 100) -> Figure:
    """Return the figure that divides the sum of the segments' numerators by the sum of their denominators."""
    counts = np.array(fractions, dtype=np.float64).reshape(-1, 2)
    return Figure(counts, lambda totals: scale * totals[0] / totals[1] if totals[1] else None)


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
