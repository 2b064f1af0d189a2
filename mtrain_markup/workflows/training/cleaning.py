"""Which pairs of a corpus are fit to train on."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mtrain_markup.engines.phrase_based.engine_folder import EngineOptions
from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.errors import InputError
from mtrain_markup.markup.limits import check_limits
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.segment import Pair
from mtrain_markup.parallel import batched_map
from mtrain_markup.text.tokenizing import Tokenizer

logger = logging.getLogger(__name__)

LARGEST_LENGTH_RATIO = 9

_BATCH = 500


def fault(source_tokens: int, target_tokens: int, options: EngineOptions) -> str | None:
    """Why a pair of these lengths is dropped, if it is."""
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
    """The pair, without its tags if one side has more: it would teach an engine to lose masks."""
    source, target = pair
    return pair if len(source.tags) == len(target.tags) else (source.without_tags(), target.without_tags())


class _Dropped(NamedTuple):
    reason: str
    error: str = ""


def clean(
    pairs: Iterable[Pair], options: EngineOptions, strategy: Strategy, dropped: Counter[str], threads: int = 1
) -> Iterator[tuple[str, str]]:
    """The words of each usable pair, not yet cased, joined by spaces. The others are counted in `dropped`."""
    protection = Protection(options.patterns, options.copy_elements)
    source_tokenizer = Tokenizer(options.source_language, protection)
    target_tokenizer = Tokenizer(options.target_language, protection)

    def words_of(pair: Pair) -> tuple[str, str] | _Dropped:
        refusal = "a side past the limits"
        try:
            for segment in pair:
                check_limits(segment)
            refusal = "a pattern that timed out"
            source_segment, target_segment = with_equal_tags(pair)
            source, target = source_tokenizer.tokenize(source_segment), target_tokenizer.tokenize(target_segment)
        except InputError as error:
            return _Dropped(refusal, str(error))
        if reason := fault(len(source.tokens), len(target.tokens), options):
            return _Dropped(reason)
        return " ".join(strategy.request_for(source).request.words), " ".join(
            strategy.request_for(target).request.words
        )

    for number, outcome in enumerate(batched_map(words_of, pairs, threads, _BATCH), 1):
        if isinstance(outcome, _Dropped):
            if outcome.error and not dropped[outcome.reason]:
                logger.warning("Dropping pair %d, and any other like it: %s.", number, outcome.error.rstrip("."))
            dropped[outcome.reason] += 1
        else:
            yield outcome
