"""What a tag says beyond its formatting: an address, a text for readers, a remark.

A translator who adds a link or a picture has put work into the tag itself, so no repair and no tagging deletes it.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from mtrain_markup.markup.checking.differences import squeezed
from mtrain_markup.markup.checking.elements import ElementKey, key_of
from mtrain_markup.markup.checking.placeholders import EMBEDDED
from mtrain_markup.markup.segment import attributes, element_name

_ENCLOSED = re.compile(
    r"^<!--(.*)-->|^<!\[CDATA\[(.*)\]\]>|<sub\b[^<>]*>([^<]*)</sub>"  # a code's <sub> is text for readers
    r"|^!?\[([^\]]*)\](?=[(\[])|\]\(([^\]]*)\)$|\]\[([^\]]*)\]$|^\[\^([^\]]*)",  # Markdown's links, pictures and notes
    re.DOTALL,
)
_ANCHORS = (("a", "id"), ("a", "name"))
_URL = re.compile(r"""\b\w{2,16}://[^\s"'<>]+""")
_QUOTED = re.compile(r'"([^"]*)"')


@lru_cache(maxsize=4096)
def content_of(markup: str) -> frozenset[str]:
    """The contents of a tag or a placeholder, each in a form that damage to its spelling does not change."""
    if enclosed := [each for groups in _ENCLOSED.findall(markup) for each in groups if each]:
        found = enclosed
    elif not element_name(markup):
        found = _URL.findall(markup) + (_QUOTED.findall(markup) if markup.startswith(("{{<", "{{%", "{%", "[")) else [])
    elif isinstance(key := key_of(markup), ElementKey):
        # Links lead to an anchor's name, which a mere number of the tag is not.
        anchors = {name for name, value in key.fixed if (key.name, name) in _ANCHORS and not value.isdigit()}
        fixed = dict(key.fixed).keys() - anchors
        found = [value for name, value in attributes(markup).items() if name not in fixed]
    else:
        found = []
    return frozenset(form for each in found if any(map(str.isalnum, form := _comparable(each))))


def contents_of(markups: Iterable[str]) -> set[str]:
    return {content for markup in markups for content in content_of(markup)}


def holds_all(text: str, contents: Iterable[str]) -> bool:
    """Whether a tagged text has each of these contents."""
    comparable = _comparable(text)
    return all(content in comparable for content in contents)


def _comparable(text: str) -> str:
    return squeezed(EMBEDDED.sub("", text).replace("%", ""))
