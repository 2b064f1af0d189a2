"""markdown-it's parser of blocks, with a dialect's constructs."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from mtrain_markup.formats.markdown.block_rules import on_masked_text, start_of
from mtrain_markup.formats.markdown.constructs import ANY_DEPTH, BlockSyntax, Construct
from mtrain_markup.formats.markdown.dialects.base import Dialect
from mtrain_markup.formats.markdown.scanner import Scanner
from mtrain_markup.formats.markdown.tokens import References, commonmark
from mtrain_markup.markup.syntaxes import formulas

CONSTRUCT = "construct"  # the type of a token whose `meta` has a `construct`, its `syntax` and its `start`

_DEEPEST_NESTING = 100
_CODE_INDENT = 4
_UNDERLINE = re.compile(r"(?:-+|=+)[ \t]*")
_CODE_OR_FORMULA = re.compile(r"`[^`]*`|\$\$|\\\\?\[")
_TEMPLATE_TAG = re.compile(r"\{[{%][^{}\[\]\n]{1,500}[%}]\}")
_SPACES = re.compile(r"[ \t]*")


def parse_blocks(text: str, dialect: Dialect) -> tuple[list[Token], References]:
    """The blocks of a text whose lines end in line feeds, and its link definitions."""
    environment: dict[str, Any] = {"scanner": Scanner(text)}
    return _parser(dialect).parse(text, environment), environment.get("references", {})


@cache
def _parser(dialect: Dialect) -> MarkdownIt:
    parser = commonmark(_DEEPEST_NESTING).disable(["inline", "lheading"])
    parser.options["inline_definitions"] = True
    footnote_plugin(parser, inline=False, move_to_end=False)
    for plugin in dialect.plugins:
        plugin(parser)
    if dialect.blocks:  # A link's address may be a template's tag with spaces in it, such as {% link a.md %}.
        definition = on_masked_text(rules_block.reference, _TEMPLATE_TAG, lambda tag: "_" * len(tag[0]))
        parser.block.ruler.at("reference", definition)
    if dialect.is_mdx:
        parser.disable(["code", "html_block"])
    parser.block.ruler.before("table", CONSTRUCT, _ConstructRule(dialect.blocks), {"alt": ["paragraph", "blockquote"]})
    parser.block.ruler.at("paragraph", _paragraph)
    return parser


class _ConstructRule:
    def __init__(self, syntaxes: Sequence[BlockSyntax]) -> None:
        self._syntaxes = defaultdict[str, list[BlockSyntax]](list)
        for syntax in syntaxes:
            for character in syntax.first:
                self._syntaxes[character].append(syntax)

    def __call__(self, state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        start = start_of(state, line)
        if state.is_code_block(line) and not silent:
            return False
        for syntax in self._syntaxes.get(state.src[start : start + 1], ()):
            match = syntax.pattern.match(state.src, start) if syntax.interrupts or not silent else None
            construct = match and syntax.read(match, state.env["scanner"])
            if construct and _line_at(state, construct.end, line) < end_line:
                if not silent:
                    state.push(CONSTRUCT, "", 0).meta = {"construct": construct, "syntax": syntax, "start": start}
                    _read_body(state, construct, line, end_line)
                return True
        return False


def _line_at(state: StateBlock, position: int, first: int) -> int:
    return bisect_right(state.eMarks, position - 1, first)


def _read_body(state: StateBlock, construct: Construct, first: int, end_line: int) -> None:
    line = _line_at(state, construct.end, first)
    spaces = _SPACES.match(state.src, construct.end)
    rest = spaces.end() if spaces else construct.end
    indent = state.sCount[first] + construct.indent if construct.indent > 0 else state.blkIndent
    if rest < state.eMarks[line]:
        marks = state.bMarks[line], state.tShift[line], state.sCount[line]
        state.bMarks[line], state.tShift[line], state.sCount[line] = rest, 0, indent
        if construct.indent > 0:
            _read_blocks(state, line, end_line, indent)
        else:
            _paragraph(state, line, end_line, False)
        state.bMarks[line], state.tShift[line], state.sCount[line] = marks
        return
    state.line = line + 1
    if construct.closing:
        last = min(_line_at(state, construct.closing[1], line), end_line)
        line_max, state.lineMax = state.lineMax, last
        _read_blocks(state, line + 1, last, min(state.sCount[first], _depth_at(state, line + 1, last)))
        state.lineMax = line_max
        # A body that is indented less than its start ends early, and the rest of it is read on this level.
        state.line = min(last + 1, end_line) if state.skipEmptyLines(state.line) >= last else max(state.line, line + 1)
    elif construct.indent > 0:
        line_max, last = state.lineMax, line + 1
        if construct.has_strict_indent:
            while last < end_line and (state.isEmpty(last) or state.sCount[last] >= indent):
                last += 1
            state.lineMax = end_line = last
        _read_blocks(state, line + 1, end_line, indent)
        state.lineMax = line_max
    elif construct.indent == ANY_DEPTH and (depth := _depth_at(state, line + 1, end_line)) >= indent + _CODE_INDENT:
        _read_blocks(state, line + 1, end_line, depth)


def _depth_at(state: StateBlock, line: int, end_line: int) -> int:
    line = state.skipEmptyLines(line)
    return state.sCount[line] if line < end_line else state.blkIndent


def _read_blocks(state: StateBlock, line: int, end_line: int, indent: int) -> None:
    outer, state.blkIndent = state.blkIndent, max(indent, state.blkIndent)
    state.push("body_open", "", 1)
    state.md.block.tokenize(state, line, end_line)
    state.push("body_close", "", -1)
    state.blkIndent, state.line = outer, min(state.line, end_line)


def _end_of_formulas(text: str, position: int, line_end: int) -> int:
    """Where the formulas end that start in this part of a line. In them, a line such as "- b" starts no list."""
    while opening := _CODE_OR_FORMULA.search(text, position, line_end):
        formula = None if opening[0][0] == "`" else formulas.FORMULA.match(text, opening.start())
        position = (formula if formula and formulas.is_formula(formula) and "\n\n" not in formula[0] else opening).end()
    return position


def _paragraph(state: StateBlock, first: int, end_line: int, silent: bool) -> bool:
    """A paragraph, or a heading that is underlined.

    markdown-it's own rules try every other rule twice on each line, and let nothing indented end a paragraph.
    """
    enders = state.md.block.ruler.getRules("paragraph")
    parent, state.parentType = state.parentType, "paragraph"
    text, line, underline = state.src, first + 1, ""
    formula_end = _end_of_formulas(text, start_of(state, first), state.eMarks[first])
    while line < state.lineMax and (start := start_of(state, line)) < (end := state.eMarks[line]):
        is_plain = text[start].isalpha() and text.find("|", start, end) < 0
        is_in_formula = start < formula_end and state.sCount[line] >= state.blkIndent
        if not (is_plain or is_in_formula) and state.sCount[line] >= 0:
            may_underline = line < end_line and state.sCount[line] >= state.blkIndent and not state.is_code_block(line)
            if may_underline and _UNDERLINE.fullmatch(text, start, end):
                underline = text[start]
                break
            if not state.is_code_block(line) and any(rule(state, line, state.lineMax, True) for rule in enders):
                break
        formula_end = _end_of_formulas(text, max(start, formula_end), end)
        line += 1
    kind, tag = ("heading", "h1" if underline == "=" else "h2") if underline else ("paragraph", "p")
    state.push(f"{kind}_open", tag, 1).markup = underline
    token = state.push("inline", "", 0)
    token.content, token.map = state.getLines(first, line, state.blkIndent, False).strip(" \t\n"), [first, line]
    state.push(f"{kind}_close", tag, -1)
    state.line, state.parentType = line + bool(underline), parent
    return True
