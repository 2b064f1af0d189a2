"""The built-in lexicons as a dictionary of stems, for questions that need no alignment."""

from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cache, cached_property, lru_cache

import numpy as np

from mtrain_markup.alignment.soft import word_id
from mtrain_markup.alignment.word_counts import WordCounts
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.built_in.languages import ENGLISH, LEXICONS, counts_between
from mtrain_markup.text.languages import closeness
from mtrain_markup.text.subwords import Subwords, split_words

_STEMMER = Subwords(b"", by_script=True)
_LEAST_STRENGTH = 0.1  # of a link: the geometric mean of its shares among the links of its two stems
_COMMONEST = 0.002  # of a text, which a stem makes up; one that is commoner is a word of grammar
_FEWEST_LINKS, _MOST_COPIED = 3, 0.2  # of a stem that counts as translated: a number, and a share


def stems_in(text: str) -> list[str]:
    """The stems of a text's words and numbers."""
    stems = _STEMMER.stems(split_words(Segment(text), ()), text)
    return [stem.form for stem in stems if stem.form[0].isalnum()]


class Dictionary:
    """Knows each stem by its `word_id`. Without `counts`, it only knows that a stem may be copied."""

    def __init__(self, counts: WordCounts | None) -> None:
        self._counts = counts

    def meanings(self, source_stems: Iterable[str]) -> set[int]:
        """A source's stems, without those of grammar."""
        return set(map(word_id, source_stems)) - self._grammar

    def sources_of(self, target_stems: Iterable[str]) -> set[int]:
        """The source stems that these may translate or repeat."""
        own = set(map(word_id, target_stems))
        return own.union(*(self._sources.get(stem, ()) for stem in own))

    def is_usually_translated(self, source_stem: str) -> bool:
        """Whether translators have met the stem, and have seldom copied it, as they would a name."""
        return word_id(source_stem) in self._translated

    @cached_property
    def _translated(self) -> Set[int]:
        if not (counts := self._counts):
            return frozenset()
        links, size = counts.links.astype(np.float32), len(counts.source_words)
        is_copy = counts.source_words[counts.rows] == counts.target_words[counts.columns]
        total, copied = np.bincount(counts.rows, links, size), np.bincount(counts.rows, links * is_copy, size)
        return frozenset(counts.source_words[(total >= _FEWEST_LINKS) & (copied <= _MOST_COPIED * total)].tolist())

    @cached_property
    def _grammar(self) -> Set[int]:
        if not self._counts:
            return frozenset()
        seen = self._counts.source_seen.astype(np.float32)
        return frozenset(self._counts.source_words[seen > _COMMONEST * seen.sum()].tolist())

    @cached_property
    def _sources(self) -> dict[int, list[int]]:
        found = defaultdict[int, list[int]](list)
        if counts := self._counts:
            rows, columns, links = counts.rows, counts.columns, counts.links.astype(np.float32)
            totals = np.bincount(rows, links)[rows] * np.bincount(columns, links)[columns]
            is_strong = links >= _LEAST_STRENGTH * np.sqrt(totals)
            ours, theirs = counts.source_words[rows[is_strong]], counts.target_words[columns[is_strong]]
            for source, target in zip(ours.tolist(), theirs.tolist(), strict=True):
                found[target].append(source)
        return dict(found)


@lru_cache(maxsize=4)
def dictionary_between(source: str | None, target: str | None) -> Dictionary:
    """The languages are named as the lexicons are. None is one that is not built in."""
    return Dictionary(counts_between(source, target) if source and target and source != target else None)


@cache
def lexicon_for(language: str) -> str | None:
    """The name of the lexicon for a language's code, if it has one."""
    names = [ENGLISH, *sorted(path.stem for path in LEXICONS.glob("*.npz"))]
    best = max(names, key=lambda name: closeness(name, language))
    return best if closeness(best, language) else None
