"""One source file beside its translation and its rows of the record."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Entry, Languages
from mtrain_markup.formats.documents import refuse_unless_lines
from mtrain_markup.formats.encoding import UTF_8, Encoding
from mtrain_markup.formats.format import Format, OpenOptions
from mtrain_markup.formats.monolingual.document import PairedDocument
from mtrain_markup.formats.record import RecordRow
from mtrain_markup.formats.table import LINES_AS_PAGE, format_of
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.project.archive_frames import ArchiveFrames
from mtrain_markup.project.blocks import PageMatcher
from mtrain_markup.project.files import FilePair, Snapshot
from mtrain_markup.project.frames import Frames
from mtrain_markup.project.keyed import Known, held_in_bilingual, held_in_keyed, list_of
from mtrain_markup.project.texts import EntryState, HeldText, PlanStep, is_due, is_left_in_source_language, keys_of
from mtrain_markup.project.values import PlainValues
from mtrain_markup.text.languages import closeness

ANY_LANGUAGES = ("und", "mul")  # for reading two pages whose languages nobody has named


@dataclass(frozen=True)
class PlanOptions:
    """With `overwrite`, every entry is translated anew. `drafts` help to pair the blocks of a page without a record."""

    languages: Languages
    syntaxes: Collection[str] = ()
    encoding: Encoding = UTF_8
    overwrite: bool = False
    drafts: Callable[[Sequence[Segment]], Iterable[Target]] | None = None


class FilePlan:
    """Has a step for each entry that is to be translated, and all the texts that are `held` in the target.

    A `source` of None is gone. `target` is the translation to start from, and `version` that of the file on disk.
    """

    def __init__(
        self,
        pair: FilePair,
        files: tuple[Snapshot | None, Snapshot | None],
        version: bytes | None,
        rows: Sequence[RecordRow],
        known: Known,
        options: PlanOptions,
    ) -> None:
        self.pair, self.version, self.options = pair, version, options
        self.rows = [row for row in rows if row.state != "value"]
        self.value_rows = [row for row in rows if row.state == "value"]
        self.values: PlainValues | None = None
        self.source, self.target = files
        either = self.source or self.target
        assert either
        self.format = format_in(either)
        self.is_recorded = any(row.state != "kept" for row in rows)
        if self.source and self.target and self.source.content == self.target.content:
            is_copy = self.format.is_monolingual and not self.is_recorded
            self.target = None if is_copy else self.target
        self.dropped: set[str] = set()  # the units that the target is to lose
        self.earlier_name = ""  # under which the record has known the pair, if it has moved
        self.has_moved = False  # another plan has taken its target over
        self.frames: Frames | None = None
        self.document: Document | None = None
        self.entries: Sequence[Entry] = ()
        self.steps: list[PlanStep] = []
        self.held: list[HeldText] = []
        self._open_source()
        if self.format.kind == "page":
            self._match_page(known)
        elif self.format.kind == "keyed":
            self._match_keyed(known)
        else:
            self._match_bilingual(known)
        failures = {row.source: row for row in rows if row.state == "failed" and not row.target}
        for step in self.steps if failures else ():
            step.failure = None if step.held else failures.get(step.source)

    def open(
        self, target: Snapshot | None, dropped: Collection[str] = (), *, is_update: bool = True
    ) -> tuple[Document, Sequence[Entry]]:
        """The source beside a translation that is to be updated."""
        assert self.source
        options = replace(self._opening, is_update=is_update, dropped=dropped, is_recorded=self.is_recorded)
        document = self.format.open(self.source.opened(), target.opened() if target else None, options)
        return document, document.entries(replaced=self.options.overwrite, syntaxes=self.options.syntaxes)

    def open_written(self, target: Snapshot) -> tuple[Document, Sequence[Entry]]:
        """The source beside a translation that this run has made, which counts as one even if the two are equal."""
        assert self.source
        options = replace(self._opening, is_update=True, is_recorded=True)
        document = self.format.open(self.source.opened(), target.opened(), options)
        return document, document.entries(replaced=self.options.overwrite, syntaxes=self.options.syntaxes)

    def open_alone(self, target: Snapshot) -> tuple[Document, Sequence[Entry]]:
        """A translation by itself. If it has one language, its texts are the sources of its entries."""
        # A page's blocks may still be marked with the source's language. A keyed file must gain no plural forms.
        languages = None if self.format.kind == "keyed" else self.options.languages
        options = OpenOptions(languages, self._opening.encodings, original=self.source.path if self.source else None)
        document = self.format.open(target.opened(), None, options)
        return document, document.entries(syntaxes=self.options.syntaxes)

    def steps_for(self, entries: Sequence[Entry]) -> list[PlanStep]:
        keys = keys_of(entries, is_bilingual=not self.format.is_monolingual)
        return [PlanStep(entry, key) for entry, key in zip(entries, keys, strict=True) if is_due(entry)]

    @property
    def base(self) -> Snapshot | None:
        """The translation that the format updates. A page is written anew from its source."""
        is_needless = self.options.overwrite or self.format.kind == "page" or self.pair.is_in_place
        return None if is_needless else self.target

    @property
    def is_left(self) -> bool:
        """Whether it is a page that cannot be updated without guessing which of its blocks is which."""
        return bool(self.frames) and any(step.action == "leave" for step in self.steps)

    @property
    def has_losses(self) -> bool:
        return len(self.orphans) > len(self.strangers)

    @cached_property
    def orphans(self) -> list[HeldText]:
        """The texts that stand in no entry's place."""
        placed = {step.held for step in self.steps}
        return [each for each in self.held if each not in placed]

    @cached_property
    def strangers(self) -> list[HeldText]:
        """The texts that translate nothing that the source has had, as far as the record knows. They stay."""
        if not self.source or self.options.overwrite:
            return []
        keys = {row.key for row in self.rows if row.source and row.state != "kept"}
        return [each for each in self.orphans if each.row.state == "extra" or each.row.key not in keys]

    def counts(self) -> Counter[EntryState]:
        """A text that is to be removed is stale, and so is a page that is to follow its source's code or order."""
        counts = Counter(step.state for step in self.steps)
        counts["unpaired" if self.format.is_monolingual else "stale"] += sum(each.is_new for each in self.strangers)
        counts["stale"] += len(self.orphans) - len(self.strangers)
        counts["stale"] += self.values.count_stale() if self.values and self.target else 0
        if self.frames and self.target and not (self.is_left or counts["stale"] or counts["missing"]):
            counts["stale"] += self.frames.have_changed(self.steps)
        if not self.target and self.source and not self.steps and self.format.kind == "page":
            counts["missing"] += 1
        return counts

    @property
    def _opening(self) -> OpenOptions:
        encoding = self.options.encoding
        return OpenOptions(self.options.languages, (encoding, encoding), output=self.pair.target)

    def _open_source(self) -> None:
        if self.source:
            self.document, self.entries = self.open(self.base, self.dropped)
            self.steps = self.steps_for(self.entries)

    def _own_steps(self) -> list[PlanStep]:
        own = self._own()
        return self.steps_for(own[1]) if own else []

    def _own(self) -> tuple[Document, Sequence[Entry]] | None:
        """The target by itself. One that is to be overwritten need not be readable."""
        try:
            return self.open_alone(self.target) if self.target else None
        except InputError:
            if not self.options.overwrite:
                raise
            self.target = None
            return None

    def _takes_copies(self, texts: Sequence[str]) -> bool:
        """Whether a new text that only repeats its source counts as a translation.

        In a file that is being adopted it does, unless so many do that the file began as a copy of the source.
        """
        if self.is_recorded or closeness(*self.options.languages):
            return bool(closeness(*self.options.languages))
        sources = {step.entry.source.render(): step.entry.source for step in self.steps} if texts else {}
        return 2 * sum(text in sources and is_left_in_source_language(text, sources[text]) for text in texts) < len(
            texts
        )

    def _match_page(self, known: Known) -> None:
        source, target = (self.document, self.entries) if self.document else None, self._own()
        kind = ArchiveFrames if self.format.is_archive else Frames
        self.frames = kind(source, self.source.content if self.source else b"", self.steps, self.rows)
        due = [each for each in target[1] if is_due(each)] if target else []
        takes_copies = self._takes_copies([each.source.render() for each in due])
        matcher = PageMatcher(due, self.steps, self.rows, known, self._by_likeness, takes_copies=takes_copies)
        self.held = matcher.held
        self.frames.add_target(target, self.held, self.steps)
        if not self.is_recorded and self.frames.would_lose_words:
            for step in self.steps:
                step.action = step.action if step.held else "leave"

    def _by_likeness(self) -> Sequence[Entry]:
        if not (self.source and self.target) or self.options.overwrite:
            return [step.entry for step in self.steps]
        options = replace(self._opening, translate=self.options.drafts)
        paired = self.format.open(self.source.opened(), self.target.opened(), options).entries()
        return [entry for entry, own in zip(paired, self.entries, strict=True) if is_due(own)]

    def _match_keyed(self, known: Known) -> None:
        own = {step.key: (step.entry.source.render(), step.entry) for step in self._own_steps()}
        for step in self.steps:
            if step.entry.is_translated:
                own[step.key] = step.entry.written_target, own.get(step.key, ("", step.entry))[1]
        takes_copies = self._takes_copies([text for text, _ in own.values()])
        self.held = held_in_keyed(own, self.steps, self.rows, known, takes_copies=takes_copies)
        self._drop_orphans()
        self._match_values()
        if self.dropped and self.base:  # A text may have become a group, whose entries only now appear.
            before = {step.key: step for step in self.steps}
            self._open_source()
            for step in self.steps:
                if old := before.get(step.key):
                    step.held, step.action = old.held, old.action

    def _match_values(self) -> None:
        if not isinstance(self.document, PairedDocument):
            return
        left = {list_of(step.key) for step in self.steps if step.action == "leave"}
        self.values = PlainValues(self.document.layout, self.document.target_layout, self.value_rows, left)
        self.dropped |= self.values.in_the_way()
        # A list gains a value by being written anew, which a text without a source would not survive.
        short = set(map(list_of, self.values.lacking(self.values.target)))
        short -= {list_of(each.row.key) for each in self.strangers}
        if short and self.is_recorded:
            self.dropped |= {step.entry.unit for step in self.steps if step.held and list_of(step.key) in short}

    def _match_bilingual(self, known: Known) -> None:
        is_same = self.pair.is_in_place and not self.options.overwrite
        old = self.steps if is_same else self._own_steps()
        self.held = held_in_bilingual(old, self.steps, self.rows, known)
        self._drop_orphans()

    def _drop_orphans(self) -> None:
        staying = set(self.strangers)
        self.dropped = {each.entry.unit for each in self.orphans if each.entry and each not in staying}


def format_in(file: Snapshot) -> Format:
    opened = file.opened()
    if found := format_of(opened):
        return found
    refuse_unless_lines(opened, may_be_named_xml=False)
    return LINES_AS_PAGE
