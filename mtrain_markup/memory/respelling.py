"""The spaces and the escapes of a match, which follow the new source."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from mtrain_markup.markup import entities
from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.repair.draft import Draft, Edit, Layout, Read

_SIGN = re.compile(f"{entities.REFERENCE.pattern}|[&<>]")
_IN_XML = re.compile(r"&(?:#.*|amp;.*|lt;|gt;|quot;|apos;)|>")


def removal(target: Segment, gone: Sequence[Mark]) -> Iterator[Edit]:
    """Taking tags out must neither join two words nor leave two spaces."""
    layout, text = Layout(target), target.text
    indices = {mark.index for mark in gone}
    kept = {tag.offset for index, tag in enumerate(target.tags) if index not in indices}
    for mark in gone:
        if not (extent := layout.of_mark(mark)):
            continue
        start, end = extent
        if mark.index is None or mark.offset in kept:
            yield Edit(start, end, "")
            continue
        tag, around = target.tags[mark.index], text[max(0, mark.offset - 1) : mark.offset + 1]
        is_last = all(other.offset != tag.offset for other in target.tags[mark.index + 1 : mark.index + 2])
        if is_last and (around == "  " or (around == " " and not tag.offset)):
            yield Edit(start, end + 1, "")
        elif tag.is_line_break and len(around.strip()) == 2 and around.isascii():
            yield Edit(start, end, " ")
        else:
            yield Edit(start, end, "")


def with_edges_of(draft: Draft, old: Segment, new: Segment) -> Draft:
    """With the new source's white space at its start and its end, where that is not the old one's."""
    (old_start, old_end), (new_start, new_end) = _edges(old.render()), _edges(new.render())
    own_start, own_end = _edges(draft.text)
    edits = []
    if old_start != new_start:
        edits.append(Edit(0, len(own_start), new_start))
    if old_end != new_end:
        edits.append(Edit(len(draft.text) - len(own_end), len(draft.text), new_end))
    return draft.edited(edits)


def _edges(text: str) -> tuple[str, str]:
    return text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]


def with_signs_of(draft: Draft, read: Read, old: Segment, new: Segment, *, is_xml: bool) -> Draft:
    """A memory made of plain lines has a bare & where an XML file has &amp;, and the other way round."""
    if not _SIGN.search(draft.text):
        return draft
    target, before, after = read(draft.text), entities.spelling(old.text), entities.spelling(new.text)
    layout, edits = Layout(target), []
    own_signs = set(_SIGN.findall(new.text))
    for match in _SIGN.finditer(target.text):
        written = match.group()
        character = entities.decode(written)
        if written in own_signs or len(character) > 1:
            continue
        spelling = character.translate(after)
        if spelling in own_signs and spelling != character.translate(before):
            edits.append(Edit(*layout.of_text(*match.span()), spelling))
        elif is_xml and not _IN_XML.fullmatch(written):
            edits.append(Edit(*layout.of_text(*match.span()), escape(character, quote=False)))
    return draft.edited(edits)
