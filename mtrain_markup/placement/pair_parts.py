"""Dividing a source and its translation at the line breaks and the ICU branches that both have."""

from collections.abc import Iterable

from mtrain_markup.markup.assembling import Assemble, constant, filled, in_a_row, stand_ins, traced
from mtrain_markup.markup.dividing import boundaries
from mtrain_markup.markup.editing import around_text, between, excerpt, of_text, with_values
from mtrain_markup.markup.letter_marks import narrowed, widened
from mtrain_markup.markup.segment import Choice, Pair, Segment
from mtrain_markup.markup.target import Target


class PairParts:
    """`pairs` translate each other. `assemble` takes a target for each, and keeps the target's text.

    In pairs for training, the targets have tags too. So blocks and <br> divide them as well, and all tags stay put.
    """

    def __init__(
        self, source: Segment, target: Segment, *, is_for_training: bool = False, is_divided: bool = True
    ) -> None:
        self.pairs: list[Pair] = []
        self._is_for_training = is_for_training
        self._assemble = self._message(source, target) if is_divided else self._part(source, target)

    def assemble(self, targets: Iterable[Target]) -> Target:
        return self._assemble(iter(targets))

    def _message(self, source: Segment, target: Segment) -> Assemble:
        ours, theirs = (boundaries(side, at_tags=self._is_for_training) for side in (source, target))
        breaks = [excerpt(target, stretch).segment.render() for stretch in theirs]
        if not ours or breaks != [excerpt(source, stretch).segment.render() for stretch in ours]:
            return self._sentence(source, target)
        steps = []
        for own, other, following in zip(between(source, ours), between(target, theirs), [*breaks, ""], strict=True):
            sentence = excerpt(source, own)
            steps.append(traced(sentence, self._sentence(sentence.segment, excerpt(target, other).segment)))
            steps.append(constant(Target.plain(following)))
        return in_a_row(steps)

    def _sentence(self, source: Segment, target: Segment) -> Assemble:
        ours, theirs = (sorted(side.outer_choices(), key=lambda choice: choice.argument) for side in (source, target))
        if not ours or [choice.argument for choice in ours] != [choice.argument for choice in theirs]:
            return self._part(source, target)
        names = stand_ins(len(ours), source.text, target.text)
        shown, shown_target = (
            with_values(side, sorted((of_text(side, *each[:2]), name) for each, name in zip(own, names, strict=True)))
            for side, own in ((source, ours), (target, theirs))
        )
        outer = traced(shown, self._part(shown.segment, shown_target.segment))
        choices = zip(names, ours, theirs, strict=True)
        return filled(outer, {name: self._choice(source, own, target, other) for name, own, other in choices})

    def _choice(self, source: Segment, own: Choice, target: Segment, other: Choice) -> Assemble:
        """A branch that only the target has translates the source's `other`."""
        branches = {branch.selector: branch for branch in own.branches}
        steps, done = [], other.start
        for branch in other.branches:
            original = branches.get(branch.selector) or branches.get("other") or own.branches[-1]
            variant = excerpt(source, around_text(source, original.start, original.end))
            translation = excerpt(target, around_text(target, branch.start, branch.end))
            steps.append(constant(Target.plain(target.text[done : branch.start])))
            steps.append(traced(variant, self._message(variant.segment, translation.segment)))
            done = branch.end
        return in_a_row([*steps, constant(Target.plain(target.text[done : other.end]))])

    def _part(self, source: Segment, target: Segment) -> Assemble:
        if self._is_for_training:
            self.pairs.append((source, target))
            return next
        words, marks = widened(source)
        self.pairs.append((words.segment, target))
        return narrowed(traced(words, next), marks, fixed_text=True)
