"""Adapting the manuals' ranker to prose and interface strings, and fitting the confidences on those."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.placement import confidence
from mtrain_markup.placement.concordance import Concordance
from mtrain_markup.placement.evidence import LONGEST_SIDE, Evidence, PairAligner, split_pair, texts_of
from mtrain_markup.placement.learned.method import LearnedPlacement
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.placer import lexicon_of
from mtrain_markup.placement.training.calibration import try_method
from mtrain_markup.placement.training.examples import examples_of
from mtrain_markup.placement.training.networks import Example, train_ranker

_LANGUAGES = ("de", "fi", "fr", "hi", "hu", "ja", "ko", "pl", "uk")
_MOST, _MOST_SPANS = 200, 500  # pairs of a set; running prose is what the manuals lack most
_PRIOR_STRENGTH = 300  # The sets have few wrong tags, and a freer fit does worse on a set that it has not seen.
_EPOCHS = 2
_SHARE = 0.5  # The weights move only so far, which keeps what the manuals taught.


class Case(NamedTuple):
    """`half` says in which half of its set the pair stands."""

    half: int
    evidence: Evidence
    pair: Pair
    examples: list[Example]


def _development_sets(folder: Path) -> Iterator[list[Pair]]:
    """The sets of corpora.unseen. Bitcoin.org's, and those in other languages, are left for measuring."""
    for english in sorted(folder.glob("*.dev.en")):
        name = english.name.partition(".")[0]
        paths = english, english.with_suffix("." + name.partition("-")[2])
        sides = (path.read_text("utf-8").split("\n")[:-1] for path in paths)
        lines = list(zip(*sides, strict=True))[: _MOST_SPANS if name.startswith("spans") else _MOST]
        if name.partition("-")[2] in _LANGUAGES and not name.startswith("bitcoin"):
            yield [(parse(source), parse(target)) for source, target in lines]


def _cases_of(pairs: Sequence[Pair], ranker: Ranker) -> Iterator[Case]:
    """The set is aligned as one job, as `transfer` would."""
    bare = [(source, Segment(target.text)) for source, target in pairs]
    lexicon = lexicon_of(bare, is_learned=True)
    aligner = PairAligner(lexicon, Concordance(map(texts_of, bare)))
    split = [split_pair(*pair, lexicon.subwords) for pair in bare]
    for sides in split:
        aligner.add(*sides)
    aligner.learn()
    for number in range(len(pairs)):
        if all(0 < side.size <= LONGEST_SIDE for side in split[number]):
            evidence = aligner.evidence(number, *split[number])
            examples = list(examples_of(evidence, *pairs[number], ranker.columns, None))
            yield Case(2 * number // len(pairs), evidence, pairs[number], examples)


def _adapted(start: Ranker, cases: Sequence[Case]) -> Ranker:
    examples = [example for case in cases for example in case.examples]
    tuned = train_ranker(start, [examples] * len(start.first), _EPOCHS, 1, 1, lambda networks: None)
    arrays = zip(start.arrays().values(), tuned.arrays().values(), strict=True)
    return Ranker(*((old + _SHARE * (new.astype(np.float32) - old)).astype(old.dtype) for old, new in arrays))


def adapted_to(folder: Path, start: Ranker, prior: confidence.Weights) -> tuple[Ranker, confidence.Weights]:
    """The confidences are fitted on each half of the sets, as tagged by a ranker that was adapted to the other."""
    cases = [case for pairs in _development_sets(folder) for case in _cases_of(pairs, start)]
    halves, trials = [[case for case in cases if case.half == half] for half in (0, 1)], []
    for taught, tried in (halves, halves[::-1]):
        method = LearnedPlacement(general=_adapted(start, taught))
        trials += (trial for case in tried for trial in try_method(method, case.evidence, case.pair[1]))
    features, outcomes = zip(*trials, strict=True)
    return _adapted(start, cases), confidence.fit(features, outcomes, prior, _PRIOR_STRENGTH)
