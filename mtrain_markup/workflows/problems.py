"""All that is wrong with one existing translation: its markup, its compiler's rules and its language's plurals."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mtrain_markup.formats.base import UNPAIRED, Entry
from mtrain_markup.markup import checking
from mtrain_markup.markup.checking import forms
from mtrain_markup.markup.checking.consumer import refused
from mtrain_markup.markup.checking.kinds import UNREADABLE, errors_in, problem
from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.checking.source_faults import lone_halves
from mtrain_markup.markup.context import PluralNote
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Argument, Pair, Segment
from mtrain_markup.text import plural_checks
from mtrain_markup.text.plurals import OTHER, locale_of, numbers_of, plural_categories
from mtrain_markup.workflows.translations import ExistingTranslation

_NOT_IN_ENGLISH = frozenset({"two", "few", "many"})


def problems_of(
    translation: ExistingTranslation, protection: Protection, ignored: Collection[str] = ()
) -> list[Problem]:
    """Errors first. Ignoring the kind of an error does not hide that the compiler refuses the translation for it."""
    ignored = {*ignored, *translation.excused} - {UNREADABLE} if ignored or translation.excused else ()
    if translation.fault:
        found = [problem(translation.fault.kind, translation.fault.reason)]
    elif entry := translation.entry:
        found = _of_entry(translation, entry, protection, ignored)
    else:
        found = with_language(checking.check(*translation.pair, protection), translation.pair, translation.language)
    if not found:
        return []
    return sorted((each for each in found if each.kind not in ignored), key=lambda each: each.severity)


def with_language(problems: list[Problem], pair: Pair, language: str | None) -> list[Problem]:
    """The problems, and those of the plurals in a message that has no error."""
    source, target = pair
    has_forms = source.choices or target.choices or "|" in source.text
    if not (language and has_forms and target.text.strip()) or errors_in(problems):
        return problems
    found = *plural_checks.of_icu_message(source, target, language), *plural_checks.of_parted(source, target, language)
    return list(dict.fromkeys([*found, *problems]))


def _of_entry(
    translation: ExistingTranslation, entry: Entry, protection: Protection, ignored: Collection[str]
) -> list[Problem]:
    pair, language = translation.pair, translation.language
    check = partial(checking.check, protection=protection, is_plural_form=entry.is_plural_form, consumer=entry.consumer)
    found = check(*pair)
    if translation.forms and errors_in(found):
        attempts = (check(*each) for each in _other_readings(entry, translation.forms, language))
        found = min([found, *attempts], key=_gravity)
        are_lost = all(each.kind == "missing" for each in errors_in(found))
        if entry.consumer.never_shows() or (are_lost and _may_name_nothing(entry, language)):
            found = list(dict.fromkeys(_as_warnings(found) + refused(entry.consumer.refusals(*pair))))
    found = with_language(found, pair, language)
    if translation.forms and any(form.is_translated for form in translation.forms):
        found = _as_plural_form(found, entry, translation.forms, language)
    # The check has not asked the compiler beside another error, and has not seen what `pair` leaves out.
    if (ignored and errors_in(found)) or pair[1] is not entry.target:
        is_passing = all(each.kind in ignored for each in errors_in(found))
        found += refused(entry.consumer.refusals(entry.source, entry.target)) if is_passing else ()
    if entry.misspellings or entry.max_lengths:
        found = refused(entry.misspellings) + found + entry.length_problems(entry.target)
    if entry.is_unsure:
        # What differs from the wrong source is no damage, so it is not named as such.
        is_suspect = errors_in(found) if entry.is_translated else marks_of(entry.source)
        return [UNPAIRED] if is_suspect else found
    return found


def _gravity(problems: Sequence[Problem]) -> tuple[bool, bool]:
    """A reading that only the compiler refuses has the right source, and so names the real fault."""
    errors = errors_in(problems)
    return any(each.kind != "refused" for each in errors), bool(errors)


def _other_readings(entry: Entry, group: Sequence[Entry], language: str | None) -> Iterator[Pair]:
    """Other sources that a plural form may translate, since a program gives all forms the same arguments."""
    plural, general = entry.notes.plural, _general_source(group)
    assert plural
    if entry.source is not general:
        yield general, entry.target
    if 1 in plural.numbers:  # gettext's form for 1, 21 and so on may have the singular's markup
        singular = parse(plural.message)
        if _placeholders(general) <= {mark.written for mark in marks_of(singular)}:
            yield singular, entry.target
    if not (number := forms.number_in(general, [form.source for form in group])):
        return
    # Rails and the libraries for JSON know the number as `count`, whatever the source shows in its place.
    knows_count = entry.consumer.falls_back or not plural.follows_cldr
    shown = forms.without_value(entry.target, "count") if knows_count else entry.target
    is_for_one = not plural_checks.hidden_number("", _numbers(plural, language)) and plural.category != OTHER
    if shown is not entry.target or (is_for_one and len(group) > 1 and entry is not group[-1]):
        source = forms.without_value(entry.source, number)
        if forms.count_numbers(shown) <= forms.count_numbers(source):  # or else the number has got another name
            yield source, shown


def _placeholders(segment: Segment) -> set[str]:
    return {mark.written for mark in marks_of(segment) if mark.is_placeholder}


def _may_name_nothing(entry: Entry, language: str | None) -> bool:
    """Whether the form is for 0 alone, as "Nobody has replied" is for "%{names} have replied"."""
    plural = entry.notes.plural
    assert plural
    numbers = set(_numbers(plural, language))
    is_for_zero = numbers == {0} or (plural.category == "zero" and not (numbers and plural.follows_cldr))
    keys = (mark.key for mark in marks_of(entry.source))
    are_halves_lost = len(lone_halves(entry.target)) > len(lone_halves(entry.source))
    return (
        is_for_zero and not are_halves_lost and not any(isinstance(key, Argument) and key.is_positional for key in keys)
    )


def _general_source(group: Sequence[Entry]) -> Segment:
    return next((form for form in group if _category(form) == OTHER), group[-1]).source


def _numbers(plural: PluralNote, language: str | None) -> Collection[int]:
    if plural.category and language and locale_of(language):
        return numbers_of(plural.category, language, ordinal=plural.is_ordinal)
    return plural.numbers


def _as_plural_form(found: list[Problem], entry: Entry, group: Sequence[Entry], language: str | None) -> list[Problem]:
    """The problems of one form of a message that has been translated. Its first such form names the missing ones."""
    plural = entry.notes.plural
    assert plural
    language = language if language and locale_of(language) else None
    if not entry.is_translated:
        return [] if plural.category and (language or plural.category == OTHER) else found
    numbers = _numbers(plural, language)
    if plural.category and language:
        used = (*plural_categories(language, ordinal=plural.is_ordinal), OTHER, "zero")  # i18next always uses `zero`
        found = found if plural.category in used else _as_warnings(found)
    if not errors_in(found) and forms.lacks_number(entry.target, _general_source(group)):
        name = f"the form '{plural.category}'" if plural.category else "this form"
        is_general = plural.category == OTHER and len(numbers) < 2
        hidden = [problem("hidden-number", f"{name} is the general one, so it must show the number")]
        hidden = hidden if is_general else plural_checks.hidden_number(name, numbers)
        # Only a form that English lacks shows that such a program counts by the language.
        is_by_language = plural.follows_cldr or not _NOT_IN_ENGLISH.isdisjoint(_translated_categories(group))
        is_for_fractions = is_general and language and not numbers and is_by_language
        is_sure = (is_general or is_by_language) and not is_for_fractions
        found = found + (hidden if is_sure else _as_warnings(hidden))
    if plural.category and entry is next(form for form in group if form.is_translated):
        found = found + list(_missing_forms(group, language, ordinal=plural.is_ordinal))
    return found


def _as_warnings(problems: Sequence[Problem]) -> list[Problem]:
    return [each if each.kind == "refused" else replace(each, severity="warning") for each in problems]


def _translated_categories(group: Sequence[Entry]) -> set[str]:
    return {_category(form) for form in group if form.is_translated}


def _missing_forms(group: Sequence[Entry], language: str | None, *, ordinal: bool) -> Iterator[Problem]:
    present = _translated_categories(group)
    lacking = plural_checks.lacking_categories(present, language, ordinal=ordinal) if language else []
    if OTHER not in present and OTHER in map(_category, group):
        if language and not numbers_of(OTHER, language, ordinal=ordinal) and not lacking:  # it is only for fractions
            lacking.append(OTHER)
        elif group[0].consumer.falls_back:
            yield problem("missing-form", f"the plural has no form '{OTHER}', so the program shows another text")
        else:
            yield problem("missing", f"the plural has no form '{OTHER}', on which a program falls back")
    if lacking and language:
        yield plural_checks.missing_forms("the plural", lacking, language)


def _category(entry: Entry) -> str:
    return entry.notes.plural.category if entry.notes.plural else ""
