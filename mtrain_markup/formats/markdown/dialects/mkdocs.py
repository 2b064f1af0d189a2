"""MkDocs, with the extensions of Python-Markdown and PyMdown that Material uses, and mkdocstrings."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from markdown_it.common.utils import normalizeReference

from mtrain_markup.formats.links import absolute, is_there
from mtrain_markup.formats.markdown.constructs import (
    LINE_END,
    Construct,
    block,
    inline,
    inline_pair,
    one_line,
    until,
)
from mtrain_markup.formats.markdown.dialects import common, shortcodes
from mtrain_markup.formats.markdown.dialects.base import HTML_ANCHOR, Dialect, text_of
from mtrain_markup.formats.markdown.dialects.parameters import AS_REFERENCES, readable_parameters
from mtrain_markup.formats.markdown.dialects.python_markdown import python_markdown_plugin
from mtrain_markup.formats.markdown.scanner import Scanner

CONFIGURATIONS = ("mkdocs.yml", "mkdocs.yaml", "zensical.toml", "properdocs.yml")

_INDENT = 4
_EMOJI = r"(?<!\w):[a-z][\w+-]*:(?!\w)"
_WITHOUT_TITLE = re.compile(r"/+ *(?:html|fancylists|[\w-]*caption)")  # their argument is a selector or a number
_OPTION = re.compile(r"\n[ \t]+(?:handler|options|selection|rendering|[a-z]+_\w+|members):")
_DOCS_FOLDER = re.compile(r"""^docs_dir *[:=] *["']?([^"'\n#]+)""", re.MULTILINE)
_HAS_ATTRIBUTES = re.compile(r"^[^#\n]*\b(?:attr_list|(?:extensions|pymdownx)\.extra|- extra)\b", re.MULTILINE)
_HAS_AUTOREFS = re.compile(r"^[^#\n]*\b(?:autorefs|mkdocstrings)\b", re.MULTILINE)
_HAS_ARITHMATEX = re.compile(r"^[^#\n]*\b(?:arithmatex|mdx_math)\b", re.MULTILINE)
_HAS_NL2BR = re.compile(r"^[^#\n]*\bnl2br\b", re.MULTILINE)
_SETTINGS = r"(?m)^( *)(?:- )?(?:markdown\.extensions\.|pymdownx\.)?(?:{}):.*((?:\n\1  .*|\n)*)"  # of an extension
_APPENDED = re.compile(r"auto_append *[:=].*(?:\n *- [^:\n]*$)*", re.MULTILINE)
_BASE_PATH = re.compile(r"base_path *[:=](.*(?:\n *- [^:\n]*$)*)", re.MULTILINE)
_DEFINED_LABEL = re.compile(r"^ *\[([^\]\n^]+)\]:", re.MULTILINE)
_ATTRIBUTE_ID = " {{ #{} }}"  # Without the spaces, the plugin for macros would read it as a comment.


def _indented(match: re.Match[str], scanner: Scanner) -> Construct:
    """An admonition or a tab. The plugin for admonitions lacks tabs, and ends a body at two blank lines."""
    return one_line(match, scanner)._replace(indent=_INDENT, has_strict_indent=True, is_tab=match["keyword"] == "===")


def _unquoted(match: re.Match[str], scanner: Scanner) -> Construct:
    """A quotation mark in its title would start another."""
    construct = _indented(match, scanner)
    return construct._replace(texts=[text._replace(escapes=(('"', "&quot;"),)) for text in construct.texts])


def _slashed(match: re.Match[str], scanner: Scanner) -> Construct:
    """Options are indented right below its first line."""
    construct = one_line(match, scanner)
    end = scanner.end_of_indented(match.end(), scanner.column(match.start()) + _INDENT - 1)
    texts = [] if _WITHOUT_TITLE.match(match[0]) else construct.texts
    return construct._replace(end=end, texts=texts, is_tab=match["keyword"].lstrip("/ ") == "tab")


def _docstrings(match: re.Match[str], scanner: Scanner) -> Construct | None:
    """In other dialects, `::: name` opens a container."""
    has_options = _OPTION.match(scanner.text, match.end())
    if not has_options and "." not in match["keyword"] and match[0][0] != "#":
        return None
    end = scanner.end_of_indented(match.end(), scanner.column(match.start()), past_blank_lines=True)
    end = end if has_options else match.end()
    return one_line(match, scanner)._replace(end=end, unread=(match.end(), end), is_code=True)


def _tag_with_markdown(match: re.Match[str], scanner: Scanner) -> Construct:
    return Construct(match.end(), texts=list(readable_parameters(scanner.text, *match.span(), AS_REFERENCES)))


# kramdown reads Markdown inside such an element too.
TAG_WITH_MARKDOWN = block(
    "<",
    r"""(?![^<>]*(?:translate=.?no|notranslate)) <(?!(?:span|a|em|strong|small)\b)\w+
        (?=[^<>]*\smarkdown(?:=(?!.?0)|[\s>])) [^<>]* >""",
    _tag_with_markdown,
)
# To MkDocs these words would be classes, but other programs show them.
UNQUOTED_TITLE = block(
    "!", r'(?P<keyword>!!! [ ]* \w+) [ ]+ (?P<title>[^\W\d_a-z] (?:[^"\n]*[^\s"])?) [ \t]*$', _unquoted
)
BLOCKS = (
    block(
        "!?",
        rf"""(?P<keyword>(?:!!!|\?\?\?\+?) [^"\n]*) (?:"(?P<title>.*)" {LINE_END} | .*)""",
        _indented,
    ),
    block(
        "=", rf"""(?P<keyword>===) [!+]{{0,2}} [ ]+ (?P<quote>["']) (?P<title>.*) (?P=quote) {LINE_END}""", _indented
    ),
    block("/", rf"(?P<keyword>/{{3,}} (?:[ ]*[\w-]+)?) (?:[ ]*\|[ ]*(?P<title>\S(?:.*\S)?)?)? {LINE_END}", _slashed),
    block(":#", rf"(?:\#{{1,6}}[ ]*)? (?P<keyword>:::[ ]+[\w.:/-]+) {LINE_END}", _docstrings),
    block("-", rf"-+8<-+ {LINE_END}", until(r"^[ \t>]*-+8<-+[ \t]*$")),
    block("-;", r"(?P<keyword>;*-+8<-+) .*"),
    block("{", rf"(?P<keyword>\{{[*!]) .* [*!]\}} {LINE_END}"),  # a file that markdown-include or its like takes in
    TAG_WITH_MARKDOWN,
)
_KEY = r"""(?:[\w-]+|"[^"]{1,80}"|'[^']{1,80}')"""
_NAME_IN_CODE = r"`[^`\[\]]{1,200}` | [A-Za-z_]\w*(?:\.\w+)+ | -+\w[\w-]* | [A-Za-z]*(?:[a-z][A-Z]|_)\w*"
INLINE = (
    inline("+", rf"(?<![+A-Za-z0-9_]) \+\+ {_KEY} (?:\+{_KEY}){{0,9}} \+\+", "code_inline"),
    inline(":", r":(?:material|octicons|fontawesome|simple|lucide)-[\w-]{1,80}:", "value"),
    inline("[", rf"(?<!\]) \[ (?: {_NAME_IN_CODE} ) \]\[\]", "code_inline"),  # a cross-reference of mkdocstrings
    inline_pair("[", r"(?<![\]!]) \[ (?P<words>[^\[\]]{1,300}) \]\[\]", "link"),  # one to a heading of any page
    inline("[", r"""\[= [\d./%\s]{1,20} (?:"[^"]{0,100}")? \]""", "value"),  # a progress bar
    inline_pair("{", r"\{(\+\+|--|==|~~) (?P<words>[^{}]{1,1000}?) \1\}"),  # Critic Markup
    inline_pair("{", r"\{>> (?P<words>[^{}]{1,1000}?) <<\}"),
    inline_pair("^", r"(?<!\^) \^\^ (?P<words>[^\s^](?:[^^]{0,500}[^\s^])?) \^\^"),
)


def _ascii_slug(heading: str) -> str:
    return _unicode_slug(unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode())


def _unicode_slug(heading: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(rf"{_EMOJI}|[^\w\s-]", "", heading).strip().lower())


def _cased_pymdown_slug(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", unicodedata.normalize("NFC", re.sub(_EMOJI, "", heading)).strip()).replace(" ", "-")


def pymdown_slug(heading: str) -> str:
    """Material's blog makes a post's address in this way too."""
    return _cased_pymdown_slug(heading).lower()


DIALECT = Dialect(
    "MkDocs",
    (
        *BLOCKS,
        block(":", r"(?P<keyword>:::[ ]+\S+) .*"),
        block("#", r"\#{1,6} (?P<title>[^\W\d_](?:[^{\n]*[^\s{\#])?) .*", interrupts=False),
        block("<", r"<!-- (?:(?!-->).){0,2000} --> (?=[ \t]*[^\s<])"),  # The rest of its line is Markdown.
        *shortcodes.BLOCKS,
        *common.BLOCKS,
    ),
    (*INLINE, *shortcodes.INLINE, *common.INLINE),
    (python_markdown_plugin,),
    slug=_ascii_slug,
    repeat_joiner="_",
    has_wrapped_headings=False,
    has_loose_links=True,
    heading_id=_ATTRIBUTE_ID,
)


def configured(configuration: Path, page: Path) -> Dialect | None:
    text = text_of(configuration)
    # A translation stands beside the folder of the source, but the project's README is no part of the site.
    if page.parent == configuration.parent and _docs_folder(text).strip("./"):
        return None
    toc, tabs = (
        match[2] if (match := re.search(_SETTINGS.format(name), text)) else ""
        for name in ("toc", r"tabbed|blocks\.tab")
    )
    return _variant(
        slug=_slug_named_in(toc) or _ascii_slug,
        tab_slug=_slug_named_in(tabs),
        tab_ids_name_heading=bool(re.search("combine_header_slug: *[Tt]rue", tabs)),
        heading_id=_ATTRIBUTE_ID if _HAS_ATTRIBUTES.search(text) else HTML_ANCHOR,
        has_autorefs=bool(_HAS_AUTOREFS.search(text)),
        has_formulas=bool(_HAS_ARITHMATEX.search(text)),
        shows_line_ends=bool(_HAS_NL2BR.search(text)),
        shared_labels=_appended_labels(configuration),
    )


def _slug_named_in(settings: str) -> Callable[[str], str] | None:
    if "slugify" not in settings:
        return None
    if "pymdownx" not in settings:
        return _unicode_slug
    return pymdown_slug if re.search(r"case: *.?(?:lower|fold)|uslugify(?!_cased)", settings) else _cased_pymdown_slug


def snippet_folders(configuration: Path) -> list[Path]:
    """Where Snippets looks for a file."""
    stated = _BASE_PATH.search(text_of(configuration))
    names = re.findall(r"(?<![\w!$./-])[\w.][\w/.-]*", stated[1]) if stated else ()
    return [*(absolute(configuration.parent / name) for name in names), configuration.parent]


def appended_files(configuration: Path) -> list[Path]:
    """The files that Snippets adds to the end of every page."""
    appended = _APPENDED.search(text_of(configuration))
    names = re.findall(r"[\w.][\w/.-]*\.\w+", appended[0]) if appended else ()
    bases = [*snippet_folders(configuration), configuration.parent / _docs_folder(text_of(configuration))]
    return [path for name in names for path in [base / name for base in bases if is_there(base / name)][:1]]


def _docs_folder(settings: str) -> str:
    return match[1].strip() if (match := _DOCS_FOLDER.search(settings)) else "docs"


def _appended_labels(configuration: Path) -> tuple[str, ...]:
    texts = map(text_of, appended_files(configuration))
    return tuple(normalizeReference(label) for text in texts for label in _DEFINED_LABEL.findall(text))


@cache
def _variant(**settings: Any) -> Dialect:
    """A parser is built for each dialect, so equal settings must give the same one."""
    return replace(DIALECT, **settings)
