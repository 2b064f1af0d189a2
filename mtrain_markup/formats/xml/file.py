"""A whole XML file as text, for the readers of layouts, which count characters where the parser counts bytes."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from html import escape

from mtrain_markup.formats.input import Input
from mtrain_markup.formats.text_file import LINE_END, TextFile
from mtrain_markup.formats.xml.reading import XmlElement, XmlReader
from mtrain_markup.markup import entities
from mtrain_markup.markup.limits import DEEPEST_NESTING

XML_SPACE = " \t\r\n"
CDATA_START, CDATA_END = "<![CDATA[", "]]>"
# What may stand in an element besides text and elements.
NOT_TEXT = re.compile(r"<!\[CDATA\[(?P<cdata>.*?)\]\]>|<!--(?P<comment>.*?)-->|<\?.*?\?>", re.DOTALL)

_CONTINUATION_BYTE = re.compile(rb"[\x80-\xbf]")
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\w+);")
_OWN_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)")


class XmlFile:
    """With `has_entities`, the file may use entities that it does not declare, as a chapter of a book does."""

    def __init__(self, source: Input, root: str, *, has_entities: bool = False) -> None:
        reader = XmlReader(source, keep=True, root=root, has_entities=has_entities)
        for _ in reader.units():
            pass
        assert reader.root
        self.root = reader.root
        self.declared_entities = reader.entities
        self.file = TextFile(source.name, reader.data.decode(), reader.bom, reader.encoding)
        self._continuations = array("q", (match.start() for match in _CONTINUATION_BYTE.finditer(reader.data)))

    def _at(self, position: int) -> int:
        return position - bisect_left(self._continuations, position)

    def outside(self, element: XmlElement) -> tuple[int, int]:
        """The range of an element with its tags."""
        return self._at(element.start), self._at(element.end)

    def inside(self, element: XmlElement) -> tuple[int, int]:
        return self._at(element.content_start), self._at(element.content_end)

    def gaps(self, element: XmlElement) -> list[tuple[int, int]]:
        """The ranges of an element's content before, between and after its children."""
        start, end = self.inside(element)
        edges = [start, *(edge for child in element.children for edge in self.outside(child)), end]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def has_own_text(self, element: XmlElement) -> bool:
        return any(characters_of(self.file.text[start:end]).strip(XML_SPACE) for start, end in self.gaps(element))

    def elements(self) -> Iterator[XmlElement]:
        """All elements, in the order of their start tags."""
        waiting = [(self.root, 1)]
        while waiting:
            element, depth = waiting.pop()
            if depth > DEEPEST_NESTING:
                place = self._at(element.start)
                raise self.file.error(place, f"the elements nest deeper than the limit of {DEEPEST_NESTING}.")
            yield element
            waiting += ((child, depth + 1) for child in reversed(element.children))


def characters_of(content: str) -> str:
    """What a parser makes of content that has no elements. An entity of the document's own stays as it is written."""
    if "<" in content:
        content = NOT_TEXT.sub(lambda match: escape(match["cdata"] or ""), content)
    return _REFERENCE.sub(lambda match: entities.resolve(match.group()) or "", LINE_END.sub("\n", content))


def is_plain_text(element: XmlElement) -> bool:
    """Whether `characters_of` knows all of an element's content."""
    return not element.children and not _OWN_ENTITY.search(NOT_TEXT.sub("", element.content))


def as_content(text: str, original: str, file: TextFile) -> str:
    """A text as an element's content. It stands in a CDATA section if the original does, and if it can."""
    section = NOT_TEXT.fullmatch(original)
    is_encodable = text.encode(file.encoding, "ignore").decode(file.encoding) == text
    if section and section["cdata"] is not None and is_encodable and CDATA_END not in text and "\r" not in text:
        return CDATA_START + file.with_own_newlines(text) + CDATA_END
    written = escape(text, quote=False).replace("\r", "&#xD;")
    for character, spelling in (('"', "&quot;"), ("'", "&apos;"), ("\n", "&#xA;"), ("\n", "&#10;")):
        written = written.replace(character, spelling) if spelling in original else written
    return file.with_own_newlines(written)
