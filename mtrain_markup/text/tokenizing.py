"""Splitting a segment into the words that an engine sees."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import regex

from mtrain_markup.markup.protection import Protected, Protection, mask_for
from mtrain_markup.markup.roles import FOOTNOTE, FORMULA
from mtrain_markup.markup.segment import XML, Segment, Tag
from mtrain_markup.scripts import UNSPACED_LETTER, has_unspaced
from mtrain_markup.text.characters import CHUNK, is_inside_reference, join_characters, read_characters
from mtrain_markup.text.languages import base_language, rules_of
from mtrain_markup.text.tokens import Token, Tokenized, new_token

HYPHEN = "@-@"  # Moses's spelling of a hyphen that joins two words

_UNSPACED = regex.compile(rf"[\p{{Katakana}}ー]+|{UNSPACED_LETTER}\p{{M}}*")
# Words with the commonest punctuation, for which sacremoses's rules are known and it need not be asked.
_LETTERS = "[A-Za-zÀ-ÖØ-öø-ÿ]+"
_PLAIN_CHUNK = re.compile(f"[(„“]?{_LETTERS}(?:-{_LETTERS})*[“”)]?[,:!?]?")
_PLAIN_PART = re.compile(f"{_LETTERS}|.")
_JOINER = re.compile(r"[-/:.,=_+*x×@#\\]{0,2}")
_NO_BREAK_NAMES = {"", "wbr"}


class Run(NamedTuple):
    """A run is a stretch of text that no token reaches out of. With a `mask`, it is that one token."""

    start: int
    end: int
    mask: str | None


class Tokenizer:
    """The tokenizer applies sacremoses's rules to the text around tags and protected spans.

    `vocabulary` holds lowercased words. It settles whether a tag between two letters lies inside a word or between two.
    Without it, the tags' kinds decide.

    Trained engines depend on these tokens, so those of ordinary text must not change. An engine whose manifest lacks
    `standard_codes` took a code such as `deu` for an unknown language, and needs `standard_code` off.
    """

    def __init__(
        self,
        language: str,
        protection: Protection | None = None,
        vocabulary: Container[str] = (),
        *,
        standard_code: bool = True,
    ) -> None:
        self._language = base_language(language) if standard_code else re.split("[-_]", language.lower())[0]
        self.protection = protection or Protection()
        self._vocabulary = vocabulary

    def tokenize(self, segment: Segment) -> Tokenized:
        protected = self.protection.find(segment)
        cuts = {edge for span in protected for edge in (span.start, span.end)}
        cuts.update(self._word_breaks(segment))
        masks = {span.start: mask_for(span.name) for span in protected if span.name}
        edges = sorted({0, len(segment.text), *cuts})
        runs = [Run(start, end, masks.get(start)) for start, end in pairwise(edges)]
        tokenized = Tokenized(segment, tuple(self.split_runs(segment.text, runs, bool(protected))))
        if not protected:
            return tokenized
        copied = (tokenized.tokens_touching(start, end) for start, end in _joined(segment, protected))
        return Tokenized(segment, tokenized.tokens, tuple((each.start, each.stop) for each in copied if each))

    def split_runs(self, text: str, runs: Sequence[Run], has_protected: bool) -> list[Token]:
        """Split the runs between tags and protected text into tokens. Other tokenizers override this step."""
        tokens: list[Token] = []
        for first, last, mask in runs:
            if mask:
                tokens.append(Token(mask, first, last))
                continue
            for match in CHUNK.finditer(text, first, last):
                chunk, (start, end) = match.group(), match.span()
                if chunk.isalpha() and (chunk.isascii() or max(chunk) < "\u0300"):
                    tokens.append(new_token((chunk, start, end)))
                    continue
                if has_protected:
                    start, end = without_joining_hyphens(text, start, end)
                if start > match.start():
                    tokens.append(Token(HYPHEN, match.start(), start))
                pieces = self._split(text[start:end], text, end)
                tokens += [new_token((form, start + left, start + right)) for form, left, right in pieces]
                if end < match.end():
                    tokens.append(Token(HYPHEN, end, match.end()))
        return tokens

    def _split(self, chunk: str, text: str, end: int) -> Sequence[Token]:
        if chunk[-1] != ".":
            return _split_chunk(self._language, chunk, False)
        following = CHUNK.search(text, end)
        before_number = following is not None and text[following.start()].isdigit()
        pieces = _split_chunk(self._language, chunk, before_number)
        # Like the Perl tokenizer, take a final period for the sentence's, not an abbreviation's.
        if not following and (last := pieces[-1]).form.strip("."):
            period = Token(".", last.end - 1, last.end)
            return (*pieces[:-1], Token(last.form[:-1], last.start, period.start), period)
        return pieces

    def _word_breaks(self, segment: Segment) -> Iterator[int]:
        """Yield the offsets of the tags that separate words although no space does."""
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
        if any(tag.is_line_break or tag.role == "boundary" for tag in tags):
            return True
        if before + after in self._vocabulary:
            return False
        if any(tag.kind == "point" and (tag.syntax != XML or tag.name.lower() not in _NO_BREAK_NAMES) for tag in tags):
            return True
        are_words = all(len(part) > 2 and part in self._vocabulary for part in (before, after))
        if {"open", "close"} <= {tag.kind for tag in tags}:  # <key>Strg</key><key>C</key>
            return not text[offset].islower() or are_words
        if are_words and not rules_of(self._language).splits_compounds:  # or else they may be a compound
            return True
        return text[offset - 1].islower() and text[offset].isupper()


def _joined(segment: Segment, protected: Sequence[Protected]) -> list[tuple[int, int]]:
    """Return the ranges to copy. Neighbours with only punctuation between them, as in %H:%M, become one range."""
    offsets = [tag.offset for tag in segment.tags]
    raised = {span.start for span in segment.spans if span.name in (FOOTNOTE, FORMULA)}
    ranges: list[tuple[int, int]] = []
    for start, end, _ in protected:
        if ranges and _JOINER.fullmatch(segment.text, ranges[-1][1], start):
            has_tag = bisect_left(offsets, ranges[-1][1]) < bisect_right(offsets, start)
            start = start if has_tag and start not in raised else ranges.pop()[0]
        ranges.append((start, end))
    return ranges


def without_joining_hyphens(text: str, start: int, end: int) -> tuple[int, int]:
    """Return a chunk's range without the hyphens that join it to protected text, as in <code>sudo</code>-Befehl."""
    chunk = text[start:end]
    joins_left = chunk[0] == "-" and chunk[1:2].isalpha() and bool(text[start - 1 : start].strip())
    joins_right = chunk[-1] == "-" and chunk[-2:-1].isalpha() and bool(text[end : end + 1].strip())
    return start + joins_left, end - joins_right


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
def _split_chunk(language: str, chunk: str, before_number: bool) -> tuple[Token, ...]:
    """Split a chunk into tokens. Caching by chunk is what makes sacremoses fast enough."""
    if _PLAIN_CHUNK.fullmatch(chunk):
        parts = _PLAIN_PART.finditer(chunk)
        return tuple(Token(HYPHEN if part.group() == "-" else part.group(), *part.span()) for part in parts)
    characters = read_characters(chunk)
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
    if has_unspaced(letters := "".join([character.form[0] for character in characters])):
        for match in _UNSPACED.finditer(letters):
            if match.start() > done:
                yield characters[done : match.start()]
            yield characters[match.start() : match.end()]
            done = match.end()
    if done < len(characters):
        yield characters[done:]
