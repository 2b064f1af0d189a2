"""From the pieces that the editor sends back to a target in its file's own notation."""

import html
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import get_args

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Entry
from mtrain_markup.formats.text_document import TextDocument
from mtrain_markup.markup.limits import MOST_CHARACTERS
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import LITERAL, Segment, Span
from mtrain_markup.markup.target import Target
from mtrain_markup.workflows.review.texts import ReviewText
from mtrain_markup.workflows.review_page.pieces import Chip, ChipKind, Piece, characters, pieces_of, written_pieces


def read_pieces(sent: object) -> list[Piece]:
    """The pieces in a request's JSON. Of a chip only the markup and the kind count."""
    pieces: list[Piece] = []
    for each in sent if isinstance(sent, list) else [None]:
        match each:
            case str():
                pieces.append(each)
            case [str(markup), _, _, kind, _] if kind in get_args(ChipKind):
                pieces.append(Chip(markup, kind=kind))
            case _:
                raise InputError("The request holds no text and chips. Load the page again.")
    text = _spelled(pieces)
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The text exceeds the limit of {MOST_CHARACTERS:,} characters. Shorten it.")
    if text.encode(errors="replace").decode() != text:
        raise InputError("The text holds half of a character. Type it again.")
    return pieces


def written_target(document: Document, text: ReviewText, pieces: Sequence[Piece]) -> str:
    """What was not typed anew keeps its spelling. Raises InputError if the file could not hold the result."""
    entry = text.entry
    if _spelled(pieces) == _spelled(pieces_of(entry.target)):
        return entry.written_target
    target = _target(entry, pieces, is_escaped=True)
    if isinstance(document, TextDocument):
        try:
            target = document.escaped(text.original, target)
        except InputError:  # A person may mean the syntax that an engine must not write. The check judges it.
            target = _target(entry, pieces, is_escaped=False)
    return document.finish_repair(text.original, target).render()


def _spelled(pieces: Sequence[Piece]) -> str:
    return "".join(each if isinstance(each, str) else each.markup for each in pieces)


def _target(entry: Entry, pieces: Sequence[Piece], *, is_escaped: bool) -> Target:
    """All but the newly typed characters are spans, which a format's escaping leaves alone."""
    known = (*entry.source.tags, *entry.target.tags)
    markup_of_tags = {tag.markup for tag in known}
    spellings = _kept_spellings(entry.target, "".join(each for each in pieces if isinstance(each, str)))
    text, placements, spans = "", list[Placement](), list[Span]()

    def keep(written: str) -> str:
        start = spans.pop().start if spans and spans[-1].end == len(text) else len(text)
        spans.append(Span(start, len(text) + len(written), "copied", LITERAL))
        return written

    for piece in pieces:
        if isinstance(piece, str):
            for character, kept in zip(piece, spellings, strict=False):
                typed = html.escape(character, quote=False) if is_escaped else character
                text += typed if kept is None else keep(kept)
        elif piece.kind != "value" or piece.markup in markup_of_tags:
            placements.append(Placement(piece.markup, len(text), 1.0, "placed"))
        else:
            text += keep(piece.markup)
    return Target.placed(Segment(text, (), tuple(spans)), placements, known)


def _kept_spellings(old: Segment, new: str) -> Iterator[str | None]:
    """For each character of the new text, its spelling in the old one, or None if it has been typed."""
    spellings = [each for piece in written_pieces(old) if isinstance(piece, str) for each in characters(piece)]
    visible = "".join(character for character, _ in spellings)
    start = _shared_length(visible, new)
    end = _shared_length(visible[start:][::-1], new[start:][::-1])
    middle = SequenceMatcher(None, visible[start : len(visible) - end], new[start : len(new) - end])
    blocks = [(start + first, start + second, size) for first, second, size in middle.get_matching_blocks()]
    kept: list[str | None] = [None] * len(new)
    for first, second, size in [(0, 0, start), *blocks, (len(visible) - end, len(new) - end, end)]:
        kept[second : second + size] = [written for _, written in spellings[first : first + size]]
    return iter(kept)


def _shared_length(one: str, other: str) -> int:
    """The number of characters that both texts start with."""
    differences = (index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(one), len(other)))
