"""Hashes of all that a file has besides its words, to tell whether its author or a reviewer has changed its layout."""

import hashlib
import re
from collections.abc import Iterable

from lxml import etree

from mtrain_markup.errors import InputError
from mtrain_markup.formats.office.elements import Element, name_of, own_attribute, references, split_name
from mtrain_markup.formats.office.inline import BOOKMARK, FIELD, codes_in
from mtrain_markup.formats.office.package import OfficePart
from mtrain_markup.formats.office.paragraph import OfficeParagraph
from mtrain_markup.formats.office.texts import Holder, OfficeText, TextFinder

# Office changes these whenever it saves a file.
_PASSING_PARTS = re.compile(
    r"(?:\.rels|content_types\]\.xml|/(?:app|settings|websettings|fonttable|viewprops|people)\.xml|/thumbnail\.\w+|/)\Z",
    re.IGNORECASE,
)
_PASSING_MARKUP = re.compile(rb"<(\w+:(?:modified|lastModifiedBy|lastPrinted|revision|rsid))\b.*?</\1>")
_PASSING_ATTRIBUTE = re.compile(r"rsid\w*|paraId|textId|Ignorable|dirty|space")
_PASSING_ELEMENTS = frozenset({"", "proofErr", "lastRenderedPageBreak", "bookmarkEnd"})
_PASSING_BOOKMARKS = ("_GoBack", "_Hlk", "OLE_LINK")


class Fingerprints:
    """`whole` is for the file without its plain paragraphs, which are those with no objects but links and breaks.

    `looks` has a hash of each paragraph's own formatting, and `of_text` one of that and of the text's place.
    """

    def __init__(self, found: TextFinder, fixed_texts: Iterable[str]) -> None:
        """`fixed_texts` count as layout, since no translation of their own would keep them."""
        self.of_text: dict[OfficeText, str] = {}
        self.looks: dict[OfficeText, str] = {}
        self.plain: set[OfficeText] = set()
        self._holders: dict[Element, list[tuple[Holder, OfficeText]]] = {}
        for text in (each for each in found.texts if each.is_translatable):
            for holder in (text.holder, *text.copies):
                self._holders.setdefault(holder.element, []).append((holder, text))
        self._tokens: list[object] = []
        for part in found.parts:
            self._walk(part, part.root, self._tokens)
        self._tokens += fixed_texts
        package, walked = found.main.package, set(found.parts)
        others = (package.part(name) for name in package.names if not _PASSING_PARTS.search(name))
        self.whole = _hash([*self._tokens, *sorted(_of_part(each) for each in others if each and each not in walked)])

    def _walk(self, part: OfficePart, element: Element, tokens: list[object]) -> None:
        if _is_passing(element):
            return
        hidden: set[str | None] = set()  # the attributes that are texts, and None if the content is one
        for holder, text in self._holders.get(element, ()):
            if isinstance(holder, OfficeParagraph):
                self._walk_paragraph(holder, text)
                return
            self.of_text.setdefault(text, _hash([len(self._tokens)]))
            hidden.add(holder.attribute)
        values = {key: "" if key in hidden else value for key, value in element.items() if not _is_passing_key(key)}
        for key, identifier in references(element).items():
            found = part.relationships.get(identifier)
            values[key] = found.target if found and found.is_external else ""
        tokens.append((name_of(element), sorted(values.items()), None in hidden or (element.text or "").strip()))
        for child in element:
            self._walk(part, child, tokens)
        tokens.append(None)

    def _walk_paragraph(self, paragraph: OfficeParagraph, text: OfficeText) -> None:
        part, own = paragraph.part, list[object]([paragraph.element.tag, *sorted(paragraph.spelling.usual)])
        for properties in paragraph.element.iterchildren("{*}pPr"):
            self._walk(part, properties, own)
        self.of_text.setdefault(text, _hash([len(self._tokens), self.looks.setdefault(text, _hash(own))]))
        before = len(self._tokens)
        for each in paragraph.element.iterchildren("{*}bookmarkStart"):
            self._walk(part, each, self._tokens)
        # A translation has its objects in another order.
        for code in sorted(codes_in(paragraph.nodes), key=lambda code: (code.name, code.identity)):
            if code.name in ("a", "br", "tab", BOOKMARK):
                continue
            self._tokens.append((code.name, code.identity))
            for element, _ in code.opening if code.children is None and code.name != FIELD else ():
                self._walk(part, element, self._tokens)
        if len(self._tokens) == before and name_of(paragraph.element) == "p" and not text.copies:
            self.plain.add(text)
        else:
            self._tokens.append("p")


def _is_passing(element: Element) -> bool:
    name = name_of(element)
    is_bookmark = name == "bookmarkStart" and own_attribute(element, "name").startswith(_PASSING_BOOKMARKS)
    return is_bookmark or name in _PASSING_ELEMENTS


def _is_passing_key(key: str) -> bool:
    return bool(_PASSING_ATTRIBUTE.fullmatch(split_name(key)[1]))


def _of_part(part: OfficePart) -> str:
    """A part without text. Programs spell the same XML in different ways."""
    try:
        if part.name.lower().endswith(".xml"):
            return _hash([_PASSING_MARKUP.sub(b"", etree.tostring(part.root, method="c14n"))])
    except (InputError, etree.C14NError):
        pass  # Such a part is only ever copied, so its bytes will do.
    return str(part.package.checksum(part.name))


def _hash(tokens: Iterable[object]) -> str:
    return hashlib.sha256(repr(tokens).encode()).hexdigest()[:12]
