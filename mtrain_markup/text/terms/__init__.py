"""A client's terms: where a source has them, what each becomes there, and whether a translation has that."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mtrain_markup.markup.checking.kinds import problem, quoted
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.text.characters import as_read
from mtrain_markup.text.terms import lookalikes, rendering
from mtrain_markup.text.terms.nouns import forms_of, is_lookalike, nouns_of
from mtrain_markup.text.terms.words import Word, words_in, words_of

_SHORTEST_INFLECTED = 3  # letters; or else "as" and "is" would be plurals
_GUESSED_SPANS = ("code", "amount")  # which only look like text to copy
_CODE_ELEMENTS = frozenset({"code", "kbd", "samp", "tt", "var", "pre", "command", "filename", "literal", "codeph"})


class Term(NamedTuple):
    """A term that is not to be translated is its own `target`. A translation may have one of the `synonyms` instead."""

    source: str
    target: str
    synonyms: tuple[str, ...] = ()

    @property
    def is_kept(self) -> bool:
        return self.source == self.target


class Occurrence(NamedTuple):
    """A range of a source's text, and its translation there. With `lacks_plural`, that is a singular for a plural."""

    start: int
    end: int
    term: Term
    target: str
    lacks_plural: bool = False


class _TermMatch(NamedTuple):
    """A term's words in a source. With `is_name`, they seem to name a product or a place there."""

    term: Term
    words: Sequence[Word]
    is_inflected: bool
    is_plural: bool
    is_name: bool


@dataclass
class _TrieNode:
    """A node of the trie of terms, in which each step is a word with its joint."""

    terms: list[Term] = field(default_factory=list)
    following: dict[tuple[str, str], "_TrieNode"] = field(default_factory=dict)


class Termbase:
    """Terms that are ready to be looked for. Get one from `load_terms`."""

    def __init__(self, terms: Iterable[Term], languages: tuple[str, str]) -> None:
        self.languages = languages
        self._nouns, self._root = nouns_of(languages[0]), _TrieNode()
        self._bases: defaultdict[str, dict[str, bool]] = defaultdict(dict)  # of a form, with whether it is their plural
        inflected = set()
        for term in terms:
            node = self._root
            for word in words_in(term.source):
                node = node.following.setdefault((word.joint, word.key), _TrieNode())
                is_long = len(word.text) >= _SHORTEST_INFLECTED or word.text.isupper()
                if word.key not in inflected and is_long and word.text.isalpha():
                    inflected.add(word.key)
                    for form, is_plural in forms_of(word.key, self._nouns).items():
                        if not is_lookalike(form, self._nouns):
                            self._bases[form][word.key] = is_plural
            node.terms.append(term)

    def find(self, source: Segment) -> list[Occurrence]:
        """The source's terms, in order. Of two that overlap, the longer counts. Copied text and names have none."""
        return [self._occurrence(source, match) for match in self._longest(source) if not match.is_name]

    def unprotected(self, source: Segment) -> Segment:
        """The source without the protection of those terms that would pass for code, as `node.js` does."""
        if not any(span.name in _GUESSED_SPANS for span in source.spans):
            return source
        found = self.find(source)
        spans = (span for span in source.spans if not any(each.start <= span.start < each.end for each in found))
        return replace(source, spans=tuple(spans))

    def check(self, source: Segment, target: Segment) -> list[Problem]:
        """A warning for each term whose translation the target lacks. `source` has spans for all that is copied."""
        matches = self._longest(source) if target.text.strip() else []
        words = words_of(target) if matches else []
        messages = (self._lack(source, match, target, words) for match in matches)
        return [problem("term", message) for message in dict.fromkeys(messages) if message]

    def _lack(self, source: Segment, match: _TermMatch, target: Segment, words: Sequence[Word]) -> str | None:
        """What to say if the target, whose `words` these are, lacks this term."""
        found, term = self._occurrence(source, match), match.term
        written = rendering.as_written(source, found.start, found.end)
        if term.is_kept:
            is_there = rendering.has_name(words, term.source, written)
            return None if is_there else f"{quoted(term.source)} is not to be translated, but is missing"
        if any(
            rendering.has_form(words, one, self.languages[1]) for one in (found.target, term.target, *term.synonyms)
        ):
            return None
        if (match.is_name or _is_in_code(source, found)) and written in as_read(target.text)[0]:
            return None
        message = f"the term {quoted(term.source)} should be translated as {quoted(term.target)}"
        return f"{message}, unless {quoted(written)} is part of a name here" if match.is_name else message

    def doubts(self, source: Segment, target: Segment) -> list[Problem]:
        """`check` for a machine's translation, in which a plural may have been given the singular."""
        words = words_of(target)
        singulars = [each for each in self.find(source) if each.lacks_plural and rendering.has_name(words, each.target)]
        messages = (
            f"{quoted(each.target)} stands for {quoted(source.text[each.start : each.end])}; check its ending"
            for each in singulars
        )
        return [*self.check(source, target), *(problem("term-form", message) for message in dict.fromkeys(messages))]

    def _longest(self, source: Segment) -> list[_TermMatch]:
        """The matches in prose that no longer one overlaps, in order."""
        taken: set[int] = set()
        found = []
        for match in sorted((each for each in self._matches(source) if _is_prose(source, each)), key=self._rank):
            offsets = range(match.words[0].start, match.words[-1].end)
            if taken.isdisjoint(offsets):
                taken.update(offsets)
                found.append(match)
        return sorted(found, key=lambda match: match.words[0].start)

    def _matches(self, source: Segment) -> Iterator[_TermMatch]:
        words = words_of(source) if self._root.following else []
        for first in range(len(words)):
            # Each is a node, the positions of the inflected words on the way there, and whether one is a plural.
            paths: list[tuple[_TrieNode, tuple[int, ...], bool]] = [(self._root, (), False)]
            for last in range(first, len(words)):
                joint, key = words[last].joint if last > first else "", words[last].key
                paths = [
                    (following, inflected if base == key else (*inflected, last - first), was_plural or is_plural)
                    for node, inflected, was_plural in paths
                    for base, is_plural in ((key, False), *self._bases.get(key, {}).items())
                    if (following := node.following.get((joint, base)))
                ]
                if not paths:
                    break
                own = words[first : last + 1]
                for node, inflected, is_plural in paths:
                    for term in node.terms:
                        if not self._fits(term, own, inflected):
                            continue
                        if term.is_kept:
                            yield _TermMatch(term, own, bool(inflected), is_plural, is_name=False)
                        elif not lookalikes.is_part_of_a_word(words, first, last, self.languages[0]):
                            is_name = self._is_name(term, source, words, first, last)
                            yield _TermMatch(term, own, bool(inflected), is_plural, is_name)

    def _is_name(self, term: Term, source: Segment, words: Sequence[Word], first: int, last: int) -> bool:
        """Whether an everyday term is part of a name here. A term that is listed with these capitals is that name."""
        if self._nouns.has_capitals or not term.source[1:].islower():
            return False
        is_as_listed = rendering.as_written(source, words[first].start, words[last].end) == term.source
        return lookalikes.follows_a_vendor(words, first) or (
            not is_as_listed and lookalikes.is_part_of_a_name(source, words, first, last)
        )

    def _fits(self, term: Term, words: Sequence[Word], inflected: Sequence[int]) -> bool:
        """A text may add capitals. It may drop only those that a list gives to any entry, as in `Invoice`."""
        if self._nouns.inflects_one_word and set(inflected) - {rendering.head_of(words)}:
            return False
        for position, (ours, theirs) in enumerate(zip(words_in(term.source), words, strict=True)):
            is_plain = ours.text[1:].islower() and not term.is_kept and not self._nouns.has_capitals
            has_lost_capital = any(a.isupper() and b.islower() for a, b in zip(ours.text, theirs.text, strict=False))
            is_other_acronym = position in inflected and ours.text.isupper() and theirs.text.isupper()  # as DNS for DN
            if (has_lost_capital and not is_plain) or is_other_acronym:
                return False
        return True

    def _rank(self, match: _TermMatch) -> tuple[int, bool, bool, int]:
        start, end = match.words[0].start, match.words[-1].end
        is_respelled = match.term.source[0] != match.words[0].text[0]
        return start - end, match.is_inflected, is_respelled, start

    def _occurrence(self, source: Segment, match: _TermMatch) -> Occurrence:
        start, end, term = match.words[0].start, match.words[-1].end, match.term
        if term.is_kept:
            # Another language has other endings, but mostly the same plural of a name.
            is_as_written = not match.is_inflected or (match.is_plural and match.words[-1].text.endswith("s"))
            return Occurrence(
                start, end, term, rendering.as_written(source, start, end) if is_as_written else term.target
            )
        plural = rendering.plural(term.target, self.languages[1]) if match.is_plural else term.target
        target = rendering.cased(plural or term.target, term.source, source, match.words, self.languages)
        return Occurrence(start, end, term, target, lacks_plural=plural is None)


def _is_prose(source: Segment, match: _TermMatch) -> bool:
    start, end = match.words[0].start, match.words[-1].end
    first = bisect_right(source.spans, start, key=lambda span: span.end)
    touched = source.spans[first : bisect_left(source.spans, (end,))]
    return all(span.name in _GUESSED_SPANS and start <= span.start and span.end <= end for span in touched)


def _is_in_code(source: Segment, occurrence: Occurrence) -> bool:
    return any(
        tag.offset <= occurrence.start and occurrence.end <= source.tags[tag.partner].offset
        for tag in source.tags
        if tag.partner is not None and _CODE_ELEMENTS.intersection(tag.label.split("."))
    )
