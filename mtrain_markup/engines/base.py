"""What an engine is to the rest of the package."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from mtrain_markup.errors import SegmentError
from mtrain_markup.markup.result import NearMatch
from mtrain_markup.markup.segment import Context, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.text.terms import Termbase


@dataclass(frozen=True)
class Options:
    """The choices that go with each call."""

    handling: Handling = field(default_factory=Handling)
    patterns: Mapping[str, str] = field(default_factory=dict)  # these two add to the engine's own
    copy_elements: Sequence[str] = ()
    syntaxes: frozenset[str] = frozenset()  # in which the segments were read
    is_checked: bool = True  # or else the caller checks each result, once it is in a file's notation
    terms: Termbase | None = None
    near_matches: Callable[[Segment], Sequence[NearMatch]] | None = None  # of a segment of this call
    context: Callable[[Segment], Context] | None = None  # likewise


class Engine(Protocol):
    """Translates segments with their markup. Several threads may call it at once."""

    @property
    def languages(self) -> tuple[str, str]: ...

    @property
    def strategy(self) -> str: ...

    def translate(self, segments: Iterable[Segment], options: Options) -> Iterator[Target]:
        """A result for each segment, in order, as soon as it is ready. One that fails is kept, with an `error`."""

    def translate_one(self, segment: Segment, options: Options) -> Target:
        """Raises where `translate` would keep the segment."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Request:
    """One line of text. If it `is_tagged`, it is XML or HTML, and its tags should come back.

    `terms` and `examples` are pairs of a source and a target text. A kind that cannot use them ignores them.
    `stand_ins` are the words of the text that must come back as they are. A batch is all tagged, or not at all.
    """

    text: str
    is_tagged: bool = False
    terms: tuple[tuple[str, str], ...] = ()
    examples: tuple[tuple[str, str], ...] = ()
    stand_ins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Draft:
    """An engine's answer as it came."""

    text: str


Answer = Draft | SegmentError


def answer_of(value: object) -> Answer:
    return Draft(value) if isinstance(value, str) else SegmentError("the engine's answer is no text")


class SpoiledBatch(Exception):
    """No answer to a batch can be used, perhaps because of one of its texts. The words follow the engine's name."""


class TextEngine(Protocol):
    """All that a kind of outside engine has to do. Several threads may call it at once."""

    @property
    def name(self) -> str:
        """As it starts a sentence."""

    def translate(self, requests: Sequence[Request]) -> Iterable[Answer]:
        """An answer for each request, in order. After a SpoiledBatch or a wrong number, each half is sent again.

        An EngineError ends the run, and what was yielded before it is kept for the next.
        """

    def close(self) -> None: ...


def leaves_out_tags(strategy: str, handling: Handling) -> bool:
    """Whether the user asked for that, so that a dropped tag is no error."""
    return strategy == "strip" or handling.uncertain == "conservative"
