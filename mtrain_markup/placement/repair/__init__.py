"""Mending the markup of anyone's translation, with as few changes as will do.

What is misspelled is respelled where it stands. If errors are left, a placer proposes a place for each of the source's
tags; that decides which of the target's tags stay, and where those go that it lacks. `check` has the last word.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from mtrain_markup.markup.checking import check, forms
from mtrain_markup.markup.checking.kinds import errors_in, problem
from mtrain_markup.markup.checking.quantities import with_percentages
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.repair import spacing, spelling, swapping, wording
from mtrain_markup.placement.repair.draft import DOUBTFUL, Draft, Edit, Read
from mtrain_markup.placement.repair.rebuilding import Rebuilding

Place = Callable[[Sequence[Pair], Sequence[Pair]], Iterable[Target]]  # the pairs to tag, and others to align on
Step = Callable[[Segment, Segment], list[Edit]]

_NOT_OF_TAGS = frozenset({"swapped-arguments", "reordered", "changed-copy", "broken-icu", "too-large"})


@dataclass(frozen=True)
class Job:
    """`read` reads a tagged text as these two were read. `free` is markup of the file's own, which stays."""

    source: Segment
    target: Segment
    read: Read
    free: Collection[str] = ()
    is_plural_form: bool = False


class Outcome(NamedTuple):
    """The checked result, and the problems that the target had and has no more."""

    result: Result
    mended: tuple[Problem, ...]


def repair_all(
    jobs: Sequence[Job],
    place: Place,
    protection: Protection,
    others: Sequence[Pair] = (),
    *,
    swapped_pairs: bool = False,
) -> list[Outcome]:
    """`others` are more pairs of the same file, which help to align the words.

    With `swapped_pairs`, the placer is also trusted to tell that two intact pairs are around each other's words.
    """
    may_number = any(
        wording.numbers_arguments(side)
        for pair in (*others, *((job.source, job.target) for job in jobs))
        for side in pair
    )
    repairs = [_Repair(_with_percentages(job), protection, may_number) for job in jobs]
    due = [each for each in repairs if each.is_due]
    while due:  # mending one error can bring out what another is; each round leaves fewer
        for each in due:
            each.start()
        waiting = [each.rebuilding for each in due if each.rebuilding]
        rest = [*others, *((each.job.source, each.job.target) for each in repairs if not each.rebuilding)]
        proposals = iter(list(place([each.pair for each in waiting], rest)) if waiting else ())
        due = [each for each in due if each.finish(next(proposals) if each.rebuilding else None) and each.is_due]
    if swapped_pairs and (suspects := [each for each in repairs if each.may_be_swapped]):
        pairs = [(each.job.source, each.target.without_tags()) for each in suspects]
        for each, proposal in zip(suspects, place(pairs, others), strict=True):
            each.unswap(proposal)
    return [each.outcome() for each in repairs]


def _with_percentages(job: Job) -> Job:
    """Or else the Turkish %5 would be removed, as a placeholder that the source lacks."""
    source, target = with_percentages(job.source, job.target), with_percentages(job.target, job.source)
    return replace(job, source=source, target=target, read=lambda text: with_percentages(job.read(text), source))


class _Repair:
    """One segment's. `_accepted` is the best draft so far, and `_attempts` are those of this round, the last first."""

    def __init__(self, job: Job, protection: Protection, may_number: bool) -> None:
        self.job, self._protection, self._may_number = job, protection, may_number
        self._accepted = Draft(job.target.render())
        self.target = job.target
        self._problems = self._check(job.target)
        self._found = errors_in(self._problems)
        self._attempts: list[Draft] = []
        self.rebuilding: Rebuilding | None = None

    @property
    def is_due(self) -> bool:
        has_words = bool(self.job.target.text.strip()) or not self.job.source.text.strip()
        kinds = {each.kind for each in errors_in(self._problems)}
        return bool(kinds) and has_words and "too-large" not in kinds

    @property
    def may_be_swapped(self) -> bool:
        return not errors_in(self._problems) and swapping.may_be_swapped(self.job.source, self.target)

    def start(self) -> None:
        source, read = self.job.source, self.job.read
        copies = partial(wording.changed_copies, protection=self._protection)
        steps: list[Step] = [wording.parted_escapes, wording.icu_heads, wording.icu_selectors]
        steps += (spelling.misspellings, spelling.lost_line_breaks, wording.retyped_arguments, copies)
        respelled = self._after(steps, self._accepted)
        self._attempts, self.rebuilding = [respelled], None
        kinds = {each.kind for each in self._errors(respelled)}
        if kinds - _NOT_OF_TAGS and "broken-icu" not in kinds and not self._has_own_plural(read(respelled.text)):
            draft = self._after([spelling.markdown_as_tags], respelled)
            target = read(draft.text)
            source = read(wording.with_branches_of(source, target)) if source.choices else source
            self.rebuilding = Rebuilding(source, draft, read, self._free(target))

    def _has_own_plural(self, target: Segment) -> bool:
        """Then it is right to have other marks than the source, and must not be given the source's."""
        if self.job.is_plural_form and forms.count_numbers(self.job.source) != forms.count_numbers(target):
            return True
        return forms.differ_in_number(self.job.source, target)

    def finish(self, proposal: Target | None) -> bool:
        """Whether the segment has become better."""
        if self.rebuilding and proposal and not proposal.error:
            rebuilt = self.rebuilding.finish(proposal)
            # Were translate="no" put around translated words, they would be the next thing to be replaced.
            if not wording.changed_copies(self.job.source, self.job.read(rebuilt.text), self._protection):
                self._attempts.insert(0, rebuilt)
        self.rebuilding = None
        steps = [wording.stray_signs, *([wording.numbered_arguments] if self._may_number else [])]
        for attempt in self._attempts:
            draft = self._after(steps, attempt)
            draft = draft.edited(spacing.inner_spaces(self.job.source, self.job.read(draft.text), draft))
            if _is_better(self._errors(draft), errors_in(self._problems)):
                self._accept(draft)
                return True
        return False

    def unswap(self, proposal: Target) -> None:
        swaps = list(swapping.swaps(self.job.source, self.target, proposal))
        draft = self._accepted.edited(edit for _, edits in swaps for edit in edits)
        if swaps and not self._errors(draft):
            self._found += (problem for problem, _ in swaps)
            self._accept(draft)

    def outcome(self) -> Outcome:
        result = self._accepted.result(self.target)
        mended = tuple(each for each in self._found if each not in self._problems)
        problems = (*self._problems, *_guesses(result, mended))
        return Outcome(replace(result, problems=problems, source=self.job.source.render()), mended)

    def _accept(self, draft: Draft) -> None:
        self._accepted, self.target = draft, self.job.read(draft.text)
        self._problems = self._check(self.target)

    def _after(self, steps: Iterable[Step], draft: Draft) -> Draft:
        """Each step is taken only while there is an error."""
        for step in steps:
            edits = step(self.job.source, self.job.read(draft.text))
            if edits and self._errors(draft):
                draft = draft.edited(edits)
        return draft

    def _errors(self, draft: Draft) -> list[Problem]:
        return errors_in(self._check(self.job.read(draft.text)))

    def _check(self, target: Segment) -> list[Problem]:
        if free := self._free(target):
            target = only_tags(target, lambda index: index not in free).segment
        return check(self.job.source, target, self._protection, is_plural_form=self.job.is_plural_form)

    def _free(self, target: Segment) -> set[int]:
        found = {index for index, tag in enumerate(target.tags) if tag.markup in self.job.free}
        return found | {partner for index in found if (partner := target.tags[index].partner) is not None}


def _is_better(after: Sequence[Problem], before: Sequence[Problem]) -> bool:
    """Fewer errors, and none of a new kind."""
    return len(after) < len(before) and {each.kind for each in after} <= {each.kind for each in before}


def _guesses(result: Result, mended: Sequence[Problem]) -> list[Problem]:
    """Several renamed placeholders or selectors are told apart by little more than their order."""
    doubted = {each.tag for each in result.tags if each.confidence <= DOUBTFUL and each.offset is not None}
    kinds = {each.kind for each in mended}
    if len(doubted) < 2 or not kinds & {"changed-placeholder", "broken-icu"}:
        return []
    what = "placeholders" if "changed-placeholder" in kinds else "selectors"
    return [problem("guessed", f"several {what} were restored by their order; see that they have not traded places")]
