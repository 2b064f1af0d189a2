"""Finding the files of a review: those that are named, with their record if they have one, or a whole project's."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mtrain_markup import system
from mtrain_markup.errors import InputError
from mtrain_markup.formats.documents import is_document
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import languages_of_suffixes
from mtrain_markup.formats.record import hidden_record_of
from mtrain_markup.formats.xml.reading import has_units
from mtrain_markup.project.entries import RecordedFile
from mtrain_markup.project.file_plan import PlanOptions
from mtrain_markup.project.files import FilePair
from mtrain_markup.project.plan import Plan
from mtrain_markup.project.project_file import Project
from mtrain_markup.workflows.review.stores import FileReading, PlainStore, PreviewStore, RecordedStore
from mtrain_markup.workflows.review.texts import TextStore
from mtrain_markup.workflows.translations import languages_of

_UNKNOWN = "und"  # as a language


def store_of(paths: Sequence[Path], reading: FileReading, *, is_temporary: bool) -> TextStore:
    """For one bilingual file, or a source and its translation."""
    if len(paths) > 2:
        raise InputError("Name one bilingual file, or a source and its translation. Without files, it is the project.")
    if stream := next((path for path in paths if path.exists() and not path.is_file()), None):
        raise InputError(f"{stream} is no file that could be saved. Name a file, or none for the whole project.")
    source, target = paths[0], paths[-1]
    if len(paths) == 2 and source.exists() and system.identity_of(source) == system.identity_of(target):
        raise InputError(f"{source} is named as its own translation. Name a source and its translation: SOURCE TARGET.")
    project = Project.around(target.parent) if not is_temporary else None
    if project and (owner := project.owner_of(target, None)):
        language, pair = owner
        if len(paths) == 1 or (
            isinstance(pair.source, Path) and system.identity_of(source) == system.identity_of(pair.source)
        ):
            return _only(_recorded([pair], replace(reading, languages=(project.settings.source, language))))
    named = reading.languages or (languages_of_suffixes(paths) or languages_of(source, target) if paths[1:] else None)
    record = hidden_record_of(system.real_path(target))
    is_bilingual = is_document(target)
    if is_temporary and is_bilingual:
        return PlainStore([target], replace(reading, languages=named))
    if not (record.is_file() and (len(paths) == 2 or is_bilingual)):
        return PlainStore(paths, replace(reading, languages=named))
    pair = FilePair(source, target, record, source.name, is_alone=True, stated_format=reading.format)
    languages = named or (_UNKNOWN, PlainStore(paths, reading).language or _UNKNOWN)
    return _only(_recorded([pair], replace(reading, languages=languages)))


def preview_of(paths: Sequence[Path], reading: FileReading) -> TextStore | None:
    """The beginning of one bilingual file, if its format can be read in part."""
    with suppress(InputError):  # Reading the whole file names the cause.
        if len(paths) == 1 and has_units(file := Input(paths[0], stated_format=reading.format)):
            return PreviewStore(file, reading)
    return None


def stores_of(project: Project, reading: FileReading) -> Iterator[TextStore | InputError]:
    """Each file of each language, or the reason why it cannot be read."""
    for language in project.languages():
        try:
            yield from _recorded(
                project.pairs(language), replace(reading, languages=(project.settings.source, language))
            )
        except InputError as refusal:
            yield refusal


def _recorded(pairs: Sequence[FilePair], reading: FileReading) -> Iterator[TextStore | InputError]:
    assert reading.languages
    plan = Plan(pairs, PlanOptions(reading.languages, reading.syntaxes, reading.encodings.of("target")))
    yield from plan.refusals.values()
    yield from (RecordedStore(RecordedFile(each)) for each in plan.files if each.source)


def _only(found: Iterator[TextStore | InputError]) -> TextStore:
    if isinstance(first := next(found), InputError):
        raise first
    return first
