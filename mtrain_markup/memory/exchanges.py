"""What must be replaced in an approved translation to give it a new source's numbers, placeholders and tags."""

from collections import defaultdict
from collections.abc import Iterator

from mtrain_markup.markup.checking.elements import CodeKey
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.dividing import value_tags
from mtrain_markup.markup.editing import Stretch, of_tag, of_text
from mtrain_markup.markup.replacements import Replacement
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment, attributes
from mtrain_markup.markup.spacing.changes import after_removal
from mtrain_markup.markup.syntaxes import marks_access_key
from mtrain_markup.markup.syntaxes.xml import is_range_half
from mtrain_markup.memory.numbers import UnfitError, renumbered
from mtrain_markup.memory.outline import Outline, OutlineSlot
from mtrain_markup.memory.spaces_and_escapes import as_replacement
from mtrain_markup.memory.successors import successors
from mtrain_markup.placement.repair import Place
from mtrain_markup.placement.repair.revision import stretch_of


class Exchange:
    """The way from the `old` source's translation to one of the `new` source. Its methods may raise UnfitError."""

    def __init__(self, old: Outline, target: Segment, new: Outline, place: Place) -> None:
        self._old, self._target, self._new = old, target, new
        self._successors = successors(old, new)
        self._counterparts = compare(marks_of(old.segment), marks_of(target)).counterparts
        self._tell_twins_apart(place)

    @property
    def new_tags(self) -> set[int]:
        """The indices of the new source's tags that have no predecessor, and are left to placement."""
        return self._new.places.keys() - self._successors.values()

    def replacements(self, languages: tuple[str, str]) -> list[Replacement]:
        numbers = renumbered(self._old.segment, self._target, self._new.segment, languages)
        found = [Replacement(of_text(self._target, start, end), number) for start, end, number in numbers]
        return list(dict.fromkeys([*found, *self._of_tags(), *self._of_access_key(), *self._of_values()]))

    def doubts(self) -> list[Problem]:
        """What a reviewer should look at."""
        messages = (*self._changed_values(), *self._lone_values(), *self._lost_localizations())
        return [problem("adapted", message) for message in messages]

    def _spelling(self, index: int) -> str:
        """The markup of an old tag's successor, which is empty if there is none."""
        return self._new.segment.tags[self._successors[index]].markup if index in self._successors else ""

    def _tags(self) -> Iterator[tuple[int, Mark, Mark]]:
        """Each of the old source's tags that is no slot: its index, its mark, and its mark in the translation."""
        for ours, theirs in self._counterparts.items():
            if ours.index is not None and ours.index in self._old.places:
                yield ours.index, ours, theirs

    def _by_new_tag(self, stretch: Stretch, index: int) -> Replacement:
        return Replacement(stretch, tag=self._new.segment.tags[index], origin=index)

    def _tell_twins_apart(self, place: Place) -> None:
        """Two <b> that get different successors may have traded places in the translation. Placement can tell."""
        counterparts, twins = self._counterparts, defaultdict[str, list[Mark]](list)
        for _, ours, theirs in self._tags():
            if ours.kind == "open" and ours.partner and theirs.partner:
                twins[ours.written].append(ours)
        groups = [group for group in twins.values() if len({self._spelling(mark.index or 0) for mark in group}) > 1]
        if not groups:
            return
        (proposal,) = place([(self._old.segment, self._target.without_tags())], ())
        offsets = {placed.source_index: placed.offset or 0 for placed in proposal.tags}
        for group in groups:
            in_order = sorted((counterparts[mark] for mark in group), key=lambda mark: mark.index or 0)
            as_placed = sorted(group, key=lambda mark: (offsets.get(mark.index, 0), mark.index))
            for ours, theirs in zip(as_placed, in_order, strict=True):
                assert ours.partner and theirs.partner
                counterparts[ours], counterparts[ours.partner] = theirs, theirs.partner

    def _of_tags(self) -> Iterator[Replacement]:
        """A tag that the source still spells alike keeps the translator's spelling, with its address and its title."""
        gone = []
        for index, ours, theirs in self._tags():
            if not (stretch := stretch_of(self._target, theirs)):
                continue
            if index not in self._successors:
                yield Replacement(stretch)
                gone += [] if theirs.index is None else [self._target.tags[theirs.index]]
            elif self._spelling(index) != ours.written or is_range_half(self._old.segment.tags[index]):
                yield self._by_new_tag(stretch, self._successors[index])
        yield from map(as_replacement, after_removal(self._target, gone))

    def _of_access_key(self) -> Iterator[Replacement]:
        own = next((index for index, tag in enumerate(self._old.segment.tags) if marks_access_key(tag)), None)
        for index, tag in enumerate(self._target.tags):
            if not marks_access_key(tag):
                continue
            if own is not None and own in self._successors:
                yield self._by_new_tag(of_tag(self._target, index), self._successors[own])
            elif self._target.text[tag.offset - 1 : tag.offset] == "(":
                raise UnfitError("its access key is a letter of its own, as in ファイル(&F)")
            else:
                yield Replacement(of_tag(self._target, index))

    def _of_values(self) -> list[Replacement]:
        """Values are the placeholders, and the tags that stand for words."""
        slots = zip(self._old.slots, self._new.slots, strict=True)
        values = [(old, new) for old, new in slots if old.kind == "value"]
        if all(old.written == new.written for old, new in values):
            return []
        target, counterparts = self._target, self._counterparts
        by_start = {mark.span.start: mark for mark in counterparts if mark.span}
        by_index = {mark.index: mark for mark in counterparts if mark.index is not None}
        by_spelling, found = dict[str, OutlineSlot](), list[tuple[Stretch, OutlineSlot]]()
        for old, new in values:
            ours = by_start.get(old.start) if old.tag is None else by_index.get(old.tag)
            if not (stretch := ours and stretch_of(target, counterparts[ours])):
                raise UnfitError("it lacks a placeholder")
            if by_spelling.setdefault(old.written, new).written != new.written and not old.is_positional:
                raise UnfitError("it cannot be told which of two equal placeholders is which")
            found.append((stretch, new))
        exchanged = {mark.span for mark in counterparts.values()}
        for span in target.spans:  # A translation may use a named placeholder more often.
            if span not in exchanged and target.written(span) in by_spelling:
                found.append((of_text(target, span.start, span.end), by_spelling[target.written(span)]))
        positional = [stretch for stretch, new in found if new.is_positional]
        if positional != sorted(positional):
            raise UnfitError("it reorders arguments that now have no numbers")
        return [
            Replacement(stretch, new.written, new.span) if new.tag is None else self._by_new_tag(stretch, new.tag)
            for stretch, new in found
        ]

    def _changed_values(self) -> Iterator[str]:
        """A number or a placeholder may mean something else than the one that the translation was approved with."""
        changes = dict.fromkeys(
            f"{short(old.written)} for {short(new.written)}"
            for old, new in zip(self._old.slots, self._new.slots, strict=True)
            if old.kind != "break" and old.written != new.written and None in (old.tag, new.tag)
        )
        if changes:
            yield f"the approved source had {', '.join(changes)}; check that its translation still fits"

    def _lone_values(self) -> Iterator[str]:
        old_tags = self._old.places.keys() - self._successors.keys()
        for source, lone, verb in ((self._old.segment, old_tags, "had"), (self._new.segment, self.new_tags, "lacked")):
            for index in sorted(lone.intersection(value_tags(source))):
                markup = short(source.tags[index].markup)
                yield f"the match {verb} {markup}, which may stand for a word; check the wording"

    def _lost_localizations(self) -> Iterator[str]:
        for index, ours, theirs in self._tags():
            if (spelling := self._spelling(index)) not in ("", ours.written) and _is_localized(ours, theirs):
                yield f"the translator's own {short(theirs.written)} has become {short(spelling)}; check it"


def _is_localized(ours: Mark, theirs: Mark) -> bool:
    """Whether the translator gave a tag an address, a title or an alternative text of their own."""
    if ours.is_xml:
        return not isinstance(ours.key, CodeKey) and attributes(ours.written) != attributes(theirs.written)
    return ours.written.startswith("](") and ours.written != theirs.written
