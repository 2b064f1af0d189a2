"""A segment as the engine sees it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mtrain_markup.alignment.links import Link
from mtrain_markup.engines.phrase_based.base import Forced, Request
from mtrain_markup.markup.tree import build_tree
from mtrain_markup.text.tokens import Tokenized


class Spelling(NamedTuple):
    """How a word of a term is written, and the white space before it, unless it is the first."""

    text: str
    gap: str | None
    takes_capital: bool  # at the start of a sentence


class ForcedTerm(NamedTuple):
    """Of the forced range that begins at `start`. Links and spellings count its forced words from 0."""

    start: int
    tokens: range
    links: tuple[Link, ...]
    spellings: Mapping[int, Spelling]


@dataclass(frozen=True)
class PreparedRequest:
    """A request, with the position among its words of each source token and of each tag that it shows."""

    request: Request
    token_positions: Sequence[int]
    tag_positions: dict[int, int]
    enclosures: tuple[tuple[int, int], ...] = ()  # the tokens of quotation marks and brackets that are forced
    terms: tuple[ForcedTerm, ...] = ()


def build_request(
    source: Tokenized,
    word_for_tag: Callable[[int], str] | None = None,
    force_tags: bool = False,
) -> PreparedRequest:
    """With `word_for_tag`, each tag becomes the word that it returns for the tag's index."""
    words = [token.form for token in source.tokens]
    token_positions: Sequence[int] = range(len(words))
    tag_positions: dict[int, int] = {}
    if word_for_tag and source.segment.tags:
        shown: list[str] = []
        token_positions = []
        for gap, tags in enumerate(tags_by_gap(source)):
            for tag in tags:
                tag_positions[tag] = len(shown)
                shown.append(word_for_tag(tag))
            if gap < len(words):
                token_positions.append(len(shown))
                shown.append(words[gap])
        words = shown
    ranges = [(token_positions[start], token_positions[end - 1] + 1) for start, end in source.verbatim]
    if force_tags:
        taken = {position for start, end in ranges for position in range(start, end)}
        ranges += [(position, position + 1) for position in tag_positions.values() if position not in taken]
    forced = tuple(Forced(start, end, tuple(words[start:end])) for start, end in sorted(ranges))
    return PreparedRequest(Request(tuple(words), forced), token_positions, tag_positions)


def tags_by_gap(source: Tokenized) -> list[list[int]]:
    """The tags before each token and after the last. A pair that cuts into a word takes all of it."""
    gap_of = {}
    for element in build_tree(source.segment).descendants():
        content = source.tokens_touching(element.start, element.end)
        for tag, gap in ((element.opening, content.start), (element.closing, content.stop)):
            if tag is not None:
                gap_of[tag] = gap
    gaps: list[list[int]] = [[] for _ in range(len(source.tokens) + 1)]
    for tag, gap in sorted(gap_of.items()):
        gaps[gap].append(tag)
    return gaps
