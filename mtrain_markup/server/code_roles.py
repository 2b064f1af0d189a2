"""Guessing from its spacing what a code stands for: in `Open [X5X]file[X12X]`, the two halves of a pair."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

_ENTITY = re.compile(r"&#?\w{1,8};")
_WORD_BEFORE = re.compile(r"\w[^\w\s]*$")
_WORD_AFTER = re.compile(r"(?![-'’]\w)[^\w\s]*\w")
_END_OF_A_LINE = re.compile(r"\w\w[.:!?]?$")
_NEARBY = 40  # characters
_DEEPEST = 8
_NESTING = 0.1  # the cost of each pair around a pair
_END_TAG = range(len("</b>"), len("</guimenuitem>") + 1)  # its lengths
_LINE_BREAK = len("<br/>"), len("<br />")  # it follows a word as an end tag does
_ATTRIBUTE = len(' a=""')


@dataclass(eq=False)
class Code:
    """One without a partner is a value, or else a marker. `length` is that of what it stands for, if that is known."""

    written: str
    number: int
    start: int
    end: int
    partner: "Code | None" = None
    length: int | None = None
    is_value: bool = False
    is_sure: bool = False
    follows_break: bool = False
    precedes_break: bool = False

    @property
    def opens(self) -> bool:
        return self.partner is not None and self.number < self.partner.number


class _Costs(NamedTuple):
    """How unlikely each role is. These rank the roles, and are not measured."""

    opening: float
    closing: float
    alone: float


class _CodeCluster(NamedTuple):
    """Codes with no text between them, and the text around them."""

    codes: list[Code]
    before: str
    after: str

    @property
    def glue(self) -> tuple[bool, bool]:
        """Whether it ends a word, and whether it starts one."""
        return bool(_WORD_BEFORE.search(self.before)), bool(_WORD_AFTER.match(self.after))

    def costs(self, code: Code) -> _Costs:
        costs = self._costs_by_spacing(code)
        if code.length is None or code.length <= max(_END_TAG):
            return costs
        # It has attributes. Between spaces it may still open, as in <a href="help.html"> help</a>.
        return _Costs(costs.opening if any(self.glue) else 0.8, costs.closing + 3, costs.alone)

    def _costs_by_spacing(self, code: Code) -> _Costs:
        is_first, is_last = code is self.codes[0], code is self.codes[-1]
        match self.glue:
            case False, True:
                return _Costs(opening=0, closing=2, alone=1.5)  # it may close, as in <b>Save </b>button
            case True, False:
                return _Costs(opening=2, closing=0, alone=1.5)
            case True, True:
                return _Costs(opening=0.5 if is_last else 1, closing=0.5 if is_first else 1, alone=1.2)
        # A value, unless it is an edge of <b>%d files</b>, or touches a sign, as in <b>+</b>.
        ends_the_text = not self.after and self.before.endswith(". ")  # as in <p>It ends. </p>
        may_open = not is_last or self.after[:1].strip()
        may_close = not is_first or self.before[-1:].strip() or ends_the_text
        return _Costs(opening=0.8 if may_open else 2, closing=0.8 if may_close else 2, alone=0.3)


def guess_roles(text: str, codes: Sequence[Code]) -> None:
    _measure(text, codes)
    runs = list(_runs(text, codes))
    opened = []
    steps = _cheapest_nesting([run.costs(code) for run in runs for code in run.codes])
    for code, step in zip(codes, steps, strict=True):
        if step > 0:
            opened.append(code)
        elif step < 0:
            code.partner = opened.pop()
            code.partner.partner = code
    for run in runs:
        for code in run.codes:
            code.is_value = not code.partner and not any(run.glue)
        if run.after[:1].isupper() and _END_OF_A_LINE.search(run.before):  # as in Page</li><li>Number
            if closing := [code for code in run.codes if code.partner and not code.opens]:
                closing[-1].precedes_break = True
            else:
                run.codes[0].follows_break = True
    glue = {code: run.glue for run in runs for code in run.codes}
    for code in codes:
        if code.partner and code.opens:
            is_spaced = (glue[code], glue[code.partner]) == ((False, True), (True, False))
            code.is_sure = code.partner.is_sure = is_spaced and _are_one_element(code.length, code.partner.length)
        elif code.is_value:
            code.is_sure = code.length is not None and code.length < len("<b>")


def _measure(text: str, codes: Sequence[Code]) -> None:
    """Weblate's number is an offset in the source, so the next number tells how long a code's markup is."""
    offsets = [int(re.sub(r"\D", "", code.written)) for code in codes]
    read = html.unescape if codes and codes[0].written.startswith("<") else str  # for DeepL, the text is escaped
    gaps = [len(read(text[first.end : second.start])) for first, second in pairwise(codes)]
    lengths = [second - first - gap for (first, second), gap in zip(pairwise(offsets), gaps, strict=True)]
    if lengths and min(lengths) > 0 and offsets[0] == len(read(text[: codes[0].start])):
        for code, length in zip(codes, lengths, strict=False):
            code.length = length


def _are_one_element(opening: int | None, closing: int | None) -> bool:
    """By their lengths. The last code has none, but it closes its pair if all the other guesses are right."""
    if opening is None or closing is None:
        return opening is not None
    has_attributes = opening >= closing - len("/") + _ATTRIBUTE and closing not in _LINE_BREAK
    return closing in _END_TAG and (opening == closing - len("/") or has_attributes)


def _runs(text: str, codes: Sequence[Code]) -> Iterator[_CodeCluster]:
    groups: list[list[Code]] = []
    for code in codes:
        if groups and groups[-1][-1].end == code.start:
            groups[-1].append(code)
        else:
            groups.append([code])
    edges = [0, *(edge for group in groups for edge in (group[0].start, group[-1].end)), len(text)]
    texts = [_decoded(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for group, (before, after) in zip(groups, pairwise(texts), strict=True):
        yield _CodeCluster(group, before[-_NEARBY:], after[:_NEARBY])


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity.group()), text)


def _cheapest_nesting(costs: Sequence[_Costs]) -> list[int]:
    """For each code 1 if it opens a pair, -1 if it closes one, or 0. Every pair is closed."""
    totals = {0: 0.0}  # by depth
    choices = []
    for own in costs:
        best: dict[int, tuple[float, int]] = {}
        for depth, total in totals.items():
            for step, cost in ((0, own.alone), (1, own.opening + _NESTING * depth), (-1, own.closing)):
                if 0 <= depth + step <= _DEEPEST:
                    option = total + cost, step
                    best[depth + step] = min(option, best.get(depth + step, option))
        totals = {depth: total for depth, (total, _) in best.items()}
        choices.append(best)
    steps, depth = [], 0
    for best in reversed(choices):
        steps.append(best[depth][1])
        depth -= steps[-1]
    return steps[::-1]
