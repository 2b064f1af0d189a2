"""The exit statuses that the commands share."""

from mtrain_markup.errors import ChangedOutputError, InputError, MtrainMarkupError

FAILED = 1
NEEDS_CORRECTING = 2
NEEDS_A_PERSON = 3  # The run has finished, but left a segment, an error or a file.


def status_for(error: MtrainMarkupError) -> int:
    if isinstance(error, ChangedOutputError):
        return NEEDS_A_PERSON
    return NEEDS_CORRECTING if isinstance(error, InputError) else FAILED
