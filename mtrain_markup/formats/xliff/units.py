"""A unit of XLIFF in any version."""

from mtrain_markup.errors import InputError
from mtrain_markup.formats.xliff.version1 import Xliff1Unit
from mtrain_markup.formats.xliff.version2 import Xliff2Unit
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.formats.xml.units import XmlUnit
from mtrain_markup.markup.memo import read_once


def xliff_unit(node: XmlElement, *, replaced: bool = False) -> XmlUnit:
    return read_once((node, replaced), lambda: _unit_of(node, replaced))


def _unit_of(node: XmlElement, replaced: bool) -> XmlUnit:
    if node.local_name == "unit":
        return Xliff2Unit(node)
    if source := node.find("source"):
        return Xliff1Unit(node, source, replaced=replaced)
    raise InputError(
        f"{node.reader.name}, line {node.line}: this <{node.name}> has no <source>. Add one, or remove it."
    )
