"""Comparing the constructs of a translated page with its source's: a lost `:::`, or a keyword that is translated."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from mtrain_markup.formats.base import Fault
from mtrain_markup.formats.markdown.blocks import Keyword, MarkdownPage

_MOST_ALIGNED = 2000  # keywords of a page


def keyword_faults(source: MarkdownPage, target: MarkdownPage) -> Iterator[Fault]:
    """A construct that has only moved is no fault."""
    ours, theirs = Counter(each.name for each in source.keywords), Counter(each.name for each in target.keywords)
    lost, added = ours - theirs, theirs - ours
    for old, new, offset in _differences(source.keywords, target.keywords) if lost or added else ():
        gone, come = list(_taken(old, lost)), list(_taken(new, added))
        for one, other in zip(gone, come, strict=False):
            yield Fault(target.file.line_at(other.offset), "", f"{one.name} has become {other.name}", "renamed")
        for one in gone[len(come) :]:
            message = f"{one.name} from line {source.file.line_at(one.offset)} of the source is missing"
            yield Fault(target.file.line_at(offset), "", message, "missing")
        for other in come[len(gone) :]:
            yield Fault(target.file.line_at(other.offset), "", f"{other.name} is not in the source", "invented")
    yield from _lost_settings([each for each in source.keywords if ours[each.name] == theirs[each.name]], target)


def _lost_settings(ours: Sequence[Keyword], target: MarkdownPage) -> Iterator[Fault]:
    """A translator may add a setting, and may move a construct with its settings."""
    counterparts = defaultdict[str, deque[Keyword]](deque)
    for keyword in target.keywords:
        counterparts[keyword.name].append(keyword)
    lost = _counted_settings(ours) - _counted_settings(target.keywords)
    for keyword in ours if lost else ():
        other = counterparts[keyword.name].popleft()
        for setting in keyword.settings:
            if setting not in other.settings and lost[keyword.name, setting] > 0:
                lost[keyword.name, setting] -= 1
                yield Fault(target.file.line_at(other.offset), "", f"{keyword.name} has lost {setting}", "missing")


def _counted_settings(keywords: Sequence[Keyword]) -> Counter[tuple[str, str]]:
    return Counter((each.name, setting) for each in keywords for setting in each.settings)


def _differences(
    ours: Sequence[Keyword], theirs: Sequence[Keyword]
) -> Iterator[tuple[Sequence[Keyword], Sequence[Keyword], int]]:
    """The runs that differ, each with its offset in the translation."""
    if max(len(ours), len(theirs)) > _MOST_ALIGNED:
        yield ours, theirs, 0
        return
    matcher = SequenceMatcher(None, [each.name for each in ours], [each.name for each in theirs])
    for tag, start, end, first, last in matcher.get_opcodes():
        if tag != "equal":
            yield ours[start:end], theirs[first:last], theirs[first - 1].offset if first else 0


def _taken(keywords: Sequence[Keyword], counts: Counter[str]) -> Iterator[Keyword]:
    for keyword in keywords:
        if counts[keyword.name] > 0:
            counts[keyword.name] -= 1
            yield keyword
