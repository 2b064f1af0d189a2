"""Training a built-in ranker on the manuals' tags, and its confidence on the manuals that it has not seen."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from corpora.built_in.jobs import evidence_of, jobs_of
from corpora.built_in.sources import LANGUAGES, MAIN_LANGUAGES, OFFICE, SOURCES, Source
from corpora.built_in.workshop import Workshop
from mtrain_markup.alignment.similarity import Compare
from mtrain_markup.markup.segment import Pair
from mtrain_markup.placement import confidence
from mtrain_markup.placement.built_in import ranker_name
from mtrain_markup.placement.evidence import LONGEST_SIDE, Evidence
from mtrain_markup.placement.learned.features import BUILT_IN, BUILT_IN_WITH_ENCODER
from mtrain_markup.placement.learned.method import LearnedPlacement
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.training.calibration import try_method
from mtrain_markup.placement.training.examples import examples_of
from mtrain_markup.placement.training.networks import Example, train_ranker, untrained, with_columns

HELD_OUT = ("mate", "installation", "wordpress")  # sources that only the confidence learns from

_PAIRS, _PAIRS_OF_MAIN = 450, 2400  # of a source in one language
_TRIALS, _TRIALS_OF_MAIN = 120, 900
_ENCODED = 0.2  # the share of those that the slow encoder reads
_NETWORKS, _EPOCHS = 2, 3
_LINKED, _ROUNDS = ("wordpress-admin", "mediawiki"), 3  # links around clauses are rare, so these go into several jobs
_FAINT = 0.06  # a lexical weight below this is dropped, so that the file is small


def examples_in(workshop: Workshop, language: str, compare: Compare | None) -> list[Example]:
    columns = BUILT_IN_WITH_ENCODER if compare else BUILT_IN

    def study(source: Source) -> list[Example]:
        most = (_PAIRS_OF_MAIN if language in MAIN_LANGUAGES else _PAIRS) * (2 if source.kind == OFFICE else 1)
        return [
            example
            for seed in range(_ROUNDS if source.name in _LINKED and language in (*MAIN_LANGUAGES, "nl") else 1)
            for evidence, pair in evidence_in(workshop, source, language, most, compare, seed)
            for example in examples_of(evidence, *pair, columns, None)
        ]

    name = f"examples.{ranker_name(compare is not None)}.{language}"
    return workshop.kept(name, lambda: [each for one in SOURCES if one.name not in HELD_OUT for each in study(one)])


def evidence_in(
    workshop: Workshop, source: Source, language: str, most: int, compare: Compare | None, seed: int = 0
) -> Iterator[tuple[Evidence, Pair]]:
    if not (rows := workshop.rows(source, language)):
        return
    chance = random.Random(f"{source.name} {language} {seed}")
    for job in jobs_of(rows, language, workshop.lexicons_for(source, language), most, chance):
        encoded = max(round(_ENCODED * len(job.pairs)), chance.random() < _ENCODED)
        job = job._replace(pairs=job.pairs[:encoded], others=job.pairs[encoded:] + job.others) if compare else job
        for evidence, pair in evidence_of(job, compare) if job.pairs else ():
            if all(0 < side.size <= LONGEST_SIDE for side in evidence.sides):
                yield evidence, pair


def train(examples: Sequence[Example], plain: Ranker | None, threads: int) -> Ranker:
    """The ranker that reads an encoder starts from the `plain` one, which has seen five times as many tags."""
    start = with_columns(plain, BUILT_IN_WITH_ENCODER) if plain else untrained(BUILT_IN, _NETWORKS, 1)
    ranker = train_ranker(start, [examples] * _NETWORKS, _EPOCHS, 1, threads, lambda networks: None)
    lexical = np.where(abs(ranker.lexical) < _FAINT, 0, np.round(ranker.lexical * 32) / 32).astype(np.float16)
    layers = (layer.astype(np.float16).astype(np.float32) for layer in (ranker.first, ranker.second, ranker.output))
    return Ranker(lexical, *layers)


def fit_confidence(workshop: Workshop, ranker: Ranker, compare: Compare | None) -> confidence.Weights:
    method = LearnedPlacement(general=ranker)
    trials = [
        trial
        for source in SOURCES
        if source.name in HELD_OUT
        for language in LANGUAGES
        for most in [_TRIALS_OF_MAIN if language in MAIN_LANGUAGES else _TRIALS]
        for evidence, (_, reference) in evidence_in(workshop, source, language, most, compare)
        for trial in try_method(method, evidence, reference)
    ]
    features, outcomes = zip(*trials, strict=True)
    return confidence.fit(features, outcomes, [0.0] * len(features[0]))
