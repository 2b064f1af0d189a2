"""The ranker's training set: the corpus's tagged pairs, and variations that prepare it for other text."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from mtrain_markup.markup.segment import Segment
from mtrain_markup.parallel import batched_map
from mtrain_markup.placement.evidence import Aligning, Evidence, Lexicon, evidence_alone, sides_of
from mtrain_markup.placement.learned.clear_spans import with_clear_span
from mtrain_markup.placement.learned.disguising import Disguiser
from mtrain_markup.placement.learned.examples import examples_of, with_points
from mtrain_markup.placement.learned.ranker import Example
from mtrain_markup.placement.learned.terms import tagged_terms
from mtrain_markup.progress import Progress

Pair = tuple[Segment, Segment]
Numbered = list[tuple[int, Pair]]  # each with the number of the corpus's pair that it stems from

_MOST_DISGUISED, _MOST_UNAIDED, _MOST_TERMS, _MOST_CLEAR = 8000, 2000, 3000, 3000
_POINT_SHARE = 0.25
_BATCH = 200


@dataclass(frozen=True)
class Curriculum:
    """`aligning` has learned from `pairs`, in this order, and `lexicon` is what it learned."""

    pairs: Sequence[Pair]
    aligning: Aligning
    lexicon: Lexicon
    disguiser: Disguiser
    terms: Mapping[str, str]

    def lessons(
        self, tagged: Sequence[int], chance: random.Random, threads: int, progress: Progress
    ) -> list[tuple[int, Example]]:
        """The examples of the pairs with these numbers, and of variations, each with its pair's number."""
        real = [(number, self.pairs[number]) for number in tagged]
        shuffled = chance.sample(list(enumerate(self.pairs)), len(self.pairs))
        terms = list(islice(tagged_terms(shuffled, self.terms, chance), min(_MOST_TERMS, len(real) // 3)))
        terms += islice(self._clear_spans(shuffled, chance), min(_MOST_CLEAR, len(real) // 3))
        plain = real + terms[::2]
        disguised = [
            (number, self.disguiser.disguise(pair, chance))
            for number, pair in _varied(real * 2, _MOST_DISGUISED, chance) + terms[1::2]
        ]
        unaided = _varied(real, _MOST_UNAIDED, chance)
        lessons: list[tuple[int, Example]] = []
        with progress.step("Studying the tagged pairs", len(plain) + len(disguised) + len(unaided)) as advance:

            def study(group: Numbered, evidence: Callable[[int, Pair], Evidence]) -> None:
                def examples(index: int) -> list[Example]:
                    pair = group[index][1]
                    return list(examples_of(evidence(index, pair), *pair))

                found = batched_map(examples, range(len(group)), threads, _BATCH)
                for examples_of_pair, (number, _) in zip(found, group, strict=True):
                    lessons.extend((number, example) for example in examples_of_pair)
                    advance(1)

            subwords = self.lexicon.subwords
            study(plain, lambda index, pair: self.aligning.evidence(plain[index][0], *sides_of(*pair, subwords)))
            study(disguised, lambda _, pair: evidence_alone(self.lexicon, *sides_of(*pair, subwords)))
            # Links look different again when the aligner has little but the input to learn from.
            afresh = Aligning(Lexicon(subwords))
            for _, pair in unaided:
                afresh.add(*sides_of(*pair, subwords))
            afresh.learn(threads=threads)
            study(unaided, lambda index, pair: afresh.evidence(index, *sides_of(*pair, subwords)))
        return lessons

    def _clear_spans(self, pairs: Numbered, chance: random.Random) -> Iterator[tuple[int, Pair]]:
        for number, pair in pairs[: 4 * _MOST_CLEAR]:
            if not pair[0].tags:
                evidence = self.aligning.evidence(number, *sides_of(*pair, self.lexicon.subwords))
                if tagged := with_clear_span(evidence, chance):
                    yield number, tagged


def _varied(pairs: Numbered, most: int, chance: random.Random) -> Numbered:
    """A sample, in some of which an element is turned into a point."""
    return [
        (number, (chance.random() < _POINT_SHARE and with_points(*pair, chance)) or pair)
        for number, pair in chance.sample(pairs, min(most, len(pairs)))
    ]
