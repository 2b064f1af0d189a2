"""Text as a reader sees it, character by character, with each one's place in the text as written."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

import regex

from mtrain_markup.markup import entities
from mtrain_markup.text.tokens import Token

_SPACE = r"\s\x00-\x1f\x7f\u200b\ufeff"
CHUNK = re.compile(f"[^{_SPACE}]+")
# Accents, joined emoji and soft hyphens belong to the character before them.
# A flag is spelled out, since \X would count all the flags before it.
_CLUSTER = regex.compile(
    r"\p{Regional_Indicator}{2}[\p{GCB=Extend}\p{GCB=SpacingMark}\u200d]*"
    r"|(?=.[\p{M}\u200d\p{Emoji_Modifier}])\X|\u00ad|\u2060"
)
_NEEDS_READING = re.compile(r"[&\xad\u0300-\U0010ffff]|\\'")
_INVISIBLE = str.maketrans("", "", "\u00ad\u2060")
_SHORT = 100  # characters
_LONGEST_CHARACTER = 4  # code points, when it is decomposed


def read_characters(chunk: str) -> list[Token]:
    """The chunk's characters as a reader sees them: entities resolved, accents composed."""
    if not _NEEDS_READING.search(chunk):
        return [Token(character, index, index + 1) for index, character in enumerate(chunk)]
    units, position = [], 0
    while position < len(chunk):
        if entities.ESCAPED_APOSTROPHE.match(chunk, position):
            units.append(Token("'", position, position + 2))
            position += 2
            continue
        match = entities.REFERENCE.match(chunk, position)
        resolved = entities.resolve(match.group()) if match else None
        end = match.end() if match and resolved else position + 1
        units += [Token(character, position, end) for character in (resolved or chunk[position])[:1]]
        position = end
    continuing: set[int] = set()
    for cluster in _CLUSTER.finditer("".join(unit.form for unit in units)):
        continuing.update(range(cluster.start() + (len(cluster.group()) > 1), cluster.end()))
    if not continuing:
        return units
    clusters: list[list[Token]] = []
    for index, unit in enumerate(units):
        if index in continuing and clusters and CHUNK.match(clusters[-1][0].form):
            clusters[-1].append(unit)
        else:
            clusters.append([unit])
    return [join_characters(cluster) if len(cluster) > 1 else cluster[0] for cluster in clusters]


def join_characters(characters: Sequence[Token]) -> Token:
    form = "".join(character.form for character in characters)
    form = composed(form.translate(_INVISIBLE)) or form
    return Token(form, characters[0].start, characters[-1].end)


def composed(text: str) -> str:
    """The text in NFC. Python puts accents in order by insertion, which is quadratic unless they come sorted."""
    if len(text) > _SHORT and not unicodedata.is_normalized("NFC", text):
        decomposed = "".join(unicodedata.normalize("NFD", character) for character in text)
        runs = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
        text = "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)
    return unicodedata.normalize("NFC", text)


def character_before(text: str, offset: int) -> str:
    """The character that ends at the offset, with its accents composed."""
    return composed(text[max(0, offset - _LONGEST_CHARACTER) : offset])[-1:]


def is_inside_reference(text: str, offset: int) -> bool:
    start = text.rfind("&", max(0, offset - 66), offset)
    match = entities.REFERENCE.match(text, start) if start >= 0 else None
    return match is not None and match.end() > offset


def as_read(text: str) -> tuple[str, Sequence[int]]:
    """The text with its entities resolved, and where each of its characters, and its end, stands as written."""
    if "&" not in text and text.isprintable() and unicodedata.is_normalized("NFC", text):
        return text, range(len(text) + 1)
    letters = [(letter, start) for form, start, _ in read_characters(text) for letter in form]
    read = "".join(
        letter if CHUNK.match(letter) and not "\ud800" <= letter <= "\udfff" else " " for letter, _ in letters
    )
    return read, [*(start for _, start in letters), len(text)]
