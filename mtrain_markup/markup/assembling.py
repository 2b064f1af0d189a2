"""Putting the results of a segment's parts together again."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mtrain_markup.errors import InputError
from mtrain_markup.markup.editing import Excerpt
from mtrain_markup.markup.result import Placement, Result, plain_text, written
from mtrain_markup.markup.segment import Segment

# Takes from the results of all the parts, in order, as many as it needs.
Assemble = Callable[[Iterator[Result]], Result]


def unchanged(segment: Segment, confidence: float = 1.0) -> Result:
    tags = (Placement(tag.markup, tag.offset, confidence, "placed", index) for index, tag in enumerate(segment.tags))
    return Result(segment.render(), tuple(tags))


def constant(result: Result) -> Assemble:
    return lambda results: result


def in_a_row(steps: Sequence[Assemble]) -> Assemble:
    return steps[0] if len(steps) == 1 else lambda results: joined([step(results) for step in steps])


def traced(excerpt: Excerpt, step: Assemble) -> Assemble:
    """From a step for an excerpt, one whose tags name their index in the segment that it came from."""
    if excerpt.origins == range(len(excerpt.segment.tags)):
        return step

    def assemble(results: Iterator[Result]) -> Result:
        result = step(results)
        tags = (
            tag if tag.source_index is None else replace(tag, source_index=excerpt.origins[tag.source_index])
            for tag in result.tags
        )
        return replace(result, tags=tuple(tags))

    return assemble


def filled(outer: Assemble, inner: Mapping[str, Assemble]) -> Assemble:
    """`inner` gives what is to replace each stand-in in the outer step's text."""
    if not inner:
        return outer

    def assemble(results: Iterator[Result]) -> Result:
        result = outer(results)
        text = plain_text(result)
        edits = []
        for stand_in, step in inner.items():
            start = text.find(stand_in)
            if start < 0:
                raise InputError("the translation lost a value")
            edits.append((start, start + len(stand_in), step(results)))
        return edited(result, sorted(edits, key=lambda edit: edit[0]))

    return assemble


def edited(result: Result, edits: Sequence[tuple[int, int, Result]]) -> Result:
    """The result with ranges of its text, in order, replaced. A tag inside such a range goes behind it."""
    text = plain_text(result)
    placed = [tag for tag in result.tags if tag.offset is not None]
    pieces, done, taken = [], 0, 0
    for start, end, replacement in [*edits, (len(text), len(text), Result(""))]:
        tags = []
        while taken < len(placed) and (offset := placed[taken].offset or 0) <= start:
            tags.append(replace(placed[taken], offset=max(0, offset - done)))
            taken += 1
        pieces += [written(text[done:start], tags), replacement]
        done = end
    dropped = tuple(tag for tag in result.tags if tag.offset is None)
    return joined([replace(result, text="", tags=dropped), *pieces])


def joined(results: Iterable[Result]) -> Result:
    texts, placed, dropped, problems = [], [], [], []
    length, fell_back = 0, False
    for result in results:
        if result.error:
            raise InputError(result.error)
        texts.append(result.text)
        own = [replace(tag, offset=tag.offset + length) for tag in result.tags if tag.offset is not None]
        placed += own
        dropped += [tag for tag in result.tags if tag.offset is None]
        problems += list(result.problems)
        length += len(result.text) - sum(len(tag.tag) for tag in own)
        fell_back |= result.fell_back
    return Result("".join(texts), (*placed, *dropped), None, fell_back, tuple(dict.fromkeys(problems)))


def stand_ins(count: int, *texts: str) -> list[str]:
    """Placeholders that none of the texts has."""
    stem = "{ph"
    while count and any(stem in text for text in texts):
        stem += "x" * len(stem)
    return [f"{stem}{number}}}" for number in range(count)]
