"""What aapt2 refuses to compile, and what makes String.format throw once the app runs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from mtrain_markup.formats.format_strings import GRAMMARS, InvalidFormat, Name, Use, as_literals
from mtrain_markup.formats.xml.reading import XmlElement, has_control_character
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.checking.spellings import as_html
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.segment import XML, Pair, Segment, Tag
from mtrain_markup.markup.xml_tags import local_name
from mtrain_markup.text.plurals import CATEGORIES, OTHER

# A leading ? refers to a theme's attribute, which only the likes of ?colorPrimary and ?attr/title can be meant to do.
_QUESTION = re.compile(r"\?(?![a-z][A-Za-z0-9_.:]*\Z)[^/]+")
_TAG = r"""<(?P<name>/?[\w:.-]+)(?:"[^"]*"|'[^']*'|[^'">])*>"""
_PIECE = re.compile(rf"<!--.*?-->|<\?.*?\?>|<!\[CDATA\[(?P<cdata>.*?)\]\]>|{_TAG}|(?P<text>[^<]+)", re.DOTALL)
_IN_CDATA = re.compile(r"""\\.|(?P<quote>")|(?P<apostrophe>')""", re.DOTALL)
_IN_TEXT = re.compile(
    r"""\\(?:&\#?\w+;|.)|(?P<quote>"|&quot;|&\#0*34;|&\#x0*22;)|(?P<apostrophe>'|&apos;|&\#0*39;|&\#x0*27;)""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:(u(?![0-9a-fA-F]{4}|[0-9a-fA-F]*\Z))|.)", re.DOTALL)
_SUBSTITUTION = re.compile(
    r"%[%n]|%(?=.)(?P<number>[0-9]+(?:\$|\Z))?(?:<\$?)?[-#+ ,(0-9]*(?P<conversion>.?)", re.DOTALL
)
_OF_DATES = frozenset("DFKMWZkmwyz")
_NAME = re.compile(r"[^\W\d][\w.\-·]*")
_XML_NAME = re.compile(r"[^\W\d][\w.-]*")
_TYPE = re.compile(
    "add-resource|anim|animator|array|attr|bag|bool|color|configVarying|declare-styleable|dimen|drawable|eat-comment|"
    "font|fraction|id|integer|integer-array|interpolator|item|java-symbol|layout|macro|menu|mipmap|navigation|"
    "overlayable|plurals|public|public-group|raw|skip|staging-public-group|string|string-array|style|symbol|"
    "transition|xml|.+:.+"
)
_QUOTED_VALUE = re.compile(r"""=(\\?["']|\\?&quot;)(.*?)\1""")
_COMMENT = re.compile(r"<!--.*?-->|<\?.*?\?>", re.DOTALL)
_JAVA = GRAMMARS["java-printf"]


def misspellings(written: str) -> Iterator[str]:
    """What is refused in a text for want of a backslash."""
    if _bare_apostrophes(written):
        yield "aapt2 refuses an apostrophe without a backslash; write \\'"
    if _QUESTION.fullmatch(written):
        yield "aapt2 takes a text that starts with ? for a reference; write \\?"


def _bare_apostrophes(written: str) -> list[int]:
    """The offsets of apostrophes that are neither escaped nor quoted. A style's tag ends a quotation."""
    found, is_quoted = [], False
    for piece in _PIECE.finditer(written) if "'" in written or "&" in written else ():
        if piece["name"]:
            is_quoted = is_quoted and ":" in piece["name"]
        elif piece.lastgroup:
            for each in (_IN_CDATA if piece["cdata"] else _IN_TEXT).finditer(written, *piece.span(piece.lastgroup)):
                is_quoted ^= bool(each["quote"])
                found += [each.start()] if each["apostrophe"] and not is_quoted else []
    return found


def with_backslashes(written: str) -> str:
    """The text without its `misspellings`."""
    for at in reversed(_bare_apostrophes(written)):
        written = f"{written[:at]}\\{written[at:]}"
    return f"\\{written}" if _QUESTION.fullmatch(written) else written


def text_faults(element: XmlElement, content: str) -> Iterator[str]:
    """What is refused in a string or an item, and cannot be put right by spelling it anew."""
    if "\\u" in content and any(_ESCAPE.findall(content)):
        yield "aapt2 wants four hexadecimal digits after \\u"
    if has_control_character(content):
        yield "aapt2 refuses a control character; write it with \\u"
    if element.attributes.get("formatted", "true").strip().lower() not in ("true", "false"):
        yield 'aapt2 wants "true" or "false" for formatted'
    if element.children and any(each.local_name == "g" and each.find_all("g") for each in element.children):
        yield "aapt2 refuses an <xliff:g> inside another"


def resource_faults(element: XmlElement) -> Iterator[str]:
    """What is refused in a child of <resources>, its texts aside."""
    name = element.attributes.get("name", "")
    if element.name == "string" and len(element.attributes) == 1 and not element.children and _NAME.fullmatch(name):
        return  # as for most
    if prefix := next(_undeclared_prefixes(element), None):
        yield f"aapt2 refuses {short(prefix)} without xmlns:{short(prefix[:-1])} on <resources>"
    if not _TYPE.fullmatch(element.name):
        yield f"aapt2 knows no resource <{short(element.name)}>"
    elif element.name == "item" and "type" not in element.attributes:
        yield "aapt2 wants a type on an <item> that is in no <plurals> or array"
    elif element.name in ("string", "plurals", "string-array", "array", "item") and not _NAME.fullmatch(name.strip()):
        yield "aapt2 wants a name of letters, digits, dots and underscores"
    if element.name not in ("plurals", "string-array"):
        return
    for child in element.children:
        if child.name not in ("item", "skip", "eat-comment"):
            yield f"aapt2 refuses <{short(child.name)}> in <{element.name}>"
    quantities = [each.attributes.get("quantity", "").strip() for each in element.find_all("item")]
    for quantity in quantities if element.name == "plurals" else ():
        if quantity not in (*CATEGORIES, OTHER):
            yield f"aapt2 knows no quantity '{short(quantity)}'"
        elif quantities.count(quantity) > 1:
            yield f"aapt2 refuses the quantity '{quantity}' twice"


def _undeclared_prefixes(element: XmlElement) -> Iterator[str]:
    """The prefixes of the names in an element that no namespace is declared for, as often happens to `xliff:`."""
    waiting = [element]
    for each in waiting:
        waiting += each.children
        for name in (each.name, *each.attributes):
            if (prefix := name[: name.find(":") + 1]) and prefix not in ("xml:", "xmlns:", *each.namespaces):
                yield prefix


def root_faults(root: XmlElement) -> Iterator[str]:
    for name, value in root.attributes.items():
        prefix, colon, local = name.partition(":")
        if colon and not (
            value and _XML_NAME.fullmatch(local) and f"{prefix}:" in ("xml:", "xmlns:", *root.namespaces)
        ):
            yield f"aapt2 refuses the attribute {short(name)}"


def stray_text(between: str) -> Iterator[str]:
    """The fault of what stands between two resources."""
    if not between.isspace() and (text := _COMMENT.sub("", between).strip()):
        yield f"aapt2 refuses text outside a resource: '{short(text)}'"


def substitution_faults(text: Segment) -> Iterator[str]:
    """In a <string> without styles, several substitutions must be numbered, unless one looks like a field of a date."""
    if text.render().count("%") < 2 or any(tag.syntax == XML and tag.name and ":" not in tag.name for tag in text.tags):
        return
    found = [each for each in _SUBSTITUTION.finditer(_shown(text)) if each["conversion"] is not None]
    if (
        len(found) > 1
        and not all(each["number"] for each in found)
        and _OF_DATES.isdisjoint(each["conversion"] for each in found)
    ):
        yield "aapt2 refuses several substitutions without numbers; write %1$s and %2$s, and %% for a percent sign"


def format_faults(source: Segment, target: Segment, has_arguments: bool) -> Iterator[str]:
    """A source with arguments goes through String.format, and so does its translation."""
    if "%" in target.render() and (has_arguments or _arguments(source)):
        try:
            list(_JAVA.uses(_shown(target)))
        except InvalidFormat as fault:
            yield f"String.format would throw: {fault}"


def comparable(source: Segment, target: Segment) -> Pair:
    """aapt2 drops <xliff:g>, escaped HTML is read in any letter case, and %s takes an argument of any type."""
    source, target = (
        as_html(_with_bare_quotes(_without_tags(each, _is_xliff)), lambda tag: tag.syntax != XML)
        for each in (source, target)
    )
    ours = _arguments(source)
    try:
        uses = [(use.name, use.type) for use in _JAVA.uses(_shown(target))]
    except InvalidFormat:
        return source, target
    is_alike = {name for name, _ in uses} == ours.keys() and all(
        name is not None and kind in (ours[name].type, "general") for name, kind in uses
    )
    # Two arguments that only their types tell apart may have traded places.
    is_retyped = any(name in ours and kind != ours[name].type for name, kind in uses if name)
    if ours and is_alike and not (is_retyped and len(ours) > 1 and "$" not in target.text):
        return as_literals(source, "%"), as_literals(target, "%")
    return source, target


def _with_bare_quotes(segment: Segment) -> Segment:
    """In escaped HTML, aapt2 keeps a \\" and drops a bare ", and an attribute is read with any quotes or none."""
    tags = (
        tag if tag.syntax == XML else replace(tag, markup=_QUOTED_VALUE.sub(r'="\2"', tag.markup))
        for tag in segment.tags
    )
    return replace(segment, tags=tuple(tags))


def _arguments(segment: Segment) -> dict[Name, Use]:
    """The arguments of a text that surely is a format string. The `% d` of "50% done" is none."""
    try:
        found = _JAVA.arguments(_shown(segment))
    except InvalidFormat:
        return {}
    return {} if any(" " in use.written for use in found.values()) else found


def _shown(segment: Segment) -> str:
    """The text that the app gets."""
    return decode(_without_tags(segment, lambda tag: tag.syntax == XML).render())


def _is_xliff(tag: Tag) -> bool:
    return tag.syntax == XML and local_name(tag) == "g"


def _without_tags(segment: Segment, is_gone: Callable[[Tag], bool]) -> Segment:
    return only_tags(segment, lambda index: not is_gone(segment.tags[index])).segment if segment.tags else segment
