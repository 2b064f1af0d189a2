"""What the package knows about placing tags before it sees any text. corpora/built_in/ is the recipe of its files."""

import json
from functools import cache
from pathlib import Path

from mtrain_markup.placement.confidence import Weights
from mtrain_markup.placement.learned.ranker import Ranker

FOLDER = Path(__file__).parent
CONFIDENCE_WEIGHTS = "confidence.json"
ADAPTED_RANKER = "ranker-adapted"


def ranker_name(has_encoder: bool) -> str:
    return "ranker-neural" if has_encoder else "ranker"


@cache
def built_in_ranker(has_encoder: bool) -> Ranker:
    """The manuals' ranker. Models have learned beside it, so a change to it changes their results."""
    return Ranker.read((FOLDER / f"{ranker_name(has_encoder)}.npz").read_bytes())


@cache
def adapted_ranker() -> Ranker:
    """The manuals' ranker, adapted to prose and interface strings. It works alone, and reads no encoder."""
    return Ranker.read((FOLDER / f"{ADAPTED_RANKER}.npz").read_bytes())


@cache
def built_in_weights(has_encoder: bool) -> Weights:
    return tuple(json.loads((FOLDER / CONFIDENCE_WEIGHTS).read_bytes())[ranker_name(has_encoder)])
