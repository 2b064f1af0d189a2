"""A source beside its finished translation, and the records that placing tags produces."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from mtrain_markup.alignment.links import Link, Phrase
from mtrain_markup.markup.tree import Element, build_tree
from mtrain_markup.text.tokens import Tokenized

Uncertain = Literal["aggressive", "conservative"]


class TagWord(NamedTuple):
    """A word of the engine's output that stood for a tag: its offset, and the source tags linked to it."""

    word: str
    offset: int
    tags: tuple[int, ...]


class Proposal(NamedTuple):
    """Where a strategy would put a tag. One that cannot rate itself leaves the confidence to `finish`."""

    offset: int
    confidence: float | None = None


Proposals = dict[int, Proposal]  # by tag index; a tag without evidence has no entry


@dataclass(frozen=True)
class Bitext:
    """A tagged source and an untagged target. Links and phrases index their tokens.

    `verbatim` pairs a range of source tokens with the target token at which its verbatim copy starts.
    `enclosures` pairs the source's quotation marks and brackets, the opening with the closing one, with the target's.
    """

    source: Tokenized
    target: Tokenized
    links: tuple[Link, ...]
    phrases: tuple[Phrase, ...] = ()
    tag_words: tuple[TagWord, ...] = ()
    verbatim: tuple[tuple[range, int], ...] = ()
    enclosures: tuple[tuple[tuple[int, int], tuple[int, int]], ...] = ()

    @cached_property
    def tree(self) -> Element:
        return build_tree(self.source.segment)

    @cached_property
    def targets_of(self) -> list[list[int]]:
        """For each source token, the target tokens linked to it, in order."""
        targets: list[list[int]] = [[] for _ in self.source.tokens]
        for source, target in sorted(self.links):
            targets[source].append(target)
        return targets

    @cached_property
    def sources_of(self) -> list[list[int]]:
        sources: list[list[int]] = [[] for _ in self.target.tokens]
        for source, target in sorted(self.links):
            sources[target].append(source)
        return sources

    @cached_property
    def phrase_of(self) -> dict[int, Phrase]:
        """The phrase that holds each source token."""
        return {token: phrase for phrase in self.phrases for token in range(phrase.source_start, phrase.source_end)}

    def linked(self, source_tokens: range) -> list[int]:
        return [target for source in source_tokens for target in self.targets_of[source]]

    def content(self, element: Element) -> range:
        """The source tokens that an element encloses, even in part. Without any, it acts as a point."""
        return self.source.tokens_touching(element.start, element.end)

    def before(self, target_token: int) -> int:
        """The character offset at which a target token starts, or the text ends."""
        tokens = self.target.tokens
        return tokens[target_token].start if target_token < len(tokens) else self.after(len(tokens) - 1)

    def after(self, target_token: int) -> int:
        return self.target.tokens[target_token].end if target_token >= 0 else 0
