"""Checking this package's own output."""

from collections.abc import Collection
from dataclasses import replace

from mtrain_markup.markup.checking import NO_PATTERNS, check
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Segment


def checked(
    result: Result, source: Segment, target: Segment, protection: Protection = NO_PATTERNS, *, may_drop: bool = False
) -> Result:
    """The result with its source and its problems. `target` is its text, read as the source was.

    With `may_drop`, the user asked that tags be left out, so those that the result says it dropped are not missed.
    """
    result = replace(result, source=source.render())
    if result.error:
        return result
    if may_drop and (dropped := {placed.tag for placed in result.tags if placed.offset is None}):
        source, target = _without(source, dropped), _without(target, dropped)
    problems = check(source, target, protection, is_plural_form=result.is_approved_form)
    found = dict.fromkeys([*problems, *result.problems])
    return replace(result, problems=tuple(sorted(found, key=lambda each: each.severity)))


def _without(segment: Segment, markups: Collection[str]) -> Segment:
    def is_kept(index: int) -> bool:
        partner = segment.tags[index].partner
        return segment.tags[index if partner is None else min(index, partner)].markup not in markups

    return only_tags(segment, is_kept).segment
