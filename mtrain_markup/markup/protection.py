"""The text that the user, or an element, says must be copied."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from mtrain_markup.errors import InputError
from mtrain_markup.markup import entities
from mtrain_markup.markup.editing import merged
from mtrain_markup.markup.segment import Segment, Span, Tag, attributes
from mtrain_markup.markup.syntaxes import code, icu

PATTERN_TIMEOUT_SECONDS = 2.0

MASK = re.compile(code.MASK)
COPIED_ELEMENT = "element"

_SELECTOR = re.compile(r"([^\s.\[\]<>/]+)(?:\.(\S+))?")


class Protected(NamedTuple):
    """Characters of a segment's text to copy. The engine sees the mask of this `name`, or else the words."""

    start: int
    end: int
    name: str | None


class Protection:
    """The user's patterns, and the elements whose content is copied.

    An element is named as `code`, or with one of its classes as `span.command`. `labels` are matched exactly.
    """

    def __init__(
        self, patterns: Mapping[str, str] | None = None, elements: Sequence[str] = (), labels: Collection[str] = ()
    ) -> None:
        self._given, self._labels = (dict(patterns or {}), tuple(elements)), labels
        self._patterns = {name: compile_pattern(name, source) for name, source in (patterns or {}).items()}
        self.has_patterns = bool(patterns)
        self._selectors = set()
        for selector in elements:
            if not (match := _SELECTOR.fullmatch(selector)):
                raise InputError(f"'{selector}' names no element. Write a name such as code or span.command.")
            self._selectors.add((match.group(1).lower(), match.group(2)))

    def extended(self, patterns: Mapping[str, str], elements: Sequence[str]) -> "Protection":
        if not patterns and not elements:
            return self
        return Protection({**self._given[0], **patterns}, (*self._given[1], *elements), self._labels)

    def without_labels(self) -> "Protection":
        """Only what the user asked for. A person may translate an element whose content a machine had better copy."""
        return Protection(*self._given) if self._labels else self

    def protect(self, segment: Segment, *, copy_elements: bool = True) -> Segment:
        """The segment with spans for what is to be copied. Elements go first, then patterns, then what it had."""
        found = self.element_contents(segment) if copy_elements else []
        for name, pattern in self._patterns.items():
            for start, end in list(_free_runs(segment, found)):
                found += (Span(*span, "value", name) for span in find_matches(name, pattern, segment.text, start, end))
        if not found:
            return segment
        found.sort()
        spans = merged(found, segment.spans)
        skeleton = {span.start for span in spans if span.role == "boundary"}
        choices = tuple(choice for choice in segment.choices if choice.start in skeleton)
        return Segment(segment.text, segment.tags, tuple(spans), choices)

    def find(self, segment: Segment, *, copy_elements: bool = True) -> list[Protected]:
        """What a decoder must not translate, in order and without overlaps.

        Where a segment has not been divided at its boundaries, those count as placeholders, and so does a whole choice.
        """
        segment = self.protect(segment, copy_elements=copy_elements)
        spans: Sequence[Span] = segment.spans
        if segment.choices:
            spans = merged(
                [Span(each.start, each.end, "value", "placeholder") for each in segment.outer_choices()], spans
            )
        return [
            Protected(span.start, span.end, _mask_name(span, segment.written(span)))
            for span in spans
            if entities.decode(segment.written(span)).strip()
        ]

    def element_contents(self, segment: Segment) -> list[Span]:
        """The runs of text to copy. Of the elements that allow or forbid translating, the innermost decides."""
        found, start = [], 0
        verdicts: dict[int, bool] = {}
        for index, tag in enumerate(segment.tags):
            if tag.partner is None:
                continue
            was_copying = next(reversed(verdicts.values()), False)
            if tag.kind == "close":
                verdicts.pop(tag.partner, None)
            elif (verdict := self._is_copied(tag)) is not None:
                verdicts[index] = verdict
            copying = next(reversed(verdicts.values()), False)
            if copying and not was_copying:
                start = tag.offset
            elif was_copying and not copying and segment.text[start : tag.offset].strip():
                found.append(Span(start, tag.offset, "copied", COPIED_ELEMENT))
        return found

    def _is_copied(self, tag: Tag) -> bool | None:
        if (
            not (self._selectors or self._labels)
            and "translate" not in tag.markup.lower()
            and "protected" not in tag.markup
        ):
            return None
        found = {key.lower().rpartition(":")[2]: value for key, value in attributes(tag.markup).items()}
        if (answer := found.get("translate", "").lower()) in ("yes", "no"):
            return answer == "no"
        classes = found.get("class", "").split()
        if found.get("mtype") == "protected" or "notranslate" in classes or tag.label in self._labels:
            return True
        name = tag.name.lower()
        return any((name, one_class) in self._selectors for one_class in (None, *classes)) or None


def _mask_name(span: Span, written: str) -> str | None:
    if span.role == "value":
        return "placeholder" if span.name == icu.NUMBER_SIGN else span.name
    return "placeholder" if span.role == "boundary" and written[0] in "\\{[<&" else None


def compile_pattern(name: str, source: str) -> "regex.Pattern[str]":
    """A user's pattern, checked. Its name becomes a mask, so it is limited to what a mask may hold."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name) or name.lower() == "xml":
        raise InputError(f"'{name}' cannot name a pattern. Use ASCII letters, digits, - and _, but not 'xml'.")
    try:
        return regex.compile(source)
    except regex.error as error:
        raise InputError(f"The pattern '{name}' is not a regular expression: {error}.") from None


def mask_for(name: str, number: int | None = None) -> str:
    stem = name.lower().replace("_", "-")
    return f"__{stem}__" if number is None else f"__{stem}_{number}__"


def find_matches(name: str, pattern: "regex.Pattern[str]", text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Where a user's pattern matches, less white space at a match's ends and never half an entity."""
    try:
        matches = list(pattern.finditer(text, start, end, timeout=PATTERN_TIMEOUT_SECONDS))
    except TimeoutError:
        raise InputError(
            f"The pattern '{name}' timed out after {PATTERN_TIMEOUT_SECONDS:g} seconds. "
            "Rewrite it without nested or overlapping repetition."
        ) from None
    references = [match.span() for match in entities.REFERENCE.finditer(text, start, end)] if matches else []
    spans: list[tuple[int, int]] = []
    for match in matches:
        first = match.end() - len(match.group().lstrip())
        last = match.start() + len(match.group().rstrip())
        if first < last:
            first = next((left for left, right in references if left < first < right), first)
            last = next((right for left, right in references if left < last < right), last)
            if not spans or spans[-1][1] <= first:
                spans.append((first, last))
    return spans


def _free_runs(segment: Segment, taken: list[Span]) -> Iterator[tuple[int, int]]:
    """Stretches of text that hold no tag, and nothing already protected."""
    ends = {span.start: span.end for span in taken}
    edges = sorted({0, len(segment.text), *(tag.offset for tag in segment.tags), *ends, *ends.values()})
    busy_until = 0
    for start, end in pairwise(edges):
        busy_until = ends.get(start, busy_until)
        if start >= busy_until:
            yield start, end
