"""Dividing a segment into the sentences that an engine may see, whichever engine it is.

A part has no boundary and no ICU choice. Its only tags are pairs and markers: a placeholder stands in for
each value tag and each choice.
"""

from collections.abc import Iterable, Set
from dataclasses import replace
from typing import NamedTuple

from mtrain_markup.engines.icu_quoting import Quoting
from mtrain_markup.engines.plural_forms import planned_branches, with_branches
from mtrain_markup.engines.variants import as_variant, lacking_variants, with_variants_opened
from mtrain_markup.markup.assembling import (
    Assemble,
    constant,
    filled,
    in_a_row,
    stand_ins,
    traced,
    with_source_tags,
)
from mtrain_markup.markup.dividing import boundaries, has_prose, sentences, value_tags
from mtrain_markup.markup.editing import (
    Stretch,
    around_text,
    as_text,
    between,
    excerpt,
    of_tag,
    of_text,
    with_values,
)
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.html import PICTURES, html_name
from mtrain_markup.markup.letter_marks import narrowed, widened, with_doubled_marks
from mtrain_markup.markup.segment import XML, Choice, Segment
from mtrain_markup.markup.syntaxes import marks_access_key
from mtrain_markup.markup.syntaxes.variants import VARIANTS
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.rates import OUTSIDE_VALUES, ValueRates

PICTURE = "_picture}"  # ends the stand-in for an icon

_BESIDE_A_VALUE = " \xa0\u202f\"'„“”‚‘’«»‹›「」『』"  # These do not set it apart from the words around it.
_NEARBY = 20  # characters


class ChosenBranch(NamedTuple):
    """The branch of an ICU argument that a part stands in. `kind` is plural, selectordinal or select."""

    argument: str
    kind: str
    selector: str


class Parts:
    """`assemble` takes a target for each of the `segments`.

    `value_tags` has, for each of them, the markup of the tag behind each stand-in, and `choices` the ICU argument.
    `branches` has those that each stands in. With `words_forms`, a plural form that the source lacks gets own parts.
    Without `places_tags`, for the strategies that promise nothing about XML tags, those are left to the engine.
    """

    def __init__(
        self,
        segment: Segment,
        languages: tuple[str, str],
        value_rates: ValueRates = OUTSIDE_VALUES,
        *,
        places_tags: bool = True,
        words_forms: bool = False,
    ) -> None:
        self.segments: list[Segment] = []
        self.value_tags: list[dict[str, str]] = []
        self.choices: list[dict[str, str]] = []
        self.branches: list[tuple[ChosenBranch, ...]] = []
        self._words_forms, self._within = words_forms, list[ChosenBranch]()
        self._source, self._languages, self._places_tags = segment, languages, places_tags
        self._value_rates = value_rates
        spelled = [index for index, tag in enumerate(segment.tags) if tag.syntax != XML and not marks_access_key(tag)]
        whole = as_text(segment, () if places_tags else spelled)
        self._assemble = traced(whole, self._message(with_variants_opened(whole.segment), Quoting.of(segment)))

    def assemble(self, targets: Iterable[Target]) -> Target:
        return with_source_tags(self._assemble(iter(targets)), self._source)

    def _message(self, segment: Segment, quoting: Quoting) -> Assemble:
        """The whole segment, or one branch of a choice."""
        inner = sentences(segment) if self._places_tags else between(segment, boundaries(segment, at_tags=False))
        frames = between(segment, inner)
        steps = _fixed(segment, frames[0])
        for stretch, frame in zip(inner, frames[1:], strict=True):
            sentence = excerpt(segment, stretch)
            steps += [traced(sentence, self._sentence(sentence.segment, quoting)), *_fixed(segment, frame)]
        return in_a_row(steps)

    def _sentence(self, segment: Segment, quoting: Quoting) -> Assemble:
        values: list[tuple[Stretch, Choice | None]] = [
            (of_text(segment, choice.start, choice.end), choice) for choice in segment.outer_choices()
        ]
        tags = set(value_tags(segment) if self._places_tags else ())
        values += [(of_tag(segment, index), None) for index in tags]
        values.sort(key=lambda value: value[0])
        names = [
            name
            if choice or html_name(segment.tags[stretch.start.tags].markup) not in PICTURES
            else name[:-1] + PICTURE
            for name, (stretch, choice) in zip(stand_ins(len(values), segment.text), values, strict=True)
        ]
        shown = with_values(segment, [(stretch, name) for (stretch, _), name in zip(values, names, strict=True)])
        markups = {
            name: segment.tags[stretch.start.tags].markup
            for name, (stretch, choice) in zip(names, values, strict=True)
            if not choice
        }
        choices = {
            name: f"{choice.kind} argument {choice.argument}"
            for name, (_, choice) in zip(names, values, strict=True)
            if choice
        }
        outer = traced(shown, self._prose(shown.segment, markups, choices, quoting))
        inner = {}
        for name, (stretch, choice) in zip(names, values, strict=True):
            if choice:
                inner[name] = self._choice(segment, choice, quoting)
            else:
                tag = excerpt(segment, stretch)
                inner[name] = traced(tag, constant(Target.of(tag.segment)))
        step = filled(outer, inner)
        return (lambda targets: _with_rated_values(step(targets), tags, self._value_rates)) if tags else step

    def _prose(self, segment: Segment, markups: dict[str, str], choices: dict[str, str], quoting: Quoting) -> Assemble:
        unquoted = quoting.for_engine(segment)
        if not has_prose(unquoted) and (self._places_tags or not segment.tags):
            return constant(Target.of(segment))
        words, marks = widened(unquoted)
        self.segments.append(words.segment)
        self.value_tags.append(markups)
        self.choices.append(choices)
        self.branches.append(tuple(self._within))
        step = narrowed(traced(words, next), marks, fixed_text=False)
        return lambda targets: with_doubled_marks(quoting.escaped(step(targets), unquoted), unquoted, self._source)

    def _choice(self, segment: Segment, choice: Choice, quoting: Quoting) -> Assemble:
        """Each branch is translated alone. The skeleton stays, unless the target's language needs other branches."""
        branches = [around_text(segment, branch.start, branch.end) for branch in choice.branches]
        whole = of_text(segment, choice.start, choice.end)
        starts, ends = [whole.start, *(each.end for each in branches)], [*(each.start for each in branches), whole.end]
        skeleton = list(map(Stretch, starts, ends))
        inner = quoting._replace(parent=choice.kind)
        variants = [excerpt(segment, stretch) for stretch in branches]

        def step_for(origin: int, selector: str) -> Assemble:
            self._within.append(ChosenBranch(choice.argument, choice.kind, selector))
            step = traced(variants[origin], self._message(variants[origin].segment, inner))
            self._within.pop()
            if choice.kind == VARIANTS:
                lacking = lacking_variants(segment.text[choice.start : choice.end], self._languages)
                return lambda targets: as_variant(step(targets), variants[origin].segment).with_problems(lacking)
            return step

        has_stray_tag = any(each.start.tags < each.end.tags for each in skeleton)
        planned = None if has_stray_tag else planned_branches(segment, choice, self._languages)
        if planned and self._words_forms:
            return with_branches(
                segment, choice, planned, [step_for(at, name) for name, at in planned], are_worded=True
            )
        steps = [step_for(at, branch.selector) for at, branch in enumerate(choice.branches)]
        if planned:
            return with_branches(segment, choice, planned, steps, are_worded=False)
        row = _fixed(segment, skeleton[0])
        for step, after in zip(steps, skeleton[1:], strict=True):
            row += [step, *_fixed(segment, after)]
        return in_a_row(row)


def _with_rated_values(target: Target, values: Set[int], rates: ValueRates) -> Target:
    """The `values` are the origins of those tags that the engine has placed like words."""
    text = target.segment.text

    def rate_at(offset: int) -> float:
        if decode(text[max(0, offset - _NEARBY) : offset]).rstrip(_BESIDE_A_VALUE)[-1:].isalnum():
            return rates.among_words
        is_leading = decode(text[offset : offset + _NEARBY]).lstrip(_BESIDE_A_VALUE)[:1].isalnum()
        return rates.leading if is_leading else rates.alone

    rows = zip(target.segment.tags, target.origins, target.confidences, strict=True)
    return replace(target, confidences=tuple(rate_at(tag.offset) if at in values else own for tag, at, own in rows))


def _fixed(segment: Segment, stretch: Stretch) -> list[Assemble]:
    if stretch.start == stretch.end:
        return []
    frame = excerpt(segment, stretch)
    return [traced(frame, constant(Target.of(frame.segment)))]
