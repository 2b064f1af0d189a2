"""What an engine is to the pipeline."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from mtrain_markup.engines.parts import ChosenBranch
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.unit import Unit
from mtrain_markup.placement.drafts import Draft
from mtrain_markup.placement.rates import OUTSIDE_VALUES, ValueRates
from mtrain_markup.text.terms import Occurrence


@dataclass(frozen=True, slots=True)
class Part:
    """One sentence of a `unit`, without boundaries and ICU choices. Its only tags are pairs and markers.

    `value_tags` gives the markup behind each placeholder that stands for a tag. `syntaxes` are those it was read in.
    The engine must write the `forced_terms` as they are given. It is only told of the `hinted_terms`.
    `choices` name the ICU argument behind each placeholder that stands for one, and `branches` are those it stands in.
    It `is_whole` if the unit has no other part.
    """

    segment: Segment
    unit: Unit
    value_tags: Mapping[str, str]
    syntaxes: frozenset[str]
    forced_terms: Sequence[Occurrence] = ()
    hinted_terms: Sequence[Occurrence] = ()
    choices: Mapping[str, str] = field(default_factory=dict)
    branches: Sequence[ChosenBranch] = ()
    is_whole: bool = True

    @property
    def is_plural_branch(self) -> bool:
        return any(branch.kind != "select" for branch in self.branches)


@dataclass(frozen=True)
class Profile:
    """What the pipeline has to know of an engine."""

    languages: tuple[str, str]
    strategy: str
    places_tags: bool = True  # Otherwise the strategy promises nothing about tags.
    protection: Protection = field(default_factory=Protection)  # It copies these patterns and elements unasked.
    lacks: Callable[[str], bool] | None = None  # A word with a character that it lacks is copied for it.
    takes_hints: bool = False  # It can be told of terms and near matches, and word each plural form.
    takes_frames: bool = False  # It can fill the gaps in an approved translation, which it gets as copied text.
    value_rates: ValueRates = OUTSIDE_VALUES
    window: int = 1  # It is given the parts of up to so many units at once.
    threads: int = 1  # So many windows are under way at once.
    reopen: "Callable[[], Engine] | None" = None  # If a process can open its like, processes replace those threads.


class Engine(Protocol):
    """Parts go in, and text and links come out. The pipeline protects, divides, places and checks.

    Several threads may call it at once.
    """

    @property
    def profile(self) -> Profile: ...

    def translate(self, parts: Sequence[Part]) -> Iterator[Draft | Exception]:
        """A draft for each part in order, or why there is none. Only what ends the whole run is raised."""

    def close(self) -> None: ...
