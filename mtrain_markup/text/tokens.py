"""Tokens, and a segment divided into them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from operator import itemgetter
from typing import NamedTuple

from mtrain_markup.markup.segment import Segment


class Token(NamedTuple):
    """A token is the form that the engine sees, and the range of the text that it stands for."""

    form: str
    start: int
    end: int


# Token(form, start, end) from a tuple, in a third of the time.
new_token: Callable[[tuple[str, int, int]], Token] = partial(tuple.__new__, Token)
_START, _END = itemgetter(1), itemgetter(2)


@dataclass(frozen=True)
class Tokenized:
    """This is a segment with its tokens. `verbatim` holds the half-open ranges of the tokens to be copied."""

    segment: Segment
    tokens: tuple[Token, ...]
    verbatim: tuple[tuple[int, int], ...] = ()

    @cached_property
    def _starts(self) -> list[int]:
        return list(map(_START, self.tokens))

    @cached_property
    def _ends(self) -> list[int]:
        return list(map(_END, self.tokens))

    def tokens_before(self, offset: int) -> int:
        """Count the tokens that end at or before a character offset."""
        return bisect_right(self._ends, offset)

    def tokens_touching(self, start: int, end: int) -> range:
        """Return the indices of the tokens that have a character in the range."""
        first = bisect_right(self._ends, start)
        return range(first, bisect_left(self._starts, end) if start < end else first)

    def gap_at(self, offset: int) -> tuple[int, int]:
        """Return the range of white space that an offset lies in or touches. Inside a token, the range is empty."""
        following = bisect_right(self._ends, offset)
        end = self._starts[following] if following < len(self.tokens) else len(self.segment.text)
        if end < offset:
            return offset, offset
        return self._ends[following - 1] if following else 0, end

    def written(self, index: int) -> str:
        token = self.tokens[index]
        return self.segment.text[token.start : token.end]
