"""Which block of a page's translation belongs to which of the source. They have no keys, only an order."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.markup.checking.placeholders import EMBEDDED

Drafts = Callable[[Sequence[Slot]], Sequence[str]]  # a machine translation of each

_MOST_COMPARISONS = 2_000_000
_DRIFT = 20  # blocks by which the two may part, beyond the difference in their number
_UNPAIRED = 3.5  # what it costs to leave a block alone; a pair costs less the more alike its blocks are
_SHORT = 20  # characters, below which lengths say little
_SURE = 0.6  # of their spelling, which two blocks share
_MOST_NEIGHBOURS = 8
_LANDMARK = re.compile(EMBEDDED.pattern + r"|`[^`]+`|<[a-z][^<>]*>|\]\([^()]+\)|\d+|\*\*|[?:!]$|\b\w+[A-Z_]\w*")
_TAG = re.compile(r"</?[a-z][^<>]*>|\]\([^()]+\)")
_FOUR_LETTERS = re.compile(r"(?=(\w{4}))")


def are_comparable(ours: Sequence[Slot], theirs: Sequence[Slot]) -> bool:
    """Whether the blocks can be paired in a time that anyone would wait."""
    return len(ours) * (abs(len(ours) - len(theirs)) + 2 * _DRIFT) <= _MOST_COMPARISONS


class Likeness:
    """How well the blocks of a page and those of its translation suit each other."""

    def __init__(self, ours: Sequence[Slot], theirs: Sequence[Slot]) -> None:
        # A translation that waits for its tags has none, so they count as landmarks alone.
        texts = {slot: _TAG.sub("", slot.content) for slot in (*ours, *theirs)}
        self._lengths = {slot: len(text) for slot, text in texts.items()}
        self.spellings = {slot: _spelling(text) for slot, text in texts.items()}
        self.landmarks = {slot: set(_LANDMARK.findall(slot.content)) for slot in texts}
        means = [(1 + sum(map(self._lengths.__getitem__, side))) / len(side) for side in (ours, theirs)]
        self._expansion = means[1] / means[0]

    def cost(self, one: Slot, other: Slot) -> float:
        """The cost of pairing a block of the source with one of the target, by markup, length and spelling."""
        ours, theirs = self.landmarks[one], self.landmarks[other]
        unshared = len(ours ^ theirs) / (len(ours | theirs) + 1)
        lengths = abs(math.log((self._lengths[other] + _SHORT) / (self._lengths[one] * self._expansion + _SHORT)))
        return 2 * unshared + min(2.0, 2 * lengths) + 3 * (1 - _shared(self.spellings[one], self.spellings[other])) - 1

    def keep_common_landmarks(self, ours: Sequence[Slot], theirs: Sequence[Slot]) -> None:
        """Forget the landmarks that only one file has, since they speak for no block of the other."""
        own, other = ({each for slot in side for each in self.landmarks[slot]} for side in (ours, theirs))
        common = own & other
        self.landmarks = {slot: landmarks & common for slot, landmarks in self.landmarks.items()}

    def are_spelled_alike(self, one: Slot, other: Slot) -> bool:
        return _shared(self.spellings[one], self.spellings[other]) >= _SURE


def matched(
    ours: Sequence[Slot], theirs: Sequence[Slot], drafts: Drafts | None = None, likeness: Likeness | None = None
) -> dict[Slot, Slot]:
    """The likeliest pairs that keep the order. Where it is unclear which paragraph is new, the `drafts` decide.

    A `likeness` that is given learns the drafts.
    """
    likeness = likeness or Likeness(ours, theirs)
    found = _cheapest(ours, theirs, likeness)
    doubtful = list(dict.fromkeys(_doubtful(ours, found, likeness))) if drafts else []
    if not (drafts and doubtful):
        return found
    likeness.spellings |= {
        slot: _spelling(_TAG.sub("", draft)) for slot, draft in zip(doubtful, drafts(doubtful), strict=True)
    }
    return _cheapest(ours, theirs, likeness)


def _spelling(text: str) -> set[str]:
    return set(_FOUR_LETTERS.findall(text.lower()))


def _shared(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def _doubtful(ours: Sequence[Slot], found: Mapping[Slot, Slot], likeness: Likeness) -> Iterator[Slot]:
    """The blocks that could as well be the ones without a counterpart, and those."""
    for index, alone in enumerate(ours):
        if alone in found:
            continue
        before, after = ours[max(0, index - _MOST_NEIGHBOURS) : index], ours[index + 1 : index + 1 + _MOST_NEIGHBOURS]
        for neighbours in (reversed(before), after):
            for slot in filter(found.__contains__, neighbours):
                if slot.kind != alone.kind or likeness.are_spelled_alike(slot, found[slot]):
                    break
                yield from (alone, slot)


def _cheapest(ours: Sequence[Slot], theirs: Sequence[Slot], likeness: Likeness) -> dict[Slot, Slot]:
    """The cheapest way through both lists, by dynamic programming along their diagonal."""
    surplus = len(theirs) - len(ours)
    best = {(0, 0): (0.0, 0, 0)}  # for so many blocks of each: the cost, and the state before
    for i in range(len(ours) + 1):
        for j in range(max(0, i + min(0, surplus) - _DRIFT), min(len(theirs), i + max(0, surplus) + _DRIFT) + 1):
            ways = [(best[state][0] + _UNPAIRED, *state) for state in ((i - 1, j), (i, j - 1)) if state in best]
            if (i - 1, j - 1) in best and ours[i - 1].kind == theirs[j - 1].kind:
                ways.append((best[i - 1, j - 1][0] + likeness.cost(ours[i - 1], theirs[j - 1]), i - 1, j - 1))
            if ways:
                best[i, j] = min(ways)
    found, i, j = {}, len(ours), len(theirs)
    while i or j:
        _, earlier_i, earlier_j = best[i, j]
        if earlier_i < i and earlier_j < j:
            found[ours[earlier_i]] = theirs[earlier_j]
        i, j = earlier_i, earlier_j
    return found
