"""Judging a translation's plural forms by its language: which it must have, and which must show their number."""

from collections.abc import Collection, Iterator

from mtrain_markup.markup.checking import choices, forms
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Argument, Choice, Segment
from mtrain_markup.markup.syntaxes import icu
from mtrain_markup.text.plurals import OTHER, numbers_of, plural_categories


def lacking_categories(
    present: Collection[str], language: str, *, ordinal: bool = False, exact: Collection[int] = ()
) -> list[str]:
    """The categories that CLDR requires besides these. Forms for `exact` numbers, such as =1, may do for one."""

    def is_covered(category: str) -> bool:
        numbers = numbers_of(category, language, ordinal=ordinal)
        return category in present or bool(numbers and numbers.issubset(exact))

    return [each for each in plural_categories(language, ordinal=ordinal) if not is_covered(each)]


def missing_forms(name: str, lacking: Collection[str], language: str) -> Problem:
    listed = ", ".join(f"'{each}'" for each in lacking)
    return problem("missing-form", f"{name} has no form {listed}, which the language {language} needs")


def hidden_number(name: str, numbers: Collection[int]) -> list[Problem]:
    """The error of a form that does not show its number, unless it is for one number, or for 0 and 1 as in French."""
    if len(numbers) < 2 or max(numbers) < 2:
        return []
    first, second = sorted(numbers)[:2]
    return [problem("hidden-number", f"{name} is for {first}, {second} and more, so it must show the number")]


def of_icu_message(source: Segment, target: Segment, language: str) -> Iterator[Problem]:
    """For a message that has no other error."""
    plurals = [choice for choice in target.choices if choice.kind != "select"]
    for choice in source.choices:
        is_flat = choice.kind != "select" and all(choice.argument != each.argument for each in plurals)
        if is_flat and (lacking := lacking_categories((), language, ordinal=choice.kind != "plural")):
            yield missing_forms(f"{{{choice.argument}}}", lacking, language)
    for choice in plurals:
        selectors, exact = [branch.selector for branch in choice.branches], _exact_numbers(target, choice)
        if lacking := lacking_categories(selectors, language, ordinal=choice.kind != "plural", exact=exact):
            yield missing_forms(choices.head(choice), lacking, language)
        if _shows_number(source, choice.argument, {}) and choice.kind == "plural":
            yield from _hidden_numbers(target, choice, language)


def of_parted(source: Segment, target: Segment, language: str) -> Iterator[Problem]:
    """For forms that are parted by |. They have no names, so all that is sure is that one will not do."""
    is_flat = "|" not in target.text and forms.differ_in_number(source, target) and forms.count_numbers(source)
    if is_flat and (lacking := lacking_categories((), language)):
        yield missing_forms("the plural", lacking, language)


def _hidden_numbers(target: Segment, choice: Choice, language: str) -> Iterator[Problem]:
    own = {branch.selector for branch in choice.branches} - {OTHER}
    for selection in choices.selections(target):
        category = selection.get(choice.argument)
        if category and category in own and not _shows_number(target, choice.argument, selection):
            numbers = numbers_of(category, language) - _exact_numbers(target, choice)
            yield from hidden_number(f"the branch '{category}'", numbers)


def _exact_numbers(segment: Segment, choice: Choice) -> set[int]:
    digits = (branch.selector[1:10] for branch in choice.branches if branch.selector.startswith("="))
    return {int(each) - icu.offset_of(segment, choice) for each in digits if each.isdecimal()}


def _shows_number(segment: Segment, name: str, selection: choices.Selection) -> bool:
    shown = [mark.key for mark in choices.shown_marks(segment, marks_of(segment), selection)]
    return any(isinstance(key, Argument) and key.name == name for key in shown)
