"""Reading translations that exist, beside their sources: in one file with them, or in a second."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain, groupby, zip_longest
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError, UnreadableTranslation
from mtrain_markup.formats.base import Compiled, Document, Entry, Fault, Languages, named_languages
from mtrain_markup.formats.documents import read_document, read_translated
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import lines_of, read_lines
from mtrain_markup.formats.monolingual.siblings import Siblings, codes_in
from mtrain_markup.formats.table import format_of
from mtrain_markup.markup import codes
from mtrain_markup.markup.checking import without_moved_tags
from mtrain_markup.markup.checking.kinds import UNREADABLE
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.memo import Memo
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import XML, Pair, Segment
from mtrain_markup.markup.syntaxes import OPTIONAL
from mtrain_markup.text.languages import closeness
from mtrain_markup.text.plurals import is_known_language
from mtrain_markup.workflows.excuses import MARKER, excused_kinds

logger = logging.getLogger(__name__)


class ExistingTranslation(NamedTuple):
    """`pair` is what to compare. In a document, it lacks the tags that a target is free to add, drop or move.

    `forms` are all entries of the plural that it is a form of. `excused` are kinds of problem, by a comment.
    With a `fault`, it is no translation, but something else in the file that its compiler refuses.
    """

    file: str  # the target's
    line: int
    source: str
    target: str
    pair: Pair
    entry: Entry | None = None
    language: str | None = None
    forms: Sequence[Entry] = ()
    excused: Collection[str] = ()
    fault: Fault | None = None

    @property
    def syntaxes(self) -> tuple[str, ...]:
        """The optional syntaxes that the source's tags are in, since a format may have turned one on."""
        tags = self.pair[0].tags
        return tuple({tag.syntax for tag in tags if tag.syntax in OPTIONAL}) if tags else ()


def read_translations(
    paths: Sequence[Path],
    languages: Languages | None,
    syntaxes: Collection[str],
    encodings: Encodings,
    stated_format: str | None = None,
) -> Iterator[ExistingTranslation]:
    """Files that hold both languages, or a source and its translations. A file of lines has only one of those."""
    if not paths:
        raise InputError("Name a source and a target file, or bilingual files.")
    opened = partial(Input, stated_format=stated_format)
    first, others = opened(paths[0]), map(opened, paths[1:])

    def alone(file: Input) -> Iterator[ExistingTranslation]:
        return of_document(file, read_document(file, languages), syntaxes, languages or languages_of(None, file.path))

    if holds_both_languages(first, len(paths)):
        return chain.from_iterable(_or_its_fault(alone, file) for file in chain([first], others))

    memo = Memo()  # So the source of several translations is read once.

    def beside(source: Input, target: Input) -> Iterator[ExistingTranslation]:
        named = languages_of(source.path, target.path)
        own = (languages or named) if len(paths) == 2 else (named or languages)
        if not (found := format_of(source)) or found.kind == "page":
            from mtrain_markup.project.entries import recorded_blocks  # slow to import
            from mtrain_markup.project.file_plan import ANY_LANGUAGES, PlanOptions

            options = PlanOptions(languages or ANY_LANGUAGES, syntaxes, encodings.of_corpus()[1])
            if (blocks := recorded_blocks(source, target, options)) is not None:
                return in_their_file(target, blocks, own[1] if own else None)
        with memo.in_use() if len(paths) > 2 else nullcontext():
            if document := read_translated([source, target], own, encodings):
                return iter(list(of_document(target, document, syntaxes, own)))
        return of_lines(source, target, syntaxes, encodings, own[1] if own else None)

    later = (_or_its_fault(partial(beside, opened(paths[0])), each) for each in others)
    return chain(_or_its_fault(partial(beside, first), next(others)), chain.from_iterable(later))


def _or_its_fault(
    read: Callable[[Input], Iterator[ExistingTranslation]], translation: Input
) -> Iterator[ExistingTranslation]:
    """One translator's slip of syntax is a finding like any other, and does not keep the other files from a check."""
    try:
        return read(translation)
    except UnreadableTranslation as error:
        if error.file != translation.name:
            raise
        fault = Fault(error.line, "", str(error).removeprefix(error.file).partition(": ")[2].rstrip("."), UNREADABLE)
        named = languages_of(None, translation.path)
        return iter([_of_fault(translation, fault, named[1] if named else None)])


def _of_fault(file: Input, fault: Fault, language: str | None) -> ExistingTranslation:
    return ExistingTranslation(file.name, fault.line, "", "", (Segment(""), Segment("")), None, language, fault=fault)


def with_source_first(paths: Sequence[Path], languages: Languages | None, stated_format: str | None) -> list[Path]:
    """A pattern such as locales/*.json lists the source among its translations, in the order of the alphabet."""
    if len(paths) < 3 or not paths[0].is_file():
        return list(paths)
    source, wanted = paths[0], languages[0] if languages else "en"
    if holds_both_languages(Input(source, stated_format=stated_format), len(paths)):
        return list(paths)

    is_listed = source in (min(paths, key=str), min(paths, key=lambda path: re.sub(r"[\W_]", "", str(path).lower())))
    if is_listed and source not in paths[1:] and (named := languages_of(paths[1], source)):
        found = None if closeness(named[1], wanted) else Siblings().counterpart(source, named[1], wanted)
        if found and found in paths:
            logger.info("%s is taken for the source. To choose another, add --langs.", found)
            source = found
    others = [path for path in paths if path != source]
    return [source, *others] if others else list(paths)


def holds_both_languages(first: Input, count: int) -> bool:
    """Whether the first of so many files is bilingual, rather than the source of the others."""
    found = format_of(first)
    return count == 1 or (not found.is_monolingual if found else count > 2)


def languages_of(source: Path | None, target: Path | None) -> Languages | None:
    """The languages that two paths name where they differ, as values/ and values-ru/ do. The default is English."""
    ours, theirs = ([each.language for each in codes_in(path)] if path else [] for path in (source, target))
    own, other = (
        next((each for each in codes if each not in rest and is_known_language(each)), None)
        for codes, rest in ((ours, theirs), (theirs, ours))
    )
    return (own or "en", other) if other else None


def of_lines(
    source: Input, target: Input, syntaxes: Collection[str], encodings: Encodings, language: str | None = None
) -> Iterator[ExistingTranslation]:
    """Reads both in constant memory. Files of unequal length are refused at once, and pipes at their end."""
    names, own = (source.name, target.name), encodings.of_corpus()
    if all(file.path and file.path.is_file() for file in (source, target)):
        for _ in side_by_side(read_lines(source.path, own[0]), read_lines(target.path, own[1]), names):
            pass
    lines = side_by_side(lines_of(source, own[0]), lines_of(target, own[1]), names)
    for number, (ours, theirs) in enumerate(lines, 1):
        pair = parse(ours, syntaxes), parse(theirs, syntaxes)
        yield ExistingTranslation(target.name, number, ours, theirs, pair, language=language)


def side_by_side(sources: Iterable[str], targets: Iterable[str], names: Sequence[str]) -> Iterator[tuple[str, str]]:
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


def of_document(
    file: Input, document: Document, syntaxes: Collection[str], languages: Languages | None
) -> Iterator[ExistingTranslation]:
    """The translations in a file, followed by what its compiler refuses outside them."""
    entries = document.entries(syntaxes=syntaxes)
    language = named_languages(entries)[1] or (languages[1] if languages else None)
    yield from in_their_file(file, entries, language)
    for fault in document.faults() if isinstance(document, Compiled) else ():
        yield _of_fault(file, fault, language)


def in_their_file(file: Input, entries: Sequence[Entry], language: str | None) -> Iterator[ExistingTranslation]:
    """The entries' translations, each with its language, its plural's other forms and its excuses."""
    excused = excused_kinds(file.name, _text_with_excuses(file), entries)
    plurals: dict[tuple[str, str, bool], list[Entry]] = {}
    forms: dict[Entry, list[Entry]] = {}
    for entry in entries:
        if plural := entry.notes.plural:
            forms[entry] = plurals.setdefault((entry.notes.meaning, plural.message, plural.is_ordinal), [])
            forms[entry].append(entry)
    for entry, pair in _compared(entries):
        place = file.name, entry.line, entry.source.render(), entry.written_target
        own = entry.languages[1] or language
        yield ExistingTranslation(*place, pair, entry, own, forms.get(entry, ()), excused.get(entry, ()))


def _text_with_excuses(file: Input) -> str:
    """A file's text as far as it is ASCII, if it has an excuse. A pipe cannot be read again."""
    data = file.path.read_bytes().replace(b"\0", b"") if file.path and file.path.is_file() else b""
    return data.decode("ascii", "ignore") if MARKER.encode() in data else ""


def of_entries(name: str, entries: Iterable[Entry]) -> Iterator[ExistingTranslation]:
    for entry, pair in _compared(entries):
        yield ExistingTranslation(name, entry.line, entry.source.render(), entry.written_target, pair, entry)


def _compared(entries: Iterable[Entry]) -> Iterator[tuple[Entry, Pair]]:
    """The entries that are meant to be translated and share no target with others, each with what to compare."""
    # Entries of one unit stand together, and only those have a `segment`.
    for _, group in groupby(entries, lambda entry: entry.unit if entry.segment else entry):
        unit = list(group)
        pairs = without_moved_tags([(_needed(entry.source), _needed(entry.target)) for entry in unit])
        for entry, pair in zip(unit, pairs, strict=True):
            if entry.is_translatable and entry.is_equivalent and not entry.is_filler:
                yield entry, pair


def _needed(segment: Segment) -> Segment:
    """The segment without the tags that a translation does not need: comments, characters and bookmarks."""
    if not (tags := segment.tags):
        return segment
    gone = {index for index, tag in enumerate(tags) if tag.syntax == XML and not codes.is_code(tag)}
    return only_tags(segment, lambda index: not {index, tags[index].partner} & gone).segment if gone else segment
