"""A dialect's inline markup. It is hidden from markdown-it, to which a formula's * would be emphasis."""

import re
from bisect import bisect_right
from collections import ChainMap
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache

from markdown_it.common.utils import normalizeReference

from mtrain_markup.formats.markdown.constructs import InlineMarkup, InlineSyntax
from mtrain_markup.formats.markdown.scanner import Scanner

_MASK = "§"  # It is punctuation, as the ends of such markup are, and may stand in a link's address.
_BACKTICKS = re.compile("(`+)")
_LABEL = re.compile(r"\[?\[([^\[\]]{1,999})\](?!\[\])")
_BRACKETS = re.compile(r"\[([^\[\]]{1,999})\]")
_TAKE_ATTRIBUTES = ("link_close", "image_close", "code_inline", "value")


def find_dialect_markup(
    content: str, references: Container[str], syntaxes: Sequence[InlineSyntax]
) -> list[InlineMarkup]:
    """The pieces in order. None of them starts in code, or after a backslash."""
    starts, scanner = _any_of("".join(syntax.first for syntax in syntaxes)), Scanner(content)
    found: list[InlineMarkup] = []
    ahead: list[InlineMarkup] = []  # the closing halves that are yet to be passed, the nearest last
    position = 0
    while True:
        limit = ahead[-1].start if ahead else len(content)
        if not (start := starts.search(content, position, limit)):
            if not ahead:
                return found
            found.append(ahead.pop())
            position = found[-1].end
            continue
        at = start.start()
        label = _LABEL.match(content, at) if references else None
        is_link = label and normalizeReference(label[1]) in references
        if not is_link and (pieces := _pieces_at(scanner, at, limit, syntaxes)):
            ahead += reversed(pieces)
        elif ticks := _BACKTICKS.match(content, at):
            closing = scanner.named(_BACKTICKS, ticks[0], ticks.end())
            position = closing[1] if closing else ticks.end()
        else:
            position = at + (2 if start[0] == "\\" else 1)


@lru_cache(maxsize=32)
def _any_of(characters: str) -> re.Pattern[str]:
    return re.compile(f"[`\\\\{re.escape(''.join(sorted(set(characters))))}]")


def _pieces_at(scanner: Scanner, at: int, limit: int, syntaxes: Sequence[InlineSyntax]) -> Sequence[InlineMarkup]:
    for syntax in syntaxes:
        if scanner.text[at] in syntax.first and (match := syntax.pattern.match(scanner.text, at, limit)):
            pieces = syntax.read(match, scanner)
            if pieces and pieces[-1].end <= limit:
                return pieces
    return ()


def masked(content: str, pieces: Sequence[InlineMarkup]) -> str:
    parts, done = list[str](), 0
    for _, start, end in pieces:
        parts += (content[done:start], _MASK * (end - start))
        done = end
    return "".join(parts) + content[done:]


def with_masked_labels(references: Mapping[str, object], content: str, shown: str) -> Mapping[str, object]:
    """A label may hold such markup, as [the $x$ axis] does. `shown` is the masked content, in which it is looked up."""
    masked_labels = {
        normalizeReference(shown[slice(*label.span(1))]): definition
        for label in _BRACKETS.finditer(content)
        if _MASK in shown[slice(*label.span(1))] and (definition := references.get(normalizeReference(label[1])))
    }
    return ChainMap(masked_labels, references) if masked_labels else references  # type: ignore[arg-type]


def merged(common: Sequence[InlineMarkup], own: Sequence[InlineMarkup]) -> list[InlineMarkup]:
    """CommonMark's pieces, and those of the dialect's that stand in none of them, as in a link's address."""
    starts = [piece.start for piece in common]

    def is_free(piece: InlineMarkup) -> bool:
        index = bisect_right(starts, piece.start) - 1
        return piece.type != "hidden" and (index < 0 or common[index].end <= piece.start)

    pieces: list[InlineMarkup] = []
    for piece in sorted([*common, *filter(is_free, own)], key=lambda piece: piece.start):
        last = pieces[-1] if pieces else None
        if piece.type == "attributes" and last and last.end == piece.start and last.type in _TAKE_ATTRIBUTES:
            pieces[-1] = last._replace(end=piece.end)
        else:
            pieces.append(piece)
    return pieces
