"""The strings of .NET's resource files: .resx, and the .resw of Windows apps."""

import re
from dataclasses import dataclass, replace
from functools import partial

from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.left_prose import looks_like_prose
from mtrain_markup.formats.monolingual.layout import Layout, Node, Slot
from mtrain_markup.formats.monolingual.limits import MOST_VALUES, too_many_values
from mtrain_markup.formats.notation import with_copies
from mtrain_markup.formats.po.notation import AccessKeys
from mtrain_markup.formats.resources import FormatStringNotation
from mtrain_markup.formats.xml.file import XmlFile, as_content, characters_of, is_plain_text
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.markup.context import Notes
from mtrain_markup.markup.segment import Segment

_SIGNS = {"csharp": re.compile(r"\{\d+[,:}]")}
# A form's designer keeps its own data in strings too, and so do the properties of a control that nobody reads.
_NOT_FOR_READERS = re.compile(
    r">>.*|\$this\.(?:Name|Language|Type)"
    r"|.*\.(?:\w*ImageKey|DefaultExt|FontFamily|FontWeight|FlowDirection"
    r"|HelpKeyword|HelpNamespace|ImageLocation|CustomFormat|Modifiers|AccessKey)"
)
# These are the names of such properties too, but also end the keys of messages, as in Error.Source.
_PROPERTY_OR_WORD = re.compile(r".*\.(?:Mask|Visibility|\w*Alignment|\w*Uri|Source|Key)")
# Microsoft's tools take {Locked} in a comment for "do not translate", and {Locked="word"} for "keep this word".
_LOCKED = re.compile(r"\{Locked(?:=([^{}]*(?:\{[^{}]*\}[^{}]*)*))?\}|@Invariant\b", re.IGNORECASE)
_LONGEST = re.compile(r"\{MaxLength=(\d{1,6})\}")


@dataclass(frozen=True, eq=False)
class _ResxNotation(FormatStringNotation):
    locked: re.Pattern[str] | None = None

    def for_engine(self, source: Segment) -> Segment:
        return with_copies(source, self.locked) if self.locked else source


def read(source: Input, encoding: Encoding) -> Layout:
    document = XmlFile(source, "root")
    file, elements = document.file, document.root.children
    if len(elements) > MOST_VALUES:
        raise too_many_values(file, document.outside(elements[MOST_VALUES])[0])
    values = {each: value for each in elements if (value := _string_value(each))}
    texts = {each: characters_of(value.content) for each, value in values.items()}
    notation = _ResxNotation(".NET", _SIGNS, AccessKeys("", list(texts.values())))
    root = Node("", *document.outside(document.root))
    root.inside = None if document.root.is_empty_tag else document.inside(document.root)
    for element in elements:
        name = element.attributes.get("name", "")
        node = Node(name if element.name == "data" else f"{element.name}/{name}", *document.outside(element))
        if element in values:
            node.slot = _slot(document, element, values[element], texts[element], notation)
            node.is_blank = not texts[element]
        root.add(node)
    return Layout(file, root)


def has_text(file: Input) -> bool:
    """Many forms have a .resx with nothing but pictures."""
    root = read(file, Encoding()).root
    return any(each.slot and each.slot.is_translatable for each in root.children.values()) if root else False


def _string_value(element: XmlElement) -> XmlElement | None:
    """The element that holds a resource's text, unless it is a picture, a number or another object."""
    kind = element.attributes.get("type", "System.String").partition(",")[0].strip()
    if element.name != "data" or "mimetype" in element.attributes or kind != "System.String":
        return None
    value = element.find("value") or element
    return value if is_plain_text(value) else None


def _is_for_readers(name: str, text: str) -> bool:
    return not _NOT_FOR_READERS.fullmatch(name) and (not _PROPERTY_OR_WORD.fullmatch(name) or looks_like_prose(text))


def _slot(document: XmlFile, element: XmlElement, value: XmlElement, text: str, notation: _ResxNotation) -> Slot:
    comment = characters_of(found.content).strip() if (found := element.find("comment")) else ""
    locks = _LOCKED.findall(comment)
    if words := sorted(re.findall(r'"([^"]+)"', "".join(locks)), key=len, reverse=True):
        notation = replace(notation, locked=re.compile("|".join(map(re.escape, words))))
    is_translatable = "" not in locks and _is_for_readers(element.attributes.get("name", ""), text)
    notes = Notes(comment=comment, max_length=int(longest[1]) if (longest := _LONGEST.search(comment)) else None)
    spell = partial(as_content, original=value.content, file=document.file)
    return Slot(*document.inside(value), text, notation, spell, is_translatable=is_translatable, notes=notes)
