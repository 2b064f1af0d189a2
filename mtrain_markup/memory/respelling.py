"""The spaces and the escapes of a match, which follow the new source."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from html import escape

from mtrain_markup.markup import entities
from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.dividing import value_tags
from mtrain_markup.markup.result import Result, plain_text, rewritten
from mtrain_markup.markup.seams import would_join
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


def with_spaced_points(result: Result, source: Segment, new_tags: Collection[int]) -> Result:
    """Placement keeps a text as it is, but a new tag that stands like a word needs the spaces that its source has."""
    text, tags, padded = plain_text(result), list(result.tags), f" {source.text} "
    free = (at for at, tag in enumerate(source.tags) if tag.kind == "point" and padded.startswith("  ", tag.offset))
    values = {*value_tags(source), *free}.intersection(new_tags)
    for at in reversed(range(len(tags))):
        index, offset = tags[at].source_index, tags[at].offset
        if index is None or offset is None or index not in values:
            continue
        own = source.tags[index].offset
        for first_moved, start, theirs in ((at + 1, offset, own), (at, offset - 1, own - 1)):
            if source.text[theirs : theirs + 1] == " " and would_join("a", text[start : start + 1]):
                text = f"{text[:offset]} {text[offset:]}"
                tags[first_moved:] = (replace(tag, offset=(tag.offset or 0) + 1) for tag in tags[first_moved:])
    return rewritten(result, text, tags)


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
