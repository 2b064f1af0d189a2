"""Fitting each method's confidences on pairs that the model has not learned from."""

from collections import Counter
from collections.abc import Sequence

from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.spacing import space_tags
from mtrain_markup.placement import confidence
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.finishing.nesting import arrange
from mtrain_markup.placement.learned.method import LearnedPlacement
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.methods import SEQ2SEQ, UNSUPERVISED, Method
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.placement.projection.method import Projection
from mtrain_markup.progress import Progress

_TRUSTS, _NEGLIGIBLE_LOSS = (0.3, 0.6, 0.9), 0.004
_BLOCKS = 20
_MOST_HELD_OUT, _MOST_FOR_SEQ2SEQ = 1500, 400  # the Transformer takes far longer over each


def hold_out(numbers: list[int], method: str) -> list[int]:
    """Choose the pairs to calibrate on, in blocks. Neighbours share terms, and would make the model look too sure."""
    stride = len(numbers) // _BLOCKS
    if method == SEQ2SEQ and stride < 7:  # it never learns from these, and so few cannot be spared
        return []
    size = min(max(stride // 7, 1), (_MOST_FOR_SEQ2SEQ if method == SEQ2SEQ else _MOST_HELD_OUT) // _BLOCKS)
    return [number for index, number in enumerate(numbers) if stride and index % stride < size]


def needed_trust(ranker: Ranker, has_own_shortlist: bool, trials: Sequence[tuple[Evidence, Segment]]) -> float:
    """Find the least weight for the corpus's own ranker that does about as well as any.

    The built-in ranker is the better guide on other kinds of text. The weight comes out high where the
    corpus's translators follow conventions of their own.
    """
    right = {}
    for trust in _TRUSTS:
        method = LearnedPlacement(ranker, trust, has_own_shortlist)
        outcomes = [is_right for trial in trials for _, is_right in try_method(method, *trial)]
        right[trust] = sum(outcomes) / max(len(outcomes), 1)
    return min(trust for trust in _TRUSTS if right[trust] >= max(right.values()) - _NEGLIGIBLE_LOSS)


def calibrate(
    model: PlacementModel, own: Method, trials: Sequence[tuple[Evidence, Segment]], progress: Progress
) -> dict[str, confidence.Weights]:
    """Fit the confidences of the model's own method and the unsupervised ones. A trial is evidence and reference."""
    methods: dict[str, Method] = {name: Projection(name) for name in UNSUPERVISED}
    methods[own.name] = own
    results: dict[str, list[tuple[confidence.Features, bool]]] = {name: [] for name in methods}
    with progress.step("Calibrating confidences", len(trials)) as advance:
        for evidence, reference in trials:
            for name, method in methods.items():
                results[name] += try_method(method, evidence, reference)
            advance(1)
    return {
        name: confidence.fit(
            [row for row, _ in found], [right for _, right in found], model.weights_for(name, model.has_encoder)
        )
        for name, found in results.items()
    }


def try_method(method: Method, evidence: Evidence, reference: Segment) -> list[tuple[confidence.Features, bool]]:
    """Return the features of each tag that the reference has too, and whether the tag lands where it is there."""
    bitext, tags = evidence.bitext, evidence.bitext.source.segment.tags
    proposals = method.propose(evidence)
    features = confidence.features_of(evidence, proposals)
    positions = arrange(bitext, proposals)
    _, offsets = space_tags(
        bitext.source, bitext.target, [(position.tag, position.offset) for position in positions], True
    )
    places = {(tag.markup, tag.offset) for tag in reference.tags}
    ours, theirs = (Counter(tag.markup for tag in side) for side in (tags, reference.tags))
    return [
        (features[position.tag], (markup, offset) in places)
        for position, offset in zip(positions, offsets, strict=True)
        if position.tag in features and ours[markup := tags[position.tag].markup] == theirs[markup]
    ]
