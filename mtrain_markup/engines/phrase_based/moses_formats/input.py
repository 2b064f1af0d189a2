"""A line of Moses's input, with the XML of -xml-input. Words here stay escaped."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from mtrain_markup.engines.phrase_based.base import Request
from mtrain_markup.engines.phrase_based.moses_formats.escaping import escape, to_line
from mtrain_markup.errors import InputError

XML_MODES = ("pass-through", "exclusive", "inclusive", "constraint", "ignore")

split_words = re.compile(r"[^ \t\r\n]+").findall  # other white space is part of a word, as in Moses
_TAG = re.compile(r"""<(/?)([^\s<>/]+)((?:"[^"]*"|'[^']*'|[^<>"'])*?)(/?)>""")
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")


class OfferedTranslation(NamedTuple):
    """A translation offered for the words from `start` up to `end`."""

    start: int
    end: int
    text: str
    probability: float = 1.0


@dataclass(frozen=True)
class MosesInput:
    words: tuple[str, ...]
    choices: tuple[OfferedTranslation, ...] = ()
    zones: tuple[tuple[int, int], ...] = ()
    walls: tuple[int, ...] = ()  # each stands before the word with its number
    xml_mode: str = "exclusive"


def from_request(request: Request) -> MosesInput:
    choices = tuple(OfferedTranslation(start, end, to_line(words)) for start, end, words in request.forced)
    return MosesInput(tuple(map(escape, request.words)), choices, request.zones, request.walls)


def format_request(request: Request) -> str:
    """The line that asks this of `moses -xml-input exclusive`, without the line feed."""
    elements = [(start, end, f'<n translation="{to_line(words)}">', "</n>") for start, end, words in request.forced]
    elements += [(start, end, "<zone>", "</zone>") for start, end in request.zones]
    elements.sort(key=lambda element: element[1] - element[0])  # innermost first
    words = list(map(escape, request.words))
    for start, end, opening, closing in elements:
        words[start] = f"{opening} {words[start]}"
        words[end - 1] = f"{words[end - 1]} {closing}"
    for wall in request.walls:
        words[wall] = f"<wall/> {words[wall]}"
    return " ".join(words)


def parse_input(line: str, xml_mode: str = "pass-through") -> MosesInput:
    """Raises InputError if the mode reads XML and the line's is ill-formed."""
    if xml_mode == "pass-through" or "<" not in line:
        return MosesInput(tuple(split_words(line)))
    words: list[str] = []
    choices: list[OfferedTranslation] = []
    zones, walls = [], []
    opened: list[tuple[str, str, int]] = []
    position = 0
    for tag in _TAG.finditer(line):
        words += _text_words(line[position : tag.start()])
        position = tag.end()
        closes, name, attributes, is_empty = tag.groups()
        if not closes:
            opened.append((name, attributes, len(words)))
            if not is_empty:
                continue
        if not opened or opened[-1][0] != name:
            raise InputError(f"</{name}> closes no open <{name}>")
        _, attributes, start = opened.pop()
        values = {key: double or single for key, double, single in _ATTRIBUTE.findall(attributes)}
        start, end = _parse_span(values["span"]) if "span" in values else (start, len(words))
        if name == "wall":
            walls.append(start)
        elif name == "zone":
            zones.append((start, end))
        elif xml_mode != "ignore":
            choices += _parse_choices(values, start, end)
    words += _text_words(line[position:])
    if opened:
        raise InputError(f"<{opened[-1][0]}> is never closed")
    _check_ranges(choices, zones, len(words), may_overlap=xml_mode == "inclusive")
    return MosesInput(tuple(words), tuple(choices), tuple(zones), tuple(walls), xml_mode)


def _text_words(text: str) -> list[str]:
    if "<" in text:
        raise InputError("a < begins no tag; write it as &lt;")
    return split_words(text)


def _parse_span(value: str) -> tuple[int, int]:
    span = re.fullmatch(r"(\d{1,9})(?:[-,](\d{1,9}))?", value.strip())
    if not span:
        raise InputError(f'expected a span such as "2-3", found "{value}"')
    return int(span[1]), int(span[2] or span[1]) + 1


def _parse_choices(values: dict[str, str], start: int, end: int) -> list[OfferedTranslation]:
    texts = (values.get("translation") or values.get("english", "")).split("||")
    try:
        probabilities = [float(value) for value in values.get("prob", "").split("||") if value]
    except ValueError:
        probabilities = [math.nan]
    if not all(0 <= probability < 1e30 for probability in probabilities):
        raise InputError(f'prob="{values["prob"]}" is not a probability')
    probabilities += [1.0] * len(texts)
    return [
        OfferedTranslation(start, end, " ".join(words), probability)
        for words, probability in zip(map(split_words, texts), probabilities, strict=False)
        if words
    ]


def _check_ranges(
    choices: list[OfferedTranslation], zones: list[tuple[int, int]], length: int, may_overlap: bool
) -> None:
    forced = sorted({(choice.start, choice.end) for choice in choices})
    if not all(start < end <= length for start, end in forced + zones):
        raise InputError("a zone or a forced translation covers no words")
    if not may_overlap and any(forced[i][1] > forced[i + 1][0] for i in range(len(forced) - 1)):
        raise InputError("forced translations overlap")
