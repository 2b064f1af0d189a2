"""What a kind of outside engine has to do: plain text in, plain text out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from mtrain_markup.engines.outside.briefing import Briefing
from mtrain_markup.errors import SegmentError


@dataclass(frozen=True)
class TextRequest:
    """One line of text. If it `is_tagged`, it is XML or HTML, and its tags should come back.

    `terms` and `examples` are pairs of a source and a target text. A kind that cannot use them ignores them.
    `stand_ins` are the words of the text that must come back as they are.
    Only a kind that takes context gets a `briefing`. A batch is all tagged or not at all, unless it is for a chat.
    """

    text: str
    is_tagged: bool = False
    terms: tuple[tuple[str, str], ...] = ()
    examples: tuple[tuple[str, str], ...] = ()
    stand_ins: tuple[str, ...] = ()
    briefing: Briefing | None = None


@dataclass(frozen=True)
class RawAnswer:
    """An engine's answer as it came."""

    text: str


Answer = RawAnswer | SegmentError


def answer_of(value: object) -> Answer:
    return RawAnswer(value) if isinstance(value, str) else SegmentError("the engine's answer is no text")


class SpoiledBatch(Exception):
    """No answer to a batch can be used, perhaps because of one of its texts. The words follow the engine's name."""


class FlaggedInput(SpoiledBatch):
    """The service works, but its moderation will not take one of the batch's texts."""


class UnreadBatch(SpoiledBatch):
    """A language model did not keep to the form of a batch."""


class RefusedText(SegmentError):
    """The service would not take the text, so there is no use in asking again."""


class TextEngine(Protocol):
    """All that a kind of outside engine has to do. Several threads may call it at once."""

    @property
    def name(self) -> str:
        """As it starts a sentence."""

    def translate(self, requests: Sequence[TextRequest]) -> Iterable[Answer]:
        """An answer for each request, in order. After a SpoiledBatch or a wrong number, each half is sent again.

        An EngineError ends the run, and what was yielded before it is kept for the next.
        """

    def close(self) -> None: ...
