"""Which blocks of a page may be paired wrongly, because its translator has moved, added or left out some."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.formats.monolingual.matching import Likeness

# In the units of Likeness.cost.
_CLEARLY_BETTER = 0.8  # by so much, another order must beat the page's own to cast doubt on it
_CLEARLY_WORSE = 1.0  # by so much, another place for a gap must lose to be ruled out
_NEARBY = 8  # blocks
_RARE = 3  # blocks of the translation that have a landmark


def unsure_blocks(
    ours: Sequence[Slot], theirs: Sequence[Slot], found: Mapping[Slot, Slot], likeness: Likeness | None = None
) -> set[Slot]:
    """The source's blocks whose translation may be another block than `found` says."""
    likeness, origins = likeness or Likeness(ours, theirs), {other: one for one, other in found.items()}
    likeness.keep_common_landmarks(ours, theirs)
    unsure = set(_reordered(ours, theirs, found, likeness))
    unsure.update(_beside_gaps(ours, found, likeness.cost))
    unsure.update(origins[each] for each in _beside_gaps(theirs, origins, lambda a, b: likeness.cost(b, a)))
    if len(found) > 1:
        from mtrain_markup.formats.monolingual.crossed_words import crossed_blocks  # slow to import

        unsure.update(crossed_blocks({one: found[one] for one in ours if one in found}))
    spare_kinds = {slot.kind for slot in theirs if slot not in origins}
    return unsure | {slot for slot in ours if slot not in found and slot.kind in spare_kinds}


def swapped_blocks(found: Mapping[Slot, Slot]) -> set[Slot]:
    """Those of these source blocks that seem to have each other's translations."""
    misfits = {one for one, other in found.items() if one.kind != other.kind}
    kinds = {(one.kind, found[one].kind) for one in misfits}
    traded = {one for one in misfits if (found[one].kind, one.kind) in kinds}
    return traded | unsure_blocks(list(found), list(found.values()), found)


def _reordered(
    ours: Sequence[Slot], theirs: Sequence[Slot], found: Mapping[Slot, Slot], likeness: Likeness
) -> Iterator[Slot]:
    """The blocks that would do better to trade their translations, and those between them that nothing ties down."""
    origins = {other: one for one, other in found.items()}
    places = {slot: place for side in (ours, theirs) for place, slot in enumerate(side)}
    holders = _holders(ours, likeness), _holders(theirs, likeness)
    reach = [0] * len(ours)  # for each block, the end of the farthest disorder that starts there
    for one, own in found.items():
        nearby = theirs[max(0, places[own] - _NEARBY) : places[own] + _NEARBY + 1]
        rare = (holders[1][each] for each in likeness.landmarks[one] if len(holders[1][each]) <= _RARE)
        cost = likeness.cost(one, own)
        for rival in set(nearby).union(*rare):
            if rival.kind != one.kind or (gain := cost - likeness.cost(one, rival)) <= 0:
                continue
            other = origins.get(rival)
            if other:
                gain += likeness.cost(other, rival) - likeness.cost(other, own)
            if gain >= _CLEARLY_BETTER:
                yield from (one, other or one)
                first, last = sorted((places[one], places[other or one]))
                reach[first] = max(reach[first], last)
    end = 0
    for place, one in enumerate(ours):
        if place < end and one in found and not _is_tied(one, found[one], likeness, holders):
            yield one
        end = max(end, reach[place])


def _holders(slots: Iterable[Slot], likeness: Likeness) -> defaultdict[str, list[Slot]]:
    """The blocks that have each landmark."""
    holders = defaultdict(list)
    for slot in slots:
        for landmark in likeness.landmarks[slot]:
            holders[landmark].append(slot)
    return holders


def _is_tied(one: Slot, other: Slot, likeness: Likeness, holders: Sequence[Mapping[str, list[Slot]]]) -> bool:
    """Whether two blocks share most of their spelling, or a landmark that no other block has."""
    shared = likeness.landmarks[one] & likeness.landmarks[other]
    return likeness.are_spelled_alike(one, other) or any(
        all(len(side[landmark]) == 1 for side in holders) for landmark in shared
    )


def _beside_gaps(
    slots: Sequence[Slot], partners: Mapping[Slot, Slot], cost: Callable[[Slot, Slot], float]
) -> Iterator[Slot]:
    """The paired blocks of one file that could about as well hand their partners on to a block that has none."""
    for place, alone in enumerate(slots):
        if alone in partners:
            continue
        for neighbours in (slots[max(0, place - _NEARBY) : place][::-1], slots[place + 1 : place + 1 + _NEARBY]):
            taker, loss, shifted = alone, 0.0, []
            for slot in filter(partners.__contains__, neighbours):
                if slot.kind != alone.kind:
                    break
                loss += cost(taker, partners[slot]) - cost(slot, partners[slot])
                taker = slot
                shifted.append(slot)
                if loss < _CLEARLY_WORSE:
                    yield from shifted
