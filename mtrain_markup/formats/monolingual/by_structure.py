"""Pairing the blocks of a page with those of its translation, which have no keys."""

import logging
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from mtrain_markup.errors import InputError
from mtrain_markup.formats.monolingual.layout import Counterparts, Layout, Slot, respelled
from mtrain_markup.formats.text_file import Edit, TextFile

logger = logging.getLogger(__name__)

_MOST_COMPARISONS = 2_000_000
_DRIFT = 20  # blocks by which the two may part, beyond the difference in their number
_UNPAIRED = 2.5  # what it costs to leave a block alone; a pair costs less the more alike its blocks are
_SHORT = 20  # characters, below which lengths say little
_LANDMARK = re.compile(r"`[^`]+`|<[a-z][^<>]*>|\]\([^()]+\)|\d+|\*\*|[?:!]$|\b\w+[A-Z_]\w*")
_TOKEN = re.compile(r"\w+|\S")
_LANGUAGE = re.compile(r"""\s(?:xml:)?lang=\S*?(?=[\s>])""")
_MOST_LINES_NAMED = 10


class ByStructure:
    def __init__(self, source: Layout, target: Layout | None, is_update: bool) -> None:
        self._source, self._target, self._is_update = source, target, is_update
        found = _counterparts(source, target) if target else {}
        self.pairs: Sequence[Counterparts] = [
            Counterparts(f"{number} ({slot.kind})", slot, found.get(slot), slot)
            for number, slot in enumerate(source.slots, 1)
        ]

    def edits(self, texts: Mapping[Counterparts, str], source_edits: Sequence[Edit]) -> list[Edit]:
        if not self._target:
            return [*source_edits, *(edit for pair, text in texts.items() for edit in respelled(pair.source, text))]
        edits = [edit for pair, text in texts.items() if pair.target for edit in respelled(pair.target, text)]
        return [*edits, *self._insertions(self._target, texts, source_edits)] if self._is_update else edits

    def _insertions(
        self, target: Layout, texts: Mapping[Counterparts, str], source_edits: Sequence[Edit]
    ) -> Iterator[Edit]:
        """Between two translated blocks, all that the source has there takes the place of what the target has."""
        file = self._source.file
        paired = [number for number, pair in enumerate(self.pairs) if pair.target]
        for before, after in pairwise([-1, *paired, len(self.pairs)]):
            new = self.pairs[before + 1 : after]
            if not any(pair in texts for pair in new):
                continue
            edges = [self.pairs[index] if 0 <= index < len(self.pairs) else None for index in (before, after)]
            start, end = _between(file, *(pair.source if pair else None for pair in edges))
            gap = _between(target.file, *(pair.target if pair else None for pair in edges))
            if not _is_contained(target.file.text[gap[0] : gap[1]], file.text[start:end]):
                line = file.line_at(new[0].source.start)
                raise target.file.error(
                    gap[0],
                    f"the new text from line {line} of {file.name} belongs here, but the two files differ here in "
                    "other ways too. Copy that text over by hand, or translate all anew with --overwrite.",
                )
            edits = [edit for pair in new if pair in texts for edit in respelled(pair.source, texts[pair])]
            edits += [edit for edit in source_edits if start <= edit.start and edit.end <= end]
            yield Edit(*gap, target.file.with_own_newlines(file.edited(edits, start, end)))


def _between(file: TextFile, before: Slot | None, after: Slot | None) -> tuple[int, int]:
    return before.end if before else 0, after.start if after else len(file.text)


def _is_contained(old: str, new: str) -> bool:
    """Whether the new text only adds to the old."""
    remaining = iter(_TOKEN.findall(new))
    return all(token in remaining for token in _TOKEN.findall(_LANGUAGE.sub("", old)))


def _counterparts(source: Layout, target: Layout) -> dict[Slot, Slot]:
    ours, theirs = source.slots, target.slots
    if [slot.kind for slot in ours] == [slot.kind for slot in theirs]:
        return dict(zip(ours, theirs, strict=True))
    if not ours or not theirs:
        return {}
    names = f"{source.file.name} and {target.file.name}"
    if len(ours) * (abs(len(ours) - len(theirs)) + 2 * _DRIFT) > _MOST_COMPARISONS:
        raise InputError(f"{names} have {len(ours)} and {len(theirs)} texts, too different to be paired.")
    found = _aligned(ours, theirs)
    alone = (_lines(source, set(found)), _lines(target, set(found.values())))
    logger.warning(
        "%s are not built alike, so their texts are paired by kind, markup and length. Without a counterpart: %s.",
        names,
        "; ".join(filter(None, alone)),
    )
    return found


def _lines(layout: Layout, paired: set[Slot]) -> str:
    lines = [str(layout.file.line_at(slot.start)) for slot in layout.slots if slot not in paired]
    more = f" and {len(lines) - _MOST_LINES_NAMED} more" if len(lines) > _MOST_LINES_NAMED else ""
    return f"{layout.file.name}, line {', '.join(lines[:_MOST_LINES_NAMED])}{more}" if lines else ""


def _aligned(ours: Sequence[Slot], theirs: Sequence[Slot]) -> dict[Slot, Slot]:
    """The cheapest way through both lists, by dynamic programming along their diagonal."""
    landmarks = {slot: set(_LANDMARK.findall(slot.content)) for slot in (*ours, *theirs)}
    expansion = _mean_length(theirs) / _mean_length(ours)

    def cost(one: Slot, other: Slot) -> float:
        either = landmarks[one] | landmarks[other]
        unshared = len(landmarks[one] ^ landmarks[other]) / (len(either) + 1)
        lengths = abs(math.log((len(other.content) + _SHORT) / (len(one.content) * expansion + _SHORT)))
        return 2 * unshared + 2 * lengths

    surplus = len(theirs) - len(ours)
    best = {(0, 0): (0.0, 0, 0)}  # for so many blocks of each: the cost, and the state before
    for i in range(len(ours) + 1):
        for j in range(max(0, i + min(0, surplus) - _DRIFT), min(len(theirs), i + max(0, surplus) + _DRIFT) + 1):
            ways = [(best[state][0] + _UNPAIRED, *state) for state in ((i - 1, j), (i, j - 1)) if state in best]
            if (i - 1, j - 1) in best and ours[i - 1].kind == theirs[j - 1].kind:
                ways.append((best[i - 1, j - 1][0] + cost(ours[i - 1], theirs[j - 1]), i - 1, j - 1))
            if ways:
                best[i, j] = min(ways)
    found, i, j = {}, len(ours), len(theirs)
    while i or j:
        _, earlier_i, earlier_j = best[i, j]
        if earlier_i < i and earlier_j < j:
            found[ours[earlier_i]] = theirs[earlier_j]
        i, j = earlier_i, earlier_j
    return found


def _mean_length(slots: Sequence[Slot]) -> float:
    return (1 + sum(len(slot.content) for slot in slots)) / len(slots)
