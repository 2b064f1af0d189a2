"""Adding tags to a target that has some already. Those stay where its translator put them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from mtrain_markup.markup.codes import fixed_predecessors, has_order, moved, source_index
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import Segment, Tag, attributes
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.xml_tags import local_name

_REACH = 8  # how many tags a new one may pass to find a place where it nests
_FORBIDDEN = 1e9
_PAIR_NUMBER = re.compile(r"""(?<=\s)i\s*=\s*["'][^"']*["']""")


class _Item(NamedTuple):
    placement: Placement
    offset: int
    source_index: int | None
    depth_change: int


def complete(source: Segment, target: Segment, present: Mapping[int, int], proposal: Target) -> Target:
    """The target with the tags that it lacks, each as near as nesting allows to where `proposal` has it.

    `present` maps source tags to the target's. The proposal places all source tags in the target's text.
    """
    if not target.tags:
        return proposal
    wanted = [placed for placed in proposal.tags if placed.offset is not None]
    ranks = {placed.source_index: rank for rank, placed in enumerate(wanted)}
    origins = {there: here for here, there in sorted(present.items(), reverse=True)}
    items = []
    for index, tag in enumerate(target.tags):
        placement = Placement(tag.markup, tag.offset, 1.0, "placed", origins.get(index))
        items.append(_Item(placement, tag.offset, placement.source_index, _depth_change(tag)))
    markups = _renumbered(source, target, present)

    predecessors = fixed_predecessors(source)

    def breaks_order(index: int, position: int) -> bool:
        if not predecessors or not has_order(source.tags[index]):
            return False
        ordered = [
            (at < position, item.source_index)
            for at, item in enumerate(items)
            if item.source_index is not None and has_order(source.tags[item.source_index])
        ]
        before = next((other for is_before, other in reversed(ordered) if is_before), None)
        after = next((other for is_before, other in ordered if not is_before), None)
        is_divided = after in predecessors and predecessors[after] == before
        return is_divided or predecessors.get(index, before) != before

    def places(rank: int, first: int) -> Iterator[tuple[float, int, int]]:
        """(cost, position among the items, offset). Keeping the proposal's order only settles ties."""
        index, goal = source_index(wanted[rank]), wanted[rank].offset or 0
        middle = max(first, bisect_left(items, goal, key=lambda item: item.offset))
        disorder = 0
        for position in range(max(first, middle - _REACH), min(len(items), middle + _REACH) + 1):
            low = items[position - 1].offset if position else 0
            high = items[position].offset if position < len(items) else len(target.text)
            offset = min(max(goal, low), high)
            yield abs(offset - goal) + disorder / 100 + _FORBIDDEN * breaks_order(index, position), position, offset
            if position < len(items) and (other := items[position].source_index) in ranks:
                disorder += 1 if ranks[other] > rank else -1

    def insert(rank: int, position: int, offset: int, is_moved: bool) -> None:
        index = source_index(wanted[rank])
        placement = replace(wanted[rank], tag=markups[index], offset=offset)
        placement = moved(placement, offset) if is_moved else placement
        items.insert(position, _Item(placement, offset, index, _depth_change(source.tags[index])))

    for rank, placed in enumerate(wanted):
        tag = source.tags[source_index(placed)]
        is_whole_pair = tag.partner in ranks and tag.partner not in present
        if placed.source_index in present or (is_whole_pair and tag.kind == "close"):
            continue
        if is_whole_pair:
            # The nearest, since a pair in a plural's branch may come several times.
            closing = next((at for at in range(rank, len(wanted)) if wanted[at].source_index == tag.partner), None)
            closing = ranks[tag.partner] if closing is None else closing
            choices = [
                (cost + closing_cost, start, end, offset, closing_offset)
                for cost, start, offset in places(rank, 0)
                for closing_cost, end, closing_offset in places(closing, start)
                if _is_balanced(items[start:end])
            ]
            _, position, offset = min(places(rank, 0))
            _, start, end, first, last = min(choices, default=(0.0, position, position, offset, offset))
            is_moved = (first, last) != (placed.offset, wanted[closing].offset)
            insert(closing, end, last, is_moved)
            insert(rank, start, first, is_moved)
            continue
        # The lone half of a pair that the target has in part must stand on the right side of the other.
        other = next(
            (at for at, item in enumerate(items) if tag.partner is not None and item.source_index == tag.partner), None
        )
        _, position, offset = min(places(rank, other + 1 if other is not None and tag.kind == "close" else 0))
        if other is not None and tag.kind == "open" and position > other:
            position, offset = other, items[other].offset
        insert(rank, position, offset, offset != placed.offset)
    dropped = [placed for placed in proposal.tags if placed.offset is None and placed.source_index not in present]
    return proposal.rewritten(target.text, [item.placement for item in items] + dropped)


def _depth_change(tag: Tag) -> int:
    return 0 if tag.partner is None else 1 if tag.kind == "open" else -1


def _is_balanced(items: list[_Item]) -> bool:
    depth = 0
    for item in items:
        depth += item.depth_change
        if depth < 0:
            return False
    return depth == 0


def _renumbered(source: Segment, target: Segment, present: Mapping[int, int]) -> list[str]:
    """The source's markup. In TMX `i` ties a <bpt> to its <ept>, and must not be one that the target uses."""
    markups = [tag.markup for tag in source.tags]
    taken = {attributes(tag.markup).get("i") for tag in target.tags} - {None}
    used = taken | {attributes(markup).get("i") for markup in markups}
    spare = (str(number) for number in range(1, len(used) + len(markups) + 1) if str(number) not in used)
    for index, tag in enumerate(source.tags):
        is_new = local_name(tag) == "bpt" and index not in present and tag.partner not in present
        if is_new and tag.partner is not None and attributes(tag.markup).get("i") in taken:
            number = f'i="{next(spare)}"'
            for half in (index, tag.partner):
                markups[half] = _PAIR_NUMBER.sub(number, markups[half], count=1)
    return markups
