"""What makes a tag with attributes the same tag in a translation."""

import re
from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import NamedTuple

from mtrain_markup.markup.checking.placeholders import EMBEDDED
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.html import HTML_NAMES, native_code
from mtrain_markup.markup.readable import names_text
from mtrain_markup.markup.segment import attributes, element_name

# A translator may change, add or leave out these, and any that is named as text.
_LOCALIZED = frozenset({"abbr", "aria-valuetext", "lang", "hreflang", "dir"})
_TEXT_FOR_READERS = re.compile(r"(?:title|description|keywords|alt|site_name|application-name)$", re.IGNORECASE)
_ADDRESSES = frozenset({"href", "src", "srcset", "url", "cite", "fileref", "poster"})
_IDS = ("copyOf", "id", "startRef", "x", "mid")
_CODES = frozenset({"g", "x", "bx", "ex", "bpt", "ept", "it", "ph", "pc", "sc", "ec", "ut", "hi"})
_ANNOTATIONS = frozenset({"mrk", "sm", "em"})
_WELL_FORMED = re.compile(r"""</[\w:.-]+\s*>|<[\w:.-]+(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*/?>""")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_HAS_VALUE = re.compile(r"""\s[\w:.-]+=""")
# Elements of HTML that a usage line would call an argument.
_ALSO_WORDS = frozenset(
    {"area", "base", "body", "code", "col", "entry", "form", "head", "header", "input", "link", "main", "mark"}
    | {"meta", "param", "row", "section", "select", "source", "summary", "table", "title", "track", "var"}
)


class ElementKey(NamedTuple):
    """`fixed` are the attributes that must stay. Placeholders in them are marks of their own, and do not count."""

    name: str
    is_escaped: bool
    fixed: tuple[tuple[str, str], ...]
    addresses: tuple[str, ...]


class CodeKey(NamedTuple):
    """An inline code of XLIFF or TMX. Its id says which it is, whatever its native code."""

    id: str | None
    is_annotation: bool


@lru_cache(maxsize=4096)
def key_of(markup: str) -> Hashable:
    name, found = element_name(markup), attributes(markup)
    local_name = name.rpartition(":")[2]
    identity = next((found[key] for key in _IDS if key in found), None)
    if markup[0] == "<" and markup[1] != "/":
        if local_name in _ANNOTATIONS and (local_name != "em" or "startRef" in found):
            return CodeKey(identity, is_annotation=True)
        if local_name in _CODES and (identity or "i" in found or markup.endswith(f"</{name}>")):
            return CodeKey(identity, is_annotation=False)
    fixed, addresses = [], []
    for key, written in sorted(attributes(EMBEDDED.sub("%", markup)).items()):
        value, local_key = decode(written), key.lower().rpartition(":")[2]
        if local_key in _ADDRESSES:
            addresses.append(value)
        elif key in ("…", "..."):  # a tag that is only talked about
            continue
        elif not (names_text(key) or _is_localized(local_key, name, found)):
            fixed.append((key, value))
    return ElementKey(name, markup[0] == "&", tuple(fixed), tuple(addresses))


def _is_localized(attribute: str, element: str, found: Mapping[str, str]) -> bool:
    if (attribute, element) == ("content", "meta"):
        return bool(_TEXT_FOR_READERS.search(found.get("name") or found.get("property") or found.get("itemprop", "")))
    return attribute in _LOCALIZED or names_text(attribute) or (attribute, element) == ("value", "input")


def native_key(markup: str) -> Hashable:
    """Tools number codes anew, which does no harm where a code carries its native code with it.

    memoQ writes {} as the native code of bold and italic alike, so the type counts too.
    """
    native = native_code(markup) if "</" in markup else ""
    return native and (element_name(markup), native, attributes(markup).get("type"))


@lru_cache(maxsize=4096)
def is_well_formed(markup: str) -> bool:
    """Whether the tag is well-formed XML. Of an element with native code, only the start tag is looked at."""
    return bool((match := _WELL_FORMED.match(markup)) and not _BARE_AMPERSAND.search(match.group()))


@lru_cache(maxsize=4096)
def may_be_prose(markup: str) -> bool:
    """Whether a tag that is never closed could be a word in angle brackets, as in `git add <file>`."""
    name, is_bare = element_name(markup), not _HAS_VALUE.search(markup)
    if not name or markup[1] == "/" or markup.endswith(f"</{name}>"):  # The last is a whole element, as a footnote is.
        return False
    if not re.fullmatch(r"[\w:.-]+", name) or name.endswith(":"):
        return True
    is_html = name in HTML_NAMES and name not in _ALSO_WORDS
    return is_bare and not markup.endswith("/>") and not (is_html and not attributes(markup))
