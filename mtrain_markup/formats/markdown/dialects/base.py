"""What tells one site generator's Markdown from another's."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import regex
from markdown_it import MarkdownIt

from mtrain_markup.formats.markdown.constructs import BlockSyntax, InlineSyntax

HTML_ANCHOR = '<a id="{}"></a>'
ATTRIBUTE_ID = " {{#{}}}"

# A combining mark stays, even the selector after an emoji that goes.
_NOT_IN_SLUG = regex.compile(r"[^\p{L}\p{M}\p{Nd}\p{Nl}_ -]")


def github_slug(heading: str) -> str:
    return _NOT_IN_SLUG.sub("", heading.lower()).replace(" ", "-")


@dataclass(frozen=True, eq=False)
class Dialect:
    """The syntax that a generator adds to CommonMark, and its way of naming headings.

    `heading_id` is what gives a heading an id, with a {} for that. Without one, links have to follow the heading.
    If the generator `is_known`, every heading from `first_level` on keeps its id, and else only one that is linked to.
    """

    name: str
    blocks: tuple[BlockSyntax, ...]
    inline: tuple[InlineSyntax, ...]
    plugins: tuple[Callable[[MarkdownIt], None], ...] = ()
    is_mdx: bool = False  # no code is indented, and tags are JSX
    slug: Callable[[str], str] = github_slug
    repeat_joiner: str = "-"  # stands before the number of a slug that is taken
    tab_slug: Callable[[str], str] | None = None  # if a tab gets an id from its title
    tab_ids_name_heading: bool = False
    heading_id: str = HTML_ANCHOR
    first_level: int = 1
    is_known: bool = True
    shared_labels: tuple[str, ...] = ()  # of links that another file defines for every page
    has_wrapped_headings: bool = True  # Otherwise several lines above --- are a paragraph and a rule.
    has_loose_links: bool = False  # so [words] [label] is one link, and [label][^1] a link before a footnote
    label: str = ""  # gives the heading below an id for the whole site, with a {} for that
    has_autorefs: bool = False  # so [Some heading][] finds the slug of its words, but a stated label only itself
    has_formulas: bool = False  # so \(rate\) is one, and no word in escaped brackets
    shows_line_ends: bool = False  # of a paragraph, as breaks
    title_keys: tuple[str, ...] = ()  # of front matter, which name another page by its title
    field_key: re.Pattern[str] | None = None  # starts a line of a paragraph that is a field, as `rating:: good` is


COMMONMARK = Dialect("CommonMark", (), (), is_known=False)


def text_of(configuration: Path) -> str:
    """A configuration is only searched, and never run. One that cannot be read says nothing."""
    try:
        return configuration.read_text("utf-8", "replace")
    except OSError:
        return ""
