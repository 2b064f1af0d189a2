"""ICU's plural and select arguments. Each language has its own branches, so each wording is checked on its own."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.checking.placeholders import Argument
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Branch, Choice, Segment
from mtrain_markup.markup.syntaxes import icu

OTHER = "other"
MOST_PIECES = 500

Selection = Mapping[str, str]  # a selector for each of some arguments; the rest take `other`

_PLURAL_SELECTOR = re.compile(r"zero|one|two|few|many|other|=\d+(?:\.\d+)?")


def check_size(segment: Segment) -> None:
    """Each branch is checked together with all that stands around it."""
    if len(segment.tags) + len(segment.spans) > MOST_PIECES:
        raise InputError(f"an ICU message has more branches, tags and placeholders than the limit of {MOST_PIECES}")


def skeleton(source: Segment, target: Segment, target_marks: Sequence[Mark]) -> Iterator[Problem]:
    """A language may need a plural where the source has a plain {count}, or the other way round."""
    ours = {choice.argument: choice for choice in source.choices}
    theirs = {choice.argument for choice in target.choices}
    plain = {mark.key.name for mark in target_marks if isinstance(mark.key, Argument)}
    for name, choice in ours.items():
        if name not in theirs and (choice.kind == "select" or name not in plain):
            yield problem("broken-icu", f"{_head(choice)} is missing")
    for choice in target.choices:
        original = ours.get(choice.argument)
        if original is None and not re.search(rf"\{{\s*{re.escape(choice.argument)}\s*[,}}]", source.text):
            yield problem("broken-icu", f"{_head(choice)} is not in the source")
        elif original and original.kind != choice.kind:
            yield problem("broken-icu", f"{_head(original)} has become {_head(choice)}")
        elif fault := _fault(choice, original):
            yield problem("broken-icu", f"{_head(choice)} {fault}")


def _head(choice: Choice) -> str:
    return f"{{{short(choice.argument)}, {choice.kind}, …}}"


def _fault(choice: Choice, original: Choice | None) -> str | None:
    selectors = [branch.selector for branch in choice.branches]
    known = [branch.selector for branch in original.branches] if original else [OTHER]
    added = [selector for selector in selectors if selector not in known]
    if choice.kind != "select":
        added = [selector for selector in added if not _PLURAL_SELECTOR.fullmatch(selector)]
    elif set(known) <= set(selectors):  # a language may tell more genders apart
        added = []
    if added:
        return f"has the unknown selector '{short(added[0])}'"
    if OTHER in known and OTHER not in selectors:
        return "has no branch 'other'"
    if len(set(selectors)) < len(selectors) and len(set(known)) == len(known):
        return "has a selector twice"
    return None


def selections(segment: Segment) -> list[Selection]:
    """One for each branch, that leads to it."""
    found: list[tuple[Branch, Selection]] = []
    for choice in segment.choices:
        around = next((each for branch, each in reversed(found) if branch.start <= choice.start < branch.end), {})
        found += [(branch, {**around, choice.argument: branch.selector}) for branch in choice.branches]
    return [selection for _, selection in found] or [{}]


def wording(segment: Segment, marks: Sequence[Mark], selection: Selection) -> list[Mark]:
    """The marks that a reader gets to see. A # is a mark here, and the same as the argument that it stands for."""
    hidden: list[Branch] = []
    for choice in segment.choices:
        by_selector = {branch.selector: branch for branch in choice.branches}
        default = by_selector.get(OTHER, choice.branches[-1])
        shown = by_selector.get(selection.get(choice.argument, OTHER), default)
        hidden += (branch for branch in choice.branches if branch is not shown)
    signs = [
        Mark("#", span.start, Argument("{", _counted(segment, span.start), ""), is_placeholder=True, span=span)
        for span in segment.spans
        if span.name == icu.NUMBER_SIGN
    ]
    every = sorted([*marks, *signs], key=lambda mark: mark.offset)
    return [mark for mark in every if not any(branch.start <= mark.offset <= branch.end for branch in hidden)]


def _counted(segment: Segment, offset: int) -> str:
    around = (each for each in reversed(segment.choices) if each.start <= offset < each.end and each.kind != "select")
    return next((choice.argument for choice in around), "")


def without_numbers(
    source: list[Mark], target: list[Mark], counted: set[str], selection: Selection
) -> tuple[list[Mark], list[Mark]]:
    """Both wordings less the plurals' own numbers. Only `other` must show one, if the source's does."""

    def name(mark: Mark) -> str | None:
        return mark.key.name if isinstance(mark.key, Argument) else None

    shown = set(map(name, target))
    free = {each for each in counted if each in shown or selection.get(each, OTHER) != OTHER}
    return [mark for mark in source if name(mark) not in free], [mark for mark in target if name(mark) not in free]
