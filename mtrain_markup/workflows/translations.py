"""Reading translations that exist, beside their sources: two files of lines, or bilingual files."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby, zip_longest
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Entry, Languages
from mtrain_markup.formats.documents import read_document
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import lines_of, read_lines
from mtrain_markup.formats.table import FORMATS, format_of, is_named_as_document
from mtrain_markup.formats.xliff import codes
from mtrain_markup.markup.checking import without_moved_tags
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import XML, Pair, Segment

# Compared line by line, such files would pass whatever is wrong in them.
_UNREAD_SUFFIXES = frozenset(
    {".po", ".pot", ".mo", ".json", ".arb", ".properties", ".yaml", ".yml", ".toml", ".ini", ".ftl", ".ts", ".csv"}
    | {".tsv", ".resx", ".resw", ".strings", ".stringsdict", ".xcstrings", ".html", ".htm", ".md", ".markdown"}
    | {".docx", ".xlsx", ".pptx", ".odt", ".pdf"}
)


class Translation(NamedTuple):
    """`pair` is what to compare. In a document, it lacks the tags that a target is free to add, drop or move."""

    file: str  # the target's
    line: int
    source: str
    target: str
    pair: Pair
    entry: Entry | None = None


def read_translations(
    paths: Sequence[Path], languages: Languages | None, syntaxes: Collection[str], encodings: Encodings
) -> Iterator[Translation]:
    """Two files are a source and its target, unless they are bilingual themselves."""
    if not paths:
        raise InputError("Name a source and a target file, or bilingual files.")
    if len(paths) == 2:
        source, target = files = [Input(path) for path in paths]
        if not any(map(format_of, files)):
            return of_lines(source, target, syntaxes, encodings)
        return chain.from_iterable(_of_document(file, languages, syntaxes) for file in files)
    return chain.from_iterable(_of_document(Input(path), languages, syntaxes) for path in paths)


def of_lines(source: Input, target: Input, syntaxes: Collection[str], encodings: Encodings) -> Iterator[Translation]:
    """In constant memory. Files of unequal length are refused before the first line, and pipes at the last."""
    for file in (source, target):
        _refuse_unread_format(file)
        if file.path and is_named_as_document(file.path) and file.beginning_as_xml.startswith("<?xml"):
            raise _not_bilingual(file)
    names, own = (source.name, target.name), encodings.of_corpus()
    if all(file.path and file.path.is_file() for file in (source, target)):
        for _ in _side_by_side(read_lines(source.path, own[0]), read_lines(target.path, own[1]), names):
            pass
    lines = _side_by_side(lines_of(source, own[0]), lines_of(target, own[1]), names)
    for number, (ours, theirs) in enumerate(lines, 1):
        yield Translation(target.name, number, ours, theirs, (parse(ours, syntaxes), parse(theirs, syntaxes)))


def _side_by_side(sources: Iterable[str], targets: Iterable[str], names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Blank lines after the end of the other file do not count."""
    source_count = target_count = 0
    is_unequal = False
    for source, target in zip_longest(sources, targets):
        source_count += source is not None
        target_count += target is not None
        if source is not None and target is not None:
            yield source, target
        elif (source or target or "").strip():
            is_unequal = True
    if is_unequal:
        raise InputError(
            f"There are {source_count} lines in {names[0]} but {target_count} in {names[1]}. "
            "Each line must be the translation of the same line in the other."
        )


def _of_document(file: Input, languages: Languages | None, syntaxes: Collection[str]) -> Iterator[Translation]:
    if not format_of(file):
        _refuse_unread_format(file)
        raise _not_bilingual(file)
    return of_entries(file.name, read_document(file, languages).entries(syntaxes=syntaxes))


def _refuse_unread_format(file: Input) -> None:
    suffix = Path(file.path.name.lower().removesuffix(".gz")).suffix if file.path else ""
    if suffix in _UNREAD_SUFFIXES:
        raise InputError(
            f"{file.name} is named as a {suffix} file, a format that cannot be read here. Convert it to XLIFF, "
            "as with Okapi's Tikal or Translate Toolkit. If it does have one segment a line, name it .txt."
        )


def _not_bilingual(file: Input) -> InputError:
    return InputError(
        f"{file.name} is neither {' nor '.join(each.name for each in FORMATS)}. "
        "Give either such files, or just two with one segment a line: SOURCE TARGET."
    )


def of_entries(name: str, entries: Iterable[Entry]) -> Iterator[Translation]:
    """Those that are meant to be translated, and whose target is theirs alone."""
    # Entries of one unit stand together, and only those have a `segment`.
    for _, group in groupby(entries, lambda entry: entry.unit if entry.segment else entry):
        unit = list(group)
        pairs = without_moved_tags([(_needed(entry.source), _needed(entry.target)) for entry in unit])
        for entry, pair in zip(unit, pairs, strict=True):
            if entry.is_translatable and entry.is_equivalent and not entry.is_filler:
                yield Translation(name, entry.line, entry.source.render(), entry.written_target, pair, entry)


def _needed(segment: Segment) -> Segment:
    """Less the file's own comments, characters and bookmarks."""
    tags = segment.tags
    gone = {index for index, tag in enumerate(tags) if tag.syntax == XML and not codes.is_code(tag)}
    return only_tags(segment, lambda index: not {index, tags[index].partner} & gone).segment if gone else segment
