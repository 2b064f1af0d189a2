"""Random tags that agree with a word alignment, after the Euromarkup corpus of Müller (2017)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from mtrain_markup.evaluation.reordering import Box, Links
from mtrain_markup.text.tokens import Tokenized

_MOST_ELEMENTS = 4  # planned for one segment
_TOKENS_PER_ELEMENT = 4  # at least, so that short segments are not all tags
_LONGEST_PHRASE = 7
_POINT_CHANCE = 0.25
_RELATIVE_CHANCE = 0.6  # of looking for a phrase that swaps or nests with one already drawn
_SMALLEST_YIELD = 0.25  # of the planned elements; tags are left out to keep the share, but not beyond this


class Site(NamedTuple):
    """A site is a phrase with its translation. A pair of tags encloses them, and a point tag stands before them."""

    box: Box
    is_point: bool
    is_reordered: bool


@dataclass(frozen=True, slots=True)
class SiteDraw:
    """A draw holds how many elements a segment should get, and up to that many sites of each sort.

    No two of its sites cross each other.
    """

    wanted: int
    reordered: tuple[Site, ...]
    monotone: tuple[Site, ...]


def draw_sites(source: Sequence[str], target: Sequence[str], links: Links, random: Random) -> SiteDraw:
    wanted = random.randint(1, max(1, min(_MOST_ELEMENTS, len(source) // _TOKENS_PER_ELEMENT)))
    boxes = list(_phrase_pairs(source, target, links))
    # A link that only one direction found is too often noise to call a reordering, or to rule one out.
    candidates = {
        True: [box for box in boxes if box.is_crossed_by(links.sure)],
        False: [box for box in boxes if not box.is_crossed_by(links.likely)],
    }
    drawn: list[Site] = []
    for _ in range(wanted):
        for is_reordered, pool in candidates.items():
            if site := _draw_site(pool, is_reordered, drawn, random):
                drawn.append(site)
    return SiteDraw(
        wanted,
        tuple(site for site in drawn if site.is_reordered),
        tuple(site for site in drawn if not site.is_reordered),
    )


def choose_sites(draws: Sequence[SiteDraw], share: float, random: Random) -> list[tuple[Site, ...]]:
    """Choose each segment's sites, so that `share` of them all are at reorderings if the corpus allows it."""
    order = random.sample(range(len(draws)), len(draws))
    planned = sum(draw.wanted for draw in draws)
    most_reordered = sum(len(draw.reordered) for draw in draws)
    most_monotone = sum(len(draw.monotone) for draw in draws)
    total = min(
        planned,
        most_reordered / share if share > 0 else planned,
        most_monotone / (1 - share) if share < 1 else planned,
    )
    if 0 < share < 1:
        total = max(total, _SMALLEST_YIELD * planned, 1)
    reordered = min(most_reordered, max(round(share * total), round(total) - most_monotone))

    chosen: list[list[Site]] = [[] for _ in draws]
    for index in order:
        chosen[index] += draws[index].reordered[:reordered]
        reordered -= len(chosen[index])
    missing = round(total) - sum(map(len, chosen))
    # No segment gets a second element while another could get its first, nor more than it wants unless it must.
    spare = [
        (len(chosen[index]) + rank >= draws[index].wanted, len(chosen[index]) + rank, position, index, site)
        for position, index in enumerate(order)
        for rank, site in enumerate(draws[index].monotone)
    ]
    for *_, index, site in sorted(spare)[: max(0, missing)]:
        chosen[index].append(site)
    return list(map(tuple, chosen))


def write_tags(source: Tokenized, target: Tokenized, sites: Sequence[Site]) -> tuple[str, str]:
    """Return both sides with XLIFF's <g> and <x/> at the sites, numbered in the source's order."""
    ordered = sorted(sites, key=lambda site: (site.box.source_start, -site.box.source_end))
    return (
        _tagged(source, [(site.box.source_start, site.box.source_end, site.is_point) for site in ordered]),
        _tagged(target, [(site.box.target_start, site.box.target_end, site.is_point) for site in ordered]),
    )


def is_nested(site: Site, sites: Sequence[Site]) -> bool:
    return any(other != site and not other.is_point and _contains(other.box, site.box) for other in sites)


def _phrase_pairs(source: Sequence[str], target: Sequence[str], links: Links) -> Iterator[Box]:
    """Yield the phrase pairs that agree with the links, and that start and end on words with a sure link."""
    targets_of: list[list[int]] = [[] for _ in source]
    sources_of: list[list[int]] = [[] for _ in target]
    for left, right in links.likely:
        targets_of[left].append(right)
        sources_of[right].append(left)
    source_edges = {left for left, _ in links.sure if any(map(str.isalnum, source[left]))}
    target_edges = {right for _, right in links.sure if any(map(str.isalnum, target[right]))}
    for start in sorted(source_edges):
        linked: list[int] = []
        for last in range(start, min(len(source), start + _LONGEST_PHRASE)):
            linked += targets_of[last]
            first, final = min(linked), max(linked)
            if (
                last in source_edges
                and {first, final} <= target_edges
                and final - first < _LONGEST_PHRASE
                and all(start <= left <= last for lefts in sources_of[first : final + 1] for left in lefts)
            ):
                yield Box(start, last + 1, first, final + 1)


def _draw_site(pool: Sequence[Box], is_reordered: bool, drawn: Sequence[Site], random: Random) -> Site | None:
    free = [box for box in pool if all(_fits(box, site.box) for site in drawn)]
    if not free:
        return None
    if random.random() < _RELATIVE_CHANCE:
        peers = [site.box for site in drawn if site.is_reordered == is_reordered]
        swapping = [box for box in free if any(map(box.swaps_with, peers))]
        nesting = [box for box in free if any(_contains(box, peer) or _contains(peer, box) for peer in peers)]
        free = swapping or nesting or free
    box = random.choice(free)
    # Two points must not share a gap, and one before the first word would be no test of anything.
    may_be_point = box.source_start > 0 or box.target_start > 0
    may_be_point &= not any(site.is_point and site.box.source_start == box.source_start for site in drawn)
    return Site(box, may_be_point and random.random() < _POINT_CHANCE, is_reordered)


def _contains(outer: Box, inner: Box) -> bool:
    return outer.source_start <= inner.source_start and inner.source_end <= outer.source_end


def _fits(box: Box, other: Box) -> bool:
    """Whether two boxes are apart or nested. Phrase pairs nest alike on both sides, so the source decides."""
    apart = box.source_end <= other.source_start or other.source_end <= box.source_start
    return apart or (box != other and (_contains(box, other) or _contains(other, box)))


def _tagged(text: Tokenized, ranges: Sequence[tuple[int, int, bool]]) -> str:
    """Write tags around the ranges. At one offset, inner tags close first, and then outer tags open first."""
    events = []
    for number, (start, end, is_point) in enumerate(ranges, 1):
        events.append(
            (text.tokens[start].start, 1, number, f'<x id="{number}"/>' if is_point else f'<g id="{number}">')
        )
        if not is_point:
            events.append((text.tokens[end - 1].end, 0, -number, "</g>"))
    pieces: list[str] = []
    done = 0
    for offset, _, _, markup in sorted(events):
        pieces += (text.segment.text[done:offset], markup)
        done = offset
    return "".join(pieces) + text.segment.text[done:]
