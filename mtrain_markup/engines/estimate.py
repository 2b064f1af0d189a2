"""What a translation would send to its engine, as `--dry-run` tells it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from mtrain_markup.engines.interface import Part
from mtrain_markup.engines.outside.chat.usage import Usage


class Workload(NamedTuple):
    """The `segments` that no memory has, and the `characters` of their text. Only a language model has a `usage`."""

    segments: int = 0
    characters: int = 0
    usage: Usage | None = None

    def plus(self, other: "Workload") -> "Workload":
        usage = self.usage.plus(other.usage) if self.usage and other.usage else self.usage or other.usage
        return Workload(self.segments + other.segments, self.characters + other.characters, usage)

    def __str__(self) -> str:
        segments = "segment" if self.segments == 1 else "segments"
        size = f"{self.segments:,} {segments} with {self.characters:,} characters"
        return f"{size}, in {self.usage}" if self.usage else size


@runtime_checkable
class CountsTokens(Protocol):
    """An engine that is paid by the token."""

    def estimate(self, parts: Sequence[Part]) -> Usage: ...
