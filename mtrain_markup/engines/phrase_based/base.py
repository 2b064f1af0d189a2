"""What every back end offers. Words here are unescaped and free of white space; ranges are half-open."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.alignment.links import Link, Phrase
from mtrain_markup.progress import SILENT, Progress


class Forced(NamedTuple):
    """Source words `start` to `end` become exactly `words`, as one phrase."""

    start: int
    end: int
    words: tuple[str, ...]


@dataclass(frozen=True)
class Request:
    """One sentence to translate.

    Forced ranges do not overlap. A zone is a range of words that is finished before the search
    leaves it, as with Moses's <zone>. Zones may nest, but never cross each other or a forced range.
    A wall stands before the word with its number. The words before it are translated first; in a zone, only those
    of that zone.
    """

    words: tuple[str, ...]
    forced: tuple[Forced, ...] = ()
    zones: tuple[tuple[int, int], ...] = ()
    walls: tuple[int, ...] = ()


@dataclass(frozen=True)
class DecoderOutput:
    """Target words with their links, and their phrases in target order. Forced words have no links."""

    words: tuple[str, ...]
    alignment: tuple[Link, ...]
    phrases: tuple[Phrase, ...]

    @classmethod
    def copy_of(cls, request: Request) -> "DecoderOutput":
        """The request's own words as one phrase, for when there is nothing to translate."""
        size = len(request.words)
        return cls(request.words, tuple((word, word) for word in range(size)), (Phrase(0, size, 0, size),))


class Decoder(ABC):
    """A running decoder."""

    is_in_process = False  # then each worker process can open one of its own

    @abstractmethod
    def translate(self, request: Request) -> DecoderOutput:
        """The best translation. Several threads may call this at once."""

    @abstractmethod
    def close(self) -> None:
        """Release the model and any process. Closing twice is harmless."""


@dataclass(frozen=True)
class CorpusFiles:
    """Parallel text as `escaping.to_line` writes it: UTF-8, equally many lines, none empty."""

    source: Path
    target: Path


@dataclass(frozen=True)
class Backend(ABC):
    """The steps that build a model. Each reads files and writes files, so training can resume."""

    scratch: Path  # an existing folder, deleted after training
    logs: Path  # a folder that is kept; a back end creates it if it has something to log
    threads: int = 1
    seed: int = 1
    memory_mb: int = 4096
    progress: Progress = SILENT
    compact_only: bool = False  # where the back end makes compact tables, delete the text ones

    @abstractmethod
    def align(self, corpus: CorpusFiles, alignment: Path) -> None:
        """Write grow-diag-final-and links in Pharaoh format, a line for each pair."""

    @abstractmethod
    def build_language_model(self, text: Path, arpa: Path, order: int) -> None:
        """Write a modified Kneser-Ney model of the text."""

    @abstractmethod
    def build_tables(self, corpus: CorpusFiles, alignment: Path, model: Path) -> None:
        """Write the phrase and reordering tables into the model folder."""

    @abstractmethod
    def assemble(self, model: Path, order: int) -> None:
        """Beside the tables and lm.arpa, write an untuned moses.ini and copies that load quickly."""

    @abstractmethod
    def tune(self, model: Path, requests: Sequence[Request], references: Sequence[Sequence[str]]) -> None:
        """Replace the weights in the model's moses.ini with those that MERT finds."""
