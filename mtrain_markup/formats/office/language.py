"""The proofing language and the direction of translated paragraphs."""

from collections.abc import Iterator
from copy import deepcopy

import regex

from mtrain_markup.formats.office.drawing import placeholder_of
from mtrain_markup.formats.office.elements import (
    Element,
    ancestor,
    ensure_child,
    insert_in_order,
    is_on,
    name_of,
    namespace_of,
    own_attribute,
)
from mtrain_markup.formats.office.formatting import is_western
from mtrain_markup.formats.office.package import OfficePart
from mtrain_markup.formats.office.paragraph import OfficeParagraph
from mtrain_markup.formats.office.styles import COMPLEX_TWINS, RUN_PROPERTIES, is_complex
from mtrain_markup.formats.office.word import XML_SPACE, WordParagraph
from mtrain_markup.text.languages import read_code

# In the order of the schema, as far as the property that is set here.
_OF_PARAGRAPH = (
    *("pStyle", "keepNext", "keepLines", "pageBreakBefore", "framePr", "widowControl", "numPr", "suppressLineNumbers"),
    *("pBdr", "shd", "tabs", "suppressAutoHyphens", "kinsoku", "wordWrap", "overflowPunct", "topLinePunct"),
    *("autoSpaceDE", "autoSpaceDN", "bidi"),
)
_OF_TABLE = ("tblStyle", "tblpPr", "tblOverlap", "bidiVisual")
_OF_SECTION = (
    *("headerReference", "footerReference", "footnotePr", "endnotePr", "type", "pgSz", "pgMar", "paperSrc"),
    *("pgBorders", "lnNumType", "pgNumType", "cols", "formProt", "vAlign", "noEndnote", "titlePg", "textDirection"),
    "bidi",
)
_EAST_ASIAN = ("hans", "hant", "jpan", "kore")
_OTHER_COMPLEX = (
    "deva",
    "beng",
    "guru",
    "gujr",
    "orya",
    "taml",
    "telu",
    "knda",
    "mlym",
    "sinh",
    "thai",
    "laoo",
    "khmr",
)
_LEFT_TO_RIGHT = regex.compile(r"(\p{Bidi_Class=L}(?:[^\p{Bidi_Class=R}\p{Bidi_Class=AL}]*[\p{Bidi_Class=L}\d])?)")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_MIRRORED = {"l": "r", "r": "l"}
_TITLES = ("title", "ctrTitle")


class Proofing:
    """Marks text as being in one language. The styles stay as they are, so each run says so itself.

    Between two languages that run from left to right, what the author has turned round stays so.
    """

    def __init__(self, language: str, source_language: str | None) -> None:
        code = read_code(language)
        script = code.likely_script
        self._tag, self._is_right_to_left = code.with_region, code.is_right_to_left
        self._turns = code.is_right_to_left or not source_language or read_code(source_language).is_right_to_left
        self._is_complex = self._is_right_to_left or script in _OTHER_COMPLEX
        self._attributes = ["val", *["eastAsia"] * (script in _EAST_ASIAN), *["bidi"] * self._is_complex]

    def mark_paragraph(self, paragraph: OfficeParagraph) -> None:
        paragraph.part.is_changed = True
        if isinstance(paragraph, WordParagraph):
            self._mark_in_word(paragraph)
        else:
            self._mark_in_drawing(paragraph.part, paragraph.element)

    def mark_layout(self, part: OfficePart) -> None:
        """A table's first column and a page's first column are on the side where lines start."""
        for each in part.root.iter("{*}tblPr", "{*}sectPr") if self._turns else ():
            if name_of(each.getparent()).endswith("Change"):
                continue
            if name_of(each) == "sectPr":
                self._direct(each, _OF_SECTION)
            elif ancestor(each, "graphicData") is not each.getparent().getparent():
                self._direct(each, _OF_TABLE)
            elif is_on(each.get("rtl", "0")) != self._is_right_to_left:
                each.set("rtl", str(int(self._is_right_to_left)))

    def _mark_in_word(self, paragraph: WordParagraph) -> None:
        element, w = paragraph.element, paragraph.namespace
        for run in list(element.iter(f"{w}r")):
            if run.getparent() is element or ancestor(run, "del", "moveFrom", "rt", "p") is _paragraph_of(element):
                self._mark_run(run, w)
        if (mark := element.find(f"{w}pPr/{w}rPr/{w}lang")) is not None:
            self._name_language(mark, w)
        if name_of(element) != "p" or not self._turns:
            return
        by_style = paragraph.styles.is_right_to_left(paragraph.style)
        if self._is_right_to_left or by_style or element.find(f"{w}pPr") is not None:
            self._direct(ensure_child(element, f"{w}pPr"), _OF_PARAGRAPH, is_inherited=by_style)

    def _mark_run(self, run: Element, w: str) -> None:
        if run.find(f"{w}t") is None:
            if (mark := run.find(f"{w}rPr/{w}lang")) is not None:
                self._name_language(mark, w)
            return
        properties = ensure_child(run, f"{w}rPr")
        was_complex = is_complex(properties)
        self._name_language(ensure_child(properties, f"{w}lang", RUN_PROPERTIES), w)
        # A quotation in a complex script stays marked as such.
        if self._is_complex or (was_complex and self._is_own_script(run)):
            for name, twin in COMPLEX_TWINS.items():
                _equate(properties, *((twin, name) if was_complex else (name, twin)))
            for each in list(properties.iterchildren(f"{w}rtl", f"{w}cs")):
                properties.remove(each)
        if self._is_right_to_left:
            for piece in _divided_by_direction(run):
                if not _LEFT_TO_RIGHT.search("".join(piece.itertext())):
                    ensure_child(piece[0], f"{w}rtl", RUN_PROPERTIES)

    def _is_own_script(self, run: Element) -> bool:
        text = "".join(run.itertext())
        return not _RIGHT_TO_LEFT.search(text) and (self._turns or (is_western(run) and any(map(str.isalpha, text))))

    def _name_language(self, mark: Element, w: str) -> None:
        for name in self._attributes:
            mark.set(w + name, self._tag)

    def _direct(self, properties: Element, order: tuple[str, ...], *, is_inherited: bool = False) -> None:
        """Sets or clears the switch for right to left, which is the last that `order` names."""
        w = namespace_of(properties)
        own = properties.find(w + order[-1])
        if (is_inherited if own is None else is_on(own_attribute(own, "val"))) == self._is_right_to_left:
            return
        if own is not None:
            properties.remove(own)
        if self._is_right_to_left != is_inherited:
            switch = properties.makeelement(w + order[-1], {} if self._is_right_to_left else {f"{w}val": "0"})
            insert_in_order(properties, switch, order)

    def _mark_in_drawing(self, part: OfficePart, paragraph: Element) -> None:
        a = namespace_of(paragraph)
        runs = [ensure_child(each, f"{a}rPr") for each in paragraph.findall(f"{a}r")]
        for properties in (*runs, *paragraph.findall(f"{a}*/{a}rPr[@lang]"), *paragraph.findall(f"{a}endParaRPr")):
            properties.set("lang", self._tag)
            properties.attrib.pop("err", None)  # It marks a spelling mistake.
            for each in properties.findall(f"{a}rtl") if self._turns and not self._is_right_to_left else ():
                properties.remove(each)
        if not self._turns:
            return
        settings = list(_paragraph_settings(part, paragraph))
        direction, alignment = (
            next((each.get(key) for each in settings if each.get(key)), "") for key in ("rtl", "algn")
        )
        if is_on(direction or "0") != self._is_right_to_left:
            own = ensure_child(paragraph, f"{a}pPr")
            own.set("rtl", str(int(self._is_right_to_left)))
            # Unlike Word's, this alignment names a side of the screen. Charts and SmartArt centre by default.
            alignment = alignment or ("l" if name_of(part.root) in ("sld", "notes", "sldLayout", "sldMaster") else "")
            if alignment in _MIRRORED:
                own.set("algn", _MIRRORED[alignment])


def _paragraph_of(element: Element) -> Element | None:
    return element if name_of(element) == "p" else ancestor(element, "p")


def _equate(properties: Element, model: str, name: str) -> None:
    """Gives one property the value of another, if that is there."""
    w = namespace_of(properties)
    if (found := properties.find(w + model)) is not None:
        attributes = ensure_child(properties, w + name, RUN_PROPERTIES).attrib
        attributes.clear()
        attributes.update(found.attrib)


def _divided_by_direction(run: Element) -> list[Element]:
    """The run, and new ones after it. In a run from right to left, Word would turn Latin words round."""
    if len(run) != 2 or len(pieces := list(filter(None, _LEFT_TO_RIGHT.split(run[1].text or "")))) < 2:
        return [run]
    run[1].set(XML_SPACE, "preserve")
    runs = [run]
    for _ in pieces[1:]:
        runs[-1].addnext(made := deepcopy(run))
        runs.append(made)
    for each, piece in zip(runs, pieces, strict=True):
        each[1].text = piece
    return runs


def _paragraph_settings(part: OfficePart, paragraph: Element) -> Iterator[Element]:
    """A paragraph's properties, and those for its level in its shape, its layout and its master."""
    own = paragraph.findall("{*}pPr")
    yield from own
    depth = own[0].get("lvl", "0") if own else "0"
    level = f"{{*}}lvl{int(depth) + 1 if depth.isdecimal() else 1}pPr"
    yield from paragraph.getparent().findall(f"{{*}}lstStyle/{level}")
    placeholder = placeholder_of(paragraph.getparent().getparent())
    if placeholder is None:
        return
    role = _role_of(placeholder)
    for layout in list(part.related("slideLayout", "notesMaster")) or [part]:
        for each in (layout, *layout.related("slideMaster")):
            for shape in each.root.iter("{*}sp"):
                if (other := placeholder_of(shape)) is None:
                    continue
                is_by_index = name_of(each.root) == "sldLayout"
                if other.get("idx") == placeholder.get("idx") if is_by_index else _role_of(other) == role:
                    yield from shape.findall(f"{{*}}txBody/{{*}}lstStyle/{level}")
            yield from each.root.findall(f"{{*}}txStyles/{{*}}{role}Style/{level}")


def _role_of(placeholder: Element) -> str:
    kind = str(placeholder.get("type"))
    return "title" if kind in _TITLES else kind if kind in ("dt", "ftr", "hdr", "sldNum") else "body"
