"""The record: for each translation, the source that it translates and who wrote it.

docs/guide/projects.md describes this stored format for users.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from mtrain_markup.errors import InputError
from mtrain_markup.formats.usual_spelling import usual_spelling
from mtrain_markup.system import real_path

FORMAT_VERSION = 1
RECORD_FOLDER, RECORD_SUFFIX = ".mtrain-markup", ".record"  # of a project
HIDDEN_SUFFIX = ".mtrain-markup"  # of a file without a project

RowState = Literal["person", "machine", "draft", "unpaired", "failed", "copied", "extra", "kept", "end", "value"]
Shape = tuple[tuple[int, str], ...]

_HEADER = "# mtrain-markup record, version "
_CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_STATES = frozenset(get_args(RowState))
_NAME = re.compile(rb'\n\[("[^"\\]*(?:\\.[^"\\]*)*")')
_HASH_LENGTH = 12


class RecordRow(NamedTuple):
    """What is known of one text of a target file. `source` and `target` are hashes.

    A key may have several rows, after a merge or an interrupted run. The one with the file's text counts.
    """

    key: str
    state: RowState
    source: str
    target: str
    words: str = ""  # the hash of a person's source without its markup and spacing
    shape: Shape = ()  # that markup and spacing, each piece after so many letters
    doubt: str = ""  # "tags", or "source" if the source changed together with the text
    is_marked: bool = False  # the file marks the text for review, so whoever ends that approves it
    replaced: tuple[str, ...] = ()  # the state and hashes of the text before, in case the file alone is reverted
    earlier: str = ""  # the hash of a person's text that stood here before the source was reworded
    frame: str = ""  # in a page, the hash of what stands before the block in the source
    written_frame: str = ""  # and of what was written for that, if it differs
    text: str = ""  # of a kept row
    format: str = ""  # in whose notation that is

    @property
    def may_be_a_persons(self) -> bool:
        return self.state in ("person", "draft", "unpaired", "extra")


class BareRow(NamedTuple):
    """As much of a row as tells whether its text is up to date."""

    state: str
    source: str
    target: str
    frame: str = ""


BareRows = dict[str, dict[str, BareRow]]  # by file and key
Rows = Mapping[str, Iterable[RecordRow]]  # by the name of their file


def hash_of(text: str) -> str:
    """The hash is the same whichever line ends a checkout has."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_HASH_LENGTH]


def target_hash(written: str) -> str:
    """The hash is the same however a formatter or an editor spells the text, since that is nobody's edit."""
    return hash_of(usual_spelling(written))


def hidden_record_of(output: Path) -> Path:
    """The record of a file that belongs to no project."""
    return output.with_name(f".{output.name}{HIDDEN_SUFFIX}")


@dataclass
class Record:
    """A record file as it was read. One that does not exist has no `content`."""

    path: Path
    content: bytes = b""
    files: dict[str, list[RecordRow]] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Record":
        """Both sides of a merge conflict are read, since each row says which text it is about."""
        record = cls(path, content_of(path))
        for number, line in enumerate(record.content.decode("utf-8-sig", "replace").split("\n"), 1):
            if line.startswith(_HEADER):
                _check_version(path, line)
            elif line.strip() and not line.startswith(_CONFLICT_MARKS):
                try:
                    name, row = _parsed(line)
                except (ValueError, TypeError):
                    raise InputError(
                        f"{path}, line {number}: this is no row of a record. Restore the file from version control, "
                        "or delete the line; its text then counts as a person's."
                    ) from None
                record.files.setdefault(name, []).append(row)
        return record

    def rendered(self, changed: Rows) -> bytes:
        """The record with these files' rows in place of their old ones. Without a change, its bytes are the same."""
        files = {name: sorted(set(rows)) for name, rows in {**self.files, **changed}.items()}
        lines = [_line(name, row) for name in sorted(files) for row in files[name]]
        # Git takes changes to neighbouring lines for a conflict, so a blank line stands between any two rows.
        content = "\n\n".join([f"{_HEADER}{FORMAT_VERSION}", *lines]).encode(errors="backslashreplace") + b"\n"
        return self.content if content == self.content.replace(b"\r\n", b"\n") else content


def content_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def bare_rows(path: Path) -> BareRows | None:
    """Each key's row, read quickly, or None if that fails. A file that has several rows for a key gets none."""
    header, *lines = content_of(path).replace(b"\r", b"").split(b"\n\n")
    files: BareRows = {}
    doubled = set()
    try:
        for name, key, state, source, target, details in json.loads(b"[" + b",".join(lines) + b"]"):
            if state != "kept":
                if key in (own := files.setdefault(name, {})):
                    doubled.add(name)
                own[key] = BareRow(str(state), str(source), str(target), str(details.get("frame", "")))
    except (ValueError, TypeError, AttributeError):
        return None
    is_known = header.strip() in (b"", f"{_HEADER}{FORMAT_VERSION}".encode())
    return files | {name: {} for name in doubled} if is_known else None


def names_in(path: Path) -> set[str]:
    """The names of a record's files, found without reading its rows."""
    with suppress(ValueError):  # Reading the record names the line.
        return {json.loads(name) for name in set(_NAME.findall(content_of(path)))}
    return set()


def records_of(target: Path) -> Iterator[tuple[Path, str]]:
    """The records that know a translation, each with its name there: its project's, or else its hidden one."""
    real = real_path(target)
    for root in real.parents:
        name = real.relative_to(root).as_posix()
        if found := [
            path for path in sorted((root / RECORD_FOLDER).glob(f"*{RECORD_SUFFIX}")) if name in names_in(path)
        ]:
            yield from ((path, name) for path in found)
            return
    yield from ((hidden_record_of(real), name) for name in names_in(hidden_record_of(real)))


def authors_in(target: Path) -> dict[str, list[RecordRow]]:
    """The rows for a translation's texts, by the hash of each text."""
    rows: dict[str, list[RecordRow]] = {}
    for path, name in records_of(target):
        for row in Record.read(path).files.get(name, []):
            if row.state not in ("kept", "value"):
                rows.setdefault(row.target, []).append(row)
    return rows


def _check_version(path: Path, header: str) -> None:
    if (version := header.removeprefix(_HEADER).strip()) != str(FORMAT_VERSION):
        raise InputError(
            f"{path} is a record of version {version}, which a later release wrote. Upgrade mtrain-markup."
        )


def _parsed(line: str) -> tuple[str, RecordRow]:
    name, key, state, source, target, details = json.loads(line)
    if state not in _STATES or not type(name) is type(key) is type(source) is type(target) is str:
        raise ValueError
    for detail, value in dict.items(details):
        if detail == "shape":
            details[detail] = tuple((int(offset), str(piece)) for offset, piece in value)
        elif detail == "replaced":
            old_state, _, _ = details[detail] = tuple(map(str, value))
            if old_state not in _STATES:
                raise ValueError
        elif type(value) is not type(RecordRow._field_defaults.get(detail)):
            raise ValueError
    return name, RecordRow(key, state, source, target, **details)


def _line(name: str, row: RecordRow) -> str:
    details = {detail: value for detail, value in zip(row._fields[4:], row[4:], strict=True) if value}
    return json.dumps([name, *row[:4], details], ensure_ascii=False, separators=(",", ":"))
