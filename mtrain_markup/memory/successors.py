"""Which of a new source's tags stands where one of an approved source stood, and so is its successor."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from mtrain_markup.markup.checking.elements import CodeKey, key_of
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.segment import XML
from mtrain_markup.markup.syntaxes import marks_access_key
from mtrain_markup.memory.outline import Outline


def successors(old: Outline, new: Outline) -> dict[int, int]:
    """For each of the old source's tags, the new source's that has the same place, if there is one."""
    found: dict[int, int] = {}
    for by_markup in (True, False):
        free: defaultdict[Hashable, list[int]] = defaultdict(list)
        taken = set(found.values())
        for index, place in _places(new, by_markup):
            if index not in taken:
                free[place].append(index)
        for index, place in _places(old, by_markup):
            if index not in found and free[place]:
                found[index] = successor = free[place].pop(0)
                partners = old.segment.tags[index].partner, new.segment.tags[successor].partner
                if partners[0] is not None and partners[1] is not None:
                    found[partners[0]] = partners[1]
    return found


def _places(outline: Outline, by_markup: bool) -> Iterator[tuple[int, Hashable]]:
    """The place of each point and each opening tag. Access keys all have one place, since a translator chooses it."""
    for index, place in outline.places.items():
        tag = outline.segment.tags[index]
        if marks_access_key(tag):
            yield index, tag.syntax
        elif tag.partner is None or tag.kind == "open":
            end = None if tag.partner is None else outline.places.get(tag.partner)
            yield index, (place, end, tag.kind, tag.markup if by_markup else "")


def is_alike(old: Outline, new: Outline) -> bool:
    """Whether two sources differ at most in how their tags are spelled, as when a file numbers its codes anew."""
    slots = zip(old.slots, new.slots, strict=True)
    if any(ours.written != theirs.written and None in (ours.tag, theirs.tag) for ours, theirs in slots):
        return False
    return len(successors(old, new)) == len(old.places) == len(new.places)


def differ_only_in_codes(old: Outline, new: Outline) -> bool:
    """Whether two sources that are alike mean the same markup: a <bpt> may be a <g> or a <b>, but a <b> is no <i>."""
    twins = [(ours.tag, theirs.tag) for ours, theirs in zip(old.slots, new.slots, strict=True)]
    for ours, theirs in (*twins, *successors(old, new).items()):
        if ours is not None and theirs is not None:
            tags = old.segment.tags[ours], new.segment.tags[theirs]
            is_code = any(isinstance(key_of(tag.markup), CodeKey) for tag in tags if tag.syntax == XML)
            is_end = tags[0].kind == "close" and tags[0].partner is not None
            if not (is_code or is_end or decode(tags[0].markup) == decode(tags[1].markup)):
                return False
    return True
