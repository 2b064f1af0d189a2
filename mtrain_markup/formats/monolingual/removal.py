"""Taking entries out of a keyed file."""

import re
from collections.abc import Collection, Iterator

from mtrain_markup.formats.monolingual.layout import Layout, Node
from mtrain_markup.formats.text_file import Edit, TextFile
from mtrain_markup.text.plurals import OTHER

_LEADING_SPACE = re.compile(r"(?:\r\n?|\n)?[ \t]*\Z")
_BLANK_LINE_BEFORE = re.compile(r"(\r\n|\n|\r(?!\n))(?:\r\n?|\n)[ \t]*\Z")
_BLANK_LINE_AFTER = re.compile(r"(?:[ \t]*(?:\r\n|\n|\r(?!\n))){2}|\s*\Z")
_LONGEST_INDENTATION = 200


def without(layout: Layout, names: Collection[str]) -> bytes | None:
    """The file without these entries, or None if that leaves nothing of it.

    A list goes whole with any of its items, and so does a plural with its general form.
    """
    assert layout.root
    edits = _edits(layout, layout.root, "", names)
    return None if edits is None else layout.file.encode(layout.file.edited(edits))


def _edits(layout: Layout, group: Node, path: str, names: Collection[str]) -> list[Edit] | None:
    """What takes the entries out of a group, or None if the group is to go too."""
    gone, edits = set[Node](), []
    for node in group.children.values():
        name = f"{path}.{node.key}" if path else node.key
        inner = (None if name in names else []) if node.slot or node.value else _edits(layout, node, name, names)
        if inner is None:
            gone.add(node)
        else:
            edits += inner
    stems = {node.plural.stem for node in gone if node.plural and node.plural.category == OTHER}
    descriptions = {f"@{node.key}" for node in gone}  # as ARB has them
    gone |= {
        node
        for node in group.children.values()
        if (node.plural and node.plural.stem in stems) or (node.key in descriptions and not node.slot)
    }
    is_emptied = gone and not any(
        node.slot or node.inside or node.is_needed for node in set(group.children.values()) - gone
    )
    if ((group.is_list or group.is_whole) and (gone or edits)) or (is_emptied and path):
        return None
    return [*edits, *removals(layout, group, gone)] if gone else edits


def removals(layout: Layout, group: Node, gone: Collection[Node]) -> Iterator[Edit]:
    """What takes some of a group's children from the text, each with a separator."""
    file, separator = layout.file, group.separator or layout.separator
    following = re.compile(rf"\s*(?:{re.escape(separator)}\s*)?")
    previous, has_kept_one = None, False
    for child in group.children.values():
        if child not in gone:
            has_kept_one = True
        elif previous and has_kept_one:
            space = own_blank_line(file, child) + space_before(file, child)
            yield Edit(previous.end if separator else child.start - len(space), child.end, "")
        elif after := following.match(file.text, child.end):
            # Where indentation counts, what follows the group must keep its line.
            is_last = group.joint and group.inside and child.end == group.inside[1]
            yield Edit(child.start, child.end if is_last else after.end(), "")
        previous = child


def space_before(file: TextFile, node: Node) -> str:
    match = _LEADING_SPACE.search(file.text, max(0, node.start - _LONGEST_INDENTATION), node.start)
    return match.group() if match else ""


def own_blank_line(file: TextFile, node: Node) -> str:
    """The line break of the blank line that comes and goes with an entry, if it is set apart on both sides."""
    before = _BLANK_LINE_BEFORE.search(file.text, max(0, node.start - _LONGEST_INDENTATION), node.start)
    return before[1] if before and _BLANK_LINE_AFTER.match(file.text, node.end) else ""
