"""Small helpers for the elements of a part. Strict and transitional files differ only in their namespaces."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

# The stubs of lxml say bytes or str for every name and value, though Python 3 only ever gets str.
Element = Any

_WORD = (
    "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}",
    "{http://purl.oclc.org/ooxml/wordprocessingml/main}",
)
_DRAWING = ("{http://schemas.openxmlformats.org/drawingml/2006/main}", "{http://purl.oclc.org/ooxml/drawingml/main}")
_RELATIONSHIPS = (
    "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}",
    "{http://purl.oclc.org/ooxml/officeDocument/relationships}",
)
_OFF = ("0", "false", "off")


@lru_cache(maxsize=1024)
def split_name(tag: object) -> tuple[str, str]:
    """A tag's namespace, with its braces, and its local name. A comment has neither."""
    if not isinstance(tag, str):
        return "", ""
    end = tag.find("}") + 1
    return tag[:end], tag[end:]


def name_of(element: Element) -> str:
    return split_name(element.tag)[1]


def namespace_of(element: Element) -> str:
    return split_name(element.tag)[0]


def is_word(element: Element) -> bool:
    return namespace_of(element) in _WORD


def is_drawing(element: Element) -> bool:
    return namespace_of(element) in _DRAWING


def own_attribute(element: Element | None, name: str) -> str:
    """The value of an attribute in the element's own namespace, as those of WordprocessingML are."""
    return "" if element is None else str(element.get(namespace_of(element) + name, ""))


def is_on(value: str | None) -> bool:
    """Whether a switch that is present is on. Without a value it is."""
    return value not in _OFF


def references(element: Element) -> dict[str, str]:
    """The element's attributes that name a relationship of its part."""
    return {key: value for key, value in element.items() if key.startswith(_RELATIONSHIPS) and value}


def ancestor(element: Element, *names: str) -> Element | None:
    return next(element.iterancestors(*(f"{{*}}{name}" for name in names)), None)


def insert_in_order(parent: Element, child: Element, order: Sequence[str]) -> None:
    """Inserts the child where the schema's sequence has it. Children that `order` does not name come last."""
    name = name_of(child)
    earlier = order[: order.index(name)] if name in order else order
    parent.insert(next((at for at, each in enumerate(parent) if name_of(each) not in earlier), len(parent)), child)


def ensure_child(parent: Element, tag: str, order: Sequence[str] = ()) -> Element:
    """The child with this tag. One that is missing is made: at its place in the `order`, or else first."""
    child = parent.find(tag)
    if child is None:
        insert_in_order(parent, child := parent.makeelement(tag), order)
    return child
