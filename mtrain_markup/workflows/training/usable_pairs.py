"""Which pairs of a corpus are fit to train on."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mtrain_markup.engines.phrase_based.engine_folder import EngineOptions
from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.errors import InputError
from mtrain_markup.markup.dividing import value_tags
from mtrain_markup.markup.editing import of_tag, with_values
from mtrain_markup.markup.limits import check_limits
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.parallel import batched_map
from mtrain_markup.placement.pair_parts import PairParts
from mtrain_markup.text.tokenizing import Tokenizer

logger = logging.getLogger(__name__)

LARGEST_LENGTH_RATIO = 9

_BATCH = 500

Words = tuple[str, str]


def reason_to_drop(source_tokens: int, target_tokens: int, options: EngineOptions) -> str | None:
    """Say why a pair of these lengths is dropped, or return None if it is kept."""
    shorter, longer = sorted((source_tokens, target_tokens))
    if not shorter:
        return "an empty side"
    if shorter < options.min_tokens:
        return f"fewer than {options.min_tokens} tokens"
    if longer > options.max_tokens:
        return f"more than {options.max_tokens} tokens"
    if longer > LARGEST_LENGTH_RATIO * shorter:
        return f"one side over {LARGEST_LENGTH_RATIO} times as long as the other"
    return None


def with_equal_tags(pair: Pair) -> Pair:
    """Strip a pair's tags if one side has more, since such a pair would teach an engine to lose masks."""
    source, target = pair
    return pair if len(source.tags) == len(target.tags) else (source.without_tags(), target.without_tags())


class _Dropped(NamedTuple):
    reason: str
    error: str = ""


def clean(
    pairs: Iterable[Pair], options: EngineOptions, strategy: Strategy, dropped: Counter[str], threads: int = 1
) -> Iterator[Words]:
    """Yield the words of each usable pair, not yet cased, joined by spaces. The others are counted in `dropped`."""
    protection = Protection(options.patterns, options.copy_elements)
    source_tokenizer = Tokenizer(options.source_language, protection)
    target_tokenizer = Tokenizer(options.target_language, protection)

    def words_of(source_part: Segment, target_part: Segment) -> Words | _Dropped:
        source_part, target_part = with_equal_tags((_with_stand_ins(source_part), _with_stand_ins(target_part)))
        source, target = source_tokenizer.tokenize(source_part), target_tokenizer.tokenize(target_part)
        if reason := reason_to_drop(len(source.tokens), len(target.tokens), options):
            return _Dropped(reason)
        source_words, target_words = (strategy.request_for(side).request.words for side in (source, target))
        return " ".join(source_words), " ".join(target_words)

    def usable_parts(pair: Pair) -> list[Words] | _Dropped:
        """Divide a pair at its boundaries and ICU branches, so that an engine learns from what it will later see."""
        refusal = "a side past the limits"
        try:
            for segment in pair:
                check_limits(segment)
            refusal = "a pattern that timed out"
            source, target = map(protection.protect, pair)
            outcomes = [words_of(*part) for part in PairParts(source, target, is_for_training=True).pairs]
        except InputError as error:
            return _Dropped(refusal, str(error))
        faults = [outcome for outcome in outcomes if isinstance(outcome, _Dropped)]
        return [outcome for outcome in outcomes if not isinstance(outcome, _Dropped)] or faults[0]

    for number, outcome in enumerate(batched_map(usable_parts, pairs, threads, _BATCH), 1):
        if isinstance(outcome, _Dropped):
            if outcome.error and not dropped[outcome.reason]:
                logger.warning("Dropping pair %d, and any other like it: %s.", number, outcome.error.rstrip("."))
            dropped[outcome.reason] += 1
        else:
            yield from outcome


def _with_stand_ins(segment: Segment) -> Segment:
    return with_values(segment, [(of_tag(segment, index), "{}") for index in value_tags(segment)]).segment
