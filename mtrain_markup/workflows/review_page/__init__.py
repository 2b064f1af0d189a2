"""One self-contained page on which a person reviews translations, the worst first.

`row` turns a result into plain data, and rows.js shows such rows. It sets all text as text, never as HTML.
"""

import base64
import hashlib
import html
import json
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib.resources import files
from string import Template
from typing import NamedTuple

from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.editing import of_tag, of_text
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Placement, Problem, Result
from mtrain_markup.markup.segment import Segment

SURE = 0.9  # from this confidence on

Piece = str | tuple[str, str, str]  # text, or a chip: its markup, its style and what to say of it


class Row(NamedTuple):
    """`notes` are a severity, a kind and a message each. Rows sort by `rank`, the worst first."""

    rank: tuple[int, int, float]
    place: str
    source: list[Piece]
    target: list[Piece]
    notes: list[tuple[str, str, str]]


class ReviewPage:
    """The page that `--html` writes."""

    def __init__(self, title: str = "Review", *, syntaxes: Collection[str] = ()) -> None:
        self._title, self._syntaxes = title, syntaxes
        self._rows: list[Row] = []

    def add(self, place: str, result: Result, mended: Sequence[Problem] = ()) -> dict[str, object]:
        """Add a segment. Its row comes back as plain data, for the function `tableRow` of `script`."""
        self._rows.append(added := row(place, result, self._syntaxes, mended))
        return {"place": added.place, "source": added.source, "target": added.target, "notes": added.notes}

    def html(self) -> str:
        return render(self._rows, self._title)

    @staticmethod
    def style() -> str:
        """The CSS for showing rows in another page."""
        return asset("page.css")

    @staticmethod
    def script() -> str:
        """The JavaScript for that."""
        return asset("rows.js")


def row(place: str, result: Result, syntaxes: Collection[str] = (), mended: Sequence[Problem] = ()) -> Row:
    """`mended` are the errors that a repair ended."""
    notes: list[tuple[str, str, str]] = [("error", "failed", result.error)] if result.error else []
    notes += ((each.severity, each.kind, each.message) for each in result.problems)
    placements = () if result.error else result.tags
    notes += (("note", "repaired", each.message) for each in mended)
    notes += _doubts(placements, names_repairs=not mended)
    errors = sum(severity == "error" for severity, _, _ in notes)
    rank = -errors, -len(result.problems), min((each.confidence for each in placements), default=1.0) - bool(notes)
    source = _pieces(parse(result.source, syntaxes), (), result.problems)
    target = _pieces(parse(result.text, syntaxes), placements, result.problems)
    place += f", memory {result.score}%" if result.origin == "memory" else ""
    return Row(rank, place, list(source), list(target), notes)


def _doubts(placements: Sequence[Placement], *, names_repairs: bool) -> Iterator[tuple[str, str, str]]:
    for each in placements:
        if each.status == "repaired" and names_repairs:
            yield "note", "repaired", f"{short(each.tag)} was repaired"
        elif each.doubtful:
            verdict = "was left out" if each.offset is None else "is uncertain"
            yield "note", "uncertain", f"{short(each.tag)} {verdict} ({each.confidence:.0%})"


def _pieces(segment: Segment, placements: Sequence[Placement], problems: Sequence[Problem]) -> Iterator[Piece]:
    waiting: defaultdict[str, deque[Placement]] = defaultdict(deque)
    for placed in placements:
        if placed.offset is not None:
            waiting[placed.tag].append(placed)
    chips = [(of_tag(segment, index), tag.markup) for index, tag in enumerate(segment.tags)]
    for span in segment.spans:
        stretch = of_text(segment, span.start, span.end)
        if span.name in ("placeholder", "icu", "number-sign") and stretch.start.tags == stretch.end.tags:
            chips.append((stretch, segment.written(span)))
    done = 0
    for (start, end), markup in sorted(chips):
        if done < start.offset:
            yield segment.text[done : start.offset]
        done = end.offset
        yield _chip(markup, waiting[markup].popleft() if waiting[markup] else None, problems)
    if done < len(segment.text):
        yield segment.text[done:]


def _chip(markup: str, placed: Placement | None, problems: Sequence[Problem]) -> Piece:
    named = next((each for each in problems if short(markup) in each.message), None)
    if placed and (named is None or named.severity != "error"):
        style = "sure" if placed.confidence >= SURE else "likely"
        style = "uncertain" if placed.doubtful else style
        mark = " repaired" if placed.status == "repaired" else ""
        return markup, style + mark, f"{placed.status}, confidence {placed.confidence:.0%}"
    return (markup, named.severity, named.kind) if named else (markup, "", "")


def render(rows: Iterable[Row], title: str) -> str:
    """The browser builds only the rows that are looked at, so a page of any length opens quickly."""
    ordered = [each[1:] for each in sorted(rows, key=lambda each: each.rank)]
    data = json.dumps(ordered, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    style, script = ReviewPage.style(), ReviewPage.script() + asset("page.js")
    policy = f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    page = Template(asset("page.html"))
    return page.substitute(title=html.escape(title), policy=policy, style=style, script=script, rows=data)


def asset(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
