"""How likely each proposed tag is to stand where a translator would put it.

A logistic regression over a few features. Saved weights depend on their order.
A new feature goes last, where older weights leave it out.
"""

import math
from collections.abc import Sequence
from operator import mul

import numpy as np
from numpy.typing import NDArray

from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Proposal, Proposals
from mtrain_markup.placement.evidence import Evidence, enclosed_text
from mtrain_markup.placement.projection.word_links import is_inside_word, is_vacant
from mtrain_markup.text.tokens import Tokenized

Weights = Sequence[float]
Features = list[float]

# For the unsupervised methods, on text that no model has seen tagged. `python -m benchmarks.calibration` fits them.
UNSUPERVISED_WEIGHTS: Weights = (
    4.4, 0.0, 2.63, 0.02, 2.16, -0.16, -1.4, -0.69, 1.96, -1.17, 1.24, -0.79, -2.29, -1.51, 0.07, -1.17, -0.44,
)  # fmt: skip

_PRIOR_STRENGTH = 4.0


def rate(evidence: Evidence, proposals: Proposals, weights: Weights) -> Proposals:
    """The proposals, each with its probability of being right."""
    features = features_of(evidence, proposals)
    return {tag: Proposal(proposals[tag].offset, probability(row, weights)) for tag, row in features.items()}


def probability(features: Features, weights: Weights) -> float:
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, sum(map(mul, features, weights))))))


def fit(
    features: Sequence[Features], outcomes: Sequence[bool], prior: Weights, strength: float = _PRIOR_STRENGTH
) -> Weights:
    """The likeliest weights, by Newton's method. With few outcomes they stay near the prior ones."""
    if not features:
        return tuple(prior)
    rows, truth, start = np.array(features), np.array(outcomes, float), np.zeros(len(features[0]))
    start[: len(prior)] = prior

    def loss(weights: NDArray[np.float64]) -> float:
        scores = rows @ weights
        return float((np.logaddexp(0, scores) - truth * scores).sum() + strength / 2 * ((weights - start) ** 2).sum())

    weights = start.copy()
    for _ in range(30):
        predicted = (1 + np.tanh(rows @ weights / 2)) / 2
        slope = rows.T @ (predicted - truth) + strength * (weights - start)
        curvature = (rows.T * (predicted * (1 - predicted))) @ rows + strength * np.eye(len(start))
        step = np.linalg.solve(curvature, slope)
        weights = min((weights - share * step for share in (1, 0.3, 0.1, 0)), key=loss)
    return tuple(round(float(weight), 4) for weight in weights)


def features_of(evidence: Evidence, proposals: Proposals) -> dict[int, Features]:
    """By tag, for the elements whose tags all have a proposal."""
    bitext = evidence.bitext
    features: dict[int, Features] = {}
    unknown = [_unknown_share(stems) for _, stems in evidence.frequencies]
    for element in bitext.tree.descendants():
        if all(tag in proposals for tag in element.tags):
            features |= _element_features(evidence, element, proposals, unknown)
    return features


def _unknown_share(frequencies: bytes) -> float:
    """The share of a side's stems that neither the lexicon nor the rest of the job has."""
    seen = memoryview(frequencies).cast("f").tolist()
    return seen.count(1) / max(len(seen), 1)


def _element_features(
    evidence: Evidence, element: Element, proposals: Proposals, unknown: Features
) -> dict[int, Features]:
    source, target = evidence.bitext.source, evidence.bitext.target
    content, text = evidence.bitext.content(element), source.segment.text
    gaps = [target.tokens_before(proposals[tag].offset) for tag in element.tags]
    is_pair = len(gaps) == 2 and bool(content)
    own_gaps = [source.tokens_before(source.segment.tags[tag].offset) for tag in element.tags]
    inside = (content.start, content.stop) if is_pair else (0, own_gaps[0])
    support = evidence.compiled.support(inside, (gaps[0], gaps[-1]), is_pair)
    wanted = enclosed_text(source.segment, element) if is_pair else ""
    found = target.segment.text[proposals[element.tags[0]].offset : proposals[element.tags[-1]].offset]
    stretch = len(target.segment.text) / len(text)
    reached = [there for here, there in evidence.bitext.links if inside[0] <= here < inside[1]]
    by_links = (min(reached), max(reached) + 1) if reached and is_pair else (-1, -1)  # as min-max would place it
    unlinked = len(set(range(gaps[0], gaps[-1])).difference(reached)) if is_pair else 0
    odds = [_log_odds(proposals[tag].confidence) for tag in element.tags]
    # Most tags are all but certain, and only the last digits tell the safe ones from the rest.
    fine_odds = [_log_odds(proposals[tag].confidence, 1e-6) / 3 for tag in element.tags]
    features = {}
    for edge, tag in enumerate(element.tags):
        gap, own_gap, offset = gaps[edge], own_gaps[edge], source.segment.tags[tag].offset
        confidence = proposals[tag].confidence
        at_edge = (own_gap, gap) in ((0, 0), (len(source.tokens), len(target.tokens)))
        features[tag] = [
            1.0,
            odds[edge],
            support[edge],
            support[1 - edge],
            float(is_pair and wanted == found),
            float(is_pair and wanted != found and wanted in target.segment.text),
            abs(math.log((len(found) + 3) / (len(wanted) * stretch + 3))) if is_pair else 0.0,
            math.log1p(len(content)) / 2,
            float(at_edge),
            float(not is_pair),
            float(not is_pair and is_vacant(target, gap)),
            float(is_pair and is_vacant(target, gap) and not is_vacant(source, own_gap)),
            float(is_pair and (text[offset - edge : offset - edge + 1]).isspace()),
            float(is_inside_word(target, gap)),
            float(_surroundings(source, own_gap) == _surroundings(target, gap)),
            float(_is_spaced(source, own_gap) != _is_spaced(target, gap)),
            evidence.compiled.link(own_gap - 1 + edge, gap - 1 + edge),  # between the words just outside
            confidence or 0.0,
            proposals[element.tags[-1 - edge]].confidence or 0.0,
            (confidence or 0.0) * min(len(content), 12) / 12,
            float(gap == by_links[edge]),
            float(gaps[-1 - edge] == by_links[1 - edge]),
            math.log1p(unlinked),
            odds[edge] * (not is_pair) / 3,
            *unknown,
            fine_odds[edge],
            fine_odds[-1 - edge],
            fine_odds[edge] * (not is_pair),
        ]
    return features


def _log_odds(confidence: float | None, least: float = 1e-4) -> float:
    return 0.0 if confidence is None else math.log((confidence + least) / (1 - confidence + least))


def _is_spaced(text: Tokenized, gap: int) -> bool:
    return not 0 < gap < len(text.tokens) or text.tokens[gap - 1].end < text.tokens[gap].start


def _surroundings(text: Tokenized, gap: int) -> list[bool]:
    """Whether a word, rather than punctuation, stands on each side."""
    return [0 <= index < len(text.tokens) and text.tokens[index].form[0].isalnum() for index in (gap - 1, gap)]
