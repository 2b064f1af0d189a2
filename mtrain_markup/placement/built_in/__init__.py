"""What the package knows about placing tags before it sees any text. corpora/built_in/ is the recipe of its files."""

import json
from functools import cache
from pathlib import Path

from mtrain_markup.placement.confidence import Weights
from mtrain_markup.placement.learned.ranker import Ranker

FOLDER = Path(__file__).parent
CONFIDENCE_WEIGHTS = "confidence.json"


def ranker_name(has_encoder: bool, is_alone: bool = False) -> str:
    return "ranker" + "-alone" * is_alone + "-neural" * has_encoder


@cache
def built_in_ranker(has_encoder: bool, is_alone: bool = False) -> Ranker:
    """Models have learned beside the manuals' ranker, so a change to it changes their results.

    The one for work without a model, `is_alone`, has also learned from web pages, courses and apps.
    """
    return Ranker.read((FOLDER / f"{ranker_name(has_encoder, is_alone)}.npz").read_bytes())


@cache
def built_in_weights(has_encoder: bool, is_alone: bool) -> Weights:
    return tuple(json.loads((FOLDER / CONFIDENCE_WEIGHTS).read_bytes())[ranker_name(has_encoder, is_alone)])
