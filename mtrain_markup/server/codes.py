"""Codes that do not say what they stand for, as Weblate, memoQ and Okapi send them.

Weblate writes `Open <b>file</b>` as `Open [X5X]file[X12X]`, and a `%s` or an entity in the same way. The spacing
tells values from the halves of a pair. That is only a guess, so the codes of a translation must keep their order:
then the markup behind them is as sound as it was, whatever it is.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

_CODE = re.compile(r'\[X\d{1,7}X\]|<x id="\d{1,7}"></x>|<inline_tag id="\d{1,7}"/>|<[be]\d{1,7}/>')
_ENTITY = re.compile(r"&#?\w{1,8};")
_WORD_BEFORE = re.compile(r"\w[^\w\s]*$")
_WORD_AFTER = re.compile(r"(?![-'’]\w)[^\w\s]*\w")
_END_OF_A_LINE = re.compile(r"\w\w[.:!?]?$")
_NEARBY = 40  # characters
_VALUE = "%s"  # engines keep such arguments in their order


@dataclass(eq=False)
class _Code:
    written: str
    number: int
    start: int
    end: int
    partner: "_Code | None" = None
    is_value: bool = False
    follows_break: bool = False
    precedes_break: bool = False

    @property
    def opens(self) -> bool:
        return self.partner is not None and self.number < self.partner.number


@dataclass
class _Level:
    """An open pair, or the whole text. In `<b>%d files</b>`, the run `<b>%d` looks like one value, and is `spare`."""

    opening: _Code | None
    spare: list[_Code] = field(default_factory=list)


class CodedText:
    """Translate what is `shown`, and pass that to `restore`. If it refuses, `shown` has changed, and may do better."""

    ATTEMPTS = 3

    def __init__(self, text: str) -> None:
        self._text = text
        self._codes = [_Code(match.group(), index, *match.span()) for index, match in enumerate(_CODE.finditer(text))]
        _guess_roles(text, self._codes)
        self._name = name = "w" * (1 + max(map(len, re.findall(r"<(?:/|hr id=.)?(w+)", text)), default=0))
        self._break = f'<hr id="{name}"/>'
        self._stand_in = re.compile(rf'<(?:/|hr id=")?{name}(\d+)(?:"?/)?>|{self._break}|{_VALUE}')
        self.refusals = 0

    @property
    def _is_in_pieces(self) -> bool:
        """The last resort: the text between two codes is translated alone, so no code can pass another."""
        return self.refusals == self.ATTEMPTS - 1

    def shown(self) -> str:
        stand_ins = map(self._stand_in_for, self._codes)
        return _CODE.sub(lambda match: next(stand_ins), self._text)

    def restore(self, translation: str) -> str | None:
        """The translation with the codes in it. None if one is lost, or has passed another."""
        if not self._codes:
            return translation
        values, order = self._values(), list[_Code]()

        def codes_for(stand_in: re.Match[str]) -> str:
            if stand_in.group() == _VALUE:
                codes = next(values, [])
                order.extend(codes)
                return "".join(code.written for code in codes) or _VALUE
            if stand_in.group(1) is None or int(stand_in.group(1)) >= len(self._codes):
                return ""
            code = self._codes[int(stand_in.group(1))]
            order.append(code.partner if code.partner and stand_in.group().startswith("</") else code)
            return order[-1].written

        restored = self._stand_in.sub(codes_for, translation)
        if order == self._codes:
            return restored
        self.refusals += 1
        self._divide(order)
        return None

    def _divide(self, order: Sequence[_Code]) -> None:
        """Break the text between any two neighbours that have changed places. Most of each sentence stays whole."""
        places = {code: place for place, code in enumerate(order)}
        for first, second in pairwise(self._codes):
            if places.get(first, 0) > places.get(second, len(order)):
                if first.opens:
                    second.follows_break = True
                else:
                    first.precedes_break = True

    def _stand_in_for(self, code: _Code) -> str:
        if self._is_in_pieces:
            return f'<hr id="{self._name}{code.number}"/>'
        if code.is_value:
            stand_in = "" if self._continues_a_value(code) else _VALUE
        elif code.partner:
            stand_in = f"<{self._name}{code.number}>" if code.opens else f"</{self._name}{code.partner.number}>"
        else:
            stand_in = f"<{self._name}{code.number}/>"
        return self._break * code.follows_break + stand_in + self._break * code.precedes_break

    def _continues_a_value(self, code: _Code) -> bool:
        before = self._codes[code.number - 1]
        return before.is_value and before.end == code.start

    def _values(self) -> Iterator[list[_Code]]:
        """The codes behind each %s that the engine saw. The text's own have none."""
        values = {match.start(): list[_Code]() for match in re.finditer(_VALUE, self._text)}
        start = 0
        for code in self._codes:
            if code.is_value and not self._is_in_pieces:
                start = start if self._continues_a_value(code) else code.start
                values.setdefault(start, []).append(code)
        return (values[start] for start in sorted(values))


def _runs(codes: Sequence[_Code]) -> list[list[_Code]]:
    """Codes with no text between them."""
    runs: list[list[_Code]] = []
    for code in codes:
        if runs and runs[-1][-1].end == code.start:
            runs[-1].append(code)
        else:
            runs.append([code])
    return runs


def _guess_roles(text: str, codes: Sequence[_Code]) -> None:
    """A code that is glued to the word after it opens a pair, and one that is glued to the word before closes it."""
    levels = [_Level(None)]
    runs = _runs(codes)
    edges = [0, *(edge for run in runs for edge in (run[0].start, run[-1].end)), len(text)]
    texts = [_ENTITY.sub(_as_character, text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for run, (before, after) in zip(runs, pairwise(texts), strict=True):
        ends_a_word, starts_a_word = _WORD_BEFORE.search(before[-_NEARBY:]), _WORD_AFTER.match(after[:_NEARBY])
        if not ends_a_word and not starts_a_word:
            for code in run:
                code.is_value = True
            levels[-1].spare = run if len(run) > 1 else levels[-1].spare
            continue
        may_close = run[:-1] if starts_a_word and len(run) > 1 else run
        closed = _close(may_close, levels) if ends_a_word else 0
        if starts_a_word:
            levels += map(_Level, run[closed:])
        if after[:1].isupper() and _END_OF_A_LINE.search(before[-_NEARBY:]):  # as in Page</li><li>Number
            if closed:
                run[closed - 1].precedes_break = True
            else:
                run[0].follows_break = True
    for level in levels:
        if level.opening and level.spare:
            _pair(level.opening, level.spare[-1])


def _as_character(entity: re.Match[str]) -> str:
    return html.unescape(entity.group())


def _close(codes: Sequence[_Code], levels: list[_Level]) -> int:
    """How many of them, from the first on, close a pair."""
    for count, code in enumerate(codes):
        if opening := levels[-1].opening:
            levels.pop()
        elif levels[-1].spare:
            opening, levels[-1].spare = levels[-1].spare[0], []
        else:
            return count
        _pair(opening, code)
    return len(codes)


def _pair(opening: _Code, closing: _Code) -> None:
    opening.partner, closing.partner = closing, opening
    opening.is_value = closing.is_value = False
