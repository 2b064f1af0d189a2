"""Putting back a box's closing line, such as `:::`, where the translation has all of the source's other blocks."""

import re
from dataclasses import replace
from typing import NamedTuple

from mtrain_markup.formats.markdown.blocks import MarkdownPage, parse_page
from mtrain_markup.formats.text_file import Edit

_CLOSING = re.compile(r":::|/{3,}")
_CLOSING_LINE = re.compile(r"(?:[ \t]*(?::{3,}|/{3,}))\s*?(?:\n(?=[ \t]*\S)|\Z)")
_STRAY_FENCE = re.compile(r"[:：]{3}|///")


class _Part(NamedTuple):
    """A text, a keyword or a block of code, by the start of its line."""

    start: int
    name: str


def closing_edits(source: MarkdownPage, target: MarkdownPage) -> list[Edit]:
    """Each line goes before the block that follows it in the source. No edits, unless the pages are then alike."""
    ours, theirs, text = _parts(source), _parts(target), target.file.text
    if any(_STRAY_FENCE.search(slot.content) for slot in target.slots):  # The line was joined to a text, not lost.
        return []
    lines, position = dict[int, str](), 0
    for index, part in enumerate(ours):
        if position < len(theirs) and theirs[position].name == part.name:
            position += 1
            continue
        following = ours[index + 1].start if index + 1 < len(ours) else len(source.file.text)
        line = _CLOSING_LINE.match(source.file.text, part.start) if _CLOSING.fullmatch(part.name) else None
        if not line or line.end() != following:  # A rule or a tag would be on the wrong side of it.
            return []
        at = theirs[position].start if position < len(theirs) else len(text)
        start = target.file.newline if at == len(text) and not text.endswith("\n") else ""
        lines[at] = lines.get(at, start) + re.sub(r"\r?\n", target.file.newline, line[0])
    edits = [Edit(at, at, line) for at, line in lines.items()]
    restored = parse_page(replace(target.file, text=target.file.edited(edits)), target.dialect)
    return edits if [part.name for part in _parts(restored)] == [part.name for part in ours] else []


def _parts(page: MarkdownPage) -> list[_Part]:
    found = [
        *((keyword.offset, keyword.name) for keyword in page.keywords),
        *((slot.start, slot.kind) for slot in page.slots),
        *((start, "code") for start, _ in page.code),
    ]
    return [_Part(page.file.line_starts[page.file.line_at(at) - 1], name) for at, name in sorted(found)]
