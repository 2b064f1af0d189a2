"""Pairing the paragraphs of a Markdown page with those of its translation."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from corpora.built_in.texts import Row, usable_rows

_FRONT_MATTER = re.compile(r"\A\s*---.*?\n---", re.DOTALL)
_HEADING_ID = re.compile(r" *\{ ?(?:/\*|#)[^}]*\}$")
_FOREIGN = re.compile(r"\{[{%:]|\*\*|\]\[|\]\(|^///|^\|")  # What is left of another dialect, or of broken emphasis.
_LINK_OR_CODE = re.compile(r"(?<=\]\()http[^)#\s]+|`[^`]+`")
_BLOCKS = MarkdownIt().disable("inline")
_INLINE = MarkdownIt()


class Block(NamedTuple):
    """`shape` is what a translation leaves as it is: the kind of block, its depth, and its links and code."""

    shape: tuple[object, ...]
    text: str


def site_rows(english: Path, translated: Path) -> Iterator[Row]:
    """The pairs of all pages that two folders share."""
    for path in sorted(translated.rglob("*.md")):
        if (original := english / path.relative_to(translated)).exists():
            yield from usable_rows(path.relative_to(translated).as_posix(), paragraph_pairs(original, path))


def paragraph_pairs(english: Path, translated: Path) -> Iterator[tuple[str, str]]:
    """A translation may be of an older text, so a paragraph is paired only if its neighbours are alike too."""
    ours, theirs = _english_blocks(english), _blocks(translated)
    shapes = ([block.shape for block in side] for side in (ours, theirs))
    for first, other, size in SequenceMatcher(None, *shapes, autojunk=False).get_matching_blocks()[:-1]:
        # Where a run breaks off, a plain paragraph may have been added or dropped anywhere near its edge.
        starts, ends = first == other == 0, (first + size, other + size) == (len(ours), len(theirs))
        anchors = [k for k in range(size) if ours[first + k].shape[-1] or ours[first + k].shape[0] != "p"]
        anchors = [0] * starts + anchors + [size - 1] * ends
        for k in range(anchors[0], anchors[-1] + 1) if anchors else ():
            sides = ours[first + k].text, theirs[other + k].text
            if sides[0] != sides[1] and all(tagged := (_tagged_english(sides[0]), _tagged(sides[1]))):
                yield tagged


def _blocks(path: Path) -> list[Block]:
    tokens = _BLOCKS.parse(_FRONT_MATTER.sub("", path.read_text("utf-8", "replace")))
    found = []
    for index, token in enumerate(tokens):
        if token.type == "inline":
            kept = tuple(sorted(_LINK_OR_CODE.findall(token.content)))
            found.append(Block((tokens[index - 1].tag, token.level, kept), _HEADING_ID.sub("", token.content)))
        elif token.type == "fence":
            found.append(Block(("code", token.level, ()), ""))
    return found


def _tagged(markdown: str) -> str:
    """With tags that have no attributes. Nothing if it has a picture, HTML, or syntax that CommonMark lacks."""
    parts = []
    for token in _INLINE.parseInline(markdown)[0].children or ():
        if token.type in ("image", "html_inline") or (token.type == "text" and _FOREIGN.search(token.content)):
            return ""
        if token.nesting:
            parts.append(f"<{'/' * (token.nesting < 0)}{token.tag}>")
        elif token.type == "code_inline":
            parts.append(f"<code>{escape(token.content, False)}</code>")
        else:
            parts.append(escape(token.content, False) if token.type == "text" else " ")
    return " ".join("".join(parts).split())


_english_blocks, _tagged_english = cache(_blocks), cache(_tagged)
