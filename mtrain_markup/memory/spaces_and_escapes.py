"""The spaces and the escapes of a match, which follow the new source."""

import re
from collections.abc import Collection, Iterator, Sequence
from html import escape

from mtrain_markup.markup import entities
from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.dividing import value_tags
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.spacing.changes import after_removal
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.finishing.pinning import with_spaces_beside
from mtrain_markup.placement.repair.revision import Correction, Revision, TaggedOffsets

_ESCAPABLE = re.compile(f"{entities.REFERENCE.pattern}|[&<>]")
_IN_XML = re.compile(r"&(?:#.*|amp;.*|lt;|gt;|quot;|apos;)|>")


def removal(target: Segment, gone: Sequence[Mark]) -> Iterator[Correction]:
    """The edits that take these marks out, with the spaces that they would leave."""
    layout = TaggedOffsets(target)
    yield from (Correction(*extent, "") for mark in gone if (extent := layout.of_mark(mark)))
    tags = [target.tags[mark.index] for mark in gone if mark.index is not None]
    yield from map(layout.edit_for, after_removal(target, tags))


def with_spaced_points(target: Target, source: Segment, new_tags: Collection[int]) -> Target:
    """Placement keeps a text as it is, but a new tag that stands like a word needs the spaces that its source has."""
    padded = f" {source.text} "
    free = (at for at, tag in enumerate(source.tags) if tag.kind == "point" and padded.startswith("  ", tag.offset))
    return with_spaces_beside(source, target, {*value_tags(source), *free}.intersection(new_tags))


def with_escapes_of(revision: Revision, old: Segment, new: Segment, *, is_xml: bool) -> Revision:
    """The match with the new source's escapes. A memory of plain lines has a bare & where XML has &amp;."""
    if not _ESCAPABLE.search(revision.text):
        return revision
    target, before, after = revision.segment, entities.spelling(old.text), entities.spelling(new.text)
    layout, edits = TaggedOffsets(target), []
    own_spellings = set(_ESCAPABLE.findall(new.text))
    for match in _ESCAPABLE.finditer(target.text):
        written = match.group()
        character = entities.decode(written)
        if written in own_spellings or len(character) > 1:
            continue
        spelling = character.translate(after)
        if spelling in own_spellings and spelling != character.translate(before):
            edits.append(Correction(*layout.of_text(*match.span()), spelling))
        elif is_xml and not _IN_XML.fullmatch(written):
            edits.append(Correction(*layout.of_text(*match.span()), escape(character, quote=False)))
    return revision.edited(edits)
