"""The layout of a page that is an archive, such as a Word file. It cannot be cut at the blocks, as a text can.

If a person has laid the translation out, and only words have changed in the source, the translation is edited in place.
Otherwise it is written anew from the source, and a file that a person has laid out is kept beside the new one.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from mtrain_markup.formats.base import ArchivePage, Change, Document, Entry
from mtrain_markup.formats.record import RecordRow, hash_of
from mtrain_markup.project.frames import Frames, Page
from mtrain_markup.project.texts import HeldText, PlanStep


class ArchiveFrames(Frames):
    """A step's frame is the hash of its paragraph's place and formatting. The end's is that of all else."""

    def __init__(
        self, source: Page | None, content: bytes, steps: Sequence[PlanStep], rows: Sequence[RecordRow]
    ) -> None:
        super().__init__(None, b"", (), rows)
        self._steps, self._ours = steps, _archive_of(source)
        self._theirs: ArchivePage | None = None
        self._is_laid_out = self._is_revised = False
        if self._ours:
            frames, self._end = self._ours.layout_hashes()
            for step in steps:
                step.frame = frames[step.entry]

    def add_target(self, target: Page | None, held: Sequence[HeldText], steps: Sequence[PlanStep]) -> None:
        self.target_page, self._theirs = target, _archive_of(target)
        self._held = [each for each in held if each.row.source]
        self._ends = self._ends or [RecordRow("", "end", self._end, "")]
        if not self._theirs:
            return
        self._is_laid_out = _layout_hash(self._theirs) not in (row.written_frame for row in self._ends)
        for step in steps:
            if self._ours and step.held and step.held.entry:
                step.held.text = self._theirs.read_beside(step.held.entry, self._ours, step.entry)

    @property
    def would_lose_layout(self) -> bool:
        return self._is_laid_out and not self._is_revised

    def write(self, source: Document, changes: Mapping[Entry, Change], language: str, *, overwrite: bool) -> bytes:
        if overwrite or not (self._ours and self._theirs):
            return source.write(changes, language)
        if self._is_laid_out and self._is_built_as_before():
            places = {step.entry: step.held.entry for step in self._steps if step.held and step.held.entry}
            placed = {step.held for step in self._steps}
            gone = [each.entry for each in self._held if each.entry and each not in placed]
            new = {step.entry: changes.get(step.entry) for step in self._steps if step.action != "keep"}
            if content := self._theirs.revised(self._ours, places, new, gone, language):
                self._is_revised = True
                return content
        origins = ((step, step.held if step.action == "keep" else step.donor) for step in self._steps)
        earlier = {
            step.entry: text.entry for step, text in origins if text and text.entry and step.action != "translate"
        }
        self._ours.borrow_from(self._theirs, earlier)
        return source.write(changes, language)

    def note_written(self, page: Page, places: Mapping[PlanStep, Entry]) -> None:
        """A revised file still has a person's layout, so it gets no hash that says otherwise."""
        if (new := _archive_of(page)) and not self._is_revised:
            self._written = {None: _layout_hash(new)}

    def written_end_row(self) -> RecordRow:
        return RecordRow("", "end", self._end, "", written_frame=self._written.get(None, ""))

    def _is_built_as_before(self) -> bool:
        """Whether the source has the layout and the order that it had for the target."""
        rows = [(step.frame, step.held.row) for step in self._steps if step.held]
        is_in_order = all(first.key < second.key for (_, first), (_, second) in pairwise(rows))
        return self._end == self.end_row().source and is_in_order and all(frame == row.frame for frame, row in rows)


def _archive_of(page: Page | None) -> ArchivePage | None:
    return page[0] if page and isinstance(page[0], ArchivePage) else None


def _layout_hash(page: ArchivePage) -> str:
    frames, rest = page.layout_hashes()
    return hash_of(" ".join([*frames.values(), rest]))
