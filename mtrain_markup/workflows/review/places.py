"""What the placer says of the tags that a translation has: which it doubts, and where else they might go."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.workflows.review_page.pieces import characters, chips_in

if TYPE_CHECKING:  # slow to import, and the page opens without it
    from mtrain_markup.placement.alternatives import Opinion
    from mtrain_markup.workflows.transfer import Tagger

_MOST_OFFERED = 6


class PlaceAdviser:
    """Remembers what it has found for each pair of texts, so that moving a tag does not ask the placer again."""

    def __init__(self, tagger: "Tagger") -> None:
        self._placer, self._threshold = tagger.placer, tagger.handling.threshold
        self._opinions: dict[tuple[str, str], Opinion] = {}

    def consider(self, pairs: Sequence[Pair], others: Sequence[Pair]) -> None:
        """Without a model, the pairs and the `others` teach the placer how their words align."""
        from mtrain_markup.placement.alternatives import opinions

        due = [
            (source, target.without_tags()) for source, target in pairs if _key((source, target)) not in self._opinions
        ]
        if due:
            found = opinions(self._placer, due, () if self._placer.model else others)
            self._opinions.update(zip(map(_key, due), found, strict=True))

    def placements(self, pair: Pair) -> list[Placement]:
        """The target's tags, each as sure as the placer is that it belongs where it stands."""
        proposal, origins = self._opinions[_key(pair)].target, _origins(pair)
        if proposal.error:
            return []
        return [
            replace(_judged(pair[1], index, origins.get(index), proposal), threshold=self._threshold)
            for index in range(len(pair[1].tags))
        ]

    def places(self, pair: Pair, chip: int) -> list[tuple[int, int]]:
        """The likeliest ranges for the target's chip with this number, in the editor's offsets."""
        offsets, chips = _editor_offsets(pair[1]), chips_in(pair[1])
        tags = [number for number, (start, end, _) in enumerate(chips) if start == end]
        origin = _origins(pair).get(tags.index(chip)) if chip in tags else None
        ranges = [] if origin is None else self._opinions[_key(pair)].ranges.get(origin, [])
        return [(offsets[start], offsets[end]) for start, end in ranges[:_MOST_OFFERED]]


def _key(pair: Pair) -> tuple[str, str]:
    return pair[0].render(), pair[1].text


def _origins(pair: Pair) -> dict[int, int]:
    """For each tag of the target that the source has too, its index there."""
    counterparts = compare(marks_of(pair[0]), marks_of(pair[1])).counterparts
    indices = ((theirs.index, ours.index) for ours, theirs in counterparts.items())
    return {own: origin for own, origin in indices if own is not None and origin is not None}


def _judged(target: Segment, index: int, origin: int | None, proposal: Target) -> Placement:
    """Of equal tags, any may stand for any other. A tag that the placer would put elsewhere gets what is left."""
    tag = target.tags[index]
    own = next((each for each in proposal.tags if each.source_index == origin and origin is not None), None)
    if own is None:
        return Placement(tag.markup, tag.offset, 1.0, "placed")
    for each in proposal.tags:
        if each.tag != own.tag or each.offset is None:
            continue
        if not target.text[min(each.offset, tag.offset) : max(each.offset, tag.offset)].strip():
            return Placement(tag.markup, tag.offset, each.confidence, "placed")
    return Placement(tag.markup, tag.offset, min(own.confidence, 1 - own.confidence), "placed")


def _editor_offsets(target: Segment) -> list[int]:
    """For each offset of the text, the number of characters and values that the editor shows before it."""
    offsets: list[int] = []
    count = 0
    for start, end, chip in [*chips_in(target), (len(target.text), len(target.text), None)]:
        for _, written in characters(target.text[len(offsets) : start]):
            offsets += [count] * len(written)
            count += 1
        offsets += [count] * (end - start)
        count += chip is not None and chip.kind == "value"
    return [*offsets, count]
