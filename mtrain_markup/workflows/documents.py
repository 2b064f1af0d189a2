"""Translating a document, and adding tags to the translations in one."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import UNPAIRED, Change, Document, Entry, Languages, Task, named_languages
from mtrain_markup.formats.contexts import contexts_of
from mtrain_markup.formats.documents import is_document, read_translated, refuse_unless_lines
from mtrain_markup.formats.encoding import Encoding, Encodings
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import lines_of
from mtrain_markup.formats.output import open_output, refuse_replacing, version_before, write_line
from mtrain_markup.formats.table import format_of
from mtrain_markup.markup.checking import NO_PATTERNS, check
from mtrain_markup.markup.checking.kinds import OF_ANSWERS, errors_in
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.context import Context
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.markup.segment import Pair
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.unit import Unit
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location, identity_of, is_stream
from mtrain_markup.text.languages import closeness
from mtrain_markup.workflows.translations import of_entries

if TYPE_CHECKING:  # slow to import, and tagging needs no engine
    from mtrain_markup.workflows.translate import Translator

logger = logging.getLogger(__name__)


_COMPLETE = "with all their tags"
LEFT_WITH_ERRORS = "left with errors that 'check' lists"


@dataclass(frozen=True)
class UnitResult:
    """What became of one segment of a document. `segment` is None where the unit has only one.

    `line` is where it stands in the input, and in a file of lines it is the `unit` too.
    If the result has an `error`, the file is unchanged there.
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

    source_language: str | None
    target_language: str | None
    pairs: Sequence[Pair]
    others: Sequence[Pair]


def translate_document(
    translator: "Translator",
    document: Location,
    output: Location,
    *,
    overwrite: bool = False,
    ignore_languages: bool = False,
    strict: bool = False,
    near_matches: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    progress: Progress = SILENT,
) -> DocumentSummary:
    """Translate a file of any format, and write it to `output`. Translations that exist already stay.

    The keyword arguments are the options of `mtrain-markup translate`.
    """
    source = Input(Path(document), stated_format=format)
    refuse_replacing([("-o", Path(output))], [*translator.files, *sources_to_keep(source, Path(output))])
    choices = overwrite, ignore_languages, strict, near_matches, encoding
    return translate_input(translator, source, Path(output), *choices, progress)


def sources_to_keep(source: Input, output: Path | None) -> list[Path | None]:
    """The source, unless it holds its own translation and is updated in place."""
    is_in_place = output and source.path and identity_of(output) == identity_of(source.path)
    return [] if is_in_place and (found := format_of(source)) and not found.is_monolingual else [source.path]


def translate_input(
    translator: "Translator",
    source: Input,
    output: Path | None,
    overwrite: bool,
    ignore_languages: bool,
    strict: bool,
    near_matches: bool,
    encoding: str,
    progress: Progress,
) -> DocumentSummary:
    """`translate_document` for a file that is open already, or a pipe. Its caller has used `refuse_replacing`."""
    languages, options = (translator.source_language, translator.target_language), translator.pipeline.options
    found, stated = format_of(source), Encoding(encoding, "--encoding")
    if not found:
        refuse_unless_lines(source, may_be_named_xml=False)
        refuse_lines_for_document(source, output, overwrite)
        return _translate_lines(translator, list(lines_of(source, stated)), source.name, output, strict, progress)
    version = version_before(output)
    existing = None if overwrite else _existing_translation(source, output)
    opening = OpenOptions(
        languages,
        (stated, stated),
        True,
        output,
        lambda sources: translator.pipeline.translate(list(map(Unit, sources))),
    )
    document = found.open(source, existing, opening)
    entries = document.entries(replaced=overwrite, syntaxes=options.syntaxes)
    if not ignore_languages:
        remedy = "Use another engine, or add --ignore-languages."
        complaint = f"the engine translates from {' to '.join(languages)}. {remedy}"
        _check_languages(source.name, entries, languages, complaint)
    work = _Work(source.name, translator.pipeline.threshold, strict, is_machine=True)
    due = []
    for entry in entries:
        if work.takes(entry, "already translated" if entry.is_translated and not overwrite else ""):
            due.append(entry)
    tasks = document.translation_tasks(due)
    contexts = contexts_of(
        entries, due, by_people=[each for each in entries if each.is_translated and not each.is_draft]
    )
    if output:  # a new language has no folder yet, such as values-de
        output.parent.mkdir(parents=True, exist_ok=True)
    with open_output(output, version) as stream:
        with progress.step("Translating", len(tasks)) as advance:
            asked = ((entry, task) for entry, task in zip(due, tasks, strict=True) if not task.match)
            results = translator.pipeline.translate(
                [unit for entry, task in asked for unit in _units(task, contexts[entry])]
            )
            for entry, task in zip(due, tasks, strict=True):
                work.accept(entry, task, results)
                advance(1)
        protection = Protection(options.patterns, options.copy_elements)
        may_drop = translator.pipeline.may_drop
        changes = work.changes(document, entries, protection, may_drop=may_drop)
        if not near_matches:  # they may be another client's, and this file may be sent out
            changes = {entry: replace(change, near_matches=()) for entry, change in changes.items()}
        stream.write(document.write(changes, translator.target_language))
    return work.summary()


def _existing_translation(source: Input, output: Path | None) -> Input | None:
    """The file that is to be updated, unless it is empty or is the source itself."""
    if not output or not output.is_file() or is_stream(output):
        return None
    if source.path and output.samefile(source.path):
        return None
    existing = Input(output)
    return existing if existing.beginning.strip() else None


def refuse_lines_for_document(source: Input, output: Path | None, overwrite: bool) -> None:
    """Lines cannot update a file that holds both languages, such as a memory."""
    if output and not (overwrite or source.stated_format or is_stream(output)) and is_document(output):
        raise InputError(
            f"{output} holds translations, which the lines of {source.name} would replace. "
            "Give -o another name, or add --overwrite."
        )


def _translate_lines(
    translator: "Translator", lines: Sequence[str], name: str, output: Path | None, strict: bool, progress: Progress
) -> DocumentSummary:
    results = []
    with open_output(output) as stream, progress.step("Translating", len(lines)) as advance:
        for number, result in enumerate(translator.translate_all(lines), 1):
            report_line(f"{name}, line {number}", result, strict)
            write_line(stream, result.text)
            results.append(UnitResult(str(number), None, number, result))
            advance(1)
    return DocumentSummary(tuple(results), {})


def _units(task: Task, context: Context) -> Iterator[Unit]:
    """The task's source, and then those of its subflows. A format's `finish` takes text that is escaped as XML."""
    yield Unit(task.source, context, is_xml=True, is_escaped_later=task.checks_itself)
    for subflow in task.subflows:
        yield from _units(subflow, Context())


def _finished(task: Task, results: Iterator[Target]) -> Target:
    """Takes a result for each of the task's `_units`. If one of them failed, the task has."""
    own = next(results)
    subflows = [_finished(subflow, results) for subflow in task.subflows]
    try:
        finished = next((each for each in (own, *subflows) if each.error), None) or task.finish(own, *subflows)
    except InputError as failure:
        return Target.failure(own.segment, failure)
    return replace(
        finished,
        problems=(*own.problems, *finished.problems),
        made_by=own.made_by,
        score=own.score,
        near_matches=own.near_matches,
    )


def tag_document(
    document: Location,
    output: Location | None,
    place: Callable[[TaggingJob], Iterable[Target]],
    *,
    translation: Location | None = None,
    format: str | None = None,
    encoding: str | Encodings = "utf-8",
    languages: Languages | None = None,
    syntaxes: Collection[str] = (),
    threshold: float | None = None,
    strict: bool = False,
    other_inputs: Sequence[Path] = (),
) -> DocumentSummary:
    """Add the tags that a file's targets lack, or its `translation` does. Their text, and the tags they have, stay.

    `place` is called at most once, and gives one result for each of the job's pairs.
    """
    destination = Path(output) if output else None
    refuse_replacing([("-o", destination)], [*other_inputs, document if translation else None])
    version = version_before(destination)
    inputs = [Input(Path(path), stated_format=format) for path in (document, translation) if path]
    file = read_translated(inputs, languages, Encodings(encoding) if isinstance(encoding, str) else encoding)
    if not file:
        raise InputError(f"{document} and {translation} have one segment a line. Give their lines to transfer_all.")
    source = inputs[-1]
    entries = file.entries(syntaxes=syntaxes)
    if languages:
        complaint = f"--langs says {' '.join(languages)}. Correct it, or leave it out."
        _check_languages(source.name, entries, languages, complaint)
    work = _Work(source.name, threshold, strict, is_machine=False)
    due: dict[Entry, Task] = {}
    others = []
    for entry in entries:
        task = file.tagging_task(entry)
        objection = "" if task else _COMPLETE
        if work.takes(entry, objection if entry.is_translated or entry.is_unsure else "without a translation") and task:
            due[entry] = task
        elif entry.is_translated and entry.is_equivalent and entry.source.text != entry.target.text:
            others.append((entry.source, entry.target))
    with open_output(destination, version) as stream:
        if due:
            pairs = [(task.source, entry.target.without_tags()) for entry, task in due.items()]
            results = iter(place(TaggingJob(*(languages or named_languages(entries)), pairs, others)))
            for entry, task in due.items():
                work.accept(entry, task, results)
        stream.write(file.write(work.changes(file, entries, may_drop=True), languages[1] if languages else None))
    return work.summary()


def _check_languages(name: str, entries: Iterable[Entry], wanted: Languages, complaint: str) -> None:
    for entry in entries:
        if any(code and not closeness(code, other) for code, other in zip(entry.languages, wanted, strict=True)):
            source, target = entry.languages
            pair = f"from {source} to {target}" if target else f"in {source}"
            stated = f"the text is {pair}" if source else f"the translation is in {target}"
            raise InputError(f"{name}, line {entry.line}: {stated}, but {complaint}")


class _Work:
    """The changes to a document, and the account of them."""

    def __init__(self, name: str, threshold: float | None, strict: bool, *, is_machine: bool) -> None:
        self._name, self._threshold, self._strict, self._is_machine = name, threshold, strict, is_machine
        self._targets: dict[Entry, Target] = {}
        self._results: dict[Entry, Result] = {}
        self._skipped: Counter[str] = Counter()

    def takes(self, entry: Entry, objection: str) -> bool:
        """Whether to work on the entry. If not, it is counted, unless it has nothing to work on."""
        if entry.is_filler:
            return False
        if reason := objection if entry.is_open else "locked or not to be translated":
            self._skipped[reason] += 1
        return not reason

    def accept(self, entry: Entry, task: Task, results: Iterator[Target]) -> None:
        result = replace(task.match, made_by="memory", score=100) if task.match else _finished(task, results)
        if result.error is not None:
            fate = "left untranslated" if self._is_machine else "kept as it came"
            report_failure(self._place(entry), result.error, self._strict, fate)
            result = replace(Target.plain(entry.written_target), error=result.error)
        self._targets[entry] = result

    def changes(
        self, document: Document, entries: Sequence[Entry], protection: Protection = NO_PATTERNS, *, may_drop: bool
    ) -> dict[Entry, Change]:
        """Check what the file will hold, as `check` would, and so learn what to tell its reviewer."""
        future = {}  # each entry as it will be, and as it was
        for entry in entries:
            target = self._targets.get(entry)
            future[replace(entry, target=document.read_target(entry, target.render())) if target else entry] = entry
        changes = {}
        for translation in of_entries(self._name, future):
            assert translation.entry
            entry = future[translation.entry]
            if entry not in self._targets:
                if entry.is_translated and not self._is_machine:
                    self._check_untouched(entry, translation.pair)
                continue
            target = checked(self._targets[entry], *translation.pair, protection, may_drop=may_drop)
            self._results[entry] = result = target.result(translation.source, self._threshold)
            report_errors(self._place(entry), result.problems)
            if not result.error and (self._is_machine or result.tags or errors_in(result.problems)):
                changes[entry] = Change(
                    result.text, self._is_machine, self._doubt(target, result), result.score, result.near_matches
                )
        return changes

    def _check_untouched(self, entry: Entry, pair: Pair) -> None:
        """A target that lacks no tag may still have one too many."""
        if entry.is_open and (errors := errors_in(check(*pair, is_plural_form=entry.is_plural_form))):
            report_errors(self._place(entry), errors)
            self._skipped -= Counter([_COMPLETE])
            self._skipped[LEFT_WITH_ERRORS] += 1

    def _place(self, entry: Entry) -> str:
        return f"{self._name}, {entry.label} (line {entry.line})"

    def summary(self) -> DocumentSummary:
        results = (UnitResult(entry.unit, entry.segment, entry.line, each) for entry, each in self._results.items())
        return DocumentSummary(tuple(results), dict(self._skipped))

    def _doubt(self, target: Target, result: Result) -> str | None:
        problems = (f"{problem.message.rstrip('.')}." for problem in result.problems)
        return " ".join([*target.doubts(self._threshold), *problems]) or None


def report_line(place: str, result: Result, strict: bool) -> None:
    if result.error:
        report_failure(place, result.error, strict)
    report_errors(place, result.problems)


def report_errors(place: str, problems: Sequence[Problem]) -> None:
    if UNPAIRED in problems:
        logger.warning("%s is left as it is: %s.", place, UNPAIRED.message)
    elif errors := errors_in(problems):
        logger.warning("%s: the markup is damaged: %s.", place, "; ".join(each.message for each in errors))
    if doubts := [each.message for each in problems if each.kind in OF_ANSWERS]:
        logger.warning("%s: %s.", place, "; ".join(doubts))


def report_failure(place: str, error: str, strict: bool, fate: str = "kept as it came") -> None:
    """One bad segment is a warning, or with `strict` the end of the run."""
    if strict:
        raise InputError(f"{place}: {error}. Without --strict, such a segment is {fate}.")
    logger.warning("%s: %s. It is %s.", place, error, fate)
