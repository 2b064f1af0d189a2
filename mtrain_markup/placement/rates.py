"""How often a rule or an engine puts a tag where a translator did. Each such tag gets that as its confidence.

`python -m benchmarks.values` measures them.
"""

from typing import NamedTuple

# Values that fill the gaps or the empty quotation marks of a given translation.
ONLY_GAP = 0.997
GAPS_CONFIRMED = 0.992  # The method is sure of the same places.
GAPS_IN_ORDER = 0.95
GAPS_DISPUTED = 0.7  # The method prefers another order, but not surely, so the source's stays.

# A pair around a symbol or a placeholder, of which both texts have one or equally many.
ONLY_SYMBOL = 0.996
SYMBOLS_IN_ORDER = 0.99

BOUNDARY_AT_EDGE = 0.999
MOVED_FOR_BOUNDARY = 0.3
ENCLOSURE = 0.99  # A pair fills or holds a quotation or a bracket, which the decoder has kept together.

# A tag that encloses nothing, under a strategy that does not rate its proposals.
POINT_AT_SAME_EDGE = 0.99
POINT = 0.7

# A tag or a mask that an outside engine has placed itself.
ENGINES_TAG = 0.98
# A value that the engine has lost, and a positional argument that had to give up the place that the engine chose.
PUT_BACK = 0.8
SWAPPED_BACK = 0.1


class ValueRates(NamedTuple):
    """For a value that an engine has placed like a word: with no word beside it, with one after it only, or else."""

    alone: float
    leading: float
    among_words: float


# A phrase-based engine often leaves a value in front, where the target language wants the verb there.
PHRASE_BASED_VALUES = ValueRates(0.993, 0.8, 0.9)
OUTSIDE_VALUES = ValueRates(0.993, 0.96, 0.95)
