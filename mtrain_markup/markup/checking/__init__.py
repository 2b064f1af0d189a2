"""What it means for a translation's markup to be intact. It takes no model."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.markup.checking import choices, dates, forms, prose, quantities, spellings, structure
from mtrain_markup.markup.checking.consumer import ANY_CONSUMER, Consumer, refused
from mtrain_markup.markup.checking.differences import differences
from mtrain_markup.markup.checking.kinds import errors_in, problem
from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.checking.tolerances import tolerated
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.limits import BROKEN_CHOICE, DEEP_CHOICE, MALFORMED, MOST_CHARACTERS, check_limits
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.syntaxes import printf

NO_PATTERNS = Protection()

_LOOKED_AT = re.compile(r"[\d&\\\n]")  # in prose: numbers, escapes and line breaks


class _Rules(NamedTuple):
    protection: Protection
    is_plural_form: bool
    consumer: Consumer


def check(
    source: Segment,
    target: Segment,
    protection: Protection = NO_PATTERNS,
    *,
    is_plural_form: bool = False,
    consumer: Consumer = ANY_CONSUMER,
) -> list[Problem]:
    """Finds a translation's problems, errors first.

    Both segments are as `parse` gives them, and `protection` says what else must be copied.
    With `is_plural_form`, the target is one of several forms, as in gettext, and may leave out its number or add it.
    What the `consumer` refuses is named only if no other error is, since it is mostly the same fault in other words.
    """
    if not target.text.strip() and not target.tags:
        return [problem("empty", "there is no translation")] if source.text.strip() or source.tags else []
    if _is_plain(source, target, protection):  # as most texts of a program are
        return [*refused(consumer.refusals(source, target)), *consumer.doubts(source, target)]
    try:
        check_limits(source)
        check_limits(target)
        rules = _Rules(protection, is_plural_form, consumer)
        found = _distinct_problems(source, target, rules)
        # Most translations have no such problem, and are spared the second look.
        if errors_in(found) or any(each.kind == "changed-address" for each in found):
            found = _second_look(source, target, rules)
    except InputError as refusal:
        return [problem("too-large", str(refusal).rstrip("."))]
    if not errors_in(found):
        found += (*refused(consumer.refusals(source, target)), *consumer.doubts(source, target))
    return sorted(found, key=lambda each: each.severity)


def _is_plain(source: Segment, target: Segment, protection: Protection) -> bool:
    """Whether the two have nothing in them that any rule but their consumer's looks at."""
    if source.tags or source.spans or target.tags or target.spans or protection.has_patterns:
        return False
    both = source.text + target.text
    return len(both) <= MOST_CHARACTERS and not _LOOKED_AT.search(both)


def _second_look(source: Segment, target: Segment, rules: _Rules) -> list[Problem]:
    """The problems without the differences that do no harm, be it to any program or to this one."""
    added = spellings.added_for_script(source, target)
    source, target = rules.consumer.comparable(
        source, only_tags(target, lambda index: index not in added).segment if added else target
    )
    source, target = spellings.with_signs_as_prose(source, target)
    found = _distinct_problems(source, target, rules)
    if not errors_in(found):
        return found
    if rules.consumer.reads_html(source):
        source, target = spellings.without_implied_ends(*map(spellings.as_a_browser_reads, (source, target)))
        if not errors_in(rest := _distinct_problems(source, target, rules)):
            return rest
    warnings = []
    for pair, warning in tolerated(source, target, rules.consumer):
        warnings.append(warning)
        if not errors_in(rest := _distinct_problems(*pair, rules)):
            # Of two equal pairs, either may be the added one.
            return warnings + [each for each in rest if each.kind != "nesting"]
    return found


def without_moved_tags(pairs: Sequence[Pair]) -> list[Pair]:
    """The segments of one unit, without the tags that the translator took from one of them into another."""
    if len(pairs) < 2:
        return list(pairs)
    comparisons = [compare(marks_of(source), marks_of(target)) for source, target in pairs]
    missing = Counter(_identity(mark) for each in comparisons for mark in each.missing)
    moved = missing & Counter(_identity(mark) for each in comparisons for mark in each.surplus)
    left_out, brought_in = moved.copy(), moved.copy()
    return [
        (_without(source, each.missing, left_out), _without(target, each.surplus, brought_in))
        for (source, target), each in zip(pairs, comparisons, strict=True)
    ]


def _identity(mark: Mark) -> Hashable:
    """An end tag such as </g> has moved only if its start tag has."""
    return (mark.partner.key if mark.partner and mark.follows_partner else mark.key), mark.kind


def _without(segment: Segment, marks: Sequence[Mark], moved: Counter[Hashable]) -> Segment:
    gone = set()
    for mark in marks:
        if moved[_identity(mark)] > 0:
            moved[_identity(mark)] -= 1
            gone.add(mark.index)
    return only_tags(segment, lambda index: index not in gone).segment if gone else segment


def _distinct_problems(source: Segment, target: Segment, rules: _Rules) -> list[Problem]:
    return list(dict.fromkeys(_problems(source, target, rules)))


def _problems(source: Segment, target: Segment, rules: _Rules) -> Iterator[Problem]:
    if dates.is_date_pattern(source) and not source.tags:
        yield from dates.of_pattern(source, target)
        return
    source, target = quantities.with_percentages_of_pair(source, target)
    yield from prose.parted_escapes(source, target)
    if source.tags or source.spans or target.tags or target.spans:
        yield from _of_markup(source, target, rules)
    elif "&" in source.text:
        yield from prose.stray_characters(source, target, (), rules.consumer.parses_xml(source))
    yield from prose.copied_text(source, target, rules.protection)
    yield from prose.numbers(source, target)
    yield from prose.edges(source, target)


def _of_markup(source: Segment, target: Segment, rules: _Rules) -> Iterator[Problem]:
    fault, source_fault = _icu_fault(target), _icu_fault(source)
    if fault or source_fault:  # nothing in it could be read
        if not source_fault:
            yield problem("broken-icu", fault)
        return
    if source.text.strip() and not target.text.strip():
        yield problem("empty", "there is no translation, only tags")
    ours, theirs = marks_of(source), marks_of(target)
    if printf.is_date_format(source.text):
        yield from dates.of_strftime(source, target)
        ours, theirs = ([mark for mark in marks if mark.written[0] != "%"] for marks in (ours, theirs))
    if "%%" not in source.text and any(mark.written[0] == "%" for mark in ours):  # "percent" may become %%
        theirs = [mark for mark in theirs if mark.written != "%%"]
    if rules.is_plural_form:
        ours, theirs = forms.without_number(ours, theirs)
    found: list[Problem] = []
    if source.choices or target.choices:
        choices.check_size(source)
        choices.check_size(target)
        found = list(choices.skeleton(source, target)) or _in_each_variant(source, target, ours, theirs)
        found += choices.quoting(source, target)
        found += choices.lost_branches(source, target) if not errors_in(found) else ()
        found += choices.refusal(source, target) if not errors_in(found) else ()
    elif forms.differ_in_number(source, target):
        found = _in_each_form(source, target)
    elif ours or theirs:
        found = _of_marks(source, target, ours, theirs)
    yield from found
    if not errors_in(found):  # or else they are what is left of a damaged tag
        yield from prose.stray_characters(source, target, ours, rules.consumer.parses_xml(source))
        yield from prose.mistyped_signs(source, target)
    yield from prose.addresses_and_code(source, target)
    yield from quantities.amounts(source, target)
    yield from prose.accelerator(source, target)


def _icu_fault(segment: Segment) -> str:
    for span in segment.spans:
        if span.name in (BROKEN_CHOICE, DEEP_CHOICE):
            return MALFORMED[span.name]
    return ""


def _of_marks(source: Segment, target: Segment, ours: list[Mark], theirs: list[Mark]) -> list[Problem]:
    if [(mark.written, mark.kind) for mark in ours] == [(mark.written, mark.kind) for mark in theirs]:  # as mostly
        return list(structure.contents(source, target, dict(zip(ours, theirs, strict=True))))
    comparison = compare(ours, theirs)
    found = list(structure.respelled(comparison))
    found += differences(source, target, comparison)
    found += structure.argument_order(comparison)
    if source.tags:
        found += structure.code_order(comparison)
        found += structure.stray_branches(comparison)
        found += structure.pair_order(source, target, comparison)
        if not errors_in(found):
            found += structure.nesting(comparison)
            found += structure.contents(source, target, comparison.counterparts)
    return found


def _in_each_variant(source: Segment, target: Segment, ours: list[Mark], theirs: list[Mark]) -> list[Problem]:
    counted = {choice.argument for choice in source.choices + target.choices if choice.kind != "select"}

    def against(original: choices.Selection, selection: choices.Selection) -> list[Problem]:
        marks = choices.shown_marks(source, ours, original), choices.shown_marks(target, theirs, selection)
        return _of_marks(source, target, *choices.without_numbers(*marks, counted, selection))

    found: list[Problem] = []
    for selection in choices.selections(target):
        own = against(selection, selection)
        if errors_in(own):
            attempts = (against(original, selection) for original in choices.alternatives(selection, counted))
            own = next((attempt for attempt in attempts if not errors_in(attempt)), own)
        if errors_in(own) and counted:  # a program gives all branches the same arguments
            marks = choices.shown_marks(source, ours, selection), choices.shown_marks(target, theirs, selection)
            lent = marks[0], forms.without_borrowed(marks[1], marks[0], source)
            rest = _of_marks(source, target, *choices.without_numbers(*lent, counted, selection))
            own = own if errors_in(rest) else rest
        found += own
    return found


def _in_each_form(source: Segment, target: Segment) -> list[Problem]:
    """The last form is the general one. Any other may be worded like any of the source's, and without its number."""
    originals, (*special, general) = forms.divided(source), forms.divided(target)
    ours = marks_of(originals[-1])
    found = _of_marks(originals[-1], general, ours, forms.without_borrowed(marks_of(general), ours, source))
    for form in special:
        attempts = [
            _of_marks(original, form, *forms.without_number(marks_of(original), marks_of(form)))
            for original in reversed(originals)
        ]
        found += min(attempts, key=lambda attempt: len(errors_in(attempt)))
    return found
