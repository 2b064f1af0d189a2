"""Word links from how alike an encoder finds the pieces of two texts. Saved rankers depend on all of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mtrain_markup.alignment.soft import Floats
from mtrain_markup.text.tokens import Token

Ranges = NDArray[np.intp]  # the start and the end of each piece, in characters

_SHARPNESS = 5.5  # log odds for each standard deviation of the cosines
_TRUST, _FLOOR = 6.0, 0.1  # where the encoder sees no likeness, the statistical links still count


@dataclass(frozen=True)
class Similarity:
    """Holds the cosine of each source piece with each target piece, as an encoder finds it."""

    source: Ranges
    target: Ranges
    cosines: NDArray[np.float16]

    def judge(self) -> "Judgement":
        cosines = self.cosines.astype(np.float32)
        # Encoders differ in how alike they find unrelated words, so only the contrast within the pair counts.
        contrast = (cosines - cosines.mean()) / (cosines.std() + 1e-3) if cosines.size else cosines
        return Judgement(self, contrast)


@dataclass(frozen=True)
class Judgement:
    """Pools the cosines of an encoder's pieces for tokens of any size. A token counts as the mean of its pieces."""

    similarity: Similarity
    contrast: Floats

    def odds(self, source: Sequence[Token], target: Sequence[Token]) -> Floats:
        """Compute by how much each link is likelier than the statistical aligner finds it."""
        agreed = np.sqrt(self._shares.prod(axis=0) * self.contrast.size)
        return _TRUST * self._pooled(agreed, source, target) + _FLOOR

    def encoder_scores(self, source: Sequence[Token], target: Sequence[Token]) -> Floats:
        """Stack the encoder's links in each direction, the contrast and the cosines, in shape (4, source, target)."""
        return self._pooled(
            np.array([*self._shares, self.contrast, self.similarity.cosines], np.float32), source, target
        )

    @cached_property
    def _shares(self) -> Floats:
        """The first matrix says where each target piece comes from, and the second where each source piece goes."""
        scores = _SHARPNESS * self.contrast
        weights = [np.exp(scores - scores.max(axis, keepdims=True, initial=-np.inf)) for axis in (0, 1)]
        return np.array([each / each.sum(axis, keepdims=True) for axis, each in enumerate(weights)])

    def _pooled(self, values: Floats, source: Sequence[Token], target: Sequence[Token]) -> Floats:
        return overlaps(source, self.similarity.source) @ values @ overlaps(target, self.similarity.target).T


Compare = Callable[[Sequence[tuple[str, str]]], list[Similarity]]


def overlaps(tokens: Sequence[Token], pieces: Ranges) -> Floats:
    """Compute the share of each token that each piece covers. A token that the encoder did not read gets zeros."""
    ranges = np.array([token[1:] for token in tokens], np.intp).reshape(-1, 2)
    shared = np.maximum(np.minimum(ranges[:, 1:], pieces[:, 1]) - np.maximum(ranges[:, :1], pieces[:, 0]), 0)
    return np.asarray(shared / np.maximum(shared.sum(axis=1, keepdims=True), 1), np.float32)
