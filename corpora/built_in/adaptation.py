"""The rankers that work without a model, and their confidences on projects that they have not seen.

Each scores again the shortlist that the manuals' ranker has drawn up, as a model's ranker would.
"""

from functools import cache

from corpora.built_in.lessons import Lesson, evidence_in, lessons
from corpora.built_in.rankers import Trial, coarse
from corpora.built_in.workshop import Workshop
from mtrain_markup.alignment.similarity import Compare
from mtrain_markup.placement.built_in import built_in_ranker, ranker_name
from mtrain_markup.placement.learned.features import ALONE
from mtrain_markup.placement.learned.method import LearnedPlacement
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.training.calibration import try_method
from mtrain_markup.placement.training.examples import examples_of
from mtrain_markup.placement.training.networks import Example, Regime, train_ranker, untrained, with_layout

_TEMPER = 0.35  # The manuals' network is so sure that its own shortlist has too few rivals to learn from.
_NETWORKS, _EPOCHS, _EPOCHS_WITH_ENCODER = 2, 3, 2
_REGIME = Regime(0.002, 0.03, decay=0.2, blanked=0.2, dropout=0.2, noise=0.002, fewest=12, only_added=True)
_WITH_ENCODER = _REGIME._replace(rate=0.001, lexical_rate=0)
_ENCODED, _TRIED, _TRIED_WITH_ENCODER = 0.15, 0.25, 0.05  # shares of a lesson's pairs
_SECOND_FOLD = ("fastapi", "telemetry", "react", "lilypond", "ubuntu", "course")


def trials_of(workshop: Workshop, lesson: Lesson, compare: Compare | None, threads: int) -> list[Trial]:
    """How each tag fares with a ranker that has never seen its project."""

    def try_out() -> list[Trial]:
        method = LearnedPlacement(ranker_alone(workshop, _fold(lesson), compare, threads))
        found = evidence_in(workshop, lesson, _TRIED_WITH_ENCODER if compare else _TRIED, compare)
        return [trial for evidence, (_, reference) in found for trial in try_method(method, evidence, reference)]

    return workshop.kept(f"trials.{ranker_name(compare is not None, True)}.{lesson.project}.{lesson.language}", try_out)


def _fold(lesson: Lesson) -> bool:
    return lesson.project in _SECOND_FOLD


@cache
def _first_network(has_encoder: bool) -> Ranker:
    ranker = with_layout(built_in_ranker(has_encoder).networks(slice(1)), ALONE[has_encoder])
    return Ranker(ranker.lexical, ranker.first, ranker.second, ranker.output * _TEMPER)


def ranker_alone(workshop: Workshop, without: bool | None, compare: Compare | None, threads: int) -> Ranker:
    """It has not seen the fold `without`. Networks that read an encoder start from those that saw far more tags."""

    def train() -> Ranker:
        taught = (each for each in lessons(workshop) if each.is_manual or _fold(each) != without)
        examples = [example for lesson in taught for example in _examples_in(workshop, lesson, compare)]
        start, epochs, regime = untrained(ALONE[False], _NETWORKS, 1), _EPOCHS, _REGIME
        if compare:
            start = with_layout(ranker_alone(workshop, without, None, threads), ALONE[True])
            epochs, regime = _EPOCHS_WITH_ENCODER, _WITH_ENCODER
        return coarse(train_ranker(start, [examples] * _NETWORKS, epochs, 1, threads, lambda networks: None, regime))

    return workshop.kept(f"{ranker_name(compare is not None, True)}.without-{without}", train)


def _examples_in(workshop: Workshop, lesson: Lesson, compare: Compare | None) -> list[Example]:
    """With the candidates that the first network lets through."""

    def study() -> list[Example]:
        first = _first_network(compare is not None)
        found = evidence_in(workshop, lesson, _ENCODED if compare else 1, compare)
        return [example for evidence, pair in found for example in examples_of(evidence, *pair, first.layout, first)]

    name = ranker_name(compare is not None, True)
    return workshop.kept(f"examples.{name}.{lesson.project}.{lesson.language}", study)
