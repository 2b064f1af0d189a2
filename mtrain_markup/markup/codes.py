"""The inline codes of CAT tools, and XLIFF's rules on dropping and moving them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import lru_cache

from mtrain_markup.markup.editing import as_text, only_tags
from mtrain_markup.markup.html import native_code
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import XML, Segment, Tag, attributes, element_name
from mtrain_markup.markup.syntaxes import argument_of
from mtrain_markup.markup.syntaxes.xml import is_range_half
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.xml_tags import local_name, with_attributes

EDITING = "edit:"  # It starts the name of a tag for a word processor's bookmark, comment or tracked change.

_ANNOTATIONS = ("mrk", "sm", "em")
_REPAIRED_AT_MOST = 0.45


def is_code(tag: Tag) -> bool:
    """Whether a translation needs the tag. Comments, characters and a tool's own bookmarks are not such."""
    if tag.syntax != XML:
        return True
    return bool(tag.name) and local_name(tag) != "cp" and not is_bookmark(tag.markup)


def is_bookmark(markup: str) -> bool:
    """Whether the tag is a CAT tool's or a word processor's own, such as a tracked change."""
    is_of_cat_tool = attributes(markup).get("mtype", "").startswith(("x-sdl-", "x-mq-tc", "seg"))
    return is_of_cat_tool or element_name(markup).startswith(EDITING)


def follows_partner(tag: Tag) -> bool:
    """An end tag says nothing about itself, and goes wherever its start tag goes."""
    return tag.kind == "close" and tag.partner is not None


def _is_end_tag(tag: Tag) -> bool:
    """As opposed to a closing half that is an element itself, such as <ept>."""
    return follows_partner(tag) and not is_range_half(tag)


def identity(tag: Tag) -> Hashable:
    """What ties a code to its counterpart: `id` in XLIFF and `x` in TMX."""
    found = attributes(tag.markup) if tag.syntax == XML else {}
    name = next((found[key] for key in ("id", "startRef", "x", "mid") if key in found), None)
    return name and (local_name(tag) in _ANNOTATIONS, tag.kind == "close", name)


def without_spelled_out(source: Segment, target: Segment) -> Segment:
    """The source, with those tags back in its text that the target has as mere text, such as half of a {{#a}}."""
    theirs = set(map(target.written, target.spans))
    kept = {index for index, tag in enumerate(source.tags) if tag.syntax != XML and tag.markup in theirs}
    kept.update([partner for index in kept if (partner := source.tags[index].partner) is not None])
    return as_text(source, kept).segment


def moved_codes(pairs: Iterable[tuple[Segment, Segment]]) -> Counter[Hashable]:
    """The identities that a unit's targets have beyond their own sources: codes taken from other segments."""
    taken: Counter[Hashable] = Counter()
    for source, target in pairs:
        taken += Counter(filter(None, map(identity, target.tags))) - Counter(map(identity, source.tags))
    return taken


def without(segment: Segment, unwanted: Callable[[Tag], bool]) -> Segment:
    """The segment less some of its tags and their end tags."""
    gone = {index for index, tag in enumerate(segment.tags) if not _is_end_tag(tag) and unwanted(tag)}
    if not gone:
        return segment
    gone |= {index for index, tag in enumerate(segment.tags) if tag.partner in gone and _is_end_tag(tag)}
    return only_tags(segment, lambda index: index not in gone).segment


def source_index(placed: Placement) -> int:
    assert placed.source_index is not None, "a placer names the source of each tag"
    return placed.source_index


def obey_hints(source: Segment, result: Target) -> Target:
    """The result with every code that must stay, and with those that must not be reordered in their order."""
    text, placements = result.segment.text, [placed for placed in result.tags if placed.offset is not None]
    order = [placed.source_index for placed in placements if placed.source_index is not None]
    if len(set(order)) < len(placements):  # a plural's branch was repeated, or pass-through invented a tag
        return result
    lost = {index for index, tag in enumerate(source.tags) if not tag.may_drop and not _is_in_choice(source, tag)}
    lost = (lost | {partner for index in lost if (partner := source.tags[index].partner) is not None}) - set(order)
    for index in sorted(lost):
        tag = source.tags[index]
        share = tag.offset * len(text) // max(1, len(source.text))
        offset = len(text) if tag.offset == len(source.text) else text.rfind(" ", 0, share + 1) + 1
        placements.append(Placement(tag.markup, offset, 0.0, "guessed", index))
        order.append(index)
    disturbed = set(order) if lost else _disturbed_codes(source, order)
    if not disturbed:
        return result
    offsets = sorted(placed.offset or 0 for placed in placements)
    by_index = dict(zip(order, placements, strict=True))
    repaired = []
    for index, offset in zip(_in_source_order(order, disturbed), offsets, strict=True):
        placed = by_index[index]
        repaired.append(placed if offset == placed.offset else moved(placed, offset))
    dropped = [placed for placed in result.tags if placed.offset is None and placed.source_index not in lost]
    return result.rewritten(text, repaired + dropped)


def moved(placed: Placement, offset: int) -> Placement:
    """The tag where a rule of the format wants it, which a person should check."""
    return replace(placed, offset=offset, confidence=min(placed.confidence, _REPAIRED_AT_MOST), status="repaired")


def _is_in_choice(source: Segment, tag: Tag) -> bool:
    return any(choice.start < tag.offset < choice.end for choice in source.choices)


def with_copies_named(result: Target) -> Target:
    """In XLIFF 2 an id is unique, so a code that a new plural branch repeats is a copy that names its original."""
    counts: Counter[int | None] = Counter()
    placements = []
    for placed in result.tags:
        counts[placed.source_index] += placed.offset is not None and placed.source_index is not None
        number = counts[placed.source_index]
        found = attributes(placed.tag) if number > 1 and placed.tag.startswith("<") else {}
        changes: dict[str, str | None] = {key: f"{found[key]}-{number}" for key in ("id", "startRef") if key in found}
        if "id" in found and element_name(placed.tag).rpartition(":")[2] not in _ANNOTATIONS:
            changes |= {"copyOf": found["id"], "dataRef": None, "dataRefStart": None, "dataRefEnd": None}
        placements.append(replace(placed, tag=with_attributes(placed.tag, changes)) if changes else placed)
    return result.with_tags(placements)


def doubt_disturbed(source: Segment, result: Target) -> Target:
    """Tags that a translator placed are never moved, so where they break a fixed order, ask for a check."""
    order = [placed.source_index for placed in result.tags if placed.offset is not None]
    disturbed = _disturbed_codes(source, [index for index in order if index is not None])
    tags = (replace(placed, confidence=0.0) if placed.source_index in disturbed else placed for placed in result.tags)
    return result.with_tags(tags)


def has_order(tag: Tag) -> bool:
    """Whether the tag counts in a sequence of codes that must not be reordered."""
    return tag.syntax == XML and is_code(tag) and local_name(tag) not in _ANNOTATIONS and not _is_end_tag(tag)


@lru_cache(maxsize=4096)
def keeps_order(markup: str) -> bool:
    """Whether the markup is a positional argument such as %s, holds one, or is a code that may not be reordered."""
    code = native_code(markup) if markup.startswith("<") else ""
    argument = argument_of(code if code.startswith("%") else markup)
    return bool(argument and argument.is_positional) or attributes(markup).get("canReorder") in ("firstNo", "no")


def fixed_predecessors(source: Segment) -> dict[int, int | None]:
    """For each code with canReorder="no", the code that it must follow directly."""
    if not any("canReorder" in tag.markup for tag in source.tags):  # Reading every tag's attributes is slow.
        return {}
    codes = [index for index, tag in enumerate(source.tags) if has_order(tag)]
    return {
        index: before
        for index, before in zip(codes, [None, *codes], strict=False)
        if attributes(source.tags[index].markup).get("canReorder") == "no"
    }


def _disturbed_codes(source: Segment, order: list[int]) -> set[int]:
    """Each code that no longer follows the one it must, with its former and its present predecessor."""
    predecessors = fixed_predecessors(source)
    codes = [index for index in order if has_order(source.tags[index])] if predecessors else []
    disturbed: set[int] = set()
    for index, before in zip(codes, [None, *codes], strict=False):
        if predecessors.get(index, before) != before:
            disturbed.update(other for other in (index, before, predecessors[index]) if other is not None)
    return disturbed


def _in_source_order(order: list[int], disturbed: set[int]) -> list[int]:
    """Sort the shortest stretches that trade places only within themselves and hold a disturbed tag."""
    ranks = sorted(order)
    result: list[int] = []
    highest = -1
    for position, index in enumerate(order):
        highest = max(highest, index)
        if highest == ranks[position]:
            stretch = order[len(result) : position + 1]
            result += stretch if disturbed.isdisjoint(stretch) else sorted(stretch)
    return result
