"""Checking a target that the package has made."""

from collections.abc import Collection
from dataclasses import replace

from mtrain_markup.errors import SegmentError
from mtrain_markup.markup.checking import NO_PATTERNS, check
from mtrain_markup.markup.checking.consumer import ANY_CONSUMER, Consumer
from mtrain_markup.markup.checking.dates import is_date_pattern
from mtrain_markup.markup.checking.kinds import errors_in, problem, short
from mtrain_markup.markup.checking.placeholders import holds_prose
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import dates
from mtrain_markup.markup.target import Target


def checked(
    target: Target,
    source: Segment,
    as_read: Segment,
    protection: Protection = NO_PATTERNS,
    *,
    may_drop: bool = False,
    consumer: Consumer = ANY_CONSUMER,
) -> Target:
    """The target with the check's findings. `as_read` is its rendered text, read afresh as the source was.

    With `may_drop`, the user asked that tags be left out, so those that the target says it dropped are not missed.
    """
    if target.error:
        return target
    if may_drop and (dropped := {placed.tag for placed in target.dropped}):
        source, as_read = _without(source, dropped), _without(as_read, dropped)
    findings = tuple(check(source, as_read, protection, is_plural_form=target.is_approved_form, consumer=consumer))
    if target.made_by == "engine":
        findings += _untranslated_placeholders(source, as_read)
    return target if findings == target.findings else replace(target, findings=findings)


def refuse_damage(
    target: Target, source: Segment, protection: Protection = NO_PATTERNS, consumer: Consumer = ANY_CONSUMER
) -> None:
    """Raises if a checked translation has an error that its source does not. No translation is better than that."""
    if not (errors := errors_in(target.findings)):
        return
    own = check(source, source, protection, consumer=consumer)
    # One kind stands for all that a compiler refuses, so only the very same refusal is the source's own.
    kinds = {each.kind for each in own} - {"refused"}
    if causes := dict.fromkeys(each.message for each in errors if each not in own and each.kind not in kinds):
        raise SegmentError(f"the translation would damage the markup: {'; '.join(causes)}")


def _untranslated_placeholders(source: Segment, target: Segment) -> tuple[Problem, ...]:
    """Warn of each placeholder or pattern of a date that holds prose, and that the engine has copied whole."""
    values = [source.written(span) for span in source.spans if span.role == "value"]
    copied = [each for each in dict.fromkeys(values) if holds_prose(each) and each in target.text]
    if is_date_pattern(source) and (dates.holds_words(source.text) or dates.may_be_a_hint(source.text)):
        copied.append(source.text)
    return tuple(problem("untranslated", f"Translate the words in {short(each)}") for each in copied)


def _without(segment: Segment, markups: Collection[str]) -> Segment:
    def is_kept(index: int) -> bool:
        partner = segment.tags[index].partner
        return segment.tags[index if partner is None else min(index, partner)].markup not in markups

    return only_tags(segment, is_kept).segment
