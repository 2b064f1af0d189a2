"""Tagging a corpus's known terms where they occur in running text.

Real tags mostly enclose names and whole phrases. From those alone, a ranker would learn to take in the verb
beside a noun.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from mtrain_markup.markup.segment import Segment, Tag
from mtrain_markup.text.subwords import split_words

_MOST_WORDS = 3
_SHORTEST_TERM, _SHORTEST_TEXT = 5, 60  # characters
_MOST_USES = 5  # of one term

Words = tuple[str, ...]
Span = tuple[int, int]


def tagged_terms(
    pairs: Iterable[tuple[int, tuple[Segment, Segment]]], terms: Mapping[str, str], chance: random.Random
) -> Iterator[tuple[int, tuple[Segment, Segment]]]:
    """Yield the numbered pairs that have a term and its translation once each, with tags around these two."""
    translations = {
        _words(term): _words(translation)
        for term, translation in terms.items()
        if len(term) >= _SHORTEST_TERM and term.lower() != translation.lower() and term.replace(" ", "").isalpha()
    }
    uses: Counter[Words] = Counter()
    for number, (source, target) in pairs:
        if source.tags or len(source.text) < _SHORTEST_TEXT:
            continue
        ours = _unique_runs(source.text)
        known = [run for run in ours if run in translations and uses[run] < _MOST_USES]
        theirs = _unique_runs(target.text) if known else {}
        if found := [run for run in known if translations[run] in theirs]:
            run = max(found, key=lambda run: (len(run), chance.random()))
            uses[run] += 1
            yield number, (with_pair(source.text, ours[run]), with_pair(target.text, theirs[translations[run]]))


def _words(text: str) -> Words:
    return tuple(word.form for word in split_words(Segment(text)))


def _unique_runs(text: str) -> dict[Words, Span]:
    words = split_words(Segment(text))
    forms = tuple(word.form for word in words)
    runs = [
        (forms[first : first + size], (words[first].start, words[first + size - 1].end))
        for size in range(1, _MOST_WORDS + 1)
        for first in range(len(words) - size + 1)
    ]
    counts = Counter(run for run, _ in runs)
    return {run: span for run, span in runs if counts[run] == 1}


def with_pair(text: str, span: Span) -> Segment:
    return Segment(text, (Tag("<term>", "open", span[0], 1), Tag("</term>", "close", span[1], 0)))
