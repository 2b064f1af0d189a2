"""Mending the markup of anyone's translation, with as few changes as will do.

What is misspelled is respelled where it stands. If errors are left, a placer proposes a place for each of the source's
tags; that decides which of the target's tags stay, and where those go that it lacks. `check` has the last word.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from mtrain_markup.markup.checking import check, forms
from mtrain_markup.markup.checking.kinds import errors_in, problem
from mtrain_markup.markup.checking.quantities import with_percentages
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.spacing.changes import out_of_pairs
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.repair import misspellings, text_markup
from mtrain_markup.placement.repair.additions import Additions
from mtrain_markup.placement.repair.reassembly import Reassembly
from mtrain_markup.placement.repair.revision import DOUBTFUL, Correction, Read, Revision
from mtrain_markup.placement.repair.swapped_pairs import may_be_swapped, swaps

Place = Callable[[Sequence[Pair], Sequence[Pair]], Iterable[Target]]  # the pairs to tag, and others to align on
Step = Callable[[Segment, Segment], list[Correction]]

_SPACED_STOP = re.compile(" [.,]")
_NOT_OF_TAGS = frozenset({"swapped-arguments", "reordered", "changed-copy", "broken-icu", "too-large"})


@dataclass(frozen=True)
class RepairJob:
    """A source and its damaged target.

    `read` reads a tagged text as these two were read. `free` is markup of the file's own, which stays.
    """

    source: Segment
    target: Segment
    read: Read
    free: Collection[str] = ()
    is_plural_form: bool = False


class RepairOutcome(NamedTuple):
    """The checked target, and the problems that it had and has no more.

    `itemized` is the same target with its repaired placeholders among its tags, as a report lists them.
    """

    target: Target
    itemized: Target
    mended: tuple[Problem, ...]


def repair_all(
    jobs: Sequence[RepairJob],
    place: Place,
    protection: Protection,
    others: Sequence[Pair] = (),
    *,
    swapped_pairs: bool = False,
) -> list[RepairOutcome]:
    """Repair each job's target. `others` are more pairs of the same file, which help to align the words.

    With `swapped_pairs`, the placer is also trusted to tell that two intact pairs are around each other's words.
    """
    may_number = any(
        text_markup.numbers_arguments(side)
        for pair in (*others, *((job.source, job.target) for job in jobs))
        for side in pair
    )
    repairs = [_Repair(_with_percentages(job), protection, may_number) for job in jobs]
    due = [each for each in repairs if each.is_due]
    while due:  # mending one error can bring out what another is; each round leaves fewer
        for each in due:
            each.start()
        waiting = [each.reassembly for each in due if each.reassembly]
        rest = [*others, *((each.job.source, each.job.target) for each in repairs if not each.reassembly)]
        proposals = iter(list(place([each.pair for each in waiting], rest)) if waiting else ())
        due = [each for each in due if each.finish(next(proposals) if each.reassembly else None) and each.is_due]
    if swapped_pairs and (suspects := [each for each in repairs if each.may_be_swapped]):
        pairs = [(each.job.source, each.target.without_tags()) for each in suspects]
        for each, proposal in zip(suspects, place(pairs, others), strict=True):
            each.unswap(proposal)
    return [each.outcome() for each in repairs]


def _with_percentages(job: RepairJob) -> RepairJob:
    """The job with percentages read as such, so that the Turkish %5 is not removed as a surplus placeholder."""
    source, target = with_percentages(job.source, job.target), with_percentages(job.target, job.source)
    return replace(job, source=source, target=target, read=lambda text: with_percentages(job.read(text), source))


class _Repair:
    """The repair of one segment. `_accepted` is the best revision so far, and `_respelled` is this round's first."""

    def __init__(self, job: RepairJob, protection: Protection, may_number: bool) -> None:
        self.job, self._protection, self._may_number = job, protection, may_number
        self._additions = Additions(job.source, job.target)
        self._untouchable = {*job.free, *self._additions.markups}
        self._errors_by_text: dict[str, list[Problem]] = {}
        self._accepted = self._respelled = Revision.of(job.target, job.read)
        self._found = list(self._errors(self._accepted))
        self.reassembly: Reassembly | None = None

    @property
    def target(self) -> Segment:
        return self._accepted.segment

    @property
    def is_due(self) -> bool:
        has_words = bool(self.job.target.text.strip()) or not self.job.source.text.strip()
        kinds = {each.kind for each in self._errors(self._accepted)}
        return bool(kinds) and has_words and "too-large" not in kinds

    @property
    def may_be_swapped(self) -> bool:
        return not self._errors(self._accepted) and may_be_swapped(self.job.source, self.target)

    def start(self) -> None:
        source = self.job.source
        copies = partial(text_markup.changed_copies, protection=self._protection)
        steps: list[Step] = [text_markup.parted_escapes, text_markup.icu_heads, text_markup.icu_selectors]
        steps += (misspellings.respellings, misspellings.lost_line_breaks, text_markup.retyped_arguments, copies)
        self._respelled, self.reassembly = self._after(steps, self._accepted), None
        kinds = {each.kind for each in self._errors(self._respelled)}
        if kinds - _NOT_OF_TAGS and "broken-icu" not in kinds and not self._has_own_plural(self._respelled.segment):
            revision = self._after([misspellings.markdown_as_tags], self._respelled)
            source = self.job.read(text_markup.with_branches_of(source, revision.segment)) if source.choices else source
            self.reassembly = Reassembly(source, revision, _indices_of(self._untouchable, revision.segment))

    def _has_own_plural(self, target: Segment) -> bool:
        """Whether the target is right to have other marks than the source, as a plural form without its number is."""
        if self.job.is_plural_form and forms.count_numbers(self.job.source) != forms.count_numbers(target):
            return True
        return forms.differ_in_number(self.job.source, target)

    def finish(self, proposal: Target | None) -> bool:
        """Accept the best attempt of this round, and tell whether the segment has become better."""
        attempts = [self._respelled]
        if self.reassembly and proposal and not proposal.error:
            rebuilt = self.reassembly.finish(proposal)
            # Were translate="no" put around translated words, they would be the next thing to be replaced.
            if not text_markup.changed_copies(self.job.source, rebuilt.segment, self._protection):
                attempts.insert(0, rebuilt)
        self.reassembly = None
        steps = [text_markup.stray_characters, *([text_markup.numbered_arguments] if self._may_number else [])]
        for attempt in attempts:
            revision = _without_padding(self.job.source, self._after(steps, attempt))
            if _is_better(self._errors(revision), self._errors(self._accepted)) and self._additions.survive_in(
                revision.text
            ):
                self._accepted = revision
                return True
        return False

    def unswap(self, proposal: Target) -> None:
        found = list(swaps(self.job.source, self.target, proposal))
        revision = self._accepted.edited(edit for _, edits in found for edit in edits)
        if found and not self._errors(revision):
            self._found += (problem for problem, _ in found)
            self._accepted = revision

    def outcome(self) -> RepairOutcome:
        left, itemized = self._check(self.target, self.job.free), self._accepted.itemized()
        mended = tuple(each for each in self._found if each not in (*left, *self._errors(self._accepted)))
        problems = (*left, *_guesses(itemized, mended))
        target = self._accepted.target(self.job.source)
        return RepairOutcome(target.with_problems(problems), itemized.with_problems(problems), mended)

    def _after(self, steps: Iterable[Step], revision: Revision) -> Revision:
        """The revision after these steps, each of which is taken only while there is an error."""
        for step in steps:
            edits = step(self.job.source, revision.segment)
            if edits and self._errors(revision):
                revision = revision.edited(edits)
        return revision

    def _errors(self, revision: Revision) -> list[Problem]:
        """The errors that a repair could mend."""
        if revision.text not in self._errors_by_text:
            self._errors_by_text[revision.text] = errors_in(self._check(revision.segment, self._untouchable))
        return self._errors_by_text[revision.text]

    def _check(self, target: Segment, ignored: Collection[str]) -> list[Problem]:
        if indices := _indices_of(ignored, target):
            target = only_tags(target, lambda index: index not in indices).segment
        return check(self.job.source, target, self._protection, is_plural_form=self.job.is_plural_form)


def _indices_of(markups: Collection[str], target: Segment) -> set[int]:
    """The target's tags that are spelled so, and their partners."""
    found = {index for index, tag in enumerate(target.tags) if tag.markup in markups}
    return found | {partner for index in found if (partner := target.tags[index].partner) is not None}


def _without_padding(source: Segment, revision: Revision) -> Revision:
    """An engine that writes `< b >` also pads it. So a repaired pair has no space inside that its source lacks."""
    target = revision.segment
    padded = {tag.markup for tag in source.tags if source.text[tag.offset - (tag.kind == "close") :][:1] in (" ", "")}
    halves = [
        index
        for index, tag in enumerate(target.tags)
        if tag.partner is not None
        and tag.markup not in padded
        and revision.confidence(*revision.layout.of_tag(index)) is not None
        and target.text[slice(*sorted((tag.offset, target.tags[tag.partner].offset)))].strip()
    ]
    return revision.respaced(out_of_pairs(target, halves, closes_up_stops=not _SPACED_STOP.search(source.text)))


def _is_better(after: Sequence[Problem], before: Sequence[Problem]) -> bool:
    """Whether there are fewer errors, and none of a new kind."""
    return len(after) < len(before) and {each.kind for each in after} <= {each.kind for each in before}


def _guesses(target: Target, mended: Sequence[Problem]) -> list[Problem]:
    """A warning if several renamed placeholders or selectors were told apart by little more than their order."""
    doubted = {each.tag for each in target.tags if each.confidence <= DOUBTFUL and each.offset is not None}
    kinds = {each.kind for each in mended}
    if len(doubted) < 2 or not kinds & {"changed-placeholder", "broken-icu"}:
        return []
    what = "placeholders" if "changed-placeholder" in kinds else "selectors"
    return [problem("guessed", f"several {what} were restored by their order; see that they have not traded places")]
