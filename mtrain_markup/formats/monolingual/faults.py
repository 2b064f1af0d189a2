"""What the compiler of a keyed file refuses in it, or its program would misread, outside the texts' markup."""

from collections.abc import Iterator, Sequence

from mtrain_markup.formats.base import Fault
from mtrain_markup.formats.monolingual.layout import Counterparts, Layout, Node


def faults_in(target: Layout, source: Layout, pairs: Sequence[Counterparts]) -> Iterator[Fault]:
    """The faults of all nodes, and the refusals of those texts that are not checked as a translation."""
    checked = {
        pair.target
        for pair in pairs
        if pair.target and pair.source.is_translatable and pair.target.is_translatable and pair.wording.content.strip()
    }

    def below(group: Node, path: str) -> Iterator[Fault]:
        for key, count in group.repeats.items() if group.repeats else ():
            first, last = group.children[key], group.children[f"{key} ({count})"]
            if not (last.faults or last.slot in checked) and (first.children or _content(first) != _content(last)):
                reason = f"the key is on line {target.line_of(first)} too; a program takes this one, which is unchecked"
                yield Fault(target.line_of(last), path + key, reason, "misread")
        for node in group.children.values():
            if node.faults or (node.slot and node.slot not in checked):
                yield from of_node(node, f"{path}{node.key}")
            if node.children:
                yield from below(node, f"{path}{node.key}.")

    def of_node(node: Node, name: str) -> Iterator[Fault]:
        reasons = list(node.faults)
        if (slot := node.slot) and slot not in checked:
            text = slot.notation.read(slot.content, ())
            reasons += (*slot.misspellings, *slot.notation.refusals(text, text))
        for reason in reasons:
            yield Fault(target.line_of(node), name, reason)

    if target.root:
        yield from of_node(target.root, "")
        yield from below(target.root, "")
        yield from source.faults_beside(source, target)


def _content(node: Node) -> str | None:
    return node.slot.content if node.slot else None
