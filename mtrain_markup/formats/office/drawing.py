"""A paragraph of DrawingML, the dialect of slides, charts and SmartArt."""

from collections.abc import Iterable, Iterator

from lxml import etree

from mtrain_markup.formats.office.elements import Element, insert_in_order, name_of, namespace_of, references
from mtrain_markup.formats.office.formatting import LINK, Property, is_western, switch, value_of
from mtrain_markup.formats.office.inline import FIELD, Inline, InlineCode, Original, Wording
from mtrain_markup.formats.office.paragraph import OfficeParagraph

# In the order of the schema.
_RUN_PROPERTIES = (
    *("ln", "noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill", "effectLst", "effectDag"),
    *("highlight", "uLnTx", "uLn", "uFillTx", "uFill", "latin", "ea", "cs", "sym", LINK, "hlinkMouseOver", "rtl"),
)
_UNSEEN = frozenset({"", "lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId", "bmk", "kumimoji", "rtl"})
_OF_FONT_MATCHING = ("panose", "pitchFamily", "charset")


def placeholder_of(shape: Element | None) -> Element | None:
    """What says which of its layout's places a shape fills, such as that of the title."""
    return None if shape is None else shape.find("{*}nvSpPr/{*}nvPr/{*}ph")


class DrawingParagraph(OfficeParagraph):
    def _read(self) -> list[Inline]:
        self._unseen = _UNSEEN | {"ea", "cs"} if is_western(self.element) else _UNSEEN
        return list(self._nodes())

    def _nodes(self) -> Iterator[Inline]:
        for child in self.element:
            name, text = name_of(child), child.findtext("{*}t") or ""
            if name == "r":
                if text:
                    properties = child.find("{*}rPr")
                    found = {} if properties is None else self._visible(properties)
                    yield Wording(text, self._formatting(found, properties))
            elif name == "br":
                yield InlineCode("br", [Original(child)])
            elif name == "fld":
                kind = "".join(filter(str.isalnum, child.get("type", "")))
                yield InlineCode(FIELD, [Original(child)], attributes=f' type="{kind}"', shown=text)
            elif name and not name.endswith("Pr"):
                yield InlineCode("math", [Original(child)], "".join(child.itertext()))

    def _visible(self, properties: Element) -> dict[Property, Element | str]:
        found: dict[Property, Element | str] = {}
        for name, value in properties.items():
            if name not in _UNSEEN and (name, value) != ("baseline", "0"):
                found[name, switch(value) if name in ("b", "i") else value] = value
        for child in properties:
            if (name := name_of(child)) == LINK:
                related = (self.part.relationships.get(each) for each in references(child).values())
                found[name, "".join(each.target for each in related if each) or child.get("action", "")] = child
            elif name not in self._unseen:
                found[name, value_of(child, _OF_FONT_MATCHING)] = child
        return found

    def _new_properties(self, properties: dict[str, Element | str]) -> Element:
        made = self.element.makeelement(f"{namespace_of(self.element)}rPr")
        for name, value in sorted(properties.items()):
            if isinstance(value, str):
                made.set(name, value)
            else:
                insert_in_order(made, value, _RUN_PROPERTIES)
        return made

    def _append_text(self, parent: Element, text: str, properties: Element | None) -> None:
        run = etree.SubElement(parent, f"{namespace_of(parent)}r")
        if properties is not None:
            run.append(properties)
        etree.SubElement(run, f"{namespace_of(parent)}t").text = text

    def _append_originals(self, parent: Element, originals: Iterable[Original]) -> None:
        parent.extend(element for element, _ in originals)

    def _finish(self) -> None:
        """The properties of the paragraph's end come last."""
        self.element.extend(self.element.findall("{*}endParaRPr"))
