"""The names of the transfer methods."""

from mtrain_markup.errors import InputError

UNSUPERVISED = ("min-max", "inside-outside", "perfect-match")
LEARNED = "learned"
METHODS = (*UNSUPERVISED, LEARNED)
FALLBACK_METHOD = "perfect-match"


def check_method(name: str) -> None:
    if name not in METHODS:
        raise InputError(f"There is no transfer method '{name}'. Choose one of: {', '.join(METHODS)}.")
