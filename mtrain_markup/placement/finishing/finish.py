"""The last step of every strategy, which turns proposals into output that keeps the promise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import get_args

from mtrain_markup.errors import InputError
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import Segment, Tag
from mtrain_markup.markup.spacing import space_tags
from mtrain_markup.markup.target import Target, with_text
from mtrain_markup.placement.bitext import Bitext, Proposals, Uncertain
from mtrain_markup.placement.finishing.nesting import Position, arrange

_DROPPED_BELOW = 0.5


@dataclass(frozen=True)
class Handling:
    """A tag is doubtful when its confidence is below `threshold`; conservative handling drops it.

    Without a threshold, a tag is doubtful below `DOUBTFUL_BELOW`, but is dropped only if it is probably wrong.
    """

    uncertain: Uncertain = "aggressive"
    threshold: float | None = None
    repair: bool = True

    def __post_init__(self) -> None:
        if self.uncertain not in get_args(Uncertain):
            raise InputError(f"Uncertain tags are handled as aggressive or conservative, not '{self.uncertain}'.")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"The confidence threshold must lie between 0 and 1, not {self.threshold}.")

    def may_drop(self, strategy: str) -> bool:
        """Whether the user asked that tags be left out, so that a dropped tag is no error."""
        return strategy == "strip" or self.uncertain == "conservative"

    def threshold_for(self, strategy: str) -> float | None:
        """The threshold of doubt. Whoever strips all tags is not asked to look at any."""
        return 0.0 if strategy == "strip" else self.threshold

    def without_uncertain(self, target: Target, source: Segment) -> Target:
        """A target that was finished elsewhere, such as a memory's, less the tags that this handling drops."""
        if self.uncertain == "aggressive":
            return target
        rated = zip(target.origins, target.confidences, strict=True)
        gone = self._dropped({at for at, sure in rated if at is not None and self._drops(sure)}, source.tags)
        return target.with_tags(
            replace(tag, offset=None, status="dropped") if tag.source_index in gone else tag for tag in target.tags
        )

    def kept(self, positions: list[Position], tags: Sequence[Tag]) -> list[Position]:
        if self.uncertain == "aggressive":
            return positions
        dropped = self._dropped({position.tag for position in positions if self._drops(position.confidence)}, tags)
        return [position for position in positions if position.tag not in dropped]

    def _drops(self, confidence: float) -> bool:
        return confidence < (_DROPPED_BELOW if self.threshold is None else self.threshold)

    def _dropped(self, uncertain: set[int], tags: Sequence[Tag]) -> set[int]:
        dropped = set(uncertain)
        if self.repair:
            dropped |= {partner for index in dropped if (partner := tags[index].partner) is not None}
        for index in list(dropped):
            if not tags[index].may_drop:
                dropped -= {index, tags[index].partner}
        return dropped


def finish(
    bitext: Bitext,
    proposals: Proposals,
    handling: Handling,
    *,
    fixed_text: bool = False,
    contents: Mapping[int, str] | None = None,
) -> Target:
    """Write the source's tags into the target, nested and spaced as in the source.

    Whatever is proposed, each tag appears once, or is dropped with its partner. White space next to
    a tag may be adjusted, unless the text is fixed. `contents` gives pairs, by their opening tag, a text
    to enclose instead of the target's, if they stand as proposed.
    """
    tags = bitext.source.segment.tags
    if not tags:
        return Target(bitext.target.segment.without_tags())
    positions = (
        _with_ranges_in_order(arrange(bitext, proposals), tags) if handling.repair else raw_positions(bitext, proposals)
    )
    kept = handling.kept(positions, tags)
    dropped = {position.tag for position in positions} - {position.tag for position in kept}
    if handling.repair:
        text, offsets = space_tags(
            bitext.source, bitext.target, [(position.tag, position.offset) for position in kept], fixed_text
        )
        if contents:
            text, offsets = _refilled(text, kept, offsets, contents)
    else:
        text, offsets = bitext.target.segment.text, [position.offset for position in kept]
    placements = [
        Placement(tags[position.tag].markup, offset, round(position.confidence, 4), position.status, position.tag)
        for position, offset in zip(kept, offsets, strict=True)
    ]
    placements += (
        Placement(tags[position.tag].markup, None, round(position.confidence, 4), "dropped", position.tag)
        for position in positions
        if position.tag in dropped
    )
    return Target.placed(with_text(bitext.target.segment, text), placements, tags)


def _with_ranges_in_order(positions: list[Position], tags: Sequence[Tag]) -> list[Position]:
    """The halves of an XLIFF range that crosses other pairs are placed apart, and swap if its end came first."""
    numbers = {position.tag: number for number, position in enumerate(positions)}
    for index, tag in enumerate(tags):
        if tag.kind == "open" and tag.partner is not None and numbers[tag.partner] < numbers[index]:
            for number, own in ((numbers[tag.partner], index), (numbers[index], tag.partner)):
                positions[number] = Position(own, positions[number].offset, 0.0, "guessed")
    return positions


def _refilled(
    text: str, positions: Sequence[Position], offsets: Sequence[int], contents: Mapping[int, str]
) -> tuple[str, list[int]]:
    runs = [text[start:end] for start, end in pairwise([0, *offsets, len(text)])]
    for index, (opening, closing) in enumerate(pairwise(positions), 1):
        is_pair = opening.tag in contents and closing.tag == opening.tag + 1
        if is_pair and opening.status == closing.status == "placed" and runs[index].strip():
            runs[index] = runs[index].replace(runs[index].strip(), contents[opening.tag])
    return "".join(runs), list(accumulate(map(len, runs[:-1])))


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
