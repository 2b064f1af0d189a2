"""XML as a tree of elements that know their bytes, so that content is read exactly as it was written."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple
from xml.parsers import expat

from mtrain_markup.errors import InputError
from mtrain_markup.formats.encoding import choose_xml_encoding
from mtrain_markup.formats.input import Input, decoded
from mtrain_markup.markup.limits import LONGEST_ENTITY
from mtrain_markup.markup.memo import memo_in_use, read_once

_ROOTS_WITH_UNITS = ("xliff", "tmx")
_UNITS = ("trans-unit", "unit", "tu")
_START_TAG = re.compile(rb"""<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>""")
_ENTITY_REFERENCE = re.compile(r"&([^\s&;#]+);")
# XML forbids these, but word processors have them, such as &#x1E; for a hyphen, and Trados exports them.
_CONTROL = (
    r"[\x01-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0{0,6}(?i:[0-8bcef]|1[0-9a-f]|fff[ef])|0{0,6}(?:[0-8]|1[124-9]|2[0-9]|3[01]));"
)
_CONTROL_IN_TEXT, _CONTROL_IN_BYTES = re.compile(_CONTROL), re.compile(_CONTROL.encode())
_BARE_AMPERSAND = re.compile(rb"&[#\w.:\x80-\xff-]{0,64}\Z")  # where the parser has stopped
_UNFINISHED_REFERENCE = re.compile(rb"&(?:#\w{0,11})?\Z")
_REMEDY = "Correct the encoding that the file's first line declares, or save the file as UTF-8."


@dataclass(eq=False, slots=True)
class XmlElement:
    """An element. Its positions count the bytes of the document in UTF-8."""

    reader: "XmlReader"
    parent: "XmlElement | None"
    name: str
    attributes: dict[str, str]
    namespaces: Mapping[str, str]  # by prefix, colon included
    line: int
    start: int
    end_event: int = 0
    children: list["XmlElement"] = field(default_factory=list)
    local_name: str = field(init=False)
    namespace: str = field(init=False)
    _content_start: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        prefix, colon, self.local_name = self.name.rpartition(":")
        self.namespace = self.namespaces.get(prefix + colon, "")

    @property
    def prefix(self) -> str:
        return self.name[: self.name.find(":") + 1]

    @property
    def start_tag(self) -> str:
        return self.reader.text(self.start, self.content_start)

    @property
    def content_start(self) -> int:
        self._content_start = self._content_start or self.reader.tag_end(self.start)
        return self._content_start

    @property
    def is_empty_tag(self) -> bool:
        return self.reader.byte_at(self.content_start - 2) == ord("/")

    @property
    def content_end(self) -> int:
        return self.content_start if self.is_empty_tag else self.end_event

    @property
    def end(self) -> int:
        return self.content_start if self.is_empty_tag else self.reader.tag_end(self.end_event)

    @property
    def content(self) -> str:
        return self.reader.text(self.content_start, self.content_end)

    @property
    def indentation(self) -> str:
        """The white space before the element, from the last line break on."""
        before = self.reader.before(self.start)
        match = re.search(rb"(?:\r\n?|\n)[ \t]*\Z", before)
        return match.group().decode() if match else ""

    @property
    def declarations(self) -> dict[str, str]:
        return {key: value for key, value in self.attributes.items() if key.partition(":")[0] == "xmlns"}

    def find_all(self, *names: str, namespace: str | None = None) -> list["XmlElement"]:
        """The children of these names, in this element's namespace unless another is given."""
        named = [child for child in self.children if child.local_name in names]
        wanted = self.namespace if named and namespace is None else namespace
        return named and [child for child in named if child.namespace == wanted]

    def find(self, name: str, namespace: str | None = None) -> "XmlElement | None":
        for child in self.children:
            if child.local_name == name and child.namespace == (self.namespace if namespace is None else namespace):
                return child
        return None

    def lineage(self) -> Iterator["XmlElement"]:
        """This element, its parent, and so on up to the root."""
        node: XmlElement | None = self
        while node:
            yield node
            node = node.parent

    def inherited(self, attribute: str) -> str | None:
        node = self
        while attribute not in node.attributes and node.parent:
            node = node.parent
        return node.attributes.get(attribute)

    def prefix_of(self, namespace: str) -> str | None:
        return next((prefix for prefix, known in self.namespaces.items() if prefix and known == namespace), None)


class XmlReader:
    """Parses a document. No DTD or external entity is ever loaded, and no entity in content is expanded.

    With `keep`, the tree and the bytes stay, for editing. Otherwise a unit is good until the next is read.
    The document must start with `root`, or without one be XLIFF or TMX.
    With `has_entities`, it may use entities that another file declares.
    """

    def __init__(self, source: Input, *, keep: bool, root: str | None = None, has_entities: bool = False) -> None:
        _check_beginning(source, root)
        self.name, self.bom = source.name, source.bom
        self.encoding = choose_xml_encoding(source.bom, source.beginning)
        self.root: XmlElement | None = None
        self.broken_line: int | None = None  # where it is ill-formed, unless it is only cut off
        self.data = bytearray()
        self._source, self._keep = source, keep
        self._discarded = 0
        self._unparsed = b""
        self._current: XmlElement | None = None
        self._unit: XmlElement | None = None
        self._finished: list[XmlElement] = []
        self._entity_sizes: Counter[str] = Counter()
        self._entity_users: defaultdict[str, list[str]] = defaultdict(list)
        self._parser = expat.ParserCreate("utf-8")
        self._parser.specified_attributes = True
        self._parser.UseForeignDTD(has_entities)  # Nothing is loaded, since no handler is set for that.
        self._parser.DefaultHandler = None  # setting this one, even to nothing, switches expansion off
        self._parser.StartElementHandler = self._open
        self._parser.EndElementHandler = self._close
        self._parser.EntityDeclHandler = self._declare_entity

    @property
    def entities(self) -> Collection[str]:
        """The names of the entities that the document itself declares."""
        return self._entity_sizes.keys()

    def units(self) -> Iterator[XmlElement]:
        """Each translation unit, as soon as it is complete."""
        for text in decoded(self._source, self.encoding, _REMEDY):
            self._parse(text.encode(errors="surrogatepass"), is_last=False)
            yield from self._finished
            if self._finished and not self._keep:
                done = self._finished[-1].end
                del self.data[: done - self._discarded]
                self._discarded = done
            self._finished.clear()
        self._parse(b"", is_last=True)
        yield from self._finished

    def text(self, start: int, end: int) -> str:
        return self.data[start - self._discarded : end - self._discarded].decode()

    def byte_at(self, position: int) -> int:
        return self.data[position - self._discarded]

    def before(self, position: int) -> bytes:
        position -= self._discarded
        return bytes(self.data[max(0, position - 200) : position])

    def tag_end(self, start: int) -> int:
        match = _START_TAG.match(self.data, start - self._discarded)
        assert match, "the parser saw a tag here"
        return match.end() + self._discarded

    def _parse(self, block: bytes, *, is_last: bool) -> None:
        self.data += block
        block = self._unparsed + block
        unfinished = None if is_last else _UNFINISHED_REFERENCE.search(block[-16:])
        self._unparsed = unfinished.group() if unfinished else b""
        # Only the parser's copy changes, and not in length.
        block = _CONTROL_IN_BYTES.sub(lambda match: b"?" * len(match.group()), block.removesuffix(self._unparsed))
        try:
            self._parser.Parse(block, is_last)
        except expat.ExpatError as error:
            cause = "the file ends too early" if is_last else expat.ErrorString(error.code)
            remedy = "Correct the file, or export it again."
            self.broken_line = None if is_last else error.lineno
            if not is_last and _BARE_AMPERSAND.search(self.data[: self._parser.ErrorByteIndex - self._discarded]):
                cause, remedy = "there is an & that starts no reference", "Write it as &amp;, or export the file again."
            raise InputError(
                f"{self.name}, line {error.lineno}, column {error.offset + 1}: not well-formed XML: {cause}. {remedy}"
            ) from None

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        parent = self._current
        namespaces = parent.namespaces if parent else {}
        for key, value in attributes.items():
            if key.startswith("xmlns"):
                namespaces = {**namespaces, key[6:] and f"{key[6:]}:": value}
        parser = self._parser
        node = XmlElement(self, parent, name, attributes, namespaces, parser.CurrentLineNumber, parser.CurrentByteIndex)
        self._current = node
        self.root = self.root or node
        if parent and (self._keep or self._unit):
            parent.children.append(node)
        if not self._unit and node.local_name in _UNITS and node.namespace == self.root.namespace:
            self._unit = node

    def _close(self, name: str) -> None:
        node = self._current
        assert node
        node.end_event = self._parser.CurrentByteIndex
        if node is self._unit:
            self._finished.append(node)
            self._unit = None
        self._current = node.parent

    def _declare_entity(self, name: str, is_parameter: bool, value: str | None, *location: str | None) -> None:
        """Attribute values do expand entities, so refuse those that could fill the memory."""
        if is_parameter:  # Those are never read.
            return
        growth = len(value or "")
        for other in _ENTITY_REFERENCE.findall(value or ""):
            growth += self._entity_sizes[other]
            self._entity_users[other].append(name)
        # An entity may be used before it is declared. Then its users grow with it, and in a circle without end.
        waiting = [name] * bool(growth)
        self._entity_sizes[name] += 0
        while waiting:
            self._entity_sizes[grown := waiting.pop()] += growth
            if self._entity_sizes[grown] > LONGEST_ENTITY:
                place = f"{self.name}, line {self._parser.CurrentLineNumber}: the entity '{grown}'"
                raise InputError(f"{place} expands to more than the limit of {LONGEST_ENTITY} characters. Remove it.")
            waiting += self._entity_users[grown]


def has_units(source: Input) -> bool:
    """Whether the file is one whose translation units `XmlReader.units` can stream."""
    return source.xml_root() in _ROOTS_WITH_UNITS


def first_units(source: Input, count: int) -> bytes:
    """A well-formed document that ends after so many of the file's units. The rest of the file is not read."""
    reader = XmlReader(source, keep=True)
    units = list(islice(reader.units(), count))
    if not units:
        return b""
    _, *around = units[-1].lineage()
    text = reader.text(0, units[-1].end) + "".join(f"</{node.name}>" for node in around)
    return reader.bom + text.encode(reader.encoding)


def _check_beginning(source: Input, root: str | None) -> None:
    source.refuse_archive()
    is_known = source.xml_root() in ((root,) if root else _ROOTS_WITH_UNITS)
    text = source.beginning_as_xml
    if text.startswith("\ufeff"):
        raise InputError(f"{source.name} starts with two byte order marks, so it is not XML. Remove one.")
    if not text.strip():
        raise InputError(f"{source.name} is empty. Export it again.")
    before, declaration, _ = text.partition("<?xml ")
    if declaration and before and (not is_known or not before.strip()):
        line = before.count("\n") + 1
        raise InputError(
            f"{source.name}, line {line}: not well-formed XML: nothing may stand before <?xml. Remove what does."
        )
    if not is_known:
        cause = "is neither XLIFF nor TMX: it does not start with <xliff> or <tmx>"
        raise InputError(
            f"{source.name} {f'does not start with <{root}>' if root else cause}. "
            "Correct it or, if it holds one segment a line, give it a name such as text.txt."
        )


def has_control_character(content: str) -> bool:
    """One that the reader lets pass, though XML does not."""
    return bool(_CONTROL_IN_TEXT.search(content))


def is_well_formed(content: str, *, has_own_entities: bool = False) -> bool:
    """As the content of an element. Namespace prefixes are the business of the document around it."""
    doctype = '<!DOCTYPE r SYSTEM "">' if has_own_entities else ""  # named but not read, it lets any entity pass
    try:
        expat.ParserCreate().Parse(f"{doctype}<r>{content}</r>", True)
    except (expat.ExpatError, UnicodeError):
        return False
    return True


class UnitTree(NamedTuple):
    """The whole of an XLIFF or TMX file, read for editing."""

    reader: XmlReader
    root: XmlElement
    units: Sequence[XmlElement]

    @classmethod
    def of(cls, source: Input) -> "UnitTree":
        reader = XmlReader(source, keep=True)
        units = list(reader.units())
        assert reader.root
        return cls(reader, reader.root, units)

    @classmethod
    def shared(cls, source: Input) -> "UnitTree":
        """The memo in use may give the same tree to others, so it must not be changed."""
        if not memo_in_use():
            return cls.of(source)
        content = source.whole()
        return read_once(("units", source.name, content), lambda: cls.of(source.with_content(content)))
