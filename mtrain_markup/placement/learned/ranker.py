"""Small networks that turn an element's candidates into probabilities.

A lexical slot holds one learned number, which enters a network beside the dense features.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from mtrain_markup import _native
from mtrain_markup.alignment.soft import Floats
from mtrain_markup.placement.learned.features import LAYOUTS, Candidates, InputLayout

HIDDEN = (96, 32)
SHORTLIST = 12  # candidates that the first network lets through to the others
HOPELESS = 13.0  # in log probability, below the best


@dataclass(frozen=True)
class Ranker:
    """Each array's first axis runs over the networks. A layer's last row is its bias."""

    lexical: NDArray[np.float16]
    first: Floats
    second: Floats
    output: Floats

    def __reduce__(self) -> tuple[object, ...]:  # for a worker
        return Ranker, tuple(self.arrays().values())

    @classmethod
    def read(cls, data: bytes) -> "Ranker":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            lexical, *layers = (arrays[each.name] for each in fields(cls))
        ranker = cls(lexical, *(layer.astype(np.float32) for layer in layers))
        _ = ranker._compiled  # which refuses arrays of the wrong size
        return ranker

    def write(self, stream: BinaryIO) -> None:
        np.savez(stream, **self.arrays())  # type: ignore[arg-type]

    def arrays(self) -> dict[str, NDArray[np.floating]]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def networks(self, chosen: slice) -> "Ranker":
        return Ranker(self.lexical[chosen], self.first[chosen], self.second[chosen], self.output[chosen])

    @property
    def layout(self) -> InputLayout:
        return LAYOUTS[self.first.shape[1] - 1]

    def rank(
        self, candidates: Candidates, rows: Sequence[int] | None = None, reach: float = HOPELESS
    ) -> list[tuple[int, float]]:
        """Each of the given rows with its log probability, or else a shortlist of those within `reach` of the best."""
        chosen, most = (range(len(candidates.spans)), SHORTLIST) if rows is None else (rows, 0)
        return self._compiled.rank(candidates.dense, candidates.lexical, chosen, most, reach)

    @cached_property
    def _compiled(self) -> _native.Ranker:
        return _native.Ranker(self.lexical, self.first, self.second, self.output, *self.layout)
