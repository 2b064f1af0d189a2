"""Places that the two texts settle by themselves, whatever a method proposes."""

import re
from itertools import groupby

from mtrain_markup.placement import rates
from mtrain_markup.placement.bitext import Bitext, Proposal, Proposals

_SURE = 0.9

_QUOTE_OR_BRACKET = r"""(?:["'„“”‚‘’«»‹›(\[「（]|&quot;|&apos;)"""
_CLOSING = r"""(?:["'“”‘’«»‹›)\]」）]|&quot;|&apos;)"""
EMPTY_QUOTES = re.compile(
    rf"[「『“](?=[」』”])|«\s(?=\s»)|(?<!\w)(?!''){_QUOTE_OR_BRACKET}(?={_CLOSING}(?!\w))|(?<!\S)'(?='(?!\w))"
)
# Each match ends where something was taken out.
_SPACE = "[ \xa0\u202f]"
_GAP = re.compile(
    rf"^(?={_SPACE}\S|[:,] |-\w)|(?<=[^\s«]){_SPACE}(?={_SPACE}\S)"
    rf"|(?<=\S){_SPACE}(?=$|[,)。，、）]|\.(?!\S)|-\w)|\((?= )"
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
            settled |= {tag: Proposal(offset, rates.ENCLOSURE) for tag, offset in zip(element.tags, span, strict=True)}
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
            start = theirs[ours.index(element.start)]
            confidence = rates.ONLY_SYMBOL if len(ours) == 1 else rates.SYMBOLS_IN_ORDER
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
    always_empty = {source.text[at - 1 : at + 1] for at in quoted_at - {source.tags[index].offset for index in quoted}}
    in_quotes = [at for at in in_quotes if target[at - 1 : at + 1] not in always_empty]  # as in print()
    if len(in_quotes) != len(quoted):  # the translator added or left out quotation marks
        quoted, free, gaps = [], values, sorted(in_quotes + gaps)
    if 0 < len(gaps) < len(free):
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
        return {tags[0]: Proposal(offsets[0], rates.ONLY_GAP)}
    gap_at = bitext.target.gap_at
    wishes = {tag: proposals.get(tag, Proposal(0, 0.0)) for tag in tags}
    wished = sorted(tags, key=lambda tag: gap_at(wishes[tag].offset))
    is_sure = all((wish.confidence or 0) >= _SURE for wish in wishes.values())
    is_confirmed = is_sure and [gap_at(wishes[tag].offset) for tag in tags] == list(map(gap_at, offsets))
    found: Proposals = {}
    for tag, preferred, offset in zip(tags, wished, offsets, strict=True):
        if tag == preferred:
            found[tag] = Proposal(offset, rates.GAPS_CONFIRMED if is_confirmed else rates.GAPS_IN_ORDER)
        elif is_sure:
            found[preferred] = wishes[preferred]._replace(offset=offset)
        else:
            found[tag] = Proposal(offset, rates.GAPS_DISPUTED)
    return found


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
            edge = bitext.after(len(bitext.target.tokens) - 1) if start else 0
            rows.append((row, Proposal(edge, rates.BOUNDARY_AT_EDGE)))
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
                ordered[tag] = Proposal(nearest, ordered[tag].confidence if is_same_gap else rates.MOVED_FOR_BOUNDARY)
        together = proposal if proposal.offset == offset else Proposal(offset, rates.MOVED_FOR_BOUNDARY)
        ordered |= {tag: together for tag in range(row[0], row[-1] + 1) if tag < len(tags)}
        floor, done = offset, row[-1] + 1
    return ordered
