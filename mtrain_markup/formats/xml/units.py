"""What XLIFF and TMX have in common: units of one or more segments, whose targets can be changed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from xml.sax.saxutils import escape

from mtrain_markup.formats.base import Change, MaxLength
from mtrain_markup.formats.xml.content import has_text, is_copy, read_content
from mtrain_markup.formats.xml.editing import Editor
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.markup.context import NO_NOTES, Notes
from mtrain_markup.markup.segment import Pair
from mtrain_markup.text.languages import closeness

TOOL = "mtrain-markup"


@dataclass(frozen=True, eq=False)
class XmlEntry:
    """One segment. `source` and `target` are content as written, and a missing target is empty."""

    unit: str
    segment: str | None  # only where the unit has several
    line: int
    source: str
    target: str
    is_translatable: bool = True
    is_ignorable: bool = False  # it only holds what lies between segments
    is_locked: bool = False
    is_equivalent: bool = True  # or else the target is a share of the translation of several units
    awaits_translation: bool = False  # by its state, so that any target is stale
    accepts_copy: bool = False  # a target like the source is meant: it was confirmed, or the languages are one
    preserves_space: bool = False
    frame: tuple[str, str] = ("", "")  # markup that stands for translate annotations which reach beyond it
    match: str = ""  # an exact one that the file offers
    is_draft: bool = False  # its target is marked as awaiting review
    is_rejected: bool = False  # a reviewer has turned its target down
    date: str = ""  # of its last change, as TMX writes it
    is_plural_form: bool = False
    max_lengths: tuple[MaxLength, ...] = ()

    def read(self, syntaxes: Collection[str] = ()) -> Pair:
        return (
            read_content(self.source, syntaxes, preserves_space=self.preserves_space),
            read_content(self.target, syntaxes, preserves_space=self.preserves_space),
        )

    @property
    def is_open(self) -> bool:
        return self.is_translatable and self.is_equivalent and not self.is_locked

    @cached_property
    def is_translated(self) -> bool:
        """Tools prepare a target with the source's codes, a copy of the source, or an older source's translation."""
        if not has_text(self.source):
            return bool(self.target.strip())
        if self.awaits_translation or not has_text(self.target):
            return False
        return self.accepts_copy or not is_copy(self.source, self.target)


Changes = Mapping[XmlEntry, Change]


class XmlUnit(ABC):
    node: XmlElement
    entries: list[XmlEntry]
    source_language: str | None
    target_language: str | None
    ids_bind = False  # whether a target's code must have the id of the source's
    syntaxes: tuple[str, ...] = ()  # that its dialect turns on

    @property
    def is_in_one_language(self) -> bool:
        """As from American to British English."""
        return bool(
            self.source_language and self.target_language and closeness(self.source_language, self.target_language)
        )

    @cached_property
    def notes(self) -> Notes:
        """What the file says of the unit."""
        return NO_NOTES

    @abstractmethod
    def write(self, editor: Editor, changes: Changes, target_language: str | None) -> None:
        """Apply changes to some of the entries. The language is for a file that names none."""


def is_locked(node: XmlElement) -> bool:
    """Each tool has an attribute of its own for this, such as mq:locked="locked"."""
    return any(
        (key == "locked" or key.endswith(":locked")) and value.lower() in ("true", "yes", "1", "locked")
        for ancestor in node.lineage()
        for key, value in ancestor.attributes.items()
    )


def _signature(entry: XmlEntry) -> str:
    return escape(f"{TOOL}, segment {entry.segment}: " if entry.segment else f"{TOOL}: ")


def new_notes(changes: Changes) -> list[str]:
    return [_signature(entry) + escape(change.doubt) for entry, change in changes.items() if change.doubt]


def outdated_notes(notes: Iterable[XmlElement], changes: Changes) -> list[XmlElement]:
    """Our own earlier notes on targets that are now replaced."""
    signatures = tuple(
        _signature(entry) for entry, change in changes.items() if change.is_machine or change.is_approved
    )
    return [note for note in notes if note.content.startswith(signatures)]
