"""MDX: Markdown with JavaScript's statements and expressions, and with components in JSX."""

import re
from typing import NamedTuple

from mtrain_markup.formats.html.attributes import says_no
from mtrain_markup.formats.markdown.constructs import (
    ANY_DEPTH,
    Construct,
    InlineMarkup,
    OwnText,
    block,
    inline,
    until,
)
from mtrain_markup.formats.markdown.dialects import common
from mtrain_markup.formats.markdown.dialects.base import Dialect
from mtrain_markup.formats.markdown.dialects.parameters import AS_REFERENCES, readable_parameters, readable_strings
from mtrain_markup.formats.markdown.scanner import Scanner
from mtrain_markup.markup.segment import attributes

_TAG_START = re.compile(r"[ \t]*<(?P<slash>/?)(?P<name>[A-Za-z][\w.-]*(?=[\s/>])|(?=>))")
_PROP = re.compile(
    r"""\s*(?://.{0,200}\n|/\*.{0,500}?\*/|[\w:@#.\[\]-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>"'{]+|(?=\{)))?|(?=\{))"""
)
_TAG_END = re.compile(r"\s*/?>")
_END_TAG = re.compile(r"</([\w.-]+)\s*>")
_OF_CODE = re.compile(
    r"pre|code|script|style|textarea|math|Code(?:Block)?|Mermaid|(?:Block|Inline)?Math|(?:La|Ka)?[Tt]e[xX]|FileTree"
)
_STATEMENT_EVENT = re.compile(
    r"""[{(\[\])] | `(?:[^`\\]|\\.)*` | "[^"\n]*" | (?<!\w)'[^'\n]*' | \n[ \t]*\n | \Z""", re.VERBOSE | re.DOTALL
)
_DECLARED = re.compile(r"""^(?:import[^"';]{1,1000}?(?=\bfrom\b)|export \w+ [\w$]+)""", re.MULTILINE)
_MOST_PROPS = 200


class _JsxTag(NamedTuple):
    name: str
    end: int
    is_opening: bool
    keyword: str
    texts: list[OwnText]


def _tag_at(scanner: Scanner, start: int) -> _JsxTag | None:
    text = scanner.text
    if not (opening := _TAG_START.match(text, start)):
        return None
    position, texts = opening.end(), list[OwnText]()
    for _ in range(_MOST_PROPS):
        if end := _TAG_END.match(text, position):
            is_opening = not opening["slash"] and "/" not in end[0]
            return _JsxTag(opening["name"], end.end(), is_opening, f"{opening[0].strip()}>", texts)
        if not (prop := _PROP.match(text, position)):
            return None
        texts += readable_parameters(text, *prop.span(), AS_REFERENCES)
        position = prop.end()
        if text.startswith("{", position):
            if (after := scanner.end_of_braces(position)) is None:
                return None
            texts += readable_strings(text, position, after, prop[0].strip().rstrip("= "))
            position = after
    return None


def _line_of_tags(match: re.Match[str], scanner: Scanner) -> Construct | None:
    """Tags and expressions that fill their lines, or an element with the code that it holds."""
    text, end = scanner.text, match.start()
    keywords, texts = list[str](), list[OwnText]()
    is_opening = is_code = False
    unread = None
    line_end = scanner.end_of_line(end)
    while rest := text[end:line_end].lstrip():
        start = line_end - len(rest)
        if rest[0] == "{" and (after := scanner.end_of_braces(start)):
            end, is_code = after, rest.startswith("{/*")
        elif tag := _tag_at(scanner, start):
            end, is_opening = tag.end, tag.is_opening
            keywords.append(tag.keyword)
            is_refused = says_no(attributes(text[start:end]))
            texts += () if is_refused else tag.texts
            holds_code = is_opening and (is_refused or _OF_CODE.fullmatch(tag.name))
            if holds_code and (closing := scanner.named(_END_TAG, tag.name, end)):
                unread = (end, closing[0]) if tag.name == "FileTree" else unread  # A file may have a comment.
                end, is_opening, is_code = closing[1], False, True
        else:
            return None
        line_end = line_end if end <= line_end else scanner.end_of_line(end)
    return Construct(end, keywords, texts, ANY_DEPTH if is_opening else 0, unread=unread, is_code=is_code)


def _statement(match: re.Match[str], scanner: Scanner) -> Construct | None:
    """It ends at a blank line, unless that stands inside its code."""
    if scanner.column(match.start()):
        return None
    text, position, depth = scanner.text, match.start(), 0
    while (event := _STATEMENT_EVENT.search(text, position)) and event[0]:
        if event[0].isspace() and (depth <= 0 or text[event.end() : event.end() + 1] not in " \t)]"):
            break
        depth += (event[0] in "([") - (event[0] in ")]")
        position = (event[0] == "{" and scanner.end_of_braces(event.start())) or event.end()
    assert event
    statements = text[match.start() : event.start()].rstrip()
    names = [name for clause in _DECLARED.findall(statements) for name in re.findall(r"[\w$]+", clause)]
    return Construct(match.start() + len(statements), [match[0][: len("import")]], values=names)


def _inline_tag(match: re.Match[str], scanner: Scanner) -> list[InlineMarkup]:
    tag = _tag_at(scanner, match.start())
    return [InlineMarkup("html_inline", match.start(), tag.end)] if tag else []


def _expression(match: re.Match[str], scanner: Scanner) -> list[InlineMarkup]:
    end = scanner.end_of_braces(match.start())
    return [InlineMarkup("value", match.start(), end)] if end else []


# These are sure enough for a page whose dialect nothing tells. VitePress's components are spelled alike.
STATEMENT = block(
    "ie",
    r"""import \s+ (?: ['"][^'"\s]+['"] ;? [ \t]*$
                     | (?:type\s)? (?:[\w$]+,?\s*)? (?:\*\s+as\s+[\w$]+\s+|\{[^{}]*\}\s*)? from\s*['"] )
      | export \s+ (?: (?:const|let|var)\s+(?:[\w$]+\s*[=:]|[{\[]) | (?:async\s+)?function\b[^\n(]*\( | class\s+[A-Z]
                     | default\s+(?:function|class|async|[{(\[<A-Z]|[\w$]+;?$) | \{ | \*\s+(?:from|as) )""",
    _statement,
    interrupts=False,
)
COMPONENTS = block("<", r"</? [A-Z]\w*[a-z]", _line_of_tags)
COMMENT = block("{", r"\{/\*", _line_of_tags)
INLINE_COMPONENT = inline("<", r"</? [A-Z]\w*[a-z]", _inline_tag)
INLINE_COMMENT = inline("{", r"\{/\*", _expression)

BLOCKS = (
    block("ie", r"(?:import|export) (?![\w ,]*[.!?]$) [\s{*]", _statement, interrupts=False),
    block("<", "<!--", until("-->")),
    block("<{", r"<|\{(?!\#)", _line_of_tags),
)
INLINE = (inline("<", "<", _inline_tag), inline("{", r"\{", _expression))
DIALECT = Dialect("MDX", (*BLOCKS, *common.BLOCKS), (*common.INLINE, *INLINE), is_mdx=True, is_known=False)
