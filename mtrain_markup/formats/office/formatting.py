"""The visible formatting of a run, and the tag that says how it departs from the formatting around it."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

from mtrain_markup.formats.office.elements import Element, is_on, name_of, split_name

Property = tuple[str, str]  # a name, and its value in a spelling that equal values share
Formatting = frozenset[Property]

ON, OFF = "on", "off"
UNSET = "inherit"  # in a departure, the value of a property that the run lacks
LINK = "hlinkClick"  # In DrawingML a link is a property of its runs.

_ELEMENTS = {
    ("b", ON): "b",
    ("i", ON): "i",
    ("u", "single"): "u",
    ("u", "sng"): "u",
    ("strike", ON): "s",
    ("strike", "sngStrike"): "s",
    ("vertAlign", "superscript"): "sup",
    ("vertAlign", "subscript"): "sub",
    ("baseline", "30000"): "sup",
    ("baseline", "-25000"): "sub",
}
_SEEN_ON_A_SPACE = frozenset(
    {"u", "strike", "dstrike", "highlight", "shd", "bdr", "vanish", "rStyle", "rPrChange", LINK}
)
_OTHER_SCRIPT = re.compile("[\u0590-\u1dff\u2e80-\U0001ffff]")
_LONGEST_VALUE = 40
_LEAST_SHARE = 0.25  # of a paragraph's characters, with which the plainer of two formattings is the usual one


def value_of(element: Element, ignored: Sequence[str] = ()) -> str:
    """A property's value, such as `FF0000` for a colour. A long one is a hash."""
    found = sorted((name, value) for key, value in element.items() if (name := split_name(key)[1]) not in ignored)
    pieces = [value if name in ("val", "typeface") else f"{name}={value}" for name, value in found]
    pieces += (f"{name_of(child)}({value_of(child)})" for child in element)
    value = " ".join(pieces)
    return value if len(value) <= _LONGEST_VALUE else hashlib.sha256(value.encode()).hexdigest()[:8]


def is_western(paragraph: Element) -> bool:
    """Whether a paragraph has no letters that the fonts for East Asian or complex scripts would show."""
    return not _OTHER_SCRIPT.search("".join(paragraph.itertext()))


def switch(value: str | None) -> str:
    return ON if is_on(value) else OFF


def departure(own: Formatting, around: Formatting) -> Formatting:
    unset = {name for name, _ in around} - {name for name, _ in own}
    return (own - around) | {(name, UNSET) for name in unset}


def applied(change: Formatting, around: Formatting) -> Formatting:
    names = {name for name, _ in change}
    return frozenset(
        [*(each for each in around if each[0] not in names), *(each for each in change if each[1] != UNSET)]
    )


def look_alike_on_a_space(one: Formatting, other: Formatting) -> bool:
    return not any(name in _SEEN_ON_A_SPACE for name, _ in one ^ other)


def tags_for(change: Formatting) -> tuple[str, str]:
    """The two tags of a departure, such as `<b style="color:FF0000">` and `</b>`."""
    properties = sorted(change)
    link = next((each for each in properties if each[0] == LINK and each[1] != UNSET), None)
    main = link or next((each for each in properties if each in _ELEMENTS), None)
    element = "a" if link else _ELEMENTS[main] if main else "span"
    address = f' href="{escape(link[1])}"' if link else ""
    style = "; ".join(name if value == ON else f"{name}:{value}" for name, value in properties if (name, value) != main)
    return f"<{element}{address}" + (f' style="{escape(style)}">' if style else ">"), f"</{element}>"


def usual_among(stretches: Iterable[tuple[Formatting, str]]) -> Formatting:
    """The formatting of most characters. A plainer one wins if it has a fair share, or leaves no more pairs."""
    worded = [(formatting, len(text.strip())) for formatting, text in stretches]
    worded = [each for each in worded if each[1]] or worded
    weights: Counter[Formatting] = Counter()
    for formatting, length in worded:
        weights[formatting] += length
    if len(weights) < 2:
        return next(iter(weights), frozenset())
    counts = Counter(formatting for formatting, _ in groupby(formatting for formatting, _ in worded))
    usual = max(weights, key=weights.__getitem__)
    for other, weight in weights.most_common():
        if _is_plainer(other, usual) and (weight >= _LEAST_SHARE * weights.total() or counts[other] >= counts[usual]):
            usual = other
    return usual


def _is_plainer(one: Formatting, other: Formatting) -> bool:
    own, theirs = (frozenset(each for each in side if each[1] != OFF) for side in (one, other))
    return own < theirs
