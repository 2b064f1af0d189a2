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
class TaggedText:
    """This is the text that a pair of tags encloses, with the index and the markup of the opening tag."""

    index: int
    markup: str
    text: str

    @property
    def key(self) -> tuple[str, str]:
        """The key is equal for pairs that enclose the same words, whatever their case and spacing."""
        return self.markup, _squeezed(self.text)

    @property
    def is_padded(self) -> bool:
        return self.text != self.text.strip()


@dataclass(frozen=True)
class Point:
    """A point is a tag that encloses nothing, with the word on each side. At the segment's edge, that is ''."""

    index: int
    markup: str
    before: str
    after: str


def spans(segment: Segment, with_ranges: bool) -> list[TaggedText]:
    """Return what each pair encloses. `with_ranges` adds pairs of two elements, such as <bpt> and <ept>."""
    found = []
    for index, tag in enumerate(segment.tags):
        if tag.kind == "open" and tag.partner is not None:
            closing = segment.tags[tag.partner]
            if is_in_other_syntax(tag) or (with_ranges if is_range_half(tag) else tag.name == closing.name):
                found.append(TaggedText(index, tag.markup, segment.text[tag.offset : closing.offset]))
    return found


def is_in_other_syntax(tag: Tag) -> bool:
    """Whether XML and XLIFF would not take the tag for half of a pair: &lt;b&gt;, <0> or <x id="START_LINK"/>."""
    return tag.syntax != XML or (is_range_half(tag) and tag.name.rpartition(":")[2] in ("x", "ph"))


def points(segment: Segment) -> list[Point]:
    """Return the self-closing tags, and the halves of pairs whose other half is not in the segment."""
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


def match_spans(wanted: Sequence[TaggedText], found: Sequence[TaggedText]) -> list[bool]:
    """Say for each wanted pair whether a found one encloses its words. No found pair is used twice."""
    unused = Counter(span.key for span in found)
    matches = []
    for span in wanted:
        matches.append(unused[span.key] > 0)
        unused[span.key] -= 1
    return matches


def match_points(wanted: Sequence[Point], found: Sequence[Point]) -> list[bool]:
    """Say for each wanted point whether a found one shares a neighbouring word. No found point is used twice."""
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


def contained(wanted: Sequence[TaggedText], reference: Segment, hypothesis: Segment) -> list[bool]:
    """Say for each of the reference's pairs whether the hypothesis has its words in a row, tagged or not."""
    reference_words, hypothesis_words = _spaced(reference.text), _spaced(hypothesis.text)
    return [
        _spaced(span.text) in hypothesis_words
        if _spaced(span.text) in reference_words
        else _squeezed(span.text) in _squeezed(hypothesis.text)  # the pair lies inside a word
        for span in wanted
    ]


def placement_key(segment: Segment) -> Hashable:
    """Return a key that is equal for translations whose tags stand at the same words, whatever their other text."""
    places = [span.key for span in spans(segment, with_ranges=True)]
    places += [(point.markup, f"{point.before} {point.after}") for point in points(segment)]
    return tuple(sorted(places))


def _words(text: str) -> list[str]:
    return _WORD.findall(html.unescape(text).casefold())


def _spaced(text: str) -> str:
    return f" {' '.join(_words(text))} "


def _squeezed(text: str) -> str:
    return "".join(html.unescape(text).casefold().split())
