"""Letting a near match guide the phrase-based search, after Koehn and Senellart (2010).

Placement finds the words of the approved translation that answer to the changed words of its source. The new source's
words take their place, and the search must keep the rest, which it gets as copied text.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from mtrain_markup.engines.base import Options
from mtrain_markup.engines.phrase_based.engine import PhraseBasedEngine
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.dividing import boundaries, value_tags
from mtrain_markup.markup.editing import excerpt, of_text
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.roles import APPROVED
from mtrain_markup.markup.seams import would_join
from mtrain_markup.markup.segment import Pair, Segment, Span, Tag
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


class _Range(NamedTuple):
    start: int
    end: int


class GuidedEngine:
    """A guided translation that `check` finds fault with gives way to the engine's own."""

    def __init__(self, engine: PhraseBasedEngine, place: Place) -> None:
        self._engine, self._place = engine, place
        self.languages, self.strategy = engine.languages, engine.strategy

    def translate(self, segments: Iterable[Segment], options: Options) -> Iterator[Target]:
        guided: deque[Segment | None] = deque()

        def shown() -> Iterator[Segment]:
            for segment in segments:
                frame = self._frame(segment, options)
                guided.append(segment if frame else None)
                yield frame or segment

        for result in self._engine.translate(shown(), options):
            source = guided.popleft()
            yield (
                (self._finished(source, result, options) or self._engine.attempt((source, options)))
                if source
                else result
            )

    def translate_one(self, segment: Segment, options: Options) -> Target:
        frame = self._frame(segment, options)
        result = frame and self._finished(segment, self._engine.attempt((frame, options)), options)
        return result or self._engine.translate_one(segment, options)

    def close(self) -> None:
        self._engine.close()

    def _protection(self, options: Options) -> Protection:
        return self._engine.preparer.tokenizer.protection.extended(options.patterns, options.copy_elements)

    def _frame(self, segment: Segment, options: Options) -> Segment | None:
        matches = options.near_matches(segment) if options.near_matches else ()
        keeps_all_tags = options.handling.uncertain == "aggressive" and options.handling.repair
        if not (matches and matches[0].score >= _LEAST_SCORE and keeps_all_tags):
            return None
        protected = self._protection(options).protect(segment)
        if options.terms and options.terms.find(protected):  # only the engine's own search keeps tags around those
            return None
        if rules_out(*matches[0].pair, segment, self.languages):
            return None
        return _frame(protected, matches[0].pair, self._place)

    def _finished(self, source: Segment, filled: Target, options: Options) -> Target | None:
        """With the source's tags."""
        if filled.error:
            return None
        (result,) = self._place([(source, parse(filled.render(), options.syntaxes).without_tags())], ())
        result, target = replace(result, made_by="engine"), parse(result.render(), options.syntaxes)
        found = checked(result, source, target, self._protection(options))
        is_stale = any(each.kind in _SHOW_A_STALE_PART for each in (*found.findings, *found.problems))
        has_new_number = not set(_DIGITS.findall(target.text)) <= set(_DIGITS.findall(source.text))
        if found.error or errors_in(found.findings) or is_stale or has_new_number:
            return None
        return found if options.is_checked else result


def _frame(source: Segment, pair: Pair, place: Place) -> Segment | None:
    """The approved translation as copied text, around the source's words that differ. None where that is unsafe."""
    if any(each.choices or boundaries(each) or value_tags(each) for each in (source, *pair)):
        return None
    new, old, target = (each.without_tags() for each in (source, *pair))
    changes = _changes(old, new)
    if not changes or any(_signs(old, ours) != _signs(new, theirs) for ours, theirs in changes):
        return None
    tags: list[Tag] = []
    for ours, _ in changes:
        at = len(tags)
        tags += (Tag(f'<g id="{at}">', "open", ours.start, at + 1, "pair"), Tag("</g>", "close", ours.end, at, "pair"))
    (placed,) = place([(replace(old, tags=tuple(tags)), target)], ())
    offsets = {tag.source_index: tag.offset or 0 for tag in placed.tags if tag.confidence >= _LEAST_CONFIDENCE}
    if len(offsets) < len(tags):
        return None
    gaps = [_Range(offsets[at], offsets[at + 1]) for at in range(0, len(tags), 2)]
    for gap, (ours, _) in zip(gaps, changes, strict=True):
        cuts_a_word = any(would_join(target.text[edge - 1 : edge], target.text[edge : edge + 1]) for edge in gap)
        if cuts_a_word or gap.start == gap.end or _signs(target, gap) != _signs(old, ours):
            return None
    return _filled(target, sorted(zip(gaps, (theirs for _, theirs in changes), strict=True)), new)


def _signs(segment: Segment, part: _Range) -> list[str]:
    """Punctuation belongs to a sentence's build, so a change of it reaches beyond its own place."""
    characters = list(segment.text[: part.end])
    for span in segment.spans:
        characters[span.start : span.end] = " " * len(characters[span.start : span.end])
    text = composed(decode("".join(characters[part.start :])))
    return [each for each in text if not (each.isalnum() or each in " -'’")]


def _units(segment: Segment) -> list[_Range]:
    """Its words and signs. A placeholder or an address is one."""
    spans = [_Range(span.start, span.end) for span in segment.spans]
    words = (_Range(word.start, word.end) for word in words_of(segment))
    return sorted([*spans, *(word for word in words if not any(a < word.end and word.start < b for a, b in spans))])


def _changes(old: Segment, new: Segment) -> list[tuple[_Range, _Range]]:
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
    return [(_Range(ours[a].start, ours[b - 1].end), _Range(theirs[c].start, theirs[d - 1].end)) for a, b, c, d in runs]


def _filled(target: Segment, fillings: Sequence[tuple[_Range, _Range]], source: Segment) -> Segment:
    """Each filling is a range of the target, and the range of the source that replaces it."""
    text, spans, done = "", list[Span](), 0
    for gap, own in [*fillings, (_Range(len(target.text), len(target.text)), _Range(0, 0))]:
        kept = target.text[done : gap.start]
        if kept.strip():
            start = len(text) + len(kept) - len(kept.lstrip())
            spans.append(Span(start, start + len(kept.strip()), "copied", APPROVED))
        text += kept
        words = excerpt(source, of_text(source, *own)).segment
        spans += (span._replace(start=span.start + len(text), end=span.end + len(text)) for span in words.spans)
        text, done = text + words.text, gap.end
    return Segment(text, (), tuple(spans))
