"""What HTML's elements mean to a translation, and which of them an inline code stands for."""

import re
from functools import lru_cache

from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.segment import attributes, element_name


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


VOID = _names("area base br col embed hr img input link meta param source track wbr")
RAW_TEXT = _names("script style")
# With the commonest blocks of DocBook and DITA.
BLOCKS = RAW_TEXT | _names(
    "article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 head header hr html legend li main nav ol optgroup p pre section select summary table tbody td "
    "textarea tfoot th thead title tr ul para simpara listitem itemizedlist orderedlist entry row"
)
# Blocks where they stand in a row, and otherwise words in a sentence.
ITEMS = _names("option button label item")
INLINE = _names(
    "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark q s samp small span strike strong sub sup tt u var"
)
# Elements that look alike, so that a translator or an engine is likely to write one for the other.
_ALIKE = ("b strong", "i em cite dfn var", "s strike del", "u ins", "code tt kbd samp")
LOOKS = {name: group for group in _ALIKE for name in group.split()}
# Without one of these, a text would read otherwise.
MORE_THAN_STYLE = _names("abbr br del ins q s strike")
PICTURES = _names("img image media icon inlinemediaobject input")
HTML_NAMES = VOID | BLOCKS | INLINE

_ANGULAR_NAME = re.compile(r"(?:START|CLOSE|BEGIN|END)_(?:TAG_)?|_\d+$")
_ANGULAR = {
    "HORIZONTAL_RULE": "hr",
    "LINE_BREAK": "br",
    "LIST_ITEM": "li",
    "ORDERED_LIST": "ol",
    "PARAGRAPH": "p",
    "TABLE": "table",
    "TABLE_BODY": "tbody",
    "TABLE_CELL": "td",
    "TABLE_FOOTER": "tfoot",
    "TABLE_HEADER": "thead",
    "TABLE_HEADER_CELL": "th",
    "TABLE_ROW": "tr",
    "UNORDERED_LIST": "ul",
    "TAG_IMG": "img",
    "DIV": "div",
    **{f"HEADING_LEVEL{level}": f"h{level}" for level in range(1, 7)},
}
_TYPES = {"lb": "br", "pb": "hr", "image": "img", "tab": "td", "block": "p"}
_BREAKS = _names("br lb line-break linebreak")
_OFFICE = {"w:tab": "td", "text:tab": "td", "w:p": "p", "text:p": "p"}
_CODES = _names("g x bx ex bpt ept it ph pc sc ec ut")


def native_code(markup: str) -> str:
    """What an inline code of XLIFF or TMX stands for in the original file, if it says."""
    found = attributes(markup)
    said = next((found[key] for key in ("equiv-text", "disp", "dispStart", "equiv") if key in found), "")
    content = markup[markup.find(">") + 1 : markup.rfind("</")] if "</" in markup[1:] else ""
    return decode(said or content.removeprefix("<![CDATA[").removesuffix("]]>")).strip()


@lru_cache(maxsize=4096)
def html_name(markup: str) -> str:
    """The tag's name in lower case; for an inline code, that of the HTML element that it stands for, if any."""
    name = element_name(markup).lower()
    local = name.rpartition(":")[2]
    if local not in _CODES:
        return _OFFICE.get(name) or ("br" if local in _BREAKS else name)
    found = attributes(markup)
    native = native_code(markup)
    if native in ("\\n", "\\r\\n") or found.get("equiv-text") in ("&#10;", "&#xA;"):
        return "br"
    typed = (found.get("ctype") or found.get("subType") or found.get("type", "")).lower()
    typed = typed.removeprefix("xlf:").removeprefix("x-").removeprefix("html-")
    own = found.get("equivStart") or found.get("equiv") or found.get("name") or found.get("id", "")
    guesses = element_name(native).lower(), _TYPES.get(typed, typed), _ANGULAR.get(_ANGULAR_NAME.sub("", own), "")
    # A code's <Style> or x-style is formatting, not a style sheet.
    is_styling = "style" in guesses and not (native.startswith(("<style", "</style")) or "html-" in markup.lower())
    return name if is_styling else next((guess for guess in guesses if guess in HTML_NAMES), name)


# For the start tag of an item, a cell or a row, the open elements whose end tags may be left out before it.
IMPLIED_ENDS = {
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    "td": {"td", "th"},
    "th": {"td", "th"},
    "tr": {"td", "th", "tr"},
}
