"""The strategies, by name."""

from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.engines.phrase_based.strategies.baselines import PassThrough, Strip
from mtrain_markup.engines.phrase_based.strategies.learned import LearnedReinsertion
from mtrain_markup.engines.phrase_based.strategies.masking import AlignmentMasking, IdentityMasking
from mtrain_markup.engines.phrase_based.strategies.reinsertion import (
    AlignmentReinsertion,
    HybridReinsertion,
    SegmentationReinsertion,
)
from mtrain_markup.errors import InputError

STRATEGIES: dict[str, type[Strategy]] = {
    strategy.name: strategy
    for strategy in (
        Strip,
        PassThrough,
        IdentityMasking,
        AlignmentMasking,
        SegmentationReinsertion,
        AlignmentReinsertion,
        HybridReinsertion,
        LearnedReinsertion,
    )
}
DEFAULT_STRATEGY = LearnedReinsertion.name
PLAIN_STRATEGY = HybridReinsertion.name  # the best one that needs nothing but a decoder


def strategy_named(name: str) -> type[Strategy]:
    if name not in STRATEGIES:
        raise InputError(f"There is no strategy '{name}'. Choose one of: {', '.join(STRATEGIES)}.")
    return STRATEGIES[name]
