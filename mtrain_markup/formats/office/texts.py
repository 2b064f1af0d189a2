"""The texts of a Word or PowerPoint file in reading order, each with the copies that must agree with it."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from html import escape

from mtrain_markup.errors import InputError
from mtrain_markup.formats.left_prose import looks_like_prose
from mtrain_markup.formats.office import controls
from mtrain_markup.formats.office.drawing import DrawingParagraph, placeholder_of
from mtrain_markup.formats.office.elements import Element, ancestor, is_drawing, is_word, name_of, split_name
from mtrain_markup.formats.office.fields import OpenFields
from mtrain_markup.formats.office.notation import PICTURE_ADDRESS
from mtrain_markup.formats.office.package import OfficePart, Package
from mtrain_markup.formats.office.paragraph import OfficeParagraph, plain
from mtrain_markup.formats.office.styles import WordStyles
from mtrain_markup.formats.office.word import WordParagraph, holds_data

# The relationships that lead to text, in reading order, and what such a part's texts are called.
_PARTS = {
    **{"officeDocument": "paragraph", "slide": "slide", "chart": "chart", "chartEx": "chart"},
    **{"chartUserShapes": "chart", "diagramData": "SmartArt", "diagramDrawing": "SmartArt", "notesSlide": "notes"},
    **{"footnotes": "footnote", "endnotes": "endnote", "header": "header", "footer": "footer", "comments": "comment"},
    **{"glossaryDocument": "building block", "slideMaster": "master", "slideLayout": "master"},
    **{"notesMaster": "master", "handoutMaster": "master"},
}
_MASTERS = ("slideMaster", "notesMaster", "handoutMaster")
_ATTRIBUTES = {
    **dict.fromkeys(("docPr", "cNvPr"), ("title", "descr")),
    **dict.fromkeys(("shape", "rect", "roundrect", "oval", "line", "group", "image"), ("alt",)),
    **dict.fromkeys(("tblCaption", "tblDescription"), ("val",)),
    **dict.fromkeys(("hyperlink", "hlinkClick"), ("tooltip",)),
    **{"textpath": ("string",), "listItem": ("displayText",)},
}
_WANTED = [f"{{*}}{name}" for name in ("p", "sdtContent", "Choice", "Fallback", "v", "pt", "text", *_ATTRIBUTES)]
_WITH_LABELS = ("strCache", "strLit", "multiLvlStrCache", "strDim", "dlblRangeCache", "tx", "cm")
_STORIES = ("txbxContent", "footnote", "endnote", "comment", "docPartBody")
_HEADING = re.compile("title|heading ([1-6])")
_FILE_NAME = re.compile(r".*\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg)", re.IGNORECASE)


@dataclass(eq=False)
class PlainText:
    """A text without formatting: the value of an attribute, or else the content of an element."""

    part: OfficePart
    element: Element
    attribute: str | None = None

    def __post_init__(self) -> None:
        self.content = escape(self.element.get(self.attribute) if self.attribute else self.element.text or "", False)

    def write(self, content: str) -> None:
        self.part.is_changed = True
        if self.attribute:
            self.element.set(self.attribute, plain(content))
        else:
            self.element.text = plain(content)


Holder = OfficeParagraph | PlainText


@dataclass(eq=False)
class OfficeText:
    """`kind` is the same for a translation, as `footnote` is. `place` is for a person, as `slide 3` is."""

    holder: Holder
    kind: str
    place: str
    is_translatable: bool = True
    copies: list[Holder] = field(default_factory=list)

    @property
    def block(self) -> str:
        """What the text would be in HTML, such as `h2` or `td`."""
        element = self.holder.element
        if self.kind == "alt text":
            return "alt"
        if isinstance(self.holder, WordParagraph):
            name = self.holder.styles.title_of(self.holder.style)
            if heading := _HEADING.fullmatch(name):
                return f"h{heading[1]}" if heading[1] else "title"
            if name.startswith("list") or element.find("{*}pPr/{*}numPr") is not None:
                return "li"
        elif (placeholder := placeholder_of(ancestor(element, "sp"))) is not None and self.kind == "slide":
            return {"ctrTitle": "title", "title": "h1", "body": "li"}.get(placeholder.get("type", "body"), "p")
        return "p" if ancestor(element, "tc") is None else "td"


class TextFinder:
    """`paragraphs` are all of the file's, with words or without."""

    def __init__(self, package: Package) -> None:
        self.main = next(package.root.related("officeDocument"), None) or _refuse_foreign(package)
        if name_of(self.main.root) not in ("document", "presentation"):
            _refuse_foreign(package)
        styles = next(self.main.related("styles"), None)
        self.styles = WordStyles(styles.root if styles else None)
        self.texts: list[OfficeText] = []
        self.paragraphs: list[OfficeParagraph] = []
        self.parts: list[OfficePart] = []
        self._stories: dict[Element | OfficePart, OpenFields] = {}
        self._originals: dict[Hashable, OfficeText] = {}
        self._slides = 0
        self._read(self.main, "officeDocument", self.main, "")

    def _read(self, part: OfficePart, relation: str, parent: OfficePart, slide: str) -> None:
        self.parts.append(part)
        kind = _PARTS[relation]
        if relation == "slide":
            self._slides += 1
            slide = f"slide {self._slides}"
        for element in part.root.iter(*_WANTED):
            if ancestor(element, "del", "moveFrom") is None and not (kind == "master" and _is_prompt(element)):
                for holder in self._holders(part, element):
                    self._add(holder, _kind_of(holder, kind), slide, parent, is_copy=relation == "diagramDrawing")
        # A slide names its layout and other slides too, but those have their own places in the order.
        passed = () if part is self.main else ("slide", *_MASTERS, *["slideLayout"] * (relation != "slideMaster"))
        for other, child in part.related_in_order([each for each in _PARTS if each not in passed]):
            if child not in self.parts:
                self._read(child, other, part, slide)

    def _holders(self, part: OfficePart, element: Element) -> Iterator[Holder]:
        name = name_of(element)
        if name == "p" and is_drawing(element):
            yield DrawingParagraph(part, element)
        elif name == "p" and is_word(element):
            story = ancestor(element, *_STORIES)
            fields = self._stories.setdefault(part if story is None else story, OpenFields())
            yield WordParagraph(part, element, fields, self.styles)
        elif name in ("sdtContent", "Choice", "Fallback"):
            # To the paragraph around them, these are objects.
            has_runs = any(is_word(each) for each in element.iterchildren("{*}r", "{*}ins", "{*}hyperlink"))
            if has_runs and (name != "sdtContent" or holds_data(element.getparent())):
                yield WordParagraph(part, element, OpenFields(), self.styles)
        elif name in _ATTRIBUTES:
            for key, value in element.items():
                if split_name(key)[1] in _ATTRIBUTES[name] and not _is_file_name(value.strip()):
                    yield PlainText(part, element, key)
        elif element.text and not len(element) and _is_label(element):
            yield PlainText(part, element)

    def _add(self, holder: Holder, kind: str, slide: str, parent: OfficePart, *, is_copy: bool) -> None:
        element = holder.element
        if isinstance(holder, OfficeParagraph):
            self.paragraphs.append(holder)
        if not plain(holder.content).strip():
            return
        text = OfficeText(holder, kind, f"{slide}, {kind}" if slide and kind != "slide" else slide or kind)
        keys: list[Hashable] = []  # under which later copies find this text
        if kind == "SmartArt":
            keys.append((parent, holder.content))
        elif kind == "chart" and (cell := _cell_of(element)):
            keys.append((holder.part, cell))
            is_copy = True
        elif isinstance(holder, WordParagraph) and (control := controls.data_control_of(element)) is not None:
            keys.append(controls.binding_of(control) or (control, holder.content))
            is_copy = True
            if keys[0] not in self._originals:
                stores = controls.stores_of(control, self.main, plain(holder.content))
                text.is_translatable = stores is not None
                text.copies += (PlainText(*each) for each in stores or ())
        elif name_of(element) == "listItem":
            keys.append((ancestor(element, "sdt"), holder.content))
        for frame in element.iterancestors("{*}AlternateContent", "{*}drawing"):
            keys.append((frame, holder.content))
        is_copy = is_copy or name_of(element) in ("cNvPr", "Fallback") or ancestor(element, "Fallback") is not None
        original = next(filter(None, map(self._originals.get, keys)), None) if is_copy else None
        if original and original.holder.content == holder.content:
            original.copies.append(holder)
            return
        self.texts.append(text)
        for key in keys:
            self._originals.setdefault(key, text)


def _refuse_foreign(package: Package) -> OfficePart:
    raise InputError(
        f"{package.name} is a ZIP archive, but holds neither a Word document nor a presentation. "
        "Open it in the program that made it, and save it as .docx or .pptx."
    )


def _kind_of(holder: Holder, of_part: str) -> str:
    element = holder.element
    if isinstance(holder, PlainText) and holder.attribute:
        return {"listItem": "list item", "textpath": "WordArt"}.get(name_of(element), "alt text")
    if of_part == "paragraph" and (around := ancestor(element, "txbxContent", "tc")) is not None:
        return "cell" if name_of(around) == "tc" else "text box"
    return of_part


def _is_file_name(text: str) -> bool:
    """Whether alt text only says where its picture came from. A sentence may end in a file's name too."""
    if address := PICTURE_ADDRESS.match(text):
        return not any(map(str.isalpha, text[address.end() :]))
    return bool(_FILE_NAME.fullmatch(text)) and not looks_like_prose(text.rsplit(maxsplit=1)[0])


def _is_prompt(element: Element) -> bool:
    """Whether something on a master or a layout is seen only by whoever edits a slide, as "Click to add title" is."""
    placeholder = placeholder_of(ancestor(element, "sp"))
    return name_of(element) != "p" or (placeholder is not None and placeholder.get("type") not in ("ftr", "hdr"))


def _is_label(element: Element) -> bool:
    """Whether an element's content is a chart's copy of a cell with text, a series' name, or a slide's comment."""
    around = ancestor(element, *_WITH_LABELS, "numCache", "numLit")
    return around is not None and not name_of(around).startswith("num")


def _cell_of(label: Element) -> Hashable:
    """Which cell of its workbook a chart's label shows. Each series repeats those of the categories."""
    cells, point = ancestor(label, "strRef", "multiLvlStrRef"), label.getparent()
    if cells is None or not (formula := cells.findtext("{*}f")):
        return None
    level = point.getparent()
    return formula, level.getparent().index(level), point.get("idx")
