"""Translating a document, and adding tags to the translations in one."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Entry, Languages, Task, named_languages
from mtrain_markup.formats.documents import is_document, read_translated, refuse_unless_lines
from mtrain_markup.formats.encoding import Encoding, Encodings
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import lines_of
from mtrain_markup.formats.output import open_output, refuse_replacing, version_before, write_line
from mtrain_markup.formats.table import format_of
from mtrain_markup.markup.segment import Pair
from mtrain_markup.markup.target import Target
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.project.files import FilePair, Snapshot
from mtrain_markup.project.project_file import pair_for
from mtrain_markup.project.rewriting import note_rewriting
from mtrain_markup.system import Location, identity_of, is_stream
from mtrain_markup.workflows.cautions import warn_of_input
from mtrain_markup.workflows.document_work import (
    COMPLETE,
    DocumentSummary,
    DocumentWork,
    UnitResult,
    check_stated_languages,
    report_line,
)
from mtrain_markup.workflows.sync import FileOutcome, LanguageSync, SyncChoices

if TYPE_CHECKING:  # slow to import, and tagging needs no engine
    from mtrain_markup.workflows.translate import Translator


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
    """Translate a file of any format, and write it to `output`. Translations whose sources are unchanged stay.

    The keyword arguments are the options of `mtrain-markup translate`.
    """
    source = Input(Path(document), stated_format=format)
    refuse_replacing([("-o", Path(output))], [*translator.files, *sources_to_keep(source, Path(output))])
    choices = SyncChoices(overwrite, ignore_languages, strict, near_matches, Encoding(encoding, "--encoding"))
    return translate_input(translator, source, Path(output), choices, progress)


def sources_to_keep(source: Input, output: Path | None) -> list[Path | None]:
    """The source, unless it holds its own translation and is updated in place."""
    is_in_place = output and source.path and identity_of(output) == identity_of(source.path)
    return [] if is_in_place and (found := format_of(source)) and not found.is_monolingual else [source.path]


def translate_input(
    translator: "Translator", source: Input, output: Path | None, choices: SyncChoices, progress: Progress
) -> DocumentSummary:
    """`translate_document` for a file that is open already, or a pipe. Its caller has used `refuse_replacing`."""
    if not format_of(source):
        refuse_unless_lines(source, may_be_named_xml=False)
        refuse_lines_for_document(source, output, choices.overwrite)
        lines = list(lines_of(source, choices.encoding))
        summary = _translate_lines(translator, lines, source.name, output, choices.strict, progress)
    else:
        pair = pair_for(Snapshot.of(source), output, translator.target_language)
        outcome = translate_pairs(translator, [pair], choices, progress)[pair]
        if outcome.error:
            raise outcome.error
        summary = outcome.summary()
    results = [each.result for each in summary.results]
    return replace(summary, caution=warn_of_input(source.name, results, summary.skipped, translator.source_language))


def translate_pairs(
    translator: "Translator", pairs: Sequence[FilePair], choices: SyncChoices, progress: Progress
) -> dict[FilePair, FileOutcome]:
    """Brings files up to date, as `sync` does for a project."""
    languages = translator.source_language, translator.target_language
    choices = replace(choices, syntaxes=translator.syntaxes)
    return LanguageSync(pairs, languages, lambda: translator, choices, progress).run()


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
    encodings = Encodings(encoding) if isinstance(encoding, str) else encoding
    file = read_translated(inputs, languages, encodings)
    if not file:
        raise InputError(f"{document} and {translation} have one segment a line. Give their lines to transfer_all.")
    source = inputs[-1]
    entries = file.entries(syntaxes=syntaxes)
    if languages:
        complaint = f"--langs says {' '.join(languages)}. Correct it, or leave it out."
        check_stated_languages(source.name, entries, languages, complaint)
    work = DocumentWork(source.name, threshold, strict, is_machine=False, may_drop=True)
    due: dict[Entry, Task] = {}
    others = []
    for entry in entries:
        task = file.tagging_task(entry)
        objection = "" if task else COMPLETE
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
        content = file.write(work.changes(file, entries), languages[1] if languages else None)
        note_rewriting(source, destination, content, languages, encodings.of_corpus()[1])
        stream.write(content)
    return work.summary()
