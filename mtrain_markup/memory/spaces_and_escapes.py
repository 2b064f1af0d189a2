"""The spaces and the escapes of a match, which follow the new source."""

import re
from collections.abc import Collection
from html import escape

from mtrain_markup.markup import entities
from mtrain_markup.markup.dividing import value_tags
from mtrain_markup.markup.editing import Cursor, Stretch, of_text
from mtrain_markup.markup.replacements import Replacement, replaced
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.spacing.changes import SpaceChange
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.finishing.pinning import with_spaces_beside

_ESCAPABLE = re.compile(f"{entities.REFERENCE.pattern}|[&<>]")
_IN_XML = re.compile(r"&(?:#.*|amp;.*|lt;|gt;|quot;|apos;)|>")


def as_replacement(change: SpaceChange) -> Replacement:
    start = change.cursor
    return Replacement(Stretch(start, Cursor(start.offset + change.length, start.tags)), change.space)


def with_spaced_points(target: Target, source: Segment, new_tags: Collection[int]) -> Target:
    """Placement keeps a text as it is, but a new tag that stands like a word needs the spaces that its source has."""
    padded = f" {source.text} "
    free = (at for at, tag in enumerate(source.tags) if tag.kind == "point" and padded.startswith("  ", tag.offset))
    return with_spaces_beside(source, target, {*value_tags(source), *free}.intersection(new_tags))


def with_escapes_of(target: Segment, old: Segment, new: Segment, *, is_xml: bool) -> Segment:
    """The match with the new source's escapes. A memory of plain lines has a bare & where XML has &amp;."""
    if not _ESCAPABLE.search(target.text):
        return target
    before, after, edits = entities.spelling(old.text), entities.spelling(new.text), []
    own_spellings = set(_ESCAPABLE.findall(new.text))
    for match in _ESCAPABLE.finditer(target.text):
        written = match.group()
        character = entities.decode(written)
        if written in own_spellings or len(character) > 1:
            continue
        spelling = character.translate(after)
        if spelling in own_spellings and spelling != character.translate(before):
            edits.append(Replacement(of_text(target, *match.span()), spelling))
        elif is_xml and not _IN_XML.fullmatch(written):
            edits.append(Replacement(of_text(target, *match.span()), escape(character, quote=False)))
    return replaced(target, edits)
