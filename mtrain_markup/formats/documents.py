"""Opening a document of any format."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Languages, named_languages
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.table import FORMATS, format_of
from mtrain_markup.markup.segment import Segment


def is_document(path: Path) -> bool:
    """Whether a file's content or name is that of a format. A pipe is not looked at, for that would use it up."""
    return path.is_file() and format_of(Input(path)) is not None


def read_document(source: Input, languages: Languages | None = None) -> Document:
    found = format_of(source)
    if found is None:
        names = " nor ".join(each.name for each in FORMATS)
        raise InputError(
            f"{source.name} is neither {names}. "
            "If it holds one segment a line, give it a name such as text.txt, and read it as lines."
        )
    return found.read(source.bom + b"".join(source.blocks()), languages, source.name)


class UnitPair(NamedTuple):
    """A segment of a document. A target that is no translation is empty, stale or a copy of the source."""

    id: str
    source: Segment
    target: Segment
    is_translated: bool


@dataclass(frozen=True)
class Bilingual:
    source_language: str | None
    target_language: str | None
    pairs: list[UnitPair]


def read_bilingual(path: Path, languages: Languages | None = None, syntaxes: Collection[str] = ()) -> Bilingual:
    """Every segment that is meant to be translated, in the file's order."""
    entries = read_document(Input(path), languages).entries(syntaxes=syntaxes)
    pairs = []
    for entry in entries:
        if entry.is_translatable and not entry.is_filler:
            name = f"{entry.unit}/{entry.segment}" if entry.segment else entry.unit
            pairs.append(UnitPair(name, entry.source, entry.target, entry.is_translated))
    return Bilingual(*named_languages(entries), pairs)
