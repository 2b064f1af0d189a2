"""Merging the links of two directional models."""

from collections.abc import Iterable

from mtrain_markup import _native
from mtrain_markup.alignment.links import Link


def grow_diag_final_and(forward: Iterable[Link], reverse: Iterable[Link]) -> tuple[Link, ...]:
    """Merge two directions by the heuristic of Koehn et al. (2005), and decide ties as atools does."""
    return tuple(_native.grow_diag_final_and(list(forward), list(reverse)))
