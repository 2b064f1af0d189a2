"""Pairing the blocks of a page with those of its translation by their likeness, for want of a record."""

import logging
from collections.abc import Mapping, Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.formats.monolingual.certainty import unsure_blocks
from mtrain_markup.formats.monolingual.layout import Counterparts, Layout, Slot, respelled
from mtrain_markup.formats.monolingual.matching import Drafts, Likeness, are_comparable, matched
from mtrain_markup.formats.text_file import Edit

logger = logging.getLogger(__name__)

_MOST_LINES_NAMED = 10


class ByStructure:
    def __init__(self, source: Layout, target: Layout | None, drafts: Drafts | None) -> None:
        self._target = target
        found, unsure = paired_blocks(source, target, drafts) if target else ({}, set())
        self.pairs: Sequence[Counterparts] = [
            Counterparts(f"{number} ({slot.kind})", slot, found.get(slot), slot, is_unsure=slot in unsure)
            for number, slot in enumerate(source.slots, 1)
        ]

    def edits(self, texts: Mapping[Counterparts, str], source_edits: Sequence[Edit]) -> list[Edit]:
        if not self._target:
            return [*source_edits, *(edit for pair, text in texts.items() for edit in respelled(pair.source, text))]
        return [edit for pair, text in texts.items() if pair.target for edit in respelled(pair.target, text)]


def paired_blocks(source: Layout, target: Layout, drafts: Drafts | None) -> tuple[dict[Slot, Slot], set[Slot]]:
    """Each block's translation, and the blocks for which another may be the right one."""
    ours, theirs = source.slots, target.slots
    if not ours or not theirs:
        return {}, set()
    names = f"{source.file.name} and {target.file.name}"
    if not are_comparable(ours, theirs):
        if [slot.kind for slot in ours] == [slot.kind for slot in theirs]:
            found = dict(zip(ours, theirs, strict=True))
            return found, unsure_blocks(ours, theirs, found)
        raise InputError(f"{names} have {len(ours)} and {len(theirs)} texts, too different to be paired.")
    likeness = Likeness(ours, theirs)
    found = matched(ours, theirs, drafts, likeness)
    if alone := "; ".join(filter(None, (_lines(source, set(found)), _lines(target, set(found.values()))))):
        logger.warning("%s are not built alike. These seem to have no counterpart: %s.", names, alone)
    return found, unsure_blocks(ours, theirs, found, likeness) if found else set()


def _lines(layout: Layout, paired: set[Slot]) -> str:
    lines = [str(layout.file.line_at(slot.start)) for slot in layout.slots if slot not in paired]
    more = f" and {len(lines) - _MOST_LINES_NAMED} more" if len(lines) > _MOST_LINES_NAMED else ""
    return f"{layout.file.name}, line {', '.join(lines[:_MOST_LINES_NAMED])}{more}" if lines else ""
