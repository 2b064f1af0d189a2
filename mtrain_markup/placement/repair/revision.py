"""A translation while it is being repaired.

Damage can make markup into text, as in `< b>`, so a correction replaces characters of the tagged text. Only a reader
can tell what the new characters are, so a revision is read once after it has changed. Every step shares that reading.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.checking.matching import origins_of
from mtrain_markup.markup.editing import Cursor, Stretch, after_tags, before_tags, of_tag, of_text
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import Segment, Tag
from mtrain_markup.markup.spacing.changes import SpaceChange
from mtrain_markup.markup.target import Target

# How far a repair can be trusted. benchmarks/repairing.py shows how often each is right.
RESPELLED = 0.99  # the translator's own place, and no doubt about which tag it was
LIKELY = 0.9
DOUBTFUL = 0.45

Read = Callable[[str], Segment]


class Correction(NamedTuple):
    """A range of the tagged text, and what replaces it. With a confidence, that is repaired markup."""

    start: int
    end: int
    text: str
    confidence: float | None = None


@dataclass(frozen=True)
class Revision:
    """Tagged text, the confidence in each repair by the offset at which it starts, and the markup taken out."""

    text: str
    read: Read
    repairs: tuple[tuple[int, float], ...] = ()
    removed: tuple[Placement, ...] = ()

    @classmethod
    def of(cls, segment: Segment, read: Read) -> "Revision":
        """The revision of a segment that is read already."""
        revision = cls(segment.render(), read)
        vars(revision)["segment"] = segment
        return revision

    @cached_property
    def segment(self) -> Segment:
        return self.read(self.text)

    @cached_property
    def layout(self) -> "TaggedOffsets":
        return TaggedOffsets(self.segment)

    def edited(self, edits: Iterable[Correction]) -> "Revision":
        """The revision after these edits, which do not overlap."""
        if not (ordered := sorted(edits)):
            return self
        text, done = "", 0
        repairs: list[tuple[int, float]] = []
        for start, end, replacement, confidence in [*ordered, Correction(len(self.text), len(self.text), "")]:
            repairs += ((at - done + len(text), sure) for at, sure in self.repairs if done <= at < start)
            text += self.text[done:start]
            if confidence is not None:
                repairs.append((len(text), min(confidence, self.confidence(start, end) or 1.0)))
            text, done = text + replacement, end
        return replace(self, text=text, repairs=tuple(repairs))

    def respaced(self, changes: Iterable[SpaceChange]) -> "Revision":
        return self.edited({self.layout.edit_for(change) for change in changes})

    def replaced_by(self, target: Target) -> "Revision":
        """The revision of a target that was made from this one. Its tags may be placeholders too."""
        layout, rated = TaggedOffsets(target.segment), enumerate(zip(target.confidences, target.statuses, strict=True))
        repairs = tuple((layout.of_tag(index)[0], sure) for index, (sure, status) in rated if status == "repaired")
        return Revision(target.render(), self.read, repairs, (*self.removed, *target.dropped))

    def confidence(self, start: int, end: int) -> float | None:
        """The least confidence in a repair in this range of the tagged text, or None if there is no repair."""
        return min((sure for at, sure in self.repairs if start <= at < end), default=None)

    def target(self, source: Segment) -> Target:
        """The revision as a translation of the source."""
        places = [self.layout.of_tag(index) for index in range(len(self.segment.tags))]
        return self._rated(self.segment, places, origins_of(source, self.segment))

    def itemized(self) -> Target:
        """The revision with each repaired placeholder as a tag, so that a report lists it."""
        segment, layout = self.segment, self.layout
        found = {layout.of_tag(index): tag for index, tag in enumerate(segment.tags)}
        for span in segment.spans if self.repairs else ():
            start, end = layout.of_text(span.start, span.end)
            if end - start == span.end - span.start and self.confidence(start, end) is not None:
                found[start, end] = Tag(self.text[start:end], "point", 0, role=span.role, syntax=span.name)
        text, done, tags = "", 0, []
        for start, end in sorted(found):
            text, done = text + self.text[done:start], end
            tags.append(found[start, end].at(len(text), None))
        return self._rated(Segment(text + self.text[done:], tuple(tags)), sorted(found), [None] * len(tags))

    def _rated(self, segment: Segment, places: Sequence[tuple[int, int]], origins: Sequence[int | None]) -> Target:
        found = [self.confidence(*place) for place in places]
        return Target(
            segment,
            tuple(origins),
            tuple(1.0 if sure is None else round(sure, 4) for sure in found),
            tuple("placed" if sure is None else "repaired" for sure in found),
            self.removed,
        )


class TaggedOffsets:
    """Where a segment's tags and text stand in its tagged text."""

    def __init__(self, segment: Segment) -> None:
        self._segment = segment
        self._lengths = list(accumulate((len(tag.markup) for tag in segment.tags), initial=0))

    def at(self, cursor: Cursor) -> int:
        return cursor.offset + self._lengths[cursor.tags]

    def of_tag(self, index: int) -> tuple[int, int]:
        offset = self._segment.tags[index].offset
        return offset + self._lengths[index], offset + self._lengths[index + 1]

    def of_text(self, start: int, end: int) -> tuple[int, int]:
        """The range of some characters of the text, without the tags at its edges."""
        return self.at(after_tags(self._segment, start)), self.at(before_tags(self._segment, end))

    def of_mark(self, mark: Mark) -> tuple[int, int] | None:
        stretch = stretch_of(self._segment, mark)
        return (self.at(stretch.start), self.at(stretch.end)) if stretch else None

    def edit_for(self, change: SpaceChange) -> Correction:
        start = self.at(change.cursor)
        return Correction(start, start + change.length, change.space)


def stretch_of(segment: Segment, mark: Mark) -> Stretch | None:
    """Where a mark stands. A placeholder inside other markup, or one that a tag divides, has no place of its own."""
    if mark.index is not None:
        return of_tag(segment, mark.index)
    stretch = of_text(segment, mark.span.start, mark.span.end) if mark.span else None
    return stretch if stretch and stretch.start.tags == stretch.end.tags else None
