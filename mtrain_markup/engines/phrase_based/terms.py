"""Forcing a client's terms on the search."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from mtrain_markup.engines.phrase_based.base import Forced
from mtrain_markup.engines.phrase_based.request import ForcedTerm, PreparedRequest, Spelling
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.bitext import Bitext
from mtrain_markup.placement.finishing.terms import TermRange
from mtrain_markup.text.casing import lowercase
from mtrain_markup.text.terms import Occurrence
from mtrain_markup.text.tokenizing import Tokenizer
from mtrain_markup.text.tokens import Tokenized


def with_terms(
    source: Tokenized, prepared: PreparedRequest, occurrences: Sequence[Occurrence], language: str, *, lower: bool
) -> PreparedRequest:
    """`language` is the target's. With `lower`, the engine writes all in lower case."""
    request, at, text = prepared.request, prepared.token_positions, source.segment.text
    forced, terms = list(request.forced), []
    taken = {token for start, end in source.verbatim for token in range(start, end)}
    for occurrence in occurrences:
        tokens = source.tokens_touching(occurrence.start, occurrence.end)
        if not tokens or not taken.isdisjoint(tokens):
            continue
        taken.update(tokens)
        # The engine's token may be more than the word, as an abbreviation with its period is.
        before = text[source.tokens[tokens[0]].start : occurrence.start]
        after = text[occurrence.end : source.tokens[tokens[-1]].end]
        words, spellings = _target_words(before + occurrence.target + after, language, occurrence.term.is_kept)
        start, end = at[tokens[0]], at[tokens[-1]] + 1
        # The masks of tags inside the term go around it.
        masks = {position: tag for tag, position in prepared.tag_positions.items() if start < position < end}
        leading = [position for position, tag in masks.items() if source.segment.tags[tag].kind == "open"]
        trailing = [position for position in masks if position not in leading]
        output = [*(request.words[each] for each in leading), *(lowercase(words) if lower else words)]
        own = range(len(leading), len(output))
        links = [
            *zip(leading, range(own.start), strict=True),
            *zip(trailing, range(own.stop, own.stop + len(trailing)), strict=True),
        ]
        if [source.tokens[token].form.lower() for token in tokens] == lowercase(words):
            links += zip((at[token] for token in tokens), own, strict=True)
        else:
            links += ((at[token], word) for token in tokens for word in own)
        forced = [each for each in forced if not start <= each.start < end]
        forced.append(Forced(start, end, (*output, *(request.words[each] for each in trailing))))
        terms.append(ForcedTerm(start, tokens, tuple(links), dict(zip(own, spellings, strict=True))))
    inside = {gap for start, end, _ in forced for gap in range(start + 1, end)}
    zones = tuple(zone for zone in request.zones if inside.isdisjoint(zone))
    return replace(prepared, request=replace(request, forced=tuple(sorted(forced)), zones=zones), terms=tuple(terms))


def _target_words(text: str, language: str, is_name: bool) -> tuple[list[str], list[Spelling]]:
    tokens = Tokenizer(language).tokenize(Segment(text)).tokens
    gaps = [None, *(text[left.end : right.start] for left, right in pairwise(tokens))]
    spellings = [
        Spelling(text[token.start : token.end], gap, takes_capital=gap is None and not is_name)
        for token, gap in zip(tokens, gaps, strict=True)
    ]
    return [token.form for token in tokens], spellings


def term_ranges(bitext: Bitext, prepared: PreparedRequest) -> list[TermRange]:
    ranges = []
    for term in prepared.terms:
        ours, theirs = bitext.source.tokens, bitext.linked(term.tokens)
        source = ours[term.tokens[0]].start, ours[term.tokens[-1]].end
        ranges.append(TermRange(*source, bitext.before(min(theirs)), bitext.after(max(theirs))))
    return ranges
