"""The branches that an ICU plural has in the target's language, and writing them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mtrain_markup.markup.assembling import Assemble, joined
from mtrain_markup.markup.checking.forms import hides_number
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.editing import around_text, excerpt
from mtrain_markup.markup.segment import Choice, Segment, Span
from mtrain_markup.markup.syntaxes import icu
from mtrain_markup.markup.target import Target
from mtrain_markup.text.plurals import CATEGORIES, OTHER, USUAL_NUMBERS, added_categories, holds_other_numbers


class PlannedBranch(NamedTuple):
    """A selector of the translation, and the index of the source's branch whose words it takes."""

    selector: str
    origin: int


def planned_branches(segment: Segment, choice: Choice, languages: tuple[str, str]) -> list[PlannedBranch] | None:
    """The translation's branches, or None if they are the source's.

    A category that the source lacks takes the words of `other`. So does one that hides the number, as in
    `one {One file}`, where it holds other numbers than in the source. Its own words then move to `=1`.
    """
    selectors = [branch.selector for branch in choice.branches]
    if choice.kind == "select" or OTHER not in selectors:
        return None
    is_ordinal, general = choice.kind != "plural", selectors.index(OTHER)
    variants = [excerpt(segment, around_text(segment, each.start, each.end)).segment for each in choice.branches]
    hidden = {selectors[index] for index, each in enumerate(variants) if hides_number(each, variants[general])}
    planned: list[PlannedBranch | None] = [PlannedBranch(each, index) for index, each in enumerate(selectors)]
    added = set(added_categories(*languages, ordinal=is_ordinal)).difference(selectors)
    for category in CATEGORIES:
        number = USUAL_NUMBERS.get(category)
        exact = "" if number is None else f"={number + icu.offset_of(segment, choice)}"
        # Flutter reads =1 as `one`, so that needs a `one` after it too.
        own = category if category in selectors else exact
        if own in hidden and holds_other_numbers(category, *languages, ordinal=is_ordinal):
            added.add(category)
            if own == category:
                index = selectors.index(category)
                planned[index] = PlannedBranch(exact, index) if exact and exact not in selectors else None
    if not added:
        return None
    # They stand before `other`, since some parsers want that last.
    planned[general:general] = [PlannedBranch(category, general) for category in CATEGORIES if category in added]
    return [each for each in planned if each]


def with_branches(
    segment: Segment, choice: Choice, planned: Sequence[PlannedBranch], steps: Sequence[Assemble], *, are_worded: bool
) -> Assemble:
    """A step that writes the choice with the planned branches.

    `steps` translate the source's branches, or the planned ones if those `are_worded` each for itself.
    """
    text, branches = segment.text, choice.branches
    starts = [text.rfind(branch.selector, choice.start, branch.start) for branch in branches]
    gap = text[branches[0].end + 1 : starts[1]] if len(branches) > 1 else " "
    copies = [each.selector for each in planned if each.selector != branches[each.origin].selector == OTHER]
    message = f"The plural forms {', '.join(copies)} were added as copies of 'other'. Check their grammar."

    def assemble(targets: Iterator[Target]) -> Target:
        variants = [step(targets) for step in steps]
        pieces, before = list[Target](), text[choice.start : starts[0]]
        for index, (selector, origin) in enumerate(planned):
            brace = text[starts[origin] + len(branches[origin].selector) : branches[origin].start]
            pieces += (_skeleton(before + selector + brace), variants[index if are_worded else origin])
            before = "}" + gap
        whole = joined([*pieces, _skeleton(text[branches[-1].end : choice.end])])
        return whole if are_worded else whole.with_problems([problem("plural-form", message)])

    return assemble


def _skeleton(text: str) -> Target:
    return Target(Segment(text, spans=(Span(0, len(text), "boundary", icu.SKELETON),)))
