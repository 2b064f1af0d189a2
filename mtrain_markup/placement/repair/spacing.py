"""No doubled and no missing space where markup was taken out, put in or respelled."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mtrain_markup.markup.seams import separates, would_join
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.repair.draft import Draft, Edit, Layout
from mtrain_markup.placement.repair.inserting import Item
from mtrain_markup.placement.repair.pieces import Piece, Side
from mtrain_markup.scripts import is_unspaced

_QUOTES = "\"'“”‘’«»"
_STOP = re.compile(r"$|[.,)](?!\w)")


def spaced(source: Side, text: str, items: Sequence[Item], removed: Sequence[Piece]) -> Draft:
    """The text with its items."""
    edges = [0, *(item.offset for item in items), len(text)]
    runs = [_closed_up(text, start, end, items, removed) for start, end in pairwise(edges)]
    for at, item in enumerate(items):
        if item.is_new and item.origin and item.origin.role == "value":
            _space_value(source, item.origin, items, runs, at)
    written, repairs = runs[0], []
    for item, run in zip(items, runs[1:], strict=True):
        if item.confidence is not None:
            repairs.append((len(written), item.confidence))
        written += item.markup + run
    return Draft(written, tuple(repairs))


def _separates(piece: Piece | None) -> bool:
    return piece is not None and separates(piece.as_tag())


def _closed_up(text: str, start: int, end: int, items: Sequence[Item], removed: Sequence[Piece]) -> str:
    """The text between two items, spaced as if the removed pieces had never been there."""
    run = text[start:end]
    for offset in sorted({each.offset for each in removed if start <= each.offset <= end}, reverse=True):
        staying = [item.origin for item in items if item.offset == offset]
        if any(each is None or each.role == "value" or _separates(each) for each in staying):
            continue
        left, right, at = text[offset - 1 : offset], text[offset : offset + 1], offset - start
        gone = [each for each in removed if each.offset == offset]
        is_at_end = not staying and _STOP.match(text, offset)
        if left == " " and (right == " " or is_at_end) and at > 0:
            run = run[: at - 1] + run[at:]
        elif (left, right) == ("", " ") and not staying:
            run = run[1:]
        elif would_join(left, right) and any(map(_separates, gone)) and offset < end:
            run = f"{run[:at]} {run[at:]}"
    return run


def _space_value(source: Side, own: Piece, items: Sequence[Item], runs: list[str], at: int) -> None:
    """A value stands apart from the words beside it where it does in the source. Pairs around it stay close."""
    for step, kind in ((-1, "open"), (1, "close")):
        in_source = source.text[: own.offset][-1:] if step < 0 else source.text[own.offset :][:1]
        run = at + (step > 0)
        other = at + step
        while not runs[run] and 0 <= other < len(items) and (origin := items[other].origin) and origin.kind == kind:
            run, other = run + step, other + step
        if runs[run]:
            beside = runs[run][-1 if step < 0 else 0]
            beside = "" if beside in _QUOTES or (beside in "<>;&%" and not in_source.isspace()) else beside
        elif 0 <= other < len(items) and (origin := items[other].origin) and not _separates(origin):
            beside = "a" if in_source.isspace() else ""
        else:
            continue
        if in_source.isalnum() or not (would_join(beside, "a") if step < 0 else would_join("a", beside)):
            continue
        if beside.isalnum() and is_unspaced(beside):
            continue
        runs[run] = runs[run] + " " if step < 0 else " " + runs[run]


def inner_spaces(source: Segment, target: Segment, draft: Draft) -> list[Edit]:
    """An engine that writes `< b >` also pads it. Such spaces go outside the pair, unless there is one already."""
    padded = {
        tag.markup
        for tag in source.tags
        if source.text[tag.offset - (tag.kind == "close") :][:1] in (" ", "") and tag.partner is not None
    }
    layout, text, edits = Layout(target), draft.text, []
    for index, tag in enumerate(target.tags):
        start, end = layout.of_tag(index)
        if tag.partner is None or tag.markup in padded or draft.confidence(start, end) is None:
            continue
        first, last = sorted((tag.offset, target.tags[tag.partner].offset))
        if not target.text[first:last].strip():
            continue
        left, right = target.text[: tag.offset][-1:], target.text[tag.offset : tag.offset + 2]
        if tag.kind == "open" and text[end : end + 1] == " ":
            edits.append(Edit(end, end + 1, ""))
            edits += [Edit(start, start, " ")] if would_join(left, "a") else []
        elif tag.kind == "close" and text[start - 1] == " ":
            edits.append(Edit(start - 1, start, ""))
            if right.rstrip() in (" .", " ,") and text[end] == " " and right not in source.text:
                edits.append(Edit(end, end + 1, ""))
            edits += [Edit(end, end, " ")] if would_join("a", right[:1]) else []
    return edits
