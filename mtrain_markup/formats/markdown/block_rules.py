"""What our rules for markdown-it's blocks share."""

import re
from collections.abc import Callable

from markdown_it.rules_block import StateBlock

BlockRule = Callable[[StateBlock, int, int, bool], bool]


def start_of(state: StateBlock, line: int) -> int:
    """The offset of the line's first character after its indentation and its containers' markers."""
    return state.bMarks[line] + state.tShift[line]


def on_masked_text(rule: BlockRule, pattern: re.Pattern[str], mask: Callable[[re.Match[str]], str]) -> BlockRule:
    """The rule sees each match as its mask, which must be as long."""

    def masking(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        if pattern.pattern not in state.env:
            state.env[pattern.pattern] = pattern.sub(mask, state.env["scanner"].text)
        text, state.src = state.src, state.env[pattern.pattern]
        try:
            return rule(state, line, end_line, silent)
        finally:
            state.src = text

    return masking
