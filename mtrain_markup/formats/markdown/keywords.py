"""Comparing the constructs of a translated page with its source's: a lost `:::`, or a keyword that is translated."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from operator import attrgetter

from mtrain_markup.formats.base import Fault
from mtrain_markup.formats.markdown.blocks import Keyword, MarkdownPage, parse_page
from mtrain_markup.formats.markdown.lost_closings import closing_edits
from mtrain_markup.formats.text_file import Edit
from mtrain_markup.markup.checking.kinds import short

# The name of a box, a directive, a shortcode or a component. Labels are left out, since other places refer to them.
_NAMED = re.compile(r"(?:[:!?/`~]{2,}\+?\{?|\[!|\{\{< /?|\{% |</?)(\w[\w.:/-]*)[]}%> ]*")
_LONGEST_SYNTAX = 500
_MOST_NAMED = 3  # lost parts of one construct
_MOST_ALIGNED = 2000  # keywords of a page


def keyword_faults(source: MarkdownPage, target: MarkdownPage) -> Iterator[Fault]:
    """A construct that has only moved is no fault."""
    ours, theirs = Counter(each.name for each in source.keywords), Counter(each.name for each in target.keywords)
    lost, added = ours - theirs, theirs - ours
    edits = _restorations(source, target) if lost and added else []
    edits = edits or (closing_edits(source, target) if lost and not added else [])
    is_mendable = bool(edits)
    for old, new, offset in _differences(source.keywords, target.keywords) if lost or added else ():
        gone, come = list(_taken(old, lost)), list(_taken(new, added))
        for one, other in zip(gone, come, strict=False):
            message = f"{one.name} has become {other.name}"
            yield Fault(target.file.line_at(other.offset), "", message, "renamed", is_mendable, edits)
            edits = []  # The first fault has those of all.
        for one in gone[len(come) :]:
            message = f"{one.name} from line {source.file.line_at(one.offset)} of the source is missing"
            yield Fault(target.file.line_at(offset), "", message, "missing", is_mendable, edits)
            edits = []
        for other in come[len(gone) :]:
            yield Fault(target.file.line_at(other.offset), "", f"{other.name} is not in the source", "invented")
    paired = [each for each in source.keywords if ours[each.name] == theirs[each.name]]
    yield from _lost(paired, target, attrgetter("settings"), "missing")
    yield from _lost(paired, target, attrgetter("values"), "changed-code")


def _restorations(source: MarkdownPage, target: MarkdownPage) -> list[Edit]:
    """The edits that put translated keywords back, if the page then has exactly the source's constructs."""
    if len(source.keywords) != len(target.keywords):
        return []
    edits: list[Edit] = []
    for one, other in zip(source.keywords, target.keywords, strict=True):
        old, new = _NAMED.fullmatch(one.name), _NAMED.fullmatch(other.name)
        if old and new and one.name != other.name:
            written = _word_in(source.file.text, old[1], one.offset)
            found = _word_in(target.file.text, new[1], max(other.offset, edits[-1].end if edits else 0))
            edits += [Edit(*found.span(), written[0])] if written and found else []
    restored = parse_page(replace(target.file, text=target.file.edited(edits)), target.dialect) if edits else target
    return edits if [each.name for each in restored.keywords] == [each.name for each in source.keywords] else []


def _word_in(text: str, word: str, start: int) -> re.Match[str] | None:
    pattern = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)", re.IGNORECASE)
    return pattern.search(text, start, start + _LONGEST_SYNTAX)


def _lost(
    ours: Sequence[Keyword], target: MarkdownPage, parts_of: Callable[[Keyword], Sequence[str]], kind: str
) -> Iterator[Fault]:
    """A translator may add a setting, and may move a construct with its settings."""

    def counted(keywords: Sequence[Keyword]) -> Counter[tuple[str, str]]:
        return Counter((each.name, part) for each in keywords for part in parts_of(each))

    counterparts = defaultdict[str, deque[Keyword]](deque)
    for keyword in target.keywords:
        counterparts[keyword.name].append(keyword)
    lost = counted(ours) - counted(target.keywords)
    for keyword in ours if lost else ():
        other = counterparts[keyword.name].popleft()
        kept, gone = set(parts_of(other)), []
        for part in parts_of(keyword):
            if part not in kept and lost[keyword.name, part] > 0:
                lost[keyword.name, part] -= 1
                gone.append(part)
        for part in gone[:_MOST_NAMED]:
            yield Fault(target.file.line_at(other.offset), "", f"{keyword.name} has lost {short(part)}", kind)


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
