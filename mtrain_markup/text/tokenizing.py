"""Splitting a segment into the words that an engine sees."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import regex

from mtrain_markup.markup import entities
from mtrain_markup.markup.protection import Protected, Protection, mask_for
from mtrain_markup.markup.segment import Segment, Tag

HYPHEN = "@-@"  # Moses's spelling of a hyphen that joins two words

_SPACE = r"\s\x00-\x1f\x7f\u200b\ufeff"
_CHUNK = re.compile(f"[^{_SPACE}]+")
# sacremoses would cut these apart, or lose them.
_CLUSTER = regex.compile(r"(?=.[\p{M}\u200d\p{Emoji_Modifier}]|\p{Regional_Indicator}{2})\X|\u00ad|\u2060")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\p{M}*|[\p{Katakana}ー]+")
_NEEDS_READING = re.compile(r"[&\xad\u0300-\U0010ffff]")
_INVISIBLE = str.maketrans("", "", "\u00ad\u2060")
_NO_BREAK_NAMES = {"", "wbr"}


class Token(NamedTuple):
    """The form that the engine sees, and the characters of the text that it stands for."""

    form: str
    start: int
    end: int


@dataclass(frozen=True)
class Tokenized:
    """A segment with its tokens. `verbatim` holds the half-open ranges of tokens to be copied."""

    segment: Segment
    tokens: tuple[Token, ...]
    verbatim: tuple[tuple[int, int], ...] = ()

    @cached_property
    def _starts(self) -> list[int]:
        return [token.start for token in self.tokens]

    @cached_property
    def _ends(self) -> list[int]:
        return [token.end for token in self.tokens]

    def tokens_before(self, offset: int) -> int:
        """How many tokens end at or before a character offset."""
        return bisect_right(self._ends, offset)

    def tokens_touching(self, start: int, end: int) -> range:
        """The tokens that have a character in the range."""
        first = self.tokens_before(start)
        return range(first, bisect_left(self._starts, end) if start < end else first)

    def gap_at(self, offset: int) -> tuple[int, int]:
        """The white space between tokens that an offset lies in or touches. Inside a token, it is empty."""
        following = self.tokens_before(offset)
        end = self._starts[following] if following < len(self.tokens) else len(self.segment.text)
        if end < offset:
            return offset, offset
        return self._ends[following - 1] if following else 0, end

    def written(self, index: int) -> str:
        token = self.tokens[index]
        return self.segment.text[token.start : token.end]


def base_language(code: str) -> str:
    """`de` for de-DE, DE or de_at."""
    return re.split("[-_]", code.lower())[0]


class Tokenizer:
    """sacremoses's rules, applied to the text around tags and protected spans.

    `vocabulary` holds lowercased words. It settles whether a tag between two letters lies inside a
    word or between two; without it, the tags' kinds decide.
    """

    def __init__(self, language: str, protection: Protection | None = None, vocabulary: Container[str] = ()) -> None:
        self._language = base_language(language)
        self._protection = protection or Protection()
        self._vocabulary = vocabulary

    def tokenize(self, segment: Segment) -> Tokenized:
        protected = self._protection.find(segment)
        cuts = {edge for span in protected for edge in (span.start, span.end)}
        cuts.update(self._word_breaks(segment))
        masks = {span.start: span for span in protected if span.name}
        chunks = list(_chunks(segment.text, sorted(cuts), masks))
        tokens: list[Token] = []
        for position, (chunk, start, end) in enumerate(chunks):
            if start in masks or (chunk.isalpha() and len(chunk) == end - start and max(chunk) < "\u0300"):
                tokens.append(Token(chunk, start, end))
            else:
                following = chunks[position + 1].form[0] if position + 1 < len(chunks) else ""
                tokens += self._split(chunk, start, following)
        tokenized = Tokenized(segment, tuple(tokens))
        if not protected:
            return tokenized
        runs = (tokenized.tokens_touching(span.start, span.end) for span in protected)
        return Tokenized(segment, tokenized.tokens, tuple((run.start, run.stop) for run in runs if run))

    def _split(self, chunk: str, start: int, following: str) -> Iterator[Token]:
        pieces = _split_chunk(self._language, chunk, chunk[-1] == "." and following.isdigit())
        # Like the Perl tokenizer, take a final period for the sentence's, not an abbreviation's.
        if not following and chunk[-1] == "." and (last := pieces[-1]).form.strip("."):
            period = Token(".", last.end - 1, last.end)
            pieces = (*pieces[:-1], Token(last.form[:-1], last.start, period.start), period)
        for form, first, end in pieces:
            yield Token(form, start + first, start + end)

    def _word_breaks(self, segment: Segment) -> Iterator[int]:
        """The offsets of tags that separate words although no space does."""
        text = segment.text
        for offset, group in groupby(segment.tags, lambda tag: tag.offset):
            if not 0 < offset < len(text) or text[offset - 1].isspace() or text[offset].isspace():
                continue
            left, right = text[offset - 1], text[offset]
            if not (left.isalnum() and right.isalnum()):
                # A hyphen or an apostrophe belongs to its word, tag or no tag; an entity stays whole.
                joins = (left.isalnum() and right in "-'’") or (left in "-'’" and right.isalnum())
                is_break = any(tag.kind == "point" for tag in group) or not joins
                if is_break and not _is_inside_reference(text, offset) and not unicodedata.combining(right):
                    yield offset
            elif not _is_inside_reference(text, offset) and self._separates(text, offset, list(group)):
                yield offset

    def _separates(self, text: str, offset: int, tags: Sequence[Tag]) -> bool:
        before = re.split(r"\W", text[max(0, offset - 60) : offset])[-1].lower()
        after = re.split(r"\W", text[offset : offset + 60])[0].lower()
        if any(tag.name.lower() in ("br", "hr") for tag in tags):
            return True
        if before + after in self._vocabulary:
            return False
        if any(tag.kind == "point" and tag.name.lower() not in _NO_BREAK_NAMES for tag in tags):
            return True
        if {"open", "close"} <= {tag.kind for tag in tags}:  # <key>Strg</key><key>C</key>
            both_known = before in self._vocabulary and after in self._vocabulary
            return not text[offset].islower() or (both_known and min(len(before), len(after)) > 2)
        return text[offset - 1].islower() and text[offset].isupper()


def _is_inside_reference(text: str, offset: int) -> bool:
    start = text.rfind("&", max(0, offset - 66), offset)
    match = entities.REFERENCE.match(text, start) if start >= 0 else None
    return match is not None and match.end() > offset


def _chunks(text: str, cuts: Sequence[int], masks: dict[int, Protected]) -> Iterator[Token]:
    """Runs without white space, as written. A pattern's match is one chunk, with its mask as its form."""
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        if start < end and (span := masks.get(start)):
            yield Token(mask_for(span.name or ""), start, end)
        else:
            for match in _CHUNK.finditer(text, start, end):
                yield Token(match.group(), *match.span())


@cache
def _moses(language: str) -> Any:
    from sacremoses import MosesTokenizer  # slow to import

    return MosesTokenizer(language)


@lru_cache(maxsize=100_000)
def _split_chunk(language: str, chunk: str, before_number: bool) -> tuple[Token, ...]:
    """A chunk's tokens. Caching by chunk is what makes sacremoses fast enough."""
    characters = _read(chunk)
    # Each character is stood in for by exactly one, so that positions carry over.
    stand_in = "".join(map(_stand_in, characters))
    # Its rules for commas, apostrophes and periods look at the neighbouring words.
    context = f"x {stand_in} {'1' if before_number else 'X'}"
    words = _moses(language).tokenize(context, aggressive_dash_splits=True, escape=False)[1:-1]
    if "".join(words).replace(HYPHEN, "-") != stand_in.replace(" ", ""):  # it rewrites DOTMULTI
        words = stand_in.split()
    tokens, position = [], 0
    for word in words:
        length = 1 if word == HYPHEN else len(word)
        position = stand_in.index("-" if word == HYPHEN else word, position)
        part = characters[position : position + length]
        position += length
        if word == HYPHEN:
            tokens.append(Token(HYPHEN, part[0].start, part[0].end))
        else:
            tokens += (_join(piece) for piece in _unspaced_pieces(part))
    return tuple(tokens)


def _stand_in(character: Token) -> str:
    first = character.form[0]
    if not _CHUNK.match(first):
        return " "
    # sacremoses's tables miss many letters, and would split their words into characters.
    return "x" if first >= "\u0530" and first.isalpha() else first


def _read(chunk: str) -> list[Token]:
    """The chunk's characters as a reader sees them: entities resolved, accents composed."""
    if not _NEEDS_READING.search(chunk):
        return [Token(character, index, index + 1) for index, character in enumerate(chunk)]
    units, position = [], 0
    while position < len(chunk):
        match = entities.REFERENCE.match(chunk, position)
        resolved = entities.resolve(match.group()) if match else None
        end = match.end() if match and resolved else position + 1
        units += [Token(character, position, end) for character in (resolved or chunk[position])[:1]]
        position = end
    continuing: set[int] = set()
    for cluster in _CLUSTER.finditer("".join(unit.form for unit in units)):
        continuing.update(range(cluster.start() + (len(cluster.group()) > 1), cluster.end()))
    characters: list[Token] = []
    for index, unit in enumerate(units):
        if index in continuing and characters and _CHUNK.match(characters[-1].form):
            characters[-1] = _join([characters[-1], unit])
        else:
            characters.append(unit)
    return characters


def _join(characters: Sequence[Token]) -> Token:
    form = "".join(character.form for character in characters)
    form = unicodedata.normalize("NFC", form.translate(_INVISIBLE)) or form
    return Token(form, characters[0].start, characters[-1].end)


def _unspaced_pieces(characters: list[Token]) -> Iterator[list[Token]]:
    """Scripts without spaces are translated by character, and katakana by run."""
    done = 0
    if max(character.form for character in characters) >= "\u0e00":
        for match in _UNSPACED.finditer("".join(character.form[0] for character in characters)):
            if match.start() > done:
                yield characters[done : match.start()]
            yield characters[match.start() : match.end()]
            done = match.end()
    if done < len(characters):
        yield characters[done:]
