"""What aapt2 compiles in a translation, though the app will not get what was meant."""

import re
from collections.abc import Iterator

from mtrain_markup.formats.base import Fault
from mtrain_markup.formats.monolingual.layout import Layout, Node
from mtrain_markup.markup.checking.kinds import changed, short

_NO_TEXT = re.compile(r"<!\[CDATA\[|<[^<>]*>|&lt;[^<>]*?(?:&gt;|>)|\\.", re.DOTALL)
_OWN_REFERENCE = re.compile("@[^:]*/")
_NEEDED_QUOTATION = re.compile(r"""\A".*"\Z|"(?=[^"]*(?:'|  ))[^"]*"|" \"""", re.DOTALL)
_PARTED_BREAK = re.compile(r"(?<!\\)\\ n|\\N|/n(?![a-z])")


def faults(source: Layout, translation: Layout) -> Iterator[Fault]:
    assert source.root and translation.root
    comparison = _Comparison(source, translation)
    for key, node in translation.root.children.items():
        if original := source.root.children.get(key):
            for kind, reason in comparison.of_resource(original, node):
                yield Fault(translation.line_of(node), key, reason, kind)


class _Comparison:
    """Its methods give the kind and the reason of each fault."""

    def __init__(self, source: Layout, translation: Layout) -> None:
        self._source, self._translation = source, translation

    def of_resource(self, ours: Node, theirs: Node) -> Iterator[tuple[str, str]]:
        count, own_count = len(ours.children), len(theirs.children)
        if not own_count and count and theirs.key.startswith("plurals/"):
            yield "missing", "the plural has no item, so the app would throw; add them, or take it out"
        elif theirs.is_list and own_count < count:
            yield "missing", f"the array has {own_count} of {count} items, and Android does not fall back for the rest"
        yield from self._of_text(ours, theirs)
        for key, item in theirs.children.items():
            if original := ours.children.get(key):
                yield from self._of_text(original, item)

    def _of_text(self, ours: Node, theirs: Node) -> Iterator[tuple[str, str]]:
        if not (ours.slot and theirs.slot) or theirs.is_blank:
            return
        original = self._source.file.text[ours.slot.start : ours.slot.end]
        written = self._translation.file.text[theirs.slot.start : theirs.slot.end]
        if written == original:
            return
        if ours.value:
            if _OWN_REFERENCE.match(written) and not self._is_defined(written):
                yield "misread", f"the reference {changed(original, written)}, which neither file defines"
        elif not ours.slot.is_translatable:
            yield "misread", f"the source says translatable=\"false\", but the app would get '{short(written)}'"
        elif '"' in written and _has_bare_quote(written) and not _has_bare_quote(original):
            yield "misread", 'aapt2 drops a quotation mark without a backslash; write \\"'
        elif written.count("\\n") < original.count("\\n") and (parted := _PARTED_BREAK.search(written)):
            yield "mangled", changed("\\n", parted.group())

    def _is_defined(self, reference: str) -> bool:
        name = reference.removeprefix("@string/")
        return any(layout.root and name in layout.root.children for layout in (self._source, self._translation))


def _has_bare_quote(written: str) -> bool:
    """Quotation marks around the whole text, an apostrophe or spaces are there to keep those."""
    return '"' in _NEEDED_QUOTATION.sub("", _NO_TEXT.sub("x", written))
