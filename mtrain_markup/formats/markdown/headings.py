"""A page's headings, and the ids that its generator gives them."""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape
from typing import NamedTuple

from mtrain_markup.formats.markdown.constructs import InlineMarkup
from mtrain_markup.formats.markdown.dialects.base import Dialect
from mtrain_markup.formats.markdown.dialects.common import ATTRIBUTES

# What follows a heading's words: an anchor, its attributes, a comment with its id, or Obsidian's id.
SUFFIX = re.compile(
    rf"""(?:<a[ ](?:id|name)="[^"<>]*"></a>)? (?: (?:[ \t]|(?<![)`])) \\? (?P<attributes>{ATTRIBUTES})
         | [ \t]? \{{/\*[^{{}}]*\*/\}} | [ \t]? <!--[ ]*\#[\w-]+[ ]*--> | [ \t]\^[A-Za-z0-9-]+ )? \Z""",
    re.VERBOSE,
)
TAB = 0
_OWN_ID = re.compile(r"""(?:[{\s:]\#|[{\s]id=["']?)([^\s"'{}*\\]+)""")


class Heading(NamedTuple):
    """Its words end at `end`, and `suffix` follows them. `words` is without markup, and `written` is with it.

    The title of a tab counts as one of the level TAB, if an id is made of it. It cannot be given another.
    """

    level: int
    end: int
    words: str
    written: str
    suffix: str

    @property
    def own_id(self) -> str:
        match = _OWN_ID.search(self.suffix.rpartition("</a>")[2].replace("\\_", "_"))
        return match[1] if match else ""


def words_of(content: str, pieces: Sequence[InlineMarkup]) -> str:
    """The text from which a generator makes a heading's slug."""
    parts, done, images = list[str](), 0, 0
    for kind, start, end in pieces:
        written = content[start:end]
        if not images:
            parts.append(unescape(content[done:start]))
            if kind in ("code_inline", "autolink", "text_special"):
                parts.append(written.strip("`").strip() if kind == "code_inline" else written.strip("\\<>"))
        images += (kind == "image_open") - (kind == "image_close")
        done = end
    return "".join(parts) + unescape(content[done:])


def ids_of(headings: Sequence[Heading], dialect: Dialect) -> list[str]:
    """A slug that is taken gets a number. Tabs get theirs after all the headings."""
    taken, repeats = {heading.own_id for heading in headings if heading.own_id}, Counter[str]()

    def unique(slug: str) -> str:
        name = slug
        while name in taken or (not name and dialect.name == "MkDocs"):
            repeats[slug] += 1
            name = f"{slug}{dialect.repeat_joiner}{repeats[slug]}"
        taken.add(name)
        return name

    ids = ["" if each.level == TAB else each.own_id or unique(dialect.slug(each.words)) for each in headings]
    prefix = ""
    for index, heading in enumerate(headings):
        if heading.level == TAB and dialect.tab_slug:
            ids[index] = unique(prefix + dialect.tab_slug(heading.words))
        elif dialect.tab_ids_name_heading:
            prefix = f"{ids[index]}-"
    return ids
