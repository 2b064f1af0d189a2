"""BLEU, chrF and TER from sacrebleu, and METEOR, on text without tags."""

import html
from collections.abc import Sequence
from functools import partial

import numpy as np
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric

from mtrain_markup.evaluation.figure import Figure, ratio
from mtrain_markup.evaluation.meteor import Meteor
from mtrain_markup.markup.segment import Segment
from mtrain_markup.text.languages import rules_of


def plain(segment: Segment) -> str:
    return " ".join(html.unescape(segment.text).split())


class TextMetrics:
    """This scores text, and remembers each segment's counts, since several strategies often give the same text."""

    def __init__(self, language: str | None = None) -> None:
        rules = rules_of(language or "en")
        self._is_unspaced = rules.bleu_tokenizer is not None
        self._bleu = BLEU(tokenize=rules.bleu_tokenizer)
        self._metrics: dict[str, Metric] = {"bleu": self._bleu, "chrf": CHRF(), "ter": TER()}
        self._meteor = Meteor(rules.stemmer)
        self._known: dict[tuple[str, str], dict[str, list[float]]] = {}

    def measure(self, references: Sequence[Segment], hypotheses: Sequence[Segment]) -> dict[str, Figure]:
        rows = [self._count(plain(one), plain(other)) for one, other in zip(references, hypotheses, strict=True)]
        figures = {
            name: Figure(np.array([row[name] for row in rows], dtype=np.float64), partial(_from_counts, metric))
            for name, metric in self._metrics.items()
        }
        figures["meteor"] = ratio([(row["meteor"][0], 1) for row in rows])
        figures["length_ratio"] = ratio([(row["bleu"][0], row["bleu"][1]) for row in rows], scale=1)
        return figures

    def signatures(self) -> dict[str, str]:
        """Return each metric's settings. sacrebleu knows them only after `measure` has run."""
        found = {name: str(metric.get_signature()) for name, metric in self._metrics.items()}
        if self._is_unspaced:
            found["ter"] += f"|pretok:{self._bleu.tokenizer_signature}"
        return found | {"meteor": f"{self._meteor.signature}|tok:{self._bleu.tokenizer_signature}"}

    def _count(self, reference: str, hypothesis: str) -> dict[str, list[float]]:
        texts = reference, hypothesis
        if texts not in self._known:
            tokenized = [self._bleu.tokenizer(text) for text in texts]
            counts = {"meteor": [self._meteor.score(*tokenized)]}
            for name, metric in self._metrics.items():
                wanted, found = tokenized if name == "ter" and self._is_unspaced else texts
                # sacrebleu has no public way to a segment's counts; its own bootstrap uses these methods.
                counts[name] = metric._extract_corpus_statistics([found], [[wanted]])[0]
            self._known[texts] = counts
        return self._known[texts]


def _from_counts(metric: Metric, totals: Sequence[float]) -> float:
    return float(metric._compute_score_from_stats(list(totals)).score)
