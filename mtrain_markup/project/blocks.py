"""Whose each block of a translated page is, and which block of the source it translates.

The record knows a block by its hash. Its key only gives the order, and stays when blocks are added around it.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from mtrain_markup.formats.base import Entry
from mtrain_markup.formats.monolingual.certainty import swapped_blocks
from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.record import RecordRow, target_hash
from mtrain_markup.project.keyed import Known, by_key, row_with_text
from mtrain_markup.project.texts import HeldText, PlanStep, is_left_in_source_language

Likeness = Callable[[], Sequence[Entry]]  # the source's entries, each with the block that seems to translate it

_KEY = re.compile("(?:[0-9]{0,200}[1-9])?")
_DIGITS = 6
_SPACING = 100  # between the keys of a new page
_MOST_COMPARED = 2500  # pairs of reworded blocks


class PageMatcher:
    """Gives each step its key and the text that is held in its place. `held` has the target's blocks in order."""

    def __init__(
        self,
        blocks: Sequence[Entry],
        steps: Sequence[PlanStep],
        rows: Sequence[RecordRow],
        known: Known,
        likeness: Likeness,
        *,
        takes_copies: bool,
    ) -> None:
        self._steps, self._known, self._takes_copies = steps, known, takes_copies
        self._sources = {step.source for step in steps}
        self._recorded = {key: own for key, own in sorted(by_key(rows).items()) if _KEY.fullmatch(key)}
        self._extras = self._recorded.pop("", [])
        self.held = [_unknown(block) for block in blocks]
        self._edited: set[HeldText] = set()
        self._vanished: list[RecordRow] = []  # rows whose blocks have been edited beyond telling, or deleted
        for step in steps:
            step.key = ""
        self._recognize()
        self._place()
        if any(each.is_new and not each.row.source for each in self.held):
            self._adopt(likeness())
        self._doubt_swaps()
        self._number()

    def _recognize(self) -> None:
        """Finds the rows of the unchanged blocks, and then those of the edited blocks between them."""
        keys, hashes = list(self._recorded), [each.row.target for each in self.held]
        present = set(hashes)
        expected = [next((row.target for row in own if row.target in present), "") for own in self._recorded.values()]
        stretches = []
        for tag, start, end, first, last in SequenceMatcher(None, expected, hashes, autojunk=False).get_opcodes():
            if tag == "equal":
                for key, each in zip(keys[start:end], self.held[first:last], strict=True):
                    self._know(each, key)
            else:
                stretches.append((keys[start:end], self.held[first:last]))
        spare, expecting = defaultdict[str, deque[str]](deque), dict(zip(keys, expected, strict=True))
        for key in (key for own, _ in stretches for key in own):
            spare[expecting[key]].append(key)
        extras = {row.target: row for row in self._extras}
        for each in (each for _, own in stretches for each in own):
            if spare[each.row.target]:
                self._know(each, spare[each.row.target].popleft())
            elif each.row.target in extras:
                each.row, each.is_new = extras[each.row.target], False
        left = {key for own in spare.values() for key in own}
        for own, blocks in stretches:
            self._know_edits([key for key in own if key in left], [each for each in blocks if each.is_new])
        has_moved = any(each.row.state == "unpaired" for _, blocks in stretches for each in blocks)
        if has_moved or self._vanished or any(each.is_new for each in self.held):  # The order may have been put right.
            for each in (each for each in self.held if each.row.state == "unpaired"):
                each.row, each.is_new = RecordRow("", "extra", "", each.row.target), True

    def _know(self, block: HeldText, key: str) -> None:
        own = self._recorded[key]
        source = next((row.source for row in own if row.source in self._sources), None)
        row = row_with_text(own, block.row.target, source)
        assert row
        block.row, block.is_new = row, False

    def _know_edits(self, keys: Sequence[str], blocks: Sequence[HeldText]) -> None:
        if len(keys) != len(blocks):
            self._vanished += (self._recorded[key][0] for key in keys)
            return
        for key, each in zip(keys, blocks, strict=True):
            old = self._recorded[key][0]
            each.row, each.is_new = old._replace(state="person", target=each.row.target, doubt="", earlier=""), False
            self._edited.add(each)

    def _place(self) -> None:
        """Pairs the blocks with the source's. First come those whose source is the same, and then the reworded."""
        known = sorted((each for each in self.held if each.row.key), key=lambda each: each.row.key)
        old, new = [each.row.source for each in known], [step.source for step in self._steps]
        stretches = []
        for tag, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if tag == "equal":
                for each, step in zip(known[start:end], self._steps[first:last], strict=True):
                    self._put(each, step)
            else:
                stretches.append((known[start:end], self._steps[first:last]))
        spare = defaultdict[str, deque[HeldText]](deque)
        for each in (each for own, _ in stretches for each in own):
            spare[each.row.source].append(each)
        for step in (step for _, own in stretches for step in own if spare[step.source]):
            self._put(spare[step.source].popleft(), step)
        left = {each for own in spare.values() for each in own}
        for own, steps in stretches:
            own, steps = [each for each in own if each in left], [step for step in steps if not step.held]
            for each, step in _successors(own, steps):
                step.held = each
                if each in self._edited and len(own) == len(steps):
                    self._put(each, step)

    def _put(self, block: HeldText, step: PlanStep) -> None:
        step.held, old = block, block.row
        if block in self._edited:
            block.row = step.new_row("person", old.target)._replace(
                key=old.key,
                frame=old.frame,
                written_frame=old.written_frame,
                doubt="source" * (old.source != step.source),
            )
            block.is_new = True

    def _adopt(self, entries: Sequence[Entry]) -> None:
        """Pairs by likeness the blocks that the record cannot explain."""
        unknown = defaultdict[str, deque[HeldText]](deque)
        for each in self.held:
            if each.is_new and not each.row.source:
                unknown[each.text].append(each)
        vanished = {row.source: row for row in self._vanished}
        for step, entry in zip(self._steps, entries, strict=True):
            if step.held:
                continue
            if not unknown[entry.written_target]:
                if entry.is_unsure and not self._recorded:
                    step.action = "leave"
                continue
            step.held = block = unknown[entry.written_target].popleft()
            block.is_adopted = step.source not in vanished
            if old := vanished.get(step.source):
                block.row = step.new_row("person", block.row.target)._replace(
                    key=old.key, frame=old.frame, written_frame=old.written_frame
                )
                self._edited.add(block)
            elif not self._takes_copies and is_left_in_source_language(block.text, entry.source):
                block.row = step.new_row("failed", block.row.target)
            elif (row := self._known.get((step.source, block.row.target))) and row.state == "machine":
                block.row = step.new_row("machine", row.target)  # It was moved or copied here from another page.
            else:
                block.row = step.new_row("unpaired" if entry.is_unsure else "person", block.row.target)

    def _doubt_swaps(self) -> None:
        """The record knows an edited block only by its place, which it may have traded with another."""
        held = {step: step.held for step in self._steps if step.held and step.held in self._edited and step.held.is_new}
        if len(held) < 2:
            return
        unsure, blocks = _swapped(held), set(held.values())
        in_order = dict(zip(held, (each for each in self.held if each in blocks), strict=True))
        if moved := {step for step in held if held[step] is not in_order[step]}:
            # Their sources have moved, and whoever edited them may have moved them too.
            is_likely = moved.isdisjoint(_swapped(in_order))
            if is_likely and moved & unsure:
                rows = {step: held[step].row._replace(target=each.row.target) for step, each in in_order.items()}
                for step, each in in_order.items():
                    step.held, each.row = each, rows[step]
                unsure -= moved
            elif is_likely:
                unsure |= moved
        for step in unsure:
            assert step.held
            step.held.row = step.held.row._replace(state="unpaired", words="", shape=(), doubt="")

    def _number(self) -> None:
        """A step keeps the key of its block, as long as that keeps the keys in order."""
        wanted = [step.held.row.key if step.held else "" for step in self._steps]
        ordered = sorted(filter(None, wanted))
        for start, _, size in SequenceMatcher(None, wanted, ordered, autojunk=False).get_matching_blocks():
            for index in range(start, start + size):
                self._steps[index].key = wanted[index]
        runs = [list(run) for _, run in groupby(self._steps, lambda step: bool(step.key))]
        for index, run in enumerate(runs):
            if not run[0].key:
                low = runs[index - 1][-1].key if index else ""
                high = runs[index + 1][0].key if index + 1 < len(runs) else None
                for step, key in zip(run, keys_between(low, high, len(run)), strict=True):
                    step.key = key
        for step in self._steps:
            if step.held and not step.held.row.key:
                step.held.row = step.held.row._replace(key=step.key)


def _unknown(block: Entry) -> HeldText:
    text = block.source.render()
    return HeldText(text, RecordRow("", "extra", "", target_hash(text)), block, is_new=True)


def _swapped(found: Mapping[PlanStep, HeldText]) -> set[PlanStep]:
    """Those of these steps that seem to have each other's blocks."""
    slots = {step: (_as_slot(step.entry), _as_slot(each.entry)) for step, each in found.items() if each.entry}
    swapped = swapped_blocks(dict(slots.values()))
    return {step for step, (own, _) in slots.items() if own in swapped}


def _as_slot(block: Entry) -> Slot:
    return Slot(0, 0, block.source.render(), Notation(), str, block.notes.block)


def _successors(old: Sequence[HeldText], new: Sequence[PlanStep]) -> Iterator[tuple[HeldText, PlanStep]]:
    """Which blocks have been reworded into which. A wrong guess only gives an engine a poor example."""
    if len(old) == len(new) or len(old) * len(new) > _MOST_COMPARED:
        yield from zip(old, new, strict=False)
        return
    from rapidfuzz.fuzz import ratio  # slow to import

    pairs = sorted(
        ((each, step) for each in old for step in new),
        key=lambda pair: -ratio(pair[0].text, pair[1].entry.source.render()),
    )
    taken = set[object]()
    for pair in pairs:
        if taken.isdisjoint(pair):
            taken.update(pair)
            yield pair


def keys_between(low: str, high: str | None, count: int) -> list[str]:
    """Keys that sort between two others. Each is the digits of a fraction, without its last zeros."""
    digits = max(_DIGITS, len(low), len(high or ""))
    while True:
        start, end = int(low.ljust(digits, "0")), int(high.ljust(digits, "0")) if high else 10**digits
        if distance := min((end - start) // (count + 1), _SPACING):
            return [f"{start + distance * number:0{digits}}".rstrip("0") for number in range(1, count + 1)]
        digits += 1
