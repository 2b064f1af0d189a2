"""A paragraph or a list as the sentences that a CAT tool's memory would have."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from mtrain_markup.markup.assembling import joined, with_origins_in
from mtrain_markup.markup.dividing import has_prose, sentences
from mtrain_markup.markup.editing import Cursor, Stretch, after_tags, before_tags, between, excerpt
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.memory.adaptation import ADAPTED
from mtrain_markup.text.sentences import split_sentences

_UNSPACED_ENDS = ("。", "！", "？")


class _SentenceRun(NamedTuple):
    stretch: Stretch
    match: Target | None


class SentenceMatches:
    """`assemble` takes a target for each of the `misses`, which are the runs of sentences without a match."""

    def __init__(self, segment: Segment, language: str, match: Callable[[Segment], Target | None]) -> None:
        self._segment, self._pieces = segment, list[_SentenceRun]()
        blocks = [_divided(segment, block, language) for block in _blocks(segment)]
        if blocks and blocks[0][0].end.offset - blocks[0][0].start.offset == len(segment.text):
            blocks = []  # it is one sentence, which has been looked up
        for block in blocks:
            pieces = [_SentenceRun(stretch, match(excerpt(segment, stretch).segment)) for stretch in block]
            for is_missed, group in groupby(pieces, lambda piece: piece.match is None):
                run = list(group)
                self._pieces += (
                    [_SentenceRun(Stretch(run[0].stretch.start, run[-1].stretch.end), None)] if is_missed else run
                )
        self.matches = [piece.match for piece in self._pieces if piece.match]
        self.misses = [excerpt(segment, piece.stretch).segment for piece in self._pieces if not piece.match]

    def assemble(self, translations: Sequence[Target]) -> Target:
        remaining = iter(translations)
        frames = [excerpt(self._segment, each) for each in between(self._segment, [p.stretch for p in self._pieces])]
        results = [with_origins_in(frames[0], Target.of(frames[0].segment))]
        for (stretch, match), frame in zip(self._pieces, frames[1:], strict=True):
            result = match or next(remaining)
            following = with_origins_in(frame, Target.of(frame.segment))
            if frame is not frames[-1] and following.render() in ("", " "):  # between two sentences
                following = Target.plain("" if result.segment.text.endswith(_UNSPACED_ENDS) else " ")
            results += (with_origins_in(excerpt(self._segment, stretch), result), following)
        if translations:
            return replace(joined(results), made_by="engine")
        return replace(joined(results), made_by="memory", score=ADAPTED)  # Nobody has approved them together.


def _blocks(segment: Segment) -> list[Stretch]:
    """What stands between boundaries. None if one of them could not be translated by itself."""
    if segment.choices or "''" in segment.text:  # how apostrophes are escaped depends on the whole message
        return []
    blocks = [each for each in sentences(segment) if has_prose(excerpt(segment, each).segment)]
    return blocks if all(_holds_its_pairs(segment, each) for each in blocks) else []


def _holds_its_pairs(segment: Segment, stretch: Stretch) -> bool:
    inside = range(stretch.start.tags, stretch.end.tags)
    return all((partner := segment.tags[index].partner) is None or partner in inside for index in inside)


def _divided(segment: Segment, block: Stretch, language: str) -> list[Stretch]:
    stretches, inner = [], _unwrapped(segment, block)
    start = inner.start
    for gap in _gaps(segment, inner, language):
        is_copied = any(span.start < gap.end.offset and gap.start.offset < span.end for span in segment.spans)
        if not is_copied and _holds_its_pairs(segment, Stretch(start, gap.start)):
            stretches.append(Stretch(start, gap.start))
            start = gap.end
    return [*stretches, Stretch(start, inner.end)] if stretches else [block]


def _unwrapped(segment: Segment, block: Stretch) -> Stretch:
    """Less the pairs around all of it."""
    (start, first), (end, last) = block
    tags = segment.tags
    while first < last - 1 and (tags[first].offset, tags[first].partner, tags[last - 1].offset) == (
        start,
        last - 1,
        end,
    ):
        first, last = first + 1, last - 1
    return Stretch(Cursor(start, first), Cursor(end, last))


def _gaps(segment: Segment, block: Stretch, language: str) -> Iterator[Stretch]:
    """The white space between sentences. Tags stay with the sentence that they touch."""
    texts = split_sentences(segment.text[block.start.offset : block.end.offset].replace("\n", " "), language)[:-1]
    for text, length in zip(texts, accumulate(map(len, texts)), strict=True):
        end = block.start.offset + length
        start = end - len(text) + len(text.rstrip())
        if start == end:
            first, last = before_tags(segment, end).tags, after_tags(segment, end).tags
            cut = next((at for at in range(first, last) if segment.tags[at].kind == "open"), last)
            yield Stretch(Cursor(start, cut), Cursor(end, cut))
        elif after_tags(segment, start).tags == before_tags(segment, end).tags:
            yield Stretch(after_tags(segment, start), before_tags(segment, end))
