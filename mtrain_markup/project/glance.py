"""Counting a keyed file's entries from its texts alone, which is ten times as quick as planning it.

It knows only the plain cases. At any other, such as a text that may have moved, it leaves the file to the plan.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Languages
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.monolingual.document import PairedDocument
from mtrain_markup.formats.monolingual.layout import Layout, Node
from mtrain_markup.formats.record import BareRows, bare_rows, hash_of, hidden_record_of, target_hash
from mtrain_markup.project.file_plan import format_in
from mtrain_markup.project.files import FilePair
from mtrain_markup.project.texts import EntryState, is_skipped
from mtrain_markup.project.values import stray_references, value_rows

_source_hash = lru_cache(maxsize=100_000)(hash_of)


class Glance(NamedTuple):
    """A file `is_settled` if a run would change neither it nor its record."""

    counts: Counter[EntryState]
    is_settled: bool


class Glancer:
    """Reads each source once, for all languages."""

    def __init__(self) -> None:
        self._layouts: dict[object, Layout] = {}
        self._record: Path | None = None
        self._rows: BareRows | None = None

    def glance(self, pair: FilePair, languages: Languages) -> Glance | None:
        if pair.record != self._record:
            self._record, self._rows = pair.record, bare_rows(pair.record) if pair.record else None
        try:
            document = self._open(pair, languages) if self._rows is not None else None
        except InputError:
            return None
        return _glance(document, pair, self._rows) if document and self._rows is not None else None

    def _open(self, pair: FilePair, languages: Languages) -> PairedDocument | None:
        source = pair.read_source()
        if not (source and pair.target) or (found := format_in(source)).kind != "keyed":
            return None
        target = pair.read_target()
        if target and target.content == source.content:
            return None
        options = OpenOptions(languages, is_update=True, output=pair.target, layouts=self._layouts)
        document = found.open(source.opened(), target.opened() if target else None, options)
        return document if isinstance(document, PairedDocument) else None


def _glance(document: PairedDocument, pair: FilePair, record: BareRows) -> Glance | None:
    assert pair.target
    rows, states = record.get(pair.name, {}), list[EntryState]()
    if not rows and document.target_layout and (record or hidden_record_of(pair.target).exists()):
        return None  # The record may know the file by another name.
    values = {row.key: row[1:4] for row in value_rows(document.layout, document.target_layout)}
    if rows and values != {key: row for key, row in rows.items() if row[0] == "value"}:
        return None
    if values and stray_references(document.layout, document.target_layout):
        return None
    recorded, known = 0, set[tuple[str, str]]()
    for each in document.pairs:
        source, text, row = each.wording.content, each.target.content if each.target else "", rows.get(each.name)
        if not (each.source.is_translatable and source.strip()):
            continue
        if each.is_unsure or (row and row[0] not in ("person", "machine", "copied")):
            return None
        if not text:
            states.append("missing")
        elif not row:
            if rows or text == source:
                return None
            states.append("person")
        elif row[2] != target_hash(text) or (
            row[0] != "person" and (row[0] == "copied") != is_skipped(each.name, pair.skip)
        ):
            return None
        elif row[1] != _source_hash(source):
            known = known or {other[1:] for own in record.values() for other in own.values()}
            if (_source_hash(source), row[2]) in known:  # Someone has moved the text together with its source.
                return None
            states.append("stale")
        else:
            states.append("person" if row[0] == "person" else "machine")
            recorded += 1
    held = list(_leaves(document.target_layout))
    if sum(bool(node.slot and node.slot.is_translatable and node.slot.content.strip()) for node in held) != len(
        states
    ) - states.count("missing"):
        return None
    has_same_values = sum(node.is_needed for node in held) == sum(node.is_needed for node in _leaves(document.layout))
    is_recorded = recorded == len(states) == len(rows) - len(values)
    return Glance(Counter(states), bool(held) and has_same_values and is_recorded)


def _leaves(layout: Layout | None) -> Iterator[Node]:
    groups = [layout.root] if layout and layout.root else []
    for group in groups:
        groups += (node for node in group.children.values() if node.children)
        yield from (node for node in group.children.values() if not node.children)
