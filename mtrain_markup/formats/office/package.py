"""An Office file as a ZIP archive of parts that name each other. Only the parts that change are written anew."""

import posixpath
import re
import zlib
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from io import BytesIO
from itertools import count
from typing import NamedTuple, cast
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile, ZipInfo

from lxml import etree

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.office.elements import Element, namespace_of

LARGEST_ARCHIVE = 500_000_000  # bytes, unpacked
LARGEST_XML = 50_000_000  # bytes of all the parts that are parsed, which take twenty times that in memory

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the container of the old formats, and of an encrypted new one
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_PROLOG = re.compile(rb"(?:\xef\xbb\xbf)?<\?xml[^>]*utf-8[^>]*\?>\s*", re.IGNORECASE)
_NEW_PROLOG = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'
_PACKED_ALREADY = re.compile(r"\.(?:png|jpe?g|gif|mp[34]|m4[av]|xlsx)\Z", re.IGNORECASE)


class Relationship(NamedTuple):
    """`target` is the name of a part, or an address outside the file, which is never opened."""

    type: str
    target: str
    is_external: bool

    @property
    def kind(self) -> str:
        """The last word of the type, which strict and transitional files share."""
        return self.type.rpartition("/")[2]


class Package:
    def __init__(self, source: Input) -> None:
        self.name = source.name
        _refuse_other_containers(source)
        self._archive = source.archive()
        members = self._archive.infolist()
        if (size := sum(member.file_size for member in members)) > LARGEST_ARCHIVE:
            raise self._too_large(f"{size / 1e6:,.0f} MB", LARGEST_ARCHIVE, "Compress its pictures, or divide it.")
        if any(member.flag_bits & 1 for member in members):
            raise InputError(f"{self.name} is an encrypted ZIP archive. Save it without a password.")
        # Names of parts are equal whatever their case.
        self._members = {_part_name(member.filename): member for member in members}
        self._parts: dict[str, OfficePart] = {}
        self._parsed = 0
        self.root = OfficePart(self, "")

    @property
    def names(self) -> list[str]:
        return [member.filename for member in self._members.values()]

    def part(self, name: str) -> "OfficePart | None":
        key = _part_name(name)
        if key in self._members and key not in self._parts:
            self._parts[key] = OfficePart(self, self._members[key].filename.replace("\\", "/"))
        return self._parts.get(key)

    def add_part(self, name: str, root: Element) -> "OfficePart":
        self._members[_part_name(name)] = ZipInfo(name)
        part = self._parts[_part_name(name)] = OfficePart(self, name)
        part.root, part.is_changed = root, True
        return part

    def checksum(self, name: str) -> int | None:
        member = self._members.get(_part_name(name))
        return member.CRC if member else None

    def parse(self, name: str) -> tuple[bytes, Element]:
        """A part's XML declaration and its root. No DTD is loaded, and no entity is expanded."""
        member = self._members[_part_name(name)]
        self._parsed += member.file_size
        if self._parsed > LARGEST_XML:
            raise self._too_large(f"{self._parsed / 1e6:,.0f} MB of XML", LARGEST_XML, "Divide it.")
        data = self._read(member)
        try:
            root: Element = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True))
        except etree.XMLSyntaxError as error:
            raise self.damaged(f"{name} is not well-formed XML: {error.msg}") from None
        if root.getroottree().docinfo.doctype:
            raise self.damaged(f"{name} has a DOCTYPE, which the format forbids")
        prolog = _PROLOG.match(data)
        return prolog.group() if prolog else _NEW_PROLOG, root

    def damaged(self, cause: str) -> InputError:
        return InputError(f"{self.name} is damaged: {cause}. Copy it again, or open it in Office and save it anew.")

    def written(self) -> bytes:
        """The file with its changed parts. Without any, it is the very bytes that were read."""
        changed = {self._members[key]: part for key, part in self._parts.items() if part.is_changed}
        if not changed:
            return cast(BytesIO, self._archive.fp).getvalue()
        with ZipFile(packed := BytesIO(), "w") as archive:
            for member in self._members.values():
                data = changed[member].serialized() if member in changed else self._read(member)
                header = copy(member)
                header.extra = b""  # It may state the old sizes.
                archive.writestr(header, data, compresslevel=1 if _PACKED_ALREADY.search(member.filename) else None)
        return packed.getvalue()

    def _read(self, member: ZipInfo) -> bytes:
        try:
            with self._archive.open(member) as stream:
                return stream.read(member.file_size + 1)  # so a header that understates the size fills no memory
        except (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError):
            raise self.damaged(f"{member.filename} cannot be unpacked") from None

    def _too_large(self, size: str, limit: int, remedy: str) -> InputError:
        return InputError(f"{self.name} unpacks to {size}, more than the limit of {limit // 10**6} MB. {remedy}")


class OfficePart:
    """A part that holds XML. Whoever changes its tree sets `is_changed`."""

    def __init__(self, package: Package, name: str) -> None:
        self.package, self.name = package, name
        self.is_changed = False
        self._prolog = _NEW_PROLOG
        self._highest = 0

    @cached_property
    def root(self) -> Element:
        self._prolog, root = self.package.parse(self.name)
        return root

    @cached_property
    def relationships(self) -> dict[str, Relationship]:
        found, listing = {}, self.package.part(self._listing_name)
        for each in listing.root.iterchildren("{*}Relationship") if listing else ():
            target, is_external = each.get("Target", ""), each.get("TargetMode") == "External"
            if not is_external:
                target = posixpath.normpath(posixpath.join("/", posixpath.dirname(self.name), target)).lstrip("/")
            found[each.get("Id", "")] = Relationship(each.get("Type", ""), target, is_external)
        return found

    def related(self, *kinds: str) -> Iterator["OfficePart"]:
        for each in self.relationships.values():
            if each.kind in kinds and not each.is_external and (part := self.package.part(each.target)):
                yield part

    def related_in_order(self, kinds: Sequence[str]) -> Iterator[tuple[str, "OfficePart"]]:
        """The parts of these kinds, each with its kind: sorted by that, and then as this part's text names them."""
        found = {key: each for key, each in self.relationships.items() if each.kind in kinds and not each.is_external}
        mentions = self.root.xpath("//@*[starts-with(name(), 'r:')]", smart_strings=False) if len(found) > 1 else []
        keys = dict.fromkeys([*filter(found.__contains__, mentions), *sorted(found, key=lambda key: found[key].target)])
        for key in sorted(keys, key=lambda key: kinds.index(found[key].kind)):
            if part := self.package.part(found[key].target):
                yield found[key].kind, part

    def identifier_of(self, wanted: Relationship) -> str:
        """The identifier of this relationship, which is added if the part lacks it."""
        if known := next((key for key, each in self.relationships.items() if each == wanted), None):
            return known
        identifier = next(key for number in count(1) if (key := f"rId{number}") not in self.relationships)
        listing = self.package.part(self._listing_name) or self.package.add_part(
            self._listing_name, etree.fromstring(f'<Relationships xmlns="{_RELATIONSHIPS}"/>')
        )
        attributes = {"Id": identifier, "Type": wanted.type}
        if wanted.is_external:
            attributes |= {"Target": wanted.target, "TargetMode": "External"}
        else:
            attributes["Target"] = posixpath.relpath(f"/{wanted.target}", f"/{posixpath.dirname(self.name)}")
        etree.SubElement(listing.root, f"{namespace_of(listing.root)}Relationship", attributes)
        listing.is_changed, self.relationships[identifier] = True, wanted
        return identifier

    def new_identifier(self, attribute: str) -> int:
        """A number that no element of the part has as this attribute."""
        if not self._highest:
            values = (each.get(attribute, "") for each in self.root.iter("*"))
            self._highest = max((int(each) for each in values if each.isdecimal()), default=0)
        self._highest += 1
        return self._highest

    def serialized(self) -> bytes:
        return self._prolog + etree.tostring(self.root.getroottree(), encoding="UTF-8", xml_declaration=False)

    @property
    def _listing_name(self) -> str:
        folder, name = posixpath.split(self.name)
        return posixpath.join(folder, "_rels", f"{name}.rels")


def _part_name(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def _refuse_other_containers(source: Input) -> None:
    if not source.beginning:
        raise InputError(f"{source.name} is empty. Save or copy it again.")
    if not source.beginning.startswith(_COMPOUND_FILE):
        return
    if "EncryptedPackage".encode("utf-16-le") in b"".join(source.blocks()):
        raise InputError(f"{source.name} is encrypted. Open it in Office, remove its password, and save it.")
    raise InputError(
        f"{source.name} is in the old binary format of .doc and .ppt, whatever its name. "
        "Open it in Office or LibreOffice, and save it as .docx or .pptx."
    )
