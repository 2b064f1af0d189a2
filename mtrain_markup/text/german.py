"""Spelling rare German words as common ones, since an engine can only copy a word that it has not seen."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

from mtrain_markup.errors import EngineError
from mtrain_markup.text.characters import read_characters
from mtrain_markup.text.tokens import Token, Tokenized, new_token

_COMMON = 4  # occurrences from which a compound stays whole
_USABLE = 3  # and from which a word can be a part
_FOREIGN = 4  # times as common in the translations
_SHORTEST_PART, _SHORTEST_STEM, _LONGEST_WORD, _MOST_PARTS = 4, 5, 60, 4
# What a first part loses and gains: Arbeit-s-fläche, Zeile-n-höhe, Farb(e)-wert, Druck(en)-bereich.
_JOINTS = (("", ""), ("s", ""), ("n", ""), ("es", ""), ("en", ""), ("", "e"), ("", "en"))
_ENDINGS = ("", "e", "en", "er", "es", "em", "s", "n")

Sentences = Iterable[Sequence[str]]


class Respeller:
    """Divides rare compounds (Koehn and Knight 2003), and gives an unseen word a known ending.

    `counts` holds words in lower case, and 0 for foreign ones. `seen` holds all words of the corpus, the rarest too.
    """

    def __init__(self, counts: dict[str, int], seen: Container[str]) -> None:
        self._all_counts, self._seen = counts, seen
        self._counts = {word: count for word, count in counts.items() if count}
        self._parts = lru_cache(maxsize=100_000)(self._find_parts)

    @classmethod
    def learn(cls, sources: Sentences, translations: Sentences) -> "Respeller":
        """Counts a corpus's words. Those that its translations have too are names or loans, and stay whole."""
        ours, theirs = _count(sources), _count(translations)
        counts = {word: max(count, _COMMON * (word in theirs)) for word, count in ours.items()}
        # Nor are mostly foreign words parts, or Sharepoint would be a compound.
        foreign = {word: 0 for word, count in ours.items() if theirs[word] > _FOREIGN * count}
        return cls({word: count for word, count in counts.items() if count >= _USABLE} | foreign, ours)

    @classmethod
    def load(cls, path: Path, seen: Container[str]) -> "Respeller":
        try:
            fields = path.read_bytes().decode().split()
            return cls(dict(zip(fields[::2], map(int, fields[1::2]), strict=True)), seen)
        except (OSError, ValueError) as error:
            raise EngineError(f"Cannot read {path}: {error}. Copy or train the engine again.") from None

    def save(self, path: Path) -> None:
        path.write_bytes("".join(f"{word} {count}\n" for word, count in sorted(self._all_counts.items())).encode())

    def words(self, words: Iterable[str]) -> list[str]:
        return [part.form for word in words for part in self._parts(word)]

    def tokens(self, source: Tokenized) -> Tokenized:
        """The source with its rare words respelled. Text that is to be copied stays as it is."""
        forms = [token.form for token in source.tokens]
        parts = list(map(self._parts, forms))
        if [found[0].form for found in parts] == forms:
            return source
        copied = {index for start, end in source.verbatim for index in range(start, end)}
        tokens: list[Token] = []
        moved = []
        for index, token in enumerate(source.tokens):
            moved.append(len(tokens))
            if index in copied:
                tokens.append(token)
            else:
                tokens += _located(parts[index], token, source.segment.text)
        moved.append(len(tokens))
        return Tokenized(source.segment, tuple(tokens), tuple((moved[a], moved[b]) for a, b in source.verbatim))

    def _find_parts(self, word: str) -> Sequence[Token]:
        lower = word.lower()
        is_plain = word.isalpha() and word[1:].islower() and len(lower) == len(word) <= _LONGEST_WORD
        if is_plain and 0 < self._all_counts.get(lower, 1) < _COMMON:
            # Only nouns: a long word in lower case is more often a command than a compound.
            if word[0].isupper() and (parts := self._divided(lower, 0, _MOST_PARTS)):
                return [Token(form.capitalize(), start, end) for form, start, end in parts]
            if lower not in self._seen and (known := self._reinflected(lower)):
                return [Token(word[0] + known[1:], 0, len(word))]
        return [new_token((word, 0, len(word)))]

    def _divided(self, word: str, start: int, most: int) -> list[Token]:
        """The fewest known words that spell the rest of the word, and of those the commonest."""
        rest = word[start:]
        if start and rest in self._counts and self._counts[rest] >= _COMMON:
            return [Token(rest, start, len(word))]
        options = []
        for end in range(start + _SHORTEST_PART - 1, len(word) - _SHORTEST_PART + 1) if most > 1 else ():
            written = word[start:end]
            bases = [written.removesuffix(lost) + gained for lost, gained in _JOINTS if written.endswith(lost)]
            base = next((base for base in bases if base in self._counts), None)
            if base and (others := self._divided(word, end, most - 1)):
                options.append([Token(base, start, end), *others])
        if start and not options and (known := rest if rest in self._counts else self._reinflected(rest)):
            return [Token(known, start, len(word))]
        return max(
            options, key=lambda parts: (-len(parts), math.prod(self._counts[part.form] for part in parts)), default=[]
        )

    def _reinflected(self, word: str) -> str | None:
        stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
        forms = [stem + ending for stem in stems if len(stem) >= _SHORTEST_STEM for ending in _ENDINGS]
        return max(filter(self._counts.__contains__, forms), key=self._counts.__getitem__, default=None)


def _count(sentences: Sentences) -> Counter[str]:
    spellings = Counter(chain.from_iterable(sentences))
    counts: Counter[str] = Counter()
    for word, count in spellings.items():
        if word.isalpha() and len(word) >= _SHORTEST_PART:
            counts[word.lower()] += count
    return counts


def _located(parts: Sequence[Token], token: Token, text: str) -> list[Token]:
    """The parts of a token's form, at their places in the text, which may hold entities or loose accents."""
    if len(parts) == 1:
        return [Token(parts[0].form, token.start, token.end)]
    if token.end - token.start == len(token.form):
        return [Token(form, token.start + start, token.start + end) for form, start, end in parts]
    starts = [token.start + character.start for character in read_characters(text[token.start : token.end])]
    if len(starts) != len(token.form):
        return [token]
    starts.append(token.end)
    return [Token(form, starts[start], starts[end]) for form, start, end in parts]
