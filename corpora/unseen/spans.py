"""Names, numbers and noun phrases in news and Wikipedia, from the parallel treebanks of Universal Dependencies.

No translator tagged these. A phrase is kept if the neural aligner links it to just one phrase of the other tree,
so the set is model-labelled, and easier for that aligner than people's tags are.
"""

import random
from collections.abc import Iterator
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora.built_in.texts import Row
from mtrain_markup import neural
from mtrain_markup.alignment.similarity import Similarity
from mtrain_markup.progress import SILENT
from mtrain_markup.text.tokens import Token

_TREEBANKS = {"en": "UD_English-PUD", "hi": "UD_Hindi-PUD"}
_HEADS = ("NOUN", "PROPN", "NUM")
_OUTSIDE = ("ADP", "PUNCT", "CCONJ", "SCONJ", "PART", "AUX")  # No phrase starts or ends with one of these.
_LONGEST = 10  # words
_LINKED = 0.25
_LAYERS = 8  # The set stays the same whatever the aligner's default is.


class Word(NamedTuple):
    token: Token
    part_of_speech: str
    head: int


class Sentence(NamedTuple):
    text: str
    words: list[Word]


Sides = tuple[Sentence, Sentence]


def spans(folder: Path, language: str, draw: str = "") -> Iterator[Row]:
    """Each sentence with one phrase. Another `draw` mostly tags another."""
    for name, sides, found in _sentences_with_phrases(folder, language):
        yield Row(name[:6], *map(_tagged, sides, random.Random(name + draw).choice(found)))


@cache
def _sentences_with_phrases(folder: Path, language: str) -> list[tuple[str, Sides, list[tuple[range, range]]]]:
    english, translated = (_treebank(folder / "repos" / _TREEBANKS[code]) for code in ("en", language))
    names = [name for name in english if name in translated]
    encoder = neural.load_encoder(None, _LAYERS, "cpu", 1, SILENT)
    similarities = encoder.compare([(english[name].text, translated[name].text) for name in names])
    return [
        (name, sides, found)
        for name, similarity in zip(names, similarities, strict=True)
        if (found := list(_linked_phrases(*(sides := (english[name], translated[name])), similarity)))
    ]


def _treebank(folder: Path) -> dict[str, Sentence]:
    found = {}
    for block in next(folder.glob("*.conllu")).read_text("utf-8").strip().split("\n\n"):
        lines = block.splitlines()
        notes = dict(line[2:].split(" = ", 1) for line in lines if line.startswith("#") and " = " in line)
        text, words, done = notes["text"], [], 0
        for number, form, _, part_of_speech, _, _, head, *_ in (line.split("\t") for line in lines if line[0] != "#"):
            if number.isdigit():
                start = max(text.find(form, done), done)
                words.append(Word(Token(form, start, done := start + len(form)), part_of_speech, int(head) - 1))
        found[notes["sent_id"]] = Sentence(text, words)
    return found


def _phrases(sentence: Sentence) -> set[range]:
    """Each noun or number with all that depends on it, and with only what precedes it."""
    words, found = sentence.words, set()
    below: list[list[int]] = [[] for _ in words]
    for index in range(len(words)):
        above = index
        while above >= 0:
            below[above].append(index)
            above = words[above].head
    for head, word in enumerate(words):
        inner = [index for index in below[head] if words[index].part_of_speech not in _OUTSIDE]
        if word.part_of_speech in _HEADS and word.head >= 0:
            found |= {range(inner[0], inner[-1] + 1), range(inner[0], head + 1)}
    return found


def _linked_phrases(ours: Sentence, theirs: Sentence, similarity: Similarity) -> Iterator[tuple[range, range]]:
    scores = similarity.judge().encoder_scores(*([word.token for word in side.words] for side in (ours, theirs)))
    links = np.sqrt(scores[0] * scores[1]) > _LINKED
    is_content = [np.array([word.part_of_speech not in _OUTSIDE for word in side.words]) for side in (ours, theirs)]
    links &= np.outer(*is_content)
    candidates = _phrases(theirs)
    for phrase in sorted(_phrases(ours), key=lambda each: (each.start, each.stop)):
        reached = np.flatnonzero(links[phrase].any(axis=0))
        if (
            len(phrase) > _LONGEST
            or not len(reached)
            or (other := range(reached[0], reached[-1] + 1)) not in candidates
        ):
            continue
        is_whole = all(links[end].any() or ours.words[end].part_of_speech == "DET" for end in (phrase[0], phrase[-1]))
        if is_whole and links[:, other].sum() == links[phrase].sum():
            yield phrase, other


def _tagged(sentence: Sentence, phrase: range) -> str:
    text, start, end = sentence.text, sentence.words[phrase[0]].token.start, sentence.words[phrase[-1]].token.end
    return f"{escape(text[:start], False)}<b>{escape(text[start:end], False)}</b>{escape(text[end:], False)}"
