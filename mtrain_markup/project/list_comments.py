"""Putting a translation's comments back into a list that has been written anew from its source."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mtrain_markup.formats.monolingual.layout import Layout, Node
from mtrain_markup.formats.monolingual.removal import space_before
from mtrain_markup.formats.text_file import Edit

_COMMENT = re.compile(r"<!--.*?-->|/\*.*?\*/|(?:#|//)[^\r\n]*", re.DOTALL)
_LINE_END = re.compile(r"[\r\n]")


class ListComment(NamedTuple):
    """A comment in the list `group`. It stands above its `item` or behind it."""

    group: str
    item: str
    is_behind: bool
    start: int
    text: str


def comments_in_lists(layout: Layout) -> Iterator[ListComment]:
    text = layout.file.text
    for name, group, _ in layout.named_nodes():
        if not (group.is_list and group.inside and group.children):
            continue
        items: list[Node | None] = [*group.children.values()]
        for before, after in zip([None, *items], [*items, None], strict=True):
            start, end = before.end if before else group.inside[0], after.start if after else group.inside[1]
            for found in _COMMENT.finditer(text, start, end):
                ends_line = not _LINE_END.search(text, start, found.start()) and _LINE_END.search(text, start, end)
                item = (before if ends_line else after) or before or after
                assert item
                yield ListComment(name, f"{name}.{item.key}", item is before, found.start(), found[0])


def restored_comments(
    old: Layout, written: Layout, places: Mapping[str, str]
) -> tuple[list[Edit], list[tuple[int, str]]]:
    """The edits that put comments back, and the line and text of the others. `places` has the items' new names."""
    nodes = {name: node for name, node, _ in written.named_nodes()}
    present = {(each.group, each.text) for each in comments_in_lists(written)}
    edits, unplaced = [], []
    for each in comments_in_lists(old):
        if each.group not in nodes or (each.group, each.text) in present:
            continue
        item = nodes.get(places.get(each.item, ""))
        if not (item and each.text.startswith("<!--")):  # Only XML takes a comment beside any item.
            unplaced.append((old.file.line_at(each.start), each.text))
        elif each.is_behind:
            edits.append(Edit(item.end, item.end, f" {each.text}"))
        else:
            edits.append(Edit(item.start, item.start, each.text + space_before(written.file, item)))
    return edits, unplaced
