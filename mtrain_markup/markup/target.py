"""A translation as the package holds it: a segment, and where each of its tags came from.

It is rendered only at the edge, where `Target.result` makes the public Result of it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from mtrain_markup.markup.result import NearMatch, Placement, Problem, Result, Status
from mtrain_markup.markup.segment import Segment, Span, Tag

_MOST_TAGS_IN_NOTE = 10


@dataclass(frozen=True)
class Target:
    """`origins`, `confidences` and `statuses` have an item for each of the segment's tags.

    A tag's origin is its index among the source's tags, or None if the source lacks it. `dropped` are the tags that
    were left out. A target with an `error` failed, and its segment is what is kept in its place.
    The segment has only the spans that its maker knew of, so the final check reads the rendered text.
    `is_approved_form` says that a person approved it as this very plural form, which need not show its number.
    `is_worded_form` says that the engine was told which plural form to word.
    `problems` arose while it was made, and `findings` are those of the latest check. The other fields are Result's.
    """

    segment: Segment
    origins: tuple[int | None, ...] = ()
    confidences: tuple[float, ...] = ()
    statuses: tuple[Status, ...] = ()
    dropped: tuple[Placement, ...] = ()
    problems: tuple[Problem, ...] = ()
    error: str | None = None
    fell_back: bool = False
    made_by: Literal["engine", "memory"] | None = None
    score: int | None = None
    near_matches: tuple[NearMatch, ...] = ()
    is_approved_form: bool = False
    is_worded_form: bool = False
    findings: tuple[Problem, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.segment.tags) == len(self.origins) == len(self.confidences) == len(self.statuses):
            raise ValueError("each tag of a target needs an origin, a confidence and a status")

    @classmethod
    def of(cls, segment: Segment, origins: Iterable[int | None] | None = None, confidence: float = 1.0) -> "Target":
        """The segment as it stands. Without `origins`, its tags are the source's, in the same order."""
        count = len(segment.tags)
        placed: Status = "placed"
        own = tuple(range(count) if origins is None else origins)
        return cls(segment, own, (confidence,) * count, (placed,) * count)

    @classmethod
    def plain(cls, text: str) -> "Target":
        """A text without markup."""
        return cls(Segment(text))

    @classmethod
    def placed(
        cls,
        text: Segment,
        placements: Iterable[Placement],
        known: Sequence[Tag] = (),
        origins: Iterable[int | None] | None = None,
    ) -> "Target":
        """The text with these tags in place of its own. `known` tags give kinds and roles.

        Those are the source's, unless they have `origins` in it.
        """
        everything = list(placements)
        kept = [each for each in everything if each.offset is not None]
        tags = list(_recognized(kept, known, range(len(known)) if origins is None else origins))
        return cls(
            Segment(text.text, paired(tags, [each.offset or 0 for each in kept]), text.spans, text.choices),
            tuple([each.source_index for each in kept]),
            tuple([each.confidence for each in kept]),
            tuple([each.status for each in kept]),
            tuple([each for each in everything if each.offset is None]),
        )

    @classmethod
    def failure(cls, kept: Segment, error: Exception) -> "Target":
        """What stands in for a translation that could not be made."""
        count = len(kept.tags)
        guessed: Status = "guessed"
        cause = str(error).rstrip(".") or type(error).__name__
        return cls(kept, (None,) * count, (0.0,) * count, (guessed,) * count, error=cause)

    @cached_property
    def tags(self) -> tuple[Placement, ...]:
        """What became of each tag: those of the segment in order, and then the dropped ones."""
        rows = zip(self.segment.tags, self.confidences, self.statuses, self.origins, strict=True)
        kept = [Placement(tag.markup, tag.offset, sure, status, origin) for tag, sure, status, origin in rows]
        return (*kept, *self.dropped)

    def rewritten(self, text: str, placements: Iterable[Placement]) -> "Target":
        """The target with another text and other tags, given in order. All else that is known of it stays."""
        new = Target.placed(with_text(self.segment, text), placements, self.segment.tags, self.origins)
        return replace(
            self,
            segment=new.segment,
            origins=new.origins,
            confidences=new.confidences,
            statuses=new.statuses,
            dropped=new.dropped,
        )

    def with_tags(self, placements: Iterable[Placement]) -> "Target":
        """The target with other tags in the same text."""
        return self.rewritten(self.segment.text, placements)

    def respelled(self, placements: Sequence[Placement]) -> "Target":
        """The target whose tags are written as these are. Each keeps its place and its origin."""
        if tuple(placements) == self.tags:
            return self
        tags = (replace(tag, markup=placed.tag) for tag, placed in zip(self.segment.tags, placements, strict=False))
        return replace(self, segment=replace(self.segment, tags=tuple(tags)))

    def with_problems(self, problems: Iterable[Problem]) -> "Target":
        """The target with these problems after its own."""
        more = tuple(problems)
        return replace(self, problems=(*self.problems, *more)) if more else self

    def render(self) -> str:
        return self.segment.render()

    def doubts(self, threshold: float | None = None) -> list[str]:
        """Sentences that name the doubtful tags for a reviewer. Either half of a pair goes by its opening tag."""
        tags, names = self.segment.tags, dict[int, str]()
        doubtful = {index: each for index, each in enumerate(self.tags) if replace(each, threshold=threshold).doubtful}
        for index, tag in enumerate(tags):
            if index in doubtful:
                opening = index if tag.partner is None else min(index, tag.partner)
                names[opening] = tags[opening].markup
        left_out = [each.tag for each in doubtful.values() if each.status == "dropped" and not _is_end_tag(each.tag)]
        lists = {"Check the place of": [names[index] for index in sorted(names)], "Left out as uncertain:": left_out}
        return [f"{start} {_listed(markup)}." for start, markup in lists.items() if markup]

    def result(self, source: str = "", threshold: float | None = None) -> Result:
        """The public form of the target. `source` is the tagged text that it translates, and `threshold` the user's."""
        threshold = 0.0 if self.error else threshold  # A failure is reported as a whole, not tag by tag.
        problems = sorted(dict.fromkeys([*self.findings, *self.problems]), key=lambda each: each.severity)
        return Result(
            self.render(),
            self.tags if threshold is None else tuple([replace(tag, threshold=threshold) for tag in self.tags]),
            self.error,
            self.fell_back,
            tuple(problems),
            source,
            self.made_by,
            self.score,
            self.near_matches,
        )


def _recognized(placements: Iterable[Placement], known: Sequence[Tag], origins: Iterable[int | None]) -> Iterator[Tag]:
    """The known tag that each one is. Without an origin, markup that both opens and closes, as ** does, takes turns."""
    by_origin = {origin: tag for origin, tag in zip(origins, known, strict=True) if origin is not None}
    by_markup = {tag.markup: tag for tag in known}
    starts = {tag.markup: tag for tag in known if tag.kind == "open" and by_markup[tag.markup].kind == "close"}
    opened: set[str] = set()
    for each in placements:
        tag = None if each.source_index is None else by_origin.get(each.source_index)
        if not tag or tag.markup != each.tag:
            start = None if each.tag in opened else starts.get(each.tag)
            tag = start or by_markup.get(each.tag) or Tag(each.tag, "point", 0)
        (opened.add if tag.kind == "open" else opened.discard)(each.tag)
        yield tag


def _is_end_tag(markup: str) -> bool:
    return markup.startswith(("</", "&lt;/", "[/"))


def _listed(markup: Sequence[str]) -> str:
    return ", ".join(markup[:_MOST_TAGS_IN_NOTE]) + (" and others" if len(markup) > _MOST_TAGS_IN_NOTE else "")


def paired(tags: Sequence[Tag], offsets: Sequence[int]) -> tuple[Tag, ...]:
    """Tags from elsewhere at these offsets. Those that had a partner there get the one that their nesting gives."""
    partners: list[int | None] = [None] * len(tags)
    waiting: list[int] = []
    for index, tag in enumerate(tags):
        if tag.partner is not None and tag.kind == "open":
            waiting.append(index)
        elif tag.partner is not None and waiting:
            partners[index] = opening = waiting.pop()
            partners[opening] = index
    return tuple(map(Tag.at, tags, offsets, partners))


def with_text(segment: Segment, text: str) -> Segment:
    """An edited text of the segment, without tags. It keeps the spans that it still has in their order."""
    if text == segment.text:
        return segment.without_tags() if segment.tags else segment
    spans: list[Span] = []
    done = 0
    for span in segment.spans:
        if (start := text.find(segment.written(span), done)) < 0:
            break
        done = start + span.end - span.start
        spans.append(span._replace(start=start, end=done))
    return Segment(text, (), tuple(spans))
