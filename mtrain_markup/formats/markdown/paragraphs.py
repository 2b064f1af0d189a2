"""From the lines of a paragraph to one text, and back."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from markdown_it.common.utils import normalizeReference

from mtrain_markup.formats.markdown.dialect_markup import masked
from mtrain_markup.formats.markdown.inline import MarkdownNotation
from mtrain_markup.formats.markdown.scanner import Range
from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.formats.monolingual.wrapping import rewrapped

_WHOLE_ELEMENT = re.compile(
    r"<(?P<name>[A-Z][\w.]*|summary|p|li|t[dhr]|d[dt]|h\d|div|figcaption)[\s>].*</(?P=name)>"
    r"|\{\{[<%] *(?P<shortcode>[\w/-]+) .*/(?P=shortcode) *[>%]\}\}"
)
_CELL = re.compile(r"(?=\S)(?:`[^`]{1,500}`|\{\{[^{}]{1,200}\}\}|\[\[[^\[\]]{1,300}\]\]|\\.|[^|])+")
LETTERED_ITEM = re.compile(r"\(?(?P<letter>[^\W\d_]|[ivx]{2,4}|[IVX]{2,4}|\#)[.)][ \t]+(?=\S)")
_TWO_BRACKETS = re.compile(r"(?<!\\)\[(?!\^)(?P<words>[^\[\]]{1,999})\](?P<gap> ?)\[(?P<label>[^\[\]]{0,999})\]")
_SHORT_LINK_END = re.compile(r"\](?:\[\])?(?=\{|\Z)")


def runs_of(text: str, lines: Sequence[Range], *, has_terms: bool) -> Iterator[Sequence[Range]]:
    """The lines of each text in a paragraph. A term is one, and so is an element that has its line to itself."""

    def is_apart(first: Range, second: Range) -> bool:
        runs_on = text[second[0] : second[0] + 1].islower()
        if has_terms or _WHOLE_ELEMENT.fullmatch(text, *first):
            return not runs_on or (has_terms and " " not in text[slice(*first)])
        return text[first[1] - 1] in ".:!?>}" and bool(_WHOLE_ELEMENT.fullmatch(text, *second))

    cuts = [index for index, (first, second) in enumerate(pairwise(lines), 1) if is_apart(first, second)]
    return (lines[start:end] for start, end in pairwise([0, *cuts, len(lines)]))


def cells_of(text: str, lines: Sequence[Range]) -> list[Range] | None:
    """The cells of lines that all start with a bar, as in kramdown's table without a header and in Pandoc's verse."""
    if len(lines) < 2 or any(text[start] != "|" for start, _ in lines):
        return None
    cells = (cell for line in lines for cell in _CELL.finditer(text, *line))
    return [(cell.start(), cell.start() + len(cell[0].rstrip())) for cell in cells if any(map(str.isalpha, cell[0]))]


def is_lettered_list(text: str, lines: Sequence[Range]) -> bool:
    """Whether lines start with a. and b., or with (i) and (ii). One such line alone may start with an initial."""
    letters = [match["letter"].lower() for line in lines if (match := LETTERED_ITEM.match(text, *line))]
    return any(
        len(first + second) > 2 or first == second == "#" or ord(second) == ord(first) + 1
        for first, second in pairwise(letters)
    )


def parted_at_keys(text: str, lines: Sequence[Range], key: re.Pattern[str] | None) -> Iterator[Sequence[Range]]:
    """What follows each key, and the runs of other lines. A field ends with its line, and a list's item runs on."""
    run: list[Range] = []
    for start, end in lines:
        if key and (match := key.match(text, start, end)):
            yield from filter(None, [run])
            run = [(match.end(), end)]
            if key is not LETTERED_ITEM:
                yield run
                run = []
        else:
            run.append((start, end))
    yield from filter(None, [run])


def wrapped_slot(text: str, lines: Sequence[Range], notation: MarkdownNotation, kind: str) -> Slot:
    """Lines that only wrap the text are joined by a space."""
    pieces, wraps, hard_break = [text[slice(*lines[0])]], {}, ""
    length = len(pieces[0])
    for (_, before), (start, end) in pairwise(lines):
        gap, joint = text[before:start], " "
        has_backslash = (len(pieces[-1]) - len(pieces[-1].rstrip("\\"))) % 2
        if gap.startswith("  ") or has_backslash or notation.dialect.shows_line_ends:
            hard_break = gap.lstrip(" \t")
            joint = gap.removesuffix(hard_break) + "\n"
        else:
            wraps[length] = gap
        pieces += (joint, text[start:end])
        length += len(joint) + end - start
    content = "".join(pieces)
    full, short = _with_labels(content, notation)
    return Slot(lines[0][0], lines[-1][1], full, notation, partial(_spelled, content, wraps, hard_break, short), kind)


def slot_of(content: str, start: int, end: int, notation: MarkdownNotation, kind: str) -> Slot:
    """The slot of a text that is written on one line."""
    full, short = _with_labels(content, notation)
    return Slot(start, end, full, notation, partial(_spelled, content, {}, " ", short), kind)


def _with_labels(content: str, notation: MarkdownNotation) -> tuple[str, dict[str, str]]:
    """A [link] is its own label, so it becomes [link][link] before its words change. Also gives the way back."""
    starts, labels, short = [], [], dict[str, str]()
    if notation.dialect.has_loose_links and notation.references and ("][" in content or "] [" in content):
        content = _with_strict_links(content, notation, short)
    may_have_one = "][]" in content or (notation.references and "[" in content)
    for kind, start, end in notation.markup_in(content) if may_have_one else ():
        if kind in ("link_open", "image_open"):
            starts.append(end)
        elif kind in ("link_close", "image_close") and starts:
            label = content[starts.pop() : start]
            if (closing := _SHORT_LINK_END.match(content, start, end)) and not label.startswith("^"):
                is_heading = notation.dialect.has_autorefs and normalizeReference(label) not in notation.references
                name = notation.dialect.slug(label) if is_heading else label
                labels.append((start, closing.end(), name))
                short[f"[{label}][{name}]"] = f"[{label}{closing[0]}"
    for start, end, label in reversed(labels):
        content = f"{content[:start]}][{label}]{content[end:]}"
    return content, short


def _with_strict_links(content: str, notation: MarkdownNotation, short: dict[str, str]) -> str:
    """Spells Python-Markdown's links so that CommonMark reads them alike, and adds the way back to `short`."""
    code = [piece for piece in notation.markup_in(content) if piece.type in ("code_inline", "html_inline")]
    for match in reversed(list(_TWO_BRACKETS.finditer(masked(content, code)))):
        words, label = (content[slice(*match.span(group))] for group in ("words", "label"))
        if match["gap"] and normalizeReference(label or words) in notation.references:
            strict = f"[{words}][{label or words}]"
        elif not match["gap"] and label.startswith("^") and normalizeReference(words) in notation.references:
            strict = f"[{words}][{words}][{label}]"
        else:
            continue
        short[strict] = content[slice(*match.span())]
        content = content[: match.start()] + strict + content[match.end() :]
    return content


def _spelled(content: str, wraps: dict[int, str], hard_break: str, short: dict[str, str], text: str) -> str:
    for full, written in short.items():
        text = re.sub(rf"{re.escape(full)}(?![\[(:])", lambda _, written=written: written, text)  # type: ignore[misc]
    return re.sub("\0", lambda _: hard_break, rewrapped(content.replace("\n", "\0"), wraps, text.replace("\n", "\0")))
