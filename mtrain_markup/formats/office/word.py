"""A paragraph of WordprocessingML, the dialect of Word's own text."""

import re
from collections.abc import Hashable, Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from html import escape

from lxml import etree

from mtrain_markup.formats.office.elements import (
    Element,
    ancestor,
    insert_in_order,
    is_word,
    name_of,
    namespace_of,
    own_attribute,
    references,
)
from mtrain_markup.formats.office.fields import OpenFields, WordField
from mtrain_markup.formats.office.formatting import Formatting, is_western
from mtrain_markup.formats.office.inline import (
    BOOKMARK,
    COMMENT,
    DELETION,
    FIELD,
    FIELD_EDGE,
    INSERTION,
    NOTE_NUMBER,
    Inline,
    InlineCode,
    Original,
    RangeEnd,
    Wording,
    as_pair,
    with_ranges_nested,
)
from mtrain_markup.formats.office.package import OfficePart
from mtrain_markup.formats.office.paragraph import OfficeParagraph
from mtrain_markup.formats.office.styles import RUN_PROPERTIES, WordStyles, visible_properties

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# Word works these out again: spelling marks, page ends, and where the source's words may be hyphenated.
_PASSING = frozenset({"", "proofErr", "lastRenderedPageBreak", "softHyphen", "fldData"})
_CONTAINERS = {
    **dict.fromkeys(("ins", "moveTo"), INSERTION),
    **dict.fromkeys(("smartTag", "customXml"), "smart-tag"),
    **dict.fromkeys(("dir", "bdo"), "bdi"),
    **{"hyperlink": "a", "fldSimple": FIELD, "sdt": "control", "ruby": "ruby"},
}
_OBJECTS = {
    **dict.fromkeys(("del", "moveFrom"), DELETION),
    **dict.fromkeys(("oMath", "oMathPara"), "math"),
    **dict.fromkeys(("tab", "ptab"), "tab"),
    **dict.fromkeys(("br", "cr"), "br"),
    **dict.fromkeys(("sym", "t"), "symbol"),
    **dict.fromkeys(("drawing", "pict", "object", "AlternateContent"), "img"),
    **dict.fromkeys(("footnoteRef", "endnoteRef", "annotationRef"), NOTE_NUMBER),
    **{"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": COMMENT, "sdt": "control"},
}
_INSIDE = {"sdt": "{*}sdtContent", "ruby": "{*}rubyBase"}
_RANGE_END = re.compile(r"(bookmark|perm|\w+Range)(Start|End)")
_SYMBOL_FONT = re.compile(r"Symbol|Wingdings.*|Webdings")
_NO_BREAK_HYPHEN = "\u2011"


def holds_data(control: Element) -> bool:
    """Whether a content control shows a value that is kept elsewhere: in bound data, in a list, or as a date."""
    kinds = {name_of(each) for each in control.iterfind("{*}sdtPr/*")}
    return not kinds.isdisjoint(("dataBinding", "dropDownList", "comboBox", "date", "checkbox"))


class WordParagraph(OfficeParagraph):
    """Paragraphs are made in their story's order, since a field may go on from one to the next."""

    def __init__(self, part: OfficePart, element: Element, fields: OpenFields, styles: WordStyles) -> None:
        self.namespace = self._w = namespace_of(element if is_word(element) else part.root)
        self._fields, self.styles = fields, styles
        self.style = own_attribute(element.find("{*}pPr/{*}pStyle"), "val")
        self._is_western = is_western(element)
        # A table's style, which is not looked up, may set what the paragraph's does not.
        is_styled_alone = name_of(element) == "p" and ancestor(element, "tbl") is None
        self._inherited = styles.inherited(self.style, self._is_western) if is_styled_alone else frozenset()
        self._formattings: dict[Hashable, tuple[Formatting, bool]] = {}
        self.fields = list(fields.stack)  # all that reach into the paragraph or start in it
        super().__init__(part, element)

    def _read(self) -> list[Inline]:
        return self._nodes(self.element)

    def _nodes(self, parent: Element) -> list[Inline]:
        items: list[Inline | RangeEnd] = []
        for item in self._items(parent):
            last = items[-1] if items else None
            if isinstance(item, Wording) and isinstance(last, Wording) and item.formatting == last.formatting:
                last.add_run(item.text)
            elif isinstance(item, InlineCode) and isinstance(last, RangeEnd) and _is_reference_of(item, last):
                last.code.opening += item.opening
            else:
                items.append(item)
        return with_ranges_nested(items)

    def _items(self, parent: Element) -> Iterator[Inline | RangeEnd]:
        """The content of a paragraph or a container. What belongs to a field but is no prose makes one code."""
        fields, of_field, before, was_hidden = self._fields, list[Original](), list[WordField](), False
        for original in _with_runs_opened(parent, self._w + "r"):
            element = original.element
            name = name_of(element)
            if not fields.hide_text:
                is_text = name in ("t", "noBreakHyphen") and original.run is not None
                if found := self._words(element, original.run) if is_text else self._container(original, name):
                    yield found
                    continue
            if not of_field:
                before, was_hidden = list(fields.stack), fields.hide_text
            if fields.follow(element) or fields.hide_text:
                of_field.append(original)
                self.fields += (each for each in fields.stack[-1:] if each not in self.fields[-1:])
                if not fields.hide_text:
                    yield self._field_code(of_field, None if was_hidden else before)
                    of_field = []
            elif name != "t" or element.text:
                yield _object(original, name)
        if of_field:
            yield self._field_code(of_field, None)

    def _words(self, element: Element, run: Element) -> Wording | None:
        """Letters in a font of symbols are no words."""
        properties = run[0] if run[0].tag == self._w + "rPr" else None
        stated = () if properties is None else tuple([(each.tag, *each.items(), *each) for each in properties])
        if stated not in self._formattings:
            found = visible_properties(properties, is_western=self._is_western)
            fonts = next((value for key, value in found.items() if key[0] == "rFonts"), None)
            if not any(key[0] == "rStyle" for key in found):
                found = {key: value for key, value in found.items() if key not in self._inherited}
            is_symbolic = bool(_SYMBOL_FONT.fullmatch(own_attribute(fonts, "ascii")))
            self._formattings[stated] = self._formatting(found, properties), is_symbolic
        formatting, is_symbolic = self._formattings[stated]
        text = element.text if element.tag == self._w + "t" else _NO_BREAK_HYPHEN
        if not text or (is_symbolic and not text.isspace()):
            return None
        return Wording(text.replace("\n", " ").replace("\r", " "), formatting)

    def _container(self, original: Original, name: str) -> InlineCode | None:
        """A pair for an element that has runs with words."""
        element = original.element
        if name not in _CONTAINERS or next(element.iter(f"{self._w}t"), None) is None:
            return None
        inside = element.find(_INSIDE[name]) if name in _INSIDE else element
        if inside is None or (name == "sdt" and holds_data(element)):
            return None
        code = InlineCode(_CONTAINERS[name], [original], _identity(element))
        if name == "fldSimple":
            field = WordField(own_attribute(element, "instr"), has_result=True)
            code = _code_of(field, [original])
            if not field.shows_prose:
                return replace(code, shown=_shown([original]))
        elif name == "hyperlink":
            found_at = [self.part.relationships.get(each) for each in references(element).values()]
            code.attributes = "".join(f' href="{escape(each.target)}"' for each in found_at if each)
        return as_pair(code, self._nodes(inside))

    def _field_code(self, originals: list[Original], before: list[WordField] | None) -> InlineCode | RangeEnd:
        """A whole field, or one end of a field with prose. `before` were open at its start, unless that is unseen."""
        after = self._fields.stack
        if before is not None and not self._fields.hide_text:
            if after == before and all(name_of(each.element) in _OBJECTS for each in originals[:1] + originals[-1:]):
                # The field is deleted, or stands inside a text box.
                whole = _object(originals[0], name_of(originals[0].element))
                assert isinstance(whole, InlineCode)
                return replace(whole, opening=originals)
            if after == before:
                marks = (each for element, _ in originals for each in element.iter("{*}instrText"))
                field = WordField("".join(each.text or "" for each in marks))
                code = replace(_code_of(field, originals), shown=_shown(originals))
                return replace(code, name="anchor") if field.type in ("XE", "TC", "TA") else code
            if after[:-1] == before:
                return RangeEnd(_code_of(after[-1], originals), after[-1], is_start=True, is_field=True)
            if after == before[:-1]:
                return RangeEnd(InlineCode(FIELD, originals), before[-1], is_start=False, is_field=True)
        return InlineCode(FIELD_EDGE, originals, shown=_shown(originals))

    def _emptied(self, element: Element) -> Element:
        name = name_of(element)
        return super()._emptied(element.find(_INSIDE[name]) if name in _INSIDE else element)

    def _new_properties(self, properties: dict[str, Element | str]) -> Element:
        made = self.element.makeelement(f"{self._w}rPr")
        for name in sorted(properties, key=lambda name: (name != "rPrChange", name)):
            child: Element = properties[name]
            child.tag = namespace_of(child) + name  # It may have been read from its twin for complex scripts.
            insert_in_order(made, child, RUN_PROPERTIES)
        return made

    def _append_text(self, parent: Element, text: str, properties: Element | None) -> None:
        run = etree.SubElement(parent, f"{self._w}r")
        if properties is not None:
            run.append(properties)
        for number, piece in enumerate(text.split(_NO_BREAK_HYPHEN)):
            if number:
                etree.SubElement(run, f"{self._w}noBreakHyphen")
            if piece:
                etree.SubElement(run, f"{self._w}t", {XML_SPACE: "preserve"}).text = piece

    def _append_originals(self, parent: Element, originals: Iterable[Original]) -> None:
        holder, last = parent, None
        for element, run in originals:
            if run is None:
                holder = parent
            elif run is not last:
                holder = etree.SubElement(parent, run.tag)
                holder.extend(map(deepcopy, run.findall("{*}rPr")))
            holder.append(element)
            last = run

    def _finish(self) -> None:
        """A range starts before it ends, and each tracked change of formatting has an identifier of its own."""
        ends, changes = {}, set()
        for each in list(self.element.iter(f"{self._w}*")):
            name = name_of(each)
            if name == "rPrChange":
                if own_attribute(each, "id") in changes:
                    each.set(f"{self._w}id", str(self.part.new_identifier(f"{self._w}id")))
                changes.add(own_attribute(each, "id"))
            elif name.endswith(("Start", "End")) and (match := _RANGE_END.fullmatch(name)):
                key = match[1], own_attribute(each, "id")
                if match[2] == "End":
                    ends[key] = each
                elif key in ends:
                    ends[key].addprevious(each)


def _with_runs_opened(parent: Element, run_tag: str) -> Iterator[Original]:
    """The children that are content, with those of each run in its place."""
    for child in parent:
        is_run = child.tag == run_tag
        for element in child if is_run else [child]:
            name = name_of(element)
            if name not in _PASSING and not name.endswith("Pr"):
                yield Original(element, child if is_run else None)


def _object(original: Original, name: str) -> InlineCode | RangeEnd:
    element = original.element
    if match := _RANGE_END.fullmatch(name):
        code = InlineCode(COMMENT if match[1] == "commentRange" else BOOKMARK, [original], _identity(element))
        return RangeEnd(code, (match[1], code.identity), match[2] == "Start")
    kind = _OBJECTS.get(name) or _CONTAINERS.get(name, "object")
    if kind == "br" and own_attribute(element, "type") in ("page", "column"):
        kind = "page-break"
    elif kind == "img" and _floats(element):
        kind = "anchor"
    elif kind in ("a", INSERTION) and next(element.iter("{*}drawing", "{*}pict"), None) is not None:
        kind = "img"
    elif kind == INSERTION and next(element.iter("{*}tab", "{*}br"), None) is not None:
        kind = "tab"
    shown = _shown([original]) if kind in ("control", "symbol") else ""
    return InlineCode(kind, [original], _identity(element), shown=shown)


def _is_reference_of(code: InlineCode, end: RangeEnd) -> bool:
    """A comment's reference follows the end of its range, and goes wherever that goes."""
    return code.name == end.code.name == COMMENT and code.identity == end.code.identity and not end.is_start


def _floats(drawing: Element) -> bool:
    if (placement := next(drawing.iter("{*}anchor", "{*}inline"), None)) is not None:
        return name_of(placement) == "anchor"
    return any("position:absolute" in each.get("style", "") for each in drawing)


def _identity(element: Element) -> str:
    """What tells an object from others of its kind, and is the same in a translation."""
    if name_of(element) == "sdt":
        return own_attribute(element.find("{*}sdtPr/{*}id"), "val")
    if own := own_attribute(element, "id") or own_attribute(element, "anchor") or own_attribute(element, "char"):
        return own
    if name_of(element) in ("oMath", "oMathPara", "t"):
        return "".join(element.itertext())
    named = next(element.iter("{*}docPr", "{*}shape", "{*}rt"), None)
    return "" if named is None else str(named.get("id") or "".join(named.itertext()))


def _code_of(field: WordField, originals: list[Original]) -> InlineCode:
    if field.type == "HYPERLINK":
        address = f' href="{escape(field.address)}"' if field.address else ""
        return InlineCode("a", originals, field.instruction.strip(), address)
    return InlineCode(FIELD, originals, field.instruction.strip(), f' type="{field.type}"')


def _shown(originals: Iterable[Original]) -> str:
    pieces = (each for element, _ in originals for each in element.iter("{*}t", "{*}noBreakHyphen"))
    return "".join(each.text or "" if name_of(each) == "t" else _NO_BREAK_HYPHEN for each in pieces)
