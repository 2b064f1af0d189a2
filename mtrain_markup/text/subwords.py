"""Dividing text finely and alike in every language, so that a tag can land inside a compound."""

import io
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import regex

from mtrain_markup.errors import EngineError
from mtrain_markup.markup.parsing import find_values
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import addresses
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
        words += [
            new_token((form, shift + first, shift + last))
            for chunk in CHUNK.finditer(text, start, end)
            for shift in (chunk.start(),)
            for form, first, last in _words_of(chunk[0])
        ]
    return words


def is_protected(word: Token) -> bool:
    """Whether a word from `split_words` is a placeholder or an address. No other long word holds such punctuation."""
    return len(word.form) > 1 and not _PLACEHOLDER_MARKS.isdisjoint(word.form)


def has_hangul(text: str) -> bool:
    return _HANGUL.search(text) is not None


def count_words(texts: Iterable[str]) -> Counter[str]:
    """Count nearly the forms that `split_words` would give, which is enough to learn subwords from."""
    chunks: Counter[str] = Counter()
    for text in texts:
        chunks.update(text.split())
    words: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for part in CHUNK.findall(chunk):
            for word in _words_of(part):
                words[word.form] += count
    return words


@lru_cache(maxsize=200_000)
def _words_of(chunk: str) -> tuple[Token, ...]:
    if chunk.isascii() and "&" not in chunk:
        return tuple(Token(match.group().lower(), *match.span()) for match in _WORD.finditer(chunk))
    characters = read_characters(chunk)
    matches = _WORD.finditer("".join(character.form[0] for character in characters))
    words = (join_characters(characters[match.start() : match.end()]) for match in matches)
    return tuple(Token(form.lower(), start, end) for form, start, end in words)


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
        self._pieces = lru_cache(maxsize=200_000)(self._encode)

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
        found = []
        for word in words:
            pieces = self._pieces(word.form)
            if len(pieces) == 1:
                found.append(word)
            else:
                found += _divide(word, text, pieces)
        return found

    def stems(self, words: Iterable[Token], text: str) -> list[Token]:
        """Cut each word short, which unites its inflections. Scripts without spaces are split into characters.

        So is Korean, whose particles are attached to the word.
        """
        found = []
        for word in words:
            form = word[0]
            if self.by_script and "\u0600" <= form < "\u0e80":
                stems = _stems_by_script(form)
                found += _divide(word, text, stems) if len(stems) > 1 else [new_token((stems[0], word[1], word[2]))]
            elif not form.isascii() and _BY_CHARACTER.match(form):
                found += _divide(word, text, list(form))
            elif self.by_syllable and not form.isascii() and form.isalpha() and has_hangul(form):
                found += _divide(word, text, _SYLLABLE.findall(form))
            elif len(form) > _STEM_LENGTH and form.isalpha():
                found.append(new_token((form[:_STEM_LENGTH], word[1], word[2])))
            else:
                found.append(word)
        return found

    def _encode(self, word: str) -> Sequence[str]:
        pieces = self._processor.encode(word, out_type=str) if self._processor and word.isalpha() else []
        return pieces if "".join(pieces) == word else [word]


@lru_cache(maxsize=100_000)
def _stems_by_script(form: str) -> Sequence[str]:
    if form.isdecimal():
        return ["".join(str(int(digit)) for digit in form)]
    if form >= "\u0e00":
        return _THAI_CLUSTER.findall(form)
    if _INDIC.fullmatch(form):  # A vowel is a code point of its own, so a stem needs one more.
        return [_INDIC_ENDING.sub("", form.translate(_INDIC_VARIANTS))[: _STEM_LENGTH + 1]]
    arabic = _ARABIC.fullmatch(_MARK.sub("", form))
    return [arabic[1][:_STEM_LENGTH] if arabic and arabic[1].isalpha() else form]


def _divide(word: Token, text: str, pieces: Sequence[str]) -> list[Token]:
    """Return the pieces of a word as tokens, or the whole word if they cannot be found in the text."""
    starts: Sequence[int] = range(word.start, word.end + 1)
    if word.end - word.start != len(word.form):
        characters = read_characters(text[word.start : word.end])
        if len(characters) != len(word.form):
            return [word]
        starts = [*(word.start + character.start for character in characters), word.end]
    tokens, done = [], 0
    for piece in pieces:
        tokens.append(new_token((piece, starts[done], starts[done + len(piece)])))
        done += len(piece)
    return tokens
