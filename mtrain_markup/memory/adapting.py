"""Fitting an approved translation to a source that differs from its own in tags, placeholders or numbers.

A tag or a placeholder that has the same place in both sources takes its predecessor's place in the translation.
Only the other tags are left to placement. `check` has the last word.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from mtrain_markup.markup.checking import check
from mtrain_markup.markup.checking.elements import CodeKey, key_of
from mtrain_markup.markup.checking.forms import count_numbers
from mtrain_markup.markup.checking.kinds import errors_in, problem, short
from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.dividing import value_tags
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import XML, Segment, attributes
from mtrain_markup.markup.spacing.changes import at_edges
from mtrain_markup.markup.syntaxes import argument_of, marks_access_key
from mtrain_markup.markup.syntaxes.xml import is_range_half
from mtrain_markup.markup.target import Target
from mtrain_markup.memory.numbers import UnfitError, renumbered
from mtrain_markup.memory.outline import Outline, Slot
from mtrain_markup.memory.spaces_and_escapes import removal, with_escapes_of, with_spaced_points
from mtrain_markup.placement.repair import Place, RepairJob, repair_all
from mtrain_markup.placement.repair.revision import Correction, Read, Revision, TaggedOffsets

EXACT, ADAPTED = 100, 99  # per cent


def successors(old: Outline, new: Outline) -> dict[int, int]:
    """For each of the old source's tags, the new source's that has the same place, if there is one."""
    found: dict[int, int] = {}
    for by_markup in (True, False):
        free: defaultdict[Hashable, list[int]] = defaultdict(list)
        taken = set(found.values())
        for index, place in _places(new, by_markup):
            if index not in taken:
                free[place].append(index)
        for index, place in _places(old, by_markup):
            if index not in found and free[place]:
                found[index] = successor = free[place].pop(0)
                partners = old.segment.tags[index].partner, new.segment.tags[successor].partner
                if partners[0] is not None and partners[1] is not None:
                    found[partners[0]] = partners[1]
    return found


def _places(outline: Outline, by_markup: bool) -> Iterator[tuple[int, Hashable]]:
    """Of each point, and each pair by its opening tag. An access key is the translator's to choose, so it has none."""
    for index, place in outline.places.items():
        tag = outline.segment.tags[index]
        if marks_access_key(tag):
            yield index, tag.syntax
        elif tag.partner is None or tag.kind == "open":
            end = None if tag.partner is None else outline.places.get(tag.partner)
            yield index, (place, end, tag.kind, tag.markup if by_markup else "")


def is_alike(old: Outline, new: Outline) -> bool:
    """Whether they differ at most in how their tags are spelled, as when a file numbers its codes anew."""
    slots = zip(old.slots, new.slots, strict=True)
    if any(ours.written != theirs.written and None in (ours.tag, theirs.tag) for ours, theirs in slots):
        return False
    return len(successors(old, new)) == len(old.places) == len(new.places)


def _differ_only_in_codes(old: Outline, new: Outline) -> bool:
    """Of two that are alike. One tool's <bpt> is another's <g> or <b>, but a <b> that has become an <i> is a change."""
    twins = [(ours.tag, theirs.tag) for ours, theirs in zip(old.slots, new.slots, strict=True)]
    for ours, theirs in (*twins, *successors(old, new).items()):
        if ours is not None and theirs is not None:
            tags = old.segment.tags[ours], new.segment.tags[theirs]
            is_code = any(isinstance(key_of(tag.markup), CodeKey) for tag in tags if tag.syntax == XML)
            is_end = tags[0].kind == "close" and tags[0].partner is not None
            if not (is_code or is_end or decode(tags[0].markup) == decode(tags[1].markup)):
                return False
    return True


@dataclass(frozen=True)
class Adapter:
    """`read` reads a tagged text as the segments were read. With `is_xml`, a bare & or < may not stand in it."""

    languages: tuple[str, str]
    protection: Protection
    read: Read
    place: Place
    is_xml: bool

    def adapted(self, old: Outline, target: Segment, new: Outline, *, is_approved_form: bool = False) -> Target:
        """The old source's translation as one of the new source. Raises UnfitError rather than guess."""
        revision, problems = self._intact(old.segment, target, is_approved_form)
        is_exact = not problems
        is_same = old is new
        if not is_same:
            edits, doubts = self._exchanges(old, revision.segment, new)
            revision = revision.edited(edits)
            revision = revision.respaced(at_edges(revision.segment, old.segment, new.segment))
            problems += doubts
            is_exact &= is_alike(old, new) and _differ_only_in_codes(old, new)
        if self.is_xml or not is_same:
            revision = with_escapes_of(revision, old.segment, new.segment, is_xml=self.is_xml)
        found = revision.target(new.segment) if is_same else self._completed(new.segment, revision)
        if not is_same:
            found = with_spaced_points(found, new.segment, new.places.keys() - successors(old, new).values())
        score = EXACT if is_exact else ADAPTED
        return replace(
            found, problems=tuple(problems), is_approved_form=is_approved_form, made_by="memory", score=score
        )

    def _intact(self, source: Segment, target: Segment, is_plural_form: bool) -> tuple[Revision, list[Problem]]:
        if not errors_in(check(source, target, self.protection, is_plural_form=is_plural_form)):
            return Revision.of(target, self.read), []
        if count_numbers(source) != count_numbers(target):
            raise UnfitError("it may be a plural form, which is right without its number")
        ((repaired, _, mended),) = repair_all([RepairJob(source, target, self.read)], self.place, self.protection)
        if errors_in(repaired.problems):
            raise UnfitError("its markup is beyond repair")
        message = f"the memory's translation was repaired: {'; '.join(each.message for each in mended)}"
        return Revision.of(repaired.segment, self.read), [problem("adapted", message)]

    def _exchanges(self, old: Outline, target: Segment, new: Outline) -> tuple[list[Correction], list[Problem]]:
        layout, slots = TaggedOffsets(target), list(zip(old.slots, new.slots, strict=True))
        numbers = renumbered(old.segment, target, new.segment, self.languages)
        edits = [Correction(*layout.of_text(start, end), text) for start, end, text in numbers]

        following = successors(old, new)
        problems = [*_changed_values(old, new), *_lone_values(old, new, following)]
        spellings = {
            index: new.segment.tags[following[index]].markup if index in following else "" for index in old.places
        }
        counterparts = compare(marks_of(old.segment), marks_of(target)).counterparts
        self._tell_twins_apart(old.segment, target, counterparts, spellings)
        gone = []
        for ours, theirs in counterparts.items():
            if ours.index in spellings and ours.index is not None and (extent := layout.of_mark(theirs)):
                spelling = spellings[ours.index]
                if not spelling:
                    gone.append(theirs)
                # The translator's own spelling may have a translated address or title.
                elif spelling != ours.written or is_range_half(old.segment.tags[ours.index]):
                    edits.append(Correction(*extent, spelling))
                    if _is_localized(ours, theirs):
                        message = f"the translator's own {short(theirs.written)} has become {short(spelling)}; check it"
                        problems.append(problem("adapted", message))
        edits += removal(target, gone)
        edits += _access_key(old.segment, target, spellings)
        values = [(ours, theirs) for ours, theirs in slots if ours.kind == "value"]
        return [*dict.fromkeys(edits), *_new_values(values, counterparts, target)], problems

    def _tell_twins_apart(
        self, source: Segment, target: Segment, counterparts: dict[Mark, Mark], spellings: dict[int, str]
    ) -> None:
        """Two <b> that get different successors may have traded places in the translation. Placement can tell."""
        twins: defaultdict[str, list[Mark]] = defaultdict(list)
        for ours, theirs in counterparts.items():
            if ours.index in spellings and ours.kind == "open" and ours.partner and theirs.partner:
                twins[ours.written].append(ours)
        groups = [group for group in twins.values() if len({spellings[mark.index or 0] for mark in group}) > 1]
        if not groups:
            return
        (proposal,) = self.place([(source, target.without_tags())], ())
        offsets = {placed.source_index: placed.offset or 0 for placed in proposal.tags}
        for group in groups:
            in_order = sorted((counterparts[mark] for mark in group), key=lambda mark: mark.index or 0)
            as_placed = sorted(group, key=lambda mark: (offsets.get(mark.index, 0), mark.index))
            for ours, theirs in zip(as_placed, in_order, strict=True):
                assert ours.partner and theirs.partner
                counterparts[ours], counterparts[ours.partner] = theirs, theirs.partner

    def _completed(self, source: Segment, revision: Revision) -> Target:
        """The revision with the tags that had no predecessor."""
        if source.tags and not revision.segment.tags:
            (target,) = self.place([(source, revision.segment)], ())
            errors = errors_in(check(source, self.read(target.render()), self.protection))
        elif errors := errors_in(check(source, revision.segment, self.protection)):
            if {each.kind for each in errors} != {"missing"}:
                raise UnfitError("it lacks more than tags")
            ((target, _, _),) = repair_all(
                [RepairJob(source, revision.segment, self.read)], self.place, self.protection
            )
            errors = errors_in(target.problems)
        else:
            return revision.target(source)
        if errors:
            raise UnfitError("its markup is not the new source's")
        return replace(target, dropped=())


def _is_localized(ours: Mark, theirs: Mark) -> bool:
    """Whether the translator gave a tag an address, a title or an alternative text of their own."""
    if ours.is_xml:
        return not isinstance(ours.key, CodeKey) and attributes(ours.written) != attributes(theirs.written)
    return ours.written.startswith("](") and ours.written != theirs.written


def _changed_values(old: Outline, new: Outline) -> Iterator[Problem]:
    """A number or a placeholder may mean something else than the one that the translation was approved with."""
    changes = dict.fromkeys(
        f"{short(ours.written)} for {short(theirs.written)}"
        for ours, theirs in zip(old.slots, new.slots, strict=True)
        if ours.kind != "break" and ours.written != theirs.written and None in (ours.tag, theirs.tag)
    )
    if changes:
        yield problem("adapted", f"the approved source had {', '.join(changes)}; check that its translation still fits")


def _lone_values(old: Outline, new: Outline, following: dict[int, int]) -> Iterator[Problem]:
    for outline, paired, verb in ((old, set(following), "had"), (new, set(following.values()), "lacked")):
        for index in value_tags(outline.segment):
            if index in outline.places and index not in paired:
                markup = short(outline.segment.tags[index].markup)
                yield problem("adapted", f"the match {verb} {markup}, which may stand for a word; check the wording")


def _access_key(source: Segment, target: Segment, spellings: dict[int, str]) -> Iterator[Correction]:
    keys = [index for index, tag in enumerate(source.tags) if marks_access_key(tag)]
    spelling = spellings.get(keys[0], "") if keys else ""
    for index, tag in enumerate(target.tags):
        if marks_access_key(tag):
            if not spelling and target.text[tag.offset - 1 : tag.offset] == "(":
                raise UnfitError("its access key is a letter of its own, as in ファイル(&F)")
            yield Correction(*TaggedOffsets(target).of_tag(index), spelling)


def _new_values(values: list[tuple[Slot, Slot]], counterparts: dict[Mark, Mark], target: Segment) -> list[Correction]:
    """`values` are the old source's placeholders, and the tags that stand for words, each beside the new source's."""
    if all(old.written == new.written for old, new in values):
        return []
    by_start = {mark.span.start: mark for mark in counterparts if mark.span}
    by_index = {mark.index: mark for mark in counterparts if mark.index is not None}
    successor: dict[str, str] = {}
    edits, layout = [], TaggedOffsets(target)
    for old, new in values:
        ours = by_start.get(old.start) if old.tag is None else by_index.get(old.tag)
        extent = layout.of_mark(counterparts[ours]) if ours else None
        if not extent:
            raise UnfitError("it lacks a placeholder")
        if successor.setdefault(old.written, new.written) != new.written and not _goes_by_turn(old.written):
            raise UnfitError("it cannot be told which of two equal placeholders is which")
        edits.append(Correction(*extent, new.written))
    exchanged = {mark.span for mark in counterparts.values()}
    for span in target.spans:  # a translation may use a named one more often
        if span not in exchanged and target.written(span) in successor:
            edits.append(Correction(*layout.of_text(span.start, span.end), successor[target.written(span)]))
    in_turn = [edit for edit in edits if _goes_by_turn(edit.text)]
    if in_turn != sorted(in_turn):
        raise UnfitError("it reorders arguments that now have no numbers")
    return edits


def _goes_by_turn(placeholder: str) -> bool:
    found = argument_of(decode(placeholder))
    return found is not None and found.name is None
