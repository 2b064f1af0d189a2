"""Codes that do not say what they stand for, as Weblate, memoQ and Okapi send them.

Weblate writes `Open <b>file</b>` as `Open [X5X]file[X12X]`, and a `%s` or an entity in the same way. The spacing
tells values from the halves of a pair. That is only a guess, so the codes of a translation must keep their order:
then the markup behind them is as sound as it was, whatever it is. Whole pairs may change places where the guess is
confirmed, by the codes' numbers or by an approved source with tags in the same places.
"""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from mtrain_markup.server.code_roles import Code, guess_roles

_CODE = re.compile(r'\[X\d{1,7}X\]|<x id="\d{1,7}"></x>|<inline_tag id="\d{1,7}"/>|<[be]\d{1,7}/>')
_XML = re.compile(r"&(?:lt|gt|amp);|</(?![a-zA-Z]+\d+>)\w|/>(?<!\d/>)")  # OmegaT's <g0> and <x1/> stand in plain text
_VALUE = "%s"  # engines keep such arguments in their order


class CodedText:
    """Translate what is `shown`, and pass that to `restore`. If it refuses, `shown` has changed, and may do better."""

    ATTEMPTS = 3

    def __init__(self, text: str) -> None:
        self._text = text
        self._codes = [Code(match.group(), index, *match.span()) for index, match in enumerate(_CODE.finditer(text))]
        guess_roles(text, self._codes)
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

    def restore(self, translation: str, *, is_confirmed: bool = False) -> str | None:
        """The translation with the codes in it. None if one is lost, or has passed another that it may not."""
        if not self._codes:
            return translation
        values, order = self._values(), list[Code]()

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
        may_move = not self._is_in_pieces and (is_confirmed or self._passes_no_doubtful_code(order))
        if order == self._codes or (may_move and self._is_nested(order)):
            return restored
        self.refusals += 1
        self._divide(order)
        return None

    def with_own_escapes(self, translation: str, is_escaped: bool) -> str:
        """An engine or a memory may add a & or < that the source lacks, and escapes it as XML asks."""
        hides_xml = any(code.partner for code in self._codes)
        for entity in ("&amp;", "&lt;", "&gt;") if is_escaped else ("&lt;", "&gt;", "&amp;"):
            sign = html.unescape(entity)
            if not is_escaped and not _XML.search(self._text) and (not hides_xml or sign in self._text):
                translation = translation.replace(entity, sign)
            elif is_escaped and hides_xml and "></x>" in self._text and entity not in self._text:
                translation = translation.replace(entity, html.escape(entity))  # Weblate unescapes DeepL's reply
        return translation

    @staticmethod
    def _passes_no_doubtful_code(order: Sequence[Code]) -> bool:
        """So even a sure guess that is wrong does no harm, unless it changes places with another such."""
        highest = accumulate((code.number for code in order), max)
        return all(
            code.is_sure or code.number == place == most
            for place, (code, most) in enumerate(zip(order, highest, strict=True))
        )

    def _is_nested(self, order: Sequence[Code]) -> bool:
        """Whether each code is there once, and each pair opens before it closes and crosses no other."""
        opened = []
        for code in order:
            if code.opens:
                opened.append(code)
            elif code.partner and (not opened or opened.pop() is not code.partner):
                return False
        return sorted(order, key=lambda code: code.number) == self._codes

    def _divide(self, order: Sequence[Code]) -> None:
        """Break the text between any two neighbours that have changed places. Most of each sentence stays whole."""
        places = {code: place for place, code in enumerate(order)}
        for first, second in pairwise(self._codes):
            if places.get(first, 0) > places.get(second, len(order)):
                if first.opens:
                    second.follows_break = True
                else:
                    first.precedes_break = True

    def _stand_in_for(self, code: Code) -> str:
        if self._is_in_pieces:
            return f'<hr id="{self._name}{code.number}"/>'
        if code.is_value:
            stand_in = "" if self._continues_a_value(code) else _VALUE
        elif code.partner:
            stand_in = f"<{self._name}{code.number}>" if code.opens else f"</{self._name}{code.partner.number}>"
        else:
            stand_in = f"<{self._name}{code.number}/>"
        return self._break * code.follows_break + stand_in + self._break * code.precedes_break

    def _continues_a_value(self, code: Code) -> bool:
        before = self._codes[code.number - 1]
        return before.is_value and before.end == code.start

    def _values(self) -> Iterator[list[Code]]:
        """The codes behind each %s that the engine saw. The text's own have none."""
        values = {match.start(): list[Code]() for match in re.finditer(_VALUE, self._text)}
        start = 0
        for code in self._codes:
            if code.is_value and not self._is_in_pieces:
                start = start if self._continues_a_value(code) else code.start
                values.setdefault(start, []).append(code)
        return (values[start] for start in sorted(values))
