"""The markup of a source and its damaged translation, taken out of their texts."""

import re
from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace

from mtrain_markup.markup.checking.elements import CodeKey, ElementKey
from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.matching import Correspondence, compare
from mtrain_markup.markup.editing import Stretch, of_tag, of_text, with_values
from mtrain_markup.markup.segment import XML, Argument, Branch, Kind, Role, Segment, Tag, element_name
from mtrain_markup.markup.syntaxes.printf import is_date_format
from mtrain_markup.placement.repair.additions import added_with_content
from mtrain_markup.placement.repair.revision import Revision, stretch_of
from mtrain_markup.placement.repair.text_markup import numbered


@dataclass(eq=False)
class MarkupPiece:
    """A tag, or a placeholder that needs repair. Pieces of one `identity` can stand for each other.

    A target's piece without an identity is not the repair's business, and stays. So does one that `may_be_prose`,
    unless it turns out to be the other half of a pair.
    """

    markup: str
    kind: Kind
    role: Role
    syntax: str
    identity: Hashable = None
    is_placeholder: bool = False
    may_be_prose: bool = False
    confidence: float | None = None  # if it was repaired
    partner: "MarkupPiece | None" = None
    offset: int = 0  # in the text without the pieces
    index: int = 0  # among the pieces

    @property
    def name(self) -> str:
        return element_name(self.markup).lower()

    def as_tag(self) -> Tag:
        partner = self.partner.index if self.partner else None
        return Tag(self.markup, self.kind, self.offset, partner, self.role, self.syntax)


@dataclass
class Side:
    """A source or a target whose tags are its pieces. Any other markup is part of its text."""

    segment: Segment
    pieces: list[MarkupPiece]

    @property
    def text(self) -> str:
        return self.segment.text

    def branch_at(self, offset: int) -> Branch | None:
        """The innermost branch of an ICU argument that holds the offset."""
        branches = (branch for choice in reversed(self.segment.choices) for branch in choice.branches)
        return next((branch for branch in branches if branch.start <= offset <= branch.end), None)


Located = dict[Stretch, MarkupPiece]


def take_apart(source: Segment, revision: Revision, free: Collection[int]) -> tuple[Side, Side]:
    """The source and the revision with their pieces. The revision's tags with a `free` index stay as they are."""
    target = revision.segment
    comparison = compare(marks_of(source), [mark for mark in marks_of(target) if mark.index not in free])
    unequal = _unequal_placeholders(source, target, comparison)
    wanted = _wanted(source, comparison, unequal)
    ours = _pieces(source, wanted, is_whole=False)
    for mark in wanted:
        key, place = comparison.keys[mark], stretch_of(source, mark)
        if place and isinstance(key, Argument) and key != mark.key and key.family == "%":
            ours[place].markup = numbered(mark.written, key.name)  # as the target numbers its arguments
    movable = _movable(comparison, wanted, unequal)
    found, known = _pieces(target, movable, is_whole=True), set(wanted.values())
    for mark, identity in movable.items():
        if place := stretch_of(target, mark):
            found[place].may_be_prose = identity not in known and not _is_surely_markup(mark, target, comparison)
    found |= _lone_halves(source, ours, target, found)
    for place, piece in found.items():
        piece.confidence = revision.confidence(*map(revision.layout.at, place))
    return _side(source, ours), _side(target, found)


def _identity(mark: Mark, comparison: Correspondence) -> Hashable:
    key = comparison.keys[mark]
    if isinstance(key, CodeKey):
        return (key, element_name(mark.written)) if key.id else mark.written
    return (key, mark.kind == "close") if isinstance(key, ElementKey) else key


def _unequal_placeholders(source: Segment, target: Segment, comparison: Correspondence) -> list[Mark]:
    """The missing and surplus placeholders. A named one, or a plural's number, may be used more or less often."""
    if is_date_format(source.text):
        return []
    keys, written = comparison.keys, (source.render(), target.render())
    used = {keys[mark] for mark in comparison.counterparts if mark.is_placeholder}
    counted = {choice.argument for choice in source.choices + target.choices}

    def matters(mark: Mark) -> bool:
        key = keys[mark]
        if key == mark.key and written[0].count(mark.written) == written[1].count(mark.written):
            return False
        if isinstance(key, Argument) and key.name is None:
            return True
        is_counted = isinstance(key, Argument) and key.name in counted
        return (key not in used or bool(source.choices)) and not is_counted

    return [mark for mark in comparison.missing + comparison.surplus if mark.is_placeholder and matters(mark)]


def _wanted(source: Segment, comparison: Correspondence, unequal: Collection[Mark]) -> dict[Mark, Hashable]:
    """The source's tags and those of its placeholders that need repair, with their identities."""
    unequal_keys, found = {comparison.keys[mark] for mark in unequal}, comparison.counterparts

    def is_wanted(mark: Mark) -> bool:
        if not mark.is_certain or not stretch_of(source, mark):
            return False
        if mark.is_placeholder:
            return comparison.keys[mark] in unequal_keys
        is_one_tag = mark in found and mark.partner is not None and found.get(mark.partner) is found[mark]
        return not is_one_tag  # as <g id="1"/> is for <g id="1"></g>

    return {mark: _identity(mark, comparison) for mark in comparison.source if is_wanted(mark)}


def _movable(
    comparison: Correspondence, wanted: dict[Mark, Hashable], unequal: Collection[Mark]
) -> dict[Mark, Hashable]:
    """The target's marks that may stand for a wanted one, or else have to go."""
    origins = {theirs: ours for ours, theirs in comparison.counterparts.items()}
    known, added = set(wanted.values()), added_with_content(comparison)
    found = {}
    for mark in (each for each in comparison.target if each not in added):
        identity, origin = _identity(mark, comparison), origins.get(mark)
        is_end_tag = mark.written.startswith("</")
        if origin in wanted and not is_end_tag:
            found[mark] = wanted[origin]
        elif origin in wanted or (origin is None and (identity in known or mark in unequal or not mark.is_placeholder)):
            found[mark] = identity
    for mark in list(found):
        is_comment = isinstance(mark.key, CodeKey) and mark.key.is_annotation and found.get(mark) not in known
        if mark.partner and not mark.follows_partner and (is_comment or mark not in found):
            found.pop(mark.partner, None)
        if is_comment:
            found.pop(mark, None)
    return {mark: each for mark, each in found.items() if not mark.follows_partner or mark.partner in found}


def _is_surely_markup(mark: Mark, target: Segment, comparison: Correspondence) -> bool:
    """Whether the mark may be removed. Translators also write <Dateiname>, {Ordner} and 50%ig as prose."""
    if not mark.is_placeholder or not mark.is_certain:
        return mark.is_certain
    is_glued = mark.span is not None and target.text[mark.span.end : mark.span.end + 1].isalpha()
    initials = {each.written[0] for each in comparison.source if each.is_placeholder and each.is_certain}
    return mark.written[0] in initials and not is_glued


def _pieces(segment: Segment, identities: dict[Mark, Hashable], *, is_whole: bool) -> Located:
    """The pieces for these marks, and with `is_whole` for all other XML tags and pairs too."""
    marks = {mark.index: mark for mark in identities if mark.index is not None}
    by_index = {}
    for index, tag in enumerate(segment.tags):
        if mark := marks.get(index):
            kind = "point" if mark.is_placeholder else mark.kind
            by_index[index] = MarkupPiece(tag.markup, kind, tag.role, tag.syntax, identities[mark], mark.is_placeholder)
        elif is_whole and (tag.syntax == XML or tag.partner is not None):
            by_index[index] = MarkupPiece(tag.markup, tag.kind, tag.role, tag.syntax)
    for index, piece in by_index.items():
        if not piece.is_placeholder and (partner := segment.tags[index].partner) is not None:
            piece.partner = by_index.get(partner)
    found = {of_tag(segment, index): piece for index, piece in by_index.items()}
    for mark, identity in identities.items():
        if mark.span and (place := stretch_of(segment, mark)):
            role: Role = "value" if mark.is_placeholder else "pair"
            found[place] = MarkupPiece(mark.written, mark.kind, role, mark.span.name, identity, mark.is_placeholder)
    return found


def _lone_halves(source: Segment, ours: Located, target: Segment, theirs: Located) -> Located:
    """Without its other half, a ** or a [b] is read as text."""
    lacking = Counter(each.identity for each in ours.values()) - Counter(each.identity for each in theirs.values())
    found: Located = {}
    for piece in sorted(ours.values(), key=lambda each: -len(each.markup)):
        if piece.syntax == XML or not piece.partner or piece.markup in source.text:
            continue
        for match in re.finditer(re.escape(piece.markup), target.text):
            place = of_text(target, *match.span())
            is_free = all(end <= place.start or place.end <= start for start, end in (*theirs, *found))
            if is_free and place.start.tags == place.end.tags and lacking[piece.identity]:
                lacking[piece.identity] -= 1
                found[place] = replace(piece, partner=None)
    return found


def _side(segment: Segment, located: Located) -> Side:
    texts = {of_tag(segment, index): tag.markup for index, tag in enumerate(segment.tags)} | dict.fromkeys(located, "")
    replacements, pieces, shift = sorted(texts.items()), list[MarkupPiece](), 0
    for place, text in replacements:
        if piece := located.get(place):
            piece.offset, piece.index = place.start.offset + shift, len(pieces)
            pieces.append(piece)
        shift += len(text) - (place.end.offset - place.start.offset)
    bare = with_values(segment, replacements).segment
    return Side(replace(bare, tags=tuple(piece.as_tag() for piece in pieces)), pieces)
