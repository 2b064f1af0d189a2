"""The plural, selectordinal and select arguments of ICU's MessageFormat."""

import re

from mtrain_markup.markup.limits import BROKEN_CHOICE, DEEP_CHOICE, DEEPEST_CHOICE
from mtrain_markup.markup.segment import LITERAL, Argument, Branch, Choice, Segment
from mtrain_markup.markup.syntaxes.base import Found

SKELETON = "icu"
NUMBER_SIGN = "number-sign"

# Flutter has no quoting by default, so apostrophes around more than a word or an argument may well hold prose.
QUOTATION = r"'\{[^'{}]{0,100}\}'|'[{}#][^'\s]{0,100}'"

_HEAD = re.compile(r"\{\s*([^\s{},]{1,100})\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset\s*:\s*\d+)?")
_SELECTOR = re.compile(r"\s*([^\s{}]+)\s*\{")
_END = re.compile(r"\s*\}")
_SPECIAL = re.compile(rf"''|{QUOTATION}|[{{}}#]")
_OFFSET = re.compile(r"\{[^{}]*?,\s*offset\s*:\s*(\d+)")


class _Malformed(Exception):
    pass


def read(text: str) -> tuple[list[Found], list[Choice]]:
    """Finds the skeleton, each # and what is quoted, and gives the choices too, outer ones before those in them."""
    if "{" not in text:
        return [], []
    parser = _MessageParser(text)
    position = 0
    while head := _HEAD.search(text, position):
        try:
            position = parser.argument(head, depth=1, counted=None)
        except _Malformed as fault:
            return [Found(0, len(text), "copied", str(fault))], []
    return parser.found, sorted(parser.choices)


def offset_of(segment: Segment, choice: Choice) -> int:
    """The number after `offset:`, which a plural subtracts before it chooses a category."""
    match = _OFFSET.match(segment.text, choice.start)
    return int(match[1][:9]) if match else 0


class _MessageParser:
    def __init__(self, text: str) -> None:
        self._text = text
        self.found: list[Found] = []
        self.choices: list[Choice] = []

    def argument(self, head: re.Match[str], depth: int, counted: str | None) -> int:
        """Read from its opening brace, and give the offset after its closing one."""
        if depth > DEEPEST_CHOICE:
            raise _Malformed(DEEP_CHOICE)
        name, kind = head.groups()
        skeleton_start, position = head.span()
        branches: list[Branch] = []
        while selector := _SELECTOR.match(self._text, position):
            self.found.append(Found(skeleton_start, selector.end(), "boundary", SKELETON))
            skeleton_start = self._message(selector.end(), depth, counted if kind == "select" else name)
            branches.append(Branch(selector.group(1), selector.end(), skeleton_start))
            position = skeleton_start + 1
        if not branches or not (end := _END.match(self._text, position)):
            raise _Malformed(BROKEN_CHOICE)
        self.found.append(Found(skeleton_start, end.end(), "boundary", SKELETON))
        self.choices.append(Choice(head.start(), end.end(), name, kind, tuple(branches)))
        return end.end()

    def _message(self, position: int, depth: int, counted: str | None) -> int:
        """The offset of the brace that closes a branch."""
        open_braces = 0  # of simple arguments
        while special := _SPECIAL.search(self._text, position):
            position = special.end()
            if special.group() == "{":
                if head := _HEAD.match(self._text, special.start()):
                    position = self.argument(head, depth + 1, counted)
                else:
                    open_braces += 1
            elif special.group() == "}":
                if not open_braces:
                    return special.start()
                open_braces -= 1
            elif special.group() == "#":
                if counted and not open_braces:
                    self.found.append(Found(*special.span(), "value", NUMBER_SIGN, argument=Argument("{", counted, "")))
            elif special.group() != "''":
                self.found.append(Found(*special.span(), "copied", LITERAL))
        raise _Malformed(BROKEN_CHOICE)
