"""What stands between the blocks of a page: markup, code, and whatever a person has added to the translation.

A page is written anew from its source. A person's version of a frame is then put back, unless the source's has changed.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mtrain_markup.formats.base import Change, Document, Entry
from mtrain_markup.formats.monolingual.document import PairedDocument
from mtrain_markup.formats.monolingual.layout import Layout, Slot
from mtrain_markup.formats.record import RecordRow, hash_of
from mtrain_markup.formats.text_file import Edit
from mtrain_markup.project.texts import HeldText, PlanStep

Page = tuple[Document, Sequence[Entry]]  # a file that was opened alone

_WORD = re.compile(r"\w+")
_LANGUAGE = re.compile(r"""\s(?:xml:)?lang=\S*?(?=[\s>])""")


@dataclass(frozen=True, eq=False)
class _OldFrame:
    """A frame of the target that is not as it was written. `source` is the hash of the frame that it stands for."""

    text: str
    source: str
    before: HeldText | None
    after: HeldText | None
    line: int


class Frames:
    """The frames of a source and of its target. A format without a layout has one frame, which is the whole source."""

    def __init__(
        self, source: Page | None, content: bytes, steps: Sequence[PlanStep], rows: Sequence[RecordRow]
    ) -> None:
        """Tells each step the hash of the source's frame before it. `content` is the source's."""
        self._source, slots = _layout_of(source)
        self.target_page: Page | None = None
        self._target: Layout | None = None
        self._ends = [row for row in rows if row.state == "end"]
        self._keys = {row.key for row in rows if row.key and row.state != "kept"}
        self._end = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]
        self._slots: dict[PlanStep | HeldText, Slot] = {}
        self._held: list[HeldText] = []
        self._written: dict[PlanStep | None, str] = {}  # the hashes of the frames that this run has written
        if self._source:
            self._slots = {step: slots[step.entry] for step in steps}
            *frames, self._end = map(hash_of, _between(self._source, list(self._slots.values())))
            for step, frame in zip(steps, frames, strict=True):
                step.frame = frame

    def add_target(self, target: Page | None, held: Sequence[HeldText], steps: Sequence[PlanStep]) -> None:
        """A block that translates none of the source's is part of a frame."""
        self.target_page = target
        self._target, slots = _layout_of(target)
        self._held = [each for each in held if each.row.source]
        self._slots |= {each: slots[each.entry] for each in self._held if each.entry in slots}
        # Where an adopted page lacks blocks, one of its frames stands for several of the source's.
        frames = set()
        for step in steps:
            frames.add(step.frame)
            if step.held and len(frames) > 1 and step.held.is_adopted:
                step.held.row = step.held.row._replace(frame="")
            frames = set() if step.held else frames
        if not self._ends:
            self._ends = [RecordRow("", "end", "" if frames - {self._end} else self._end, "")]

    @property
    def would_lose_words(self) -> bool:
        """Whether a person has written in a frame that cannot be put back, whatever the source says."""
        words = set(_WORD.findall(self._source.file.text)) if self._source else set()
        return any(not (each.source or words.issuperset(_words_in(each.text))) for each in self._edited_frames())

    @property
    def would_lose_layout(self) -> bool:
        """Whether the target holds a person's work that neither the new page nor the record can keep."""
        return False

    def write(self, source: Document, changes: Mapping[Entry, Change], language: str, *, overwrite: bool) -> bytes:
        """The page with these texts, before a person's frames are put back."""
        return source.write(changes, language)

    def have_changed(self, steps: Sequence[PlanStep]) -> bool:
        """Whether the source has other frames or another order than it had for the target."""
        return self._end != self.end_row().source or any(
            not step.held or (step.held.row.frame, step.held.row.key) != (step.frame, step.key) for step in steps
        )

    def end_row(self) -> RecordRow:
        """The row for the frame after the target's last block."""
        if self._target and len(self._ends) > 1:  # after a merge, or an interrupted run
            last = hash_of(list(_between(self._target, [self._slots[each] for each in self._held]))[-1])
            return next((row for row in self._ends if last in (row.source, row.written_frame)), self._ends[0])
        return next((row for row in self._ends if row.source != self._end), self._ends[0])

    def written_end_row(self) -> RecordRow:
        return RecordRow("", "end", self._end, "", written_frame=self.written_frame(None))

    def written_frame(self, step: PlanStep | None) -> str:
        written = self._written.get(step, "")
        return "" if written == (step.frame if step else self._end) else written

    def differing_lines(self, steps: Sequence[PlanStep]) -> list[int]:
        """Where the source has code or markup that a target without a record lacks."""
        if not (self._source and self._target):
            return []
        words, slots = set(_WORD.findall(self._target.file.text)), [self._slots[step] for step in steps]
        frames = zip([0, *(slot.end for slot in slots)], _between(self._source, slots), strict=True)
        return [self._source.file.line_at(at) for at, text in frames if not words.issuperset(_words_in(text))]

    def note_written(self, page: Page, places: Mapping[PlanStep, Entry]) -> None:
        """Notes the frames of a page that was written from the source. `places` has each step's block there."""
        new, slots = _layout_of(page)
        if new:
            frames = _between(new, [slots[block] for block in places.values()])
            self._written = dict(zip([*places, None], map(hash_of, frames), strict=True))

    def merged(self, page: Page, places: Mapping[PlanStep, Entry]) -> bytes | None:
        """That page with the target's line ends, and with what people have done to its frames and its blocks' lines."""
        new, slots = _layout_of(page)
        if not (new and self._target):
            return None
        own = {step: slots[block] for step, block in places.items()}
        edits = [edit for step, slot in own.items() for edit in self._old_lines(step, slot, new)]
        old, taken = list(self._edited_frames()), set[PlanStep | None]()
        for is_by_start in (True, False):  # A note belongs to the block before it, rather than to the one after.
            waiting = {frame.before if is_by_start else frame.after: frame for frame in old}
            for before, after in pairwise([None, *own, None]):
                step = before if is_by_start else after
                frame = None if step and not step.held else waiting.get(step.held if step else None)
                if frame and after not in taken and frame.source == (after.frame if after else self._end):
                    end = own[after].start if after else len(new.file.text)
                    edits.append(Edit(own[before].end if before else 0, end, frame.text))
                    taken.add(after)
                    old.remove(frame)
        text = new.file.edited(edits)
        if new.file.newline != self._target.file.newline:
            text = self._target.file.with_own_newlines(text)
        return new.file.encode(text)

    def unplaced(self, page: Page | None) -> list[tuple[int, str]]:
        """The frames in which a person has written what a new page lacks, each with its line."""
        frames, (new, _) = list(self._edited_frames()), _layout_of(page)
        words = set(_WORD.findall(new.file.text)) if frames and new else set()
        return [(each.line, each.text) for each in frames if not words.issuperset(_words_in(each.text))]

    def _edited_frames(self) -> Iterator[_OldFrame]:
        if not self._target:
            return
        keys = sorted(self._keys.union(each.row.key for each in self._held))
        recorded = set(pairwise(["", *keys, ""]))
        texts = _between(self._target, [self._slots[each] for each in self._held])
        for (before, after), text in zip(pairwise([None, *self._held, None]), texts, strict=True):
            row = after.row if after else self.end_row()
            source = row.frame if after else row.source
            if hash_of(text) not in (source, row.written_frame):
                line = self._target.file.line_at(self._slots[before].end if before else 0)
                is_in_order = (before.row.key if before else "", after.row.key if after else "") in recorded
                yield _OldFrame(text, source if is_in_order else "", before, after, line)

    def _old_lines(self, step: PlanStep, slot: Slot, new: Layout) -> Iterator[Edit]:
        """A block whose text stays keeps its bytes, such as its line breaks, if it is still indented alike."""
        old = self._slots.get(step.held) if step.held else None
        if self._target and old and (old.content, old.kind) == (slot.content, slot.kind):
            written = self._target.file.text[old.start : old.end]
            is_alike = step.held and step.held.row.frame == step.frame
            if is_alike or _indentation(self._target, old) == _indentation(new, slot):
                yield Edit(slot.start, slot.end, written)


def _layout_of(page: Page | None) -> tuple[Layout | None, dict[Entry, Slot]]:
    if not (page and isinstance(page[0], PairedDocument)):
        return None, {}
    return page[0].layout, dict(zip(page[1], page[0].layout.slots, strict=True))


def frame_hashes(page: Layout, blocks: Sequence[Slot] | None = None) -> list[str]:
    """The hash of what stands before each block, or each of these, and of what ends the page."""
    return list(map(hash_of, _between(page, page.slots if blocks is None else blocks)))


def _words_in(frame: str) -> list[str]:
    return _WORD.findall(_LANGUAGE.sub("", frame))


def _between(page: Layout, slots: Sequence[Slot]) -> Iterator[str]:
    done = 0
    for slot in slots:
        yield page.file.text[done : slot.start]
        done = slot.end
    yield page.file.text[done:]


def _indentation(page: Layout, slot: Slot) -> str:
    return page.file.text[page.file.line_starts[page.file.line_at(slot.start) - 1] : slot.start]
