"""What a transfer method is, and the names of the methods and their variants."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from mtrain_markup.errors import InputError

if TYPE_CHECKING:
    from mtrain_markup.placement.bitext import Proposals
    from mtrain_markup.placement.evidence import Evidence

UNSUPERVISED = ("min-max", "inside-outside", "perfect-match")
LEARNED = "learned"
SEQ2SEQ = "seq2seq"
METHODS = (*UNSUPERVISED, LEARNED, SEQ2SEQ)
FALLBACK_METHOD = "perfect-match"

SEARCHES = ("fallback", "constrained")
IN_PROCESS, FAST_ALIGN, NEURAL = ALIGNERS = ("in-process", "fast-align", "neural")
TRAINING_ALIGNERS = (IN_PROCESS, NEURAL)


class Method(Protocol):
    """A way to choose places for a source's tags from the evidence about a pair."""

    @property
    def name(self) -> str: ...

    @property
    def longest_side(self) -> int:
        """In subwords. A longer pair is cut into parts."""

    @property
    def follows_given_links(self) -> bool:
        """Whether another aligner's links replace the evidence's own, rather than only guide them."""

    @property
    def must_place_all(self) -> bool:
        """Whether a tag without a proposal is the method's failure, which the fallback method makes up for."""

    def takes(self, evidence: "Evidence") -> bool:
        """Whether the pair is within its means. If not, the fallback method places its tags."""

    def propose(self, evidence: "Evidence") -> "Proposals":
        """Not yet calibrated. A tag that it finds no place for has no entry."""


def check_method(name: str) -> None:
    check_choice("transfer method", name, METHODS)


def check_choice(kind: str, name: str, choices: Sequence[str]) -> None:
    if name not in choices:
        raise InputError(f"There is no {kind} '{name}'. Choose one of: {', '.join(choices)}.")
