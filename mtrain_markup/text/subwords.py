"""Dividing text finely and alike in every language, so that a tag can land inside a compound."""

import io
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import chain, pairwise

import regex

from mtrain_markup.errors import EngineError
from mtrain_markup.markup.memo import WordCache
from mtrain_markup.markup.parsing import find_values
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import addresses
from mtrain_markup.scripts import ascii_digits
from mtrain_markup.text.characters import CHUNK, is_inside_reference, join_characters, read_characters
from mtrain_markup.text.tokens import Token, new_token

PIECES = 10_000

_RESERVED = 4  # pieces that SentencePiece keeps for itself
_STEM_LENGTH = 5
_SHORTEST_PART = 3  # of a word that a tag divides; around anything shorter, it is still one word
_WORD = regex.compile(
    r"\p{Han}+|\p{Hiragana}+|[\p{Katakana}ー]+|\p{N}+"
    r"|(?:(?![\p{Han}\p{Hiragana}\p{Katakana}])\p{L}(?!(?<=\p{Ll})\p{Lu}))*"  # camelCase is two words
    r"(?![\p{Han}\p{Hiragana}\p{Katakana}])\p{L}|[^\s\x00-\x1f\x7f\u200b\ufeff]"
)
_PLAIN_WORD = re.compile(r"([A-ZÀ-ÖØ-Þ]?[a-zß-öø-ÿ]+)([.,:]?)")  # Most runs of text are one, and need no closer look.
_AS_WRITTEN = re.compile(r"[^&\x80-\U0010ffff]+|[^&\\\xad\u0100-\u2012\u201f-\U0010ffff]+")  # no entity and no accent
_BY_CHARACTER = regex.compile(r"[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_HANGUL = regex.compile(r"\p{Hangul}")
_SYLLABLE = regex.compile(r"\p{Hangul}|\P{Hangul}+")
_THAI_CLUSTER = regex.compile(r"[เ-ไ]?.\p{M}*[ะาำ]*\p{M}*")
_INDIC = regex.compile(r"[\u0900-\u0dff][\p{L}\p{M}]*")
_INDIC_ENDING = regex.compile(r"(?<=...)\p{M}+$")
_INDIC_VARIANTS = str.maketrans({"\u093c": None, "\u0901": "\u0902"})  # Writers often leave out the dot and the moon.
_ARABIC = regex.compile(r"(?:و?(?:[بكف]?ال|لل)(?=...))?(\p{Arabic}+)")  # The article is written with its noun.
_MARK = regex.compile(r"\p{M}")
_PLACEHOLDER_MARKS = frozenset("%{$\\@&:._#[<|!^")


def split_words(segment: Segment, placeholders: Container[str] | None = None) -> list[Token]:
    """Split a segment into runs of letters or digits, single other characters and placeholders, in lower case.

    A translation is given its source's `placeholders`: its [name] may be the source's [<var>name</var>].
    """
    text = segment.text
    may_have_values = placeholders is None or placeholders or addresses.may_be_in(text)
    whole = {
        span.start: span.end
        for span in (find_values(segment) if may_have_values else ())
        if placeholders is None or span.name in ("url", "email") or segment.written(span).lower() in placeholders
    }
    cuts = {0, len(text), *whole, *whole.values()}
    inside = {offset for start, end in whole.items() for offset in range(start + 1, end)} if segment.tags else ()
    for tag in segment.tags:
        around = text[max(0, tag.offset - _SHORTEST_PART) : tag.offset + _SHORTEST_PART]
        parts_words = tag.role == "boundary" or (len(around) == 2 * _SHORTEST_PART and around.isalpha())
        if parts_words and tag.offset not in inside and not is_inside_reference(text, tag.offset):
            cuts.add(tag.offset)
    words = []
    for start, end in pairwise(sorted(cuts)):
        if start in whole:
            words.append(Token(text[start:end].lower(), start, end))
            continue
        shift = start
        for run in text[start:end].split(" "):
            for form, first, last in _WORDS[run]:
                words.append(new_token((form, shift + first, shift + last)))
            shift += len(run) + 1
    return words


def is_protected(word: Token) -> bool:
    """Whether a word from `split_words` is a placeholder or an address. No other long word holds such punctuation."""
    return len(word.form) > 1 and not _PLACEHOLDER_MARKS.isdisjoint(word.form)


def has_hangul(text: str) -> bool:
    return _HANGUL.search(text) is not None


def count_words(texts: Iterable[str]) -> Counter[str]:
    """Count nearly the forms that `split_words` would give, which is enough to learn subwords from."""
    words: dict[str, int] = {}
    for run, count in Counter(chain.from_iterable(map(str.split, texts))).items():
        for form, _, _ in _WORDS[run]:
            words[form] = words.get(form, 0) + count
    return Counter(words)


def _words_of_run(run: str) -> tuple[tuple[str, int, int], ...]:
    """For the text between two ordinary spaces."""
    if plain := _PLAIN_WORD.fullmatch(run):
        word = plain[1].lower(), 0, plain.end(1)
        return (word, (plain[2], word[2], len(run))) if plain[2] else (word,)
    return tuple(
        (form, chunk.start() + start, chunk.start() + end)
        for chunk in CHUNK.finditer(run)
        for form, start, end in _words_of_chunk(chunk[0])
    )


def _words_of_chunk(chunk: str) -> list[tuple[str, int, int]]:
    if _AS_WRITTEN.fullmatch(chunk):
        return [(match[0].lower(), *match.span()) for match in _WORD.finditer(chunk)]
    characters = read_characters(chunk)
    matches = _WORD.finditer("".join(character.form[0] for character in characters))
    words = (join_characters(characters[match.start() : match.end()]) for match in matches)
    return [(form.lower(), start, end) for form, start, end in words]


_WORDS = WordCache(_words_of_run, 200_000)


class Subwords:
    """This is one SentencePiece BPE model for both languages. It marks no word starts, as compounds have none.

    Models before format 3 took Korean stems for whole words, so they need `by_syllable` off.
    The built-in lexicons have stems `by_script`: those of Arabic, Thai and India's scripts follow rules of their own.
    """

    def __init__(self, model: bytes, by_syllable: bool = True, by_script: bool = False) -> None:
        from sentencepiece import SentencePieceProcessor

        self.model, self.by_syllable, self.by_script = model, by_syllable, by_script
        try:
            self._processor = SentencePieceProcessor(model_proto=model) if model else None
        except (RuntimeError, OSError):
            raise EngineError("The subword model is damaged. Copy or train the model again.") from None
        self._pieces = WordCache(self._encode, 200_000)
        self._stems = WordCache(self._stems_of, 200_000)

    def __reduce__(self) -> tuple[object, ...]:  # for a worker
        return Subwords, (self.model, self.by_syllable, self.by_script)

    @classmethod
    def learn(cls, words: Counter[str], merges: int | None = None) -> "Subwords":
        """Learn a model from counts of words. `merges` is how many pieces it has besides the single characters."""
        from sentencepiece import SentencePieceTrainer

        rows = sorted(f"{word}\t{count}" for word, count in words.items() if word.isalpha() and len(word) < 200)
        if not rows:
            return cls(b"")
        model, characters = io.BytesIO(), len(set("".join(words)))
        SentencePieceTrainer.train(
            sentence_iterator=iter(rows),
            input_format="tsv",
            model_writer=model,
            model_type="bpe",
            vocab_size=max(PIECES, 2 * characters) if merges is None else characters + _RESERVED + merges,
            hard_vocab_limit=False,
            character_coverage=1.0,
            add_dummy_prefix=False,
            normalization_rule_name="identity",
            num_threads=1,
            minloglevel=2,
        )
        return cls(model.getvalue())

    def split(self, words: Iterable[Token], text: str) -> list[Token]:
        found, known = [], self._pieces
        for word in words:
            pieces = known[word[0]]
            if len(pieces) == 1:
                found.append(word)
            else:
                found += _divide(word, text, pieces)
        return found

    def stems(self, words: Iterable[Token], text: str) -> list[Token]:
        """Cut each word short, which unites its inflections. Scripts without spaces are split into characters.

        So is Korean, whose particles are attached to the word.
        """
        found, known = [], self._stems
        for word in words:
            stems = known[word[0]]
            if stems is None:
                found.append(word)
            elif isinstance(stems, str):
                found.append(new_token((stems, word[1], word[2])))
            else:
                found += _divide(word, text, stems)
        return found

    def _stems_of(self, form: str) -> str | Sequence[str] | None:
        """The stem of a word, or the pieces that it is divided into, or None if it stays as it is."""
        if not form.isascii():
            if self.by_script and "\u0600" <= form < "\u0e80":
                stems = _stems_by_script(form)
                return stems if len(stems) > 1 else stems[0]
            if _BY_CHARACTER.match(form):
                return list(form)
            if self.by_syllable and form.isalpha() and has_hangul(form):
                return _SYLLABLE.findall(form)
        return form[:_STEM_LENGTH] if len(form) > _STEM_LENGTH and form.isalpha() else None

    def _encode(self, word: str) -> Sequence[str]:
        if self._processor is None or len(word) == 1 or not word.isalpha():
            return [word]
        pieces: list[str] = self._processor.encode(word, out_type=str)
        return pieces if "".join(pieces) == word else [word]


def _stems_by_script(form: str) -> Sequence[str]:
    if form.isdecimal():
        return [ascii_digits(form)]
    if form >= "\u0e00":
        return _THAI_CLUSTER.findall(form)
    if _INDIC.fullmatch(form):  # A vowel is a code point of its own, so a stem needs one more.
        return [_INDIC_ENDING.sub("", form.translate(_INDIC_VARIANTS))[: _STEM_LENGTH + 1]]
    arabic = _ARABIC.fullmatch(_MARK.sub("", form))
    return [arabic[1][:_STEM_LENGTH] if arabic and arabic[1].isalpha() else form]


def _divide(word: Token, text: str, pieces: Sequence[str]) -> list[Token]:
    """Return the pieces of a word as tokens, or the whole word if they cannot be found in the text."""
    form, start, end = word
    if end - start == len(form):
        return [new_token((piece, start, start := start + len(piece))) for piece in pieces]
    characters = read_characters(text[start:end])
    if len(characters) != len(form):
        return [word]
    starts, done = [*(start + character.start for character in characters), end], 0
    return [new_token((piece, starts[done], starts[done := done + len(piece)])) for piece in pieces]
