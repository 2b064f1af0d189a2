"""Letter case: what the engine sees, and what its output gets back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from mtrain_markup.errors import EngineError
from mtrain_markup.markup.protection import MASK
from mtrain_markup.text.tokens import Tokenized

SENTENCE_ENDS = frozenset(".!?。！？")


def sentence_starts(words: Sequence[str], ends: frozenset[str] = SENTENCE_ENDS) -> Iterator[int]:
    """Yield the position of each sentence's first word, looking past punctuation and the masks of tags."""
    expecting = True
    for position, word in enumerate(words):
        if word in ends:
            expecting = True
        elif expecting and (word[0].isalnum() or (MASK.fullmatch(word) and not word.startswith("__xml"))):
            expecting = False
            yield position


def is_tag(word: str) -> bool:
    """Tokenizing splits off every `<`, so a longer word that starts with one is a tag passed through."""
    return word[0] == "<" and len(word) > 1


def lowercase(words: Sequence[str]) -> list[str]:
    return [word if is_tag(word) else word.lower() for word in words]


def _uninformative(words: Sequence[str]) -> set[int]:
    """Return the positions, such as a sentence's start, where a capital says nothing about the word."""
    return set(sentence_starts(words, SENTENCE_ENDS | {":"}))


class Casings:
    """This holds the spellings of each word in a corpus, the usual one first. `word in casings` takes lower case."""

    def __init__(self, spellings: dict[str, str]) -> None:
        self._spellings = spellings  # joined by spaces, which loads faster than lists
        self._inside_sentence = lru_cache(maxsize=100_000)(self._known_spelling)

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]]) -> "Casings":
        inside: Counter[str] = Counter()
        initial: Counter[str] = Counter()
        for words in sentences:
            inside.update(words)
            initial.update(words[position] for position in _uninformative(words))
        variants = defaultdict(list)
        for word, count in inside.items():
            # A lower-case word is evidence wherever it stands.
            evidence = count if word[0].islower() else count - initial[word]
            variants[word.lower()].append((-evidence, -count, word))
        return cls(
            {
                key: " ".join(word for rank, (evidence, _, word) in enumerate(sorted(found)) if evidence or not rank)
                for key, found in variants.items()
            }
        )

    @classmethod
    def load(cls, path: Path) -> "Casings":
        try:
            lines = path.read_bytes().decode().split("\n")
        except (OSError, UnicodeDecodeError) as error:
            raise EngineError(f"Cannot read {path}: {error}. Copy or train the engine again.") from None
        return cls({line.partition(" ")[0].lower(): line for line in lines if line})

    def save(self, path: Path) -> None:
        path.write_bytes("".join(f"{line}\n" for _, line in sorted(self._spellings.items())).encode())

    def __contains__(self, word: object) -> bool:
        return word in self._spellings

    def spellings(self, word: str) -> list[str]:
        """Return the known spellings of a word in any case, or else the word itself."""
        return self._spellings.get(word.lower(), word).split(" ")

    def truecase(self, words: Sequence[str]) -> list[str]:
        """Give a sentence's first word, and any word in an unseen spelling, its usual spelling."""
        starts = _uninformative(words)
        cased = list(map(self._inside_sentence, words))
        for position in starts:
            cased[position] = self.spellings(words[position])[0]
        return cased

    def _known_spelling(self, word: str) -> str:
        spellings = self.spellings(word)
        return word if word in spellings or is_tag(word) else spellings[0]


def capitalize(word: str) -> str:
    """Make the first letter a capital, except in words such as iPhone."""
    return word[0].title() + word[1:] if word.islower() else word


def words_in_capitals(text: Tokenized) -> list[str]:
    """Return a text's words if it is all in capitals, apart from what is copied. Any other text gives none."""
    copied = {index for start, end in text.verbatim for index in range(start, end)}
    words = []
    for index, (form, _, _) in enumerate(text.tokens):
        if index not in copied and form != form.upper():
            return []
        if index not in copied and form.isupper():
            words.append(form)
    return words if any(len(word) > 2 for word in words) else []
