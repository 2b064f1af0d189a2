"""Where Python-Markdown, which MkDocs uses, divides a page otherwise than CommonMark does."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore

from mtrain_markup.formats.markdown.block_rules import on_masked_text, start_of
from mtrain_markup.formats.markdown.dialects.common import ATTRIBUTES

BAR_IN_CODE = "\0"  # stands for a bar in a cell's token, in which any other bar was written as \|

_LEVEL = 4
_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_LIST_MARKER = re.compile(r"(?:[-*+]|\d{1,9}\.) +")
_MARKER_AT_END = re.compile(rf"{_LIST_MARKER.pattern}\Z")
_SMALL_NUMBER = re.compile(r"\d{1,2}\. ")
_ATTRIBUTE_LINE = re.compile(ATTRIBUTES, re.VERBOSE)
_ESCAPE_OR_CODE = re.compile(r"\\.|(?<!`)(`{1,3})(?!`)(?:(?!\1).){1,500}\1(?!`)")
_BLOCK_TAG = re.compile(
    r"<(?P<slash>/?)(?P<name>address|article|aside|blockquote|center|details|div|dl|figure|footer|form|h[1-6]|header"
    r"|iframe|main|nav|[ou]l|p|section|summary|table|video|(?P<void>br|hr|img|input|link|meta))(?=[\s/>])[^<>]*>[ \t]*"
)
_VERBATIM = re.compile(r"<(?:[!?]|pre|script|style|textarea)", re.IGNORECASE)
_SWITCH_OR_FENCE = re.compile(r"<\w[^<>]*\smarkdown[=\s>]|^ *(?:```|~~~)", re.MULTILINE)


class _PythonMarkdownState(StateBlock):
    """Less is code than in CommonMark: a level is always four spaces, and a fence may stand at any depth."""

    def __init__(self, core: StateCore) -> None:
        super().__init__(core.src, core.md, core.env, core.tokens)
        self._beside_fences = set(self._deep_fences())
        for line in range(1, self.lineMax):  # Attributes belong to the block above, however they are indented.
            if _ATTRIBUTE_LINE.fullmatch(self._written(line)) and not self.isEmpty(line - 1):
                marker = _LIST_MARKER.match(self._written(line - 1))
                self.sCount[line] = max(self.sCount[line], self.sCount[line - 1] + (marker.end() if marker else 0))

    def is_code_block(self, line: int) -> bool:
        levels = (self.blkIndent + 2) // _LEVEL
        is_indented = self.sCount[line] >= max(levels * _LEVEL, self.blkIndent) + _LEVEL
        return is_indented and line not in self._beside_fences

    def _written(self, line: int) -> str:
        return self.src[start_of(self, line) : self.eMarks[line]].rstrip()

    def _deep_fences(self) -> Iterator[int]:
        """The fences that follow a line of text without a blank one, and the lines that follow them in that way."""
        opening, fence, text_depth = 0, "", None
        for line in range(self.lineMax):
            written, depth = self._written(line), self.sCount[line]
            if fence and written == fence and depth == self.sCount[opening]:
                fence = ""
                if text_depth is not None and text_depth < depth:
                    yield from (opening, line, line + 1)
            elif fence and (not written or depth >= self.sCount[opening]):
                continue
            elif match := _FENCE.match(written):
                opening, fence = line, match[0]
            else:
                fence, text_depth = "", None if not written else depth if text_depth is None else text_depth


def python_markdown_plugin(parser: MarkdownIt) -> None:
    parser.core.ruler.at("block", _blocks)
    parser.block.ruler.at("list", _list, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.block.ruler.before("table", "item", _item)
    elements_and_tables_plugin(parser)


def elements_and_tables_plugin(parser: MarkdownIt) -> None:
    """A block of HTML ends with its element, and a bar in code parts no cells. That holds for kramdown too."""
    table = on_masked_text(rules_block.table, _ESCAPE_OR_CODE, _without_bars)
    parser.block.ruler.at("table", table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})


def _blocks(core: StateCore) -> None:
    state = _PythonMarkdownState(core)
    core.md.block.tokenize(state, 0, state.lineMax)


def _list(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A marker starts an item whatever its number and its depth. The list may go on past code that is not indented."""
    start = start_of(state, line)
    if silent and (state.listIndent >= 0 or _SMALL_NUMBER.match(state.src, start)):
        return bool(_LIST_MARKER.match(state.src, start)) and not state.is_code_block(line)
    return rules_block.list_block(state, line, end_line, silent)


def _item(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """What is indented to the next level belongs to an item, even if the item's first words stand further right."""
    is_first = state.tokens and state.tokens[-1].type == "list_item_open"
    if is_first and (marker := _MARKER_AT_END.search(state.src, state.bMarks[line], start_of(state, line))):
        level = (state.sCount[line] - len(marker[0])) // _LEVEL
        state.blkIndent = min(state.blkIndent, (level + 1) * _LEVEL)
    return False


def _without_bars(match: re.Match[str]) -> str:
    return match[0].replace("|", BAR_IN_CODE) if match[1] else match[0]


def _html_block(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    is_found = rules_block.html_block(state, line, end_line, silent)
    if is_found and not silent and not _VERBATIM.match(state.src, start_of(state, line)):
        token, state.line = state.tokens[-1], _end_of_html(state, line, end_line)
        token.map, token.content = [line, state.line], state.getLines(line, state.line, state.blkIndent, True)
    return is_found


def _end_of_html(state: StateBlock, first: int, end_line: int) -> int:
    """The line after the block. CommonMark's is `state.line`, which is blank."""
    if "elements" not in state.env:
        state.env["elements"] = _ends_of_elements(state.src)
    closed = first  # The elements that have been seen end before this line.
    for line in range(first, state.line):
        start = start_of(state, line)
        if line > first and (_FENCE.match(state.src, start) or (line == closed and state.src[start] != "<")):
            return line
        if line == closed and (end := state.env["elements"].get(start)):
            last = bisect_left(state.eMarks, end, line)
            closed = last + 1 if last < end_line and end >= state.eMarks[last] else closed
    switch = state.env["scanner"].search(_SWITCH_OR_FENCE, start_of(state, first))
    is_raw = closed > state.line and not state.level and not (switch and switch.start() < state.eMarks[closed - 1])
    return closed if is_raw else state.line


def _ends_of_elements(text: str) -> dict[int, int]:
    """For the start of each tag of a block or of an empty element, where its element ends."""
    ends, opened = dict[int, int](), defaultdict[str, list[int]](list)
    for tag in _BLOCK_TAG.finditer(text):
        if tag["void"]:
            ends[tag.start()] = tag.end()
        elif not tag["slash"]:
            opened[tag["name"]].append(tag.start())
        else:
            ends[tag.start()] = tag.end()
            if opened[tag["name"]]:
                ends[opened[tag["name"]].pop()] = tag.end()
    return ends
