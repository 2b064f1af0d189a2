"""What the search may not do to a sentence: swap arguments, open up a quotation, or move a value off its word."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from mtrain_markup.engines.parts import PICTURE
from mtrain_markup.engines.phrase_based.base import Forced
from mtrain_markup.engines.phrase_based.request import PreparedRequest
from mtrain_markup.markup.protection import MASK
from mtrain_markup.markup.roles import FOOTNOTE
from mtrain_markup.markup.syntaxes.printf import UNNUMBERED
from mtrain_markup.text.casing import SENTENCE_ENDS
from mtrain_markup.text.enclosures import ANGLES, BRACKETS, MARKS, in_style_of, pair_marks
from mtrain_markup.text.tokens import Tokenized

Range = tuple[int, int]

_CLAUSE_ENDS = SENTENCE_ENDS | {":", ";", "…", "..."}
_LONGEST_UNIT = 3  # letters
_LONGEST_ENCLOSURE = 60  # words


def constrained(source: Tokenized, prepared: PreparedRequest, target_language: str) -> PreparedRequest:
    request, at = prepared.request, prepared.token_positions
    forced, zones, walls = list(request.forced), list(request.zones), set[int]()
    enclosures = []
    for first, last in _enclosures(source):
        if _add_zone(zones, forced, (at[first], at[last] + 1)):
            marks = in_style_of(target_language, source.tokens[first].form, source.tokens[last].form)
            forced += [
                Forced(at[token], at[token] + 1, (mark,)) for token, mark in zip((first, last), marks, strict=True)
            ]
            walls |= {at[first] + 1, at[last]}
            enclosures.append((first, last))
    for start, end in source.verbatim:
        # An icon follows what it shows. A language model would rather have it out of the way.
        follows_word = source.written(start).endswith(PICTURE) and start > 0 and source.tokens[start - 1].form.isalnum()
        first = start - 1 if follows_word or is_glued_word(source, start - 1, start) else start
        last = end if is_glued_word(source, end, end - 1) else end - 1
        if (first, last) != (start, end - 1) and _add_zone(zones, forced, (at[first], at[last] + 1)):
            walls |= {gap for gap in (at[start], at[end - 1] + 1) if at[first] < gap <= at[last]}
        if last == end and _is_unit(source, start, end) and all(other.start != at[end] for other in forced):
            forced.append(Forced(at[end], at[end] + 1, (source.tokens[end].form,)))
    # Half of a pair whose other half is beyond a boundary, as in {% if %} … {% else %}.
    halves = (tag for tag in source.segment.tags if tag.kind != "point" and tag.partner is None and not tag.may_drop)
    walls.update(_gap_at(source, prepared, tag.offset) for tag in halves)
    if any(MASK.fullmatch(source.tokens[start].form) for start, _ in source.verbatim):
        walls.update(_clause_ends(source, prepared))
    for earlier, later in pairwise(_arguments(source, prepared)):
        # A wall inside a zone orders only that zone's words.
        around = (end for start, end in zones if start < earlier < end < later)
        walls.add(max(around, default=earlier))
    inside_forced = {gap for start, end, _ in forced for gap in range(start + 1, end)}
    walls = {wall for wall in walls - inside_forced if 0 < wall < len(request.words)}
    request = replace(request, forced=tuple(sorted(forced)), zones=tuple(zones), walls=tuple(sorted(walls)))
    return replace(prepared, request=request, enclosures=tuple(enclosures))


def is_glued_word(source: Tokenized, token: int, copied: int) -> bool:
    """Whether a token is a word that forms one with the copied token beside it, as in file%s or table<sup>1</sup>."""
    if not 0 <= token < len(source.tokens):
        return False
    left, right = source.tokens[min(token, copied)], source.tokens[max(token, copied)]
    form, segment = source.tokens[token].form, source.segment
    if left.end != right.start or not form.isalnum() or form >= "\u0e00":
        return False
    if any(span.start == right.start and span.name == FOOTNOTE for span in segment.spans):
        return True
    return not any(tag.offset == right.start for tag in segment.tags)


def _is_unit(source: Tokenized, start: int, end: int) -> bool:
    """Whether the word that is glued to a value is its unit, as in %dms. After ICU's #, it is an ordinal's ending."""
    return len(source.tokens[end].form) <= _LONGEST_UNIT and source.written(start) != "#"


def _enclosures(source: Tokenized) -> list[Range]:
    """The tokens of each pair of quotation marks or brackets, outside copied text."""
    text = source.segment.text
    found = [(index, token) for index, token in enumerate(source.tokens) if token.form in MARKS or token.form in ANGLES]
    if not found:
        return []
    copied = {token for start, end in source.verbatim for token in range(start, end)}

    def is_in_word(offset: int) -> bool:
        return 0 <= offset < len(text) and text[offset].isalnum() and text[offset] < "\u0e00"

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


def _add_zone(zones: list[Range], forced: list[Forced], zone: Range) -> bool:
    """Unless it would cross another, or words that are forced."""
    start, end = zone
    if any(a < start < b < end or start < a < end < b for a, b in zones):
        return False
    if any(a < start < b or a < end < b for a, b, _ in forced):
        return False
    if zone not in zones:
        zones.append(zone)
    return True


def _clause_ends(source: Tokenized, prepared: PreparedRequest) -> Iterator[int]:
    """The gaps around each full stop and colon. A language model would put a value, as a rare word, behind them."""
    for position, token in zip(prepared.token_positions, source.tokens, strict=True):
        if token.form in _CLAUSE_ENDS and not source.segment.text[token.end : token.end + 1].strip():
            yield from (position, position + 1)


def _arguments(source: Tokenized, prepared: PreparedRequest) -> list[int]:
    """For each argument that is filled in by its turn, the gap between words that follows it."""
    segment = source.segment
    ends = [span.end for span in segment.spans if UNNUMBERED.fullmatch(segment.written(span))]
    ends += [tag.offset for tag in segment.tags if UNNUMBERED.fullmatch(tag.markup)]
    return [_gap_at(source, prepared, end) for end in sorted(ends)]


def _gap_at(source: Tokenized, prepared: PreparedRequest, offset: int) -> int:
    count = source.tokens_before(offset)
    return prepared.token_positions[count - 1] + 1 if count else 0
