"""The placer's other likely places for each tag, for a person who does not agree with its first choice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple

from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.bitext import Proposals
from mtrain_markup.placement.evidence import Evidence
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.learned.beam_search import choose
from mtrain_markup.placement.learned.method import LearnedPlacement
from mtrain_markup.placement.placer import Placer

Ranges = dict[int, list[tuple[int, int]]]  # of the target's text, the likeliest first, by the index of a source's tag


class Opinion(NamedTuple):
    """The placer's own `target`, and the `ranges` that it has weighed. Those of a point are empty."""

    target: Target
    ranges: Ranges


@dataclass(frozen=True)
class _NotingPlacement(LearnedPlacement):
    """Notes the options that it chooses among."""

    noted: dict[tuple[str, str], Ranges] = field(default_factory=dict)

    def propose(self, evidence: Evidence) -> Proposals:
        bitext, options = evidence.bitext, self.options(evidence)
        ranges = self.noted[_texts(bitext.source.segment, bitext.target.segment)] = {}
        for element, own in options.items():
            found = [(bitext.before(start), bitext.after(end - 1)) for (start, end), _ in own]
            if len(element.tags) == 1:
                found = [(each[element.opening is None],) * 2 for each in found]
            ranges.update({tag: [(start, end) for start, end in found if start <= end] for tag in element.tags})
        return choose(bitext, options)


def opinions(placer: Placer, pairs: Sequence[Pair], others: Sequence[Pair] = ()) -> Iterator[Opinion]:
    """One for each tagged source and untagged target. A pair that is too long to align whole has no ranges."""
    own = placer.method if isinstance(placer.method, LearnedPlacement) else LearnedPlacement()
    method = _NotingPlacement(**{each.name: getattr(own, each.name) for each in fields(own)})
    # With links given, though they are none, no pair is divided, so that the ranges count the whole text.
    noting = replace(placer, method=method, threads=1, follows_links=False)
    targets = noting.place_all(pairs, Handling(), others, [None] * len(pairs))
    for pair, target in zip(pairs, targets, strict=True):
        yield Opinion(target, method.noted.get(_texts(*pair), {}))


def _texts(source: Segment, target: Segment) -> tuple[str, str]:
    return source.render(), target.text
