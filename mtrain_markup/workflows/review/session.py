"""A review of one or many files, as the editor in the browser sees it. All that goes in and out is plain data."""

import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mtrain_markup.errors import ChangedOutputError, InputError
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.segment import Pair
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.project.project_file import Project
from mtrain_markup.system import Location
from mtrain_markup.workflows.review.edits import read_pieces
from mtrain_markup.workflows.review.file import ReviewedFile
from mtrain_markup.workflows.review.opening import preview_of, store_of, stores_of
from mtrain_markup.workflows.review.places import PlaceAdviser
from mtrain_markup.workflows.review.stores import FileReading, PastedStore
from mtrain_markup.workflows.review.texts import TextStore
from mtrain_markup.workflows.review_page import Row
from mtrain_markup.workflows.review_page.rows import notes_on

if TYPE_CHECKING:  # slow to import, and the page opens without them
    from mtrain_markup.workflows.document_work import UnitResult
    from mtrain_markup.workflows.transfer import Tagger

Reply = dict[str, Any]

_CHECKED_TOGETHER = 250  # texts; a request waits for no more than these
_PLACED_TOGETHER = 500
_MOST_TO_ALIGN_ON = 300
_LEAST_READ_LATER = 1_000_000  # bytes; the page opens meanwhile, and shows why a file cannot be read
_MOST_NEWS = 5000  # rows in one reply


class Review:
    """Corrects a bilingual file, a source's translation, or without `files` the project in the working folder.

    The keyword arguments are the options of `mtrain-markup review`. `open_tagger` is called once a tag's places are
    wanted. A review that `is_temporary` leaves nothing in the user's cache. A `segment` is a source and a target,
    in place of files.
    """

    def __init__(
        self,
        *files: Location,
        languages: tuple[str, str] | None = None,
        syntaxes: Collection[str] = (),
        patterns: Mapping[str, str] | None = None,
        copy_elements: Sequence[str] = (),
        open_tagger: "Callable[[], Tagger] | None" = None,
        format: str | None = None,
        encoding: str | Encodings = "utf-8",
        is_temporary: bool = False,
        segment: tuple[str, str] | None = None,
    ) -> None:
        encodings = Encodings(encoding) if isinstance(encoding, str) else encoding
        reading = FileReading(languages, check_syntaxes(syntaxes), format, encodings)
        protection, paths = Protection(patterns, copy_elements), [Path(file) for file in files]
        self._reviewed = partial(ReviewedFile, protection=protection, is_temporary=is_temporary or bool(segment))
        self._adviser = cache(lambda: PlaceAdviser((open_tagger or _default_tagger)()))
        self._files: list[ReviewedFile] = []
        self._unread: Iterator[TextStore | InputError] = iter(())
        self._unchecked, self._unplaced = deque[tuple[int, list[str]]](), deque[tuple[int, list[str]]]()
        self._rows: dict[str, tuple[int, Row | None]] = {}  # by id, each with the number of the news that it was in
        self._count, self._activity = 0, "Reading…"
        self._refusals: dict[object, str] = {}
        self._lock = threading.RLock()
        self._reading_lock = threading.Lock()  # for `_unread`; it is taken before the other
        self._is_preview = False
        self._is_segment, self._is_project = bool(segment), not (segment or paths)
        if segment:
            self.title = ""
            self._add(PastedStore(*segment, reading.syntaxes, languages[1] if languages else None))
        elif paths:
            self.title = f"Review of {paths[-1].name}"
            opening = partial(store_of, paths, reading, is_temporary=is_temporary)
            if is_temporary or not paths[-1].is_file() or paths[-1].stat().st_size < _LEAST_READ_LATER:
                self._add(opening())
            else:
                self._unread = _later(opening)
                if preview := preview_of(paths, reading):
                    self._files, self._is_preview = [self._reviewed(preview, is_temporary=True)], True
                    self._publish(0, self._files[0].names)
        else:
            project = Project.here(", or name the files to review")
            self.title, self._unread = f"Review of {project.root.resolve().name}", stores_of(project, reading)

    def advance(self) -> bool:
        """Does the next small piece of reading, checking or placing, and says whether there was any."""
        if self._unchecked:
            with self._lock:
                self._activity = "Checking…"
                self._publish(*self._unchecked.popleft())
        elif self._read_next() or self._unchecked:  # A save may have read the file meanwhile.
            self._activity = "Checking…"
        elif self._unplaced:
            self._activity = "Looking for doubtful tags…"
            self._place(*self._unplaced.popleft())
        else:
            self._activity = ""
        return bool(self._activity)

    def rows(self, results: "Iterable[UnitResult]" = ()) -> list[Row]:
        """Every row, without asking the placer. The `results` of a fresh translation say which tags are doubtful."""
        by_place = {(each.unit, each.segment): each.result for each in results}
        while by_place and not self._files and self.advance():
            pass
        for file in self._files if by_place else ():
            for name, text in file.texts.items():
                entry = text.entry
                if result := by_place.get((entry.unit, entry.segment)):
                    file.results[name], file.placements[name] = result, () if result.error else result.tags
        while self.advance():
            self._unplaced.clear()
        return [row for _, row in self._rows.values() if row]

    def news(self, since: int) -> Reply:
        """The rows that are new or gone since an earlier reply's `until`. Files that have changed are read again."""
        with self._lock:
            changed = [number for number, file in enumerate(self._files) if file.seems_changed]
            reread = [self._files[number].store.target.name for number in changed if self._refresh(number)]
            found = sorted((count, name) for name, (count, _) in self._rows.items() if count > since)
            is_whole, rows = len(found) <= _MOST_NEWS, {name: self._rows[name][1] for _, name in found[:_MOST_NEWS]}
            return {
                "title": self.title,
                "rows": [row for row in rows.values() if row],
                "gone": [name for name, row in rows.items() if not row],
                "until": self._count if is_whole else found[_MOST_NEWS - 1][0],
                "activity": "Checking…" if self._unchecked or not is_whole else self._activity,
                "refusals": list(self._refusals.values()),
                "reread": reread,
            }

    def answer(self, action: str, request: Mapping[str, Any]) -> Reply:
        """Answers the editor's "check", "places" or "save". A reply with an `error` tells of a conflict."""
        if action == "save" and self._is_preview:
            self._read_next()
        pieces = read_pieces(request.get("pieces"))
        with self._lock:
            number, name = self._located(request)
            if action == "save":
                return self._save(number, name, request)
            file = self._files[number]
            if name not in file.texts:
                return self._conflict(number, name)
            new, problems = file.edited(name, pieces)
        if action == "check":
            return {"notes": notes_on(problems)}
        assert new.entry
        pair, chip = (new.entry.source, new.entry.target), request.get("chip")
        self._adviser().consider([pair], _examples(file))
        return {"places": self._adviser().places(pair, chip if isinstance(chip, int) else -1)}

    def _located(self, request: Mapping[str, Any]) -> tuple[int, str]:
        if self._is_segment:
            return 0, next(iter(self._files[0].texts), "")
        number, _, name = str(request.get("id")).partition(" ")
        if number not in map(str, range(len(self._files))):
            raise InputError("This review has no such segment. Load the page again.")
        return int(number), name

    def _save(self, number: int, name: str, request: Mapping[str, Any]) -> Reply:
        file = self._files[number]
        self._refresh(number)
        if refusal := self._refusals.get(number):
            return {"error": f"The file has changed on disk, and nothing was saved. {refusal}"}
        if name not in file.texts or request.get("version", file.version_of(name)) != file.version_of(name):
            return self._conflict(number, name)
        faults, is_undone = list(file.faults), request.get("isUndo") and file.undo(name)
        if not is_undone:
            new, problems = file.edited(name, read_pieces(request.get("pieces")))
            if errors_in(problems) and not request.get("despiteErrors"):
                return {"notes": notes_on(problems)}
            try:
                file.save(name, new, problems)
            except ChangedOutputError as conflict:
                self._refresh(number)
                return {"error": str(conflict)}
            except InputError as refusal:
                raise InputError(f"It is not saved: {str(refusal).rstrip('.')}.") from None
        row, text = self._row(number, name), file.texts[name].entry.written_target
        self._rows[row["id"]] = self._rows.get(row["id"], (0, None))[0], row  # The page that saved it needs no news.
        if faults and not is_undone:  # The edit may have ended one.
            file.read_back()
        self._publish(number, {*faults, *file.faults})
        stays_accepted = bool(request.get("isUndo") and not is_undone and not self._is_segment)
        return {**row, "text": text, "staysAccepted": stays_accepted}

    def _conflict(self, number: int, name: str) -> Reply:
        file = self._files[number]
        if name in file.texts:
            cause = f"This text has changed in {file.store.target.name} meanwhile, so yours is not saved."
            return {"error": cause, "row": self._row(number, name)}
        return {
            "error": "This source has changed or gone meanwhile, so your text is not saved. Copy it if you need it."
        }

    def _read_next(self) -> bool:
        """Reads a file, if one is left. It takes the place of its preview."""
        with self._reading_lock:
            if not (store := next(self._unread, None)):
                return False
            with self._lock:
                previewed = self._files.pop().names if self._is_preview else []
                self._is_preview = False
                if isinstance(store, InputError):
                    self._refuse(store, store)
                else:
                    self._add(store)
                self._publish(0, previewed)
            return True

    def _add(self, store: TextStore) -> None:
        self._files.append(self._reviewed(store))
        self._schedule(len(self._files) - 1)

    def _refuse(self, key: object, refusal: InputError) -> None:
        self._refusals[key] = str(refusal)

    def _refresh(self, number: int) -> bool:
        file, before = self._files[number], self._files[number].names
        try:
            has_changed = file.refresh()
        except InputError as refusal:
            self._refuse(number, refusal)
            return False
        self._refusals.pop(number, None)
        if has_changed:
            self._publish(number, [name for name in before if name not in file.texts])
            self._schedule(number)
        return has_changed

    def _schedule(self, number: int) -> None:
        file = self._files[number]
        self._unchecked += ((number, each) for each in _batches(file.names, _CHECKED_TOGETHER))
        due = [name for name in file.texts if file.is_unvouched(name)]
        self._unplaced += ((number, each) for each in _batches(due, _PLACED_TOGETHER))

    def _place(self, number: int, names: Sequence[str]) -> None:
        """The slow part holds no lock, so a text may have changed by its end."""
        file = self._files[number]
        with self._lock:
            pairs, others = {name: file.pair_of(name) for name in names if name in file.texts}, _examples(file)
        try:
            self._adviser().consider(list(pairs.values()), others)
        except InputError as refusal:
            self._refuse("placer", refusal)
            return
        with self._lock:
            same = [name for name, pair in pairs.items() if name in file.texts and file.pair_of(name) == pair]
            for name in same:
                file.note_placements(name, self._adviser().placements(pairs[name]))
            self._publish(number, [name for name in same if any(each.doubtful for each in file.placements[name])])

    def _publish(self, number: int, names: Iterable[str]) -> None:
        file = self._files[number] if number < len(self._files) else None
        for name in names:
            self._count += 1
            row = self._row(number, name) if file and (name in file.texts or name in file.faults) else None
            self._rows[f"{number} {name}"] = self._count, row

    def _row(self, number: int, name: str) -> Row:
        file = self._files[number]
        where = {"file": file.store.target.name} if self._is_project else {}
        return {"id": f"{number} {name}", **where, **file.row(name)}


def _later(opening: Callable[[], TextStore]) -> Iterator[TextStore | InputError]:
    try:
        yield opening()
    except InputError as refusal:
        yield refusal


def _default_tagger() -> "Tagger":
    from mtrain_markup.workflows.transfer import Tagger

    return Tagger()


def _examples(file: ReviewedFile) -> list[Pair]:
    """Some of the file's pairs, from which the placer learns how its words align."""
    entries = [text.entry for text in file.store.texts if text.entry.is_translated]
    return [(each.source, each.target) for each in entries[:: 1 + len(entries) // _MOST_TO_ALIGN_ON]]


def _batches(names: list[str], size: int) -> Iterator[list[str]]:
    return (names[start : start + size] for start in range(0, len(names), size))
