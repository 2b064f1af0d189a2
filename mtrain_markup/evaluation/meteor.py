"""METEOR (Lavie and Agarwal 2007) with equal words and equal stems. Synonyms would need WordNet, a download."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.metadata import version

import snowballstemmer

_ALPHA, _BETA, _GAMMA = 0.9, 3, 0.5  # the weight of recall, and the shape and size of the penalty for chunks


class Meteor:
    """This scores tokenized segments. `stemmer` is the name of a Snowball algorithm, or empty for none."""

    def __init__(self, stemmer: str) -> None:
        self._stages: list[Callable[[str], str]] = [str]
        self.signature = "stages:exact"
        if stemmer:
            self._stages.append(lru_cache(maxsize=100_000)(snowballstemmer.stemmer(stemmer).stemWord))
            name = stemmer if stemmer == "porter" else f"snowball-{stemmer}"
            self.signature += f"+stem|stemmer:{name}|snowballstemmer:{version('snowballstemmer')}"

    def score(self, reference: str, hypothesis: str) -> float:
        wanted, found = reference.lower().split(), hypothesis.lower().split()
        links = self._align(wanted, found)
        if not links:
            return 0.0
        precision, recall = len(links) / len(found), len(links) / len(wanted)
        mean = precision * recall / (_ALPHA * precision + (1 - _ALPHA) * recall)
        chunks = sum(links.get(position - 1) != partner - 1 for position, partner in links.items())
        return mean * (1 - _GAMMA * (chunks / len(links)) ** _BETA)

    def _align(self, wanted: Sequence[str], found: Sequence[str]) -> dict[int, int]:
        """Link the hypothesis's words to the reference's. Repeated words pair from the end, as in NLTK's METEOR."""
        links: dict[int, int] = {}
        for form_of in self._stages:
            taken, free = set(links.values()), defaultdict(list)
            for position, word in enumerate(wanted):
                if position not in taken:
                    free[form_of(word)].append(position)
            for position in reversed(range(len(found))):
                if position not in links and (partners := free[form_of(found[position])]):
                    links[position] = partners.pop()
        return links
