"""Reading the texts of a translation and saving one: in a file with a record, in one without, or in no file."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mtrain_markup import system
from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Change, Compiled, Document, Entry, Fault, Languages, named_languages
from mtrain_markup.formats.documents import read_document, read_translated
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.output import open_output
from mtrain_markup.formats.table import format_of
from mtrain_markup.formats.xml.reading import first_units
from mtrain_markup.markup.entities import decode
from mtrain_markup.project.entries import RecordedFile
from mtrain_markup.project.file_plan import FilePlan
from mtrain_markup.project.files import Snapshot
from mtrain_markup.project.texts import EntryState
from mtrain_markup.workflows.review.line_document import LineDocument
from mtrain_markup.workflows.review.texts import ReviewText, TextStore

_PREVIEWED = 250  # units
_MOST_READ_BACK = 2000  # entries; a longer file is read back only if the check has found an error


@dataclass(frozen=True)
class FileReading:
    """What the user says of the files."""

    languages: Languages | None
    syntaxes: Collection[str]
    format: str | None
    encodings: Encodings


class RecordedStore:
    """A file whose record says which texts are a machine's, and learns of each that is saved."""

    is_recorded = True

    def __init__(self, file: RecordedFile) -> None:
        plan, path = file.plan, file.pair.target
        assert plan.document and plan.source and path
        self._file, self.document = file, plan.document
        self.target = plan.target.file if plan.target else Input(b"", str(path))
        self.language: str | None = file.languages[1]
        read = (plan.source.path or path, system.version_with(plan.source.content)), (path, file.version or b"")
        self.versions: Mapping[Path, bytes] = dict(read)
        self.faults = _faults_in(plan)
        self.written_paths: Sequence[Path] = [each for each in (file.pair.record, path) if each]
        self.texts: Sequence[ReviewText] = [
            ReviewText(
                key,
                each.entry,
                each.step.entry,
                each.state,
                each.doubt,
                file.read(key, each.earlier) if each.earlier else None,
            )
            for key, each in file.entries.items()
        ]

    def save(self, text: ReviewText, written: str, approved: Collection[str], *, has_errors: bool) -> None:
        self._file.save(text.key, written)
        self.versions = {**self.versions, self.written_paths[-1]: self._file.version or b""}

    def reopened(self) -> TextStore:
        self._file.reload()
        return RecordedStore(self._file)


class PlainStore:
    """A bilingual file, or a source and its translation, without a record.

    It is parsed once. Each save writes all changes so far to what was read, so that a long file is saved quickly.
    """

    is_recorded = False

    def __init__(self, paths: Sequence[Path], reading: FileReading) -> None:
        self.versions: Mapping[Path, bytes] = {path: system.version_of(path) for path in paths}
        self.written_paths: Sequence[Path] = paths[-1:]
        self._paths, self._reading = paths, reading
        self._files = [Snapshot.of(Input(path, stated_format=reading.format)) for path in paths]
        self.target = self._files[-1].file
        self.document = self._opened(self._files[-1].content)
        entries = self.document.entries(syntaxes=reading.syntaxes)
        self.language = named_languages(entries)[1] or (reading.languages[1] if reading.languages else None)
        self.texts = _texts_of(entries, is_bilingual=len(paths) == 1)
        self.faults = _faults_of(self.document)
        self._changes: dict[Entry, Change] = {}

    def save(self, text: ReviewText, written: str, approved: Collection[str], *, has_errors: bool) -> None:
        entry = text.original
        if written == text.entry.written_target and text.state != "missing" and not entry.is_draft:
            return
        changes = {**self._changes, entry: Change(written, False)}
        for each in (self.texts[int(key)].original for key in approved):
            if each in changes:
                changes[each] = Change(changes[each].target, False, is_approved=True)
        content = self._written(changes)
        if has_errors or not entry.written_target or len(self.texts) <= _MOST_READ_BACK:
            self._read_back(content, entry, written)
        path = self._paths[-1]
        with open_output(path, self.versions[path]) as stream:
            stream.write(content)
        self.versions, self._changes = {**self.versions, path: system.version_of(path)}, changes

    def reopened(self) -> TextStore:
        return PlainStore(self._paths, self._reading)

    def _inputs(self, translation: bytes) -> list[Input]:
        return [*(each.opened() for each in self._files[:-1]), self.target.with_content(translation)]

    def _opened(self, translation: bytes) -> Document:
        document = read_translated(self._inputs(translation), self._reading.languages, self._reading.encodings)
        if document:
            return document
        source, target = self._inputs(translation)
        return LineDocument.of_files(source, target, self._reading.encodings)

    def _written(self, changes: dict[Entry, Change]) -> bytes:
        """A keyed file gains an entry that it lacks only if it is opened for an update."""
        inputs = self._inputs(self._files[-1].content)
        found = format_of(inputs[0])
        if not (found and found.kind == "keyed" and not all(entry.written_target for entry in changes)):
            return self.document.write(changes)
        options = OpenOptions(self._reading.languages, self._reading.encodings.of_corpus(), is_update=True)
        document, by_unit = found.open(inputs[0], inputs[1], options), {each.unit: each for each in changes}
        entries = (each for each in document.entries(syntaxes=self._reading.syntaxes) if each.unit in by_unit)
        return document.write({each: changes[by_unit[each.unit]] for each in entries})

    def _read_back(self, content: bytes, entry: Entry, written: str) -> None:
        """Refuses a text with which the file could no longer be read, or which it would not hold as one entry."""
        try:
            entries = self._opened(content).entries(syntaxes=self._reading.syntaxes)
        except InputError as damage:
            raise InputError(f"the file could no longer be read ({damage})") from None
        words = decode(self.document.read_target(entry, written).text).split()
        if not any(each.unit == entry.unit and decode(each.target.text).split() == words for each in entries):
            if entry.written_target:
                raise InputError(f"{self.target.name} would not hold it as one text")
            raise InputError(f"{self.target.name} has no place for it yet. Run 'mtrain-markup translate' first")


class PreviewStore:
    """The first units of a long XLIFF or TMX file, to be looked at while the whole file is read."""

    is_recorded = False

    def __init__(self, file: Input, reading: FileReading) -> None:
        self.versions: Mapping[Path, bytes] = {}
        self.faults: Sequence[Fault] = ()
        self.written_paths: Sequence[Path] = ()
        self.target = file
        self.document = read_document(file.with_content(first_units(file, _PREVIEWED)), reading.languages)
        entries = self.document.entries(syntaxes=reading.syntaxes)
        self.language = named_languages(entries)[1]
        self.texts = _texts_of(entries, is_bilingual=True)

    def save(self, text: ReviewText, written: str, approved: Collection[str], *, has_errors: bool) -> None:
        raise InputError(f"{self.target.name} is still being read")

    def reopened(self) -> TextStore:
        return self


class PastedStore:
    """One segment that is in no file."""

    is_recorded = False

    def __init__(self, source: str, target: str, syntaxes: Collection[str], language: str | None) -> None:
        self.versions: Mapping[Path, bytes] = {}
        self.faults: Sequence[Fault] = ()
        self.written_paths: Sequence[Path] = ()
        self.target, self.language = Input(b"", ""), language
        self.document: Document = LineDocument([(source, target)])
        entries = self.document.entries(syntaxes=syntaxes)
        self.texts: Sequence[ReviewText] = [ReviewText("", entry, entry, "person") for entry in entries]

    def save(self, text: ReviewText, written: str, approved: Collection[str], *, has_errors: bool) -> None:
        """The page keeps the text."""

    def reopened(self) -> TextStore:
        return self


def _texts_of(entries: Sequence[Entry], *, is_bilingual: bool) -> Sequence[ReviewText]:
    """Without a record, only a bilingual file says whether a text has been approved."""

    def state_of(entry: Entry) -> EntryState | None:
        if not entry.is_translated:
            return "missing"
        return "machine" if entry.is_draft else "person" if is_bilingual else None

    return [ReviewText(str(number), entry, entry, state_of(entry)) for number, entry in enumerate(entries)]


def _faults_of(document: Document | None) -> Sequence[Fault]:
    return list(document.faults()) if isinstance(document, Compiled) else []


def _faults_in(plan: FilePlan) -> Sequence[Fault]:
    """The plan's document is the target as it would be after an update, but these are of the target as it is."""
    if not (plan.source and plan.target and isinstance(plan.document, Compiled)) or plan.format.kind == "page":
        return []
    files = [plan.source.opened(), plan.target.opened()] if plan.format.is_monolingual else [plan.target.opened()]
    return _faults_of(read_translated(files, plan.options.languages, Encodings(plan.options.encoding.name)))
