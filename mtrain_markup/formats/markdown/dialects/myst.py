"""MyST, the Markdown of Sphinx and Jupyter Book: directives, roles, labels and comments."""

import re
from collections.abc import Iterator
from pathlib import Path

from mdit_py_plugins.myst_blocks import myst_block_plugin

from mtrain_markup.formats.markdown.constructs import (
    LINE_END,
    Construct,
    InlineMarkup,
    OwnText,
    around,
    block,
    inline,
)
from mtrain_markup.formats.markdown.dialects import common, shortcodes
from mtrain_markup.formats.markdown.dialects.base import Dialect, text_of
from mtrain_markup.formats.markdown.dialects.parameters import readable_options
from mtrain_markup.formats.markdown.dialects.rst_blocks import rst_paragraphs
from mtrain_markup.formats.markdown.scanner import Scanner
from mtrain_markup.markup.syntaxes import sphinx_roles

CONFIGURATIONS = ("conf.py", "myst.yml", "_toc.yml")


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Directives whose body is Markdown, and whose argument is a title or the body's first words.
_TITLED = _names(
    "admonition attention caution danger error hint important note seealso tip warning todo topic sidebar margin aside "
    "rubric centered dropdown toggle card grid-item-card tab tab-item group-tab table list-table epigraph highlights "
    "pull-quote exercise proof theorem"
)
# Directives whose body is Markdown, and whose argument is a file, a class, a version or a signature.
_WITH_BODY = _names(
    "figure figure-md subfigure container div compound only ifconfig hlist grid grid-item tab-set tabs card-carousel "
    "versionadded versionchanged versionremoved deprecated button-ref button-link solution describe object option "
    "envvar confval function class method attribute data exception blockquote"
)
_OF_CODE = _names("code code-block sourcecode code-cell code-tab literalinclude math mermaid graphviz doctest testcode")
_WITH_TITLE_ONLY = _names("contents csv-table")

_OPTIONS = re.compile(
    r"\n[ \t>]*---[ \t]*\n(?:.*\n){0,100}?[ \t>]*---[ \t]*$|(?:\n[ \t>]*:[\w-]+:(?:[ \t].*)?$)*", re.M
)
_READABLE_OPTION = re.compile(r"(?:\w+-)?alt|caption|title|subtitle")  # A `label` is an id here.
_TOCTREE_ENTRY = re.compile(r"^[ \t]*(\w[^<>\n]*?)[ \t]*<[^<>\n]+>[ \t]*$", re.MULTILINE)
_GLOSSARY_DEFINITION = re.compile(r"^(?:[ \t]*:[ \t]+|[ \t]{2,})(\S.*(?:\n[ \t]{2,}[^\s:].*)*)", re.MULTILINE)
_GLOSSARY_TERM = re.compile(r"^[^\W\d_].*", re.MULTILINE)
_CSV_HEADER = re.compile(r"^[ \t]*:header:(.*)", re.MULTILINE)
_CSV_SETTING = re.compile(r"(?<![\w-])(?:delim|quote|escape):")
_CSV_DELIMITER = re.compile(r"""(?<![\w-])delim:[ \t]*(["']?)([^\w\s"'&]|tab)\1[ \t]*$""", re.MULTILINE)
_AFTER_VERSION = re.compile(r"\S+[ \t]+(\S.*)")


def _directive(match: re.Match[str], scanner: Scanner) -> Construct:
    text, name, fence = scanner.text, match["name"], match["fence"]
    closing = scanner.search(re.compile(rf"^[ \t>]*{fence}{fence[0]}*[ \t]*$", re.MULTILINE), match.end())
    body_end, end = closing.span() if closing else (len(text), len(text))
    options = _OPTIONS.match(text, match.end(), body_end)
    body = options.end() if options else match.end()
    texts = [*_argument(match), *readable_options(text, match.end(), body, _READABLE_OPTION.fullmatch)]
    keywords = [f"{fence[:3]}{{{name}}}", *([f"the end of {{{name}}}"] if closing else [])]
    if _has_prose(name):
        return Construct(body, keywords, texts, closing=(body_end, end) if closing else None)
    if name == "toctree":
        texts += (OwnText(*entry.span(1), "entry", "plain") for entry in _TOCTREE_ENTRY.finditer(text, body, body_end))
    elif name == "glossary" and not scanner.column(match.start()):
        texts += (OwnText(*each.span(1), "p") for each in _GLOSSARY_DEFINITION.finditer(text, body, body_end))
        terms = [term.span() for term in _GLOSSARY_TERM.finditer(text, body, body_end)]
        return Construct(end, keywords, texts, is_code=True, terms=terms)
    elif name == "eval-rst":
        texts += rst_paragraphs(text, body, body_end, _TITLED.__contains__, _has_prose)
    elif name == "csv-table" and (delimiter := _delimiter(text[match.end() : body])):
        header = _CSV_HEADER.search(text, match.end(), body)
        # Before Docutils 0.21, the header had commas whatever the delimiter.
        titles = _cells(text, *header.span(1), delimiter if delimiter in header[1] else ",") if header else ()
        texts = sorted([*texts, *titles, *_cells(text, body, body_end, delimiter)])
    is_read = name in _OF_CODE or name == "toctree"
    return Construct(end, keywords, texts, unread=None if is_read else (body, body_end), is_code=True)


def _has_prose(name: str) -> bool:
    return name in _TITLED or name in _WITH_BODY or bool(re.match(r"(?:py|c|cpp|js|prf|std|http|rst):", name))


def _delimiter(options: str) -> str | None:
    """That of a table's cells, unless its options make these hard to read."""
    stated = _CSV_DELIMITER.search(options)
    if len(_CSV_SETTING.findall(options)) > bool(stated):
        return None
    return stated[2].replace("tab", "\t") if stated else ","


def _cells(text: str, start: int, end: int, delimiter: str) -> Iterator[OwnText]:
    """Each cell is read as Markdown, so a character reference can spell what would end it."""
    sign = re.escape(delimiter)
    cells = re.compile(rf""""((?:[^"]|"")*)"|([^\s{sign}"](?:[^{sign}\n]*[^\s{sign}])?)""")
    quoted, reference = (('"', "&quot;"),), f"&#{ord(delimiter)};"
    bare: tuple[tuple[str, str], ...] = (*quoted, (f"\\{delimiter}", reference), (delimiter, reference))
    if delimiter == ";":  # A reference itself ends in that.
        bare = (('"', "”"), (";", ","))
    for cell in cells.finditer(text, start, end):
        if not re.search('["\n]', cell[1] or ""):
            yield OwnText(*cell.span(2 if cell[2] else 1), "td", escapes=bare if cell[2] else quoted)


def _argument(match: re.Match[str]) -> Iterator[OwnText]:
    name, (start, end) = match["name"], match.span("argument")
    if match["argument"] and (name in _TITLED or name in _WITH_TITLE_ONLY or name.startswith("prf:")):
        yield OwnText(start, end)
    elif name.startswith(("version", "deprecated")) and (words := _AFTER_VERSION.match(match["argument"] or "")):
        yield OwnText(start + words.start(1), end)


def _label(match: re.Match[str], scanner: Scanner) -> Construct:
    return Construct(match.end(), [match[0].strip()], label=match[1])


def _field(match: re.Match[str], scanner: Scanner) -> Construct:
    return Construct(match.end(), indent=2)


def _possible_comment(match: re.Match[str], scanner: Scanner) -> Construct:
    return Construct(match.end(), unread=(match.start() + 1, match.end()), is_code=True)


def _role(match: re.Match[str], scanner: Scanner) -> list[InlineMarkup]:
    if shown := sphinx_roles.shown_range(match["role"], match["content"]):
        words = match.start("content") + shown[0], match.start("content") + shown[1]
        return around(sphinx_roles.NAME, match.span(), words, is_markdown=False)
    return [InlineMarkup(sphinx_roles.NAME, *match.span())]


DIRECTIVE = block(
    "`:~",
    rf"""(?P<fence>`{{3,}}|:{{3,}}|~{{3,}}) [ ]? \{{(?P<name>[A-Za-z][\w:-]*)\}}
         [ \t]* (?P<argument>\S(?:.*\S)?)? {LINE_END}""",
    _directive,
)
LABEL = block("(", rf"\( ([^()\n]{{1,200}}) \)= {LINE_END}", _label)
ROLE = inline("{", r"\{(?P<role>[A-Za-z][\w:+.-]{0,60})\} (?P<ticks>`+) (?P<content>[^`]{1,1000}) (?P=ticks)", _role)
_CARD_HEADER_END = block("^", rf"(?P<keyword>\^{{3,}}) {LINE_END}")
FIELD = block(":", r":[^\W\d_] [^:\n`]{0,100} (?<!\s): [ \t]+ (?=\S)", _field)
# On a page that may not be MyST, :word: is an emoji, and a line after % may be prose, so it is named.
SPACED_FIELD = block(":", r":[^\W\d_][\w-]{0,40} (?:[ ][\w.*-]{1,40}){1,3} : [ \t]+ (?=\S)", _field)
POSSIBLE_COMMENT = block("%", r"^%[ ] [^|\n]* $", _possible_comment, interrupts=False)

DIALECT = Dialect(
    "MyST",
    (DIRECTIVE, LABEL, FIELD, _CARD_HEADER_END, *shortcodes.BLOCKS, *common.BLOCKS),
    (ROLE, *shortcodes.INLINE, *common.INLINE),
    (myst_block_plugin,),
    heading_id="",  # A label holds for the whole site, and no link to page.md#name finds it.
    label="({})=",
)


def configured(configuration: Path, page: Path) -> Dialect | None:
    return DIALECT if configuration.name != "conf.py" or "myst" in text_of(configuration) else None
