"""What site generators add to Markdown. To CommonMark it is text, so a translation must not write it by accident."""

import re

from mtrain_markup.markup.assembling import edited
from mtrain_markup.markup.escaping import literal, with_prose_replaced
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes.base import Rule, table
from mtrain_markup.markup.target import Target

# These lines are syntax, which must keep its line.
SYNTAX_LINE = re.compile(
    r"\{%.*%\}|\{\{[<%#/].*\}\}|\{[:.#].*\}|\[!\w+\][-+]?|\[{1,2}_?(?i:toc)_?\]{1,2}|(?::::+|!!!|\?\?\?|///|--8<--|<<<).*"
    r"|import .* from ['\"].*|@\[\w+.*\]\(.*\)"
)
TITLED_LINE = re.compile(
    r""":::+ ?[\w-]+[ \[](?P<a>[^\W\d][^\]{=]*)\]?|(?:!!!|\?\?\?\+?|===)[\w ]* "(?P<b>[^"]+)" """.strip()
)
# These start a text of their own: a footnote, a definition, a task and an alert's title.
LEAD_IN = re.compile(r"(?:\[\^[^\s\]]+\]:|:|\[[ xX]\]|\[!\w+\][-+]?)[ \t]+(?=\S)")

_INLINE_OPENING = re.compile(r"\[(?=\^)|\{(?=[:.#])")  # of a footnote's mark, and of attributes
_DOLLAR = re.compile(r"\$")
_ESCAPABLE_EVERYWHERE = "[{!"  # Python-Markdown would show a backslash before any other

# Formulas, and attributes such as {#id}.
read_inline = table(
    [
        Rule(
            "$", r"\$\$ [^$]{1,1000} \$\$ | (?<![\w$]) \$ (?![\s\d{]) [^$`]{1,200} (?<!\s) \$ (?!\w)", "copied", "code"
        ),
        Rule("{", r"\{ [:.\#] [^{}]{1,300} \}", "marker", "attributes", "point"),
    ]
)


def escaped(target: Target, source: Segment, *, starts_line: bool) -> Target:
    """The translation, in whose prose nothing reads as a formula, a footnote, a task's box or a directive."""
    if not _INLINE_OPENING.search(source.text):
        target = with_prose_replaced(target, source, _INLINE_OPENING, lambda match: _plain(match.group()))
    if target.segment.text.count("$") > max(1, source.text.count("$")):
        target = with_prose_replaced(target, source, _DOLLAR, lambda match: _plain(match.group()))
    if not starts_line or any(map(_is_syntax, source.render().split("\n"))):
        return target
    tags = {tag.offset for tag in target.segment.tags}
    lines = (line for line in re.finditer(".+", target.segment.text) if line.start() not in tags)
    edits = [(line.start(), line.start() + 1, literal(_plain(line[0][0]))) for line in lines if _is_syntax(line[0])]
    return edited(target, edits)


def _is_syntax(line: str) -> bool:
    return bool(LEAD_IN.match(line) or TITLED_LINE.fullmatch(line) or SYNTAX_LINE.fullmatch(line))


def _plain(character: str) -> str:
    return f"\\{character}" if character in _ESCAPABLE_EVERYWHERE else f"&#{ord(character)};"
