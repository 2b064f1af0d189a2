"""A source file with the file for its translation, and their bytes at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mtrain_markup import system
from mtrain_markup.formats.input import Input


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A file's content, which can be opened any number of times."""

    file: Input  # It has been read, and only gives the name.
    content: bytes

    @classmethod
    def of(cls, file: Input) -> "Snapshot":
        return cls(file, file.whole())

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def path(self) -> Path | None:
        return self.file.path

    def opened(self) -> Input:
        return self.file.with_content(self.content)


@dataclass(frozen=True, eq=False)
class FilePair:
    """The `record` knows the pair by its `name`. A `target` of None is standard output, which has no record.

    A `source` of None is gone, and its translation is to go too. `skip` has patterns for the keys that are copied.
    `is_alone` says that the record is the target's hidden one, which knows the pair by its source.
    """

    source: Path | Snapshot | None
    target: Path | None
    record: Path | None = None
    name: str = ""
    skip: Sequence[str] = ()
    is_alone: bool = False
    folders: tuple[Path, Path] | None = field(default=None, kw_only=True)  # if the two are files of whole folders
    stated_format: str | None = None
    is_unlisted: bool = False  # only the record knows the target, which is never written, but may have been renamed

    @property
    def source_name(self) -> str:
        return self.source.name if isinstance(self.source, Snapshot) else str(self.source or self.target)

    @property
    def is_in_place(self) -> bool:
        """Whether one file holds both the source and the translation."""
        source = self.source.path if isinstance(self.source, Snapshot) else self.source
        return bool(source and self.target and system.identity_of(source) == system.identity_of(self.target))

    def read_source(self) -> Snapshot | None:
        source = self.source
        if isinstance(source, Snapshot) and not self.is_in_place:
            return source
        path = source.path if isinstance(source, Snapshot) else source
        return Snapshot.of(Input(path, stated_format=self.stated_format)) if path else None

    def read_target(self) -> Snapshot | None:
        """The file that is to be updated, unless it is missing or empty."""
        if not self.target or not self.target.is_file() or system.is_stream(self.target):
            return None
        target = Snapshot.of(Input(self.target, stated_format=self.stated_format))
        return target if target.opened().beginning.strip() else None
