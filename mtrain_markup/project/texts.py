"""The two sides of a plan: the texts that a source needs translated, and those that its target holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Literal

from mtrain_markup.formats.base import Entry
from mtrain_markup.formats.record import RecordRow, RowState, Shape, hash_of
from mtrain_markup.markup.dividing import has_prose
from mtrain_markup.markup.segment import Segment
from mtrain_markup.project.shapes import words_and_shape

Action = Literal["keep", "carry", "refit", "reuse", "copy", "translate", "leave"]
EntryState = Literal["person", "machine", "missing", "stale", "failed", "unpaired"]
STATES: tuple[EntryState, ...] = ("person", "machine", "missing", "stale", "failed", "unpaired")

_FEWEST_WORDS_OF_COPY = 3


@dataclass(eq=False)
class HeldText:
    """A text of a target file, or one that the record has kept. Its `row` says whose it is, and what it translates.

    `entry` is the text in the target file, read by itself. `source` is what it translates, if that file says so.
    """

    text: str
    row: RecordRow
    entry: Entry | None = None
    source: Segment | None = None
    is_new: bool = False  # the record did not know it
    is_adopted: bool = False  # it is a block that was paired by likeness
    is_moving: bool = False  # it is to translate another entry than the one in its place

    @property
    def line(self) -> int:
        return self.entry.line if self.entry else 0


@dataclass(eq=False)
class PlanStep:
    """An entry of the source, the text that is `held` in its place, and what is to be done.

    To carry is to write the `donor`'s text, which is this source's translation from another place or time. To refit
    is to do so with the source's new markup. To reuse is to offer a person's wording of another plural form.
    An entry that could not be paired is left.
    """

    entry: Entry
    key: str
    held: HeldText | None = None
    action: Action = "translate"
    donor: HeldText | None = None
    frame: str = ""
    failure: RecordRow | None = None  # of an earlier run, which left the entry without a text

    @cached_property
    def source(self) -> str:
        return hash_of(self.entry.source.render())

    @cached_property
    def words_and_shape(self) -> tuple[str, Shape]:
        return words_and_shape(self.entry.source)

    @property
    def state(self) -> EntryState:
        row = self.held.row if self.held else None
        if self.action == "leave" or (self.action == "keep" and row and row.state == "unpaired"):
            return "unpaired"
        if row is None or (self.held and self.held.is_adopted and row.state == "failed"):
            return "failed" if self.failure else "missing"
        if self.action == "keep":
            return "person" if row.state == "person" else "machine"
        return "failed" if row.state == "failed" and self.action == "translate" else "stale"

    @property
    def persons_text(self) -> HeldText | None:
        """A person's translation of the present source, which the entry has or is to get."""
        text = self.held if self.action == "keep" else self.donor if self.action == "carry" else None
        return text if text and text.row.state == "person" else None

    def new_row(self, state: RowState, target: str) -> RecordRow:
        """The row for a text with this hash, as a translation of the present source."""
        words, shape = self.words_and_shape if state == "person" else ("", ())
        return RecordRow(self.key, state, self.source, target, words, shape, frame=self.frame)


def is_due(entry: Entry) -> bool:
    """Whether the entry is one to translate."""
    return entry.is_open and not entry.is_filler


def is_skipped(unit: str, patterns: Sequence[str]) -> bool:
    """Whether an entry is to be copied rather than translated."""
    return bool(patterns) and any(fnmatchcase(unit, pattern) for pattern in patterns)


def numbered(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that is repeated."""
    counts, keys = Counter[str](), []
    for name in names:
        counts[name] += 1
        keys.append(f"{name} ({counts[name]})" if counts[name] > 1 else name)
    return keys


def keys_of(entries: Sequence[Entry], *, is_bilingual: bool) -> list[str]:
    """A bilingual file's keys are hashed, since gettext's are its source texts."""
    if not is_bilingual:
        return numbered(entry.unit for entry in entries)
    return [hash_of(name) for name in numbered(f"{each.unit}\n{each.segment or ''}" for each in entries)]


def is_left_in_source_language(text: str, source: Segment) -> bool:
    """Whether a text only repeats a source that is more than a name, as tools do for want of a translation."""
    return text == source.render() and len(source.text.split()) >= _FEWEST_WORDS_OF_COPY and has_prose(source)
