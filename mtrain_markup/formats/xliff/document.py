"""An XLIFF file of any version."""

from collections.abc import Mapping, Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Languages
from mtrain_markup.formats.xliff import vendors
from mtrain_markup.formats.xliff.version1 import Xliff1Unit
from mtrain_markup.formats.xliff.version2 import Xliff2Unit
from mtrain_markup.formats.xml.document import XmlDocument
from mtrain_markup.formats.xml.editing import Editor
from mtrain_markup.formats.xml.reading import Node
from mtrain_markup.formats.xml.units import Changes, Unit, new_notes


def read(data: bytes, languages: Languages | None, name: str) -> Document:
    return _XliffDocument(data, name)


def xliff_unit(node: Node, *, replaced: bool = False) -> Unit:
    if node.local_name == "unit":
        return Xliff2Unit(node)
    if source := node.find("source"):
        return Xliff1Unit(node, source, replaced=replaced)
    raise InputError(
        f"{node.reader.name}, line {node.line}: this <{node.name}> has no <source>. Add one, or remove it."
    )


class _XliffDocument(XmlDocument):
    def _units(self, replaced: bool) -> Sequence[Unit]:
        return [xliff_unit(node, replaced=replaced) for node in self._nodes]

    def _edit(self, editor: Editor, changes: Mapping[Unit, Changes], target_language: str | None) -> None:
        super()._edit(editor, changes, target_language)
        comments = {}
        for unit, own in changes.items():
            if isinstance(unit, Xliff1Unit) and unit.takes_sdl_comments and (notes := new_notes(own)):
                comments[unit.node] = notes
        vendors.add_sdl_comments(editor, self._root, comments)
