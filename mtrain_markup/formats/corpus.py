"""Parallel text for training and testing."""

import logging
import os
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Languages
from mtrain_markup.formats.documents import is_document
from mtrain_markup.formats.encoding import UTF_8, Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.keyed_corpus import (
    is_in_other_language,
    is_monolingual,
    keyed_entries,
    pairs_among,
    with_counterpart,
)
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.formats.mismatch import SAMPLE_SIZE, find_shift, looks_swapped
from mtrain_markup.formats.table import CORPUS_FILES, WITH_BOTH_LANGUAGES, is_named_as_document, is_template
from mtrain_markup.formats.tmx import TmxUnit, variants
from mtrain_markup.formats.xliff.units import xliff_unit
from mtrain_markup.formats.xml.content import is_copy
from mtrain_markup.formats.xml.reading import XmlReader, has_control_character, has_units
from mtrain_markup.formats.xml.units import XmlEntry
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.system import Location
from mtrain_markup.text.languages import best_two, closeness

logger = logging.getLogger(__name__)


class CorpusRecord(NamedTuple):
    """A pair for a memory. `date` is empty, or sorts by time. A draft is marked as awaiting review."""

    source: Segment
    target: Segment
    date: str = ""
    is_draft: bool = False
    context: str = ""


@dataclass(frozen=True)
class Corpus:
    """Pairs that were checked and counted, and that can be streamed any number of times."""

    files: tuple[Path, ...]
    size: int
    pairs: Callable[[], Iterator[Pair]]
    own_records: Callable[[], Iterator[CorpusRecord]] | None = None  # where the files say more than the pairs do

    def records(self) -> Iterator[CorpusRecord]:
        """The pairs for a memory. Unlike those for training, they include approved copies of the source."""
        return self.own_records() if self.own_records else (CorpusRecord(*pair) for pair in self.pairs())


def paths_of(corpus: Location | Sequence[Location]) -> list[Path]:
    return [Path(corpus)] if isinstance(corpus, str | os.PathLike) else [Path(location) for location in corpus]


def open_corpus(
    location: Path | Sequence[Path],
    source_language: str,
    target_language: str,
    encodings: tuple[Encoding, Encoding] = (UTF_8, UTF_8),
    syntaxes: Collection[str] = (),
    *,
    takes_copies: bool = False,
) -> Corpus:
    """Opens bilingual or keyed files, folders of them, or prefixes such as `train` for `train.de` and `train.en`.

    Logs a warning where the two sides look shifted or swapped. A memory `takes_copies`: units of TMX or PO whose
    target is their source.
    """
    languages = source_language, target_language
    parts: dict[tuple[Path, ...], Corpus] = {}
    unusable = []
    found = _parts([location] if isinstance(location, Path) else location, languages)
    if len({files for files in found if len(files) > 1}) > 1:
        encodings = replace(encodings[0], is_shared=True), replace(encodings[1], is_shared=True)
    for files in found:
        if (key := tuple(file.resolve() for file in files)) in parts:
            continue
        try:
            if is_monolingual(files[0]) or (len(files) == 1 and not has_units(Input(files[0]))):
                parts[key] = _open_keyed(files, languages, syntaxes, takes_copies)
            elif len(files) == 1:
                parts[key] = _open_document(files[0], languages, syntaxes, takes_copies)
            else:
                parts[key] = _open_lines(files, languages, encodings, syntaxes)
        except _NoPairsError as error:
            unusable.append(str(error))
    if not parts:
        raise InputError(" ".join(unusable[:3]) or f"Name a corpus: a prefix, or a file in {WITH_BOTH_LANGUAGES}.")
    for message in unusable:
        logger.warning("%s", message)
    return Corpus(
        tuple(file for part in parts.values() for file in part.files),
        sum(part.size for part in parts.values()),
        lambda: chain.from_iterable(part.pairs() for part in parts.values()),
        lambda: chain.from_iterable(part.records() for part in parts.values()),
    )


class _NoPairsError(InputError):
    """A part of a corpus has no pairs. That is fatal only if no other part has any."""


def corpus_files(paths: Sequence[Path], languages: Languages) -> list[Path]:
    """The files that `open_corpus` reads."""
    return [file for files in _parts(paths, languages) for file in files]


def _parts(paths: Sequence[Path], languages: Languages) -> list[tuple[Path, ...]]:
    keyed = list(filter(is_monolingual, paths))
    return [files for path in paths for files in _resolve(path, keyed, languages)]


def _resolve(path: Path, keyed: Sequence[Path], languages: Languages) -> list[tuple[Path, ...]]:
    """A bilingual file by itself, a keyed file with its counterpart, or the two files of a prefix."""
    if is_document(path):
        return [(path,)]
    if path in keyed:
        return [with_counterpart(path, keyed, languages)]
    exact = tuple(Path(f"{path}.{language}") for language in languages)
    if all(file.is_file() for file in exact):
        return [exact]
    start = f"{path.name}."
    siblings = sorted(path.parent.iterdir()) if path.parent.is_dir() else []
    siblings = [file for file in siblings if file.name.startswith(start) and file.is_file()]
    codes = {file: code for file in siblings if "." not in (code := file.name[len(start) :].removesuffix(".gz"))}
    if chosen := best_two(codes.values(), *languages):
        files = tuple(list(codes)[index] for index in chosen)
        _refuse_rivals(files, codes, languages)
        return [files]
    if path.is_dir():
        visible = [file for file in sorted(path.rglob("*")) if not file.name.startswith(".")]
        named = [file for file in visible if is_named_as_document(file) and not is_template(file)]
        bilingual = [(file,) for file in named if is_document(file) and not is_in_other_language(file, languages)]
        # Pages are paired less surely, so an app's README does not join its strings.
        if found := [*bilingual, *pairs_among(named, languages, "keyed")] or [*pairs_among(named, languages, "page")]:
            return found
    usage = f"A corpus is {CORPUS_FILES}, a folder of them, or a prefix: "
    usage += f"'train' for train.{languages[0]} and train.{languages[1]}."
    if path.exists():
        cause = f"holds no corpus in {' and '.join(languages)}" if path.is_dir() else "is no corpus"
        raise InputError(f"{path} {cause}. {usage}")
    missing = path if is_named_as_document(path) else next(file for file in exact if not file.is_file())
    raise InputError(f"There is no file {missing}. {usage}")


def _refuse_rivals(files: tuple[Path, ...], codes: dict[Path, str], languages: Languages) -> None:
    for file, language in zip(files, languages, strict=True):
        for rival, code in codes.items():
            is_as_close = closeness(code, language) == closeness(codes[file], language)
            if rival not in files and is_as_close and code != codes[file]:
                raise InputError(f"Both {file} and {rival} are in '{language}'. Give the code as the file has it.")


def _open_lines(
    files: tuple[Path, ...], languages: Languages, encodings: tuple[Encoding, Encoding], syntaxes: Collection[str]
) -> Corpus:
    lengths, samples = (array("I"), array("I")), (list[str](), list[str]())
    ends = []
    for path, encoding, side, sample in zip(files, encodings, lengths, samples, strict=True):
        end = 0
        for line in read_lines(path, encoding):
            side.append(len(line))
            end = len(side) if line.strip() else end
            if len(sample) < SAMPLE_SIZE:
                sample.append(line)
        ends.append(end)
    size = min(map(len, lengths))
    shift = find_shift(*lengths)
    if max(ends) > size:  # blank lines at the end of one file do no harm
        raise InputError(
            f"{files[0]} has {len(lengths[0])} lines, but {files[1]} has {len(lengths[1])}. "
            "Each line must be the translation of the same line in the other file."
            + (f" They seem to part near line {shift.line}." if shift else "")
        )
    if not size:
        raise _NoPairsError(f"{files[0]} and {files[1]} are empty.")
    if shift:
        logger.warning("%s and %s look shifted: %s. Check that each line has its translation beside it.", *files, shift)
    if looks_swapped(*samples, *languages):
        logger.warning("%s and %s look swapped: each seems to hold the other's language. Check their names.", *files)

    def pairs() -> Iterator[Pair]:
        for source, target in zip(*map(read_lines, files, encodings), strict=False):
            yield parse(source, syntaxes), parse(target, syntaxes)

    return Corpus(files, size, pairs)


def _open_keyed(files: tuple[Path, ...], languages: Languages, syntaxes: Collection[str], takes_copies: bool) -> Corpus:
    skipped: Counter[str] = Counter()
    size = sum(1 for _ in keyed_entries(files, languages, syntaxes, skipped, takes_copies))
    _account_for(files[-1], languages, size, skipped)

    def pairs() -> Iterator[Pair]:
        entries = keyed_entries(files, languages, syntaxes, Counter(), takes_copies)
        return ((entry.source, entry.target) for entry in entries)

    def records() -> Iterator[CorpusRecord]:
        entries = keyed_entries(files, languages, syntaxes, Counter(), takes_copies=True)
        return (CorpusRecord(entry.source, entry.target, context=entry.context) for entry in entries)

    return Corpus(files, size, pairs, records)


def _account_for(path: Path, languages: Languages, size: int, skipped: Counter[str]) -> None:
    reasons = "; ".join(f"{count} {reason}" for reason, count in skipped.most_common(5))
    if not size:
        raise _NoPairsError(f"{path} has no pairs in {' and '.join(languages)} (segments: {reasons or 'none'}).")
    if skipped:
        logger.info("%s: took %d pairs; passed over %s.", path, size, reasons)


def _open_document(path: Path, languages: Languages, syntaxes: Collection[str], takes_copies: bool) -> Corpus:
    for least in (2, 1):  # another region will do only if the file lacks the one asked for
        skipped: Counter[str] = Counter()
        lengths, sample = (array("I"), array("I")), list[tuple[str, str]]()
        for entry, _ in _entries(path, languages, least, skipped, takes_copies):
            pair = entry.source, entry.target
            for side, content in zip(lengths, pair, strict=True):
                side.append(len(content))
            if len(sample) < SAMPLE_SIZE:
                sample.append(pair)
        if sample:
            break
    _account_for(path, languages, len(lengths[0]), skipped)
    if shift := find_shift(*lengths):
        logger.warning("The two sides of %s look shifted or unrelated near pair %d. Check them.", path, shift.line)
    if looks_swapped([source for source, _ in sample], [target for _, target in sample], *languages):
        logger.warning("The two sides of %s look swapped: each seems to hold the other's language.", path)

    def pairs() -> Iterator[Pair]:
        entries = _entries(path, languages, least, Counter(), takes_copies)
        return (entry.read((*syntaxes, *own)) for entry, own in entries)

    def records() -> Iterator[CorpusRecord]:
        entries = _entries(path, languages, least, Counter(), takes_copies=True)
        return (CorpusRecord(*entry.read((*syntaxes, *own)), entry.date, entry.is_draft) for entry, own in entries)

    return Corpus((path,), len(lengths[0]), pairs, records)


def _entries(
    path: Path, languages: Languages, least: int, skipped: Counter[str], takes_copies: bool
) -> Iterator[tuple[XmlEntry, tuple[str, ...]]]:
    """Streams a document's pairs, turned round if its source is the target language, and their dialect's syntaxes."""
    for number, node in enumerate(XmlReader(Input(path), keep=False).units(), 1):
        if has_control_character(node.content):
            skipped["with a control character"] += 1
            continue
        if node.local_name == "tu":
            memory = TmxUnit(node, number, languages, least)
            if not memory.entries:
                skipped[f"in {', '.join(code for code, _ in variants(node)) or 'no language'}"] += 1
            for entry in memory.entries:
                if not (takes_copies or memory.is_in_one_language) and is_copy(entry.source, entry.target):
                    skipped["whose target copies the source"] += 1
                else:
                    yield entry, ()
            continue
        unit = xliff_unit(node)
        source_language = unit.source_language or languages[0]
        is_turned = closeness(source_language, languages[1]) > closeness(source_language, languages[0])
        codes = source_language, unit.target_language or languages[not is_turned]
        chosen = best_two(codes, *languages, least)
        for entry in unit.entries:
            if not entry.is_translatable and entry.target.strip() in ("", entry.source.strip()):
                continue
            if not chosen:
                skipped[f"in {', '.join(filter(None, (source_language, unit.target_language)))}"] += 1
            elif not entry.is_translated:
                skipped["without a translation"] += 1
            elif entry.is_rejected:
                skipped["marked as rejected"] += 1
            elif entry.is_equivalent:
                entry = replace(entry, source=entry.target, target=entry.source) if chosen[0] else entry
                yield entry, unit.syntaxes
