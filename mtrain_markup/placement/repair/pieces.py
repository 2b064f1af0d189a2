"""The markup of a source and its damaged translation, taken out of their texts."""

import re
from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace

from mtrain_markup.markup.checking.elements import Code, Element
from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.matching import Comparison, compare
from mtrain_markup.markup.segment import XML, Argument, Branch, Choice, Kind, Role, Segment, Span, Tag, element_name
from mtrain_markup.markup.syntaxes.printf import is_date_format
from mtrain_markup.placement.repair.draft import Draft, Layout


@dataclass(eq=False)
class Piece:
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
    partner: "Piece | None" = None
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
    text: str
    pieces: list[Piece]
    spans: tuple[Span, ...] = ()
    choices: tuple[Choice, ...] = ()

    def outside_values(self, offset: int, *, forwards: bool) -> int:
        """The offset, or the edge of a placeholder or an address that it would divide."""
        divided = (span for span in self.spans if span.role == "value" and span.start < offset < span.end)
        return next((span.end if forwards else span.start for span in divided), offset)

    def branch_at(self, offset: int) -> Branch | None:
        """The innermost of an ICU argument."""
        branches = (branch for choice in reversed(self.choices) for branch in choice.branches)
        return next((branch for branch in branches if branch.start <= offset <= branch.end), None)

    def tags(self) -> tuple[Tag, ...]:
        return tuple(each.as_tag() for each in self.pieces)


Ranges = dict[tuple[int, int], Piece]  # in a tagged text


def take_apart(source: Segment, target: Segment, draft: Draft, free: Collection[int]) -> tuple[Side, Side]:
    """`target` is the draft, read. Its tags with a `free` index are a file's own, and stay."""
    theirs = [mark for mark in marks_of(target) if mark.index not in free]
    comparison = compare(marks_of(source), theirs)
    wanted = _wanted(source, target, comparison)
    ours = _pieces(source, wanted, is_whole=False)
    for mark in wanted:
        if isinstance(key := comparison.keys[mark], Argument) and key != mark.key and key.family == "%":
            # The target numbers its arguments.
            ours[Layout(source).of_mark(mark) or (0, 0)].markup = f"%{key.name}${mark.written[1:]}"
    movable = _movable(source, target, comparison, wanted)
    found = _pieces(target, movable, is_whole=True)
    layout, known = Layout(target), set(wanted.values())
    for mark, identity in movable.items():
        if place := layout.of_mark(mark):
            found[place].may_be_prose = identity not in known and not _is_surely_markup(mark, target, comparison)
    found |= _lone_halves(source, ours, draft.text, found)
    for place, piece in found.items():
        piece.confidence = draft.confidence(*place)
    return _side(source.render(), ours), _side(draft.text, found)


def _identity(mark: Mark, comparison: Comparison) -> Hashable:
    key = comparison.keys[mark]
    if isinstance(key, Code):
        return (key, element_name(mark.written)) if key.id else mark.written
    return (key, mark.kind == "close") if isinstance(key, Element) else key


def _unequal_placeholders(source: Segment, target: Segment, comparison: Comparison) -> list[Mark]:
    """Those that are missing or surplus. A named one may be used more or less often, and a plural's number too."""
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


def _wanted(source: Segment, target: Segment, comparison: Comparison) -> dict[Mark, Hashable]:
    """The source's tags and those of its placeholders that need repair, with their identities."""
    unequal = {comparison.keys[mark] for mark in _unequal_placeholders(source, target, comparison)}
    layout, found = Layout(source), comparison.counterparts

    def is_wanted(mark: Mark) -> bool:
        if not mark.is_certain or not layout.of_mark(mark):
            return False
        if mark.is_placeholder:
            return comparison.keys[mark] in unequal
        is_one_tag = mark in found and mark.partner is not None and found.get(mark.partner) is found[mark]
        return not is_one_tag  # as <g id="1"/> is for <g id="1"></g>

    return {mark: _identity(mark, comparison) for mark in comparison.source if is_wanted(mark)}


def _movable(
    source: Segment, target: Segment, comparison: Comparison, wanted: dict[Mark, Hashable]
) -> dict[Mark, Hashable]:
    """The target's marks that may stand for a wanted one, or else have to go."""
    origins = {theirs: ours for ours, theirs in comparison.counterparts.items()}
    known, unequal = set(wanted.values()), _unequal_placeholders(source, target, comparison)
    found = {}
    for mark in comparison.target:
        identity, origin = _identity(mark, comparison), origins.get(mark)
        is_end_tag = mark.written.startswith("</")
        if origin in wanted and not is_end_tag:
            found[mark] = wanted[origin]
        elif origin in wanted or (origin is None and (identity in known or mark in unequal or not mark.is_placeholder)):
            found[mark] = identity
    for mark in list(found):
        is_comment = isinstance(mark.key, Code) and mark.key.is_annotation and found.get(mark) not in known
        if mark.partner and not mark.follows_partner and (is_comment or mark not in found):
            found.pop(mark.partner, None)
        if is_comment:
            found.pop(mark, None)
    return {mark: each for mark, each in found.items() if not mark.follows_partner or mark.partner in found}


def _is_surely_markup(mark: Mark, target: Segment, comparison: Comparison) -> bool:
    """Only such a mark is removed. Translators also write <Dateiname>, {Ordner} and 50%ig as prose."""
    if not mark.is_placeholder or not mark.is_certain:
        return mark.is_certain
    is_glued = mark.span is not None and target.text[mark.span.end : mark.span.end + 1].isalpha()
    signs = {each.written[0] for each in comparison.source if each.is_placeholder and each.is_certain}
    return mark.written[0] in signs and not is_glued


def _pieces(segment: Segment, identities: dict[Mark, Hashable], *, is_whole: bool) -> Ranges:
    """For these marks, and with `is_whole` for all other XML tags too."""
    layout = Layout(segment)
    marks = {mark.index: mark for mark in identities if mark.index is not None}
    by_index = {}
    for index, tag in enumerate(segment.tags):
        if mark := marks.get(index):
            kind = "point" if mark.is_placeholder else mark.kind
            by_index[index] = Piece(tag.markup, kind, tag.role, tag.syntax, identities[mark], mark.is_placeholder)
        elif is_whole and (tag.syntax == XML or tag.partner is not None):
            by_index[index] = Piece(tag.markup, tag.kind, tag.role, tag.syntax)
    for index, piece in by_index.items():
        if not piece.is_placeholder and (partner := segment.tags[index].partner) is not None:
            piece.partner = by_index.get(partner)
    found = {layout.of_tag(index): piece for index, piece in by_index.items()}
    for mark, identity in identities.items():
        if isinstance(mark.span, Span) and (place := layout.of_mark(mark)):
            role: Role = "value" if mark.is_placeholder else "pair"
            found[place] = Piece(mark.written, mark.kind, role, mark.span.name, identity, mark.is_placeholder)
    return found


def _lone_halves(source: Segment, ours: Ranges, written: str, theirs: Ranges) -> Ranges:
    """Without its other half, a ** or a [b] is read as text."""
    lacking = Counter(each.identity for each in ours.values()) - Counter(each.identity for each in theirs.values())
    found: Ranges = {}
    for piece in sorted(ours.values(), key=lambda each: -len(each.markup)):
        if piece.syntax == XML or not piece.partner or piece.markup in source.text:
            continue
        for match in re.finditer(re.escape(piece.markup), written):
            is_free = all(end <= match.start() or match.end() <= start for start, end in (*theirs, *found))
            if is_free and lacking[piece.identity]:
                lacking[piece.identity] -= 1
                found[match.span()] = replace(piece, partner=None)
    return found


def _side(written: str, pieces: Ranges) -> Side:
    text, done = "", 0
    for index, (start, end) in enumerate(sorted(pieces)):
        text, done = text + written[done:start], end
        pieces[start, end].offset, pieces[start, end].index = len(text), index
    return Side(text + written[done:], sorted(pieces.values(), key=lambda piece: piece.index))
