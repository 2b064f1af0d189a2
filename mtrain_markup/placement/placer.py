"""Putting the tags of many sources into their translations, which together teach how their words align."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.alignment.fast_align import FastAlignAligner
from mtrain_markup.alignment.links import CharacterLink
from mtrain_markup.alignment.similarity import Compare, Similarity
from mtrain_markup.errors import InputError
from mtrain_markup.markup.assembling import with_source_tags
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.limits import check_limits, syntax_fault
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.parallel import batched_map
from mtrain_markup.placement.built_in.languages import counts_for
from mtrain_markup.placement.concordance import Concordance
from mtrain_markup.placement.evidence import (
    LONGEST_SIDE,
    Lexicon,
    PairAligner,
    SplitSegment,
    character_links,
    split_pair,
    texts_of,
)
from mtrain_markup.placement.finishing.anchoring import in_given_text
from mtrain_markup.placement.finishing.finish import Handling, finish
from mtrain_markup.placement.learned.glossary import term_pairs
from mtrain_markup.placement.learned.method import LearnedPlacement
from mtrain_markup.placement.methods import LEARNED, Method
from mtrain_markup.placement.model import PlacementModel, read_corpus
from mtrain_markup.placement.pair_parts import PairParts
from mtrain_markup.placement.projection.method import FALLBACK
from mtrain_markup.placement.proposer import Proposer
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.text.subwords import PIECES, Subwords, count_words, split_words

logger = logging.getLogger(__name__)

FEWEST_TO_ALIGN = 1000  # pairs, without a model or a built-in lexicon

_BATCH = 64
_WORDS_TO_A_PIECE = 4
_TELLING_THE_LANGUAGE = 200  # pairs
_ENCODED_TOGETHER, _TRIED_TOGETHER = 128, 512  # pairs
_SURE_WITHOUT_ENCODER = 0.98
_MOST_KEPT_SPLIT = 10_000  # pairs, of about 15 KB; the rest are split into subwords twice

GivenLinks = Sequence[Sequence[CharacterLink] | None]  # for each pair
SplitPair = tuple[SplitSegment, SplitSegment]


class _Job(NamedTuple):
    """`number` is the pair's in the aligner, unless it was too long to align whole."""

    pair: Pair
    number: int | None
    split: SplitPair | None
    links: Sequence[CharacterLink] | None = None
    similarity: Similarity | None = None


_Place = Callable[[_Job], Target]


@dataclass
class Placer:
    """Knows no engine and no file. `compare` is the neural aligner's encoder.

    An `outside_aligner` keeps no model, so it also learns from the corpus in `model_folder`.
    With `follows_links`, links that are given decide the places, and the method does not.
    """

    model: PlacementModel | None = None
    method: Method = field(default_factory=LearnedPlacement)
    compare: Compare | None = None
    outside_aligner: FastAlignAligner | None = None
    model_folder: Path | None = None
    threads: int = 1
    progress: Progress = SILENT
    follows_links: bool = False
    _has_warned: bool = field(default=False, init=False)

    @property
    def is_trained(self) -> bool:
        """Whether it knows more of the two languages than its input teaches."""
        return bool(self.model or self.compare)

    def place_all(
        self, pairs: Sequence[Pair], handling: Handling, others: Sequence[Pair] = (), given: GivenLinks | None = None
    ) -> Iterator[Target]:
        """A result for each tagged source and untagged target, whose text stays. `others` only help to align them."""
        if not any(source.tags for source, _ in pairs):
            return (Target(target.without_tags()) for _, target in pairs)
        if given and self.follows_links:
            return replace(self, method=FALLBACK, follows_links=False).place_all(pairs, handling, others, given)
        # Given links count the characters of the whole pair.
        divided = [PairParts(*pair, is_divided=given is None and bool(pair[0].tags)) for pair in pairs]
        results = self._place_parts([part for each in divided for part in each.pairs], handling, others, given)
        return _all_assembled(pairs, divided, results)

    def place_among(self, pairs: Sequence[Pair], window: Sequence[Pair]) -> list[Target]:
        """`place_all` for some pairs of a window, with no tag dropped. Without a model, the rest help to align them."""
        if not pairs:
            return []
        own = {source.text for source, _ in pairs}
        others = [] if self.model else [pair for pair in window if pair[0].text not in own]
        return list(self.place_all(pairs, Handling(), others))

    def _place_parts(
        self, pairs: Sequence[Pair], handling: Handling, others: Sequence[Pair], given: GivenLinks | None
    ) -> Iterator[Target]:
        everything = [*pairs, *others]
        is_learned = self.method.name == LEARNED
        if is_learned:
            everything += labels_of(others)
        model = self.model or PlacementModel(("", ""), self.method.name, lexicon_of(everything, is_learned))
        if not (self.compare or any(model.lexicon.counts)) and given is None:
            self._warn_if_few(len(everything))
        aligner, jobs = self._align(everything, model.lexicon)
        del jobs[len(pairs) :]
        if self.outside_aligner and given is None:
            given = self._align_outside(self.outside_aligner, everything, model.lexicon.subwords)
        if given:
            jobs = [job._replace(links=links) for job, links in zip(jobs, given, strict=False)]
        if not self.model:
            model = replace(model, lexicon=aligner.lexicon())
        place = partial(_place, Proposer(model, self.method, self.compare), aligner, handling)
        if self.compare:  # its own threads use the cores
            if self.model or not is_learned:
                return map(place, _with_similarities(jobs, self.compare))
            return _encoding_the_unsure(
                partial(_place, Proposer(model, self.method), aligner, handling), place, jobs, self.compare
            )
        if self.threads > 1:  # splitting a pair again is quicker than sending its tokens
            jobs = [job._replace(split=None) for job in jobs]
        return batched_map(place, jobs, self.threads, _BATCH)

    def _warn_if_few(self, pairs: int) -> None:
        if pairs < FEWEST_TO_ALIGN and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "The input is too small to learn a reliable word alignment from (%d pairs; %d would do). "
                "Give a model from train-transfer with --model, or use --aligner neural.",
                pairs,
                FEWEST_TO_ALIGN,
            )

    def _align(self, pairs: Sequence[Pair], lexicon: Lexicon) -> tuple[PairAligner, list[_Job]]:
        aligner, jobs = PairAligner(lexicon, Concordance(map(texts_of, pairs))), list[_Job]()
        with self.progress.step("Aligning subwords", 2 * len(pairs)) as advance:
            for pair in pairs:
                split = _split_to_align(pair, lexicon.subwords)
                number = aligner.add(*split) if split else None
                jobs.append(_Job(pair, number, split if len(jobs) < _MOST_KEPT_SPLIT else None))
                advance(1)
            aligner.learn(threads=self.threads)
            advance(len(pairs))
        return aligner, jobs

    def _align_outside(self, aligner: FastAlignAligner, pairs: Sequence[Pair], subwords: Subwords) -> GivenLinks:
        def forms(pair: Pair) -> tuple[list[str], list[str]]:
            split = _split_to_align(pair, subwords)
            return (split[0].subword_forms, split[1].subword_forms) if split else ([], [])

        corpus = read_corpus(self.model_folder) if self.model_folder else ()
        alignments = aligner.align_stream(chain(map(forms, pairs), corpus))
        given: list[list[CharacterLink] | None] = [None] * len(pairs)
        for index, (pair, links) in enumerate(zip(pairs, alignments, strict=False)):
            if pair[0].tags and links:
                source, target = split_pair(*pair, subwords)
                given[index] = character_links(source.tokenizations[0], target.tokenizations[0], links)
        return given


def _all_assembled(pairs: Sequence[Pair], divided: Sequence[PairParts], results: Iterator[Target]) -> Iterator[Target]:
    for pair, parts in zip(pairs, divided, strict=True):
        yield _assembled(pair, parts, results)
    next(results, None)  # which ends the workers


def _assembled(pair: Pair, parts: PairParts, results: Iterator[Target]) -> Target:
    own = list(islice(results, len(parts.pairs)))
    try:
        if failed := next((result for result in own if result.error), None):
            raise InputError(failed.error)
        if pair[0].tags:
            check_limits(pair[0])
        result = with_source_tags(parts.assemble(own), pair[0])
        if (pair[1].spans or pair[1].choices) and result.segment.text == pair[1].text:  # it gets back what divided it
            result = replace(result, segment=replace(pair[1], tags=result.segment.tags))
        if pair[0].tags and (fault := syntax_fault(pair[0])):
            return replace(result, problems=(problem("ill-formed", f"in the source, {fault}"),))
        return result
    except Exception as error:
        return Target.failure(pair[1], error)


def _place(proposer: Proposer, aligner: PairAligner, handling: Handling, job: _Job) -> Target:
    source, target = job.pair
    if not source.tags:
        return Target(target.without_tags())
    try:
        check_limits(source)
        check_limits(target)
        split = job.split or split_pair(source, target, proposer.model.lexicon.subwords)
        if job.number is None or not proposer.takes_whole(*split):
            proposed = proposer.propose(*split, job.links)
        else:
            evidence = aligner.evidence(job.number, *split, job.links or (), job.similarity)
            proposed = proposer.propose_by(evidence, job.links)
        result = finish(proposed.bitext, in_given_text(proposed.bitext, proposed.proposals), handling, fixed_text=True)
        return replace(result, fell_back=True) if proposed.fell_back else result
    except Exception as error:  # even a fault of ours must not cost the user the rest of the batch
        return Target.failure(target, error)


def _encoding_the_unsure(alone: _Place, guided: _Place, jobs: Sequence[_Job], compare: Compare) -> Iterator[Target]:
    """Placing a pair `alone` takes a tenth of the encoder's time, and where that is sure, the encoder agrees."""

    def is_sure(result: Target) -> bool:
        return not result.dropped and min(result.confidences, default=1) >= _SURE_WITHOUT_ENCODER

    for start in range(0, len(jobs), _TRIED_TOGETHER):
        tried = [(job, alone(job)) for job in jobs[start : start + _TRIED_TOGETHER]]
        unsure = _with_similarities([job for job, result in tried if not is_sure(result)], compare)
        yield from (result if is_sure(result) else guided(next(unsure)) for _, result in tried)


def _with_similarities(jobs: Sequence[_Job], compare: Compare) -> Iterator[_Job]:
    """The encoder reads the pairs that have tags and were aligned whole, many at a time."""

    def needs_encoder(job: _Job) -> bool:
        return bool(job.pair[0].tags) and job.number is not None

    texts = (texts_of(job.pair) for job in jobs if needs_encoder(job))
    batches = iter(lambda: list(islice(texts, _ENCODED_TOGETHER)), [])
    similarities = chain.from_iterable(map(compare, batches))
    for job in jobs:
        yield job._replace(similarity=next(similarities)) if needs_encoder(job) else job


def subwords_of(pairs: Iterable[Pair], in_proportion: bool) -> Subwords:
    """With a corpus's number of pieces, a small job has each word whole, and too few sightings of any."""
    words = count_words(side.text for pair in pairs for side in pair)
    return Subwords.learn(words, min(len(words) // _WORDS_TO_A_PIECE, PIECES) if in_proportion else None)


def labels_of(pairs: Iterable[Pair]) -> list[Pair]:
    """What the tags that a translation already has say: the contents of each element, as a pair of their own."""
    found = {(term, translation): None for pair in pairs if pair[1].tags for _, term, translation in term_pairs(*pair)}
    return [(Segment(term), Segment(translation)) for term, translation in found]


def lexicon_of(pairs: Sequence[Pair], is_learned: bool) -> Lexicon:
    """The unsupervised methods serve for comparison, so they get none of what helps the learned one."""
    subwords = subwords_of(pairs, in_proportion=is_learned)
    if not is_learned:
        return Lexicon(Subwords(subwords.model, by_syllable=False))
    subwords = Subwords(subwords.model, by_script=True)
    return Lexicon(subwords, (b"", counts_for(_stems_of(pairs, 0, subwords), _stems_of(pairs, 1, subwords))))


def _stems_of(pairs: Sequence[Pair], side: int, subwords: Subwords) -> list[str]:
    """Enough of one side's stems to tell its language."""
    sample = (Segment(pair[side].text[:1000]) for pair in pairs[:: 1 + len(pairs) // _TELLING_THE_LANGUAGE])
    return [stem.form for each in sample for stem in subwords.stems(split_words(each), each.text)]


def _split_to_align(pair: Pair, subwords: Subwords) -> SplitPair | None:
    """None for a pair that is too long to align whole."""
    if any(len(side.text) > 40 * LONGEST_SIDE for side in pair):
        return None
    split = split_pair(*pair, subwords)
    return split if all(side.size <= LONGEST_SIDE for side in split) else None
