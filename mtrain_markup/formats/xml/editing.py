"""Changing a few places in an XML document, and leaving every other byte as it was."""

from collections import defaultdict

from mtrain_markup.formats.xml.reading import XmlElement, XmlReader
from mtrain_markup.markup.xml_tags import Attributes, with_attributes, written_attributes


def element(name: str, attributes: Attributes, content: str) -> str:
    return f"<{name}{written_attributes(attributes)}>{content}</{name}>"


class Editor:
    """Collects changes, none of which may lie inside content that another replaces."""

    def __init__(self, reader: XmlReader) -> None:
        self._reader = reader
        self._splices: list[tuple[int, int, str]] = []
        self._attributes: defaultdict[XmlElement, dict[str, str | None]] = defaultdict(dict)
        self._fillings: defaultdict[XmlElement, list[str]] = defaultdict(list)  # for elements written as <name/>

    def set_attributes(self, node: XmlElement, attributes: Attributes) -> None:
        self._attributes[node].update(attributes)

    def set_content(self, node: XmlElement, content: str) -> None:
        self._splices.append((node.content_start, node.content_end, ""))
        self.append(node, content)

    def append(self, node: XmlElement, markup: str) -> None:
        if node.is_empty_tag:
            self._fillings[node].append(markup)
        else:
            self._splices.append((node.content_end, node.content_end, markup))

    def prepend(self, node: XmlElement, markup: str) -> None:
        """For an element that has content."""
        self._splices.append((node.content_start, node.content_start, markup))

    def insert_before(self, node: XmlElement, markup: str) -> None:
        self._splices.append((node.start, node.start, markup))

    def insert_after(self, node: XmlElement, markup: str) -> None:
        """What is inserted at one place stands there in the order of the calls."""
        self._splices.append((node.end, node.end, markup))

    def insert_line_before(self, node: XmlElement, markup: str) -> None:
        """The markup is indented like the node, and stays if the node is removed."""
        at = node.start - len(node.indentation)
        self._splices.append((at, at, node.indentation + markup))

    def replace(self, node: XmlElement, markup: str) -> None:
        self._splices.append((node.start, node.end, markup))

    def remove(self, node: XmlElement) -> None:
        self._splices.append((node.start - len(node.indentation), node.end, ""))

    def render(self) -> bytes:
        """The document in its own encoding. A new character that this lacks becomes a reference."""
        splices = list(self._splices)
        for node in self._attributes.keys() | self._fillings.keys():
            tag = with_attributes(node.start_tag, self._attributes[node])
            if node in self._fillings:
                tag = f"{tag[:-2].rstrip()}>{''.join(self._fillings[node])}</{node.name}>"
            splices.append((node.start, node.content_start, tag))
        reader, pieces, done = self._reader, [], 0
        for start, end, markup in sorted(splices, key=lambda splice: splice[:2]):
            assert start >= done, "changes overlap"
            pieces += [reader.text(done, start), markup]
            done = end
        pieces.append(reader.text(done, len(reader.data)))
        return reader.bom + "".join(pieces).encode(reader.encoding, "xmlcharrefreplace")
