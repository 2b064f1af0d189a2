"""Mending the markup of anyone's translation, with as few changes as will do.

What is misspelled is respelled where it stands. If errors are left, a placer proposes a place for each of the source's
tags; that decides which of the target's tags stay, and where those go that it lacks. `check` has the last word.
A person's translation is changed only if every error is mended, and by no guess.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from mtrain_markup.markup.checking import check, forms
from mtrain_markup.markup.checking.consumer import ANY_CONSUMER, Consumer
from mtrain_markup.markup.checking.kinds import errors_in, problem
from mtrain_markup.markup.checking.quantities import with_percentages, with_percentages_of_pair
from mtrain_markup.markup.checking.spellings import added_for_script
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.spacing.changes import out_of_pairs
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.repair import brackets, certainty, misspellings, placeholders, text_markup
from mtrain_markup.placement.repair.additions import Additions
from mtrain_markup.placement.repair.reassembly import Reassembly
from mtrain_markup.placement.repair.revision import Correction, Read, Revision
from mtrain_markup.placement.repair.roles import restored_roles
from mtrain_markup.placement.repair.swapped_pairs import may_be_swapped, swaps

Place = Callable[[Sequence[Pair], Sequence[Pair]], Iterable[Target]]  # the pairs to tag, and others to align on
Step = Callable[[Segment, Segment], list[Correction]]

_SPACED_STOP = re.compile(" [.,]")
_NOT_OF_TAGS = frozenset(
    {"swapped-arguments", "reordered", "changed-copy", "broken-icu", "broken-date", "refused", "too-large"}
)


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
    consumer: Consumer = ANY_CONSUMER
    caution: "Caution | None" = None


@dataclass(frozen=True)
class Caution:
    """What a repair of a person's work must know of its file. Without this, the best guess is taken.

    In a program's catalog, a tag that the source lacks is the translator's choice, or is left from an older source.
    `placeholders` are those of all the file's sources. A stale translation may be another source's.
    """

    is_tagging_job: bool = False
    is_catalog: bool = False
    placeholders: Collection[str] = ()
    needs_landmarks: bool = False  # as where the words are aligned on nothing but a catalog's few short texts
    is_stale: bool = False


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
    source, target = with_percentages_of_pair(job.source, job.target)
    return replace(job, source=source, target=target, read=lambda text: with_percentages(job.read(text), source))


class _Repair:
    """The repair of one segment. `_accepted` is the best revision so far, and `_respelled` is this round's first."""

    def __init__(self, job: RepairJob, protection: Protection, may_number: bool) -> None:
        self.job, self._protection, self._may_number = job, protection, may_number
        self._additions = Additions(job.source, job.target)
        for_script = (job.target.tags[index] for index in added_for_script(job.source, job.target))
        self._untouchable = {
            *job.free,
            *self._additions.markups,
            *(tag.markup for tag in for_script if tag.kind != "close"),
        }
        self._errors_by_text: dict[str, list[Problem]] = {}
        self._original = self._accepted = self._respelled = Revision.of(job.target, job.read)
        self._doubt: str | None = None  # why a repair was not made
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
        source, caution = self.job.source, self.job.caution
        respellings: list[Step] = [text_markup.parted_escapes, text_markup.icu_heads, text_markup.icu_selectors]
        respellings += (restored_roles, self._remedies, placeholders.turned_around, brackets.end_tags)
        respellings += (brackets.around_names, misspellings.respellings)
        self._respelled, self.reassembly = self._after(respellings, self._accepted), None
        if caution and self._errors(self._respelled) and not self._is_stripped:
            self._doubt = (
                "it is fuzzy, so its words may be those of another source"
                if caution.is_stale
                else certainty.outdated_words(source, self._respelled.segment)
            )
            if self._doubt:
                return
        foreign = caution.placeholders if caution else ()
        names = partial(placeholders.restored_names, foreign=foreign)
        copies = partial(text_markup.changed_copies, protection=self._protection)
        retyped = partial(
            text_markup.retyped_arguments,
            may_guess=not caution,
            foreign=foreign if caution and caution.is_catalog else (),
        )
        steps: list[Step] = [misspellings.lost_line_breaks, retyped, names, placeholders.filled_gap, copies]
        self._respelled = self._after(steps, self._respelled)
        kinds = {each.kind for each in self._errors(self._respelled)}
        if not kinds - _NOT_OF_TAGS or "broken-icu" in kinds or self._has_own_plural(self._respelled.segment):
            return
        if caution and (doubt := certainty.unknown_placeholders(source, self._respelled.segment)):
            self._doubt = doubt
        elif not caution or source.tags or self._respelled.segment.tags:
            revision = self._after([misspellings.markdown_as_tags], self._respelled)
            source = self.job.read(text_markup.with_branches_of(source, revision.segment)) if source.choices else source
            self.reassembly = Reassembly(source, revision, _indices_of(self._untouchable, revision.segment))

    def _remedies(self, source: Segment, target: Segment) -> list[Correction]:
        return [Correction(*edit) for edit in self.job.consumer.remedies(source, target)]

    @property
    def _is_stripped(self) -> bool:
        """Whether it is part of a tagging job, in which a doubtful place is better than none."""
        return bool(
            self.job.caution and self.job.caution.is_tagging_job and self.job.source.tags and not self.job.target.tags
        )

    def _has_own_plural(self, target: Segment) -> bool:
        """Whether the target is right to have other marks than the source, as a plural form without its number is."""
        if self.job.is_plural_form and forms.count_numbers(self.job.source) != forms.count_numbers(target):
            return True
        return forms.differ_in_number(self.job.source, target)

    def finish(self, proposal: Target | None) -> bool:
        """Accept the best attempt of this round, and tell whether the segment has become better."""
        attempts = [self._respelled]
        if self.reassembly and proposal and not proposal.error:
            needs_landmarks = bool(self.job.caution and self.job.caution.needs_landmarks) and not self._is_stripped
            rebuilt = self.reassembly.finish(proposal, needs_landmarks=needs_landmarks)
            # Were translate="no" put around translated words, they would be the next thing to be replaced.
            if not text_markup.changed_copies(self.job.source, rebuilt.segment, self._protection) and self._is_known(
                rebuilt
            ):
                attempts.insert(0, rebuilt)
        self.reassembly = None
        escapes = partial(text_markup.stray_characters, parses_xml=self.job.consumer.parses_xml(self.job.source))
        steps: list[Step] = [escapes, text_markup.edge_line_breaks, placeholders.numbered_in_order]
        steps += [text_markup.numbered_arguments] if self._may_number else []
        steps = [] if self._doubt else steps
        for attempt in attempts:
            revision = _without_padding(self.job.source, self._after(steps, attempt))
            if _is_better(self._errors(revision), self._errors(self._accepted)) and self._additions.survive_in(
                revision.text
            ):
                self._accepted = revision
                return True
        return False

    def _is_known(self, rebuilt: Revision) -> bool:
        if (caution := self.job.caution) and not self._is_stripped:
            before = self._respelled.segment
            self._doubt = certainty.doubtful_tags(self.job.source, before, rebuilt, keeps_added_tags=caution.is_catalog)
        return not self._doubt

    def unswap(self, proposal: Target) -> None:
        found = list(swaps(self.job.source, self.target, proposal))
        revision = self._accepted.edited(edit for _, edits in found for edit in edits)
        if found and not self._errors(revision):
            self._found += (problem for problem, _ in found)
            self._accepted = revision

    def outcome(self) -> RepairOutcome:
        if self.job.caution and self._accepted is not self._original and not self._is_whole():
            self._accepted = self._original
        left, itemized = self._check(self.target, self.job.free), self._accepted.itemized()
        mended = tuple(each for each in self._found if each not in (*left, *self._errors(self._accepted)))
        is_left = self._doubt and self._accepted is self._original
        problems = (*left, *([problem("guessed", f"repair left it: {self._doubt}")] if is_left else ()))
        target = self._accepted.target(self.job.source)
        return RepairOutcome(target.with_problems(problems), itemized.with_problems(problems), mended)

    def _is_whole(self) -> bool:
        """Whether the repair has left no error and no flaw. Outside a catalog, a translator's own link may remain."""
        assert self.job.caution
        if self._errors(self._accepted) or (
            self.job.caution.is_catalog and errors_in(self._check(self.target, self.job.free))
        ):
            return False
        if self._is_stripped:
            return True
        before, after = (self._check(each.segment, self.job.free) for each in (self._original, self._accepted))
        source, is_catalog = self.job.source, self.job.caution.is_catalog
        self._doubt = certainty.flaw_of(source, self._accepted, before, after, is_catalog=is_catalog)
        return not self._doubt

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
        return check(
            self.job.source,
            target,
            self._protection,
            is_plural_form=self.job.is_plural_form,
            consumer=self.job.consumer,
        )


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
