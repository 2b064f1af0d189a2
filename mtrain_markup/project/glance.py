"""Counting the entries of a keyed file or a page without reading their markup, which is far quicker than a plan.

It knows only the plain cases. At any other, such as a text that may have moved, it leaves the file to the plan.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Languages
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.monolingual.document import PairedDocument
from mtrain_markup.formats.monolingual.layout import Layout, Node, Slot
from mtrain_markup.formats.record import BareRow, BareRows, bare_rows, hash_of, hidden_record_of, target_hash
from mtrain_markup.project.file_plan import format_in
from mtrain_markup.project.files import FilePair
from mtrain_markup.project.frames import frame_hashes
from mtrain_markup.project.texts import EntryState, is_skipped
from mtrain_markup.project.values import stray_references, value_rows

_source_hash = lru_cache(maxsize=100_000)(hash_of)


class Glance(NamedTuple):
    """A file `is_settled` if a run would change neither it nor its record."""

    counts: Counter[EntryState]
    is_settled: bool


class Glancer:
    """Reads the record once, for all files of a language."""

    def __init__(self) -> None:
        self._record: Path | None = None
        self._rows: BareRows | None = None

    def glance(self, pair: FilePair, languages: Languages) -> Glance | None:
        if pair.record != self._record:
            self._record, self._rows = pair.record, bare_rows(pair.record) if pair.record else None
        try:
            return None if self._rows is None else _glance(pair, languages, self._rows)
        except InputError:
            return None


def _glance(pair: FilePair, languages: Languages, record: BareRows) -> Glance | None:
    source = pair.read_source()
    if not (source and pair.target) or not (found := format_in(source)).is_monolingual or found.is_archive:
        return None
    target = pair.read_target()
    if target and target.content == source.content and found.kind == "keyed":
        return None
    options = OpenOptions(languages, is_update=True, output=pair.target)
    if found.kind == "keyed":
        document = found.open(source.opened(), target.opened() if target else None, options)
        return _at_keys(document, pair, record) if isinstance(document, PairedDocument) else None
    if not (target and record.get(pair.name)) or pair.skip:
        return None
    ours = found.open(source.opened(), None, options)
    theirs = found.open(target.opened(), None, OpenOptions(languages, original=source.path))
    if isinstance(ours, PairedDocument) and isinstance(theirs, PairedDocument):
        return _at_page(ours.layout, theirs.layout, record[pair.name])
    return None


def _at_page(source: Layout, target: Layout, rows: Mapping[str, BareRow]) -> Glance | None:
    """It knows only a page whose source and whose blocks are all as the record has them."""
    ours, theirs = ([slot for slot in page.slots if _is_due(slot)] for page in (source, target))
    end, blocks = rows.get(""), [rows[key] for key in sorted(rows) if key]
    *frames, last = frame_hashes(source, ours)
    if not (end and end[:2] == ("end", last) and len(ours) == len(theirs) == len(blocks)):
        return None
    states = Counter[EntryState]()
    for row, block, translation, frame in zip(blocks, ours, theirs, frames, strict=True):
        is_current = row[1:] == (_source_hash(block.content), target_hash(translation.content), frame)
        if not (is_current and row.state in ("person", "machine")):
            return None
        states["person" if row.state == "person" else "machine"] += 1
    return Glance(states, not any(each.is_fault for each in source.left))


def _is_due(slot: Slot) -> bool:
    return slot.is_translatable and bool(slot.content.strip())


def _at_keys(document: PairedDocument, pair: FilePair, record: BareRows) -> Glance | None:
    assert pair.target
    rows, states = record.get(pair.name, {}), list[EntryState]()
    if pair.name in record and not rows:
        return None
    if not rows and document.target_layout and (record or hidden_record_of(pair.target).exists()):
        return None  # The record may know the file by another name.
    values = {row.key: BareRow(*row[1:4]) for row in value_rows(document.layout, document.target_layout)}
    if rows and values != {key: row for key, row in rows.items() if row.state == "value"}:
        return None
    if values and stray_references(document.layout, document.target_layout):
        return None
    recorded, known = 0, set[tuple[str, str]]()
    for each in document.pairs:
        source, text, row = each.wording.content, each.target.content if each.target else "", rows.get(each.name)
        if not (each.source.is_translatable and source.strip()):
            continue
        if each.is_unsure or (row and row.state not in ("person", "machine", "copied")):
            return None
        if not text:
            states.append("missing")
        elif not row:
            if rows or text == source:
                return None
            states.append("person")
        elif row.target != target_hash(text) or (
            row.state != "person" and (row.state == "copied") != is_skipped(each.name, pair.skip)
        ):
            return None
        elif row.source != _source_hash(source):
            known = known or {other[1:3] for own in record.values() for other in own.values()}
            if (_source_hash(source), row.target) in known or not all(record.values()):  # It may have been moved.
                return None
            states.append("stale")
        else:
            states.append("person" if row.state == "person" else "machine")
            recorded += 1
    held = list(_leaves(document.target_layout))
    if sum(bool(node.slot and _is_due(node.slot)) for node in held) != len(states) - states.count("missing"):
        return None
    has_same_values = sum(node.is_needed for node in held) == sum(node.is_needed for node in _leaves(document.layout))
    is_recorded = recorded == len(states) == len(rows) - len(values)
    return Glance(Counter(states), bool(held) and has_same_values and is_recorded)


def _leaves(layout: Layout | None) -> Iterator[Node]:
    groups = [layout.root] if layout and layout.root else []
    for group in groups:
        groups += (node for node in group.children.values() if node.children)
        yield from (node for node in group.children.values() if not node.children)
