"""ICU's plural and select arguments. Each language has its own branches, so each variant is checked on its own."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.markup.checking.icu_grammar import icu_fault
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import LITERAL, XML, Argument, Branch, Choice, Segment
from mtrain_markup.markup.syntaxes import icu

OTHER = "other"
MOST_PIECES = 500

Selection = Mapping[str, str]  # a selector for each of some arguments; the rest take `other`

_PLURAL_SELECTOR = re.compile(r"zero|one|two|few|many|other|=\d+(?:\.\d+)?")
_QUOTING = re.compile(r"(?<!')(?:'')*'(?=[{}#])")
_CATEGORIES = {"=0": "zero", "=1": "one", "=2": "two"}


def check_size(segment: Segment) -> None:
    """Each branch is checked together with all that stands around it."""
    if len(segment.tags) + len(segment.spans) > MOST_PIECES:
        raise InputError(f"an ICU message has more branches, tags and placeholders than the limit of {MOST_PIECES}")


def skeleton(source: Segment, target: Segment) -> Iterator[Problem]:
    """A language may need a plural where the source has a plain {count}, or do without the source's plural."""
    ours = {choice.argument: choice for choice in source.choices}
    theirs = {choice.argument for choice in target.choices}
    for name, choice in ours.items():
        if name not in theirs and (choice.kind == "select" or _has_remains(target, name)):
            yield problem("broken-icu", f"{head(choice)} is missing")
    for choice in target.choices:
        original = ours.get(choice.argument)
        if original is None and not re.search(rf"\{{\s*{re.escape(choice.argument)}\s*[,}}]", source.text):
            yield problem("broken-icu", f"{head(choice)} is not in the source")
        elif original and original.kind != choice.kind:
            yield problem("broken-icu", f"{head(original)} has become {head(choice)}")
        elif fault := _fault(choice, original):
            yield problem("broken-icu", f"{head(choice)} {fault}")
        elif original and icu.offset_of(source, original) != icu.offset_of(target, choice):
            yield problem("broken-icu", f"{head(choice)} must have offset:{icu.offset_of(source, original)}")


def _has_remains(target: Segment, name: str) -> bool:
    """Whether a choice is still there, but cannot be read as one."""
    return (
        bool(re.search(rf"\{{\s*{re.escape(name)}\s*[,，、،](?!\s*number)|\b(?:other|one)\s*\{{", target.text))
        and not target.choices
    )


def refusal(source: Segment, target: Segment) -> Iterator[Problem]:
    """A source with choices is for an ICU parser. If that can read its tags too, it may be FormatJS."""
    if source.choices and not icu_fault(original := source.render(), has_tags=False):
        has_tags = any(tag.syntax == XML for tag in source.tags) and not icu_fault(original)
        if fault := icu_fault(target.render(), has_tags=has_tags):
            yield problem("broken-icu", fault)


def quoting(source: Segment, target: Segment) -> Iterator[Problem]:
    """In d'{name}, the apostrophe starts a quotation, in which nothing is filled in."""
    if target.choices and _has_open_quotation(target) and not _has_open_quotation(source):
        yield problem("broken-icu", "an apostrophe turns the brace or # after it into text; write '' or ’")


def _has_open_quotation(segment: Segment) -> bool:
    closed = [range(span.start, span.end) for span in segment.spans if span.name == LITERAL]
    apostrophes = (match.end() - 1 for match in _QUOTING.finditer(segment.text))
    parted = {tag.offset - 1 for tag in segment.tags}
    return any(at not in parted and not any(at in each for each in closed) for at in apostrophes)


def lost_branches(source: Segment, target: Segment) -> Iterator[Problem]:
    """Which plural categories there are is up to the language, but `female` and `=0` are the author's."""
    theirs: dict[str, set[str]] = {}
    for choice in target.choices:
        theirs.setdefault(choice.argument, set()).update(branch.selector for branch in choice.branches)
    for choice in source.choices:
        for selector, _, _ in choice.branches if choice.argument in theirs else ():
            is_authors = choice.kind == "select" or selector.startswith("=")
            if is_authors and not {selector, _CATEGORIES.get(selector)} & theirs[choice.argument]:
                yield problem("lost-branch", f"{head(choice)} has no branch '{short(selector)}'")


def head(choice: Choice) -> str:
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
    """For each branch, the selection that leads to it."""
    found: list[tuple[Branch, Selection]] = []
    for choice in segment.choices:
        around = next((each for branch, each in reversed(found) if branch.start <= choice.start < branch.end), {})
        found += [(branch, {**around, choice.argument: branch.selector}) for branch in choice.branches]
    return [selection for _, selection in found] or [{}]


def shown_marks(segment: Segment, marks: Sequence[Mark], selection: Selection) -> list[Mark]:
    """The marks that a reader gets to see. A # is a mark here, and the same as the argument that it stands for."""
    hidden: list[Branch] = []
    for choice in segment.choices:
        by_selector = {branch.selector: branch for branch in choice.branches}
        default = by_selector.get(OTHER, choice.branches[-1])
        shown = by_selector.get(selection.get(choice.argument, OTHER), default)
        hidden += (branch for branch in choice.branches if branch is not shown)
    numbers = [
        Mark("#", span.start, span.argument, is_placeholder=True, span=span)
        for span in segment.spans
        if span.name == icu.NUMBER_SIGN
    ]
    every = sorted([*marks, *numbers], key=lambda mark: mark.offset)
    return [mark for mark in every if not any(branch.start <= mark.offset <= branch.end for branch in hidden)]


def alternatives(selection: Selection, counted: set[str]) -> Iterator[Selection]:
    """Other selections of the source that a branch may be worded like.

    In Russian, `one` is also for 21 and is worded like `other`, while `=1` has the words of the source's `one`.
    """
    yield {name: selector for name, selector in selection.items() if name not in counted}
    exact = [name for name in counted if selection.get(name, "").startswith("=")]
    for category in _CATEGORIES.values() if exact else ():
        yield {**selection, **dict.fromkeys(exact, category)}


def without_numbers(
    source: list[Mark], target: list[Mark], counted: set[str], selection: Selection
) -> tuple[list[Mark], list[Mark]]:
    """Takes the plurals' own numbers out of both sides. Only `other` must show one, if the source's does."""

    def name(mark: Mark) -> str | None:
        return mark.key.name if isinstance(mark.key, Argument) else None

    shown = set(map(name, target))
    free = {each for each in counted if each in shown or selection.get(each, OTHER) != OTHER}
    return [mark for mark in source if name(mark) not in free], [mark for mark in target if name(mark) not in free]
