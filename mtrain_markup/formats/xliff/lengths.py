"""How long a unit says that its target may be."""

from mtrain_markup.formats.base import MaxLength
from mtrain_markup.formats.xliff.vendors import MEMOQ
from mtrain_markup.formats.xml.reading import XmlElement

_SIZES = "urn:oasis:names:tc:xliff:sizerestriction:2.0"


def max_lengths1(unit: XmlElement) -> tuple[MaxLength, ...]:
    """A width without a unit is in pixels by the standard, but tools mean characters, which is the weaker limit."""
    counts_characters = unit.inherited("size-unit") in (None, "char", "glyph", "col")
    width = unit.inherited("maxwidth")
    memoq = unit.prefix_of(MEMOQ)
    return _stated(
        (width if counts_characters else None, None),
        (width if unit.inherited("size-unit") == "byte" else None, "utf-8"),
        (unit.inherited("maxbytes"), "utf-8"),
        (memoq and unit.attributes.get(f"{memoq}maxlengthchars"), None),
    )


def max_lengths2(unit: XmlElement) -> tuple[MaxLength, ...]:
    """By the standard profiles of the size and length restriction module."""
    prefix = unit.prefix_of(_SIZES)
    file = next((node for node in unit.lineage() if node.local_name == "file"), None) if prefix else None
    profiles = file.find("profiles", _SIZES) if file else None
    if not profiles:
        return ()
    size, storage = (unit.attributes.get(f"{prefix}{name}Restriction", "") for name in ("size", "storage"))
    encoding = {"xliff:utf8": "utf-8", "xliff:utf16": "utf-16-le", "xliff:utf32": "utf-32-le"}.get(
        profiles.attributes.get("storageProfile", "")
    )
    counts_characters = profiles.attributes.get("generalProfile") == "xliff:codepoints"
    return _stated(
        (size.rpartition(",")[2] if counts_characters else None, None),
        (storage.rpartition(",")[2] if encoding else None, encoding),
    )


def _stated(*limits: tuple[str | None, str | None]) -> tuple[MaxLength, ...]:
    """Tools write 0, -1 or * where there is no limit."""
    sizes = (((size or "").strip(), encoding) for size, encoding in limits)
    return tuple(
        MaxLength(int(size), encoding) for size, encoding in sizes if size.isdecimal() and len(size) < 10 and int(size)
    )
