"""How the marks that a target has stand in it: their spelling, order, nesting and spacing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from mtrain_markup.markup.checking import elements, placeholders
from mtrain_markup.markup.checking.elements import CodeKey, ElementKey
from mtrain_markup.markup.checking.kinds import changed, problem, short
from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.checking.matching import Correspondence
from mtrain_markup.markup.editing import after_tags, before_tags
from mtrain_markup.markup.html import native_code
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Argument, Segment, attributes
from mtrain_markup.markup.syntaxes import printf, rst
from mtrain_markup.markup.syntaxes.xml import is_range_half

_SPACE_BEFORE_STOP = re.compile(r" [.,](?:\s|$)")


def respelled(comparison: Correspondence) -> Iterator[Problem]:
    """Counterparts need not be equal: a title is translated, and a link leads to the translated page."""
    for ours, theirs in comparison.counterparts.items():
        if ours.is_placeholder and (kind := placeholders.change_of_style(ours.written, theirs.written)):
            yield problem(kind, changed(ours.written, theirs.written))
        if ours.written == theirs.written or ours.is_placeholder or not ours.is_certain:
            continue
        change = changed(ours.written, theirs.written)
        if ours.is_xml and elements.is_well_formed(ours.written) and not elements.is_well_formed(theirs.written):
            yield problem("mangled", change)
        elif isinstance(ours.key, ElementKey) and isinstance(theirs.key, ElementKey):
            if ours.key.addresses != theirs.key.addresses:
                yield problem("changed-address", change)
            elif ours.is_xml and ours.written.endswith("/>") and not theirs.written.endswith("/>"):
                yield problem("ill-formed", f"{change}, which is never closed")
        elif _leads_elsewhere(ours, theirs):
            yield problem("changed-address", change)
        if ours.is_xml and theirs.partner and _is_end_tag(theirs) and not _closes(theirs, theirs.partner):
            yield problem("ill-formed", f"{short(theirs.written)} does not close {short(theirs.partner.written)}")


def _leads_elsewhere(ours: Mark, theirs: Mark) -> bool:
    """Whether these are the ends of links, in Markdown or in reStructuredText, with different addresses."""
    if ours.key == "](":
        return ours.written.split()[0] != theirs.written.split()[0]
    address = rst.address_in(ours.written)
    return bool(address) and rst.address_in(theirs.written) not in ("", address)


def _is_end_tag(mark: Mark) -> bool:
    return mark.written.startswith("</")


def _closes(closing: Mark, opening: Mark) -> bool:
    return opening.written.startswith(closing.written[2:-1].strip(), 1)


def argument_order(comparison: Correspondence) -> Iterator[Problem]:
    spellings = {mark.written for mark in comparison.source}
    numbered = {each.replace("$", ""): each for each in spellings if each[0] == "%" and "$" in each}
    for mark in comparison.target:  # without its $, the number is a width
        if mark.written in numbered and mark.written not in spellings and mark not in comparison.surplus:
            yield problem("mangled", changed(numbered[mark.written], mark.written))
    for family in "%{":
        ours, theirs = (_arguments(marks, family) for marks in (comparison.source, comparison.target))
        if _is_mixed(theirs) and not _is_mixed(ours):
            yield problem("changed-placeholder", "numbered and unnumbered arguments are mixed")
        elif any(key.name for key in ours + theirs):
            continue
        elif ours != theirs and sorted(ours) == sorted(theirs):
            order = ", ".join(mark.written for mark in comparison.source if mark.key in ours)
            yield problem("swapped-arguments", f"the program fills in {short(order)} in this order; number them")


def _arguments(marks: Sequence[Mark], family: str) -> list[Argument]:
    keys = (mark.key for mark in marks if isinstance(mark.key, Argument))
    return [key for key in keys if key.family == family and (key.name is None or key.name.isdigit())]


def _is_mixed(keys: Sequence[Argument]) -> bool:
    return len({key.name is None for key in keys}) > 1


def code_order(comparison: Correspondence) -> Iterator[Problem]:
    """Inline codes that stand for unnumbered arguments, or that XLIFF 2 binds to the code before them."""
    found, places = comparison.counterparts, {mark: place for place, mark in enumerate(comparison.target)}
    codes = [mark for mark in comparison.source if isinstance(mark.key, CodeKey) and found.get(mark) in places]
    filled = [mark for mark in codes if _is_unnumbered(mark) and (_is_unnumbered(found[mark]) or _is_bare(found[mark]))]
    if any(places[found[first]] > places[found[second]] for first, second in pairwise(filled)):
        order = ", ".join(native_code(mark.written) for mark in filled)
        yield problem("swapped-arguments", f"the program fills in the codes for {short(order)} in the source's order")
    bound = [mark for mark in codes if attributes(mark.written).get("canReorder") in ("firstNo", "no")]
    for first, second in pairwise(bound):
        if attributes(second.written)["canReorder"] == "no" and places[found[first]] > places[found[second]]:
            yield problem("reordered", f"{short(second.written)} must stay after {short(first.written)}")


def _is_unnumbered(code: Mark) -> bool:
    """Some tools show any code as {}, so only printf's count."""
    key = printf.argument(native_code(code.written))
    return key is not None and key.is_certain and key.is_positional


def _is_bare(code: Mark) -> bool:
    return not native_code(code.written)


def stray_branches(comparison: Correspondence) -> Iterator[Problem]:
    """A template with an {% else %} outside its {% if %} does not compile."""
    ours, theirs = _outside_blocks(comparison.source), _outside_blocks(comparison.target)
    if len(theirs) > len(ours) and not comparison.missing and not comparison.surplus:
        yield problem("ill-formed", f"{short(theirs[-1].written)} stands outside its block")


def _outside_blocks(marks: Sequence[Mark]) -> list[Mark]:
    depth, found = 0, []
    for mark in marks:
        if mark.partner and not mark.is_xml:
            depth += 1 if mark.kind == "open" else -1
        elif mark.span and mark.span.name == "branch" and not depth:
            found.append(mark)
    return found


def pair_order(source: Segment, target: Segment, comparison: Correspondence) -> Iterator[Problem]:
    """Pairs that are reversed, that overlap, or that are torn apart."""
    places = {mark: place for place, mark in enumerate(comparison.target)}
    crossing = _crossing(target, comparison.target)
    if crossing and not _crossing(source, comparison.source):
        first, second = (short(mark.written) for mark in crossing)
        yield problem("ill-formed", f"{first} and {second} overlap")
    for ours, opening, closing in _pairs(comparison.counterparts):
        if opening.partner and closing.partner:
            continue
        if places.get(closing, len(places)) < places[opening]:
            yield problem("reversed", f"{short(closing.written)} stands before {short(opening.written)}")
        elif not (opening.partner or closing.partner) and (opening.written, closing.written) == _halves(ours):
            yield problem("ill-formed", f"{short(ours.written)} overlaps another pair, or is not closed")


def _halves(opening: Mark) -> tuple[str, str | None]:
    return opening.written, opening.partner.written if opening.partner else None


def _pairs(counterparts: Mapping[Mark, Mark]) -> Iterator[tuple[Mark, Mark, Mark]]:
    """A source pair's opening, and the counterparts of both its halves."""
    for ours, theirs in counterparts.items():
        if ours.kind == "open" and ours.partner and ours.partner in counterparts:
            yield ours, theirs, counterparts[ours.partner]


def _crossing(segment: Segment, marks: Sequence[Mark]) -> tuple[Mark, Mark] | None:
    unclosed: list[Mark] = []
    for mark in marks:
        if mark.partner is None or mark.index is None:
            continue
        if isinstance(mark.key, CodeKey) and is_range_half(segment.tags[mark.index]):  # these may overlap
            continue
        if mark.kind == "open":
            unclosed.append(mark)
        elif unclosed and (innermost := unclosed.pop()) is not mark.partner:
            return mark.partner, innermost
    return None


def nesting(comparison: Correspondence) -> Iterator[Problem]:
    """Two pairs around the same words may trade places."""
    if len(comparison.source) < 3:
        return
    found = comparison.counterparts
    ours, theirs = _parents(comparison.source), _parents(comparison.target)
    for mark, parent in ours.items():
        if mark not in found or found[mark] not in theirs or (parent and parent not in found):
            continue
        actual = theirs[found[mark]]
        expected = parent and found[parent]
        if (expected and expected.written) == (actual and actual.written):
            continue
        if _same_range(mark, parent) or _same_range(found[mark], actual):
            continue
        if actual:
            yield problem("nesting", f"{short(mark.written)} has moved into {short(actual.written)}")
        elif parent:
            yield problem("nesting", f"{short(mark.written)} has moved out of {short(parent.written)}")


def _parents(marks: Sequence[Mark]) -> dict[Mark, Mark | None]:
    """The pair around each mark that has no equal. Among equals, the counterparts are only known by their order."""
    parents: dict[Mark, Mark | None] = {}
    first: dict[str, Mark] = {}
    unclosed: list[Mark] = []
    for mark in marks:
        if mark.follows_partner:
            unclosed = [each for each in unclosed if each is not mark.partner]
            continue
        if first.setdefault(mark.written, mark) is not mark:
            parents.pop(first[mark.written], None)
        elif mark.is_certain:
            parents[mark] = unclosed[-1] if unclosed else None
        if mark.partner:
            unclosed.append(mark)
    return parents


def _same_range(inner: Mark, outer: Mark | None) -> bool:
    if not (outer and outer.partner and inner.partner):
        return False
    return (inner.offset, inner.partner.offset) == (outer.offset, outer.partner.offset)


def contents(source: Segment, target: Segment, counterparts: Mapping[Mark, Mark]) -> Iterator[Problem]:
    """Pairs that are emptied, or that have gained spaces at their edges."""
    pairs = [
        (ours, opening, closing) for ours, opening, closing in _pairs(counterparts) if opening.offset <= closing.offset
    ]
    # Equal tags may have traded places, so what any of them does in the source, each may do in the target.
    empty = {ours.written for ours, _, _ in pairs if ours.partner and _is_empty(source, ours, ours.partner)}
    padded = {ours.written for ours, _, _ in pairs if ours.partner and _is_padded(source, ours, ours.partner)}
    for ours, opening, closing in pairs:
        if ours.written in empty:
            continue
        if _is_empty(target, opening, closing):
            yield problem("emptied", f"{short(ours.written)} has lost its words")
        elif ours.written not in padded and _is_padded(target, opening, closing):
            yield problem("spacing", f"{short(ours.written)} has a space at its inner edge")
        elif _is_spaced_from_stop(target, closing) and not _SPACE_BEFORE_STOP.search(source.text):
            yield problem("spacing", f"a space stands between {short(closing.written)} and a punctuation mark")


def _is_empty(segment: Segment, opening: Mark, closing: Mark) -> bool:
    return not segment.text[opening.offset : closing.offset].strip()


def _is_padded(segment: Segment, opening: Mark, closing: Mark) -> bool:
    """A space beside a picture at the pair's edge is not at the edge."""
    if segment.text.startswith(" ", opening.offset) and not _has_point(segment, opening.offset):
        return True
    return segment.text.endswith(" ", 0, closing.offset) and not _has_point(segment, closing.offset)


def _has_point(segment: Segment, offset: int) -> bool:
    there = segment.tags[before_tags(segment, offset).tags : after_tags(segment, offset).tags]
    return any(tag.kind == "point" for tag in there)


def _is_spaced_from_stop(segment: Segment, closing: Mark) -> bool:
    """Whether a space parts the closing tag from a full stop or comma, with no picture or other tag in it."""
    match = _SPACE_BEFORE_STOP.match(segment.text, closing.offset)
    return bool(match) and after_tags(segment, closing.offset).tags == after_tags(segment, closing.offset + 1).tags
