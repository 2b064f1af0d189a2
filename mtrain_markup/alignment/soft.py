"""Link probabilities from a pair of hidden Markov models that can go on learning from new text."""

import struct
import zlib
from collections.abc import Sequence
from mmap import mmap
from operator import add, eq, getitem, itemgetter

import numpy as np
from numpy.typing import NDArray

from mtrain_markup import _native
from mtrain_markup.markup.memo import WordCache
from mtrain_markup.progress import Advance

Floats = NDArray[np.float32]

# Whether each pass models jumps. The first passes have too little to go on for that.
_FROM_NOTHING = (False, False, True, True, True)
_FROM_EARLIER_COUNTS = (True, True, True)
PASSES = len(_FROM_NOTHING)


def pack_word(form: str) -> tuple[bytes, bytes]:
    """Encode a word for the compiled aligner: as one that stands apart, and as one that continues the word before.

    Saved counts depend on these hashes.
    """
    letters = sum(set(map(_BIGRAM_BITS.__getitem__, map(add, form, form[1:])))) if len(form) > 3 else 0
    number = word_id(form)
    return struct.pack("=IIQ", number, False, letters), struct.pack("=IIQ", number, True, letters)


_BIGRAM_BITS = WordCache[str, int](lambda pair: 1 << (zlib.crc32(pair.encode(errors="replace")) >> 7) % 64, 100_000)
_PACKED = WordCache(pack_word, 200_000)
_FORM, _START, _END = map(itemgetter, range(3))


def word_id(form: str) -> int:
    return max(zlib.crc32(form.encode(errors="replace")), _native.FIRST_WORD_ID)


def pack(words: Sequence[tuple[str, int, int]]) -> bytes:
    """Encode a sentence for the compiled aligner, given each word's form and character span."""
    continues = map(eq, map(_START, words), [-1, *map(_END, words)])
    return b"".join(map(getitem, map(_PACKED.__getitem__, map(_FORM, words)), continues))


class SoftAligner:
    """Learns link probabilities from the pairs that were added. It can start from an `earlier` aligner's `counts`."""

    def __init__(self, earlier: bytes | mmap = b"") -> None:
        self._earlier = earlier
        self.compiled = _native.SoftAligner(earlier)
        self._schedule = _FROM_EARLIER_COUNTS if earlier else _FROM_NOTHING

    def __reduce__(self) -> tuple[object, ...]:  # for a worker
        return SoftAligner, (bytes(self._earlier),), self.compiled.state()

    def __setstate__(self, state: bytes) -> None:
        self.compiled.restore(state)

    def add(self, source: bytes, target: bytes) -> int:
        """Take two packed sentences, and give the pair's number."""
        return self.compiled.add(source, target)

    def learn(self, seed: int = 1, threads: int = 1, advance: Advance = lambda passes: None) -> None:
        for number, with_jumps in enumerate(self._schedule):
            self.compiled.run_pass(with_jumps, (seed * PASSES + number) % 2**64, threads)
            advance(1)

    def best_links(self, pairs: range, every_word: bool, threads: int) -> list[list[list[tuple[int, int]]]]:
        """Find for each pair the likeliest source-target link of each target word, then that of each source word."""
        return self.compiled.best_links(pairs.start, pairs.stop, every_word, threads)

    def merged_links(self, pairs: range, threads: int) -> bytes:
        """Merge the links that are likelier than none by grow-diag-final-and, and write them in Pharaoh format."""
        return self.compiled.merged_links(pairs.start, pairs.stop, threads)

    def counts(self) -> bytes:
        return self.compiled.counts()
