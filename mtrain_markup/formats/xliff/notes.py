"""What an XLIFF file of any version says of a unit: its key, its notes, and what its codes stand for."""

import re
from collections.abc import Iterator

from mtrain_markup.formats.xliff.plurals import plural_note
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.formats.xml.units import TOOL
from mtrain_markup.markup import entities
from mtrain_markup.markup.context import Notes, PlaceholderNote
from mtrain_markup.markup.syntaxes import xml

# A number or a hash, as tools give their units, tells a translator nothing.
_MEANINGLESS_ID = re.compile(r"(?:[a-z]{1,2}[-_]?)?[\da-f:_.-]*\d[\da-f:_.-]*", re.IGNORECASE)
_MEANINGS = ("meaning", "x-gettext-msgctxt", "x-po-msgctxt")
_COMMENTS = ("x-po-autocomment", "x-comment", "description")
_NOT_FOR_TRANSLATING = ("location", "po-translator", TOOL)


def notes_of(unit: XmlElement, target_language: str | None) -> Notes:
    remarks = list(_remarks(unit))
    if unit.parent and unit.parent.local_name == "group" and not remarks:
        remarks = list(_remarks(unit.parent)) if "plural" in unit.parent.attributes.get("restype", "") else []
    plural = plural_note(unit, target_language)
    name = plural.message if plural and plural.category else unit.attributes.get("id", "")
    key = unit.attributes.get("resname") or unit.attributes.get("name") or name
    source = unit.find("source")
    is_telling = not _MEANINGLESS_ID.fullmatch(re.sub(r"\[\d\]$", "", key)) and not (source and key == _text(source))
    return Notes(
        key if is_telling else "",
        " ".join(text for kind, text in remarks if kind in _MEANINGS),
        " ".join(dict.fromkeys(text for kind, text in remarks if kind not in _MEANINGS)),
        placeholders=tuple(_placeholders(unit)),
        plural=plural,
    )


def _remarks(node: XmlElement) -> Iterator[tuple[str, str]]:
    """Each note with its kind. Ours, those on a target and those that name a source file are left out."""
    for parent in (node, *node.find_all("notes", "context-group")):
        for each in parent.find_all("note", "context"):
            marks = each.attributes
            kind = marks.get("context-type") or marks.get("category") or marks.get("from", "")
            is_on_target = "target" in (marks.get("annotates"), marks.get("appliesTo"))
            is_wanted = kind not in _NOT_FOR_TRANSLATING if each.local_name == "note" else kind in _MEANINGS + _COMMENTS
            if is_wanted and not is_on_target and (text := _text(each)):
                yield kind, text


def _placeholders(unit: XmlElement) -> Iterator[PlaceholderNote]:
    """A code is known by its start tag. Its text is that which the file gives for display, or its native code."""
    data = {each.attributes.get("id"): each for group in unit.find_all("originalData") for each in group.children}
    pending = [source for parent in (unit, *unit.find_all("segment")) for source in parent.find_all("source")]
    while pending:
        node = pending.pop()
        pending += node.children
        if node.local_name in ("x", "ph"):
            marks, native = node.attributes, data.get(node.attributes.get("dataRef", ""), node)
            shown = marks.get("equiv-text") or marks.get("disp") or _text(native) or marks.get("equiv", "")
            if shown or "example" in marks:
                yield PlaceholderNote(node.start_tag, shown, marks.get("example", ""))


def _text(node: XmlElement) -> str:
    content = node.content.replace("<![CDATA[", "").replace("]]>", "")
    return " ".join(entities.decode(xml.read(content).text).split())
