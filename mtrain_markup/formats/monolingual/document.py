"""A monolingual file, alone or beside its translation, as one Document."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import UNPAIRED, Change, Document, Entry, Fault, Languages, Task
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.by_key import ByKey
from mtrain_markup.formats.monolingual.by_structure import ByStructure
from mtrain_markup.formats.monolingual.faults import faults_in
from mtrain_markup.formats.monolingual.layout import Counterparts, Layout, Pairing, Slot
from mtrain_markup.formats.monolingual.matching import Drafts
from mtrain_markup.formats.monolingual.removal import without
from mtrain_markup.formats.text_document import TextDocument
from mtrain_markup.formats.text_file import Edit
from mtrain_markup.markup.context import Notes
from mtrain_markup.markup.memo import memo_in_use, read_once
from mtrain_markup.markup.target import Target
from mtrain_markup.text.languages import closeness


def open_paired(
    read: Callable[[Input, Encoding], Layout],
    source: Input,
    existing: Input | None,
    options: OpenOptions,
    keys_elsewhere: Collection[str] = (),
) -> Document:
    """`keys_elsewhere` are entries that another file translates, so that this translation must not have them."""
    target = read(existing, options.encodings[1]) if existing else None
    if existing and target and target.root and options.dropped:
        rest = without(target, options.dropped)
        target = read(existing.with_content(rest), options.encodings[1]) if rest and rest.strip() else None
    layouts = read(source, options.encodings[0]), target
    return PairedDocument(
        *layouts, options.languages, options.is_update, drafts_from(options), keys_elsewhere, options.is_recorded
    )


def drafts_from(options: OpenOptions) -> Drafts | None:
    def drafts(slots: Sequence[Slot]) -> list[str]:
        assert options.translate
        return [
            result.render() for result in options.translate([slot.notation.read(slot.content, ()) for slot in slots])
        ]

    return drafts if options.translate else None


def reading_once(
    read: Callable[[Input, Encoding], Layout], source: Input, options: OpenOptions
) -> Callable[[Input, Encoding], Layout]:
    """A reader that takes the source from the memo in use, if that has it."""

    def read_or_recall(file: Input, encoding: Encoding) -> Layout:
        if file is not source or not memo_in_use():
            return read(file, encoding)
        content, language = file.whole(), options.languages[0] if options.languages else None
        key = file.name, file.stated_format, content, encoding, language, options.original
        return read_once(key, lambda: read(file.with_content(content), encoding))

    return read_or_recall


class PairedDocument(TextDocument):
    """`write` gives the target file. With `is_update` a keyed file gains what it lacks, and lines are the source's."""

    def __init__(
        self,
        source: Layout,
        target: Layout | None,
        languages: Languages | None,
        is_update: bool,
        drafts: Drafts | None = None,
        keys_elsewhere: Collection[str] = (),
        is_recorded: bool = False,
    ) -> None:
        super().__init__()
        if is_update and target and _is_only_a_start(target, source, is_recorded):
            target = None
        self._source, self._target, self._is_update = source, target, is_update
        stated = target.language if target else None
        is_left_over = stated and source.language and closeness(stated, source.language)  # from a copy of the source
        self._languages = source.language, None if is_left_over else stated
        self._pairing: Pairing
        if source.root:
            self._pairing = ByKey(source, target, languages or self._languages, is_update, keys_elsewhere, is_recorded)
        else:
            self._pairing = ByStructure(source, target, drafts)
        self._origins: dict[Entry, Counterparts] = {}
        self._mendings: list[Edit] = []

    @property
    def layout(self) -> Layout:
        """The source's. In a page, each of its slots is an entry."""
        return self._source

    @property
    def target_layout(self) -> Layout | None:
        return self._target

    @property
    def pairs(self) -> Sequence[Counterparts]:
        """The entries as texts whose markup has not been read."""
        return self._pairing.pairs

    def entries(self, *, replaced: bool = False, syntaxes: Collection[str] = ()) -> Sequence[Entry]:
        self._syntaxes = syntaxes
        entries, line = [], 1
        for pair in self._pairing.pairs:
            if self._is_update or not self._target:
                line = self._source.file.line_at(pair.source.start)
            elif pair.target:  # or else that of the text before it
                line = self._target.file.line_at(pair.target.start)
            notation = (pair.target or pair.source).notation
            target = pair.target.content if pair.target else ""
            entry = Entry(
                pair.name,
                None,
                line,
                pair.wording.notation.read(pair.wording.content, syntaxes),
                notation.read(target, syntaxes),
                target,
                self._languages,
                is_translated=bool(target),
                is_translatable=pair.source.is_translatable and (not pair.target or pair.target.is_translatable),
                is_unsure=pair.is_unsure,
                is_filler=not pair.wording.content.strip(),
                is_plural_form=pair.is_plural_form or bool(pair.source.notes.plural),
                consumer=notation,
                misspellings=pair.target.misspellings if pair.target else (),
                context=pair.name if self._source.root else "",
                notes=self._notes(pair),
            )
            self._origins[entry], self._notations[entry] = pair, notation
            if pair.is_added_form or pair.source.is_added_form:
                self._added_forms.add(entry)
            entries.append(entry)
        return entries

    def _notes(self, pair: Counterparts) -> Notes:
        if not self._source.root:
            return replace(pair.source.notes, block=pair.source.kind or "p")
        plural = pair.plural or pair.source.notes.plural
        key, notes = plural.message if plural else pair.name, pair.wording.notes
        return Notes(key, notes.meaning, notes.comment, notes.max_length, notes.placeholders, plural, notes.block)

    def faults(self) -> Iterable[Fault]:
        if self._target and self._source.whole:
            return self._source.whole.faults(self._target)
        return faults_in(self._target, self._source, self._pairing.pairs) if self._target else ()

    def mend(self, faults: Iterable[Fault]) -> None:
        """Has `write` make the edits of these faults. Without this, it leaves them as a person wrote them."""
        self._mendings = [edit for fault in faults for edit in fault.edits]

    def tagging_task(self, entry: Entry) -> Task | None:
        task = super().tagging_task(entry)
        return Task(task.source, refuse_unsure_pair) if task and entry.is_unsure else task

    def write(self, changes: Mapping[Entry, Change], target_language: str | None = None) -> bytes:
        source, texts = self._source, {self._origins[entry]: change.target for entry, change in changes.items()}
        marks = []
        is_translated = self._is_update and any(text != pair.wording.content for pair, text in texts.items())
        if is_translated and target_language and closeness(source.language or "", target_language) != 3:
            marks = [mark.edit(target_language) for mark in source.language_marks]
        file = (self._target or source).file
        text = file.edited([*self._pairing.edits(texts, marks), *self._mendings])
        if source.whole and text != source.file.text:
            text = source.whole.finished(text, is_new=self._is_update and not self._target)
        return file.encode(source.completed(file, text, target_language if self._is_update else None))


def refuse_unsure_pair(target: Target, /, *subflows: Target) -> Target:
    raise InputError(UNPAIRED.message)


def _is_only_a_start(target: Layout, source: Layout, is_recorded: bool) -> bool:
    """Whether the file holds nobody's work: it is an unrecorded copy of the source, or has no room for entries."""
    is_copy = target.file.text == source.file.text and not is_recorded
    return is_copy or (target.root is not None and target.root.inside is None)
