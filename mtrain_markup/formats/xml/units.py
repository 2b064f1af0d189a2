"""What XLIFF and TMX have in common: units of one or more segments, whose targets can be changed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from xml.sax.saxutils import escape

from mtrain_markup.formats.base import Change
from mtrain_markup.formats.xml.content import has_text, read_content
from mtrain_markup.formats.xml.editing import Editor
from mtrain_markup.formats.xml.reading import Node
from mtrain_markup.markup.segment import Pair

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
    awaits_translation: bool = False  # by its state
    preserves_space: bool = False
    frame: tuple[str, str] = ("", "")  # markup that stands for translate annotations which reach beyond it

    def read(self, syntaxes: Collection[str] = ()) -> Pair:
        return (
            read_content(self.source, syntaxes, preserves_space=self.preserves_space),
            read_content(self.target, syntaxes, preserves_space=self.preserves_space),
        )

    @property
    def is_open(self) -> bool:
        return self.is_translatable and self.is_equivalent and not self.is_locked

    @property
    def is_translated(self) -> bool:
        """Tools prepare targets with the source's codes alone, or with a copy marked as untranslated."""
        if not has_text(self.source):
            return bool(self.target.strip())
        return has_text(self.target) and not (self.awaits_translation and self.target == self.source)


Changes = Mapping[XmlEntry, Change]


class Unit(ABC):
    node: Node
    entries: list[XmlEntry]
    source_language: str | None
    target_language: str | None
    ids_bind = False  # whether a target's code must have the id of the source's

    @abstractmethod
    def write(self, editor: Editor, changes: Changes, target_language: str | None) -> None:
        """Apply changes to some of the entries. The language is for a file that names none."""


def is_locked(node: Node) -> bool:
    """Each tool has an attribute of its own for this, such as mq:locked="locked"."""
    return any(
        key.rpartition(":")[2] == "locked" and value.lower() in ("true", "yes", "1", "locked")
        for ancestor in node.lineage()
        for key, value in ancestor.attributes.items()
    )


def _signature(entry: XmlEntry) -> str:
    return escape(f"{TOOL}, segment {entry.segment}: " if entry.segment else f"{TOOL}: ")


def new_notes(changes: Changes) -> list[str]:
    return [_signature(entry) + escape(change.doubt) for entry, change in changes.items() if change.doubt]


def outdated_notes(notes: Iterable[Node], changes: Changes) -> list[Node]:
    """Our own earlier notes on targets that are now replaced."""
    signatures = tuple(_signature(entry) for entry, change in changes.items() if change.is_machine)
    return [note for note in notes if note.content.startswith(signatures)]
