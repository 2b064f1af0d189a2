"""Word alignment without an outside program."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mtrain_markup.alignment.links import Alignment
from mtrain_markup.alignment.soft import PASSES, SoftAligner, pack_word
from mtrain_markup.progress import SILENT, Advance, Progress

_MOST_WORDS = 1000  # the work grows with their square, so a longer sentence is aligned up to here
_BATCH = 4096

Sentences = Sequence[Sequence[str]]
Pairs = Iterable[tuple[Sequence[str], Sequence[str]]]


class _Packed(dict[str, bytes]):
    def __missing__(self, word: str) -> bytes:
        self[word] = packed = pack_word(word.lower())[0]
        return packed


@dataclass(frozen=True)
class InProcessAligner:
    """Aligns words by the likeliest links of the soft aligner's two models.

    They leave a word unlinked sooner than follow it far. That makes better phrase tables, but hides
    reorderings, unless they must link `every_word`.
    """

    threads: int = 1
    progress: Progress = SILENT
    every_word: bool = False

    def align_both_ways(self, sources: Sentences, targets: Sentences) -> Iterator[tuple[Alignment, Alignment]]:
        """Yield the forward and the reverse model's source-target links for each pair. No side may be empty."""
        with self.progress.step("Aligning words", PASSES + 2) as advance:
            aligner, batches = self._trained(zip(sources, targets, strict=True), advance)
            advance(1)
        for batch in batches:
            links = aligner.best_links(batch, self.every_word, self.threads)
            yield from ((tuple(one), tuple(other)) for one, other in links)

    def pharaoh_lines(self, pairs: Pairs) -> Iterator[bytes]:
        """Yield blocks with a line of grow-diag-final-and links for each pair, without holding the corpus as text."""
        with self.progress.step("Aligning words", PASSES + 2) as advance:
            aligner, batches = self._trained(pairs, advance)
            yield from (aligner.merged_links(batch, self.threads) for batch in batches)
            advance(1)

    def _trained(self, pairs: Pairs, advance: Advance) -> tuple[SoftAligner, list[range]]:
        aligner, packed, count = SoftAligner(), _Packed().__getitem__, 0
        for source, target in pairs:
            aligner.add(b"".join(map(packed, source[:_MOST_WORDS])), b"".join(map(packed, target[:_MOST_WORDS])))
            count += 1
        advance(1)
        aligner.learn(threads=self.threads, advance=advance)
        return aligner, [range(start, start + _BATCH) for start in range(0, count, _BATCH)]
