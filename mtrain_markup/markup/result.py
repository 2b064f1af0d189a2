"""Tagged output, and what became of each tag."""

from dataclasses import dataclass, field
from typing import Literal

from mtrain_markup.markup.segment import Pair

Status = Literal["placed", "guessed", "repaired", "dropped"]

# Chosen for a reviewer: the tags below it are few, and hold most of the wrong ones.
DOUBTFUL_BELOW = 0.9


@dataclass(frozen=True)
class Placement:
    """What became of one tag. `offset` counts the output's characters before it, tags aside.

    `source_index` is the tag's index among the source's tags, if the source has it.
    `threshold` is the user's, if they gave one.
    """

    tag: str
    offset: int | None
    confidence: float
    status: Status
    source_index: int | None = field(default=None, compare=False, repr=False)
    threshold: float | None = field(default=None, compare=False, repr=False)

    @property
    def doubtful(self) -> bool:
        """Whether a person should look at the tag. The notes, the summary, the reports and `check` all go by this."""
        return self.confidence < (DOUBTFUL_BELOW if self.threshold is None else self.threshold)


@dataclass(frozen=True)
class Problem:
    """An error breaks a build, an import or a program. A warning is for a person to look at."""

    kind: str
    severity: Literal["error", "warning"]
    message: str


@dataclass(frozen=True)
class NearMatch:
    """An approved pair whose source is similar. `score` is the share of equal words, in per cent.

    `pair` holds the same two texts as they were read, with their markup apart from their words.
    """

    source: str
    target: str
    score: int
    pair: Pair = field(compare=False, repr=False)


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
    syntaxes: tuple[str, ...] = field(default=(), compare=False, repr=False)  # that its file's format has turned on
