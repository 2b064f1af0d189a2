"""Making a training pair look like text from another domain, where the lexicon knows few of the words."""

import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from mtrain_markup.markup.segment import Segment
from mtrain_markup.text.subwords import split_words

_COMMON_WORDS = 150  # of each language; every domain has them
_SHARES = (0.2, 0.5, 0.9)  # of a pair's other words

Shape = tuple[int, str]


class WordReplacer:
    """Replaces words by others of the same length and script, so that every tag keeps its offset."""

    def __init__(self, words_of_sides: Sequence[Counter[str]]) -> None:
        self._common = {word for words in words_of_sides for word, _ in words.most_common(_COMMON_WORDS)}
        self._stand_ins: list[dict[Shape, list[str]]] = []
        for words in words_of_sides:
            self._stand_ins.append(defaultdict(list))
            for word in sorted(words.keys() - self._common):
                if word.isalpha():
                    self._stand_ins[-1][_shape(word)].append(word)

    def replace_words(self, pair: tuple[Segment, Segment], chance: random.Random) -> tuple[Segment, Segment]:
        """Replace a random share of the pair's words. A word always gets the same stand-in, so copies stay copies."""
        share = chance.choice(_SHARES)
        chosen: dict[str, str | None] = {}
        sides = []
        for segment, stand_ins in zip(pair, self._stand_ins, strict=True):
            letters = list(segment.text)
            for form, start, end in split_words(Segment(segment.text)):
                if form in self._common or not form.isalpha() or end - start != len(form):
                    continue
                if form not in chosen:
                    others = stand_ins.get(_shape(form))
                    chosen[form] = chance.choice(others) if others and chance.random() < share else None
                for offset, letter in enumerate(chosen[form] or "", start):
                    letters[offset] = letter.upper()[0] if letters[offset].isupper() else letter
            sides.append(Segment("".join(letters), segment.tags))
        return sides[0], sides[1]


def _shape(word: str) -> Shape:
    return len(word), unicodedata.name(word[0], "").partition(" ")[0]
