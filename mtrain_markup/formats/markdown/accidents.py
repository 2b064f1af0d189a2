"""To CommonMark, a dialect's syntax is text. So a translation's words must not form it by accident."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mtrain_markup.formats.markdown.block_parser import parse_blocks
from mtrain_markup.formats.markdown.dialects.base import Dialect
from mtrain_markup.formats.markdown.dialects.shortcodes import ARGUMENT
from mtrain_markup.markup.assembling import edited
from mtrain_markup.markup.escaping import literal, prose_of, with_prose_replaced
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target

TASK_BOX = re.compile(r"\[[ xX]\][ \t]+(?=\S)")

_INLINE_OPENING = re.compile(r"\[(?=\^)|\{(?=[:.#])")  # of a footnote's mark, and of attributes
_OPENING_IN_MDX = re.compile(r"\{|<(?!\s)")
_DOLLAR = re.compile(r"\$")
_ESCAPABLE_EVERYWHERE = "[{!"  # Python-Markdown would show a backslash before any other


def escaped(target: Target, source: Segment, dialect: Dialect) -> Target:
    """The translation, in whose prose nothing reads as a formula, a footnote, attributes or JSX."""
    opening = _OPENING_IN_MDX if dialect.is_mdx else _INLINE_OPENING
    if not opening.search(prose_of(Target.of(source), source)):
        target = with_prose_replaced(target, source, opening, lambda match: _plain(match.group()))
    if target.segment.text.count("$") > max(1, source.text.count("$")):
        target = with_prose_replaced(target, source, _DOLLAR, lambda match: _plain(match.group()))
    return _with_free_marks(_with_whole_arguments(target), source)


def _with_free_marks(target: Target, source: Segment) -> Target:
    """PyMdown reads no ==mark== that touches a word, as it would in Chinese."""
    text, edits = target.segment.text, list[tuple[int, int, Target]]()
    if any(_touched_letters(source)):
        return target
    for at, is_before in _touched_letters(target.segment):
        if not edits or edits[-1][0] != at:
            edits.append((at, at + 1, Target.plain(f"{text[at]} " if is_before else f" {text[at]}")))
    return edited(target, edits)


def _touched_letters(segment: Segment) -> Iterator[tuple[int, bool]]:
    for tag in segment.tags:
        at = tag.offset - (tag.kind == "open")
        if tag.markup in ("==", "^^") and segment.text[at : at + 1].isalnum():
            yield at, tag.kind == "open"


def _with_whole_arguments(target: Target) -> Target:
    """No quotation mark ends the parameter of a shortcode early."""
    tags, edits = target.segment.tags, []
    for tag, following in pairwise(tags):
        if tag.syntax == ARGUMENT and following.syntax == tag.syntax and tag.kind != "close":
            quotes = re.compile(r'(?<!\\)"' if tag.markup[-1] == '"' else "(?!)")
            found = quotes.finditer(target.segment.text, tag.offset, following.offset)
            edits += [(*quote.span(), literal('\\"')) for quote in found]
    return edited(target, edits)


def without_constructs(target: Target, source: Segment, dialect: Dialect) -> Target:
    """The translation of a paragraph, in which no line starts a construct such as a definition or a directive."""
    text, tags = target.segment.text, {tag.offset for tag in target.segment.tags}
    prose = prose_of(target, source)
    lines = [line for line in re.finditer(".+", text) if line.start() not in tags and prose[line.start()] == line[0][0]]
    faulty = [line for line in lines if _is_syntax(line[0], dialect)]
    if not faulty or any(_is_syntax(line, dialect) for line in source.render().split("\n")):
        return target
    return edited(target, [(line.start(), line.start() + 1, literal(_plain(line[0][0]))) for line in faulty])


def _is_syntax(line: str, dialect: Dialect) -> bool:
    if TASK_BOX.match(line):
        return True
    may_be = any(syntax.pattern.match(line) for syntax in dialect.blocks if line and line[0] in syntax.first)
    return may_be and parse_blocks(line, dialect)[0][0].type == "construct"


def _plain(character: str) -> str:
    return f"\\{character}" if character in _ESCAPABLE_EVERYWHERE else f"&#{ord(character)};"
