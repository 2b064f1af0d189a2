"""Escaping the prose of a translation, while its tags and what it has copied from the source stay as they are."""

import re
from collections.abc import Callable

from mtrain_markup.markup.assembling import edited
from mtrain_markup.markup.segment import LITERAL, Segment, Span
from mtrain_markup.markup.syntaxes.base import GAP
from mtrain_markup.markup.target import Target


def literal(text: str) -> Target:
    """A text that is escaped already, which later steps leave alone."""
    return Target(Segment(text, spans=(Span(0, len(text), "copied", LITERAL),)))


def prose_of(target: Target, source: Segment) -> str:
    """The target's text, with a GAP for each character that it has copied from the source."""
    own = target.segment
    characters = list(own.text)
    ranges = [(span.start, span.end) for span in own.spans]
    # Not every engine says where it has put a copy.
    if others := set(map(source.written, source.spans)) - set(map(own.written, own.spans)):
        copies = re.compile("|".join(map(re.escape, sorted(others, key=len, reverse=True))))
        ranges += (match.span() for match in copies.finditer(own.text))
    for start, end in ranges:
        characters[start:end] = GAP * (end - start)
    return "".join(characters)


def with_prose_replaced(
    target: Target, source: Segment, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]
) -> Target:
    """Replaces the matches in the target's text that start in its prose."""
    text = target.segment.text
    if not pattern.search(text):
        return target
    prose, edits, position = prose_of(target, source), [], 0
    while match := pattern.search(text, position):
        start, end = match.span()
        if prose[start] == GAP:
            position = start + 1
            continue
        if GAP in prose[start:end]:  # in "5%%s", the prose's % does not join that of %s
            end = prose.index(GAP, start)
            match = pattern.match(text, start, end)
        if match and (new := replacement(match)) != match.group():
            edits.append((*match.span(), Target.plain(new)))
        position = end
    return edited(target, edits)
