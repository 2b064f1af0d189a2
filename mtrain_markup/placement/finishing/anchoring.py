"""Places that the two texts settle by themselves, whatever a method proposes."""

import re
from itertools import groupby

from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals

# These rank such places. They are not measured probabilities.
_SETTLED, _LIKELY = 0.99, 0.9
_OUT_OF_ORDER = 0.3

_QUOTE_OR_BRACKET = r"""(?:["'„“”‚‘’«»‹›(\[「（]|&quot;|&apos;)"""
_CLOSING = r"""(?:["'“”‘’«»‹›)\]」）]|&quot;|&apos;)"""
EMPTY_QUOTES = re.compile(
    rf"[「『“](?=[」』”])|«\s(?=\s»)|(?<!\w)(?!''){_QUOTE_OR_BRACKET}(?={_CLOSING}(?!\w))|(?<!\S)'(?='(?!\w))"
)
# Each match ends where something was taken out.
_SPACE = "[ \xa0\u202f]"
_GAP = re.compile(
    rf"^(?={_SPACE}\S|[:,] |-\w)|(?<=[^\s«]){_SPACE}(?={_SPACE}\S)|(?<=\S){_SPACE}(?=$|[,)。，、）]|\.(?!\S)|-\w)|\((?= )"
)
_GAP_BEFORE_MARK = re.compile(r"(?<=\S) (?=[?!:;%…])")  # French has such a space anyway.
_MOST_OCCURRENCES = 8


def inside_enclosures(bitext: Bitext, proposals: Proposals) -> Proposals:
    """An element that fills a quotation or a bracket fills its translation, and one that holds it, holds that."""
    spans = {}
    for (first, last), (opening, closing) in bitext.enclosures:
        spans[range(first + 1, last)] = bitext.before(opening + 1), bitext.after(closing - 1)
        spans[range(first, last + 1)] = bitext.before(opening), bitext.after(closing)
    settled = dict(proposals)
    for element in bitext.tree.descendants() if spans else ():
        if len(element.tags) == 2 and (span := spans.get(bitext.content(element))) and span[0] < span[1]:
            settled |= {tag: Proposal(offset, _SETTLED) for tag, offset in zip(element.tags, span, strict=True)}
    return settled


def in_given_text(bitext: Bitext, proposals: Proposals) -> Proposals:
    """The proposals, corrected by what an existing translation shows: its symbols, its gaps and its boundaries."""
    return _with_ordered_boundaries(bitext, proposals | _around_symbols(bitext) | _in_gaps(bitext, proposals))


def _around_symbols(bitext: Bitext) -> Proposals:
    """The places of pairs around a placeholder or a symbol, as in <kbd>{</kbd>, that both texts have as often."""
    source, target = bitext.source.segment, bitext.target.segment.text
    values = {span[:2] for span in source.spans if span.role == "value"}
    found: Proposals = {}
    for element in bitext.tree.descendants():
        content = source.text[element.start : element.end]
        is_symbol = content.strip() == content != "" and not any(map(str.isalnum, content))
        if len(element.tags) < 2 or not (is_symbol or (element.start, element.end) in values):
            continue
        ours, theirs = (
            [match.start() for match in re.finditer(re.escape(content), text)] for text in (source.text, target)
        )
        if len(ours) == len(theirs) <= _MOST_OCCURRENCES and element.start in ours:
            start, confidence = theirs[ours.index(element.start)], _SETTLED if len(ours) == 1 else _LIKELY
            found[element.tags[0]] = Proposal(start, confidence)
            found[element.tags[1]] = Proposal(start + len(content), confidence)
    return found


def _in_gaps(bitext: Bitext, proposals: Proposals) -> Proposals:
    """A translation that was made without a value often shows where it belongs: `Möchten Sie  löschen?`"""
    source, target = bitext.source.segment, bitext.target.segment.text
    values = [index for index, tag in enumerate(source.tags) if tag.role == "value"]
    if not values:
        return {}
    quoted_at = {match.end() for match in EMPTY_QUOTES.finditer(source.text)}
    quoted = [index for index in values if source.tags[index].offset in quoted_at]
    free = [index for index in values if index not in quoted]
    in_quotes, gaps = ([match.end() for match in pattern.finditer(target)] for pattern in (EMPTY_QUOTES, _GAP))
    if len(in_quotes) != len(quoted):  # the translator added or left out quotation marks
        quoted, free, gaps = [], values, sorted(in_quotes + gaps)
    if len(gaps) < len(free):
        gap_at = bitext.target.gap_at
        wished = {gap_at(proposals[tag].offset) for tag in free if tag in proposals}
        gaps = sorted(gaps + [each.end() for each in _GAP_BEFORE_MARK.finditer(target) if gap_at(each.end()) in wished])
    found: Proposals = {}
    for tags, offsets in ((quoted, in_quotes), (free, gaps)):
        if len(tags) == len(offsets):
            found |= _shared_out(bitext, proposals, tags, offsets)
    return found


def _shared_out(bitext: Bitext, proposals: Proposals, tags: list[int], offsets: list[int]) -> Proposals:
    """Values mostly keep their order. A method that would change it must be sure, or else only casts doubt."""
    if len(tags) == 1:
        return {tags[0]: Proposal(offsets[0], _SETTLED)}
    wishes = {tag: proposals.get(tag, Proposal(0, 0.0)) for tag in tags}
    wished = sorted(tags, key=lambda tag: bitext.target.gap_at(wishes[tag].offset))
    is_sure = all((wish.confidence or 0) >= _LIKELY for wish in wishes.values())
    confidence = _LIKELY if wished == tags or is_sure else _OUT_OF_ORDER
    return {tag: Proposal(offset, confidence) for tag, offset in zip(wished if is_sure else tags, offsets, strict=True)}


def _with_ordered_boundaries(bitext: Bitext, proposals: Proposals) -> Proposals:
    """Boundaries that stand together stay together, all keep their order, and no other tag crosses one."""
    source, tags = bitext.source, bitext.source.segment.tags
    indices = [index for index, tag in enumerate(tags) if tag.role == "boundary"]
    if not indices or not bitext.target.tokens:
        return proposals
    rows: list[tuple[list[int], Proposal]] = []
    for (start, end), group in groupby(indices, lambda index: source.gap_at(tags[index].offset)):
        row = list(group)
        proposed = [proposals[tag] for tag in row if tag in proposals]
        if start == 0 or end == len(source.segment.text):
            rows.append((row, Proposal(bitext.after(len(bitext.target.tokens) - 1) if start else 0, _SETTLED)))
        elif proposed:
            rows.append((row, max(proposed, key=lambda proposal: proposal.confidence or 0)))
    offsets = sorted(proposal.offset for _, proposal in rows)
    ordered = dict(proposals)
    floor, done = 0, 0
    for (row, proposal), offset in zip(
        [*rows, ([len(tags)], Proposal(0))], [*offsets, len(bitext.target.segment.text)], strict=True
    ):
        for tag in range(done, row[0]):
            if tag in ordered and not floor <= ordered[tag].offset <= offset:
                nearest = min(max(ordered[tag].offset, floor), offset)
                is_same_gap = bitext.target.gap_at(nearest) == bitext.target.gap_at(ordered[tag].offset)
                ordered[tag] = Proposal(nearest, ordered[tag].confidence if is_same_gap else _OUT_OF_ORDER)
        together = proposal if proposal.offset == offset else Proposal(offset, _OUT_OF_ORDER)
        ordered |= {tag: together for tag in range(row[0], row[-1] + 1) if tag < len(tags)}
        floor, done = offset, row[-1] + 1
    return ordered
