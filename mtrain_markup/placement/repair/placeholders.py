"""Repairs of placeholders whose result is beyond doubt. One that has left no trace is not put back."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.checking.placeholders import holds_prose
from mtrain_markup.markup.checking.prose import without_values
from mtrain_markup.markup.segment import Argument, Segment
from mtrain_markup.markup.syntaxes.printf import is_date_format
from mtrain_markup.placement.repair.revision import LIKELY, RESPELLED, Correction, TaggedOffsets
from mtrain_markup.placement.repair.text_markup import numbered

_LEAST_LIKENESS = 0.8  # of a name and its misspelling
_MOST_COMPARED = 20  # placeholders
_MOST_WORDS, _FARTHEST_GAP = 8, 0.15  # the second is a share of the text
_GAP = re.compile(
    r"""(?<=[^\s.!?。।] )(?= \S)"""  # many people put two spaces after a sentence
    r"""|(?<=[„“‚‘«»「『(（])(?=[“”‘’«»」』)）])|(?<=« )(?= »)|(?<=(?<!\S)["'])(?=["'](?!\w))"""
)
_DIRECTIVE = re.compile(r"%(?:(\d)\$)?([a-z@]|\d)")
_DISORDERS = "s$1% 1$s% s%1$ $s%1 %$1s %s$1 %1s$ $1%s %s1$ 1%$s %1s %1%s $1$s 1$s %1$S %1&s"  # of %1$s
_PERCENT = "[%％٪]"
_BARE_PERCENT = r"(?<![\d%])(?<!\d\s)%(?:с(?!\w)|(?=$|[.,:!?)\"'’”»]|\s(?![A-Za-z]\b|\d)))"  # or with a Cyrillic с


class Unmatched(NamedTuple):
    """The placeholders that only one side has. One that both have may be used more or less often."""

    missing: list[Mark]
    surplus: list[Mark]


def unmatched(source: Segment, target: Segment) -> Unmatched:
    if is_date_format(source.text):
        return Unmatched([], [])
    comparison = compare(marks_of(source), marks_of(target))
    keys = comparison.keys
    used = {keys[mark] for mark in comparison.counterparts if not _is_positional(keys[mark])}
    counted = {choice.argument for choice in source.choices + target.choices}
    halves = {tag.markup for tag in source.tags if not tag.argument}  # alone, half a pair reads as a placeholder

    def matters(mark: Mark) -> bool:
        is_counted = isinstance(mark.key, Argument) and mark.key.name in counted
        return mark.is_placeholder and keys[mark] not in used and not is_counted and mark.written not in halves

    missing = [mark for mark in comparison.missing if matters(mark) and mark.is_certain]
    return Unmatched(missing, [mark for mark in comparison.surplus if matters(mark) and mark.written != "%%"])


def _is_positional(key: object) -> bool:
    return isinstance(key, Argument) and key.is_positional


def turned_around(source: Segment, target: Segment) -> list[Correction]:
    """Right-to-left editors make `s%` or `s$1%` of `%1$s`, and fingers make `%$1s` or `%s$1`."""
    layout, edits = TaggedOffsets(target), list[Correction]()
    missing = [mark.written for mark in unmatched(source, target).missing]
    for written in dict.fromkeys(missing[:_MOST_COMPARED]):
        if not (directive := _DIRECTIVE.fullmatch(written)):
            continue
        number, letter = directive.groups()
        spellings = [f"{letter}%", f"%{letter.upper()}"]
        if number:
            spellings = [
                each.translate(str.maketrans("1sS", number + letter + letter.upper())) for each in _DISORDERS.split()
            ]
        either = "|".join(re.escape(each).replace("%", _PERCENT) for each in [*spellings, written])
        found = list(re.finditer(rf"(?<![A-Za-z0-9%$])(?:{either})(?![A-Za-z0-9$%])", target.text))
        found = [each for each in found if each.group() != written and each.group() not in source.text]
        if not found and not number and letter.isalpha() and not re.search(_BARE_PERCENT, without_values(source)):
            found = list(re.finditer(_BARE_PERCENT, target.text))
        if len(found) == missing.count(written):
            edits += (Correction(*layout.of_text(*each.span()), written, RESPELLED) for each in found)
    return apart(edits)


def apart(edits: Sequence[Correction]) -> list[Correction]:
    """The edits in order, or none if two overlap."""
    ordered = sorted(edits)
    return [] if any(one.end > other.start for one, other in pairwise(ordered)) else ordered


def restored_names(source: Segment, target: Segment, foreign: Collection[str] = ()) -> list[Correction]:
    """Misspelled names are restored, and then one that is translated, if no other is.

    The `foreign` placeholders are those of the file's other sources. Where one of them stands, so may their words.
    """
    missing, surplus = unmatched(source, target)
    if len(missing) + len(surplus) > _MOST_COMPARED:
        return []
    # A name cannot be restored without the source's words, where a placeholder has some for the reader.
    if any(holds_prose(mark.written) and mark.written[0] != "[" for mark in missing):
        return []
    lacking = list(dict.fromkeys(mark.written for mark in missing))
    spare = list(dict.fromkeys(mark.written for mark in surplus if mark.is_certain or _is_shaped_like(mark, lacking)))
    alike = [(own, other) for own in lacking for other in spare if _is_misspelling(own, other)]
    names = {other: own for own, other in alike if sum(own in pair or other in pair for pair in alike) == 1}
    lacking, spare = (
        [each for each in lacking if each not in names.values()],
        [each for each in spare if each not in names],
    )
    if (
        len(lacking) == len(spare) == 1
        and spare[0] not in foreign
        and sum(_is_positional(mark.key) for mark in marks_of(source)) < 2  # or else the order may have changed
        and _is_renaming(missing, surplus, lacking[0], spare[0])
    ):
        names[spare[0]] = lacking[0]
    layout, written = TaggedOffsets(target), target.render()
    edits = []
    for mark in (each for each in surplus if each.written in names):
        if _has_lost_its_end(mark, names[mark.written], target):
            return []
        if not (place := layout.of_mark(mark)) and written.count(mark.written) == 1:  # it stands in an attribute
            place = written.index(mark.written), written.index(mark.written) + len(mark.written)
        edits += [Correction(*place, names[mark.written], LIKELY)] if place else []
    return edits


def _has_lost_its_end(mark: Mark, own: str, target: Segment) -> bool:
    """Whether the next letter may belong to it, as in `%(name)en`, where `%(name)e` reads as a placeholder."""
    following = target.text[mark.span.end : mark.span.end + 1] if mark.span else ""
    return mark.written[-1] != own[-1] and own[-1].isalpha() and following.isascii() and following.isalpha()


def _is_shaped_like(mark: Mark, others: Sequence[str]) -> bool:
    """Whether it is in the brackets of one of the others, as `{nom du fichier}` is in those of `{file}`."""
    return any((mark.written[0], mark.written[-1]) == (each[0], each[-1]) for each in others if not each[-1].isalnum())


def _is_misspelling(own: str, other: str) -> bool:
    ours, theirs = ("".join(filter(str.isalnum, each)).lower() for each in (own, other))
    if re.findall(r"\d", ours) != re.findall(r"\d", theirs) or sum(map(str.isalpha, ours)) < 3:
        return False
    return SequenceMatcher(None, ours, theirs).ratio() >= _LEAST_LIKENESS


def _is_renaming(missing: Sequence[Mark], surplus: Sequence[Mark], own: str, other: str) -> bool:
    """No translator changes the number of an argument, or makes a name of a number. A change of the source does."""
    ours, theirs = (
        [each for each in missing if each.written == own],
        [each for each in surplus if each.written == other],
    )
    is_named = [sum(map(str.isalpha, each)) > 1 or not each.isascii() for each in (own, other)]
    is_numbered_alike = re.findall(r"\d", own) == re.findall(r"\d", other)
    is_framed_alike = own[0] == other[0] and own.count("{") == other.count("{")
    return len(ours) == len(theirs) and is_framed_alike and (all(is_named) or (is_numbered_alike and not any(is_named)))


def filled_gap(source: Segment, target: Segment) -> list[Correction]:
    """The only missing placeholder goes into the only gap: empty quotation marks, an empty pair, or two spaces."""
    missing, surplus = unmatched(source, target)
    if len(missing) != 1 or surplus or not missing[0].span or source.choices or _gaps(source):
        return []
    if len(gaps := _gaps(target)) != 1:
        return []
    # In a long text, two spaces are as likely a slip of the finger, unless they stand about where the value does.
    written, (gap,) = target.render(), gaps
    distance = abs(gap / len(written) - missing[0].offset / len(source.text))
    is_far = len(written.split()) > _MOST_WORDS and distance > _FARTHEST_GAP
    # A space at an end may be the gap just as well.
    is_padded = written != written.strip(" ") and source.text == source.text.strip(" ")
    is_slip = written[gap - 1 : gap + 1] == "  " and (is_far or is_padded)
    return [] if is_slip else [Correction(gap, gap, missing[0].written, LIKELY)]


def _gaps(segment: Segment) -> list[int]:
    """The offsets in the tagged text at which a word has been taken out."""
    layout, tags = TaggedOffsets(segment), segment.tags
    taken = {tag.offset for tag in tags}
    gaps = [layout.of_text(at, at)[0] for gap in _GAP.finditer(segment.text) if (at := gap.start()) not in taken]
    empty = (
        index for index, tag in enumerate(tags) if tag.partner == index + 1 and tag.offset == tags[index + 1].offset
    )
    return gaps + [layout.of_tag(index)[1] for index in empty]


def numbered_in_order(source: Segment, target: Segment) -> list[Correction]:
    """Arguments without the source's numbers get those that the program would fill in."""
    ours, theirs = ([mark for mark in marks_of(each) if isinstance(mark.key, Argument)] for each in (source, target))
    bare = [mark for mark in theirs if _is_positional(mark.key) and mark.written[0] == "%"]
    if len(ours) != len(theirs) or len(bare) != len(theirs) or not all("$" in mark.written for mark in ours):
        return []
    layout = TaggedOffsets(target)
    places = ((layout.of_mark(mark), numbered(mark.written, number)) for number, mark in enumerate(bare, 1))
    return [Correction(*place, written, LIKELY) for place, written in places if place]
