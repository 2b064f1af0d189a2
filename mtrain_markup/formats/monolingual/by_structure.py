"""Pairing the blocks of a page with those of its translation, and adding to that the blocks that it lacks."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from mtrain_markup.errors import InputError
from mtrain_markup.formats.monolingual.certainty import unsure_blocks
from mtrain_markup.formats.monolingual.layout import Counterparts, Layout, Slot, respelled
from mtrain_markup.formats.monolingual.matching import Drafts, are_comparable, matched
from mtrain_markup.formats.text_file import Edit, TextFile

logger = logging.getLogger(__name__)

Range = tuple[int, int]

_TOKEN = re.compile(r"\w+|\S")
_LANGUAGE = re.compile(r"""\s(?:xml:)?lang=\S*?(?=[\s>])""")
# All that stands between two siblings, such as a blank line, a bullet or </li><li>.
_JOINT = re.compile(r"\s*(?:(?:</\w+>\s*)?<\w+[^<>]*>\s*|(?:[-*+>#]+\s+|\d+[.)]\s+)*)")
_MOST_LINES_NAMED = 10


class ByStructure:
    def __init__(self, source: Layout, target: Layout | None, is_update: bool, drafts: Drafts | None) -> None:
        self._source, self._target, self._is_update = source, target, is_update
        found = _counterparts(source, target, drafts) if target else {}
        unsure = unsure_blocks(source.slots, target.slots, found) if target and found and not is_update else ()
        self.pairs: Sequence[Counterparts] = [
            Counterparts(f"{number} ({slot.kind})", slot, found.get(slot), slot, is_unsure=slot in unsure)
            for number, slot in enumerate(source.slots, 1)
        ]
        if target and is_update:
            logger.info(
                "%s exists, so only the blocks that it lacks are translated. For changed ones too, add --overwrite.",
                target.file.name,
            )

    def edits(self, texts: Mapping[Counterparts, str], source_edits: Sequence[Edit]) -> list[Edit]:
        if not self._target:
            return [*source_edits, *(edit for pair, text in texts.items() for edit in respelled(pair.source, text))]
        edits = [edit for pair, text in texts.items() if pair.target for edit in respelled(pair.target, text)]
        return [*edits, *self._insertions(self._target.file, texts, source_edits)] if self._is_update else edits

    def _insertions(
        self, target: TextFile, texts: Mapping[Counterparts, str], source_edits: Sequence[Edit]
    ) -> Iterator[Edit]:
        file = self._source.file
        paired = [number for number, pair in enumerate(self.pairs) if pair.target]
        left_out = []
        for before, after in pairwise([-1, *paired, len(self.pairs)]):
            new = self.pairs[before + 1 : after]
            edges = [self.pairs[index] if 0 <= index < len(self.pairs) else None for index in (before, after)]
            if not any(pair in texts for pair in new):
                ours, theirs = self._gaps(target, *edges)
                old, present = target.text[slice(*theirs)], file.text[slice(*ours)]
                if not new and _is_contained(old, present) and not _is_contained(present, old):
                    left_out.append(str(file.line_at(ours[0])))
                continue
            (start, end), gap = self._place_of(new, target, *edges)
            edits = [edit for pair in new if pair in texts for edit in respelled(pair.source, texts[pair])]
            edits += [edit for edit in source_edits if start <= edit.start and edit.end <= end]
            yield Edit(*gap, target.with_own_newlines(file.edited(edits, start, end)))
        if left_out:
            logger.warning(
                "%s has code or markup that %s lacks, after line %s. If it is new, copy it by hand.",
                file.name,
                target.name,
                ", ".join(left_out[:_MOST_LINES_NAMED]),
            )

    def _gaps(self, target: TextFile, before: Counterparts | None, after: Counterparts | None) -> tuple[Range, Range]:
        """What lies between two blocks, in the source and in the target."""
        return (
            _between(self._source.file, *(pair.source if pair else None for pair in (before, after))),
            _between(target, *(pair.target if pair else None for pair in (before, after))),
        )

    def _place_of(
        self, new: Sequence[Counterparts], target: TextFile, before: Counterparts | None, after: Counterparts | None
    ) -> tuple[Range, Range]:
        """What to take from the source, and what it replaces in the target. Nothing of the target may be lost."""
        file, first, last = self._source.file, new[0].source, new[-1].source
        (start, end), gap = self._gaps(target, before, after)
        if _is_contained(target.text[slice(*gap)], file.text[start:end]):
            return (start, end), gap
        are_siblings = all(_JOINT.fullmatch(file.text, a.source.end, b.source.start) for a, b in pairwise(new))
        if (
            are_siblings
            and before
            and before.source.kind == last.kind
            and _JOINT.fullmatch(file.text, start, first.start)
        ):
            return (start, last.end), (gap[0], gap[0])
        if are_siblings and after and after.source.kind == first.kind and _JOINT.fullmatch(file.text, last.end, end):
            return (first.start, end), (gap[1], gap[1])
        raise target.error(
            gap[0],
            f"the new text from line {file.line_at(first.start)} of {file.name} belongs here, but the two files "
            "differ here in other ways too. Add its translation by hand, or translate all anew with --overwrite.",
        )


def _between(file: TextFile, before: Slot | None, after: Slot | None) -> Range:
    return before.end if before else 0, after.start if after else len(file.text)


def _is_contained(old: str, new: str) -> bool:
    """Whether the new text only adds to the old."""
    remaining = iter(_TOKEN.findall(new))
    return all(token in remaining for token in _TOKEN.findall(_LANGUAGE.sub("", old)))


def _counterparts(source: Layout, target: Layout, drafts: Drafts | None) -> dict[Slot, Slot]:
    ours, theirs = source.slots, target.slots
    if not ours or not theirs:
        return {}
    names = f"{source.file.name} and {target.file.name}"
    if not are_comparable(ours, theirs):
        if [slot.kind for slot in ours] == [slot.kind for slot in theirs]:
            return dict(zip(ours, theirs, strict=True))
        raise InputError(f"{names} have {len(ours)} and {len(theirs)} texts, too different to be paired.")
    found = matched(ours, theirs, drafts)
    if alone := "; ".join(filter(None, (_lines(source, set(found)), _lines(target, set(found.values()))))):
        logger.warning("%s are not built alike. These seem to have no counterpart: %s.", names, alone)
    return found


def _lines(layout: Layout, paired: set[Slot]) -> str:
    lines = [str(layout.file.line_at(slot.start)) for slot in layout.slots if slot not in paired]
    more = f" and {len(lines) - _MOST_LINES_NAMED} more" if len(lines) > _MOST_LINES_NAMED else ""
    return f"{layout.file.name}, line {', '.join(lines[:_MOST_LINES_NAMED])}{more}" if lines else ""
