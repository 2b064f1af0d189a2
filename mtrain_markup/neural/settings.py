"""What the networks and their callers both need to know. It imports no torch."""

from typing import NamedTuple

ENCODER, SEQ2SEQ_FOLDER = "encoder", "seq2seq"  # in a model: their folders, and the manifest's entries on them


class TranslationChoices(NamedTuple):
    """These are the user's options for a neural engine. Without `prefix` or `beams`, the model's own are used."""

    prefix: str | None
    beams: int
    device: str
    precision: str
