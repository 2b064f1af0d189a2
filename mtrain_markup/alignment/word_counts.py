"""A soft aligner's counts as arrays, which are small enough to ship and can be turned round."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mtrain_markup import _native

# As in native/align/count_table.h, and the keys in soft_work.h. Adding a side, 0 or 1, tells source from target.
SLOT = np.dtype([("left", "=u4"), ("right", "=u4"), ("count", "=f4")])
SEEN, LINKED, ALL_WORDS, JUMP = 1, 3, 5, 7

_MOST_BRIDGED = 8  # links of a word


class WordCounts(NamedTuple):
    """Holds the ids of each side's words, in order, and how often each was seen.

    `links` counts how often the source word in `rows` was linked to the target word in `columns`.
    `jumps` has a row for each side.
    """

    source_words: NDArray[np.uint32]
    source_seen: NDArray[np.float16]
    target_words: NDArray[np.uint32]
    target_seen: NDArray[np.float16]
    rows: NDArray[np.uint16]
    columns: NDArray[np.uint16]
    links: NDArray[np.float16]
    jumps: NDArray[np.float32]

    def reversed(self) -> "WordCounts":
        return WordCounts(*self[2:4], *self[:2], self.columns, self.rows, self.links, self.jumps[::-1])

    def bridged(self, other: "WordCounts") -> "WordCounts":
        """Link this one's target words to the other's, through the source words that translate both."""
        ours, theirs = self._commonest_links(), other._commonest_links()
        pivots, others = self.source_words[self.rows[ours]], other.source_words[other.rows[theirs]]
        starts, ends = np.searchsorted(others, pivots, "left"), np.searchsorted(others, pivots, "right")
        sizes = ends - starts
        first = np.repeat(ours, sizes)
        second = theirs[np.arange(sizes.sum()) + np.repeat(ends - np.cumsum(sizes), sizes)]
        totals = np.maximum(
            np.bincount(self.rows, self.links)[self.rows[first]],
            np.bincount(other.rows, other.links)[other.rows[second]],
        )
        keys, places = np.unique(
            self.columns[first].astype(np.uint32) << 16 | other.columns[second], return_inverse=True
        )
        links = np.bincount(places, self.links[first] / totals * other.links[second]).astype(np.float16)
        rows, columns = (keys >> 16).astype(np.uint16), keys.astype(np.uint16)
        return WordCounts(*self[2:4], *other[2:4], rows, columns, links, np.array([self.jumps[1], other.jumps[1]]))

    def _commonest_links(self) -> NDArray[np.intp]:
        """The indices of each source word's commonest links, in the order of the words."""
        order = np.lexsort((-self.links.astype(np.float32), self.rows))
        rows = self.rows[order]
        return order[np.arange(len(rows)) - np.searchsorted(rows, rows) < _MOST_BRIDGED]

    def table(self) -> bytes:
        """Build the hash table that a SoftAligner takes as `earlier`."""
        parts: list[tuple[ArrayLike, ...]] = [
            (self.source_words[self.rows], self.target_words[self.columns], self.links)
        ]
        for side, (words, seen, places) in enumerate(((*self[:2], self.rows), (*self[2:4], self.columns))):
            parts += [
                (SEEN + side, words, seen),
                (LINKED + side, words, np.bincount(places, self.links, len(words))),
                (ALL_WORDS + side, 1, seen.sum(dtype=float, keepdims=True)),
                (JUMP + side, 1 + np.arange(self.jumps.shape[1]), self.jumps[side]),
            ]
        slots = [np.rec.fromarrays(np.broadcast_arrays(*part), dtype=SLOT) for part in parts]
        return _native.count_table(b"".join(each.tobytes() for each in slots))
