"""The values of a keyed file that are no text, such as numbers, references and aliases.

A translation's copy of one follows the source. One that a person has localized stays.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from mtrain_markup.formats.monolingual.layout import Layout, Node
from mtrain_markup.formats.monolingual.removal import removals
from mtrain_markup.formats.record import RecordRow, hash_of
from mtrain_markup.formats.text_file import Edit
from mtrain_markup.project.keyed import list_of

_INDEX = re.compile(r"(?<![^.])\d+(?![^.])")


def values_in(layout: Layout | None) -> dict[str, str]:
    if not layout:
        return {}
    return {name: layout.file.text[slice(*node.value)] for name, node, _ in layout.named_nodes() if node.value}


def value_rows(source: Layout, target: Layout | None) -> list[RecordRow]:
    ours = values_in(source)
    theirs = values_in(target) if ours else {}
    return [
        RecordRow(name, "value", hash_of(value), hash_of(theirs[name]) if name in theirs else "")
        for name, value in ours.items()
    ]


def stray_references(source: Layout, target: Layout | None) -> list[str]:
    """The references that are spelled as the source's, but stand for another entry, as after an anchor has moved."""
    meant = {name: node.referent for name, node, _ in source.named_nodes() if node.referent}
    if not (meant and target):
        return []
    ours, theirs = values_in(source), values_in(target)
    present = {name: node.referent for name, node, _ in target.named_nodes()}
    return [name for name in meant if ours.get(name) == theirs.get(name) and meant[name] != present.get(name)]


def _has_text(node: Node) -> bool:
    is_text = node.slot and node.slot.is_translatable and node.slot.content.strip()
    return bool(is_text) or any(map(_has_text, node.children.values()))


class PlainValues:
    """The values of a source and of its translation before the run. Those in the `left` lists are not touched."""

    def __init__(
        self, source: Layout, target: Layout | None, rows: Sequence[RecordRow], left: Collection[str | None]
    ) -> None:
        self._source, self.target, self._left = source, target, left
        self._ours, self._theirs = values_in(source), values_in(target)
        self._left_rows = [row for row in rows if list_of(row.key) in left]
        # After a merge or an interrupted run, the row with the file's value counts.
        ranked = sorted(rows, key=lambda row: (self._is_as_recorded(row), self._has_same_source(row)))
        self._rows = {row.key: row for row in ranked if list_of(row.key) not in left}
        self.changed = [name for name, row in self._rows.items() if not self._has_same_source(row)]
        self._moved = defaultdict[tuple[str, str], list[RecordRow]](list)
        for name in self.changed:
            self._moved[_INDEX.sub("0", name), self._rows[name].source].append(self._rows[name])

    def count_stale(self) -> int:
        return len({*self.changed, *stray_references(self._source, self.target)})

    def in_the_way(self) -> set[str]:
        """The values that stand where the source now has a text. A list's are put back once it is written anew."""
        if not self.changed:
            return set()
        texts = {name for name, node, _ in self._source.named_nodes() if _has_text(node)}
        names = (name for name in self.changed if name in texts and name in self._theirs)
        return {name for name in names if self._is_copy(name) or list_of(name) is not None}

    def lacking(self, layout: Layout | None) -> list[str]:
        """The source's values that a translation lacks in a list that it has."""
        if not (layout and self._ours):
            return []
        present = {name for name, _, _ in layout.named_nodes()}
        lists = set(map(list_of, present)) - {None, *self._left}
        return [name for name in self._ours if name not in present and list_of(name) in lists]

    def outdated_messages(self) -> set[str | None]:
        """The messages that have other values than in the source, as after a placeholder was added or removed."""
        return {self.message_of(name) for name in self._ours.keys() ^ self._theirs.keys()} - {None}

    def message_of(self, name: str) -> str | None:
        """The group around an entry that is of use only as a whole, if there is one."""
        groups = (name.rsplit(".", depth)[0] for depth in range(1, name.count(".") + 1))
        return next((group for group in groups if group in self._messages), None)

    @cached_property
    def _messages(self) -> set[str]:
        return {name for name, node, _ in self._source.named_nodes() if node.is_whole}

    def edits(self, written: Layout) -> tuple[list[Edit], list[str]]:
        """What brings the values of a written translation up to date, and the names of those that need a person."""
        edits, unsure, gone = list[Edit](), self.lacking(written), defaultdict(set)
        names = {name for name, _, _ in self._source.named_nodes()}
        for name, node, group in written.named_nodes():
            if not node.value or list_of(name) in self._left:
                continue
            if name not in names and self.message_of(name):
                continue  # The message's text may still need it.
            value = written.file.text[slice(*node.value)]
            if name not in names and name in self._rows and self._is_copy(name):
                gone[group].add(node)
            elif (wanted := self._wanted(name, value)) is None:
                unsure.append(name)
            elif wanted != value:
                edits.append(Edit(*node.value, wanted))
        edits += (edit for group, nodes in gone.items() for edit in removals(written, group, nodes))
        return edits, unsure

    def lost(self, written: Layout) -> Iterator[tuple[int, str]]:
        """The line and the text of each localized value that a list has lost by being written anew."""
        present = {(list_of(name), value) for name, value in values_in(written).items()}
        for name, node, _ in self.target.named_nodes() if self.target else ():
            if not node.value or list_of(name) is None:
                continue
            if not self._is_copy(name) and (list_of(name), self._theirs[name]) not in present:
                assert self.target
                yield self.target.file.line_at(node.start), self.target.file.text[node.start : node.end]

    def places(self) -> dict[str, str]:
        """For the values whose place is known, their old names with their new ones."""
        places = {name: name for name, row in self._rows.items() if self._has_same_source(row)}
        for name, value in self._ours.items():
            moved = self._moved.get((_INDEX.sub("0", name), hash_of(value)), [])
            if len(moved) == 1 and places.get(name) != name:
                places[moved[0].key] = name
        return places

    def rows(self, written: Layout | None) -> list[RecordRow]:
        rows = (row for row in value_rows(self._source, written) if list_of(row.key) not in self._left)
        return [*rows, *self._left_rows]

    def _wanted(self, name: str, value: str) -> str | None:
        """What is to stand where the written file has this value, or None if only a person can tell."""
        row, own = self._rows.get(name), self._theirs.get(name)
        if name not in self._ours:
            return None if row else value
        if row and self._has_same_source(row):
            return own if own and value == self._ours[name] else value
        moved = self._moved.get((_INDEX.sub("0", name), hash_of(self._ours[name])), [])
        localized = {self._theirs.get(each.key) for each in moved if each.target != each.source}
        is_sure = len(moved) == 1 and self._is_as_recorded(moved[0])
        wanted = (localized.pop() if localized and is_sure else None) or self._ours[name]
        if value in (wanted, self._ours[name]) or self._is_copy(name):
            return wanted
        if not row:
            return value
        return wanted if self._is_as_recorded(row) and self._has_new_place(row) else None

    def _has_new_place(self, row: RecordRow) -> bool:
        pattern = _INDEX.sub("0", row.key)
        return len(self._moved.get((pattern, row.source), [])) == 1 and any(
            hash_of(value) == row.source and _INDEX.sub("0", name) == pattern
            for name, value in self._ours.items()
            if name not in self._rows or not self._has_same_source(self._rows[name])
        )

    def _is_copy(self, name: str) -> bool:
        own, row = self._theirs.get(name), self._rows.get(name)
        return own is not None and (own == self._ours.get(name) or bool(row and hash_of(own) == row.source))

    def _has_same_source(self, row: RecordRow) -> bool:
        return row.key in self._ours and hash_of(self._ours[row.key]) == row.source

    def _is_as_recorded(self, row: RecordRow) -> bool:
        return row.key in self._theirs and hash_of(self._theirs[row.key]) == row.target
