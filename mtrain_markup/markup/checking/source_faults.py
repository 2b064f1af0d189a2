"""Markup that is broken in a catalog's source. A translation may copy it, mend it or drop it."""

import re
from collections import Counter
from collections.abc import Collection

from mtrain_markup.markup.checking import prose
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.editing import only_tags, without_spans
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.html import LOOKS, VOID
from mtrain_markup.markup.limits import UNCLOSED_BRACE
from mtrain_markup.markup.parsing import LONE_BRACE
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Pair, Segment

_MOST_SOUGHT = 20  # marks; each search reads the whole text
_TAG = re.compile(r"(?:<|&lt;)/?(?P<name>[\w:.-]+)(?P<details>\s[^<>]*?[^\s/])?\s*(?P<slash>/?)(?:>|&gt;)")
_VALUE = re.compile(r"""=\s*(?:"[^"]*"|'[^']*')""")
_START = re.compile(r"(?:</?|%\(|[%$]?\{+)(?=\w)")
_GLUED_ATTRIBUTE = re.compile(r"<\w+=")
_WORD = re.compile(r"\w+")


def lone_halves(segment: Segment) -> list[Mark]:
    """The start and end tags that lack their other half, as both do in `<b>Save<b>`."""
    return [mark for mark in marks_of(segment) if _is_lone(mark)]


def copied_faults(source: Segment, target: Segment) -> list[Mark]:
    """The target's lone halves, and its marks that are misspelled in the source, as `<a href="/a>` and `{{name}`."""
    misspelled = {mark.written for mark in marks_of(source) if _is_misspelled(source, mark)}
    return [mark for mark in marks_of(target) if _is_lone(mark) or mark.written in misspelled]


def _is_lone(mark: Mark) -> bool:
    tag = _TAG.fullmatch(mark.written) if mark.is_certain and not mark.partner else None
    if not tag or _name(mark) in VOID:
        return False
    return not tag["slash"] or (_name(mark) in LOOKS and not tag["details"])  # a style of nothing is a slip


def _name(mark: Mark) -> str:
    return tag["name"].lower() if (tag := _TAG.fullmatch(mark.written)) else ""


def _is_misspelled(segment: Segment, mark: Mark) -> bool:
    if mark.span and mark.is_placeholder:
        braces = (span for span in segment.spans if span.name in (UNCLOSED_BRACE, LONE_BRACE))
        is_unbalanced = "{" in mark.written and segment.text.count("{") != segment.text.count("}")
        return is_unbalanced and any(span.end == mark.span.start or span.start == mark.span.end for span in braces)
    if _GLUED_ATTRIBUTE.match(decode(mark.written)):
        return True
    return bool(_name(mark)) and not {'"', "'"}.isdisjoint(_VALUE.sub("", decode(mark.written)))


def without_misspelled(source: Segment, target: Segment) -> tuple[Pair, Problem] | None:
    """The two without what the target spells rightly and the source does not, even if it has become text there."""
    ours, theirs = marks_of(source), [mark for mark in marks_of(target) if mark.is_certain]
    spare = Counter(mark.written for mark in theirs) - Counter(mark.written for mark in ours)
    broken = {mark.written for mark in theirs if _is_lone(mark) or _is_misspelled(target, mark)}
    misspelled = [mark for mark in ours if _is_misspelled(source, mark)]
    gone, mended = list[Mark](), list[Mark]()
    for mark in [each for each in theirs if each.written not in broken and spare[each.written]][:_MOST_SOUGHT]:
        own = [each for each in misspelled if each not in gone and _letters(each) == _letters(mark)]
        is_sought = sum(each.written == mark.written for each in mended) < _count_remains(source, mark)
        if spare[mark.written] and (own or is_sought):
            spare[mark.written] -= 1
            gone += own[:1]
            mended.append(mark)
    if not mended:
        return None
    reason = f"the source misspells {short(mended[0].written)}, and the target does not copy that"
    return (_without(source, gone), _without(target, mended)), problem("broken-source", reason)


def _letters(mark: Mark) -> str:
    return "".join(_WORD.findall(decode(mark.written)))


def _count_remains(source: Segment, mark: Mark) -> int:
    """How often the source's text has the mark's first signs and its words, but not the whole of it."""
    written = decode(mark.written)
    text = decode(prose.without_values(source) if mark.is_placeholder else source.text)
    if not (start := _START.match(written)) or written in text:
        return 0
    words = _WORD.findall(written)[: 1 if start[0] == "%(" else None]  # Python's may lack its type
    return len(re.findall(re.escape(start[0]) + r"\W{0,4}".join(words) + r"(?!\w)", text))


def without_lone_halves(source: Segment, target: Segment) -> tuple[Pair, Problem] | None:
    """The two without the elements of which the source has more lone halves than the target."""
    lone = lone_halves(source)
    fewer = Counter(map(_name, lone)) - Counter(map(_name, lone_halves(target)))
    names = {name for name in fewer if _adds_no_fault(source, target, name)}
    if not (mended := [mark for mark in lone if _name(mark) in names]):
        return None
    reason = f"the source's {short(mended[-1].written)} has no other half, and the target does not copy that"
    return (_without_bare(source, names), _without_bare(target, names)), problem("broken-source", reason)


def _adds_no_fault(source: Segment, target: Segment, name: str) -> bool:
    """Whether the target has no lone half of this name, or has all the source's tags and mends only some."""
    ours, theirs = (sum(_name(mark) == name for mark in marks_of(each)) for each in (source, target))
    return ours == theirs or name not in map(_name, lone_halves(target))


def _without_bare(segment: Segment, names: Collection[str]) -> Segment:
    """Tags with attributes stay, so that those are still compared."""
    tags = ((mark, _TAG.fullmatch(mark.written)) for mark in marks_of(segment))
    return _without(segment, [mark for mark, tag in tags if tag and not tag["details"] and _name(mark) in names])


def _without(segment: Segment, marks: Collection[Mark]) -> Segment:
    spans, indices = {mark.span for mark in marks}, {mark.index for mark in marks}
    return only_tags(without_spans(segment, spans), lambda index: index not in indices).segment
