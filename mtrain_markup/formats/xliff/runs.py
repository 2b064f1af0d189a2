"""Articulate's exports, in which all text stands in runs: <g ctype="x-text">, each within its style.

Text outside a run is lost on import. An engine sees only the runs that differ from their paragraph's
usual style, as pairs. The other runs, the plain ones, then take whatever text lies around those.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.markup.editing import of_text, only_tags, with_values
from mtrain_markup.markup.result import Placement, Problem
from mtrain_markup.markup.segment import XML, Segment, attributes
from mtrain_markup.markup.target import Target

_IDENTITY = re.compile(r"""\sr?id\s*=\s*(?:"[^"]*"|'[^']*')""")


class _Run(NamedTuple):
    """The indices of its own tags and its style's, and how many boundaries outside the runs come before it."""

    opening: range
    closing: range
    paragraph: int


@dataclass(eq=False)
class _RunContent:
    """It holds a run's content, text that has no run yet, or a tag that stands between the runs."""

    content: list[str | Placement] = field(default_factory=list)
    run: _Run | None = None
    is_between_runs: bool = False

    @property
    def text(self) -> str:
        return "".join(item for item in self.content if isinstance(item, str))


class Runs:
    """`segment` is what to translate or place. For a source that has no runs, that is the source."""

    def __init__(self, source: Segment) -> None:
        self._source = self.segment = source
        self._runs = _find_runs(source)
        if not self._runs:
            return
        self._source = source = _without_indentation(source, self._runs)
        self._plain = _plain_runs(source, self._runs)
        styled = [run for run in self._runs if run not in self._plain]
        self._styled = {index: run for run in styled for index in (run.opening[-1], run.closing[0])}
        self._inner = {index for run in self._runs for index in range(run.opening.stop, run.closing.start)}
        hidden = {index for run in self._runs for index in (*run.opening, *run.closing)} - self._styled.keys()
        shown, self._origins = only_tags(source, lambda index: index not in hidden)
        edges = {tag.offset for tag in shown.tags if tag.role == "boundary"}
        tags = []
        for tag, index in zip(shown.tags, self._origins, strict=True):
            is_paragraph_style = tag.kind == "point" and tag.offset in edges and index not in self._inner
            tags.append(replace(tag, role="boundary" if is_paragraph_style else tag.role, may_drop=False))
        self.segment = replace(shown, tags=tuple(tags))

    def restore(self, result: Target) -> Target:
        """The result for `segment` as one for the source, with the same text."""
        if not self._runs:
            return result
        placed_pieces: list[_RunContent] = []
        problems = list(result.problems)
        for number, pieces in enumerate(self._paragraphs(result)):
            self._give_runs(pieces, [run for run in self._plain if run.paragraph == number])
            problems += self._join_neighbours(pieces)
            placed_pieces += pieces
        text, placements = "", []
        for item in (item for piece in placed_pieces for item in self._written(piece)):
            if isinstance(item, str):
                text += item
            else:
                placements.append(replace(item, offset=len(text)))
        return replace(result.rewritten(text, placements), problems=tuple(problems))

    def _paragraphs(self, result: Target) -> list[list[_RunContent]]:
        text, done = result.segment.text, 0
        paragraphs = [[_RunContent()]]
        for placed in result.tags:
            if placed.offset is None or placed.source_index is None:
                continue
            index, pieces = self._origins[placed.source_index], paragraphs[-1]
            assert index is not None
            pieces[-1].content.append(text[done : placed.offset])
            done, placed = placed.offset, replace(placed, source_index=index)
            if index in self._styled and index in self._styled[index].opening:
                pieces.append(_RunContent([placed], self._styled[index]))
            elif index in self._styled:
                pieces[-1].content.append(placed)
                pieces.append(_RunContent())
            elif pieces[-1].run or index in self._inner:
                pieces[-1].content.append(placed)
            else:
                pieces.append(_RunContent([placed], is_between_runs=True))
                if self._source.tags[index].role == "boundary":
                    paragraphs.append([])
                paragraphs[-1].append(_RunContent())
        paragraphs[-1][-1].content.append(text[done:])
        return paragraphs

    def _give_runs(self, pieces: list[_RunContent], plain: list[_Run]) -> None:
        """The longest texts first. A run that is left over stays empty, as near to its old place as can be."""
        loose = [piece for piece in pieces if not piece.run and not piece.is_between_runs]
        wanting = sorted((piece for piece in loose if any(piece.content)), key=lambda piece: -len(piece.text.strip()))
        chosen = wanting[: len(plain)]
        spare = len(plain) - len(chosen)
        remaining = iter(plain)
        following = next(remaining, None)
        for piece in list(pieces):
            while following and spare and piece.run and following.opening.start < piece.run.opening.start:
                pieces.insert(pieces.index(piece), _RunContent(self._own_tags(following), following))
                following, spare = next(remaining, None), spare - 1
            if following and piece in chosen:
                opening, closing = self._own_tags(following)
                piece.run, piece.content = following, [opening, *piece.content, closing]
                following = next(remaining, None)
        end = max((at + 1 for at, piece in enumerate(pieces) if piece.run), default=1)
        pieces[end:end] = [_RunContent(self._own_tags(run), run) for run in (following, *remaining) if run]

    def _join_neighbours(self, pieces: list[_RunContent]) -> Iterator[Problem]:
        """Text for which no plain run was left goes into the run beside it."""
        for at, piece in enumerate(pieces):
            if piece.run or piece.is_between_runs or not any(piece.content):
                continue
            before = next((other for other in reversed(pieces[:at]) if other.run), None)
            after = next((other for other in pieces[at:] if other.run), None)
            if before:
                before.content[-1:-1] = piece.content
            elif after:
                after.content[1:1] = piece.content
            else:
                raise InputError("the translation has text in a paragraph that has no run of text")
            if any(map(str.isalnum, piece.text)):
                message = f"'{piece.text.strip()}' has no run of its own, so it takes the style of its neighbour."
                yield Problem("wider-style", "warning", message)
            piece.content = []

    def _own_tags(self, run: _Run) -> list[str | Placement]:
        return [self._placement(run.opening[-1]), self._placement(run.closing[0])]

    def _written(self, piece: _RunContent) -> list[str | Placement]:
        """Its content within the tags of its style."""
        if not piece.run:
            return piece.content
        opening, closing = map(self._placement, piece.run.opening[:-1]), map(self._placement, piece.run.closing[1:])
        return [*opening, *piece.content, *closing]

    def _placement(self, index: int) -> Placement:
        return Placement(self._source.tags[index].markup, 0, 1.0, "placed", index)


def _find_runs(source: Segment) -> list[_Run]:
    """None, unless all words stand in runs."""
    tags, runs = source.tags, list[_Run]()
    index = paragraph = 0
    while index < len(tags):
        tag = tags[index]
        if tag.syntax == XML and tag.kind == "open" and tag.partner and is_run(tag.markup):
            first, last = index, tag.partner
            while first and tags[first - 1].partner == last + 1 and _is_style(source, first - 1):
                first, last = first - 1, last + 1
            runs.append(_Run(range(first, index + 1), range(tag.partner, last + 1), paragraph))
            index = last
        else:
            paragraph += tag.role == "boundary"
        index += 1
    return [] if not runs or _text_outside(source, runs).strip() else runs


def is_run(markup: str) -> bool:
    return "x-text" in markup and attributes(markup).get("ctype") == "x-text"


def _is_style(source: Segment, index: int) -> bool:
    return source.tags[index].syntax == XML and source.tags[index].role != "boundary"


def _text_outside(source: Segment, runs: list[_Run]) -> str:
    starts = [0, *(source.tags[run.closing[0]].offset for run in runs)]
    ends = [*(source.tags[run.opening[-1]].offset for run in runs), len(source.text)]
    return "".join(source.text[start:end] for start, end in zip(starts, ends, strict=True))


def _without_indentation(source: Segment, runs: list[_Run]) -> Segment:
    """Where the XML was laid out, that white space is no part of the text."""
    inside = {index for run in runs for index in range(run.opening.stop, run.closing.start + 1)}
    offsets = [0, *(tag.offset for tag in source.tags), len(source.text)]
    gaps = [gap for index, gap in enumerate(pairwise(offsets)) if index not in inside]
    indents = [of_text(source, start, end) for start, end in gaps if "\n" in source.text[start:end]]
    return with_values(source, [(indent, "") for indent in indents]).segment


def _plain_runs(source: Segment, runs: list[_Run]) -> list[_Run]:
    """In each paragraph, those of the style that most runs have, or else the most text."""
    styles = {run: _IDENTITY.sub("", "".join(source.tags[at].markup for at in run.opening)) for run in runs}
    counts, lengths = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
    for run, style in styles.items():
        counts[run.paragraph, style] += 1
        lengths[run.paragraph, style] += source.tags[run.closing[0]].offset - source.tags[run.opening[-1]].offset
    usual = dict(sorted(counts, key=lambda key: (counts[key], lengths[key])))  # the last of a paragraph stays
    return [run for run, style in styles.items() if usual[run.paragraph] == style]
