"""The last step of every strategy, which turns proposals into output that keeps the promise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from mtrain_markup.errors import InputError
from mtrain_markup.markup.segment import Segment, Tag, attributes
from mtrain_markup.placement.arranging import Position, arrange
from mtrain_markup.placement.bitext import Bitext, Placement, Proposals, Result, Uncertain
from mtrain_markup.placement.spacing import space_tags


@dataclass(frozen=True)
class Handling:
    """A tag is uncertain when its confidence is below `threshold`; conservative handling drops it."""

    uncertain: Uncertain = "aggressive"
    threshold: float = 0.5
    repair: bool = True

    def __post_init__(self) -> None:
        if self.uncertain not in get_args(Uncertain):
            raise InputError(f"Uncertain tags are handled as aggressive or conservative, not '{self.uncertain}'.")
        if not 0 <= self.threshold <= 1:
            raise InputError(f"The confidence threshold must lie between 0 and 1, not {self.threshold}.")

    def kept(self, positions: list[Position], tags: Sequence[Tag]) -> list[Position]:
        if self.uncertain == "aggressive":
            return positions
        dropped = {position.tag for position in positions if position.confidence < self.threshold}
        if self.repair:
            dropped |= {partner for index in dropped if (partner := tags[index].partner) is not None}
        for index in list(dropped):
            if attributes(tags[index].markup).get("canDelete") == "no":  # XLIFF 2 forbids it
                dropped -= {index, tags[index].partner}
        return [position for position in positions if position.tag not in dropped]


def finish(bitext: Bitext, proposals: Proposals, handling: Handling, *, fixed_text: bool = False) -> Result:
    """Write the source's tags into the target, nested and spaced as in the source.

    Whatever is proposed, each tag appears once, or is dropped with its partner. White space next to
    a tag may be adjusted, unless the text is fixed.
    """
    tags = bitext.source.segment.tags
    if not tags:
        return Result(bitext.target.segment.text)
    positions = arrange(bitext, proposals) if handling.repair else raw_positions(bitext, proposals)
    kept = handling.kept(positions, tags)
    dropped = {position.tag for position in positions} - {position.tag for position in kept}
    if handling.repair:
        text, offsets = space_tags(bitext, [(position.tag, position.offset) for position in kept], fixed_text)
    else:
        text, offsets = bitext.target.segment.text, [position.offset for position in kept]
    placements = [
        Placement(tags[position.tag].markup, offset, round(position.confidence, 4), position.status)
        for position, offset in zip(kept, offsets, strict=True)
    ]
    placements += (
        Placement(tags[position.tag].markup, None, round(position.confidence, 4), "dropped")
        for position in positions
        if position.tag in dropped
    )
    return written(text, placements)


def written(text: str, placements: list[Placement]) -> Result:
    """The result of putting tags, given in order, into a text."""
    tags = tuple(Tag(placed.tag, "point", placed.offset) for placed in placements if placed.offset is not None)
    return Result(Segment(text, tags).render(), tuple(placements))


def raw_positions(bitext: Bitext, proposals: Proposals) -> list[Position]:
    """Each tag on its own, where it was proposed and in that order, or else at the end."""
    target, tags = bitext.target, bitext.source.segment.tags
    positions, floor = [], 0
    for tag, proposal in sorted(proposals.items(), key=lambda item: target.gap_at(item[1].offset)):
        start, end = target.gap_at(proposal.offset)
        floor = max(floor, start if tags[tag].kind == "close" else end)
        positions.append(Position(tag, floor, proposal.confidence or 0.5, "placed"))
    end = len(target.segment.text)
    return positions + [Position(tag, end, 0.0, "guessed") for tag in range(len(tags)) if tag not in proposals]
