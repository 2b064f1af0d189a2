"""Every figure for one translation of a test set."""

import logging
from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple

import regex

from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.figure import Figure, rounded
from mtrain_markup.evaluation.tag_metrics import measure_tags
from mtrain_markup.evaluation.text_metrics import TextMetrics
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment
from mtrain_markup.scripts import UNSPACED_LETTER

logger = logging.getLogger(__name__)


class Metric(NamedTuple):
    title: str
    better: Literal["higher", "lower"] | None
    decimals: int = 1

    def format(self, value: float | None) -> str:
        return "n/a" if value is None else f"{value:.{self.decimals}f}"


METRICS = {
    "bleu": Metric("BLEU", "higher"),
    "chrf": Metric("chrF", "higher"),
    "ter": Metric("TER", "lower"),
    "meteor": Metric("METEOR", "higher"),
    "length_ratio": Metric("length ratio", None, 3),
    "tags_kept": Metric("tags kept %", "higher"),
    "well_formed": Metric("well-formed %", "higher"),
    "span_match": Metric("span match %", "higher"),
    "reachable_span_match": Metric("reachable span match %", "higher"),
    "stray_spaces": Metric("stray spaces %", "lower"),
    "tag_accuracy": Metric("tag accuracy %", "higher"),
    "average_distance": Metric("average distance", "lower", 2),
}


def score(
    sources: Sequence[str | Segment],
    references: Sequence[str | Segment] | None,
    hypotheses: Sequence[str | Segment],
    language: str | None = None,
    syntaxes: Collection[str] = (),
) -> dict[str, Any]:
    """Score tagged text, as `mtrain-markup evaluate --json` does. `language` is the target's.

    The result has a number under each name in METRICS, or None where there is nothing to count.
    """
    given = {"sources": sources, "references": references, "hypotheses": hypotheses}
    sizes = {name: len(segments) for name, segments in given.items() if segments is not None}
    if len(set(sizes.values())) > 1:
        counts = ", ".join(f"{size} {name}" for name, size in sizes.items())
        raise InputError(f"There are {counts}, but each segment needs one of each.")
    if not sources:
        raise InputError("There are no segments to score.")
    originals, found = _parsed(sources, syntaxes), _parsed(hypotheses, syntaxes)
    wanted = _parsed(references, syntaxes) if references else None
    figures: dict[str, Figure] = measure_tags(originals, wanted, found)
    signatures = {}
    if wanted:
        if language is None and _is_mostly_unspaced(wanted):
            logger.warning("The reference has no spaces between words. Name its language for BLEU, TER and METEOR.")
        text_metrics = TextMetrics(language)
        figures |= text_metrics.measure(wanted, found)
        signatures = text_metrics.signatures()
    tagged = [index for index, source in enumerate(originals) if source.tags]
    return {name: rounded(figures[name].value) if name in figures else None for name in METRICS} | {
        "segments": len(originals),
        "tagged_segments": len(tagged),
        "same_text_segments": sum(wanted[index].text == found[index].text for index in tagged) if wanted else 0,
        "signatures": signatures,
    }


def _parsed(segments: Sequence[str | Segment], syntaxes: Collection[str]) -> list[Segment]:
    return [parse(segment, syntaxes) if isinstance(segment, str) else segment for segment in segments]


def _is_mostly_unspaced(segments: Sequence[Segment]) -> bool:
    text = "".join(segment.text for segment in segments[:1000])
    return 3 * len(regex.findall(UNSPACED_LETTER, text)) > len(text)
