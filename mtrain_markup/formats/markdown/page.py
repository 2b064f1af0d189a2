"""The paragraphs, headings and cells of a Markdown file, its HTML and its front matter, as slots."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from markdown_it.token import Token

from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.front_matter import end_of_front_matter, front_matter_slots
from mtrain_markup.formats.html.page import slots_in
from mtrain_markup.formats.html.tokens import tokens_of
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.markdown.extensions import LEAD_IN, SYNTAX_LINE, TITLED_LINE
from mtrain_markup.formats.markdown.inline import MarkdownNotation
from mtrain_markup.formats.markdown.tokens import PARSER, markup_in
from mtrain_markup.formats.monolingual.layout import Layout, Slot
from mtrain_markup.formats.monolingual.wrapping import rewrapped
from mtrain_markup.formats.text_file import LINE_END, TextFile

Range = tuple[int, int]

_HEADING_ID = re.compile(r"[ \t]*\{[:#.][^{}]*\}$|[ \t]*\{/\*.*\*/\}$")
_LONE_TAG = re.compile(r"\s*</?[A-Za-z][^<>]*>\s*")
_FRAGMENT = re.compile(r"""(?:\]\(|\]: *|href=["'])#([\w-]+)""")
_NO_SLUG = re.compile(r"[^\w -]")
_FORMULA_FENCE = "$$"


def read(source: Input, encoding: Encoding) -> Layout:
    file = TextFile.read(source, encoding.name, encoding.advice("cp1252"))
    start = end_of_front_matter(file.text)
    slots = [*front_matter_slots(file.text, start), *_BlockReader(file, start).slots()]
    return Layout(file, slots=slots, caveat=_lost_anchors(file.text, slots))


def _lost_anchors(text: str, slots: Sequence[Slot]) -> str:
    headings = (slot for slot in slots if re.fullmatch(r"h\d", slot.kind) and "{" not in text[slot.end : slot.end + 2])
    slugs = {_NO_SLUG.sub("", slot.content.lower()).replace(" ", "-") for slot in headings}
    lost = [name for name in _FRAGMENT.findall(text) if name in slugs]
    if not lost:
        return ""
    return f"links such as #{lost[0]} lead to headings by their words, and those change. Correct the links."


class _BlockReader:
    def __init__(self, file: TextFile, start: int) -> None:
        self._file, self._text = file, file.text
        environment: dict[str, Any] = {}
        self._tokens = PARSER.parse("\n" * (file.line_at(start) - 1) + file.text[start:], environment)
        self._references = environment.get("references", {})
        self._notations = {
            block: MarkdownNotation(self._references, block) for block in ("paragraph", "heading", "cell")
        }
        self._done = 0  # of a table's row

    def slots(self) -> Iterator[Slot]:
        kept = self._kept_ranges()
        for slot in self._all_slots():
            around = bisect_right(kept, (slot.start, len(self._text))) - 1
            if around < 0 or kept[around][1] <= slot.start:
                yield slot

    def _kept_ranges(self) -> list[Range]:
        """A <div translate="no"> in one block of HTML holds for the Markdown up to its end tag."""
        blocks = [token for token in self._tokens if token.type == "html_block"]
        if not any("translate" in token.content for token in blocks):
            return []
        html = self._only([line for token in blocks for line in self._lines(token)], 0)
        return [(each.start, each.end) for each in tokens_of(html) if each.kind == "text" and each.is_kept]

    def _all_slots(self) -> Iterator[Slot]:
        containers = []
        for opening, token in pairwise([Token("", "", 0), *self._tokens]):
            if token.type in ("list_item_open", "blockquote_open"):
                containers.append(token.tag)
            elif token.type in ("list_item_close", "blockquote_close"):
                containers.pop()
            elif token.type == "html_block":
                yield from self._html(token)
            elif token.type == "inline" and token.content:
                if opening.type == "paragraph_open":
                    yield from self._paragraph(token, " ".join(containers) or "p")
                elif opening.type == "heading_open":
                    yield from self._heading(token, opening)
                else:
                    yield from self._cell(token, opening.tag)

    def _line(self, number: int) -> Range:
        starts = self._file.line_starts
        written = self._text[starts[number] : starts[number + 1] if number + 1 < len(starts) else None]
        return starts[number], starts[number] + len(written.rstrip("\r\n"))

    def _lines(self, token: Token) -> list[Range]:
        """The token's lines, each without what its containers put before it, and without the white space around it."""
        assert token.map
        lines = []
        for number, line in enumerate(token.content.removesuffix("\n").split("\n"), token.map[0]):
            own = line.strip(" \t")
            start = self._text.rindex(own, *self._line(number))
            lines.append((start, start + len(own)))
        return lines

    def _only(self, lines: Sequence[Range], start: int) -> str:
        """The text from `start` on, with spaces for whatever stands between these lines."""
        pieces = []
        for first, last in lines:
            pieces += [re.sub(r"[^\r\n\t]", " ", self._text[start:first]), self._text[first:last]]
            start = last
        return "".join(pieces)

    def _html(self, token: Token) -> Iterator[Slot]:
        lines = self._lines(token)
        # It is this tag's standing alone that makes the block one of HTML.
        is_alone = _LONE_TAG.fullmatch(self._text, *lines[0])
        html, offset = self._only(lines, lines[0][0]), lines[0][0]
        is_quoted = html != self._text[offset : offset + len(html)]
        for slot in slots_in(html, lines[0][1] - offset if is_alone else 0):
            spell = (lambda text, spell=slot.spell: LINE_END.sub(" ", spell(text))) if is_quoted else slot.spell
            yield replace(slot, start=offset + slot.start, end=offset + slot.end, spell=spell)

    def _paragraph(self, token: Token, kind: str) -> Iterator[Slot]:
        run: list[Range] = []
        is_in_formula = False
        for start, end in self._lines(token):
            line = self._text[start:end]
            is_formula_edge = line.count(_FORMULA_FENCE) == 1 and _FORMULA_FENCE in (line[:2], line[-2:])
            titled, lead_in = TITLED_LINE.fullmatch(line), LEAD_IN.match(line)
            is_syntax = titled or is_in_formula or is_formula_edge or SYNTAX_LINE.fullmatch(line)
            is_in_formula ^= is_formula_edge
            if is_syntax or lead_in:
                yield from self._slot(run, kind, "paragraph")
                run = []
            if titled:
                first, last = titled.span(titled.lastgroup or 0)
                yield from self._slot([(start + first, start + last)], "title", "cell")
            elif not is_syntax:
                run.append((start + (lead_in.end() if lead_in else 0), end))
        yield from self._slot(run, kind, "paragraph")

    def _heading(self, token: Token, opening: Token) -> Iterator[Slot]:
        if opening.markup.startswith("#"):
            assert token.map
            first, last = self._line(token.map[0])
            start = self._text.index(token.content, self._text.index(opening.markup, first) + len(opening.markup), last)
            lines = [(start, start + len(token.content))]
        else:
            lines = self._lines(token)
        if own_id := _HEADING_ID.search(self._text, *lines[-1]):
            lines[-1] = lines[-1][0], own_id.start()
        yield from self._slot(lines, opening.tag, "heading")

    def _cell(self, token: Token, kind: str) -> Iterator[Slot]:
        assert token.map
        first, last = self._line(token.map[0])
        written = token.content.replace("|", "\\|")
        start = self._text.index(written, max(first, self._done), last)
        self._done = start + len(written)
        yield from self._slot([(start, self._done)], kind, "cell")

    def _slot(self, lines: Sequence[Range], kind: str, block: str) -> Iterator[Slot]:
        """Lines that only wrap the text are joined by a space."""
        if not lines or lines[0][0] == lines[-1][1]:
            return
        content, wraps, hard_break = self._text[slice(*lines[0])], {}, ""
        for (_, before), (start, end) in pairwise(lines):
            gap = self._text[before:start]
            has_backslash = (len(content) - len(content.rstrip("\\"))) % 2
            if gap.startswith("  ") or has_backslash:
                hard_break = gap.lstrip(" \t")
                content += gap.removesuffix(hard_break) + "\n"
            else:
                wraps[len(content)] = gap
                content += " "
            content += self._text[start:end]
        full, short = self._with_labels(content)
        spell = partial(_spelled, content, wraps, hard_break, short)
        yield Slot(lines[0][0], lines[-1][1], full, self._notations[block], spell, kind)

    def _with_labels(self, content: str) -> tuple[str, dict[str, str]]:
        """A [link] is its own label, so it becomes [link][link] before its words change. Also gives the way back."""
        starts, labels, short = [], [], {}
        for kind, start, end in markup_in(content, self._references) if self._references and "[" in content else ():
            if kind in ("link_open", "image_open"):
                starts.append(end)
            elif kind in ("link_close", "image_close"):
                label = content[starts.pop() : start]
                if content[start:end] in ("]", "][]") and not label.startswith("^"):
                    labels.append((start, end, label))
                    short[f"[{label}][{label}]"] = f"[{label}{content[start:end]}"
        for start, end, label in reversed(labels):
            content = f"{content[:start]}][{label}]{content[end:]}"
        return content, short


def _spelled(content: str, wraps: dict[int, str], hard_break: str, short: dict[str, str], text: str) -> str:
    for full, written in short.items():
        text = re.sub(rf"{re.escape(full)}(?![\[(:])", lambda _, written=written: written, text)  # type: ignore[misc]
    return re.sub("\0", lambda _: hard_break, rewrapped(content.replace("\n", "\0"), wraps, text.replace("\n", "\0")))
