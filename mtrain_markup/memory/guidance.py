"""Letting a near match guide the phrase-based search, after Koehn and Senellart (2010).

Placement finds the words of the approved translation that answer to the changed words of its source. The new source's
words take their place, and the search must keep the rest, which it gets as copied text.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.dividing import boundaries, value_tags
from mtrain_markup.markup.editing import excerpt, of_text
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.result import NearMatch
from mtrain_markup.markup.roles import APPROVED
from mtrain_markup.markup.segment import Segment, Span, Tag
from mtrain_markup.markup.spacing.neighbours import would_join
from mtrain_markup.markup.target import Target
from mtrain_markup.memory.numbers import rules_out
from mtrain_markup.placement.repair import Place
from mtrain_markup.text.characters import composed
from mtrain_markup.text.terms.words import words_of

# Both were chosen on the tuning set of docs-de-en.
_LEAST_SCORE = 80
_LEAST_CONFIDENCE = 0.5

_SHOW_A_STALE_PART = ("changed-number", "changed-address", "changed-code", "repeated")
_DIGITS = re.compile(r"\d+")


class _CharacterRange(NamedTuple):
    start: int
    end: int


def is_sound(target: Target, source: Segment) -> bool:
    """Whether a checked, guided translation has no error, and keeps nothing that only the match's source had."""
    is_stale = any(each.kind in _SHOW_A_STALE_PART for each in target.findings)
    has_new_number = not set(_DIGITS.findall(target.segment.text)) <= set(_DIGITS.findall(source.text))
    return not (target.error or errors_in((*target.findings, *target.problems)) or is_stale or has_new_number)


def frame(source: Segment, match: NearMatch, languages: tuple[str, str], place: Place) -> Segment | None:
    """The approved translation as copied text, around the source's words that differ. None where that is unsafe."""
    pair = match.pair
    if match.score < _LEAST_SCORE or rules_out(*pair, source, languages):
        return None
    if any(each.choices or boundaries(each) or value_tags(each) for each in (source, *pair)):
        return None
    new, old, target = (each.without_tags() for each in (source, *pair))
    changes = _changes(old, new)
    if not changes or any(_punctuation(old, ours) != _punctuation(new, theirs) for ours, theirs in changes):
        return None
    tags: list[Tag] = []
    for ours, _ in changes:
        at = len(tags)
        tags += (Tag(f'<g id="{at}">', "open", ours.start, at + 1, "pair"), Tag("</g>", "close", ours.end, at, "pair"))
    (placed,) = place([(replace(old, tags=tuple(tags)), target)], ())
    offsets = {tag.source_index: tag.offset or 0 for tag in placed.tags if tag.confidence >= _LEAST_CONFIDENCE}
    if len(offsets) < len(tags):
        return None
    gaps = [_CharacterRange(offsets[at], offsets[at + 1]) for at in range(0, len(tags), 2)]
    for gap, (ours, _) in zip(gaps, changes, strict=True):
        cuts_a_word = any(would_join(target.text[edge - 1 : edge], target.text[edge : edge + 1]) for edge in gap)
        if cuts_a_word or gap.start == gap.end or _punctuation(target, gap) != _punctuation(old, ours):
            return None
    return _filled(target, sorted(zip(gaps, (theirs for _, theirs in changes), strict=True)), new)


def _punctuation(segment: Segment, part: _CharacterRange) -> list[str]:
    """Punctuation belongs to a sentence's build, so a change of it reaches beyond its own place."""
    characters = list(segment.text[: part.end])
    for span in segment.spans:
        characters[span.start : span.end] = " " * len(characters[span.start : span.end])
    text = composed(decode("".join(characters[part.start :])))
    return [each for each in text if not (each.isalnum() or each in " -'’")]


def _units(segment: Segment) -> list[_CharacterRange]:
    """Its words and punctuation marks. A placeholder or an address is one."""
    spans = [_CharacterRange(span.start, span.end) for span in segment.spans]
    words = (_CharacterRange(word.start, word.end) for word in words_of(segment))
    return sorted([*spans, *(word for word in words if not any(a < word.end and word.start < b for a, b in spans))])


def _changes(old: Segment, new: Segment) -> list[tuple[_CharacterRange, _CharacterRange]]:
    """What is replaced, and by what. Words that come or go take in a neighbour, since a translation may join them."""
    ours, theirs = _units(old), _units(new)
    before = [composed(old.text[a:b]).lower() for a, b in ours]
    after = [composed(new.text[a:b]).lower() for a, b in theirs]
    runs: list[tuple[int, int, int, int]] = []
    for block in Levenshtein.opcodes(before, after):
        a, b, c, d = block.src_start, block.src_end, block.dest_start, block.dest_end
        if block.tag == "equal":
            continue
        is_apart = not runs or runs[-1][1] < a
        if is_apart and block.tag != "replace":
            if b < len(ours) and d < len(theirs) and before[b].isalnum():
                b, d = b + 1, d + 1
            elif a and c:
                a, c = a - 1, c - 1
            else:
                return []
        if runs and runs[-1][1] >= a:
            earlier = runs.pop()
            a, b, c, d = earlier[0], max(b, earlier[1]), earlier[2], max(d, earlier[3])
        runs.append((a, b, c, d))
    return [
        (_CharacterRange(ours[a].start, ours[b - 1].end), _CharacterRange(theirs[c].start, theirs[d - 1].end))
        for a, b, c, d in runs
    ]


def _filled(target: Segment, fillings: Sequence[tuple[_CharacterRange, _CharacterRange]], source: Segment) -> Segment:
    """Each filling is a range of the target, and the range of the source that replaces it."""
    text, spans, done = "", list[Span](), 0
    for gap, own in [*fillings, (_CharacterRange(len(target.text), len(target.text)), _CharacterRange(0, 0))]:
        kept = target.text[done : gap.start]
        if kept.strip():
            start = len(text) + len(kept) - len(kept.lstrip())
            spans.append(Span(start, start + len(kept.strip()), "copied", APPROVED))
        text += kept
        words = excerpt(source, of_text(source, *own)).segment
        spans += (span._replace(start=span.start + len(text), end=span.end + len(text)) for span in words.spans)
        text, done = text + words.text, gap.end
    return Segment(text, (), tuple(spans))
