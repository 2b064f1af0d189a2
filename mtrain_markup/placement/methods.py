"""The names of the transfer methods, and of their variants."""

from collections.abc import Sequence

from mtrain_markup.errors import InputError

UNSUPERVISED = ("min-max", "inside-outside", "perfect-match")
LEARNED = "learned"
SEQ2SEQ = "seq2seq"
METHODS = (*UNSUPERVISED, LEARNED, SEQ2SEQ)
FALLBACK_METHOD = "perfect-match"

SEARCHES = ("fallback", "constrained")
IN_PROCESS, FAST_ALIGN, NEURAL = ALIGNERS = ("in-process", "fast-align", "neural")
TRAINING_ALIGNERS = (IN_PROCESS, NEURAL)


def check_method(name: str) -> None:
    check_choice("transfer method", name, METHODS)


def check_choice(kind: str, name: str, choices: Sequence[str]) -> None:
    if name not in choices:
        raise InputError(f"There is no {kind} '{name}'. Choose one of: {', '.join(choices)}.")
