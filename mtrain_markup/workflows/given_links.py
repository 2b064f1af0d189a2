"""Word alignments that the user supplies."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from mtrain_markup.alignment.links import CharacterLink, Link
from mtrain_markup.alignment.pharaoh import parse_links
from mtrain_markup.alignment.token_offsets import locate, spaced_words
from mtrain_markup.errors import InputError
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.text.subwords import split_words
from mtrain_markup.text.tokens import Token, Tokenized


def read_links(
    pairs: Sequence[Pair], path: Path, aligned_text: Path | None, encodings: Encodings
) -> list[list[CharacterLink]]:
    """A Pharaoh file's links, between the tokens of `aligned_text` or else between space-separated words."""
    lines = list(read_lines(path, encodings.of("links")))
    tokenized = list(read_lines(aligned_text, encodings.of("aligned-text"))) if aligned_text else None
    for name, found in ((path, lines), (aligned_text, tokenized)):
        if found is not None:
            _check_count(name, len(found), len(pairs))
    links = []
    for index, (pair, line) in enumerate(zip(pairs, lines, strict=True)):
        name = aligned_text
        try:
            tokens = _located(pair, tokenized[index]) if tokenized else [spaced_words(side.text) for side in pair]
            name = path
            links.append(_character_links(pair, tokens, parse_links(line)))
        except InputError as error:
            raise InputError(f"{name}, line {index + 1}: {error}.") from None
    return links


def links_of_words(pairs: Sequence[Pair], alignments: Sequence[Iterable[Link]]) -> list[list[CharacterLink]]:
    _check_count("The list of alignments", len(alignments), len(pairs))
    links = []
    for number, (pair, alignment) in enumerate(zip(pairs, alignments, strict=True), 1):
        try:
            links.append(_character_links(pair, [spaced_words(side.text) for side in pair], alignment))
        except InputError as error:
            raise InputError(f"Alignment {number}: {error}.") from None
    return links


def _check_count(name: object, count: int, wanted: int) -> None:
    if count != wanted:
        raise InputError(
            f"{name} has {count} lines for {wanted} pairs, so line {min(count, wanted) + 1} has no counterpart."
        )


def _located(pair: Pair, line: str) -> list[list[Token]]:
    sides = f" {line} ".split(" ||| ")
    if len(sides) != 2:
        raise InputError("expected 'source tokens ||| target tokens'")
    return [locate(tokens.split(), side.text) for tokens, side in zip(sides, pair, strict=True)]


def _character_links(pair: Pair, tokens: Sequence[Sequence[Token]], links: Iterable[Link]) -> list[CharacterLink]:
    """Within linked tokens, words go with words and marks with marks, so `file.` keeps its period outside."""
    words = [Tokenized(side, tuple(split_words(Segment(side.text)))) for side in pair]
    found = []
    for link in links:
        if not all(0 <= index < len(side) for index, side in zip(link, tokens, strict=True)):
            raise InputError(
                f"the link {link[0]}-{link[1]} does not fit {len(tokens[0])} source and {len(tokens[1])} target "
                "words. Links count the space-separated words, tags aside, unless --aligned-text gives other tokens"
            )
        ours, theirs = (_parts(*each) for each in zip(words, (tokens[0][link[0]], tokens[1][link[1]]), strict=True))
        matching = [(a, b) for a in ours for b in theirs if a.form == b.form or (_is_word(a) and _is_word(b))]
        found += [(a.start, a.end, b.start, b.end) for a, b in matching or [(a, b) for a in ours for b in theirs]]
    return found


def _parts(words: Tokenized, token: Token) -> list[Token]:
    touching = (words.tokens[index] for index in words.tokens_touching(token.start, token.end))
    return [Token(form, max(start, token.start), min(end, token.end)) for form, start, end in touching]


def _is_word(token: Token) -> bool:
    return len(token.form) > 1 or token.form.isalnum()
