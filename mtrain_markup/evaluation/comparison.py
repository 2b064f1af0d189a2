"""Several strategies' translations of one test set, and their scores side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mtrain_markup.engines.phrase_based.strategies.baselines import Strip
from mtrain_markup.evaluation.figure import rounded
from mtrain_markup.evaluation.scores import METRICS
from mtrain_markup.evaluation.significance import RESAMPLES, Estimate, resample
from mtrain_markup.evaluation.tag_metrics import measure_tags
from mtrain_markup.evaluation.text_metrics import TextMetrics
from mtrain_markup.markup.segment import Segment
from mtrain_markup.progress import SILENT, Progress

# These two count only the segments that a strategy happens to translate exactly, so they compare nothing.
_INCOMPARABLE = ("tag_accuracy", "average_distance")
COMPARED = {name: metric for name, metric in METRICS.items() if name not in _INCOMPARABLE}


@dataclass(frozen=True)
class Comparison:
    sources: Sequence[Segment]
    references: Sequence[Segment]
    outputs: Mapping[str, Sequence[Segment]]

    @property
    def tagged_outputs(self) -> dict[str, Sequence[Segment]]:
        """Return the outputs of the strategies that try to deliver tags."""
        return {strategy: output for strategy, output in self.outputs.items() if strategy != Strip.name}


def score_strategies(comparison: Comparison, language: str, seed: int, progress: Progress = SILENT) -> dict[str, Any]:
    """Return each strategy's figures, with their 95% intervals and their p-values against each other strategy."""
    text_metrics = TextMetrics(language)
    estimates: dict[str, dict[str, Estimate]] = {}
    with progress.step("Scoring", len(comparison.outputs)) as advance:
        for strategy, output in comparison.outputs.items():
            figures = text_metrics.measure(comparison.references, output)
            figures |= measure_tags(comparison.sources, comparison.references, output)
            estimates[strategy] = resample({name: figures[name] for name in COMPARED}, seed)
            advance(1)
    strategies = {
        strategy: {
            **{name: rounded(own[name].value) if name in own else None for name in COMPARED},
            "intervals": {name: list(map(rounded, estimate.interval())) for name, estimate in own.items()},
            "p_values": {
                name: {
                    rival: rounded(estimate.p_value(theirs[name]))
                    for rival, theirs in estimates.items()
                    if rival != strategy and name in theirs
                }
                for name, estimate in own.items()
            },
        }
        for strategy, own in estimates.items()
    }
    return {"signatures": text_metrics.signatures(), "resamples": RESAMPLES, "strategies": strategies}
