"""Telling by their words that two blocks have each other's translations, however alike they are otherwise."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from itertools import chain
from typing import NamedTuple

from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.placement.built_in.dictionary import dictionary_between, stems_in
from mtrain_markup.placement.built_in.languages import language_of

_NEARBY = 8  # blocks
_RARE = 3  # blocks of the translation that have a word


class _PairedWords(NamedTuple):
    """The stems of a source's block, and those that its supposed translation may stand for."""

    block: Slot
    wanted: Set[int]
    given: Set[int]


def crossed_blocks(found: Mapping[Slot, Slot]) -> Iterator[Slot]:
    """`found` has each of the source's blocks with its supposed translation, in order."""
    ours, theirs = ([stems_in(slot.content) for slot in side] for side in (found, found.values()))
    dictionary = dictionary_between(language_of(chain(*ours)), language_of(chain(*theirs)))
    pairs = list(map(_PairedWords, found, map(dictionary.meanings, ours), map(dictionary.sources_of, theirs)))
    lacking = set[int]().union(*(pair.wanted - pair.given for pair in pairs))
    holders = defaultdict[int, list[int]](list)
    for place, pair in enumerate(pairs):
        for stem in pair.given & lacking:
            holders[stem].append(place)
    for place, pair in enumerate(pairs):
        missing = pair.wanted - pair.given
        rivals = {
            at for stem in missing for at in holders[stem] if abs(at - place) <= _NEARBY or len(holders[stem]) <= _RARE
        }
        for rival in map(pairs.__getitem__, rivals):
            if rival.block.kind == pair.block.kind and _are_crossed(pair, rival):
                yield from (pair.block, rival.block)


def _are_crossed(one: _PairedWords, other: _PairedWords) -> bool:
    """Only the words count that tell the two sources apart, and that only one of the translations has."""
    first, second = one.wanted - other.wanted, other.wanted - one.wanted
    in_first, in_second = one.given - other.given, other.given - one.given
    straight = len(first & in_first) + len(second & in_second)
    crossed = len(first & in_second), len(second & in_first)
    # Between unlike blocks, a word or two may be found in the wrong one by chance.
    are_alike = len(first) + len(second) <= len(one.wanted & other.wanted)
    return sum(crossed) > 2 * straight and (are_alike or all(crossed))
