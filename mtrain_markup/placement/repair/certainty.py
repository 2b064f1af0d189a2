"""Whether a repair can be known to be right. Where it cannot, the translation stays as it is, for a person."""

import re
import unicodedata
from collections.abc import Sequence

from mtrain_markup.markup.checking import prose
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.checking.source_faults import copied_faults, lone_halves
from mtrain_markup.markup.result import DOUBTFUL_BELOW, Problem
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.placement.repair.placeholders import unmatched
from mtrain_markup.placement.repair.revision import Revision

_FEWEST_OF_A_JOB = 3  # segments; fewer that have lost all their tags may as well be out of date
_FEWEST_OF_A_PART, _LEAST_SHARE = 10, 0.1  # where other segments still have their tags
_FEWEST_IN_CATALOG, _LEAST_SHARE_IN_CATALOG, _MOST_OUTDATED = 5, 0.8, 0.2
_SHORTEST_COMPARED, _SHORTEST_WORD = 30, 4  # letters; the second is compared with a text that has none
_MOST_UNEQUAL, _MOST_WITH_OTHER_SENTENCES = 2.2, 1.5  # times the other's length
_MOST_IF_SHORT = 5  # for texts of half that many letters
_ODD = ("nesting", "emptied", "added-style")  # the last, as where a link of the translator's own is wrapped in another
_WIDE_LETTER = 2.6  # Latin letters
_SENTENCE_END = re.compile(r"(?:[^\W\d]{2}|\W)[.!?।؟]\W*\s+(?=[^\W\da-z])|[。！？](?=\s*\w)")
_HOST = re.compile(r"(?<![\w./@-])[a-z][a-z\d-]{1,62}\.[a-z][a-z\d-]{1,62}\.[a-z]{2,6}(?![\w/-])", re.ASCII)
_AMOUNT = re.compile(r"\d\s?[%$]|[%$]\d")
_TRACE = re.compile(r"[@#*_{}\[\]\\^]|[0-9](?=[A-Za-zÀ-ɏЀ-ӿ]{3})|(?<=[a-zà-ɏа-ӿ]{3})[0-9]")
_PART_OF_TAG = re.compile(r"""=\s?["']|</|<\w""")
_QUOTATION_MARK = re.compile('["„“”«»「]')
_OPEN_ON_THE_LEFT, _OPEN_ON_THE_RIGHT = re.compile(r"""[\s("'„“‘«「（]"""), re.compile(r"""[\s)"'“”’»」）.,;:!?]""")


def is_tagging_job(pairs: Sequence[Pair], *, is_catalog: bool) -> bool:
    """Whether so many of a file's translations have lost all their tags that a tool must have stripped them.

    In a program's catalog, a few such translations are mostly older than their sources.
    """
    tagged = [pair for pair in pairs if pair[0].tags]
    bare = [pair for pair in tagged if not pair[1].tags]
    if is_catalog:
        is_enough = len(bare) >= max(_FEWEST_IN_CATALOG, _LEAST_SHARE_IN_CATALOG * len(tagged))
        return is_enough and sum(bool(outdated_words(*pair)) for pair in bare) <= _MOST_OUTDATED * len(bare)
    return len(bare) >= (
        _FEWEST_OF_A_JOB if len(bare) == len(tagged) else max(_FEWEST_OF_A_PART, _LEAST_SHARE * len(tagged))
    )


def outdated_words(source: Segment, target: Segment) -> str | None:
    """Why the target may translate another text, such as an older source."""
    shorter, longer = sorted((_length(source), _length(target)))
    counts = [len(_SENTENCE_END.findall(each.text)) for each in (source, target)]
    most_unequal = _MOST_UNEQUAL if counts[0] == counts[1] else _MOST_WITH_OTHER_SENTENCES
    most_unequal = most_unequal if longer >= _SHORTEST_COMPARED else _MOST_IF_SHORT
    is_compared = longer >= _SHORTEST_COMPARED / 2 or (not shorter and longer >= _SHORTEST_WORD)
    if is_compared and longer > most_unequal * shorter and not (source.choices or target.choices):
        return "the translation is far shorter or longer than its source, so its words may be out of date"
    if next(prose.numbers(source, target), None):
        return "the translation has other numbers than its source, so its words may be out of date"
    ours, theirs = (set(_HOST.findall(each.text)) for each in (source, target))
    if ours - theirs and theirs - ours:
        return "the translation names another host than its source, so its words may be out of date"
    return None


def _length(segment: Segment) -> float:
    taken = {offset for span in segment.spans if span.role == "value" for offset in range(span.start, span.end)}
    letters = (
        each
        for offset, each in enumerate(segment.text)
        if offset not in taken and unicodedata.category(each)[0] in "LM"
    )
    return sum(_WIDE_LETTER if unicodedata.east_asian_width(each) == "W" else 1 for each in letters)


def unknown_placeholders(source: Segment, target: Segment) -> str | None:
    """Why the placeholders cannot be put right, now that all has been done that is sure."""
    missing, surplus = unmatched(source, target)
    tags = "".join(tag.markup for tag in source.tags)
    # One in an attribute comes back with its tag.
    missing = [mark for mark in missing if mark.span or mark.index is not None or mark.written not in tags]
    surplus = [mark for mark in surplus if mark.is_certain and (mark.span or mark.index is not None)]
    if len(missing) > 1 and len(surplus) > 1:
        return "several placeholders are renamed, and only their order would tell which is which"
    if missing and surplus:
        return f"{short(surplus[0].written)} may stand for something else than {short(missing[0].written)}"
    if missing:
        return f"the words have no gap for {short(missing[0].written)}, so they may be out of date"
    return f"the words may need {short(surplus[0].written)}, which the source lacks" if surplus else None


def doubtful_tags(source: Segment, before: Segment, after: Revision, *, keeps_added_tags: bool) -> str | None:
    """Why the tags that were moved, added or removed are not known to be right."""
    own = {tag.markup for tag in source.tags}
    for each in after.removed:
        if each.confidence < DOUBTFUL_BELOW or (keeps_added_tags and each.tag not in own):
            return f"the translator may have meant {short(each.tag)}, or an older source had it"
    if keeps_added_tags and sum(each.tag in own for each in after.removed) > 1:
        return f"the translator may have meant the second {short(after.removed[0].tag)}"
    if _has_halves_of_other_pairs(source, before):
        return "an end tag follows its words and a start tag precedes others, so they are no reversed pair"
    segment, values = after.segment, {tag.markup for tag in source.tags if tag.role == "value"}
    has_new_value = len(segment.tags) > len(before.tags)
    if has_new_value and (trace := _trace_of_markup(source, segment)):
        return f"the translation's {trace} may be what is left of the tags"
    for index, tag in enumerate(segment.tags):
        confidence = after.confidence(*after.layout.of_tag(index))
        if confidence is None:
            continue
        if has_new_value and tag.markup in values and tag.markup not in before.render():
            if not _fills_gap(before, segment, tag.offset):
                return f"the words have no gap for {short(tag.markup)}, so they may be out of date"
        elif tag.name == "q" and _QUOTATION_MARK.search(segment.text) and not _QUOTATION_MARK.search(source.text):
            return "the translation has quotation marks of its own in place of <q>"
        elif confidence < DOUBTFUL_BELOW:
            return f"the words do not make plain where {short(tag.markup)} belongs"
    return None


def _trace_of_markup(source: Segment, target: Segment) -> str | None:
    """Tools show a tag as a sign or a number, and a translator or an engine may copy that: `@@PH0@@`, `1Save1`."""
    ours, theirs = (set(_TRACE.findall(prose.without_values(each))) for each in (source, target))
    return min(theirs - ours, default=None)


def _has_halves_of_other_pairs(source: Segment, target: Segment) -> bool:
    """Whether a pair is torn apart as in `one</b> two <b>three`, where trading places would mark the wrong words."""
    written, lone = target.render(), {mark.written for mark in lone_halves(target)}
    pairs = ((tag.markup, source.tags[tag.partner].markup) for tag in source.tags if tag.kind == "open" and tag.partner)
    return any(
        re.search(rf"\w{re.escape(closing)}\s[^<>]*\s{re.escape(opening)}\w", written)
        for opening, closing in pairs
        if {opening, closing} <= lone
    )


def flaw_of(
    source: Segment, repaired: Revision, before: Sequence[Problem], after: Sequence[Problem], *, is_catalog: bool
) -> str | None:
    """Why a repair that leaves no error is not right all the same. The problems are those before it and after it."""
    if _has_guessed_names(repaired):
        return "only their order would tell which of several names is which"
    if remains := _remains(source, repaired):
        return f"a {remains} would be left over, which may be part of the damage"
    if is_catalog and (broken := copied_faults(source, repaired.segment)):
        return f"the source's {short(broken[0].written)} is broken itself, so the fault may be the source's"
    odd = (each for each in after if each.kind == "repeated" or (each.kind in _ODD and each not in before))
    return next((f"afterwards, {each.message}" for each in odd), None)


def _remains(source: Segment, repaired: Revision) -> str | None:
    """A sign of the repaired markup that stands in the prose more often than in the source's, as in `%.%{name}`."""
    segment = repaired.segment
    places = filter(None, map(repaired.layout.of_mark, marks_of(segment)))
    ranges = [place for place in places if repaired.confidence(*place) is not None]
    markup = "".join(repaired.text[start:end] for start, end in ranges) + "{}" * bool(source.choices)
    beside = "".join(repaired.text[start - 1 : start] + repaired.text[end : end + 1] for start, end in ranges)
    ours, theirs = (_AMOUNT.sub("", prose.without_values(each)) for each in (source, segment))
    signs = [sign for sign in "%${}<>" if sign in markup and theirs.count(sign) > ours.count(sign)]
    # Prose has angle brackets too, as in File > Open.
    signs = [sign for sign in signs if sign not in "<>" or sign in beside or _PART_OF_TAG.search(theirs)]
    signs += [each for each in ("&gt;", "&lt;") if ">" in markup and theirs.count(each) > ours.count(each)]
    is_unbalanced = abs(theirs.count("(") - theirs.count(")")) > abs(ours.count("(") - ours.count(")"))
    return signs[0] if signs else "parenthesis" if is_unbalanced and "(" in markup else None


def _has_guessed_names(revision: Revision) -> bool:
    """Whether a repair in the text, such as that of ICU's selectors, is in doubt."""
    tags = {revision.layout.of_tag(index)[0] for index in range(len(revision.segment.tags))}
    return any(confidence < DOUBTFUL_BELOW for at, confidence in revision.repairs if at not in tags)


def _fills_gap(before: Segment, after: Segment, offset: int) -> bool:
    """Whether a tag that stands for a word found its spaces or quotation marks waiting."""
    left, right = after.text[offset - 1 : offset] or " ", after.text[offset : offset + 1] or " "
    return before.text == after.text and bool(_OPEN_ON_THE_LEFT.match(left) and _OPEN_ON_THE_RIGHT.match(right))
