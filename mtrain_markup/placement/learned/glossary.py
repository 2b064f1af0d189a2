"""How a corpus translates the terms that stand inside elements, such as the names of menus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import marks_access_key

_MOST_WORDS, _MOST_CHARACTERS = 8, 100
# A translation with one of these could break a line or the XML, or bring a placeholder that the source lacks.
_RISKY = re.compile(r"[<%{$\\@\x00-\x1f]|&(?!amp;|lt;|gt;|quot;|apos;)|]]>|://|__|www\.")
_MAJORITY, _ALIKE = 0.6, 0.5
_FEWEST_LETTERS = 3  # in bytes, so that one ideograph is enough
_NUMBER = re.compile(r"\d+")
_FEWEST_TRIALS, _RELIABLE = 20, 0.75


class GlossaryEntry(NamedTuple):
    translation: str
    sightings: int

    def may_replace(self, text: str) -> bool:
        """One sighting may be a slip, so it only corrects a text that is much like it."""
        return self.sightings > 1 or SequenceMatcher(None, text.lower(), self.translation.lower()).ratio() >= _ALIKE


@dataclass(frozen=True)
class Glossary:
    """`labels` are the kinds of element for which looking up proved reliable."""

    terms: Mapping[str, GlossaryEntry] = field(default_factory=dict)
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
            for label, term, translation in term_pairs(source, target):
                tagged[term][translation] += 1
                sightings[label, term, translation] += 1
        trials: Counter[str] = Counter()
        hits: Counter[str] = Counter()
        for (label, term, translation), count in sightings.items():
            # Each sighting is predicted from the others.
            if answer := _usual(tagged[term] - Counter([translation]) or plain.get(term)):
                trials[label] += count
                hits[label] += count * (answer.translation == translation)
        labels = {
            label for label, count in trials.items() if count >= _FEWEST_TRIALS and hits[label] >= _RELIABLE * count
        }
        usual = {term: _usual(found) for term, found in (plain | tagged).items()}
        kept = {
            term: answer
            for term, answer in sorted(usual.items())
            if answer and _NUMBER.findall(term) == _NUMBER.findall(answer.translation)
        }
        return cls(kept, frozenset(labels))

    def look_up(self, segment: Segment) -> dict[int, GlossaryEntry]:
        """The usual translation of each known term, by the index of its opening tag."""
        return {
            index: translation
            for index, start, end in _terms(segment)
            if (segment.tags[index].label in self.labels or _is_menu_label(segment, index, start, end))
            and (translation := self.terms.get(_key(segment.text[start:end])))
        }


def _is_menu_label(segment: Segment, index: int, start: int, end: int) -> bool:
    """Whether the segment is one word with an accelerator."""
    rest = segment.text[:start] + segment.text[end:]
    return marks_access_key(segment.tags[index]) and not any(map(str.isalnum, rest))


def _terms(segment: Segment) -> Iterator[tuple[int, int, int]]:
    """The opening tag's index and the content's range, for each pair around a few whole words and no tag."""
    text = segment.text
    for index, (opening, closing) in enumerate(pairwise(segment.tags)):
        content = text[opening.offset : closing.offset]
        if opening.partner == index + 1 and _is_short(content):
            start, end = closing.offset - len(content.lstrip()), opening.offset + len(content.rstrip())
            if not any(0 < edge < len(text) and _is_inside_word(text, edge) for edge in (start, end)):
                yield index, start, end


def term_pairs(source: Segment, target: Segment) -> Iterator[tuple[str, str, str]]:
    """Label, term and translation. Tags may have changed places, which shows where a term was copied."""
    sides: tuple[dict[str, list[tuple[int, int, int]]], ...] = defaultdict(list), defaultdict(list)
    for found, segment in zip(sides, (source, target), strict=True):
        for place in _terms(segment):
            found[segment.tags[place[0]].markup].append(place)
    terms, translations = (
        {_key(segment.text[start:end]) for group in found.values() for _, start, end in group}
        for found, segment in zip(sides, (source, target), strict=True)
    )
    copies = terms & translations
    for markup, ours in sides[0].items():
        if len(ours) == len(theirs := sides[1].get(markup, [])):
            for (index, start, end), (_, first, last) in zip(ours, theirs, strict=True):
                term, translation = _key(source.text[start:end]), target.text[first:last]
                if term == _key(translation) or copies.isdisjoint((term, _key(translation))):
                    yield source.tags[index].label, term, translation


def _usual(translations: Counter[str] | None) -> GlossaryEntry | None:
    if not translations:
        return None
    ((translation, count),) = translations.most_common(1)
    is_usable = count > _MAJORITY * translations.total() and not _RISKY.search(translation)
    return GlossaryEntry(translation, count) if is_usable else None


def _key(text: str) -> str:
    return " ".join(normalize("NFC", text).split())


def _is_short(text: str) -> bool:
    """But no single letter: what key or variable it names depends on the context."""
    if len(text) > _MOST_CHARACTERS or len(text.split()) > _MOST_WORDS:
        return False
    return sum(len(letter.encode()) for letter in text if letter.isalpha()) >= _FEWEST_LETTERS


def _is_inside_word(text: str, offset: int) -> bool:
    """A capital starts a new word, as in <key>Strg</key><key>C</key>, and so does any letter without case."""
    return text[offset - 1].isalpha() and text[offset].islower()
