"""Link probabilities from a pair of hidden Markov models that can go on learning from new text."""

import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache
from mmap import mmap
from operator import eq

import numpy as np
from numpy.typing import NDArray

from mtrain_markup import _native
from mtrain_markup.progress import Advance

Floats = NDArray[np.float32]

# Whether each pass models jumps. The first passes have too little to go on for that.
_FROM_NOTHING = (False, False, True, True, True)
_FROM_EARLIER_COUNTS = (True, True, True)
PASSES = len(_FROM_NOTHING)


@lru_cache(maxsize=400_000)
def pack_word(form: str, continues: bool) -> bytes:
    """Encode a word for the compiled aligner. Saved counts depend on these hashes."""
    letters = 0
    if len(form) > 3:
        for index in range(len(form) - 1):
            letters |= 1 << (zlib.crc32(form[index : index + 2].encode(errors="replace")) >> 7) % 64
    return struct.pack("=IIQ", word_id(form), continues, letters)


def word_id(form: str) -> int:
    return max(zlib.crc32(form.encode(errors="replace")), _native.FIRST_WORD_ID)


def pack(words: Iterable[tuple[str, int, int]]) -> bytes:
    """Encode a sentence for the compiled aligner, given each word's form and character span."""
    forms, starts, ends = tuple(zip(*words, strict=True)) or ((), (), ())
    return b"".join(map(pack_word, forms, map(eq, starts, (-1, *ends))))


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
