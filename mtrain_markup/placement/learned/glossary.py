"""How a corpus translates the terms that stand inside elements, such as the names of menus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from unicodedata import normalize

from mtrain_markup.markup.segment import Segment

_MOST_WORDS, _MOST_CHARACTERS = 8, 100
# A translation with one of these could break a line or the XML, or bring a placeholder that the source lacks.
_RISKY = re.compile(r"[<%{$\\@\x00-\x1f]|&(?!amp;|lt;|gt;|quot;|apos;)|]]>|://|__|www\.")
_MAJORITY = 0.6
_FEWEST_TRIALS, _RELIABLE = 20, 0.75


@dataclass(frozen=True)
class Glossary:
    """`labels` are the kinds of element for which looking up proved better than a guess from context."""

    terms: Mapping[str, str] = field(default_factory=dict)
    labels: frozenset[str] = frozenset()

    @classmethod
    def learn(cls, pairs: Iterable[tuple[Segment, Segment]]) -> "Glossary":
        """From the contents of elements and, failing those, from short segments such as headings."""
        tagged: defaultdict[str, Counter[str]] = defaultdict(Counter)
        plain: defaultdict[str, Counter[str]] = defaultdict(Counter)
        sightings: Counter[tuple[str, str, str]] = Counter()
        for source, target in pairs:
            if source.text == target.text:  # left untranslated
                continue
            if not source.tags and not target.tags and _is_short(source.text):
                plain[_key(source.text)][target.text.strip()] += 1
            for label, term, translation in _term_pairs(source, target):
                tagged[term][translation] += 1
                sightings[label, term, translation] += 1
        trials: Counter[str] = Counter()
        hits: Counter[str] = Counter()
        for (label, term, translation), count in sightings.items():
            # Each sighting is predicted from the others.
            if answer := _usual(tagged[term] - Counter([translation]) or plain.get(term)):
                trials[label] += count
                hits[label] += count * (answer == translation)
        labels = {
            label for label, count in trials.items() if count >= _FEWEST_TRIALS and hits[label] >= _RELIABLE * count
        }
        usual = {term: _usual(found) for term, found in (plain | tagged).items()}
        return cls({term: answer for term, answer in sorted(usual.items()) if answer}, frozenset(labels))

    def look_up(self, segment: Segment) -> dict[int, str]:
        """The usual translation of each known term, by the index of its opening tag."""
        return {
            index: translation
            for index, start, end in _terms(segment)
            if segment.tags[index].label in self.labels
            and (translation := self.terms.get(_key(segment.text[start:end])))
        }


def _terms(segment: Segment) -> Iterator[tuple[int, int, int]]:
    """The opening tag's index and the content's range, for each pair around a few whole words and no tag."""
    text = segment.text
    for index, (opening, closing) in enumerate(pairwise(segment.tags)):
        content = text[opening.offset : closing.offset]
        if opening.partner == index + 1 and _is_short(content):
            start, end = closing.offset - len(content.lstrip()), opening.offset + len(content.rstrip())
            if not any(0 < edge < len(text) and _is_inside_word(text, edge) for edge in (start, end)):
                yield index, start, end


def _term_pairs(source: Segment, target: Segment) -> Iterator[tuple[str, str, str]]:
    """Label, term and translation. Equal tags may have changed places, which the majority evens out."""
    sides: tuple[dict[str, list[tuple[int, int, int]]], ...] = defaultdict(list), defaultdict(list)
    for found, segment in zip(sides, (source, target), strict=True):
        for term in _terms(segment):
            found[segment.tags[term[0]].markup].append(term)
    for markup, ours in sides[0].items():
        if len(ours) == len(theirs := sides[1].get(markup, [])):
            for (index, start, end), (_, first, last) in zip(ours, theirs, strict=True):
                yield source.tags[index].label, _key(source.text[start:end]), target.text[first:last]


def _usual(translations: Counter[str] | None) -> str | None:
    if not translations:
        return None
    ((translation, count),) = translations.most_common(1)
    return translation if count > _MAJORITY * translations.total() and not _RISKY.search(translation) else None


def _key(text: str) -> str:
    return " ".join(normalize("NFC", text).split())


def _is_short(text: str) -> bool:
    return len(text) <= _MOST_CHARACTERS and len(text.split()) <= _MOST_WORDS and any(map(str.isalpha, text))


def _is_inside_word(text: str, offset: int) -> bool:
    """A capital starts a new word, as in <key>Strg</key><key>C</key>, and so does any letter without case."""
    return text[offset - 1].isalpha() and text[offset].islower()
