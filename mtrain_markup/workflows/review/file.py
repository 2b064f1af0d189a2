"""One file under review: a row for each of its texts, and checking, saving and undoing an edit of one."""

import math
from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mtrain_markup import system
from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Entry
from mtrain_markup.formats.record import hash_of
from mtrain_markup.markup.checking.kinds import errors_in, problem
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Placement, Problem, Result
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.project import local
from mtrain_markup.project.entries import shares_mark
from mtrain_markup.workflows.problems import problems_of
from mtrain_markup.workflows.review.edits import written_target
from mtrain_markup.workflows.review.names import TextNames
from mtrain_markup.workflows.review.texts import ReviewText, TextStore
from mtrain_markup.workflows.review_page.pieces import Piece, pieces_of
from mtrain_markup.workflows.review_page.rows import Note, Row, memory_remark, row_of
from mtrain_markup.workflows.translations import ExistingTranslation, in_their_file, of_entries

_MOST_UNDONE = 20  # saves, for each of which the file's earlier bytes are kept
_ACCEPTED = "accepted"
_STATE_NOTES: dict[str | None, Note] = {
    "machine": ("note", "machine", "nobody has approved it yet"),
    "stale": ("note", "stale", "the source has changed since this was translated"),
    "failed": ("note", "failed", "the engine could not translate it"),
    "unpaired": ("note", "unpaired", "it is not sure that this text translates this source"),
    "missing": ("note", "untranslated", "there is no translation yet"),
}
_DOUBT_NOTES: dict[str, Note] = {
    "tags": ("note", "doubtful", "check the places of the tags"),
    "source": ("note", "stale", "text and source were changed together; check that they agree"),
}


class _Save(NamedTuple):
    """Each file that was written, with its bytes before, if it existed, and its version afterwards."""

    name: str
    files: dict[Path, tuple[bytes | None, bytes]]


class ReviewedFile:
    """A text goes by a `name` that is made of its source, and so lasts when other entries come and go.

    If no record notes what a person has accepted, the user's cache does, unless `is_temporary`.
    """

    def __init__(self, store: TextStore, protection: Protection, *, is_temporary: bool = False) -> None:
        self._protection, self._saves = protection, deque[_Save](maxlen=_MOST_UNDONE)
        self._cache_owner = None if is_temporary or store.is_recorded else store.written_paths[-1]
        self._accepted = local.read(self._cache_owner, _ACCEPTED) if self._cache_owner else {}  # versions, by name
        self._naming = TextNames()
        self._take(store)

    def _take(self, store: TextStore) -> None:
        self.store, self._stamps = store, _stamps(store.versions)
        self.faults = {f"fault {number}": fault for number, fault in enumerate(store.faults)}
        by_entry = {text.entry: text for text in store.texts}
        found = list(in_their_file(store.target, list(by_entry), store.language))
        texts = [by_entry[each.entry] for each in found if each.entry]
        sources = (hash_of(f"{text.entry.context}\n{each.source}") for text, each in zip(texts, found, strict=True))
        names = self._naming.of(
            list(zip(sources, ((each.entry.unit, each.entry.segment) for each in texts), strict=True))
        )
        self.texts = dict(zip(names, texts, strict=True))
        self._translations = dict(zip(names, found, strict=True))
        self._names = {text.entry: name for name, text in self.texts.items()}
        self.placements: dict[str, Sequence[Placement]] = {}  # of the texts that the placer has looked at
        self.results: dict[str, Result] = {}  # of the texts that have just been translated
        for name in [name for name in self._accepted if self._is_marked_again(name)]:
            del self._accepted[name]

    @property
    def names(self) -> list[str]:
        """The names of all rows: those of the texts, and those of the faults of the file as a whole."""
        return [*self.faults, *self.texts]

    @property
    def seems_changed(self) -> bool:
        """A quick look at the files' times and sizes."""
        return _stamps(self.store.versions) != self._stamps

    def refresh(self) -> bool:
        """Reads the files again if they have changed on disk, and says whether they have."""
        self._stamps = _stamps(self.store.versions)
        if has_changed := _have_changed(self.store.versions.items()):
            self._take(self.store.reopened())
        return has_changed

    def read_back(self) -> None:
        """Reads the files again after a change of this review's own, which leaves the doubts about other texts."""
        placements, results = self.placements, self.results
        self._take(self.store.reopened())
        self.placements, self.results = placements, results

    def version_of(self, name: str) -> str:
        return hash_of(self.texts[name].entry.written_target)

    def is_accepted(self, name: str) -> bool:
        return name in self._accepted and self._accepted[name] == self.version_of(name)

    def is_unvouched(self, name: str) -> bool:
        """Whether the text has tags that neither a person nor the record vouches for."""
        text = self.texts[name]
        is_due = text.doubt == "tags" if self.store.is_recorded else text.state in ("machine", None)
        return is_due and bool(text.entry.target.tags and text.entry.source.tags) and not self.is_accepted(name)

    def note_placements(self, name: str, placements: Sequence[Placement]) -> None:
        """If the record knows of a doubt that this placer does not share, its least sure tag stands for that."""
        if placements and self.texts[name].doubt == "tags" and not any(each.doubtful for each in placements):
            least = min(placements, key=lambda each: each.confidence)
            placements = [replace(each, threshold=math.inf) if each is least else each for each in placements]
        self.placements[name] = placements

    def pair_of(self, name: str) -> Pair:
        entry = self.texts[name].entry
        return entry.source, entry.target

    def row(self, name: str) -> Row:
        if fault := self.faults.get(name):
            place, found = fault.unit or f"line {fault.line}", [problem(fault.kind, fault.reason)]
            return row_of(place, (Segment(""), Segment("")), found, (), ()) | {"isLocked": True}
        text, is_accepted = self.texts[name], self.is_accepted(name)
        entry, placements = text.entry, () if is_accepted else self.placements.get(name, ())
        problems = problems_of(self._translations[name], self._protection) if entry.written_target else []
        notes = [] if is_accepted else self._notes(name, has_named_doubts=any(each.doubtful for each in placements))
        if result := None if is_accepted else self.results.get(name):
            problems = list(dict.fromkeys([*problems, *result.problems]))
        row = row_of(_place(entry) + memory_remark(result), self.pair_of(name), problems, placements, notes)
        more = {
            "version": self.version_of(name),
            "language": entry.languages[1] or self.store.language,
            "comment": entry.notes.comment,
            "earlier": text.earlier and not is_accepted and pieces_of(text.earlier),
            "isLocked": not entry.is_open,
            "isAccepted": is_accepted,
        }
        return row | {field: value for field, value in more.items() if value}

    def edited(self, name: str, pieces: Sequence[Piece]) -> tuple[ExistingTranslation, list[Problem]]:
        """The translation with this text, and what `check` would find in it once it is saved."""
        text, old = self.texts[name], self._translations[name]
        try:
            written = written_target(self.store.document, text, pieces)
        except InputError as refusal:
            return old, [Problem("unwritable", "error", str(refusal))]
        entry = text.entry
        if written != entry.written_target:
            target = self.store.document.read_target(text.original, written)
            entry = replace(entry, target=target, written_target=written, is_translated=True, misspellings=())

        def latest(other: Entry) -> Entry:
            own = self._names.get(other)
            return entry if own == name else self.texts[own].entry if own else other

        unit = [latest(each) for each in self._names if each.unit == entry.unit] if entry.segment else [entry]
        pair = next(each.pair for each in of_entries("", unit) if each.entry is entry)
        new = old._replace(target=written, pair=pair, entry=entry, forms=list(map(latest, old.forms)))
        return new, problems_of(new, self._protection)

    def save(self, name: str, new: ExistingTranslation, problems: Sequence[Problem]) -> None:
        """Saves what `edited` gave. Raises InputError, and writes nothing, if the file cannot hold it."""
        text, paths = self.texts[name], self.store.written_paths
        if refusal := next((each.message for each in problems if each.kind == "unwritable"), None):
            raise InputError(refusal)
        if not text.entry.is_open:
            raise InputError("the entry is locked")
        if not (new.entry and new.target.strip()):
            raise InputError("the translation is empty")
        before = {path: path.read_bytes() if path.exists() else None for path in paths}
        try:
            self.store.save(text, new.target, self._approved_with(name), has_errors=bool(errors_in(problems)))
        except UnicodeEncodeError as error:
            raise InputError(f"the file's encoding lacks '{error.object[error.start]}'. Convert it to UTF-8") from None
        after = {path: self.store.versions.get(path) or system.version_of(path) for path in paths}
        self._saves.append(_Save(name, {path: (before[path], after[path]) for path in paths}))
        self.texts[name], self._translations[name] = text._replace(entry=new.entry, state="person"), new
        self._note_accepted(name, self.version_of(name))

    def undo(self, name: str) -> bool:
        """Puts back the bytes from before the last save, if that was this text's and nothing has changed since."""
        if not self._saves or self._saves[-1].name != name:
            return False
        files = self._saves.pop().files
        if _have_changed((path, version) for path, (_, version) in files.items()):
            return False
        for path, (content, _) in files.items():
            if content is None:
                path.unlink(missing_ok=True)
            else:
                system.write_file(path, content)
        self._note_accepted(name, None)
        self.read_back()
        return True

    def _notes(self, name: str, *, has_named_doubts: bool) -> list[Note]:
        text = self.texts[name]
        state = _STATE_NOTES.get(text.state)
        if text.state == "missing" and text.entry.written_target:
            state = "note", "untranslated", "the file's text does not count as a translation yet"
        elif text.state == "machine" and text.earlier:
            state = "note", "stale", "the source was reworded, and a machine has replaced a person's text"
        if result := self.results.get(name):  # Whoever has just had it translated knows that it is a machine's.
            state = ("error", "failed", result.error) if result.error else None
        doubt = None if has_named_doubts and text.doubt == "tags" else _DOUBT_NOTES.get(text.doubt)
        return [each for each in (doubt, state) if each]

    def _approved_with(self, name: str) -> list[str]:
        """A mark for review may be a whole message's, and stays while another of its texts awaits review."""
        text = self.texts[name]
        is_alone = not (text.entry.segment or text.entry.notes.plural)
        others = {} if is_alone else {own: each for own, each in self.texts.items() if own != name}
        sharing: dict[str, ReviewText] = {
            own: each for own, each in others.items() if shares_mark(each.entry, text.entry)
        }
        is_last = all(each.state == "person" or self.is_accepted(own) for own, each in sharing.items())
        return [text.key, *(each.key for each in sharing.values())] if is_last else []

    def _is_marked_again(self, name: str) -> bool:
        """Whether an accepted text awaits review once more, as after `git checkout`."""
        is_marked = name in self.texts and self.texts[name].state in ("machine", "stale")
        return is_marked and bool(self.store.is_recorded or self._approved_with(name))

    def _note_accepted(self, name: str, version: str | None) -> None:
        self._accepted[name] = version
        if self._cache_owner:
            local.write(self._cache_owner, _ACCEPTED, self._accepted)


def _have_changed(versions: Iterable[tuple[Path, bytes]]) -> bool:
    return any(system.version_of(path) != version for path, version in versions)


def _stamps(paths: Iterable[Path]) -> list[Hashable]:
    found = (path.stat() if path.exists() else None for path in paths)
    return [each and (each.st_mtime_ns, each.st_size) for each in found]


def _place(entry: Entry) -> str:
    return entry.unit + (f", segment {entry.segment}" if entry.segment else "")
