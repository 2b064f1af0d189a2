"""What an engine is to the rest of the package."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.finishing.finish import Handling


@dataclass(frozen=True)
class Options:
    """The choices that go with each call."""

    handling: Handling = field(default_factory=Handling)
    patterns: Mapping[str, str] = field(default_factory=dict)  # these two add to the engine's own
    copy_elements: Sequence[str] = ()
    syntaxes: frozenset[str] = frozenset()  # in which the segments were read
    is_checked: bool = True  # or else the caller checks each result, once it is in a file's notation


class Engine(Protocol):
    """Translates segments with their markup. Several threads may call it at once."""

    @property
    def languages(self) -> tuple[str, str]: ...

    @property
    def strategy(self) -> str: ...

    def translate(self, segments: Iterable[Segment], options: Options) -> Iterator[Result]:
        """A result for each segment, in order, as soon as it is ready. One that fails is kept, with an `error`."""

    def translate_one(self, segment: Segment, options: Options) -> Result:
        """Raises where `translate` would keep the segment."""

    def close(self) -> None: ...


def leaves_out_tags(strategy: str, handling: Handling) -> bool:
    """Whether the user asked for that, so that a dropped tag is no error."""
    return strategy == "strip" or handling.uncertain == "conservative"
