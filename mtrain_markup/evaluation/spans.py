"""Where a tag stands, in terms of words, so that it can be compared between different translations."""

import html
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import regex

from mtrain_markup.markup.segment import XML, Segment, Tag
from mtrain_markup.markup.syntaxes.xml import is_range_half
from mtrain_markup.scripts import UNSPACED_LETTER

_WORD = regex.compile(rf"[\w--{UNSPACED_LETTER}]+|\S", regex.V1)


@dataclass(frozen=True)
class Span:
    """A pair, by the index and markup of its opening tag, and the text that it encloses."""

    index: int
    markup: str
    text: str

    @property
    def key(self) -> tuple[str, str]:
        """Equal for pairs that enclose the same words, whatever their case and spacing."""
        return self.markup, _squeezed(self.text)

    @property
    def is_padded(self) -> bool:
        return self.text != self.text.strip()


@dataclass(frozen=True)
class Point:
    """A tag that encloses nothing, and the words on either side; at the segment's edge, that is ''."""

    index: int
    markup: str
    before: str
    after: str


def spans(segment: Segment, with_ranges: bool) -> list[Span]:
    """Ranges are the pairs that XLIFF and TMX write as two elements, such as <bpt> and <ept>."""
    found = []
    for index, tag in enumerate(segment.tags):
        if tag.kind == "open" and tag.partner is not None:
            closing = segment.tags[tag.partner]
            if is_spelled(tag) or (with_ranges if is_range_half(tag) else tag.name == closing.name):
                found.append(Span(index, tag.markup, segment.text[tag.offset : closing.offset]))
    return found


def is_spelled(tag: Tag) -> bool:
    """Whether half of a pair is not one to XML or XLIFF: it is &lt;b&gt;, <0> or <x id="START_LINK"/>, say."""
    return tag.syntax != XML or (is_range_half(tag) and tag.name.rpartition(":")[2] in ("x", "ph"))


def points(segment: Segment) -> list[Point]:
    """Self-closing tags, and halves of pairs whose other half is not in the segment."""
    return [
        Point(
            index,
            tag.markup,
            "".join(_words(segment.text[: tag.offset])[-1:]),
            "".join(_words(segment.text[tag.offset :])[:1]),
        )
        for index, tag in enumerate(segment.tags)
        if tag.partner is None
    ]


def match_spans(wanted: Sequence[Span], found: Sequence[Span]) -> list[bool]:
    """For each wanted pair, whether a found one encloses its words. None is used twice."""
    unused = Counter(span.key for span in found)
    matches = []
    for span in wanted:
        matches.append(unused[span.key] > 0)
        unused[span.key] -= 1
    return matches


def match_points(wanted: Sequence[Point], found: Sequence[Point]) -> list[bool]:
    """For each wanted point, whether a found one shares a neighbouring word. None is used twice."""
    unused, matches = list(found), [False] * len(wanted)
    for sides in (2, 1):
        for position, point in enumerate(wanted):
            for other in () if matches[position] else unused:
                shared = (other.before == point.before) + (other.after == point.after)
                if other.markup == point.markup and shared >= sides:
                    unused.remove(other)
                    matches[position] = True
                    break
    return matches


def contained(wanted: Sequence[Span], reference: Segment, hypothesis: Segment) -> list[bool]:
    """For each of the reference's pairs, whether the hypothesis has its words in a row, tagged or not."""
    reference_words, hypothesis_words = _spaced(reference.text), _spaced(hypothesis.text)
    return [
        _spaced(span.text) in hypothesis_words
        if _spaced(span.text) in reference_words
        else _squeezed(span.text) in _squeezed(hypothesis.text)  # the pair lies inside a word
        for span in wanted
    ]


def placement_key(segment: Segment) -> Hashable:
    """Equal for translations whose tags stand at the same words, whatever the rest of their text."""
    places = [span.key for span in spans(segment, with_ranges=True)]
    places += [(point.markup, f"{point.before} {point.after}") for point in points(segment)]
    return tuple(sorted(places))


def _words(text: str) -> list[str]:
    return _WORD.findall(html.unescape(text).casefold())


def _spaced(text: str) -> str:
    return f" {' '.join(_words(text))} "


def _squeezed(text: str) -> str:
    return "".join(html.unescape(text).casefold().split())
