"""Placing tags by word links alone: the unsupervised methods of Zenkel et al. (2021)."""

from collections.abc import Callable
from itertools import accumulate

from mtrain_markup.markup.tree import Element
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals
from mtrain_markup.placement.evidence import enclosed_text, occurrences
from mtrain_markup.placement.projection.points import attach_points
from mtrain_markup.scripts import is_unspaced
from mtrain_markup.text.subwords import is_protected
from mtrain_markup.text.tokens import Tokenized

# Both are below one link's worth, so they only choose among spans that the links leave open.
_INSIDE_WORD = 0.4
_PER_TOKEN = 1e-4

SpanRule = Callable[[Bitext, Element, range], range | None]


def min_max(bitext: Bitext, element: Element, within: range) -> range | None:
    """The smallest span that holds all links of the enclosed tokens."""
    linked = [target for target in bitext.linked(bitext.content(element)) if target in within]
    return range(min(linked), max(linked) + 1) if linked else None


def inside_outside(bitext: Bitext, element: Element, within: range) -> range | None:
    """The span with the most tokens inside it linked from inside, and outside it linked from outside."""
    content = bitext.content(element)
    gains = [
        any(source in content for source in bitext.sources_of[target])
        - any(source not in content for source in bitext.sources_of[target])
        for target in within
    ]
    if not any(target in within for target in bitext.linked(content)):
        return None
    # A span's score is a difference of running sums, so the best start so far is all that matters.
    sums = list(accumulate((gain - _PER_TOKEN for gain in gains), initial=0.0))
    costs = [_INSIDE_WORD * is_inside_word(bitext.target, gap) for gap in range(within.start, within.stop + 1)]
    best, best_score, start = range(0), float("-inf"), 0
    for end in range(1, len(sums)):
        if sums[end - 1] + costs[end - 1] < sums[start] + costs[start]:
            start = end - 1
        if (score := sums[end] - costs[end] - sums[start] - costs[start]) > best_score:
            best, best_score = range(within.start + start, within.start + end), score
    return best


def perfect_match(
    bitext: Bitext, element: Element, within: range, otherwise: SpanRule = inside_outside
) -> range | None:
    """The only occurrence of the enclosed text, if it is a whole word there just when it is in the source."""
    source, target = bitext.source, bitext.target
    text, content = enclosed_text(source.segment, element), bitext.content(element)
    copies = [
        target.tokens_touching(start, end)
        for start, end in occurrences(text, target.segment.text)
        if target.segment.text[start:end] == text and not any(_divides_protected(target, at) for at in (start, end))
    ]
    if len(copies) == 1:
        (found,) = copies
        is_within = found and within.start <= found.start and found.stop <= within.stop
        if is_within and _is_whole(source, content) == _is_whole(target, found):
            return found
    return otherwise(bitext, element, within)


SPAN_RULES: dict[str, SpanRule] = {"min-max": min_max, "inside-outside": inside_outside, "perfect-match": perfect_match}


def project(bitext: Bitext, rule: SpanRule) -> Proposals:
    """Parents go first, and children search within them."""
    proposals: Proposals = {}
    spans = {bitext.tree: range(len(bitext.target.tokens))}
    for parent in (bitext.tree, *bitext.tree.descendants()):
        within = spans[parent]
        for element in parent.children:
            content = bitext.content(element)
            if not content:
                span = _gap(bitext, content.start, within)
            elif content == bitext.content(parent) and len(parent.tags) != 1:
                span = within
            else:
                span = rule(bitext, element, within)
            spans[element] = within if span is None else span
            if span is not None and element.opening is not None:
                proposals[element.opening] = Proposal(bitext.before(span.start))
            if span is not None and element.closing is not None:
                proposals[element.closing] = Proposal(bitext.after(span.stop - 1))
    attach_points(bitext, proposals)
    return proposals


def _gap(bitext: Bitext, following: int, within: range) -> range | None:
    """For a point: the gap that best separates the links before it from those after it.

    The nearer a link's source is to the point, the more it counts.
    """
    if following in (0, len(bitext.source.tokens)):
        gap = within.stop if following else within.start
        return range(gap, gap)
    gains = [sum(1 / (following - source - 0.5) for source in bitext.sources_of[target]) for target in within]
    if not any(gains):
        return None
    scores = [
        score - is_inside_word(bitext.target, gap) + is_vacant(bitext.target, gap)
        for gap, score in enumerate(accumulate(gains, initial=0.0), within.start)
    ]
    gap = within.start + scores.index(max(scores))
    return range(gap, gap)


def is_vacant(text: Tokenized, gap: int) -> bool:
    """Whether the white space before a token looks as if something had been taken out of it."""
    tokens = text.tokens
    start = tokens[gap - 1].end if gap else 0
    end = tokens[gap].start if gap < len(tokens) else len(text.segment.text)
    if not 0 < gap < len(tokens):
        return start < end
    return text.segment.text[start:end] == "  " or (start < end and tokens[gap].form in (".", ",", ")"))


def is_inside_word(text: Tokenized, gap: int) -> bool:
    if not 0 < gap < len(text.tokens):
        return False
    left, right = text.tokens[gap - 1], text.tokens[gap]
    are_letters = left.form[-1].isalnum() and right.form[0].isalnum()
    return left.end == right.start and are_letters and not (is_unspaced(left.form) or is_unspaced(right.form))


def _divides_protected(text: Tokenized, offset: int) -> bool:
    index = text.tokens_before(offset)
    return index < len(text.tokens) and text.tokens[index].start < offset and is_protected(text.tokens[index])


def _is_whole(text: Tokenized, tokens: range) -> bool:
    return not is_inside_word(text, tokens.start) and not is_inside_word(text, tokens.stop)
