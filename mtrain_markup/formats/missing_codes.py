"""Adding tags to a target that has some already. Those stay where its translator put them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from mtrain_markup.markup.codes import fixed_predecessors, has_order
from mtrain_markup.markup.segment import Segment, attributes
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.xml_tags import local_name
from mtrain_markup.placement.finishing.pinning import arrange_around

_PAIR_NUMBER = re.compile(r"""(?<=\s)i\s*=\s*["'][^"']*["']""")


def complete(source: Segment, target: Segment, present: Mapping[int, int], proposal: Target) -> Target:
    """The target with the tags that it lacks, each as near as the format allows to where `proposal` has it.

    `present` maps source tags to the target's. The proposal places all source tags in the target's text.
    """
    if not target.tags:
        return proposal
    origins = {there: here for here, there in sorted(present.items(), reverse=True)}
    pinned = Target.of(target, map(origins.get, range(len(target.tags))))
    markups = _renumbered(source, target, present)
    tags = (
        tag if origin is None else replace(tag, markup=markups[origin])
        for tag, origin in zip(proposal.segment.tags, proposal.origins, strict=True)
    )
    proposal = replace(proposal, segment=replace(proposal.segment, tags=tuple(tags)))
    predecessors = fixed_predecessors(source)
    forbids = partial(_breaks_order, source, predecessors) if predecessors else None
    return arrange_around(source, pinned, proposal, present, forbids)


def _breaks_order(
    source: Segment, predecessors: Mapping[int, int | None], index: int, position: int, origins: Sequence[int | None]
) -> bool:
    """Whether a code, at a position among tags with these origins, would disturb an order that the file fixes."""
    if not has_order(source.tags[index]):
        return False
    ordered = [
        (at < position, each) for at, each in enumerate(origins) if each is not None and has_order(source.tags[each])
    ]
    before = next((other for is_before, other in reversed(ordered) if is_before), None)
    after = next((other for is_before, other in ordered if not is_before), None)
    is_divided = after is not None and after in predecessors and predecessors[after] == before
    return is_divided or predecessors.get(index, before) != before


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
