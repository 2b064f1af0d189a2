"""Tokenizers that join some of the usual tokens, for text that passes through other people's tools."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, pairwise

from mtrain_markup.engines.phrase_based.moses_formats.escaping import unescape
from mtrain_markup.markup.protection import MASK, mask_for
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.spacing.changes import out_of_pairs, respaced
from mtrain_markup.text.tokenizing import HYPHEN, Tokenizer
from mtrain_markup.text.tokens import Token, Tokenized

Runs = Mapping[int, tuple[int, str]]  # by a run's first token: its end, and the form that replaces it


class _Joining(Tokenizer):
    def __init__(self, usual: Tokenizer) -> None:
        self._usual, self.protection = usual, usual.protection

    def tokenize(self, segment: Segment) -> Tokenized:
        source = self._usual.tokenize(segment)
        runs = self._runs(source)
        tokens: list[Token] = []
        moved, position = {}, 0
        while position < len(source.tokens):
            moved[position] = len(tokens)
            first = source.tokens[position]
            position, form = runs.get(position, (position + 1, first.form))
            tokens.append(Token(form, first.start, source.tokens[position - 1].end))
        moved[position] = len(tokens)
        return Tokenized(segment, tuple(tokens), tuple((moved[start], moved[end]) for start, end in source.verbatim))

    def _runs(self, source: Tokenized) -> Runs:
        raise NotImplementedError


class MaskingCopies(_Joining):
    """Shows text to copy as one mask if it has more than `longest` tokens. Any decoder copies an unknown word."""

    def __init__(self, usual: Tokenizer, longest: int) -> None:
        super().__init__(usual)
        self._longest = longest

    def _runs(self, source: Tokenized) -> Runs:
        return {
            start: (end, mask_for("copy"))
            for start, end in source.verbatim
            if end - start > self._longest and not (end - start == 1 and MASK.fullmatch(source.tokens[start].form))
        }


class Pretokenized(_Joining):
    """Splits only at white space, tags, protected text and the hyphens that `tightened` leaves."""

    def _runs(self, source: Tokenized) -> Runs:
        tokens, text = source.tokens, source.segment.text
        return {
            start: (end, unescape(text[tokens[start].start : tokens[end - 1].end]))
            for start, end in pairwise([0, *self._breaks(source), len(tokens)])
            if end - start > 1
        }

    def _breaks(self, source: Tokenized) -> Iterator[int]:
        offsets = {tag.offset for tag in source.segment.tags}
        protected = {edge for start, end in source.verbatim for edge in range(start, end + 1)}
        for position, (left, right) in enumerate(pairwise(source.tokens), 1):
            is_apart = left.end < right.start or left.end in offsets
            if is_apart or position in protected or HYPHEN in (left.form, right.form):
                yield position


def tightened(tokenized: Segment) -> Segment:
    """The segment without the spaces that a tokenizer put inside pairs and around hyphens: `<b>E-Mail</b>`."""
    offsets = [0, *(tag.offset for tag in tokenized.tags), len(tokenized.text)]
    runs = [tokenized.text[start:end].replace(f" {HYPHEN} ", "-") for start, end in pairwise(offsets)]
    tags = (replace(tag, offset=end) for tag, end in zip(tokenized.tags, accumulate(map(len, runs)), strict=False))
    joined = Segment("".join(runs), tuple(tags))
    return respaced(joined, out_of_pairs(joined, range(len(joined.tags))))
