"""Where Python-Markdown, which MkDocs uses, divides a page otherwise than CommonMark does."""

import re
from bisect import bisect_left
from collections import defaultdict

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

BAR_IN_CODE = "\0"  # stands for a bar in a cell's token, in which any other bar was written as \|

_ESCAPE_OR_CODE = re.compile(r"\\.|(?<!`)(`{1,3})(?!`)(?:(?!\1).){1,500}\1(?!`)")
_BLOCK_TAG = re.compile(
    r"<(?P<slash>/?)(?P<name>address|article|aside|blockquote|center|details|div|dl|figure|footer|form|h[1-6]|header"
    r"|iframe|main|nav|[ou]l|p|section|summary|table|video)(?=[\s>])[^<>]*>[ \t]*"
)
_SWITCH_OR_FENCE = re.compile(r"<\w[^<>]*\smarkdown[=\s>]|^ *(?:```|~~~)", re.MULTILINE)


def python_markdown_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})


def _table(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A bar in code parts no cells."""
    text = state.src
    if "masked" not in state.env:
        state.env["masked"] = _ESCAPE_OR_CODE.sub(lambda it: it[0].replace("|", BAR_IN_CODE) if it[1] else it[0], text)
    state.src = state.env["masked"]
    try:
        return rules_block.table(state, line, end_line, silent)
    finally:
        state.src = text


def _html_block(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A block of HTML ends with its element, whether that is before a blank line or after one."""
    is_found = rules_block.html_block(state, line, end_line, silent)
    if is_found and not silent and (last := _last_line(state, line, end_line)) is not None:
        token, state.line = state.tokens[-1], last + 1
        token.map, token.content = [line, state.line], state.getLines(line, state.line, state.blkIndent, True)
    return is_found


def _last_line(state: StateBlock, line: int, end_line: int) -> int | None:
    if "elements" not in state.env:
        state.env["elements"] = _ends_of_elements(state.src)
    start = state.bMarks[line] + state.tShift[line]
    if (end := state.env["elements"].get(start)) is None:
        return None
    last = bisect_left(state.eMarks, end, line)
    if last >= end_line or end < state.eMarks[last]:
        return None
    if last + 1 < state.line:  # More tags may follow, at any depth.
        return None if state.src.startswith("<", state.bMarks[last + 1] + state.tShift[last + 1]) else last
    switch = state.env["scanner"].search(_SWITCH_OR_FENCE, start)
    return None if state.level or (switch and switch.start() < end) else last


def _ends_of_elements(text: str) -> dict[int, int]:
    """For the start of each tag of a block, where its element ends."""
    ends, opened = dict[int, int](), defaultdict[str, list[int]](list)
    for tag in _BLOCK_TAG.finditer(text):
        if not tag["slash"]:
            opened[tag["name"]].append(tag.start())
        else:
            ends[tag.start()] = tag.end()
            if opened[tag["name"]]:
                ends[opened[tag["name"]].pop()] = tag.end()
    return ends
