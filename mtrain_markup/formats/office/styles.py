"""The run properties of WordprocessingML, and those that a paragraph's style gives its runs anyway."""

from collections.abc import Collection, Iterator
from functools import cache

from mtrain_markup.formats.office.elements import Element, is_on, name_of, namespace_of, own_attribute
from mtrain_markup.formats.office.formatting import OFF, Formatting, Property, switch, value_of

# In the order of the schema.
RUN_PROPERTIES = (
    *("ins", "del", "moveFrom", "moveTo", "rStyle", "rFonts", "b", "bCs", "i", "iCs", "caps", "smallCaps", "strike"),
    *("dstrike", "outline", "shadow", "emboss", "imprint", "noProof", "snapToGrid", "vanish", "webHidden", "color"),
    *("spacing", "w", "kern", "position", "sz", "szCs", "highlight", "u", "effect", "bdr", "shd", "fitText"),
    *("vertAlign", "rtl", "cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath"),
)
# Text in a complex script, such as Arabic or Thai, obeys the second of each.
COMPLEX_TWINS = {"b": "bCs", "i": "iCs", "sz": "szCs"}

_UNSEEN = frozenset({"", "lang", "noProof", "webHidden", "rtl", "cs", "kern", "snapToGrid", *COMPLEX_TWINS.values()})
_SWITCHES = frozenset(
    {"b", "i", "caps", "smallCaps", "strike", "dstrike", "outline", "shadow", "emboss", "imprint", "vanish"}
)
_DEFAULTS = {
    "color": "auto",
    "u": "none",
    "vertAlign": "baseline",
    "highlight": "none",
    "spacing": "0",
    "position": "0",
}
_OTHER_SCRIPTS_FONTS = ("eastAsia", "eastAsiaTheme", "cs", "cstheme")


def is_complex(properties: Element | None) -> bool:
    """Whether a run with these properties is shown as a complex script."""
    marks = () if properties is None else properties.iterchildren("{*}rtl", "{*}cs")
    return any(is_on(own_attribute(each, "val")) for each in marks)


def visible_properties(properties: Element | None, *, is_western: bool) -> dict[Property, Element | str]:
    """The properties that a reader can see. A text that `is_western` shows nothing of the fonts for other scripts."""
    if properties is None:
        return {}
    elements = {name_of(each): each for each in properties}
    if ("rtl" in elements or "cs" in elements) and is_complex(properties):
        elements |= {name: elements[twin] for name, twin in COMPLEX_TWINS.items() if twin in elements}
    found: dict[Property, Element | str] = {}
    for name, element in elements.items():
        if name in _SWITCHES and not len(element):
            found[name, switch(own_attribute(element, "val"))] = element
        elif name == "rFonts":
            if fonts := value_of(element, ("hint", *_OTHER_SCRIPTS_FONTS) if is_western else ("hint",)):
                found[name, fonts] = element
        elif name not in _UNSEEN and not _is_too_slight(name, own_attribute(element, "val")):
            found[name, value_of(element, ("id",))] = element
    return found


def _is_too_slight(name: str, value: str) -> bool:
    """Converters from PDF space each letter by a few twentieths of a point, and give colours to absent underlines."""
    return (name == "spacing" and value.lstrip("-") in ("1", "2", "3", "4", "5")) or (name == "u" and not value)


def list_labels(numbering: Element, used: Collection[tuple[str, str]]) -> Iterator[str]:
    """What these levels of these lists put before a paragraph, such as `Chapter %1`."""
    designs = {own_attribute(each, "abstractNumId"): each for each in numbering.iterchildren("{*}abstractNum")}
    for each in numbering.iterchildren("{*}num"):
        design = designs.get(own_attribute(each.find("{*}abstractNumId"), "val"), each)
        for level in design.iter("{*}lvl"):
            if (own_attribute(each, "numId"), own_attribute(level, "ilvl")) in used:
                yield own_attribute(level.find("{*}lvlText"), "val")


class WordStyles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        self._styles = {own_attribute(each, "styleId"): each for each in styles}
        defaults = (each for each in styles if own_attribute(each, "type") == "paragraph")
        self._default = next((each for each in defaults if is_on(own_attribute(each, "default") or OFF)), None)
        self._base = [] if root is None else root.findall("{*}docDefaults/*")
        self.inherited = cache(self._inherited)

    def __contains__(self, style: str) -> bool:
        return style in self._styles

    def title_of(self, style: str) -> str:
        """The style's name, which for a built-in one is English in any language, unlike its identifier."""
        found = self._styles.get(style)
        return "" if found is None else own_attribute(found.find("{*}name"), "val").lower()

    def list_of(self, paragraph: Element, style: str) -> tuple[str, str]:
        """The number of the list that a paragraph is in, and its level there."""
        settings = [mark for each in (*self._lineage(style), paragraph) for mark in each.findall("{*}pPr/{*}numPr/*")]
        values = {name_of(each): own_attribute(each, "val") for each in settings}
        return values.get("numId", ""), values.get("ilvl", "0")

    def is_right_to_left(self, style: str) -> bool:
        marks = [mark for each in self._lineage(style) for mark in each.findall("{*}pPr/{*}bidi")]
        return bool(marks) and is_on(own_attribute(marks[-1], "val"))

    def _inherited(self, style: str, is_western: bool) -> Formatting:
        """The properties that change nothing if a run in a paragraph of this style states them."""
        values = dict.fromkeys(_SWITCHES, OFF) | _DEFAULTS
        for each in self._lineage(style):
            values |= dict(list(visible_properties(each.find("{*}rPr"), is_western=is_western)))
        return frozenset(values.items())

    def _lineage(self, style: str) -> list[Element]:
        """The document's defaults, and then each style that this one is based on, down to itself."""
        found: list[Element] = []
        each = self._styles.get(style, self._default)
        while each is not None and each not in found:
            found.append(each)
            each = self._styles.get(own_attribute(each.find(f"{namespace_of(each)}basedOn"), "val"))
        return [*self._base, *reversed(found)]
