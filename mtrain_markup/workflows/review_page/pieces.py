"""A segment as a page shows it: the text that a reader sees, and a chip for each piece of markup."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mtrain_markup.markup import entities
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.editing import of_tag, of_text
from mtrain_markup.markup.limits import MALFORMED
from mtrain_markup.markup.parsing import LONE_BRACE
from mtrain_markup.markup.result import Placement, Problem
from mtrain_markup.markup.segment import Segment

ChipKind = Literal["open", "close", "point", "value"]

# An engine copies these spans, but a translator may have to write them otherwise.
_EDITABLE = frozenset({"amount", "number", "arrow", "foreign", LONE_BRACE, *MALFORMED})


class Chip(NamedTuple):
    """`style` and `remark` say what is known of the markup. The two halves of a pair have the same `pair`."""

    markup: str
    style: str = ""
    remark: str = ""
    kind: ChipKind = "value"
    pair: int | None = None


Piece = str | Chip


def pieces_of(segment: Segment, placements: Sequence[Placement] = (), problems: Sequence[Problem] = ()) -> list[Piece]:
    """The chips are styled by what became of their tags, and by the problems that name them."""
    waiting: defaultdict[str, deque[Placement]] = defaultdict(deque)
    for placed in placements:
        if placed.offset is not None:
            waiting[placed.tag].append(placed)
    pieces: list[Piece] = []
    for piece in written_pieces(segment):
        if isinstance(piece, str):
            pieces.append(entities.decode(piece))
        elif placements or problems:
            own = waiting[piece.markup]
            pieces.append(_styled(piece, own.popleft() if own else None, problems))
        else:
            pieces.append(piece)
    return pieces


def characters(written: str) -> Iterator[tuple[str, str]]:
    """Each character that a reader sees in a text, with its spelling."""
    done = 0
    for reference in entities.REFERENCE.finditer(written):
        yield from ((each, each) for each in written[done : reference.start()])
        meaning, done = entities.decode(reference[0]), reference.end()
        yield from ((each, reference[0] if len(meaning) == 1 else each) for each in meaning)
    yield from ((each, each) for each in written[done:])


def written_pieces(segment: Segment) -> Iterator[Piece]:
    """The pieces with their text as it is written, so that together they spell the segment."""
    done = 0
    for start, end, chip in chips_in(segment):
        if done < start:
            yield segment.text[done:start]
        done = end
        yield chip
    if done < len(segment.text):
        yield segment.text[done:]


def chips_in(segment: Segment) -> list[tuple[int, int, Chip]]:
    """Each chip with its range of the text, in order. Only a tag's range is empty."""
    tags = []
    for index, tag in enumerate(segment.tags):
        kind: ChipKind = "value" if tag.role == "value" and tag.partner is None else tag.kind
        pair = None if tag.partner is None else min(index, tag.partner)
        tags.append((tag.offset, tag.offset, Chip(tag.markup, "", "", kind, pair)))
    ranges = [span[:2] for span in segment.spans if span.name not in _EDITABLE and segment.written(span).strip()]
    if "&" in segment.text:  # Only a DTD knows what &product; stands for.
        unknown = (each.span() for each in entities.REFERENCE.finditer(segment.text) if not entities.resolve(each[0]))
        ranges += [own for own in unknown if not any(start < own[1] and own[0] < end for start, end in ranges)]
    if not ranges:
        return tags
    ordered = [(of_tag(segment, index), each) for index, each in enumerate(tags)]
    for start, end in ranges:
        stretch = of_text(segment, start, end)
        if stretch.start.tags == stretch.end.tags:  # An address may have tags inside it.
            ordered.append((stretch, (start, end, Chip(segment.text[start:end]))))
    return [each for _, each in sorted(ordered, key=lambda each: each[0])]


def _styled(chip: Chip, placed: Placement | None, problems: Sequence[Problem]) -> Chip:
    named = next((each for each in problems if short(chip.markup) in each.message), None)
    if placed and (named is None or named.severity != "error"):
        style = ("doubtful" if placed.doubtful else "sure") + (" repaired" if placed.status == "repaired" else "")
        return chip._replace(style=style, remark=f"{placed.status}, confidence {placed.confidence:.0%}")
    return chip._replace(style=named.severity, remark=named.kind) if named else chip
