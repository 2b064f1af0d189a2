"""Training a built-in ranker on the manuals' tags, and its confidence on kinds of text that it has not seen."""

import random
from collections.abc import Iterator

import numpy as np

from corpora.built_in.jobs import evidence_of, jobs_of
from corpora.built_in.sources import LANGUAGES, MAIN_LANGUAGES, OFFICE, SOURCES, Source
from corpora.built_in.workshop import Workshop
from mtrain_markup.alignment.similarity import Compare
from mtrain_markup.markup.segment import Pair
from mtrain_markup.placement import confidence
from mtrain_markup.placement.built_in import ranker_name
from mtrain_markup.placement.evidence import LONGEST_SIDE, Evidence
from mtrain_markup.placement.learned.features import BESIDE_A_MODEL
from mtrain_markup.placement.learned.method import LearnedPlacement
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.training.calibration import try_method
from mtrain_markup.placement.training.examples import examples_of
from mtrain_markup.placement.training.networks import Example, train_ranker, untrained, with_layout

_PAIRS, _PAIRS_OF_MAIN = 450, 2400  # of a source in one language
_TRIALS, _TRIALS_OF_MAIN = 40, 300
_ENCODED = 0.2  # the share of those that the slow encoder reads
_NETWORKS, _EPOCHS = 2, 3
_LINKED, _ROUNDS = (
    ("wordpress", "wordpress-admin", "mediawiki"),
    2,
)  # links around clauses are rare, so these go into several jobs
_FAINT = 0.06  # a lexical weight below this is dropped, so that the file is small


Trial = tuple[confidence.Features, bool]


def examples_in(workshop: Workshop, source: Source, language: str, compare: Compare | None) -> list[Example]:
    def study() -> list[Example]:
        most = (_PAIRS_OF_MAIN if language in MAIN_LANGUAGES else _PAIRS) * (2 if source.kind == OFFICE else 1)
        return [
            example
            for seed in range(_ROUNDS if source.name in _LINKED and language in (*MAIN_LANGUAGES, "nl") else 1)
            for evidence, pair in evidence_in(workshop, source, language, most, compare, seed)
            for example in examples_of(evidence, *pair, BESIDE_A_MODEL[compare is not None], None)
        ]

    return workshop.kept(f"examples.{ranker_name(compare is not None)}.{source.name}.{language}", study)


def evidence_in(
    workshop: Workshop, source: Source, language: str, most: int, compare: Compare | None, seed: int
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


def trained(workshop: Workshop, without: str | None, compare: Compare | None, threads: int) -> Ranker:
    """`without` one kind of text. The ranker that reads an encoder starts from the one that has seen far more tags."""

    def train() -> Ranker:
        examples = [
            example
            for language in LANGUAGES
            for source in SOURCES
            if source.kind != without
            for example in examples_in(workshop, source, language, compare)
        ]
        start = untrained(BESIDE_A_MODEL[False], _NETWORKS, 1)
        if compare:
            start = with_layout(trained(workshop, without, None, threads), BESIDE_A_MODEL[True])
        return coarse(train_ranker(start, [examples] * _NETWORKS, _EPOCHS, 1, threads, lambda networks: None))

    return workshop.kept(f"{ranker_name(compare is not None)}.without-{without}", train)


def coarse(ranker: Ranker) -> Ranker:
    """As it is shipped."""
    lexical = np.where(abs(ranker.lexical) < _FAINT, 0, np.round(ranker.lexical * 32) / 32).astype(np.float16)
    layers = (layer.astype(np.float16).astype(np.float32) for layer in (ranker.first, ranker.second, ranker.output))
    return Ranker(lexical, *layers)


def trials_of(workshop: Workshop, kind: str, language: str, compare: Compare | None, threads: int) -> list[Trial]:
    """How each tag fares with a ranker and lexicons that have never seen this kind of text."""

    def try_out() -> list[Trial]:
        method = LearnedPlacement(general=trained(workshop, kind, compare, threads))
        most = _TRIALS_OF_MAIN if language in MAIN_LANGUAGES else _TRIALS
        return [
            trial
            for source in SOURCES
            if source.kind == kind
            for evidence, (_, reference) in evidence_in(workshop, source, language, most, compare, _ROUNDS)
            for trial in try_method(method, evidence, reference)
        ]

    return workshop.kept(f"trials.{ranker_name(compare is not None)}.{kind}.{language}", try_out)
