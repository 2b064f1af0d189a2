"""The paragraphs in a block of reStructuredText, such as MyST's `eval-rst` holds."""

import re
from collections.abc import Callable, Iterator

from mtrain_markup.formats.markdown.constructs import OwnText

_LINE = re.compile(r"^[ \t]*(\S(?:.*\S)?)", re.MULTILINE)
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?)::(?: +|$)")
_OPTION = re.compile(r":[\w-]+:(?: |$)")
# What stands before the words of a list's item, a field, a footnote or a line of verse.
_MARKER = re.compile(r"(?:(?:[-*+|]|\(?(?:\d+|[a-z#])[.)]|:[\w -]+:|\.\. \[[^\]]+\]) +)*")
# A comment, a target, a session of Python, a table or a heading's underline.
_NO_PROSE = re.compile(r"\.\.(?: (?!\[)|$)|__ |>|([=+~^#-])[=+~^# -]{2,}$")


def rst_paragraphs(
    text: str, start: int, end: int, has_title: Callable[[str], bool], has_prose: Callable[[str], bool]
) -> Iterator[OwnText]:
    """The two functions say by a directive's name whether its argument and its body are prose."""
    code_beyond: int | None = None  # Lines that are indented further than this are no prose.
    for lines in _blocks(text, start, end):
        paragraphs, column, has_options = list[OwnText](), -1, False
        for line in lines:
            words, indent = line[1], line.start(1) - line.start()
            if code_beyond is not None and indent > code_beyond:
                continue
            code_beyond = None
            if directive := _DIRECTIVE.match(words):
                code_beyond, column, has_options = None if has_prose(directive[1]) else indent, -1, True
                if has_title(directive[1]):
                    paragraphs.append(OwnText(line.start(1) + directive.end(), line.end(), "p", "rst"))
                    column = indent + len(".. ")
            elif no_prose := _NO_PROSE.match(words):
                if no_prose[1] or words[0] == ">":  # A translation would be out of line with these.
                    paragraphs = []
                    break
                code_beyond, column = indent, -1
            elif has_options and (column < 0 or _OPTION.match(words)):
                column = -1
            elif indent == column:
                paragraphs[-1] = paragraphs[-1]._replace(end=line.end())
            else:
                marker = _MARKER.match(words)
                assert marker
                paragraphs.append(OwnText(line.start(1) + marker.end(), line.end(), "p", "rst"))
                column = indent + marker.end()
        if paragraphs and text.endswith("::", paragraphs[-1].start, paragraphs[-1].end):
            code_beyond = column
        for each in paragraphs:  # Those of a directive may start in its next line.
            yield each._replace(start=each.end - len(text[each.start : each.end].lstrip()))


def _blocks(text: str, start: int, end: int) -> Iterator[list[re.Match[str]]]:
    """The lines between two blank ones."""
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text, start, end):
        if lines and text.count("\n", lines[-1].end(), line.start()) > 1:
            yield lines
            lines = []
        lines.append(line)
    if lines:
        yield lines
