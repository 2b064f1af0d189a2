"""Splitting a segment into the words that an engine sees."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

import regex

from mtrain_markup.markup.protection import Protection, mask_for
from mtrain_markup.markup.segment import Segment, Tag
from mtrain_markup.text.characters import CHUNK, is_inside_reference, join_characters, read_characters
from mtrain_markup.text.languages import base_language
from mtrain_markup.text.tokens import Token, Tokenized, new_token

HYPHEN = "@-@"  # Moses's spelling of a hyphen that joins two words

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\p{M}*|[\p{Katakana}ー]+")
# Words with the commonest punctuation, for which sacremoses's rules are known and it need not be asked.
_LETTERS = "[A-Za-zÀ-ÖØ-öø-ÿ]+"
_PLAIN_CHUNK = re.compile(f"[(„“]?{_LETTERS}(?:-{_LETTERS})*[“”)]?[,:!?]?")
_PLAIN_PART = re.compile(f"{_LETTERS}|.")
_NO_BREAK_NAMES = {"", "wbr"}


class Tokenizer:
    """sacremoses's rules, applied to the text around tags and protected spans.

    `vocabulary` holds lowercased words. It settles whether a tag between two letters lies inside a
    word or between two; without it, the tags' kinds decide.
    """

    def __init__(
        self,
        language: str,
        protection: Protection | None = None,
        vocabulary: Container[str] = (),
        split_hyphens: bool = True,
    ) -> None:
        self._language = base_language(language)
        self._protection = protection or Protection()
        self._vocabulary = vocabulary
        self._split_hyphens = split_hyphens

    def tokenize(self, segment: Segment) -> Tokenized:
        protected = self._protection.find(segment)
        cuts = {edge for span in protected for edge in (span.start, span.end)}
        cuts.update(self._word_breaks(segment))
        masks = {span.start: span for span in protected if span.name}
        text, edges = segment.text, sorted(cuts)
        tokens: list[Token] = []
        for first, last in zip([0, *edges], [*edges, len(text)], strict=True):
            if first < last and (span := masks.get(first)):
                tokens.append(Token(mask_for(span.name or ""), first, last))
                continue
            for match in CHUNK.finditer(text, first, last):
                chunk, (start, end) = match.group(), match.span()
                if chunk.isalpha() and (chunk.isascii() or max(chunk) < "\u0300"):
                    tokens.append(new_token((chunk, start, end)))
                else:
                    is_cut = protected and (chunk[0] == "-" or chunk[-1] == "-") and self._split_hyphens
                    pieces = self._split_at_cut(text, start, end) if is_cut else self._split(chunk, text, end)
                    tokens += [new_token((form, start + left, start + right)) for form, left, right in pieces]
        tokenized = Tokenized(segment, tuple(tokens))
        if not protected:
            return tokenized
        runs = (tokenized.tokens_touching(span.start, span.end) for span in protected)
        return Tokenized(segment, tokenized.tokens, tuple((run.start, run.stop) for run in runs if run))

    def _split_at_cut(self, text: str, start: int, end: int) -> Sequence[Token]:
        """A hyphen also joins a word to protected text, as in <code>sudo</code>-Befehl."""
        chunk = text[start:end]
        first = int(chunk[0] == "-" and chunk[1:2].isalpha() and bool(text[start - 1 : start].strip()))
        last = len(chunk) - (chunk[-1] == "-" and chunk[-2:-1].isalpha() and bool(text[end : end + 1].strip()))
        inner = self._split(chunk[first:last], text, start + last)
        tokens = [Token(HYPHEN, 0, 1)] if first else []
        tokens += (Token(form, left + first, right + first) for form, left, right in inner)
        if last < len(chunk):
            tokens.append(Token(HYPHEN, last, last + 1))
        return tokens

    def _split(self, chunk: str, text: str, end: int) -> Sequence[Token]:
        if chunk[-1] != ".":
            return _split_chunk(self._language, self._split_hyphens, chunk, False)
        following = CHUNK.search(text, end)
        before_number = following is not None and text[following.start()].isdigit()
        pieces = _split_chunk(self._language, self._split_hyphens, chunk, before_number)
        # Like the Perl tokenizer, take a final period for the sentence's, not an abbreviation's.
        if not following and (last := pieces[-1]).form.strip("."):
            period = Token(".", last.end - 1, last.end)
            return (*pieces[:-1], Token(last.form[:-1], last.start, period.start), period)
        return pieces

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
                if is_break and not is_inside_reference(text, offset) and not unicodedata.combining(right):
                    yield offset
            elif not is_inside_reference(text, offset) and self._separates(text, offset, list(group)):
                yield offset

    def _separates(self, text: str, offset: int, tags: Sequence[Tag]) -> bool:
        before = re.split(r"\W", text[max(0, offset - 60) : offset])[-1].lower()
        after = re.split(r"\W", text[offset : offset + 60])[0].lower()
        if any(tag.is_line_break for tag in tags):
            return True
        if before + after in self._vocabulary:
            return False
        if any(tag.kind == "point" and tag.name.lower() not in _NO_BREAK_NAMES for tag in tags):
            return True
        if {"open", "close"} <= {tag.kind for tag in tags}:  # <key>Strg</key><key>C</key>
            both_known = before in self._vocabulary and after in self._vocabulary
            return not text[offset].islower() or (both_known and min(len(before), len(after)) > 2)
        return text[offset - 1].islower() and text[offset].isupper()


@cache
def _moses(language: str) -> Any:
    from sacremoses import MosesTokenizer  # slow to import

    tokenizer = MosesTokenizer(language)
    # Its own two tests rebuild these large sets on every call.
    lower, letters = frozenset(tokenizer.IsLower), frozenset(tokenizer.IsAlpha)
    tokenizer.islower = lower.issuperset
    tokenizer.isanyalpha = lambda text: not letters.isdisjoint(text)
    return tokenizer


@lru_cache(maxsize=100_000)
def _split_chunk(language: str, split_hyphens: bool, chunk: str, before_number: bool) -> tuple[Token, ...]:
    """A chunk's tokens. Caching by chunk is what makes sacremoses fast enough."""
    if _PLAIN_CHUNK.fullmatch(chunk) and split_hyphens:
        parts = _PLAIN_PART.finditer(chunk)
        return tuple(Token(HYPHEN if part.group() == "-" else part.group(), *part.span()) for part in parts)
    characters = read_characters(chunk)
    # Each character is stood in for by exactly one, so that positions carry over.
    stand_in = "".join(map(_stand_in, characters))
    # Its rules for commas, apostrophes and periods look at the neighbouring words.
    context = f"x {stand_in} {'1' if before_number else 'X'}"
    words = _moses(language).tokenize(context, aggressive_dash_splits=split_hyphens, escape=False)[1:-1]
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
            tokens += (join_characters(piece) for piece in _unspaced_pieces(part))
    return tuple(tokens)


def _stand_in(character: Token) -> str:
    first = character.form[0]
    if not CHUNK.match(first):
        return " "
    # sacremoses's tables miss many letters, and would split their words into characters.
    return "x" if first >= "\u0530" and first.isalpha() else first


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
