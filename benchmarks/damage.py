"""Ways in which engines and people damage one tag or placeholder, or move a pair to the wrong words."""

import random
import re
from collections.abc import Callable
from itertools import combinations

TAG = re.compile(r"</?[A-Za-z][^<>]*>")
INNERMOST = re.compile(r"(<([\w:-]+)[^<>]*(?<!/)>)([^<>]+)(</\2>)")
PLACEHOLDER = re.compile(r"%(?:\d\$|\(\w+\))?l{0,2}[sdu]|(?<![{$])\{\w+\}")

Damage = Callable[[str, random.Random], str]


def _one(pattern: re.Pattern[str], change: Callable[[str, random.Random], str]) -> Damage:
    def damage(text: str, chance: random.Random) -> str:
        matches = list(pattern.finditer(text))
        if not matches:
            return text
        match = chance.choice(matches)
        return text[: match.start()] + change(match.group(), chance) + text[match.end() :]

    return damage


def _mangled(tag: str, chance: random.Random) -> str:
    spellings = ["< " + tag[1:], tag[1:], tag[:-1], f"＜{tag[1:-1]}＞", tag.replace("/", " / "), tag.replace('"', "“")]
    return chance.choice([each for each in spellings if each != tag and not (" / " in each and "=" in each)])


def _swapped_halves(text: str, chance: random.Random) -> str:
    """Of a pair that has no namesake, or else the halves would pair up anew."""
    pairs = [match for match in INNERMOST.finditer(text) if text.count(match.group(4)) == 1]
    if not pairs:
        return text
    match = chance.choice(pairs)
    return text[: match.start()] + match.group(4) + match.group(3) + match.group(1) + text[match.end() :]


def _swapped_arguments(text: str, chance: random.Random) -> str:
    if "%s" not in text or "%d" not in text:
        return text
    first, second = sorted((text.index("%s"), text.index("%d")))
    return (
        text[:first]
        + text[second : second + 2]
        + text[first + 2 : second]
        + text[first : first + 2]
        + text[second + 2 :]
    )


def _swapped_pairs(text: str, chance: random.Random) -> str:
    """Two pairs that differ trade their words."""
    options = [
        (first, second)
        for first, second in combinations(INNERMOST.finditer(text), 2)
        if first.group(1) != second.group(1) and first.group(3) != second.group(3)
    ]
    if not options:
        return text
    first, second = chance.choice(options)
    return (
        text[: first.start()]
        + (second.group(1) + first.group(3) + second.group(4))
        + text[first.end() : second.start()]
        + (first.group(1) + second.group(3) + first.group(4))
        + text[second.end() :]
    )


def _moved_pair(text: str, chance: random.Random) -> str:
    """A pair goes around up to three other words, without crossing another tag."""
    pairs = list(INNERMOST.finditer(text))
    if not pairs:
        return text
    pair = chance.choice(pairs)
    hidden = text
    for pattern in (INNERMOST, TAG):
        hidden = pattern.sub(lambda each: "|" * len(each.group()), hidden)
    more = min(2, len(pair.group(3).split()) - 1)
    words = list(re.finditer(rf"(?<![\w&#])\w+(?: \w+){{0,{max(0, more)}}}", hidden))
    if not words:
        return text
    chosen = chance.choice(words)
    edits = [(*pair.span(), pair.group(3)), (*chosen.span(), pair.group(1) + chosen.group() + pair.group(4))]
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


MOVES: dict[str, Damage] = {"two pairs swapped": _swapped_pairs, "a pair moved": _moved_pair}
TAG_DAMAGE: dict[str, Damage] = {
    "dropped": _one(TAG, lambda tag, _: ""),
    "doubled": _one(TAG, lambda tag, _: tag + tag),
    "renamed": _one(TAG, lambda tag, _: re.sub(r"[\w:-]+", "font", tag, count=1)),
    "renumbered": _one(re.compile(r'<[^<>]* id="\d+"[^<>]*>'), lambda tag, _: tag.replace('id="', 'id="9')),
    "escaped": _one(TAG, lambda tag, _: f"&lt;{tag[1:-1]}&gt;"),
    "mangled": _one(TAG, _mangled),
    "swapped halves": _swapped_halves,
    "all removed": lambda text, _: TAG.sub("", text),
}
PLACEHOLDER_DAMAGE: dict[str, Damage] = {
    "placeholder dropped": _one(PLACEHOLDER, lambda each, _: ""),
    "placeholder added": lambda text, _: text + " %d" if re.search("%[sd]", text) else text,
    "placeholder retyped": _one(re.compile(r"%(?:\d\$|\(\w+\))?s"), lambda each, _: each[:-1] + "d"),
    "placeholder translated": _one(re.compile(r"%\(\w+\)|\{\w+\}"), lambda each, _: f"{each[:-1]}e{each[-1]}"),
    "placeholder mangled": _one(PLACEHOLDER, lambda each, _: f"{each[0]} {each[1:]}"),
    "arguments swapped": _swapped_arguments,
}
