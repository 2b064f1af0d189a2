"""Places where only a tag keeps two words apart, as in `open<br/>Close`."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from mtrain_markup.markup.segment import Segment, Tag
from mtrain_markup.markup.spacing.neighbours import separates, would_join
from mtrain_markup.markup.target import Target


class Seams:
    """The seams of one text. `text` has a space at each, so that its words can be aligned without the tags."""

    def __init__(self, text: str, tags: Sequence[Tag]) -> None:
        offsets = sorted({tag.offset for tag in tags if separates(tag)})
        offsets = [at for at in offsets if would_join(text[at - 1 : at], text[at : at + 1])]
        self.text = " ".join(text[start:end] for start, end in zip([0, *offsets], [*offsets, None], strict=True))
        self._offsets = offsets
        self._line_breaks = {tag.offset for tag in tags if tag.is_line_break}
        self._spaces = [offset + count for count, offset in enumerate(offsets)]

    def opened(self, segment: Segment) -> Segment:
        """The segment that this was made of, with those spaces and without its tags."""

        def before(offset: int) -> int:
            return offset + bisect_left(self._offsets, offset)

        spans = tuple(span._replace(start=self.open_offset(span.start), end=before(span.end)) for span in segment.spans)
        return Segment(
            self.text,
            (),
            spans,
            tuple(choice.moved(before)._replace(start=self.open_offset(choice.start)) for choice in segment.choices),
        )

    def open_offset(self, offset: int) -> int:
        """The same place in the text with those spaces, and after one that stands there."""
        return offset + bisect_right(self._offsets, offset)

    def closed(self, offset: int) -> int:
        """The same place in the text without those spaces."""
        return offset - bisect_left(self._spaces, offset)

    def mended(self, result: Target, source: Sequence[Tag]) -> Target:
        """The result without those spaces beside which one of the source's tags keeps the words apart again.

        Where a line break did that before, the nearest one goes back there.
        """
        if not self._spaces or result.error:
            return result
        placed = [each for each in result.tags if each.offset is not None]
        kinds = [source[each.source_index] if each.source_index is not None else None for each in placed]
        breaks = [number for number, tag in enumerate(kinds) if tag and tag.is_line_break]
        wanted = [space for space in self._spaces if self.closed(space) in self._line_breaks]
        for space in wanted[: len(breaks)]:
            nearest = min((abs((placed[number].offset or 0) - space), number) for number in breaks)[1]
            breaks.remove(nearest)
            if placed[nearest].offset not in (space, space + 1):
                placed[nearest] = replace(placed[nearest], offset=space, status="repaired")
        apart = {each.offset for each, tag in zip(placed, kinds, strict=True) if tag and separates(tag)}
        gone = [space for space in self._spaces if {space, space + 1} & apart]
        text = "".join(each for offset, each in enumerate(result.segment.text) if offset not in gone)
        placed = [replace(each, offset=(at := each.offset or 0) - bisect_left(gone, at)) for each in placed]
        placed.sort(key=lambda each: each.offset or 0)
        return result.rewritten(text, placed + [each for each in result.tags if each.offset is None])
