"""Word links for a corpus, and what it means for a tag to stand at a reordering."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mtrain_markup.alignment.in_process import InProcessAligner
from mtrain_markup.alignment.links import Link
from mtrain_markup.alignment.symmetrization import grow_diag_final_and
from mtrain_markup.text.tokens import Tokenized

Words = tuple[str, ...]


class Links(NamedTuple):
    """`likely` holds a pair's grow-diag-final-and links, and `sure` those on which both directions agree."""

    likely: tuple[Link, ...] = ()
    sure: tuple[Link, ...] = ()


class Box(NamedTuple):
    """A box is a half-open range of source tokens and the range that translates it. A point tag's are empty."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int

    def is_crossed_by(self, links: Iterable[Link]) -> bool:
        """Whether a word stands before the box in one language and after it in the other."""
        source_start, source_end, target_start, target_end = self
        return any(
            (source < source_start and target >= target_end) or (source >= source_end and target < target_start)
            for source, target in links
        )

    def swaps_with(self, other: "Box") -> bool:
        first, second = sorted((self, other))
        apart = first.source_end <= second.source_start and first.source_start < second.source_end
        return apart and second.target_end <= first.target_start and second.target_start < first.target_end


def words_to_align(text: Tokenized) -> Words:
    return tuple(sys.intern(token.form.lower()) for token in text.tokens)


def link_words(aligner: InProcessAligner, pairs: Sequence[tuple[Words, Words]]) -> Iterator[Links]:
    """Yield the links of each pair, in order. A pair with an empty side has none."""
    usable = [pair for pair in pairs if all(pair)]
    sources, targets = [source for source, _ in usable], [target for _, target in usable]
    directions = iter(aligner.align_both_ways(sources, targets) if usable else ())
    for pair in pairs:
        if all(pair):
            forward, reverse = next(directions)
            yield Links(grow_diag_final_and(forward, reverse), tuple(sorted(set(forward) & set(reverse))))
        else:
            yield Links()
