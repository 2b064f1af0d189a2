"""A .stringsdict file: a property list of format strings, each with its variants by number, width or device."""

from functools import partial

from mtrain_markup.errors import InputError
from mtrain_markup.formats.apple.notation import NOTATION
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.layout import Layout, Node, PluralForm, Slot
from mtrain_markup.formats.monolingual.limits import MOST_VALUES, too_many_values
from mtrain_markup.formats.xml.file import NOT_TEXT, XmlFile, as_content, characters_of, is_plain_text
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.markup.context import Notes
from mtrain_markup.text.plurals import CATEGORIES, OTHER

_RULE_KEY, _TYPE_KEY = "NSStringFormatSpecTypeKey", "NSStringFormatValueTypeKey"
_PLURAL_RULE = "NSStringPluralRuleType"


def read(source: Input, encoding: Encoding) -> Layout:
    if source.beginning.startswith(b"bplist"):
        raise InputError(f"{source.name} is compiled. Name the project's own, or convert it: plutil -convert xml1.")
    document = XmlFile(source, "plist")
    for number, element in enumerate(document.elements()):
        if number > 2 * MOST_VALUES:  # Keys count here too.
            raise too_many_values(document.file, document.outside(element)[0])
    if not (top := document.root.find("dict")):
        raise InputError(f"{source.name} has no <dict> of strings. Export it again.")
    root = Node("", *document.outside(top))
    _add_children(document, root, top, "")
    for message in root.children.values():
        message.is_whole = True  # A format without its variables would show (null).
    return Layout(document.file, root)


def _add_children(document: XmlFile, group: Node, element: XmlElement, comment: str) -> None:
    group.inside = None if element.is_empty_tag else document.inside(element)
    group.is_blank = element.is_empty_tag
    keys, values, gaps = element.children[::2], element.children[1::2], document.gaps(element)[::2]
    if len(keys) != len(values) or any(key.name != "key" for key in keys):
        raise document.file.error(group.start, "each <key> of a <dict> needs one value after it. Correct that.")
    for key, value, gap in zip(keys, values, gaps, strict=False):
        node = Node(characters_of(key.content), document.outside(key)[0], document.outside(value)[1])
        remarks = [each["comment"] for each in NOT_TEXT.finditer(document.file.text, *gap) if each["comment"]]
        own = " ".join(remarks[-1].split()) if remarks else comment
        if value.name == "dict":
            _add_children(document, node, value, own)
        elif value.name == "string" and node.key not in (_RULE_KEY, _TYPE_KEY) and is_plain_text(value):
            text, spell = characters_of(value.content), partial(as_content, original=value.content, file=document.file)
            node.slot = Slot(*document.inside(value), text, NOTATION, spell, notes=Notes(comment=own))
            node.is_blank, node.is_needed = not text, not text.strip()
        else:
            node.is_needed, node.value = True, document.outside(value)
        group.add(node)
    if any(characters_of(value.content).strip() == _PLURAL_RULE for value in values if not value.children):
        for category in {*CATEGORIES, OTHER} & group.children.keys():
            group.children[category].plural = PluralForm("", category)
