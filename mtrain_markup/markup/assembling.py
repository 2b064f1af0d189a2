"""Putting the translations of a segment's parts together again."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from mtrain_markup.errors import InputError
from mtrain_markup.markup.editing import Cursor, Excerpt, Stretch, after_tags, excerpt
from mtrain_markup.markup.result import Placement, Problem, Status
from mtrain_markup.markup.segment import Choice, Segment, Span, Tag
from mtrain_markup.markup.target import Target, paired

# A step takes from the targets of all the parts, in order, as many as it needs.
Assemble = Callable[[Iterator[Target]], Target]

_NATURE = attrgetter("kind", "role", "syntax", "may_drop", "argument")


def constant(target: Target) -> Assemble:
    return lambda targets: target


def in_a_row(steps: Sequence[Assemble]) -> Assemble:
    return steps[0] if len(steps) == 1 else lambda targets: joined([step(targets) for step in steps])


def traced(part: Excerpt, step: Assemble) -> Assemble:
    """Turns a step for an excerpt into one whose origins count the tags of the segment that it came from."""
    if part.origins == range(len(part.segment.tags)):
        return step
    return lambda targets: with_origins_in(part, step(targets))


def with_origins_in(part: Excerpt, target: Target) -> Target:
    """The excerpt's translation, with origins that count the tags of the segment that the excerpt came from."""

    def outer(origin: int | None) -> int | None:
        return None if origin is None else part.origins[origin]

    dropped = tuple(replace(each, source_index=outer(each.source_index)) for each in target.dropped)
    return replace(target, origins=tuple(map(outer, target.origins)), dropped=dropped)


def with_source_tags(target: Target, source: Segment) -> Target:
    """Each tag gets its kind, role and partner back, which it may have lacked while the source was divided."""
    own = target.segment.tags
    if not own:
        return target
    tags = [
        source.tags[origin] if origin is not None and _has_changed(tag, source.tags[origin]) else tag
        for tag, origin in zip(own, target.origins, strict=True)
    ]
    whole = paired(tags, [tag.offset for tag in own])
    return target if whole == own else replace(target, segment=replace(target.segment, tags=whole))


def _has_changed(tag: Tag, original: Tag) -> bool:
    """Whether the tag is the original, but differs from it in more than its place."""
    return tag.markup == original.markup and (
        _NATURE(tag) != _NATURE(original) or (tag.partner is None) != (original.partner is None)
    )


def filled(outer: Assemble, inner: Mapping[str, Assemble]) -> Assemble:
    """`inner` gives what is to replace each stand-in in the outer step's text."""
    if not inner:
        return outer

    def assemble(targets: Iterator[Target]) -> Target:
        target = outer(targets)
        edits = []
        for stand_in, step in inner.items():
            start = target.segment.text.find(stand_in)
            if start < 0:
                raise InputError("the translation lost a value")
            edits.append((start, start + len(stand_in), step(targets)))
        return edited(target, sorted(edits, key=lambda edit: edit[0]))

    return assemble


def edited(target: Target, edits: Sequence[tuple[int, int, Target]]) -> Target:
    """The target with ranges of its text, in order, replaced. A tag inside such a range goes behind it."""
    if not edits:
        return target
    segment = target.segment
    bare, length = segment.without_tags(), len(segment.text)
    pieces = [replace(target, segment=Segment(""), origins=(), confidences=(), statuses=())]
    kept = list[tuple[int, int]]()  # each of the target's own tags, by its index before and after
    done = first = count = 0
    for start, end, replacement in [*edits, (length, length, Target.plain(""))]:
        last = after_tags(segment, start).tags
        text = excerpt(bare, Stretch(Cursor(done, 0), Cursor(start, 0))).segment
        tags = tuple(tag.at(max(0, tag.offset - done), None) for tag in segment.tags[first:last])
        own = slice(first, last)
        piece = Target(replace(text, tags=tags), target.origins[own], target.confidences[own], target.statuses[own])
        pieces += (piece, replacement)
        kept += zip(range(first, last), range(count, count + len(tags)), strict=True)
        done, first, count = end, last, count + len(tags) + len(replacement.origins)
    whole = joined(pieces)
    numbers = dict[int | None, int](kept)
    all_tags = list(whole.segment.tags)
    for before, after in kept:
        all_tags[after] = all_tags[after].at(all_tags[after].offset, numbers.get(segment.tags[before].partner))
    return replace(
        whole,
        segment=replace(whole.segment, tags=tuple(all_tags)),
        made_by=target.made_by,
        score=target.score,
        near_matches=target.near_matches,
        is_approved_form=target.is_approved_form,
    )


def joined(targets: Iterable[Target]) -> Target:
    """The targets one after the other. If one of them has failed, this raises its error."""
    text, fell_back = "", False
    tags, spans, choices = list[Tag](), list[Span](), list[Choice]()
    origins, confidences, statuses = list[int | None](), list[float](), list[Status]()
    dropped, problems = list[Placement](), dict[Problem, None]()
    for target in targets:
        if target.error:
            raise InputError(target.error)
        own, shifted, count = target.segment, len(text).__add__, len(tags)
        tags += [tag.at(shifted(tag.offset), None if tag.partner is None else tag.partner + count) for tag in own.tags]
        spans += [span.moved(shifted) for span in own.spans]
        choices += [choice.moved(shifted) for choice in own.choices]
        text += own.text
        origins += target.origins
        confidences += target.confidences
        statuses += target.statuses
        dropped += target.dropped
        problems |= dict.fromkeys(target.problems)
        fell_back |= target.fell_back
    segment = Segment(text, tuple(tags), tuple(spans), tuple(choices))
    return Target(
        segment, tuple(origins), tuple(confidences), tuple(statuses), tuple(dropped), tuple(problems), None, fell_back
    )


def stand_ins(count: int, *texts: str) -> list[str]:
    """Placeholders that none of the texts has."""
    stem = "{ph"
    while count and any(stem in text for text in texts):
        stem += "x" * len(stem)
    return [f"{stem}{number}}}" for number in range(count)]
