"""Tagged output, and what became of each tag."""

from dataclasses import dataclass, field, replace
from typing import Literal

from mtrain_markup.markup.segment import Pair, Segment, Tag

Status = Literal["placed", "guessed", "repaired", "dropped"]


@dataclass(frozen=True)
class Placement:
    """What became of one tag. `offset` counts the output's characters before it, tags aside."""

    tag: str
    offset: int | None
    confidence: float
    status: Status
    source_index: int | None = field(default=None, compare=False, repr=False)  # among the source's tags


@dataclass(frozen=True)
class Problem:
    """An error breaks a build, an import or a program. A warning is for a person to look at."""

    kind: str
    severity: Literal["error", "warning"]
    message: str


@dataclass(frozen=True)
class NearMatch:
    """An approved pair whose source is similar. `score` is the share of equal words, in per cent."""

    source: str
    target: str
    score: int
    pair: Pair = field(compare=False, repr=False)  # for this package's formats and engines


@dataclass(frozen=True)
class Result:
    """Tagged output, and its tags in the order in which they stand there, followed by the dropped ones.

    In a batch, a segment that could not be handled is kept as it came, and `error` says why.
    `fell_back` says that the seq2seq method left the tags to the word alignment.
    `problems` are what `check` finds when it compares the text with the tagged `source`.
    One whose `origin` is a memory has a `score`: 100, or 99 if it was adapted. Any other may have `near_matches`.
    """

    text: str
    tags: tuple[Placement, ...] = ()
    error: str | None = None
    fell_back: bool = False
    problems: tuple[Problem, ...] = ()
    source: str = field(default="", compare=False, repr=False)
    origin: Literal["engine", "memory"] | None = field(default=None, compare=False, repr=False)  # if it is new
    score: int | None = field(default=None, compare=False, repr=False)
    near_matches: tuple[NearMatch, ...] = field(default=(), compare=False, repr=False)
    # For this package's formats: it was approved as this very plural form, which need not show its number.
    is_approved_form: bool = field(default=False, compare=False, repr=False)


def written(text: str, placements: list[Placement]) -> Result:
    """The result of putting tags, given in order, into a text."""
    tags = tuple(Tag(placed.tag, "point", placed.offset) for placed in placements if placed.offset is not None)
    return Result(Segment(text, tags).render(), tuple(placements))


def rewritten(result: Result, text: str, placements: list[Placement]) -> Result:
    """`written`, with what else is known of an earlier result, such as its problems."""
    return replace(result, text=written(text, placements).text, tags=tuple(placements))


def plain_text(result: Result) -> str:
    """The text that the offsets of a result's tags count."""
    pieces, done, length = [], 0, 0
    for placed in result.tags:
        if placed.offset is not None:
            pieces.append(result.text[done : placed.offset + length])
            length += len(placed.tag)
            done = placed.offset + length
    return "".join(pieces) + result.text[done:]
