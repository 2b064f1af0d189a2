"""A translation while it is being repaired."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.editing import after_tags, before_tags
from mtrain_markup.markup.result import Placement, Result, written
from mtrain_markup.markup.segment import Segment

# How far a repair can be trusted. benchmarks/repairing.py shows how often each is right.
RESPELLED = 0.99  # the translator's own place, and no doubt about which tag it was
LIKELY = 0.9
DOUBTFUL = 0.45

Read = Callable[[str], Segment]


class Edit(NamedTuple):
    """A range of the tagged text, and what replaces it. With a confidence, that is repaired markup."""

    start: int
    end: int
    text: str
    confidence: float | None = None


@dataclass(frozen=True)
class Draft:
    """Tagged text, the confidence in each repair by the offset at which it starts, and the markup taken out."""

    text: str
    repairs: tuple[tuple[int, float], ...] = ()
    removed: tuple[tuple[str, float], ...] = ()

    def edited(self, edits: Iterable[Edit]) -> "Draft":
        """The edits do not overlap."""
        text, done = "", 0
        repairs: list[tuple[int, float]] = []
        for start, end, replacement, confidence in [*sorted(edits), Edit(len(self.text), len(self.text), "")]:
            repairs += ((at - done + len(text), sure) for at, sure in self.repairs if done <= at < start)
            text += self.text[done:start]
            if confidence is not None:
                repairs.append((len(text), min(confidence, self.confidence(start, end) or 1.0)))
            text, done = text + replacement, end
        return Draft(text, tuple(repairs), self.removed)

    def confidence(self, start: int, end: int) -> float | None:
        """None if nothing was repaired in this range."""
        return min((sure for at, sure in self.repairs if start <= at < end), default=None)

    def result(self, segment: Segment) -> Result:
        """`segment` is the text, read. A repaired placeholder is listed among the tags."""
        layout = Layout(segment)
        found = [layout.of_tag(index) for index in range(len(segment.tags))]
        for span in segment.spans if self.repairs else ():
            start, end = layout.of_text(span.start, span.end)
            if end - start == span.end - span.start and self.confidence(start, end) is not None:
                found.append((start, end))
        text, done, placements = "", 0, []
        for start, end in sorted(found):
            text, done = text + self.text[done:start], end
            sure = self.confidence(start, end)
            markup = self.text[start:end]
            placements.append(
                Placement(markup, len(text), 1.0, "placed")
                if sure is None
                else Placement(markup, len(text), round(sure, 4), "repaired")
            )
        placements += (Placement(markup, None, sure, "repaired") for markup, sure in self.removed)
        return written(text + self.text[done:], placements)


class Layout:
    """Where a segment's tags and text stand in its tagged text."""

    def __init__(self, segment: Segment) -> None:
        self._segment = segment
        self._lengths = list(accumulate((len(tag.markup) for tag in segment.tags), initial=0))

    def of_tag(self, index: int) -> tuple[int, int]:
        offset = self._segment.tags[index].offset
        return offset + self._lengths[index], offset + self._lengths[index + 1]

    def of_text(self, start: int, end: int) -> tuple[int, int]:
        """Without the tags at its edges."""
        first, last = after_tags(self._segment, start).tags, before_tags(self._segment, end).tags
        return start + self._lengths[first], end + self._lengths[last]

    def of_mark(self, mark: Mark) -> tuple[int, int] | None:
        """None for a placeholder inside other markup, and for one that a tag divides."""
        if mark.index is not None:
            return self.of_tag(mark.index)
        if mark.span is None:
            return None
        start, end = self.of_text(mark.span.start, mark.span.end)
        return (start, end) if end - start == len(mark.written) else None
