"""What the search may not do to a sentence: swap arguments, open up a quotation, or move a value off its word."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from mtrain_markup.engines.parts import PICTURE
from mtrain_markup.engines.phrase_based.base import Forced, Request
from mtrain_markup.engines.phrase_based.request import PreparedRequest
from mtrain_markup.markup.editing import after_tags, before_tags
from mtrain_markup.markup.protection import MASK
from mtrain_markup.markup.roles import APPROVED, FOOTNOTE
from mtrain_markup.markup.syntaxes import printf
from mtrain_markup.scripts import may_cling
from mtrain_markup.text.casing import SENTENCE_ENDS
from mtrain_markup.text.enclosures import ANGLES, BRACKETS, MARKS, in_style_of, pair_marks
from mtrain_markup.text.tokens import Tokenized

_CLAUSE_ENDS = SENTENCE_ENDS | {":", ";", "…", "..."}
# A placeholder for a number, which stays beside what it counts.
_COUNT = re.compile(r"#|\W+(?:n|num\w*|\w*count)\b.*", re.IGNORECASE)
_LONGEST_UNIT = 3  # letters
_LONGEST_ENCLOSURE = 60  # words


class _Constraints:
    """A request's forced words, zones and walls, to which more are added. Positions count its words."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._forced = {forced.start: forced for forced in request.forced}
        self._inside_forced = {gap for start, end, _ in request.forced for gap in range(start + 1, end)}
        self._zones: dict[tuple[int, int], None] = {}
        self._furthest_end: dict[int, int] = {}  # of the zones that start at a gap
        self._earliest_start: dict[int, int] = {}  # of those that end there
        self.walls: set[int] = set()
        for zone in request.zones:
            self._note_zone(*zone)

    def force(self, position: int, word: str) -> None:
        self._forced.setdefault(position, Forced(position, position + 1, (word,)))

    def add_zone(self, start: int, end: int) -> bool:
        """Unless it would cross another, or words that are forced."""
        crosses = any(
            self._furthest_end.get(gap, gap) > end or self._earliest_start.get(gap, gap) < start
            for gap in range(start + 1, end)
        )
        if crosses or not self._inside_forced.isdisjoint((start, end)):
            return False
        self._note_zone(start, end)
        return True

    def keep_order(self, earlier: int, later: int) -> None:
        """Of the words before two gaps. A wall inside a zone would order only that zone's words."""
        zone_ends = (gap for gap in range(earlier + 1, later) if self._earliest_start.get(gap, gap) < earlier)
        self.walls.add(max(zone_ends, default=earlier))

    def request(self) -> Request:
        words = self._request.words
        walls = sorted(wall for wall in self.walls - self._inside_forced if 0 < wall < len(words))
        return Request(words, tuple(sorted(self._forced.values())), tuple(self._zones), tuple(walls))

    def _note_zone(self, start: int, end: int) -> None:
        self._zones[start, end] = None
        self._furthest_end[start] = max(end, self._furthest_end.get(start, end))
        self._earliest_start[end] = min(start, self._earliest_start.get(end, start))


def constrained(source: Tokenized, prepared: PreparedRequest, target_language: str) -> PreparedRequest:
    constraints, at = _Constraints(prepared.request), prepared.token_positions
    enclosures = []
    in_terms = {token for term in prepared.terms for token in term.tokens}
    for first, last in _enclosures(source):
        if in_terms.isdisjoint((first, last)) and constraints.add_zone(at[first], at[last] + 1):
            opening, closing = in_style_of(target_language, source.tokens[first].form, source.tokens[last].form)
            constraints.force(at[first], opening)
            constraints.force(at[last], closing)
            constraints.walls |= {at[first] + 1, at[last]}
            enclosures.append((first, last))
    for start, end in source.verbatim:
        _keep_with_its_word(source, prepared, start, end, constraints)
    # Half of a pair whose other half is beyond a boundary, as in {% if %} … {% else %}.
    halves = (tag for tag in source.segment.tags if tag.kind != "point" and tag.partner is None and not tag.may_drop)
    constraints.walls.update(_gap_at(source, prepared, tag.offset) for tag in halves)
    approved = (span for span in source.segment.spans if span.name == APPROVED)
    constraints.walls.update(_gap_at(source, prepared, edge) for span in approved for edge in span[:2])
    if any(MASK.fullmatch(source.tokens[start].form) for start, _ in source.verbatim):
        constraints.walls.update(_clause_ends(source, prepared))
    for earlier, later in pairwise(_arguments(source, prepared)):
        constraints.keep_order(earlier, later)
    return replace(prepared, request=constraints.request(), enclosures=tuple(enclosures))


def is_glued_word(source: Tokenized, token: int, copied: int) -> bool:
    """Whether a token is a word that forms one with the copied token beside it, as in file%s or table<sup>1</sup>."""
    if not 0 <= token < len(source.tokens):
        return False
    left, right = source.tokens[min(token, copied)], source.tokens[max(token, copied)]
    form, segment = source.tokens[token].form, source.segment
    if left.end != right.start or not form.isalnum() or may_cling(form[0]):
        return False
    following = bisect_left(segment.spans, (right.start,))
    if any(span.start == right.start and span.name == FOOTNOTE for span in segment.spans[following : following + 1]):
        return True
    return before_tags(segment, right.start) == after_tags(segment, right.start)


def _keep_with_its_word(
    source: Tokenized, prepared: PreparedRequest, start: int, end: int, constraints: _Constraints
) -> None:
    """For the copied tokens from `start` to `end`."""
    at = prepared.token_positions
    # An icon follows what it shows. A language model would rather have it out of the way.
    is_icon = source.written(start).endswith(PICTURE) and start > 0 and source.tokens[start - 1].form.isalnum()
    first = start - 1 if is_icon or is_glued_word(source, start - 1, start) else start
    last = end if is_glued_word(source, end, end - 1) else end - 1
    if (first, last) != (start, end - 1) and constraints.add_zone(at[first], at[last] + 1):
        constraints.walls |= {gap for gap in (at[start], at[end - 1] + 1) if at[first] < gap <= at[last]}
    is_counted = end < len(source.tokens) and source.tokens[end].form.isalpha()
    if is_counted and last < end and _is_count(source.written(end - 1)):
        constraints.add_zone(at[start], at[end] + 1)
    # A unit, as in %dms. After ICU's #, such letters are an ordinal's ending.
    if last == end and len(source.tokens[end].form) <= _LONGEST_UNIT and source.written(start) != "#":
        constraints.force(at[end], source.tokens[end].form)


def _is_count(placeholder: str) -> bool:
    argument = printf.argument(placeholder)
    return bool((argument and argument.type.endswith(("d", "u", "n"))) or _COUNT.fullmatch(placeholder))


def _enclosures(source: Tokenized) -> list[tuple[int, int]]:
    """The tokens of each pair of quotation marks or brackets, outside copied text."""
    text = source.segment.text
    found = [(index, token) for index, token in enumerate(source.tokens) if token.form in MARKS or token.form in ANGLES]
    if not found:
        return []
    copied = {token for start, end in source.verbatim for token in range(start, end)}

    def is_in_word(offset: int) -> bool:
        return 0 <= offset < len(text) and text[offset].isalnum() and not may_cling(text[offset])

    def sides(form: str, start: int, end: int) -> tuple[bool, bool]:
        """Whether the mark may open, and whether it may close."""
        if form in ANGLES:
            return is_in_word(end), is_in_word(start - 1)
        return form in BRACKETS or not is_in_word(start - 1), form in BRACKETS or not is_in_word(end)

    marks = ((index, token.form, *sides(*token)) for index, token in found if index not in copied)
    # The (s) of file(s) is part of its word.
    return [
        (first, last)
        for first, last in pair_marks(marks)
        if 1 < last - first < _LONGEST_ENCLOSURE
        and not (last - first == 2 and is_in_word(source.tokens[first].start - 1))
    ]


def _clause_ends(source: Tokenized, prepared: PreparedRequest) -> Iterator[int]:
    """The gaps around the marks that end a clause. A language model would put a value, a rare word, behind them."""
    after_copies = {end for _, end in source.verbatim}
    for index, (position, token) in enumerate(zip(prepared.token_positions, source.tokens, strict=True)):
        is_end = token.form in _CLAUSE_ENDS or (token.form == "," and index in after_copies)
        if is_end and not source.segment.text[token.end : token.end + 1].strip():
            yield from (position, position + 1)


def _arguments(source: Tokenized, prepared: PreparedRequest) -> list[int]:
    """For each positional argument, the gap between words that follows it."""
    segment = source.segment
    ends = [span.end for span in segment.spans if span.argument and span.argument.is_positional]
    ends += [tag.offset for tag in segment.tags if tag.argument and tag.argument.is_positional]
    return [_gap_at(source, prepared, end) for end in sorted(ends)]


def _gap_at(source: Tokenized, prepared: PreparedRequest, offset: int) -> int:
    count = source.tokens_before(offset)
    return prepared.token_positions[count - 1] + 1 if count else 0
