"""Writing files and their record so that the two agree, or can be brought to, wherever a run is cut off.

The record is written first, with the rows for each file both as it is and as it will be. Then come the files, and
then the record with only their new rows.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from mtrain_markup import system
from mtrain_markup.formats.output import open_output, version_before
from mtrain_markup.formats.record import RECORD_FOLDER, Record, RecordRow, content_of, target_hash
from mtrain_markup.project import local
from mtrain_markup.project.update import FileUpdate, standing_rows

RowsByRecord = defaultdict[Path, dict[str, list[RecordRow]]]

# Git then keeps the rows of both branches, of which the next run drops those that no file agrees with.
_GIT_ATTRIBUTES = b"*.record merge=union linguist-generated\n"


def save(updates: Sequence[FileUpdate], records: Mapping[Path, Record]) -> list[FileUpdate]:
    """Gives the updates that were not written, because their file or its record has changed since it was read."""
    for update in updates:
        if not update.plan.pair.record and update.content is not None:
            with open_output(update.plan.pair.target) as stream:
                stream.write(update.content)
    recorded = [update for update in updates if update.plan.pair.record]
    return _save(recorded, records) if recorded else []


def _save(updates: Sequence[FileUpdate], records: Mapping[Path, Record]) -> list[FileUpdate]:
    with local.saving():
        intact = {path for path, record in records.items() if content_of(path) == record.content}
        overtaken = [each for each in updates if each.plan.pair.record not in intact or _is_edited(each)]
        due = [each for each in updates if each not in overtaken]
        changing = [each for each in due if each.changes_file]
        on_disk = {path: record.content for path, record in records.items()}
        _write(records, _rows_meanwhile(changing, records), on_disk)
        for update in changing:
            if _is_edited(update):
                overtaken.append(update)
            else:
                _write_file(update)
        if set(overtaken).isdisjoint(due):  # Otherwise the rows for both states stay, for the next round.
            _write(records, _final_rows(due, records), on_disk)
    return overtaken


def _is_edited(update: FileUpdate) -> bool:
    return version_before(update.plan.pair.target) != update.plan.version


def _write_file(update: FileUpdate) -> None:
    path = update.plan.pair.target
    assert path
    if update.backup and update.plan.target:
        system.write_file(update.backup, update.plan.target.content)
    if update.content is None:
        path.unlink()
        with suppress(OSError):  # unless the folder holds other files
            path.parent.rmdir()
        return
    path.parent.mkdir(parents=True, exist_ok=True)  # A new language has no folder yet, such as values-de.
    with open_output(path, update.plan.version) as stream:
        stream.write(update.content)


def _write(records: Mapping[Path, Record], rows: RowsByRecord, on_disk: dict[Path, bytes]) -> None:
    for path, changed in rows.items():
        if (content := records[path].rendered(changed)) != on_disk[path]:
            path.parent.mkdir(parents=True, exist_ok=True)
            attributes = path.with_name(".gitattributes")
            if path.parent.name == RECORD_FOLDER and not os.path.lexists(attributes):
                system.write_file(attributes, _GIT_ATTRIBUTES)
            with open_output(path) as stream:
                stream.write(content)
            on_disk[path] = content


def _rows_meanwhile(updates: Sequence[FileUpdate], records: Mapping[Path, Record]) -> RowsByRecord:
    rows = RowsByRecord(dict)
    for update in updates:
        plan = update.plan
        assert plan.pair.record
        kept = _not_in(update.rows, _kept_rows(update))
        rows[plan.pair.record][plan.pair.name] = [*standing_rows(plan), *update.rows, *_kept_before(update), *kept]
    return rows


def _final_rows(updates: Sequence[FileUpdate], records: Mapping[Path, Record]) -> RowsByRecord:
    """A text is kept only while no file has it, and not once it has been refitted."""
    living = [row for update in updates for row in update.rows]
    refitted = [
        step.donor.row
        for update in updates
        for step in update.plan.steps
        if step.action == "refit" and step.donor and step not in update.failed
    ]
    placed = _persons_texts([*living, *refitted])
    rows = RowsByRecord(dict)
    for update in updates:
        pair = update.plan.pair
        assert pair.record
        if pair.is_alone:  # Its source may have had another name.
            rows[pair.record] = {name: [] for name in records[pair.record].files}
        if earlier := update.plan.earlier_name:
            rows[pair.record][earlier] = [row for row in records[pair.record].files[earlier] if row.state == "kept"]
        kept = (row for row in (*_kept_before(update), *_kept_rows(update)) if (row.source, row.target) not in placed)
        rows[pair.record][pair.name] = [*update.rows, *_not_in(update.rows, kept)]
    for path, changed in rows.items():
        for name, own in records[path].files.items():
            if name not in changed and any(row.state == "kept" for row in own):
                changed[name] = [row for row in own if row.state != "kept" or (row.source, row.target) not in placed]
    return rows


def _persons_texts(rows: Iterable[RecordRow]) -> set[tuple[str, str]]:
    return {(row.source, row.target) for row in rows if row.may_be_a_persons}


def _not_in(rows: Sequence[RecordRow], kept: Iterable[RecordRow]) -> list[RecordRow]:
    """The kept rows whose texts the file does not hold as a person's."""
    held = _persons_texts(rows)
    texts = {target for _, target in held}
    return [row for row in kept if (row.source, row.target) not in held and (row.source or row.target not in texts)]


def _kept_before(update: FileUpdate) -> list[RecordRow]:
    return [row for row in update.plan.rows if row.state == "kept"]


def _kept_rows(update: FileUpdate) -> Iterator[RecordRow]:
    """A row for each text that may be a person's. Only a sure translation has a source, and so can come back."""
    name, strangers = update.plan.format.name, set(update.strangers)
    if not update.changes_file:
        return
    for each in update.plan.held:
        if (row := each.row).may_be_a_persons and each not in strangers:
            source = row.source if row.state == "person" else ""
            yield RecordRow(row.key, "kept", source, row.target, row.words, row.shape, text=each.text, format=name)
    for _, text in update.unplaced:
        yield RecordRow("", "kept", "", target_hash(text), text=text, format=name)
