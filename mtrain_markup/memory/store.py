"""One SQLite file of approved pairs. docs/reference/engine-folder.md describes it for users."""

import hashlib
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote

from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.memory import word_index
from mtrain_markup.memory.stored_pair import NewPair, StoredPair
from mtrain_markup.text.languages import closeness

SUFFIX = ".sqlite"
FORMAT_VERSION = 1

_APPLICATION_ID = 0x6D746D6D  # "mtmm"
# The column `turn` is a sequence number, which grows with each pair that is added or changed.
# A file is read only if its schema is exactly this, so that it has no view, trigger or virtual table to run.
_SCHEMA = (
    "CREATE TABLE languages (source TEXT NOT NULL, target TEXT NOT NULL)",
    "CREATE TABLE pairs (id INTEGER PRIMARY KEY, source TEXT NOT NULL, target TEXT NOT NULL, notation TEXT NOT NULL, "
    "run INTEGER NOT NULL, turn INTEGER NOT NULL, date TEXT NOT NULL, context TEXT NOT NULL, words TEXT NOT NULL, "
    "source_hash INTEGER NOT NULL, outline_hash INTEGER NOT NULL)",
    "CREATE UNIQUE INDEX by_source ON pairs (source_hash, context)",
    "CREATE INDEX by_outline ON pairs (outline_hash, turn)",
    "CREATE TABLE counters (run INTEGER NOT NULL, turn INTEGER NOT NULL)",
    word_index.SCHEMA,
)
_NAMES_A_MASTER = bytes.fromhex("d9d505f920a163d7")  # at the end of a journal
_SELECT = "SELECT source, target, notation, run, context FROM pairs"
_BATCH = 20_000  # pairs in one transaction, for which readers wait
_PATIENCE = 60  # seconds
_MOST_ALIKE = 20  # pairs with one source or one outline


class AddedPairs(NamedTuple):
    """How many pairs had a new source, how many changed a translation, and how many changed nothing."""

    new: int = 0
    changed: int = 0
    known: int = 0


class Store:
    """A file of approved pairs, or without a path a temporary one. A missing file is empty until someone writes it.

    Several threads may use it at once, and other processes may add to the file meanwhile. Messages call it by its
    `name`. One that `is_fallback` is an engine's corpus, which any other memory is expected to correct.
    """

    def __init__(
        self, path: Path | None, languages: tuple[str, str], *, name: str = "", is_fallback: bool = False
    ) -> None:
        self._path, self._languages = path, languages
        self.name, self.is_fallback = name or str(path), is_fallback
        self._connection: sqlite3.Connection | None = None
        self._is_checked = False
        self._lock = threading.Lock()
        with ExitStack() as stack:
            stack.callback(self.close)
            with self._reading():  # a file that is not ours is refused now
                stack.pop_all()

    @property
    def exists(self) -> bool:
        with self._reading() as connection:
            return connection is not None

    def with_source(self, source: str, context: str = "") -> list[StoredPair]:
        """The source's pair in each context: in this one first, then in none, then in the others from the newest."""
        order = "ORDER BY context = ? DESC, context = '' DESC, turn DESC LIMIT ?"
        found = self._select(f"WHERE source_hash = ? {order}", _hash(source), context, _MOST_ALIKE)
        return [pair for pair in found if pair.source == source]

    def with_outline(self, outline: str) -> list[StoredPair]:
        """The pairs whose sources have this outline, the newest first. Rarely, another outline has the same hash."""
        return self._select("WHERE outline_hash = ? ORDER BY turn DESC LIMIT ?", _hash(outline), _MOST_ALIKE)

    def newest(self, count: int) -> list[StoredPair]:
        return self._select("ORDER BY id DESC LIMIT ?", count)

    def near(self, words: Sequence[str], least: float, count: int) -> list[tuple[float, StoredPair]]:
        """The most similar sources, each with its similarity."""
        with self._reading() as connection:
            found = word_index.nearest(connection, words, least, count) if connection else []
        return [(score, pair) for score, number in found for pair in self._select("WHERE id = ?", number)]

    def add(self, pairs: Iterable[NewPair]) -> AddedPairs:
        """A pair replaces one with its source and context, unless both are of this call and its date is earlier."""
        with self._writing() as connection:
            connection.execute("UPDATE counters SET run = run + 1")
            (run,) = connection.execute("SELECT run FROM counters").fetchone()
        remaining, total = iter(pairs), AddedPairs()
        while batch := list(islice(remaining, _BATCH)):
            with self._writing() as connection:
                total = AddedPairs(*map(sum, zip(total, _add_batch(connection, batch, run), strict=True)))
        return total

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection, self._is_checked = None, False

    def _select(self, condition: str, *values: int | str) -> list[StoredPair]:
        with self._reading() as connection:
            rows = connection.execute(f"{_SELECT} {condition}", values).fetchall() if connection else []
            return [StoredPair(str(row[0]), str(row[1]), str(row[2]), int(row[3]), str(row[4])) for row in rows]

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        """The connection for this thread alone, or None while there is nothing to read."""
        with self._lock, _explained(self._path):
            if not self._connection and self._path and self._path.exists():
                self._connection = _connect(self._path, "rw")  # to undo what a killed writer left, if allowed
            yield self._connection if self._connection and self._has_tables(self._connection) else None

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, _explained(self._path):
            connection = self._connection = self._connection or _connect(self._path, "rwc")
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                if not self._has_tables(connection):
                    _create_tables(connection, self._languages)
                yield connection

    def _has_tables(self, connection: sqlite3.Connection) -> bool:
        if not self._is_checked and (found := _languages_in(connection, self._path)):
            if not all(map(closeness, found, self._languages)):
                raise InputError(
                    f"{self._path} holds translations from {' to '.join(found)[:100]}, not from "
                    f"{' to '.join(self._languages)}. Use another memory, or move this one away."
                )
            self._is_checked = True
        return self._is_checked


def languages_of(path: Path) -> tuple[str, str] | None:
    """A memory's source and target language, or None if the file is missing or empty."""
    if not path.exists():
        return None
    with _explained(path):
        connection = _connect(path, "rw")
        try:
            return _languages_in(connection, path)
        finally:
            connection.close()


def _connect(path: Path | None, mode: str) -> sqlite3.Connection:
    if path:
        _refuse_foreign_journal(Path(f"{path.resolve()}-journal"))
    address = f"{uri_of(path.resolve())}?mode={mode}" if path else ""
    connection = sqlite3.connect(address, _PATIENCE, isolation_level=None, check_same_thread=False, uri=True)
    connection.execute("PRAGMA trusted_schema = OFF")
    connection.execute("PRAGMA cell_size_check = ON")
    return connection


def uri_of(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so the host of a Windows share goes into the path: file:////host/share."""
    name = path.as_posix()
    if name.startswith("//?/"):  # Windows's prefix for long paths, which `resolve` may leave
        name = "//" + name[8:] if name.startswith("//?/UNC/") else name[4:]
    return "file://" + quote(os.fsencode(name if name.startswith("/") else f"/{name}"), safe="/:")


def _refuse_foreign_journal(journal: Path) -> None:
    """SQLite may delete whatever file a journal names as its master. Ours never name one."""
    with suppress(OSError), journal.open("rb") as file:
        file.seek(-len(_NAMES_A_MASTER), os.SEEK_END)
        if file.read() == _NAMES_A_MASTER:
            raise InputError(f"{journal} is not a journal as mtrain-markup writes it. Remove it.")


def _languages_in(connection: sqlite3.Connection, path: Path | None) -> tuple[str, str] | None:
    schema = {sql for (sql,) in connection.execute("SELECT sql FROM sqlite_master")}
    if not schema:
        return None
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application == _APPLICATION_ID and version > FORMAT_VERSION:
        raise EngineError(f"{path} was written by a newer mtrain-markup. Upgrade it.")
    if application != _APPLICATION_ID or schema != set(_SCHEMA):
        raise InputError(
            f"{path} is not a memory as mtrain-markup writes it. Export its translations as TMX, and use that file."
        )
    connection.execute("PRAGMA cache_size = -64000")  # KB
    source, target = connection.execute("SELECT source, target FROM languages").fetchone()
    return str(source), str(target)


def _create_tables(connection: sqlite3.Connection, languages: tuple[str, str]) -> None:
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for statement in _SCHEMA:
        connection.execute(statement)
    connection.execute("INSERT INTO languages VALUES (?, ?)", languages)
    connection.execute("INSERT INTO counters VALUES (0, 0)")


def _add_batch(connection: sqlite3.Connection, batch: Sequence[NewPair], run: int) -> AddedPairs:
    (last,) = connection.execute("SELECT turn FROM counters").fetchone()
    new, changed = [], 0
    for sequence, pair in enumerate(batch, last + 1):
        key = _hash(pair.source)
        values = pair.target, pair.notation, run, sequence, pair.date, _hash(pair.outline)
        query = "SELECT id, target, run, date FROM pairs WHERE source_hash = ? AND context = ?"
        old = connection.execute(query, (key, pair.context)).fetchone()
        if not old:
            is_indexed = connection.execute("SELECT 1 FROM pairs WHERE source_hash = ?", (key,)).fetchone()
            words = "" if is_indexed else pair.words  # a source is one near match, in however many contexts
            cursor = connection.execute(
                "INSERT INTO pairs (target, notation, run, turn, date, outline_hash, source, context, words, "
                "source_hash) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*values, pair.source, pair.context, words, key),
            )
            new.append((cursor.lastrowid or 0, words))
            continue
        number, old_target, old_run, old_date = old
        if not (old_run == run and pair.date and pair.date < old_date):
            changed += old_target != pair.target
            connection.execute(
                "UPDATE pairs SET target = ?, notation = ?, run = ?, turn = ?, date = ?, outline_hash = ? WHERE id = ?",
                (*values, number),
            )
    word_index.add(connection, new)
    connection.execute("UPDATE counters SET turn = ?", (last + len(batch),))
    return AddedPairs(len(new), changed, len(batch) - len(new) - changed)


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), "big", signed=True)


@contextmanager
def _explained(path: Path | None) -> Iterator[None]:
    name = path or "the temporary memory"
    try:
        yield
    except InputError:
        raise
    except sqlite3.OperationalError as error:  # locked, read-only, or the disk is full
        raise EngineError(f"Cannot use {name}: {str(error)[:200]}.") from None
    except (sqlite3.DatabaseError, TypeError, ValueError, AttributeError):
        raise EngineError(f"{name} is damaged, or no memory. Copy it again, or move it away.") from None
