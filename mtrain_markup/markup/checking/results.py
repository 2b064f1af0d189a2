"""Checking a target that the package has made."""

from collections.abc import Collection
from dataclasses import replace

from mtrain_markup.markup.checking import NO_PATTERNS, check
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.placeholders import holds_prose
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target


def checked(
    target: Target, source: Segment, as_read: Segment, protection: Protection = NO_PATTERNS, *, may_drop: bool = False
) -> Target:
    """The target with the check's findings. `as_read` is its rendered text, read afresh as the source was.

    With `may_drop`, the user asked that tags be left out, so those that the target says it dropped are not missed.
    """
    if target.error:
        return target
    if may_drop and (dropped := {placed.tag for placed in target.dropped}):
        source, as_read = _without(source, dropped), _without(as_read, dropped)
    findings = tuple(check(source, as_read, protection, is_plural_form=target.is_approved_form))
    if target.made_by == "engine":
        findings += _untranslated_placeholders(source)
    return target if findings == target.findings else replace(target, findings=findings)


def _untranslated_placeholders(source: Segment) -> tuple[Problem, ...]:
    """Warn of each placeholder that holds prose, since an engine copies a placeholder whole."""
    values = dict.fromkeys(source.written(span) for span in source.spans if span.role == "value")
    return tuple(
        problem("untranslated", f"Translate the words in {short(each)}") for each in values if holds_prose(each)
    )


def _without(segment: Segment, markups: Collection[str]) -> Segment:
    def is_kept(index: int) -> bool:
        partner = segment.tags[index].partner
        return segment.tags[index if partner is None else min(index, partner)].markup not in markups

    return only_tags(segment, is_kept).segment
