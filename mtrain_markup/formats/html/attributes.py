"""The attributes that a reader sees or hears."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mtrain_markup.formats.html.templates import with_code_in_tags_hidden, with_code_in_value_hidden
from mtrain_markup.formats.notation import Notation, with_copies, with_harmless_braces
from mtrain_markup.markup.editing import merged
from mtrain_markup.markup.html import INLINE
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.readable import is_readable
from mtrain_markup.markup.segment import LITERAL, XML, Segment, Span, Tag, attributes, element_name
from mtrain_markup.markup.syntaxes import formulas, markdown, xml
from mtrain_markup.markup.syntaxes.base import Found
from mtrain_markup.markup.target import Target
from mtrain_markup.text.languages import closeness

_ATTRIBUTE = re.compile(r"""([^\s=<>/"']+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")
_EVERYWHERE = frozenset(
    {"title", "xlink:title", "alt", "placeholder"}
    | {"aria-label", "aria-description", "aria-placeholder", "aria-roledescription", "aria-valuetext"}
)
_OF_ELEMENT = {"option": "label", "optgroup": "label", "track": "label", "table": "summary", "th": "abbr"}
_DESCRIPTION = re.compile(r"(?:(?:og|twitter):)?(?:description|title|image:alt)|keywords", re.IGNORECASE)
_SHOWN = INLINE - {"a"} | {"br"}
_NUMBERING = re.compile(r"\A(?:\d{1,2}\.)+\d{0,2}(?:\s|&nbsp;|&#160;)+(?=[A-Z][a-z ])")  # of a heading
_COMPONENT = re.compile(r"<(?:[A-Z]\w*[a-z]|\w+-\w)")
_DRAWN_CLASS = re.compile(
    r"(?<!\S)(?:(?:google-)?material-(?:icons?|symbols?)\S*|google-symbols|(?:icon-)?ligatures?"
    r"|mermaid|katex\S*|arithmatex|math (?:inline|display)|math-(?:inline|display|tex))(?!\S)"
)
_DRAWN_ELEMENT = re.compile(r"(?:mat|md|v|mwc|q)-icon|(?:la|ka)?tex|(?:inline|block)(?:math|code)|mjx-container")
_ICON_CLASS = re.compile(r"(?<!\S)(?!has-|with-|no-)\S*(?:icons?|symbols?|glyph)(?!\S)", re.IGNORECASE)
_ICON_FONT = re.compile(r"font-family:[^;]{0,100}(?:icons|symbols)", re.IGNORECASE)
LIGATURE = re.compile(r"\s*[a-z\d_]+\s*")
LANGUAGE_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_]\w+)*")
_PHP = re.compile(r"<\?(?:(?!<\?).)*?\?>", re.DOTALL)
_END_TAG = re.compile(r"</\w+>|<br ?/?>")
_QUOTES = {'"': "&quot;", "'": "&#39;"}


class Attribute(NamedTuple):
    """The range is that of the value in the tag, with its quotation marks."""

    name: str
    start: int
    end: int
    quote: str
    value: str

    def spelled(self, text: str) -> str:
        quote = self.quote or '"'
        marks = zip(text, with_code_in_value_hidden(text), strict=True)  # Code keeps its quotation marks.
        return quote + "".join(_QUOTES[quote] if seen == quote else own for own, seen in marks) + quote


def find_attributes(tag: str) -> dict[str, Attribute]:
    """The tag's attributes that have a value, by their names in lower case."""
    found: dict[str, Attribute] = {}
    for match in _ATTRIBUTE.finditer(with_code_in_tags_hidden(tag), 1 + len(element_name(tag))):
        if written := tag[slice(*match.span(2))]:
            quote = written[0] if written[0] in _QUOTES and written[0] == written[-1] else ""
            value = written[1:-1] if quote else written
            found.setdefault(match[1].lower(), Attribute(match[1], *match.span(2), quote, value))
    return found


def readable_attributes(tag: str) -> list[Attribute]:
    element = element_name(tag).lower()
    if "=" not in tag or not element:
        return []
    found = find_attributes(tag)
    values = {name: attribute.value for name, attribute in found.items()}
    if element == "style" or (element == "link" and "stylesheet" in values.get("rel", "stylesheet").lower()):
        return []  # Their title names a set of style sheets.
    names = {*_EVERYWHERE, _OF_ELEMENT.get(element)}
    if _COMPONENT.match(tag):
        names = {name for name, each in found.items() if is_readable(each.name, each.value)}
    if element == "meta" and _DESCRIPTION.fullmatch(
        values.get("name") or values.get("property") or values.get("itemprop", "")
    ):
        names.add("content")
    # A button with a name sends its value to the server.
    if element == "input" and values.get("type", "").lower() in ("submit", "reset", "button") and "name" not in found:
        names.add("value")
    # The value only seems to end where code that is not known has quotation marks of its own.
    whole = (each for each in found.values() if each.value.count("{") == each.value.count("}"))
    return [each for each in whole if each.name.lower() in names and each.value.strip()]


def says_no(values: Mapping[str, str]) -> bool | None:
    """Whether an element with these attributes forbids translating. None if it leaves that to its parent."""
    answer = values.get("translate", "-").lower()
    if answer in ("no", "yes", ""):
        return answer == "no"
    return "notranslate" in _classes(values).split() or None


def is_drawn(element: str, values: Mapping[str, str]) -> bool:
    """Whether the element's text is shown as an icon, a formula or a diagram, and never as words."""
    return bool(_DRAWN_ELEMENT.fullmatch(element) or _DRAWN_CLASS.search(_classes(values)))


def may_be_icon(element: str, values: Mapping[str, str]) -> bool:
    """Whether the element is an icon if it holds only a LIGATURE. A site can name its font of icons as it likes."""
    is_named = _ICON_CLASS.search(_classes(values)) or _ICON_FONT.search(values.get("style", ""))
    return element.endswith("icon") or (element in ("i", "span", "div") and bool(is_named))


def _classes(values: Mapping[str, str]) -> str:
    return values.get("class") or values.get("className", "")


def is_foreign(element: str, values: Mapping[str, str], language: str | None) -> bool | None:
    """Whether an element is marked as being in another language than the page. None if it is not marked."""
    own = values.get("lang") or values.get("xml:lang") or values.get("systemlanguage") or ""
    if element == "html" or not LANGUAGE_CODE.fullmatch(own):
        return None
    is_in_menu = element in ("a", "option", "button")  # A menu names even the page's own language in that language.
    return is_in_menu or bool(language and not closeness(own, language))


class AttributeNotation(Notation):
    """A caption or a tooltip may hold HTML or Markdown."""

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        code = [Found(*match.span(), "value", "placeholder") for match in _PHP.finditer(content)]
        segment = xml.read(content) if _END_TAG.search(content) and not code else Segment(content)
        syntaxes = {*syntaxes, formulas.SWITCH, *markdown.shown_by(content)}
        return with_harmless_braces(read_text(segment, syntaxes, is_wrapped=True, certain=code))

    def escaped(self, result: Target, source: Segment) -> Target:
        return result


class _ParameterNotation(AttributeNotation):
    """A program escapes the value of a parameter, so a reference in it would be shown as it is spelled."""

    def escaped(self, result: Target, source: Segment) -> Target:
        return Notation.escaped(self, result, source)


ATTRIBUTE, PARAMETER = AttributeNotation(), _ParameterNotation()


@dataclass(frozen=True, eq=False)
class WithAttributes(Notation):
    """The notation of a text whose HTML tags have texts of their own. `language` is the page's, if that is known."""

    language: str | None = field(default=None, kw_only=True)

    def for_engine(self, source: Segment) -> Segment:
        foreign = [
            Span(tag.offset, source.tags[tag.partner].offset, "copied", LITERAL)
            for tag in source.tags
            if tag.kind == "open" and tag.partner and "lang" in tag.markup and self._is_foreign(tag)
        ]
        return with_copies(with_copied_contents(source, foreign), _NUMBERING, "boundary")

    def renders(self, source: Segment, added: Tag) -> bool:
        """A browser shows any style. An added link is left to a person, who can tell where it leads."""
        if added.syntax == XML:
            return added.name.lower() in _SHOWN
        return not added.markup.strip("*_")

    def texts_in(self, tag: Tag) -> list[Attribute]:
        return readable_attributes(tag.markup) if tag.syntax == XML else []

    def subflows(self, source: Segment) -> Mapping[str, Notation]:
        return {each.value: ATTRIBUTE for tag in self._open_tags(source) for each in self.texts_in(tag)}

    def with_subflows(self, result: Target, source: Segment, translations: Mapping[str, str]) -> Target:
        if not translations:
            return result
        tags = {tag.markup: self._translated(tag, translations) for tag in self._open_tags(source)}
        placements = [replace(placed, tag=tags.get(placed.tag, placed.tag)) for placed in result.tags]
        return result.with_tags(placements)

    def _is_foreign(self, tag: Tag) -> bool:
        return bool(is_foreign(tag.name.lower(), attributes(tag.markup), self.language))

    def _open_tags(self, source: Segment) -> Iterator[Tag]:
        """The source's tags that are neither under translate="no" nor in another language."""
        closed_until = -1
        for index, tag in enumerate(source.tags):
            if index < closed_until:
                continue
            values = {name: each.value for name, each in find_attributes(tag.markup).items()}
            if tag.syntax == XML and (says_no(values) or self._is_foreign(tag)):
                closed_until = tag.partner or index
            else:
                yield tag

    def _translated(self, tag: Tag, translations: Mapping[str, str]) -> str:
        markup = tag.markup
        for each in reversed(self.texts_in(tag)):
            if (text := translations[each.value]) != each.value:
                markup = markup[: each.start] + each.spelled(text) + markup[each.end :]
        return markup


def with_copied_contents(segment: Segment, contents: Iterable[Span]) -> Segment:
    """The segment in which these contents of its elements, given in order, are copied."""
    outer: list[Span] = []
    for span in contents:
        if span.start < span.end and not (outer and span.start < outer[-1].end):
            outer.append(span)
    return replace(segment, spans=tuple(merged(outer, segment.spans))) if outer else segment
