"""The rules of XLIFF and TMX that a repaired target must obey, beyond having its source's codes."""

from dataclasses import replace
from itertools import count, groupby

from mtrain_markup.errors import InputError
from mtrain_markup.formats.xliff.runs import Runs, is_run
from mtrain_markup.markup.codes import doubt_disturbed, moved
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import Segment, attributes, element_name
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.xml_tags import with_attributes


def check_fixed_order(source: Segment, result: Target) -> None:
    indices = {tag.markup: index for index, tag in enumerate(source.tags)}
    traced = result.with_tags(replace(each, source_index=indices.get(each.tag)) for each in result.tags)
    if doubt_disturbed(source, traced).tags != traced.tags:
        raise InputError("codes that must not be reordered would be out of order")


def with_own_pair_numbers(result: Target) -> Target:
    """In TMX `i` ties a <bpt> to its <ept>, so a pair from the source must not bring one that the target uses."""
    numbers = [_pair_number(each) for each in result.tags]
    kept = [number for number, each in zip(numbers, result.tags, strict=True) if number and each.status == "placed"]
    taken = {number for number in kept if kept.count(number) == 2}
    spare = (str(number) for number in count(1) if str(number) not in numbers)
    new = dict(zip(sorted(taken), spare, strict=False))
    placements = [
        replace(each, tag=with_attributes(each.tag, {"i": new[number]}))
        if number in new and each.status == "repaired"
        else each
        for number, each in zip(numbers, result.tags, strict=True)
    ]
    return result.with_tags(placements)


def _pair_number(placed: Placement) -> str:
    is_half = placed.offset is not None and element_name(placed.tag).rpartition(":")[2] in ("bpt", "ept")
    return attributes(placed.tag).get("i", "") if is_half else ""


def with_text_in_runs(source: Segment, result: Target) -> Target:
    """Articulate drops text that stands in no run, so the run before it, or else the one after it, takes it."""
    if Runs(source).segment is source:
        return result
    text, placed = result.segment.text, [each for each in result.tags if each.offset is not None]
    clusters: dict[int, list[int]] = {0: []}
    clusters |= {at: list(group) for at, group in groupby(range(len(placed)), lambda each: placed[each].offset or 0)}
    clusters.setdefault(len(text), [])
    unclosed: list[str] = []
    for start, end in zip(clusters, list(clusters)[1:], strict=False):
        for markup in (placed[index].tag for index in clusters[start]):
            if markup.startswith("</"):
                del unclosed[-1:]
            elif _is_start_tag(markup):
                unclosed.append(markup)
        if any(map(is_run, unclosed)) or (text[start:end].isspace() and "\n" in text[start:end]):
            continue
        before, after = clusters[start], clusters[end]
        closing = before[max((at + 1 for at, each in enumerate(before) if placed[each].tag[1] != "/"), default=0) :]
        opening = after[: next((at for at, each in enumerate(after) if not _is_start_tag(placed[each].tag)), None)]
        if not closing and not opening:
            raise InputError("the translation has text that no run of text stands beside")
        for index in closing or opening:
            placed[index] = moved(placed[index], end if closing else start)
    return result.rewritten(text, placed + [each for each in result.tags if each.offset is None])


def _is_start_tag(markup: str) -> bool:
    return markup.startswith("<") and markup.count("<") == 1 and markup[1] not in "/!?" and not markup.endswith("/>")
