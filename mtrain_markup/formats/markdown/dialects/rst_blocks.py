"""The paragraphs in a block of reStructuredText, such as MyST's `eval-rst` holds."""

import re
from collections.abc import Callable, Iterator

from mtrain_markup.formats.markdown.constructs import OwnText
from mtrain_markup.formats.markdown.scanner import Range

_LINE = re.compile(r"^[ \t]*(\S(?:.*\S)?)", re.MULTILINE)
# What stands before the content of a list's item, a field, a footnote or a line of verse.
_MARKERS = re.compile(r"(?:(?:[-*+|]|\(?(?:\d+|[a-z#])[.)]|:[\w -]+:|\.\. \[[^\]]+\])(?: +|$))*")
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?)::(?: +|$)")
_COMMENT_OR_TARGET = re.compile(r"(?:\.\.|__)(?: |$)")
# A session of Python, or the border of a table or a heading, with which a translation would be out of line.
_LAID_OUT = re.compile(r">|[=+~^#-]{2}[=+~^# -]+$")


def rst_paragraphs(
    text: str, start: int, end: int, has_title: Callable[[str], bool], has_prose: Callable[[str], bool]
) -> Iterator[OwnText]:
    """The two functions say by a directive's name whether its argument and its body are prose."""
    code_beyond: int | None = None  # Lines that are indented further than this are no prose.
    for lines in _blocks(text, start, end):
        paragraphs: list[Range] = []
        column: int | None = None  # where the last paragraph goes on
        is_in_directive = False
        for line in lines:
            indent = line.start(1) - line.start()
            if code_beyond is not None and indent > code_beyond:
                continue
            code_beyond, markers = None, _MARKERS.match(text, *line.span(1))
            first = markers.end() if markers else line.start(1)
            words, own_column = text[first : line.end()], first - line.start()
            if _LAID_OUT.match(line[1]):
                paragraphs = []
                break
            if directive := _DIRECTIVE.match(words):
                code_beyond, column, is_in_directive = None if has_prose(directive[1]) else own_column, None, True
                if has_title(directive[1]):
                    paragraphs.append((first + directive.end(), line.end()))
                    column = own_column + len(".. ")
            elif _COMMENT_OR_TARGET.match(words):
                code_beyond, column = own_column, None
            elif is_in_directive and (column is None or (line[1].startswith(":") and own_column > indent)):
                column = None  # This is an option, or more of the argument.
            elif indent == column == own_column:
                paragraphs[-1] = paragraphs[-1][0], line.end()
            else:
                paragraphs.append((first, line.end()))
                column = own_column
        if paragraphs and text.endswith("::", *paragraphs[-1]):
            code_beyond = column
        for first, last in paragraphs:  # The words of a directive may start in its next line.
            yield OwnText(last - len(text[first:last].lstrip()), last, "p", "rst")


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
