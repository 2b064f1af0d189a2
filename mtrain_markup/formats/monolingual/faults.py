"""What the compiler of a keyed file refuses in it, be it in an entry of the source's or not."""

from collections.abc import Iterator, Sequence

from mtrain_markup.formats.base import Fault
from mtrain_markup.formats.monolingual.layout import Counterparts, Layout, Node


def faults_in(target: Layout, pairs: Sequence[Counterparts]) -> Iterator[Fault]:
    """The faults of all nodes, and the refusals of those texts that are not checked as a translation."""
    checked = {
        pair.target
        for pair in pairs
        if pair.target and pair.source.is_translatable and pair.target.is_translatable and pair.wording.content.strip()
    }

    def below(node: Node, name: str) -> Iterator[Fault]:
        reasons = list(node.faults)
        if (slot := node.slot) and slot not in checked:
            text = slot.notation.read(slot.content, ())
            reasons += (*slot.misspellings, *slot.notation.refusals(text, text))
        for reason in reasons:
            yield Fault(target.file.line_at(node.slot.start if node.slot else node.start), name, reason)
        for child in node.children.values():
            yield from below(child, f"{name}.{child.key}" if name else child.key)

    return below(target.root, "") if target.root else iter(())
