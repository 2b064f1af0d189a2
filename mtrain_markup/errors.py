"""Every failure that the package raises on purpose."""

from collections.abc import Iterable


class MtrainMarkupError(Exception):
    """The root. The message names the cause and, where there is one, the remedy."""


class InputError(MtrainMarkupError, ValueError):
    """A file, segment or option that the user has to correct."""


class UnreadableTranslation(InputError):
    """A file has a slip of syntax on a `line`, for which its compiler refuses it. `check` takes that for a finding."""

    def __init__(self, message: str, file: str = "", line: int = 1) -> None:
        super().__init__(message)
        self.file, self.line = file, line


class EngineError(MtrainMarkupError):
    """A model that cannot be built, opened or run."""


class SegmentError(InputError):
    """An engine gave no usable answer for one segment. The others go on."""


class ChangedOutputError(InputError):
    """Someone else changed an output during the run. That file stays, and the run's result is kept beside it."""


def several(segments: Iterable[str]) -> Iterable[str]:
    """A string is iterable too, but as letters."""
    if isinstance(segments, str | bytes):
        raise InputError("Expected several segments, but got one string. Put it in a list: [segment].")
    return segments
