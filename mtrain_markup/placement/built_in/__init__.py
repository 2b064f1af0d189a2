"""What the package knows about placing tags before it sees any text. corpora/built_in/ is the recipe of its files."""

import json
from functools import cache
from pathlib import Path

from mtrain_markup.placement.confidence import Weights
from mtrain_markup.placement.learned.ranker import Ranker

FOLDER = Path(__file__).parent
CONFIDENCE_WEIGHTS = "confidence.json"


def ranker_name(has_encoder: bool) -> str:
    return "ranker-neural" if has_encoder else "ranker"


@cache
def built_in_ranker(has_encoder: bool) -> Ranker:
    return Ranker.read((FOLDER / f"{ranker_name(has_encoder)}.npz").read_bytes())


@cache
def built_in_weights(has_encoder: bool) -> Weights:
    return tuple(json.loads((FOLDER / CONFIDENCE_WEIGHTS).read_bytes())[ranker_name(has_encoder)])
