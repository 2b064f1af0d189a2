"""The ranker's training set: the corpus's tagged pairs, and variations that prepare it for other text."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, islice

from mtrain_markup.alignment.similarity import Compare, Similarity
from mtrain_markup.markup.segment import Pair
from mtrain_markup.parallel import batched_map
from mtrain_markup.placement.built_in import built_in_ranker
from mtrain_markup.placement.evidence import Lexicon, PairAligner, evidence_alone, split_pair, texts_of
from mtrain_markup.placement.learned.features import OWN
from mtrain_markup.placement.training.augmentation.clear_spans import with_clear_span
from mtrain_markup.placement.training.augmentation.terms import tagged_terms
from mtrain_markup.placement.training.augmentation.word_replacement import WordReplacer
from mtrain_markup.placement.training.examples import examples_of, with_points
from mtrain_markup.placement.training.networks import Example
from mtrain_markup.progress import Progress

Numbered = list[tuple[int, Pair]]  # each with the number of the corpus's pair that it stems from

_MOST_REWORDED, _MOST_UNAIDED, _MOST_TERMS, _MOST_CLEAR = 8000, 2000, 3000, 3000
_POINT_SHARE = 0.25
_BATCH = 200


@dataclass(frozen=True)
class TrainingSet:
    """Makes the ranker's examples. `pair_aligner` has learned `lexicon` from `pairs`, in this order.

    `compare` is the neural aligner's encoder, if the ranker is to learn with one.
    With `has_own_shortlist`, it learns from all of a tag's places, and not only from the built-in ranker's best.
    """

    pairs: Sequence[Pair]
    pair_aligner: PairAligner
    lexicon: Lexicon
    replacer: WordReplacer
    terms: Mapping[str, str]
    compare: Compare | None = None
    has_own_shortlist: bool = False

    def numbered_examples(
        self, tagged: Sequence[int], chance: random.Random, threads: int, progress: Progress
    ) -> list[tuple[int, Example]]:
        """Make the examples of the pairs with these numbers and of their variations, each with its pair's number."""
        real = [(number, self.pairs[number]) for number in tagged]
        shuffled = chance.sample(list(enumerate(self.pairs)), len(self.pairs))
        terms = list(islice(tagged_terms(shuffled, self.terms, chance), min(_MOST_TERMS, len(real) // 3)))
        terms += islice(self._clear_spans(shuffled, chance), min(_MOST_CLEAR, len(real) // 3))
        plain = real + terms[::2]
        originals = _varied(real * 2, _MOST_REWORDED, chance) + terms[1::2]
        reworded = [(number, self.replacer.replace_words(pair, chance)) for number, pair in originals]
        unaided = _varied(real, _MOST_UNAIDED, chance)
        similarities = compare_all(self.compare, [pair for _, pair in plain + originals + unaided], progress)
        numbered_examples: list[tuple[int, Example]] = []
        subwords = self.lexicon.subwords
        with progress.step("Studying the tagged pairs", len(plain) + len(reworded) + len(unaided)) as advance:

            def study(
                group: Numbered, as_encoded: Numbered, aligner: PairAligner | None, numbers: Iterable[int]
            ) -> None:
                pairs = (pair for _, pair in group)
                encoded = (similarities.get(texts_of(pair)) for _, pair in as_encoded)
                lexicon = Lexicon(subwords) if aligner else self.lexicon
                work = partial(_examples, lexicon, aligner, self.has_own_shortlist)
                found = batched_map(work, zip(numbers, pairs, encoded, strict=False), threads, _BATCH)
                for examples_of_pair, (number, _) in zip(found, group, strict=True):
                    numbered_examples.extend((number, example) for example in examples_of_pair)
                    advance(1)

            study(plain, plain, self.pair_aligner, (number for number, _ in plain))
            # An encoder knows other domains as well as this one, so it reads these pairs with their own words.
            study(reworded, originals, None, count())
            # Links look different again when the aligner has little but the input to learn from.
            afresh = PairAligner(Lexicon(subwords))
            for _, pair in unaided:
                afresh.add(*split_pair(*pair, subwords))
            afresh.learn(threads=threads)
            study(unaided, unaided, afresh, count())
        return numbered_examples

    def _clear_spans(self, pairs: Numbered, chance: random.Random) -> Iterator[tuple[int, Pair]]:
        for number, pair in pairs[: 4 * _MOST_CLEAR]:
            if not pair[0].tags:
                evidence = self.pair_aligner.evidence(number, *split_pair(*pair, self.lexicon.subwords))
                if tagged := with_clear_span(evidence, chance):
                    yield number, tagged


def _examples(
    lexicon: Lexicon, aligner: PairAligner | None, has_own_shortlist: bool, job: tuple[int, Pair, Similarity | None]
) -> list[Example]:
    """Make the examples of the pair that has this number in the aligner. Without one, the lexicon aligns it."""
    number, pair, similarity = job
    sides = split_pair(*pair, lexicon.subwords)
    evidence = (
        aligner.evidence(number, *sides, (), similarity) if aligner else evidence_alone(lexicon, *sides, (), similarity)
    )
    layout = OWN[similarity is not None]
    general = None if has_own_shortlist else built_in_ranker(similarity is not None)
    return list(examples_of(evidence, *pair, layout, general))


def compare_all(
    compare: Compare | None, pairs: Sequence[Pair], progress: Progress
) -> dict[tuple[str, str], Similarity]:
    """Run the encoder, if there is one, on all pairs beforehand, since the workers have none."""
    found: dict[tuple[str, str], Similarity] = {}
    if compare:
        texts = sorted(set(map(texts_of, pairs)), key=lambda pair: (len(pair[0]), pair))
        with progress.step("Encoding the tagged pairs", len(texts)) as advance:
            for start in range(0, len(texts), _BATCH):
                batch = texts[start : start + _BATCH]
                found |= zip(batch, compare(batch), strict=True)
                advance(len(batch))
    return found


def _varied(pairs: Numbered, most: int, chance: random.Random) -> Numbered:
    """Draw a sample of the pairs, and turn an element into a point in some of them."""
    return [
        (number, (chance.random() < _POINT_SHARE and with_points(*pair, chance)) or pair)
        for number, pair in chance.sample(pairs, min(most, len(pairs)))
    ]
