"""What every word aligner offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from mtrain_markup.alignment.links import Link
from mtrain_markup.alignment.symmetrization import grow_diag_final_and
from mtrain_markup.errors import InputError

Sentences = Sequence[Sequence[str]]
Alignment = tuple[Link, ...]


class Aligner(ABC):
    """Learns from the pairs that it aligns. The same pairs always get the same links."""

    def align(self, sources: Sentences, targets: Sentences) -> list[Alignment]:
        """Sorted grow-diag-final-and links for each pair. A pair with an empty side has none."""
        if len(sources) != len(targets):
            raise InputError(f"cannot align {len(sources)} source with {len(targets)} target sentences")
        alignments: list[Alignment] = [()] * len(sources)
        usable = [index for index, pair in enumerate(zip(sources, targets, strict=True)) if all(pair)]
        if usable:
            directions = self.align_both_ways([sources[i] for i in usable], [targets[i] for i in usable])
            shared: dict[Link, Link] = {}  # a large corpus repeats a few thousand links millions of times
            for index, (forward, reverse) in zip(usable, directions, strict=True):
                links = grow_diag_final_and(forward, reverse)
                alignments[index] = tuple(map(shared.setdefault, links, links))
        return alignments

    @abstractmethod
    def align_both_ways(self, sources: Sentences, targets: Sentences) -> Iterable[tuple[Alignment, Alignment]]:
        """For each pair, none of them empty, the forward and the reverse model's source-target links."""
