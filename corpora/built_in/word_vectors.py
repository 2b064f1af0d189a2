"""A dictionary from the vectors that LaBSE has for whole words, which are alike if they translate each other."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import wordfreq
from huggingface_hub import hf_hub_download

from mtrain_markup.alignment.soft import Floats
from mtrain_markup.neural import DEFAULT_ENCODER
from mtrain_markup.neural.onnx_encoder import mapped_tensors

_MOST_WORDS, _FEWER_WORDS = 50_000, 12_000
_IN_FULL = "cs de es fi fr hi hu it ko nl pl pt-BR sk sl ta uk vi"  # The others have fewer words, to save time.
_NEIGHBOURS = 3
_LEAST_COSINE, _LEAST_SHARE = 0.19, 0.75  # The share is of the cosine of the word's nearest neighbour.
_LIST_NAMES = {"hr": "sh", "pt-BR": "pt"}
_UNFIT = ("et", "sr", "th", "ja", "zh-CN", "zh-TW")  # They have no word list, or LaBSE has only their characters.


@cache
def common_english() -> frozenset[str]:
    return frozenset(wordfreq.top_n_list("en", _MOST_WORDS))


def neighbours(language: str) -> Iterator[tuple[str, str]]:
    """Each common word of the language, after the English words that are nearest to it."""
    if language in _UNFIT:
        return
    most = _MOST_WORDS if language in _IN_FULL.split() else _FEWER_WORDS
    english, ours = _vectors("en", most)
    words, theirs = _vectors(_LIST_NAMES.get(language, language), most)
    for word, cosines in zip(words, theirs @ ours.T, strict=True):
        near = np.flatnonzero(cosines >= max(_LEAST_COSINE, _LEAST_SHARE * cosines.max()))
        # A word that English has too is nearest to itself, which the aligner sees without help.
        found = [english[index] for index in near[np.argsort(-cosines[near])][:_NEIGHBOURS]]
        yield from ((each, word) for each in found if word not in found)


@lru_cache(maxsize=3)
def _vectors(language: str, most: int) -> tuple[list[str], Floats]:
    rows, table = _vocabulary()
    words, chosen = [], []
    for word in wordfreq.top_n_list(language, most):
        spellings = [each for each in (word, word.capitalize()) if each in rows]
        if spellings and not (language == "en" and not word.isascii()):
            words.append(word)
            chosen.append(min(rows[each] for each in spellings))  # The vocabulary has the commoner spelling first.
    vectors = table[chosen] - table[chosen].mean(axis=0)
    return words, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def _vocabulary() -> tuple[dict[str, int], Floats]:
    pieces = Path(hf_hub_download(DEFAULT_ENCODER, "vocab.txt")).read_text("utf-8").split("\n")
    tensors = mapped_tensors(Path(hf_hub_download(DEFAULT_ENCODER, "model.safetensors")))
    return {piece: row for row, piece in enumerate(pieces)}, tensors["embeddings.word_embeddings.weight"]
