"""What a review knows of a file, whether or not a record says whose its texts are."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from mtrain_markup.formats.base import Document, Entry, Fault
from mtrain_markup.formats.input import Input
from mtrain_markup.markup.segment import Segment
from mtrain_markup.project.texts import EntryState


class ReviewText(NamedTuple):
    """An entry with the text that its file holds. `original` is the entry as the `document` knows it.

    The `state` is None where nothing says who wrote the text. `doubt` and `earlier` are the record's.
    """

    key: str
    entry: Entry
    original: Entry
    state: EntryState | None
    doubt: str = ""
    earlier: Segment | None = None


class TextStore(Protocol):
    """A translation as it was when it was read. `written_paths` are the files that saving changes.

    `versions` has each file that was read, with its version from before that, or from the last save.
    """

    target: Input
    language: str | None
    document: Document
    texts: Sequence[ReviewText]
    faults: Sequence[Fault]
    versions: Mapping[Path, bytes]
    written_paths: Sequence[Path]
    is_recorded: bool

    def save(self, text: ReviewText, written: str, approved: Collection[str], *, has_errors: bool) -> None:
        """Writes one text as a person's. The entries with the `approved` keys lose their mark for review."""

    def reopened(self) -> "TextStore":
        """The same files, as they are on disk now."""
