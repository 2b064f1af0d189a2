"""The attributes that a reader sees or hears."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from mtrain_markup.formats.notation import Notation, with_copies, with_harmless_braces
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.segment import XML, Segment, element_name
from mtrain_markup.markup.target import Target

_ATTRIBUTE = re.compile(r"""([^\s=<>/"']+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")
_EVERYWHERE = frozenset({"title", "alt", "placeholder", "aria-label", "aria-description"})
_OF_ELEMENT = {"option": "label", "optgroup": "label", "track": "label", "table": "summary", "th": "abbr"}
_DESCRIPTION = re.compile(r"(?:(?:og|twitter):)?(?:description|title|image:alt)|keywords", re.IGNORECASE)
_NUMBERING = re.compile(r"\A(?:\d{1,2}\.)+\d{0,2}(?:\s|&nbsp;|&#160;)+(?=[A-Z][a-z ])")  # of a heading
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
        return quote + text.replace(quote, _QUOTES[quote]) + quote


def find_attributes(tag: str) -> dict[str, Attribute]:
    """The tag's attributes that have a value, by their names in lower case."""
    found: dict[str, Attribute] = {}
    for match in _ATTRIBUTE.finditer(tag, 1 + len(element_name(tag))):
        if written := match[2]:
            quote = written[0] if written[0] in _QUOTES and written[0] == written[-1] else ""
            name = match[1].lower()
            found.setdefault(name, Attribute(name, *match.span(2), quote, written[1:-1] if quote else written))
    return found


def readable_attributes(tag: str) -> list[Attribute]:
    element = element_name(tag).lower()
    if "=" not in tag or not element or element in ("link", "style"):  # their title names a set of style sheets
        return []
    found = find_attributes(tag)
    values = {name: attribute.value for name, attribute in found.items()}
    names = {*_EVERYWHERE, _OF_ELEMENT.get(element)}
    if element == "meta" and _DESCRIPTION.fullmatch(values.get("name") or values.get("property", "")):
        names.add("content")
    # A button with a name sends its value to the server.
    if element == "input" and values.get("type", "").lower() in ("submit", "reset", "button") and "name" not in found:
        names.add("value")
    # A template's {% trans "…" %} has quotation marks of its own, at which the value only seems to end.
    whole = (each for each in found.values() if each.value.count("{") == each.value.count("}"))
    return [each for each in whole if each.name in names and each.value.strip()]


def says_no(values: Mapping[str, str]) -> bool | None:
    """Whether an element with these attributes forbids translating. None if it leaves that to its parent."""
    answer = values.get("translate", "-").lower()
    if answer in ("no", "yes", ""):
        return answer == "no"
    return "notranslate" in values.get("class", "").split() or None


class AttributeNotation(Notation):
    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        return with_harmless_braces(read_text(Segment(content), syntaxes, is_wrapped=True))

    def escaped(self, result: Target, source: Segment) -> Target:
        return result


ATTRIBUTE = AttributeNotation()


class WithAttributes(Notation):
    """The notation of a text whose HTML tags have texts of their own."""

    def for_engine(self, source: Segment) -> Segment:
        return with_copies(source, _NUMBERING, "boundary")

    def subflows(self, source: Segment) -> Mapping[str, Notation]:
        return {each.value: ATTRIBUTE for tag in _open_tags(source) for each in readable_attributes(tag)}

    def with_subflows(self, result: Target, source: Segment, translations: Mapping[str, str]) -> Target:
        if not translations:
            return result
        tags = {tag: _translated(tag, translations) for tag in _open_tags(source)}
        placements = [replace(placed, tag=tags.get(placed.tag, placed.tag)) for placed in result.tags]
        return result.with_tags(placements)


def _open_tags(source: Segment) -> Iterator[str]:
    """The source's tags that are not under translate="no"."""
    closed_until = -1
    for index, tag in enumerate(source.tags):
        if tag.syntax != XML or index < closed_until:
            continue
        if says_no({name: each.value for name, each in find_attributes(tag.markup).items()}):
            closed_until = tag.partner or index
        else:
            yield tag.markup


def _translated(tag: str, translations: Mapping[str, str]) -> str:
    for each in reversed(readable_attributes(tag)):
        if (text := translations[each.value]) != each.value:
            tag = tag[: each.start] + each.spelled(text) + tag[each.end :]
    return tag
