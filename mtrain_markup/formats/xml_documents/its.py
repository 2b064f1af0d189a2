"""The global rules of W3C's Internationalization Tag Set 2.0, which choose elements and attributes by XPath."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.xml.file import XmlFile, characters_of
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.formats.xml_documents.recognition import ITS

# What is known of a node, under the names of ITS's local attributes, such as {"translate": "no"}.
Facts = dict[str, str]
Selected = tuple[XmlElement, str]  # an element, and one of its attributes or ""

_XLINK = "http://www.w3.org/1999/xlink"
_XML = "http://www.w3.org/XML/1998/namespace"
_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|[/\\]")
_MOST_LINKED_FILES = 20
# For each rule that is obeyed, the attribute that it must have, and the values that this may take.
_RULES = {
    "translateRule": ("translate", ("yes", "no")),
    "withinTextRule": ("withinText", ("yes", "no", "nested")),
    "preserveSpaceRule": ("space", ("default", "preserve")),
    "localeFilterRule": ("localeFilterList", ()),
    "locNoteRule": ("selector", ()),
    "targetPointerRule": ("targetPointer", ()),
}


class ItsRule(NamedTuple):
    element: XmlElement
    parameters: Mapping[str, str]


def rules_in(document: XmlFile, folder: Path | None, linked_from: Sequence[Path] = ()) -> list[ItsRule]:
    """The rules of a document and of the files that it links, starting with those that count least."""
    found = []
    for holder in document.elements():
        if holder.local_name != "rules" or holder.namespace != ITS:
            continue
        if holder.attributes.get("queryLanguage", "xpath") != "xpath":
            raise _error(holder, "these ITS rules are not in XPath 1.0. Write their selectors in that.")
        if link := holder.attributes.get(f"{holder.prefix_of(_XLINK)}href"):
            found += _linked_rules(holder, link, folder, linked_from)
        parameters = {each.attributes.get("name", ""): characters_of(each.content) for each in holder.find_all("param")}
        found += (ItsRule(each, parameters) for each in holder.find_all(*_RULES))
    return found


def rules_of_file(path: Path, linked_from: Sequence[Path] = ()) -> list[ItsRule]:
    source = Input(path)
    document = XmlFile(source, source.xml_root() or "rules")
    if not any(each.local_name == "rules" and each.namespace == ITS for each in document.elements()):
        raise InputError(f"{path} has no <rules> in the namespace {ITS}. Name a file of ITS rules.")
    return rules_in(document, path.parent, [*linked_from, path])


def _linked_rules(holder: XmlElement, link: str, folder: Path | None, linked_from: Sequence[Path]) -> list[ItsRule]:
    """A document may be a stranger's. So only a relative link is followed, and only to a file of rules."""
    path = folder / unquote(link) if folder and not _NOT_RELATIVE.match(unquote(link)) else None
    if not (path and path.is_file() and Input(path).xml_root()):
        remedy = "Nothing is fetched. Put that file beside the document, and link it by its relative name."
        raise _error(holder, f"the ITS rules in {link} are not at hand. {remedy}")
    if len(linked_from) > _MOST_LINKED_FILES or any(map(path.samefile, linked_from)):
        raise _error(holder, f"the link to {link} leads in a circle. Remove it.")
    return rules_of_file(path, linked_from)


def facts_by_rules(document: XmlFile, rules: Sequence[ItsRule]) -> dict[Selected, Facts]:
    """What the rules say of each node that they select. Of two rules, the later one counts."""
    facts: defaultdict[Selected, Facts] = defaultdict(dict)
    tree = _SearchTree(document) if rules else None
    for rule in rules:
        assert tree
        given = rule.element.attributes
        name, values = _RULES[rule.element.local_name]
        if "selector" not in given or name not in given or (values and given[name] not in values):
            choice = f", which is {' or '.join(values)}" if values else ""
            raise _error(rule.element, f"<{rule.element.name}> needs a selector and {name}{choice}. Correct it.")
        for node, selected in tree.selected(rule):
            if name == "targetPointer":
                cause = "this rule puts translations beside their sources, which cannot be done here."
                raise _error(rule.element, f"{cause} Convert the file to XLIFF, as with Okapi's Tikal.")
            if name == "localeFilterList":
                facts[selected]["localeFilterType"] = given.get("localeFilterType", "include")
            if name != "selector":
                facts[selected][name] = given[name]
            elif note := rule.element.find("locNote"):
                facts[selected]["locNote"] = characters_of(note.content)
            elif pointer := given.get("locNotePointer"):
                context = node.getparent() if selected[1] else node
                facts[selected]["locNote"] = str(_evaluated(rule, f"string({pointer})", context))
    return facts


def local_facts(element: XmlElement) -> Facts:
    """What an element's own attributes say. DITA, like HTML, has a `translate` of its own."""
    if not element.attributes:
        return {}
    facts = {}
    for name, value in element.attributes.items():
        prefix, colon, local = name.rpartition(":")
        is_its = element.namespaces.get(prefix + colon) == ITS if prefix else element.namespace == ITS
        if is_its or name in ("translate", "xml:space"):
            facts[local] = value
    return facts


def is_for_locale(facts: Facts, language: str | None) -> bool:
    """Whether the Locale Filter lets a node be translated into a language, or without one into any language."""
    ranges = [each.strip().lower() for each in facts.get("localeFilterList", "*").split(",") if each.strip()]
    is_included = facts.get("localeFilterType", "include") == "include"
    if not language:
        return bool(ranges) if is_included else "*" not in ranges
    return any(_is_in_range(language, each) for each in ranges) == is_included


def _is_in_range(language: str, extended_range: str) -> bool:
    """The extended filtering of RFC 4647, by which de-Latn-CH is in `de`, `de-CH` and `*-CH`."""
    (first, *wanted), (own, *rest) = extended_range.split("-"), re.split("[-_]", language.lower())
    remaining = iter(rest)
    return first in ("*", own) and all(each == "*" or each in remaining for each in wanted)


class _SearchTree:
    """A copy of the document for lxml's XPath. It is built, not parsed, so that no entity is ever looked up."""

    def __init__(self, document: XmlFile) -> None:
        self._originals: dict[etree._Element, XmlElement] = {}
        copies: dict[XmlElement, etree._Element] = {}
        for element in document.elements():
            name = _qualified(element, element.name, element.namespaces.get("", ""))
            attributes = {_qualified(element, key): value for key, value in _real_attributes(element).items()}
            parent = copies[element.parent] if element.parent else None
            prefixes: Any = {key[:-1] or None: value for key, value in element.namespaces.items() if value}
            if parent is None:
                copies[element] = etree.Element(name, attributes, prefixes)
            else:
                copies[element] = etree.SubElement(parent, name, attributes, prefixes)
            self._originals[copies[element]] = element
        for element, copy in copies.items():
            copy.text, *tails = (_searchable(document.file.text[start:end]) for start, end in document.gaps(element))
            for child, tail in zip(copy, tails, strict=True):
                child.tail = tail
        self._root = copies[document.root].getroottree()

    def selected(self, rule: ItsRule) -> Iterator[tuple[Any, Selected]]:
        nodes = _evaluated(rule, rule.element.attributes["selector"], self._root)
        if not isinstance(nodes, list):
            raise _error(rule.element, "the selector gives a value, and no elements or attributes. Correct it.")
        for node in nodes:
            if node in self._originals:
                yield node, (self._originals[node], "")
            elif getattr(node, "is_attribute", False):
                owner = self._originals[node.getparent()]
                yield node, (owner, next(key for key in owner.attributes if _qualified(owner, key) == node.attrname))


def _evaluated(rule: ItsRule, expression: str, context: Any) -> Any:
    prefixes = {prefix[:-1]: address for prefix, address in rule.element.namespaces.items() if prefix and address}
    try:
        return etree.XPath(expression, namespaces=prefixes, regexp=False)(context, **rule.parameters)
    except etree.XPathError as error:
        raise _error(rule.element, f"'{expression}' is no XPath 1.0 that can be used: {error}. Correct it.") from None


def _real_attributes(element: XmlElement) -> dict[str, str]:
    return {key: value for key, value in element.attributes.items() if key.partition(":")[0] != "xmlns"}


def _qualified(element: XmlElement, name: str, default: str = "") -> str:
    """A name as lxml spells it. A prefix that only the DTD declares stands for itself."""
    prefix, colon, local = name.rpartition(":")
    address = _XML if prefix == "xml" else element.namespaces.get(prefix + colon, prefix) if prefix else default
    return f"{{{address}}}{local}" if address else local


def _searchable(content: str) -> str | None:
    return re.sub("[\0-\x08\x0b-\x1f\ufffe\uffff]", " ", characters_of(content)) or None


def _error(element: XmlElement, message: str) -> InputError:
    return InputError(f"{element.reader.name}, line {element.line}: {message}")
