"""Finding the texts of an XML document: each run of text and inline elements, and each translated attribute."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from typing import Literal, NamedTuple

from mtrain_markup.formats.html.attributes import Attribute
from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.formats.monolingual.wrapping import rewrapped
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.formats.xml.file import CDATA_START, NOT_TEXT, XML_SPACE, XmlFile, as_content, characters_of
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.formats.xml_documents.inline import InlineKind, KnownMarkup, XmlNotation
from mtrain_markup.formats.xml_documents.treatment import Treatment
from mtrain_markup.markup.context import Notes

_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*((["']).*?\3)""", re.DOTALL)
_SPACES = re.compile(f"[{XML_SPACE}]+")


class _Stretch(NamedTuple):
    """A range of an element's content. A comment or a processing instruction is `other`."""

    kind: Literal["text", "cdata", "element", "other"]
    start: int
    end: int
    element: XmlElement | None = None


def attributes_of(document: XmlFile, element: XmlElement) -> dict[str, Attribute]:
    """An element's attributes as they are written, with ranges of the file."""
    start, end = document.outside(element)[0], document.inside(element)[0]
    matches = _ATTRIBUTE.finditer(document.file.text, start + 1 + len(element.name), end)
    return {each[1]: Attribute(each[1], *each.span(2), each[3], each[2][1:-1]) for each in matches}


class FlowReader:
    def __init__(self, document: XmlFile, treatments: Mapping[XmlElement, Treatment], known: KnownMarkup) -> None:
        self._document, self._text, self._treatments, self._known = document, document.file.text, treatments, known

    def slots(self, element: XmlElement) -> list[Slot]:
        """The texts of an element and of all that it holds, in order."""
        found, run = self._attribute_slots(element), list[_Stretch]()
        for stretch in self._stretches(element):
            if stretch.element and self._treatments[stretch.element].within_text == "no":
                found += self._run_slots(element, run) + self.slots(stretch.element)
                run = []
            else:
                run.append(stretch)
        return found + self._run_slots(element, run)

    def _attribute_slots(self, element: XmlElement) -> list[Slot]:
        treatment = self._treatments[element]
        written = attributes_of(self._document, element) if treatment.attributes else {}
        notation = XmlNotation(self._known, {}, preserves_space=False)
        return [
            Slot(each.start, each.end, _SPACES.sub(" ", each.value), notation, each.spelled, each.name)
            for each in map(written.__getitem__, treatment.attributes)
            if each.value.strip()
        ]

    def _stretches(self, element: XmlElement) -> Iterator[_Stretch]:
        for (start, end), child in zip(self._document.gaps(element), [*element.children, None], strict=True):
            for match in NOT_TEXT.finditer(self._text, start, end):
                yield _Stretch("text", start, match.start())
                yield _Stretch("other" if match["cdata"] is None else "cdata", *match.span())
                start = match.end()
            yield _Stretch("text", start, end)
            if child:
                yield _Stretch("element", *self._document.outside(child), child)

    def _run_slots(self, parent: XmlElement, run: Sequence[_Stretch]) -> list[Slot]:
        """A run is one text if it has words. Otherwise each of its elements stands alone, as in a list of keywords."""
        own = self._treatments[parent]
        children = [each.element for each in run if each.element]
        is_sentence = any(map(self._is_text, run)) or (own.may_hold_text and any(map(self._has_words, children)))
        if not (own.is_translated and is_sentence):
            return [slot for child in children for slot in self.slots(child)]
        inner = [index for index, each in enumerate(run) if each.element or self._is_text(each)]
        return [self._sentence(parent, run[inner[0] : inner[-1] + 1])]

    def _is_text(self, stretch: _Stretch) -> bool:
        is_text = stretch.kind in ("text", "cdata")
        return is_text and bool(characters_of(self._text[stretch.start : stretch.end]).strip(XML_SPACE))

    def _has_words(self, element: XmlElement) -> bool:
        return self._kind(element) != "folded" and (
            self._document.has_own_text(element) or any(map(self._has_words, element.children))
        )

    def _kind(self, element: XmlElement) -> InlineKind:
        """An element is folded if no word of the sentence may get into it, or if its content must keep its bytes."""
        assert element.parent
        own, children = self._treatments[element], element.children
        if self._document.has_own_text(element):
            is_closed = not own.is_translated and CDATA_START in element.content
        else:
            is_closed = len(children) > 1 or (not children and bool(element.attributes))
        if (
            is_closed
            or own.within_text != "yes"
            or own.preserves_space != self._treatments[element.parent].preserves_space
            or any(self._treatments[child].within_text == "no" for child in children)
        ):
            return "folded"
        return "translated" if own.is_translated else "copied"

    def _kinds(self, elements: Sequence[XmlElement]) -> dict[str, InlineKind]:
        """The kinds of a sentence's elements by their start tags. Equal tags of different kinds are all folded."""
        kinds: dict[str, InlineKind] = {}
        waiting = list(elements)
        while waiting:
            element = waiting.pop()
            kind = self._kind(element)
            kinds[element.start_tag] = kind if kinds.get(element.start_tag, kind) == kind else "folded"
            waiting += element.children if kind != "folded" else ()
            self._known.kinds.setdefault(element.start_tag, kind)
            if not element.is_empty_tag:
                self._known.kinds.setdefault(element.name, kind)
        return kinds

    def _pieces(
        self, run: Sequence[_Stretch], kinds: Mapping[str, InlineKind], is_fixed: bool
    ) -> Iterator[tuple[str, bool]]:
        """The run in its notation, and for each piece whether its white space must stay."""
        for kind, start, end, element in run:
            written = self._text[start:end]
            if not element:
                text = escape(characters_of(written), quote=False) if kind == "cdata" else written
                yield text, is_fixed or kind == "other"
            elif kinds[element.start_tag] == "folded":
                yield self._with_subflows(written, start, self.slots(element)), True
            else:
                inner = list(self._stretches(element))
                yield self._with_subflows(element.start_tag, start, self._attribute_slots(element)), True
                yield from self._pieces(inner, kinds, is_fixed)
                yield self._text[inner[-1].end : end], True

    def _with_subflows(self, tag: str, start: int, slots: Sequence[Slot]) -> str:
        if slots:
            own = [replace(slot, start=slot.start - start, end=slot.end - start) for slot in slots]
            self._known.subflows.setdefault(tag, own)
        return tag

    def _sentence(self, parent: XmlElement, run: Sequence[_Stretch]) -> Slot:
        """White space counts as one space, unless it is preserved."""
        own, written = self._treatments[parent], self._text[run[0].start : run[-1].end]
        start = run[-1].end - len(written.lstrip(XML_SPACE))
        end = run[0].start + len(written.rstrip(XML_SPACE))
        run = [each._replace(start=max(each.start, start), end=min(each.end, end)) for each in run]
        kinds = self._kinds([each.element for each in run if each.element])
        pieces, wraps, length = [], {}, 0
        for piece, is_fixed in self._pieces(run, kinds, own.preserves_space):
            removed = 0
            for space in () if is_fixed else _SPACES.finditer(piece):
                if space.group() != " ":
                    wraps[length + space.start() - removed] = space.group()
                    removed += len(space.group()) - 1
            pieces.append(piece if is_fixed else _SPACES.sub(" ", piece))
            length += len(pieces[-1])
        content = "".join(pieces)
        section = self._text[start:end] if len(run) == 1 and run[0].kind == "cdata" else ""
        spell = partial(_spelled, content, wraps, section, self._document.file)
        notation = XmlNotation(self._known, kinds, own.preserves_space)
        return Slot(start, end, content, notation, spell, parent.local_name, notes=Notes(comment=own.note))


def _spelled(old: str, wraps: Mapping[int, str], section: str, file: TextFile, new: str) -> str:
    written = rewrapped(old, wraps, new, at_tags=True)
    return as_content(characters_of(written), section, file) if section and "<" not in written else written
