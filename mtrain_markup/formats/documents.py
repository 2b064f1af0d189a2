"""Opening a document of any format."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Languages, named_languages
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.table import FORMATS, WITH_BOTH_LANGUAGES, format_of, is_named_as_document
from mtrain_markup.formats.unread import refuse_unread, unread
from mtrain_markup.markup.segment import Segment


def is_document(path: Path) -> bool:
    """Whether a file holds both languages. A pipe is not looked at, for that would use it up."""
    found = format_of(Input(path)) if path.is_file() else None
    return found is not None and not found.is_monolingual


def refuse_unless_lines(file: Input, *, may_be_named_xml: bool = True) -> None:
    """Refuses a file that is named as a format that cannot be read, unless the user says that it holds lines."""
    if file.stated_format:
        return
    refuse_unread(file.path)
    is_xml = not may_be_named_xml or file.beginning_as_xml.lstrip().startswith("<?xml")
    if file.path and is_named_as_document(file.path) and is_xml:
        *others, last = (f"<{each.xml_root}>" for each in FORMATS if each.xml_root)
        raise unread(
            f"{file.name} does not start with {', '.join(others)} or {last}, is neither DITA nor DocBook, and has no "
            "ITS rules. To translate all its text, add --format xml, or say more, as in --format xml:rules.its or "
            "--format xml:inline=b,i,untranslated=code."
        )


def read_document(source: Input, languages: Languages | None = None) -> Document:
    """A file that holds both languages."""
    found = format_of(source)
    if found is None:
        refuse_unless_lines(source)
    if found is None or found.is_monolingual:
        kind = f"is {found.name}, in one language" if found else f"is not {WITH_BOTH_LANGUAGES}"
        raise InputError(f"{source.name} {kind}. Name a source and its translation: SOURCE TARGET.")
    return found.open(source, None, OpenOptions(languages))


def read_translated(files: Sequence[Input], languages: Languages | None, encodings: Encodings) -> Document | None:
    """One file with both languages, or a source and its translation. None if those two have one segment a line."""
    if len(files) == 1:
        return read_document(files[0], languages)
    source, target = files
    ours, theirs = formats = format_of(source), format_of(target)
    for file, found in zip(files, formats, strict=True):
        if not found:
            refuse_unless_lines(file)
            if (ours or theirs) and not file.beginning.strip():
                raise InputError(f"{file.name} is empty. Export it again.")
        elif not found.is_monolingual:
            raise InputError(f"{file.name} holds both languages. Give it alone, and not in SOURCE TARGET.")
    if ours is not theirs:
        names = [found.name if found else "text with one segment a line" for found in formats]
        raise InputError(
            f"{source.name} is {names[0]}, but {target.name} is {names[1]}. "
            "Give two files of one format, or name theirs with --format."
        )
    if not ours:
        return None
    return ours.open(source, target, OpenOptions(languages, encodings.of_corpus()))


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
