"""Dividing a segment into the sentences that an engine may see, whichever engine it is.

A part has no boundary and no ICU choice. Its only tags are pairs and markers: a placeholder stands in for
each value tag and each choice.
"""

import re
from collections.abc import Iterable, Iterator

from mtrain_markup.markup.assembling import (
    Assemble,
    constant,
    edited,
    filled,
    in_a_row,
    joined,
    stand_ins,
    traced,
    with_source_tags,
)
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.dividing import boundaries, has_prose, sentences, value_tags
from mtrain_markup.markup.editing import (
    Stretch,
    after_tags,
    around_text,
    as_text,
    between,
    excerpt,
    of_tag,
    of_text,
    with_values,
)
from mtrain_markup.markup.html import PICTURES, html_name
from mtrain_markup.markup.letter_marks import narrowed, widened
from mtrain_markup.markup.segment import XML, Choice, Segment
from mtrain_markup.markup.syntaxes import accelerators
from mtrain_markup.markup.target import Target
from mtrain_markup.text.plurals import added_categories

PICTURE = "_picture}"  # ends the stand-in for an icon

# The engine chose a value's place as it chooses any word's. This ranks that; it is not a measured probability.
_VALUE_CONFIDENCE = 0.9
_DOUBLED_APOSTROPHE = re.compile("''")


class Parts:
    """`assemble` takes a result for each of the `segments`.

    `value_tags` has, for each of them, the markup of the tag behind each stand-in.
    Without `places_tags`, for the strategies that promise nothing about XML tags, those are left to the engine.
    """

    def __init__(self, segment: Segment, languages: tuple[str, str], *, places_tags: bool = True) -> None:
        self.segments: list[Segment] = []
        self.value_tags: list[dict[str, str]] = []
        self._source, self._languages, self._places_tags = segment, languages, places_tags
        self._is_icu = bool(segment.choices)
        self._doubles_apostrophes = "''" in segment.text and "{" in segment.text
        spelled = [index for index, tag in enumerate(segment.tags) if tag.syntax not in (XML, accelerators.NAME)]
        whole = as_text(segment, () if places_tags else spelled)
        self._assemble = traced(whole, self._message(whole.segment))

    def assemble(self, results: Iterable[Target]) -> Target:
        return with_source_tags(self._assemble(iter(results)), self._source)

    def _message(self, segment: Segment) -> Assemble:
        """The whole segment, or one branch of a choice."""
        inner = sentences(segment) if self._places_tags else between(segment, boundaries(segment, at_tags=False))
        frames = between(segment, inner)
        steps = _fixed(segment, frames[0])
        for stretch, frame in zip(inner, frames[1:], strict=True):
            sentence = excerpt(segment, stretch)
            steps += [traced(sentence, self._sentence(sentence.segment)), *_fixed(segment, frame)]
        return in_a_row(steps)

    def _sentence(self, segment: Segment) -> Assemble:
        values: list[tuple[Stretch, Choice | None]] = [
            (of_text(segment, choice.start, choice.end), choice) for choice in segment.outer_choices()
        ]
        values += [(of_tag(segment, index), None) for index in value_tags(segment) if self._places_tags]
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
        outer = traced(shown, self._prose(shown.segment, markups))
        inner = {}
        for name, (stretch, choice) in zip(names, values, strict=True):
            if choice:
                inner[name] = self._choice(segment, choice)
            else:
                tag = excerpt(segment, stretch)
                inner[name] = traced(tag, constant(Target.of(tag.segment, confidence=_VALUE_CONFIDENCE)))
        return filled(outer, inner)

    def _prose(self, segment: Segment, markups: dict[str, str]) -> Assemble:
        if not has_prose(segment) and (self._places_tags or not segment.tags):
            return constant(Target.of(segment))
        if self._doubles_apostrophes:
            segment = _with_single_apostrophes(segment)
        words, marks = widened(segment)
        self.segments.append(words.segment)
        self.value_tags.append(markups)
        step = narrowed(traced(words, next), marks, fixed_text=False)
        if self._is_icu or self._doubles_apostrophes:
            return lambda results: _with_escaped_apostrophes(step(results), segment, self._doubles_apostrophes)
        return step

    def _choice(self, segment: Segment, choice: Choice) -> Assemble:
        """The skeleton stays. A plural category that the source lacks gets the wording of `other`."""
        branches = [around_text(segment, branch.start, branch.end) for branch in choice.branches]
        whole = of_text(segment, choice.start, choice.end)
        skeleton = list(
            map(
                Stretch,
                [whole.start, *(each.end for each in branches)],
                [*(each.start for each in branches), whole.end],
            )
        )
        selectors = [branch.selector for branch in choice.branches]
        missing = [category for category in self._needed_categories(choice) if category not in selectors]
        steps = []
        for branch, stretch, before in zip(choice.branches, branches, skeleton, strict=False):
            own = excerpt(segment, stretch)
            step = traced(own, self._message(own.segment))
            at = segment.text.rfind("other", choice.start, branch.start)
            has_stray_tag = after_tags(segment, at).tags < stretch.start.tags
            if branch.selector == "other" and missing and not has_stray_tag:
                # Before it, since some parsers want `other` last.
                steps += _fixed(segment, Stretch(before.start, before.end._replace(offset=at)))
                steps.append(_repeated(step, missing, segment.text[at : branch.start]))
                missing = []
            else:
                steps += [*_fixed(segment, before), step]
        return in_a_row(steps + _fixed(segment, skeleton[-1]))

    def _needed_categories(self, choice: Choice) -> tuple[str, ...]:
        return () if choice.kind == "select" else added_categories(*self._languages, ordinal=choice.kind != "plural")


def _fixed(segment: Segment, stretch: Stretch) -> list[Assemble]:
    if stretch.start == stretch.end:
        return []
    frame = excerpt(segment, stretch)
    return [traced(frame, constant(Target.of(frame.segment)))]


def _repeated(step: Assemble, categories: list[str], opening: str) -> Assemble:
    """`opening` is the source's `other {`."""
    message = f"The plural forms {', '.join(categories)} were added as copies of 'other'. Check their grammar."

    def assemble(results: Iterator[Target]) -> Target:
        wording = step(results)
        pieces = [Target(Segment(""), problems=(problem("plural-form", message),))]
        for category in categories:
            pieces += [Target.plain(opening.replace("other", category)), wording, Target.plain("} ")]
        return joined([*pieces, Target.plain(opening), wording])

    return assemble


def _with_single_apostrophes(segment: Segment) -> Segment:
    copied = {offset for span in segment.spans for offset in range(span.start, span.end)}
    starts = [match.start() for match in _DOUBLED_APOSTROPHE.finditer(segment.text) if match.start() not in copied]
    return with_values(segment, [(of_text(segment, start, start + 1), "") for start in starts]).segment


def _with_escaped_apostrophes(result: Target, source: Segment, doubles_all: bool) -> Target:
    """In MessageFormat, an apostrophe before a brace or a # would quote it, as in l'{name}."""
    copied = "".join(f"{re.escape(text)}|" for text in map(source.written, source.spans) if "'" in text)
    pattern = copied + ("(')" if doubles_all else r"(')(?=[{}#']|$)")
    matches = (match for match in re.finditer(pattern, result.segment.text) if match.group(1))
    return edited(result, [(*match.span(), Target.plain("''")) for match in matches])
