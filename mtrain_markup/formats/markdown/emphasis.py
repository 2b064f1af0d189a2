"""Where CommonMark reads emphasis otherwise than it is meant, and how to write it so that it does not."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mtrain_markup.formats.markdown.constructs import InlineMarkup
from mtrain_markup.formats.markdown.dialect_markup import masked
from mtrain_markup.formats.markdown.scanner import Range
from mtrain_markup.markup.assembling import edited
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target

MARKS = re.compile(r"[*_~]+")
_SPELLED = re.compile(r"(\*\*|~~)[^*~]{1,500}\1|\*(?=\S)[^*]{1,500}(?<=\S)\*|(?<![A-Za-z0-9_])(__?)[^\s_][^_]{0,500}\2")


def has_marks(segment: Segment) -> bool:
    return bool(MARKS.search(segment.text)) or any(MARKS.fullmatch(tag.markup) for tag in segment.tags)


def unread(content: str, pieces: Sequence[InlineMarkup]) -> list[Range]:
    """What is spelled as emphasis, but is text to CommonMark, as _Datei_en and **注意：**門 are."""
    return [match.span() for match in _SPELLED.finditer(masked(content, pieces))]


def up_to_inner(content: str, pieces: Sequence[InlineMarkup]) -> Iterator[Range]:
    """From the start of an emphasis to that of another inside it which has the same marks."""
    starts = defaultdict[str, list[int]](list)
    for kind, start, end in pieces:
        if MARKS.fullmatch(content, start, end):
            opened = starts[content[start:end]]
            if kind.endswith("_open"):
                yield from ((outer, end) for outer in opened[-1:])
                opened.append(start)
            else:
                del opened[-1:]


def counted(markup: Iterable[str]) -> Counter[str]:
    """A source's _ may have become *, so the two count as one."""
    return Counter(each.replace("_", "*") if MARKS.fullmatch(each) else each for each in markup)


def _pairs(result: Target) -> Iterator[tuple[int, int]]:
    """The indices of each pair's halves among the result's tags."""
    for index, tag in enumerate(result.segment.tags):
        if tag.kind == "close" and tag.partner is not None and MARKS.fullmatch(tag.markup):
            yield tag.partner, index


def tightened(result: Target) -> Target:
    """Emphasis neither starts nor ends with a space, and inside a word only * marks it."""
    text, tags = result.segment.text, list(result.tags)
    for first, last in _pairs(result):
        start, end, delimiter = tags[first].offset or 0, tags[last].offset or 0, tags[first].tag
        inner = text[start:end]
        if inner.strip():
            start = min(end - len(inner.lstrip()), tags[first + 1].offset or 0)
            end = max(end - len(inner) + len(inner.rstrip()), tags[last - 1].offset or 0)
        if text[start - 1 : start].isalnum() or text[end : end + 1].isalnum():
            delimiter = delimiter.replace("_", "*")
        tags[first], tags[last] = (
            replace(tags[first], offset=start, tag=delimiter),
            replace(tags[last], offset=end, tag=delimiter),
        )
    return result.respelled(tags).rewritten(text, tags)


def flanked(result: Target) -> Target:
    """In **「a」**b, the pair does not close before a letter. It does before that letter's reference."""
    text, tags, letters = result.segment.text, result.tags, set()
    for first, last in _pairs(result):
        start, end = tags[first].offset or 0, tags[last].offset or 0
        if not text[start : start + 1].isalnum() or tags[first + 1].offset == start:
            letters.add(start - 1)
        if not text[end - 1 : end].isalnum() or tags[last - 1].offset == end:
            letters.add(end)
    offsets = sorted(at for at in letters if 0 <= at < len(text) and text[at].isalnum())
    return edited(result, [(at, at + 1, Target.plain(f"&#{ord(text[at])};")) for at in offsets])
