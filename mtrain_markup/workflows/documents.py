"""Translating an XLIFF file, and adding tags to the translations in an XLIFF or TMX file."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.documents import Document, Languages
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.output import open_output
from mtrain_markup.formats.xliff import codes
from mtrain_markup.formats.xliff.completing import complete
from mtrain_markup.formats.xliff.version2 import Xliff2Unit
from mtrain_markup.formats.xml.content import EngineView, read_content
from mtrain_markup.formats.xml.reading import is_well_formed
from mtrain_markup.formats.xml.units import Change, Entry
from mtrain_markup.markup.result import Result, plain_text
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location
from mtrain_markup.workflows.translate import Translator, translate_parsed

logger = logging.getLogger(__name__)


_MOST_TAGS_IN_NOTE = 10


@dataclass(frozen=True)
class UnitResult:
    """What became of one segment of a document. `segment` is None where the unit has only one.

    `line` is where it stands in the input. If the result has an `error`, the file is unchanged there.
    """

    unit: str
    segment: str | None
    line: int
    result: Result


@dataclass(frozen=True)
class DocumentSummary:
    """The segments that were worked on, and how many were left alone for each reason."""

    results: tuple[UnitResult, ...]
    skipped: dict[str, int]


@dataclass(frozen=True)
class TaggingJob:
    """`pairs` are tagged sources with untagged targets. `others` are the file's other pairs, to align on."""

    source_language: str
    target_language: str
    pairs: Sequence[Pair]
    others: Sequence[Pair]


def translate_document(
    translator: Translator,
    document: Location,
    output: Location,
    *,
    overwrite: bool = False,
    ignore_languages: bool = False,
    strict: bool = False,
    progress: Progress = SILENT,
) -> DocumentSummary:
    """Fill the missing and empty targets of an XLIFF file, and write it to `output`, which may be the same path.

    The keyword arguments are the options of `mtrain-markup translate`.
    """
    return translate_input(
        translator, Input(Path(document)), Path(output), overwrite, ignore_languages, strict, progress
    )


def translate_input(
    translator: Translator,
    source: Input,
    output: Path | None,
    overwrite: bool,
    ignore_languages: bool,
    strict: bool,
    progress: Progress,
) -> DocumentSummary:
    """`translate_document` for a file that is open already, or a pipe."""
    languages = translator.source_language, translator.target_language
    if source.document_format() == "tmx":
        raise InputError(f"{source.name} is a translation memory. Train on it, or translate an XLIFF file instead.")
    document = Document(source, replaced=overwrite)
    if not ignore_languages:
        document.check_languages(
            languages,
            f"the engine translates from {' to '.join(languages)}. Use another engine, or add --ignore-languages.",
        )
    work = _Work(document, translator._preparer.strategy.handling.threshold, strict, is_machine=True)
    views: dict[Entry, tuple[EngineView, Segment]] = {}
    for unit in document.units:
        due = [
            entry
            for entry in unit.entries
            if work.takes(entry, "" if overwrite or not entry.is_translated else "already translated")
        ]
        moved = _moved_codes(set(unit.entries) - set(due)) if due else Counter()
        for entry in due:
            view = EngineView(entry.source, entry.preserves_space, entry.frame)
            views[entry] = view, _without_moved(view.segment, moved)
    with open_output(output) as stream:
        with progress.step("Translating", len(views)) as advance:
            results = translate_parsed(translator, (segment for _, segment in views.values()))
            for (entry, (view, segment)), result in zip(views.items(), results, strict=True):
                work.accept(entry, result, partial(_translated, view, segment, document.encoding))
                advance(1)
        stream.write(document.changed(work.changes, translator.target_language))
    return work.summary()


def tag_document(
    document: Location,
    output: Location | None,
    place: Callable[[TaggingJob], Iterable[Result]],
    *,
    languages: Languages | None = None,
    threshold: float = 0.5,
    strict: bool = False,
) -> DocumentSummary:
    """Add the tags that the targets of an XLIFF or TMX file lack. Their text, and the tags they have, stay.

    `place` is called at most once, and gives one result for each of the job's pairs.
    """
    file = Document(Input(Path(document)), languages)
    if languages:
        file.check_languages(languages, f"--langs says {' '.join(languages)}. Correct it, or leave it out.")
    work = _Work(file, threshold, strict, is_machine=False)
    due: dict[Entry, tuple[Segment, Segment, dict[int, int]]] = {}
    others = []
    for unit in file.units:
        moved = _moved_codes(unit.entries) if len(unit.entries) > 1 else Counter()
        for entry in unit.entries:
            source, target = read_content(entry.source), read_content(entry.target)
            wanted = _without_moved(codes.without(source, lambda tag: not codes.is_code(tag)), moved, target)
            present = codes.counterparts(wanted, target, ids_bind=isinstance(unit, Xliff2Unit))
            reason = "with all their tags" if len(present) == len(wanted.tags) else ""
            if work.takes(entry, reason if entry.is_translated else "without a translation"):
                due[entry] = wanted, target, present
            elif entry.is_translated and entry.is_equivalent and source.text != target.text:
                others.append((source, target))
    with open_output(Path(output) if output else None) as stream:
        if due:
            source_language, target_language = languages or file.languages()
            if not source_language or not target_language:
                raise InputError(f"{file.name} does not name both of its languages. Give them with --langs.")
            pairs = [(source, Segment(target.text)) for source, target, _ in due.values()]
            results = place(TaggingJob(source_language, target_language, pairs, others))
            for (entry, details), result in zip(due.items(), results, strict=True):
                work.accept(entry, result, partial(_tagged, *details))
        stream.write(file.changed(work.changes, languages[1] if languages else None))
    return work.summary()


def _translated(view: EngineView, source: Segment, encoding: str, result: Result) -> Result:
    return view.restore(codes.obey_hints(source, result), encoding)


def _tagged(source: Segment, target: Segment, present: dict[int, int], result: Result) -> Result:
    if plain_text(result) != target.text:
        raise InputError("placing the tags changed the translation's text")
    completed = complete(source, target, present, codes.obey_hints(source, result))
    return codes.doubt_disturbed(source, completed) if target.tags else completed


def _moved_codes(entries: Iterable[Entry]) -> Counter[Hashable]:
    return codes.moved_codes(
        (read_content(entry.source), read_content(entry.target)) for entry in entries if "<" in entry.target
    )


def _without_moved(source: Segment, moved: Counter[Hashable], target: Segment | None = None) -> Segment:
    """A code that the translator took into another segment of the unit must not appear twice."""
    own = set(map(codes.identity, target.tags)) if target else set()
    return codes.without(source, lambda tag: codes.identity(tag) in moved.keys() - own) if moved else source


class _Work:
    """The changes to a document, and the account of them."""

    def __init__(self, document: Document, threshold: float, strict: bool, *, is_machine: bool) -> None:
        self._name, self._threshold, self._strict, self._is_machine = document.name, threshold, strict, is_machine
        self._results: list[UnitResult] = []
        self._skipped: Counter[str] = Counter()
        self.changes: dict[Entry, Change] = {}

    def takes(self, entry: Entry, objection: str) -> bool:
        """Whether to work on the entry. If not, it is counted, unless it has nothing to work on."""
        if not entry.source.strip() or entry.is_ignorable:
            return False
        if reason := objection if entry.is_open else "locked or not to be translated":
            self._skipped[reason] += 1
        return not reason

    def accept(self, entry: Entry, result: Result, finish: Callable[[Result], Result]) -> None:
        error = result.error
        if error is None:
            try:
                result = finish(result)
                error = None if is_well_formed(result.text) else "the new target would not be well-formed XML"
            except InputError as failure:
                error = str(failure)
        if error is not None:
            report_failure(f"{self._name}, {entry.label} (line {entry.line})", error, self._strict)
            result = Result(entry.target, (), error)
        elif self._is_machine or result.tags:
            self.changes[entry] = Change(result.text, self._is_machine, self._doubt(result))
        self._results.append(UnitResult(entry.unit, entry.segment, entry.line, result))

    def summary(self) -> DocumentSummary:
        return DocumentSummary(tuple(self._results), dict(self._skipped))

    def _doubt(self, result: Result) -> str | None:
        doubted = [tag for tag in result.tags if tag.confidence < self._threshold and not tag.tag.startswith("</")]
        sentences = []
        for start, is_dropped in (("Check the place of", False), ("Left out as uncertain:", True)):
            names = [tag.tag for tag in doubted if (tag.offset is None) == is_dropped]
            if names:
                more = " and others" if len(names) > _MOST_TAGS_IN_NOTE else ""
                sentences.append(f"{start} {', '.join(names[:_MOST_TAGS_IN_NOTE])}{more}.")
        return " ".join(sentences) or None


def report_failure(place: str, error: str, strict: bool) -> None:
    """One bad segment is a warning, or with `strict` the end of the run."""
    if strict:
        raise InputError(f"{place}: {error}. Without --strict, such a segment is kept as it came.")
    logger.warning("%s: %s. It is kept as it came.", place, error)
