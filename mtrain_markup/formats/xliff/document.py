"""An XLIFF file of any version."""

from collections.abc import Mapping, Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.xliff import vendors
from mtrain_markup.formats.xliff.units import xliff_unit
from mtrain_markup.formats.xliff.updating import counterparts, with_new_units
from mtrain_markup.formats.xliff.version1 import Xliff1Unit
from mtrain_markup.formats.xml.document import XmlDocument
from mtrain_markup.formats.xml.editing import Editor
from mtrain_markup.formats.xml.reading import Node, XmlReader
from mtrain_markup.formats.xml.units import Changes, Unit, new_notes


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    if not existing:
        return _XliffDocument(source)
    reader = XmlReader(source, keep=True)
    if existing.xml_root() != "xliff":
        raise InputError(
            f"{existing.name} is not XLIFF, so it cannot be updated. Give -o another name, or --overwrite."
        )
    updated = with_new_units(XmlReader(existing, keep=True), reader)
    return _XliffDocument(Input(updated, existing.name), reader.root)


class _XliffDocument(XmlDocument):
    def __init__(self, file: Input, source: Node | None = None) -> None:
        """If the file was updated from a `source`, only the units of that are entries, and have their lines in it."""
        super().__init__(file)
        if source:
            lines = {own: part.line for part, own in counterparts(source, self._root)}
            self._nodes = [node for node in self._nodes if node in lines]
            for node in self._nodes:
                for each in (node, *node.children):
                    each.line = lines[node]

    def _units(self, replaced: bool) -> Sequence[Unit]:
        return [xliff_unit(node, replaced=replaced) for node in self._nodes]

    def _edit(self, editor: Editor, changes: Mapping[Unit, Changes], target_language: str | None) -> None:
        super()._edit(editor, changes, target_language)
        comments = {}
        for unit, own in changes.items():
            if isinstance(unit, Xliff1Unit) and unit.takes_sdl_comments and (notes := new_notes(own)):
                comments[unit.node] = notes
        vendors.add_sdl_comments(editor, self._root, comments)
