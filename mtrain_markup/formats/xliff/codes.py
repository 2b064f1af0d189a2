"""Which of a source's inline codes a target has, and XLIFF's rules on dropping and moving them."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.xml.content import local_name, must_stay
from mtrain_markup.markup.result import Placement, Result, plain_text, written
from mtrain_markup.markup.segment import Segment, Tag, attributes

_ANNOTATIONS = ("mrk", "sm", "em")
REPAIRED_AT_MOST = 0.45


def is_code(tag: Tag) -> bool:
    """Whether a translation needs the tag. Comments, characters and a tool's own bookmarks are not such."""
    is_bookmark = attributes(tag.markup).get("mtype", "").startswith(("x-sdl-", "x-mq-tc", "seg"))
    return bool(tag.name) and local_name(tag) != "cp" and not is_bookmark


def follows_partner(tag: Tag) -> bool:
    """An end tag says nothing about itself, and goes wherever its start tag goes."""
    return tag.kind == "close" and tag.partner is not None


def identity(tag: Tag) -> Hashable:
    """What ties a code to its counterpart: `id` in XLIFF and `x` in TMX."""
    found = attributes(tag.markup)
    name = next((found[key] for key in ("id", "startRef", "x", "mid") if key in found), None)
    return name and (local_name(tag) in _ANNOTATIONS, tag.kind == "close", name)


def counterparts(source: Segment, target: Segment, *, ids_bind: bool) -> dict[int, int]:
    """For each source tag that the target has, its index there.

    Tools number codes anew, so one of the same kind will do, unless `ids_bind`, as in XLIFF 2.
    """

    def native_code(tag: Tag) -> Hashable:
        return kind(tag) and (kind(tag), tag.markup.partition(">")[2])

    def kind(tag: Tag) -> Hashable:
        is_bound = ids_bind and local_name(tag) not in _ANNOTATIONS
        return None if is_bound or not is_code(tag) else (local_name(tag), tag.kind)

    found: dict[int, int] = {}
    keys: tuple[Callable[[Tag], Hashable], ...] = (lambda tag: tag.markup, identity, native_code, kind)
    for key in keys:
        taken = set(found.values())
        free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, tag in enumerate(target.tags):
            if index not in taken and not follows_partner(tag):
                free[key(tag)].append(index)
        for index, tag in enumerate(source.tags):
            is_end_tag = tag.markup.startswith("</")
            if index not in found and not is_end_tag and (name := key(tag)) and free[name]:
                found[index] = free[name].popleft()
                partner = target.tags[found[index]].partner
                if tag.partner is not None and partner is not None:
                    found[tag.partner] = partner
                elif tag.partner is not None and target.tags[found[index]].kind == "point":  # <g id="1"/>
                    found[tag.partner] = found[index]
    return found


def moved_codes(pairs: Iterable[tuple[Segment, Segment]]) -> Counter[Hashable]:
    """The identities that a unit's targets have beyond their own sources: codes taken from other segments."""
    moved: Counter[Hashable] = Counter()
    for source, target in pairs:
        moved += Counter(filter(None, map(identity, target.tags))) - Counter(map(identity, source.tags))
    return moved


def without(segment: Segment, unwanted: Callable[[Tag], bool]) -> Segment:
    """The segment less some of its tags and their end tags."""
    gone = {index for index, tag in enumerate(segment.tags) if not tag.markup.startswith("</") and unwanted(tag)}
    if not gone:
        return segment
    gone |= {index for index, tag in enumerate(segment.tags) if tag.partner in gone and tag.markup.startswith("</")}
    numbers: dict[int | None, int] = {}
    for index in sorted(set(range(len(segment.tags))) - gone):
        numbers[index] = len(numbers)
    tags = (
        replace(tag, partner=numbers.get(tag.partner)) for index, tag in enumerate(segment.tags) if index in numbers
    )
    return Segment(segment.text, tuple(tags))


def source_indices(source: Segment, placements: Sequence[Placement]) -> list[int]:
    """The source tag behind each placement."""
    free: defaultdict[str, deque[int]] = defaultdict(deque)
    for index, tag in enumerate(source.tags):
        if not follows_partner(tag):
            free[tag.markup].append(index)
    unclosed: defaultdict[str, list[int]] = defaultdict(list)
    indices = []
    for placed in placements:
        if not unclosed[placed.tag] and not free[placed.tag]:
            raise InputError(f"the translation has {placed.tag} out of place")
        indices.append(unclosed[placed.tag].pop() if unclosed[placed.tag] else free[placed.tag].popleft())
        tag = source.tags[indices[-1]]
        if tag.kind == "open" and tag.partner is not None:
            unclosed[source.tags[tag.partner].markup].append(tag.partner)
    return indices


def obey_hints(source: Segment, result: Result) -> Result:
    """The result with every code that must stay, and with those that must not be reordered in their order."""
    text, placements = plain_text(result), [placed for placed in result.tags if placed.offset is not None]
    dropped = [placed for placed in result.tags if placed.offset is None]
    order = source_indices(source, placements)
    lost = {index for index, tag in enumerate(source.tags) if must_stay(tag)}
    lost = (lost | {partner for index in lost if (partner := source.tags[index].partner) is not None}) - set(order)
    for index in sorted(lost):
        tag = source.tags[index]
        share = tag.offset * len(text) // max(1, len(source.text))
        offset = len(text) if tag.offset == len(source.text) else text.rfind(" ", 0, share + 1) + 1
        placements.append(Placement(tag.markup, offset, 0.0, "guessed"))
        order.append(index)
        dropped = _less_one(dropped, tag.markup)
    disturbed = set(order) if lost else _disturbed_codes(source, order)
    if not disturbed:
        return result
    offsets = sorted(placed.offset or 0 for placed in placements)
    by_index = dict(zip(order, placements, strict=True))
    repaired = []
    for index, offset in zip(_in_source_order(order, disturbed), offsets, strict=True):
        placed = by_index[index]
        if offset != placed.offset:
            placed = Placement(placed.tag, offset, min(placed.confidence, REPAIRED_AT_MOST), "repaired")
        repaired.append(placed)
    return written(text, repaired + dropped)


def doubt_disturbed(source: Segment, result: Result) -> Result:
    """Tags that a translator placed are never moved, so where they break a fixed order, ask for a check."""
    numbers = {tag.markup: index for index, tag in enumerate(source.tags) if tag.markup[1] != "/"}
    order = [numbers[placed.tag] for placed in result.tags if placed.offset is not None and placed.tag in numbers]
    disturbed = {source.tags[index].markup for index in _disturbed_codes(source, order)}
    return replace(
        result, tags=tuple(replace(tag, confidence=0.0) if tag.tag in disturbed else tag for tag in result.tags)
    )


def _less_one(placements: list[Placement], markup: str) -> list[Placement]:
    first = next((index for index, placed in enumerate(placements) if placed.tag == markup), len(placements))
    return placements[:first] + placements[first + 1 :]


def has_order(tag: Tag) -> bool:
    """Whether the tag counts in a sequence of codes that must not be reordered."""
    return is_code(tag) and local_name(tag) not in _ANNOTATIONS and tag.markup[1] != "/"


def fixed_predecessors(source: Segment) -> dict[int, int | None]:
    """For each code with canReorder="no", the code that it must follow directly."""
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
