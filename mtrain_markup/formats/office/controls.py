"""Word's content controls that show data. When Word opens a file, it fills a bound one from that data again."""

import re
from collections.abc import Hashable, Iterator

from lxml import etree

from mtrain_markup.formats.office.elements import Element, name_of, own_attribute
from mtrain_markup.formats.office.package import OfficePart
from mtrain_markup.formats.office.word import holds_data

_STEP = r"/(?:[\w.-]+:)?[\w.-]+(?:\[\d+\])?"
_SIMPLE_PATH = re.compile(f"(?:{_STEP})+")  # Word writes no other kind, and any other might run for long.
_PREFIX = re.compile(r"""xmlns:([\w.-]+)=['"]([^'"]+)""")
# These properties of a document are names, addresses and dates.
_NOT_PROSE = re.compile(r"[:/](?:creator|lastModifiedBy|Company\w*|Manager|PublishDate)(?:\[\d+\])?\Z")


def data_control_of(element: Element) -> Element | None:
    """The control that shows data and holds this paragraph. One that only shows its prompt has no data yet."""
    for control in element.iterancestors("{*}sdt"):
        if holds_data(control) and not _has(control, "showingPlcHdr", "repeatingSection"):
            return control
    return None


def binding_of(control: Element) -> Hashable:
    """What all controls with the same data have in common, if this one is bound. A list's data is not its text."""
    binding = control.find("{*}sdtPr/{*}dataBinding")
    if binding is None or _has(control, "dropDownList", "comboBox"):
        return None
    return _setting(binding, "storeItemID").upper(), _setting(binding, "xpath")


def stores_of(control: Element, main: OfficePart, shown: str) -> list[tuple[OfficePart, Element]] | None:
    """The elements that a control's translation must go to as well. None if it must not be translated."""
    if _has(control, "date", "checkbox"):
        return None
    if not binding_of(control):
        return []
    binding = control.find("{*}sdtPr/{*}dataBinding")
    path, prefixes = _setting(binding, "xpath"), dict(_PREFIX.findall(_setting(binding, "prefixMappings")))
    if _NOT_PROSE.search(path) or not _SIMPLE_PATH.fullmatch(path):
        return None
    try:
        found = [(part, each) for part in _stores(main, binding) for each in part.root.xpath(path, namespaces=prefixes)]
    except etree.XPathError:
        return None
    return found if all(each.text == shown for _, each in found) else None


def _stores(main: OfficePart, binding: Element) -> Iterator[OfficePart]:
    wanted = _setting(binding, "storeItemID").upper()
    yield from main.package.root.related("core-properties", "extended-properties", "extendedProperties")
    for part in main.related("customXml"):
        names = (own_attribute(each.root, "itemID").upper() for each in part.related("customXmlProps"))
        if not wanted or wanted in names:
            yield part


def _setting(binding: Element, name: str) -> str:
    """Word 2013's own kind of binding has the older one's attributes, in the older namespace."""
    return str(next((value for key, value in binding.items() if key.endswith(f"}}{name}")), ""))


def _has(control: Element, *names: str) -> bool:
    return any(name_of(each) in names for each in control.iterfind("{*}sdtPr/*"))
