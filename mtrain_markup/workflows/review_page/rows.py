"""A translation as plain data for rows.js: its place, the pieces of both sides, its notes and its rank."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Placement, Problem, Result
from mtrain_markup.markup.segment import Pair, Tag
from mtrain_markup.workflows.review_page.pieces import pieces_of

Row = dict[str, Any]
Note = tuple[str, str, str]  # a severity, a kind and a message

# A row ranks by the first of these that is the kind or the severity of one of its notes.
_WORST_FIRST = ("error", "doubtful", "failed", "stale", "unpaired", "warning", "machine", "note")


def row(place: str, result: Result, syntaxes: Collection[str] = (), mended: Sequence[Problem] = ()) -> Row:
    """The row for a result. `mended` are the errors that a repair ended."""
    notes: list[Note] = [("error", "failed", result.error)] if result.error else []
    notes += (("note", "repaired", each.message) for each in mended)
    placements = () if result.error else result.tags
    if not mended:
        notes += (("note", "repaired", f"{short(each.tag)} was repaired") for each in placements if _is_repair(each))
    place += memory_remark(result)
    own = {*syntaxes, *result.syntaxes}
    return row_of(place, (parse(result.source, own), parse(result.text, own)), result.problems, placements, notes)


def row_of(
    place: str, pair: Pair, problems: Sequence[Problem], placements: Sequence[Placement], more: Sequence[Note]
) -> Row:
    """The row for a pair that has been read, with `more` notes after those on its problems and its doubtful tags."""
    target = pieces_of(pair[1], placements, problems)
    notes = [*notes_on(problems), *_doubts(pair, placements), *more]
    rank = _rank(notes), min((each.confidence for each in placements), default=1.0)
    return {"place": place, "source": pieces_of(pair[0], (), problems), "target": target, "notes": notes, "rank": rank}


def memory_remark(result: Result | None) -> str:
    return f", memory {result.score}%" if result and result.origin == "memory" else ""


def notes_on(problems: Sequence[Problem]) -> list[Note]:
    return [(each.severity, each.kind, each.message) for each in problems]


def _is_repair(placed: Placement) -> bool:
    return placed.status == "repaired"


def _doubts(pair: Pair, placements: Sequence[Placement]) -> Iterator[Note]:
    if not any(each.doubtful for each in placements):
        return
    tags, names = pair[1].tags, list[str]()
    waiting = list(enumerate(tags))
    for each in placements:
        found = next((own for own in waiting if own[1].markup == each.tag and each.offset is not None), None)
        if found:
            waiting.remove(found)
        if each.doubtful and each.offset is None:
            yield "note", "doubtful", f"{short(each.tag)} was left out"
        elif each.doubtful:
            names.append(_name(tags, found[0]) if found else each.tag)
    if names:
        yield (
            "note",
            "doubtful",
            f"check the place of {', '.join(short(decode(name)) for name in dict.fromkeys(names))}",
        )


def _name(tags: Sequence[Tag], index: int) -> str:
    """A pair goes by its opening tag, unless that says as little as Markdown's `[`."""
    if (partner := tags[index].partner) is None:
        return tags[index].markup
    opening, closing = (tags[each].markup for each in sorted((index, partner)))
    return opening if any(map(str.isalnum, opening)) else f"{opening}…{closing}"


def _rank(notes: Sequence[Note]) -> int:
    names = {name for severity, kind, _ in notes for name in ((kind,) if kind == "failed" else (severity, kind))}
    return next((rank for rank, name in enumerate(_WORST_FIRST) if name in names), len(_WORST_FIRST))
