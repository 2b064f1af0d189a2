"""What a strict parser of ICU's MessageFormat refuses, as FormatJS's does."""

import re

from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.limits import DEEPEST_NESTING

_SPACE = r"[\t-\r \x85\u200e\u200f\u2028\u2029]*"
# A name is anything but white space and Unicode's pattern syntax.
_NAME = (
    r"[^\s!-/:-@\[-^`{-~¡-§©«¬®°±¶»¿×÷\u200e-\u2027\u2030-\u203e\u2190-\u245f\u2500-\u2775\u3001-\u3003\u3008-\u3020]+"
)
_QUOTATION = r"''|'[{{}}<>{}](?:''|[^'])*'?"
_TAG_NAME = r"[A-Za-z][\w.\-·]*"
_TOKEN, _TOKEN_IN_PLURAL = (re.compile(_QUOTATION.format(sign) + r"|[{}]|</|<[A-Za-z]") for sign in ("", "#"))
_HEAD = re.compile(rf"\{{{_SPACE}({_NAME}){_SPACE}(?:(\}})|,{_SPACE}({_NAME}){_SPACE})")
_STYLE = re.compile(r"\}|,\s*(?:'[^']*'|\{[^{}]*\}|[^\s'{}])(?:'[^']*'|\{[^{}]*\}|[^'{}])*\}")
_OFFSET = re.compile(rf",(?:{_SPACE}offset:{_SPACE}[-+]?[0-9]+)?")
_SELECTOR = re.compile(rf"{_SPACE}(?:(\}})|(=[-+]?[0-9]+|{_NAME}){_SPACE}\{{)")
_OPENING = re.compile(rf"<({_TAG_NAME}){_SPACE}(/?)>")
_CLOSING = re.compile(rf"</({_TAG_NAME}){_SPACE}>")


class _Refusal(Exception):
    pass


def icu_fault(message: str, *, has_tags: bool = True) -> str | None:
    """Why the message cannot be parsed, if it cannot. Only FormatJS and its like know tags."""
    try:
        _GrammarWalk(message, has_tags).message(0, depth=0, is_counted=False)
    except _Refusal as refusal:
        return str(refusal)
    return None


class _GrammarWalk:
    def __init__(self, text: str, has_tags: bool) -> None:
        self._text, self._has_tags = text, has_tags

    def message(self, position: int, depth: int, is_counted: bool, is_in_tag: bool = False) -> int:
        """The offset of what ends a message: the text's end, a branch's brace or an end tag."""
        if depth > DEEPEST_NESTING:
            raise _Refusal("it nests too deep")
        while token := (_TOKEN_IN_PLURAL if is_counted else _TOKEN).search(self._text, position):
            start, position = token.span()
            if token.group() == "{":
                position = self._argument(start, depth)
            elif token.group() == "}" and depth:
                return start
            elif token.group() == "</" and self._has_tags:
                if not is_in_tag:
                    raise _Refusal(f"{self._at(start)} closes nothing")
                return start
            elif token.group()[0] == "<" and self._has_tags:
                position = self._element(start, depth, is_counted)
        return len(self._text)

    def _element(self, start: int, depth: int, is_counted: bool) -> int:
        if not (opening := _OPENING.match(self._text, start)):
            raise _Refusal(f"{self._at(start)} is no tag; write '<' for the character")
        if opening[2]:
            return opening.end()
        closing = _CLOSING.match(self._text, self.message(opening.end(), depth + 1, is_counted, is_in_tag=True))
        if not closing or closing[1] != opening[1]:
            raise _Refusal(f"{short(opening.group())} is never closed")
        return closing.end()

    def _argument(self, start: int, depth: int) -> int:
        if not (head := _HEAD.match(self._text, start)):
            raise _Refusal(f"{self._at(start)} is no argument")
        kind = head[3]
        if head[2]:
            return head.end()
        if kind in ("number", "date", "time") and (style := _STYLE.match(self._text, head.end())):
            return style.end()
        if kind not in ("plural", "selectordinal", "select") or not (offset := _OFFSET.match(self._text, head.end())):
            raise _Refusal(f"{self._at(start)} has no known type, or is not closed")
        position, selectors = offset.end(), list[str]()
        while (selector := _SELECTOR.match(self._text, position)) and not selector[1]:
            if selector[2] in selectors or (kind == "select" and selector[2][0] == "="):
                raise _Refusal(f"the selector '{short(selector[2])}' is there twice, or does not suit its argument")
            selectors.append(selector[2])
            position = self.message(selector.end(), depth + 1, is_counted=kind != "select") + 1
            if self._text[position - 1 : position] != "}":
                raise _Refusal(f"the branch '{short(selector[2])}' is never closed")
        if not selector:
            raise _Refusal(f"{self._at(start)} lacks a brace or a selector")
        if "other" not in selectors:
            raise _Refusal(f"{self._at(start)} has no branch 'other'")
        return selector.end()

    def _at(self, start: int) -> str:
        return f"'{short(self._text[start : start + 24])}'"
