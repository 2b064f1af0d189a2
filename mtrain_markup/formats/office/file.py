"""One Word or PowerPoint file: its texts, and the way to put others in their place."""

import logging
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.layout import Layout, Slot
from mtrain_markup.formats.office.contents import entries_among
from mtrain_markup.formats.office.drawing import DrawingParagraph
from mtrain_markup.formats.office.elements import Element, is_word
from mtrain_markup.formats.office.fields import OpenFields
from mtrain_markup.formats.office.fingerprints import Fingerprints
from mtrain_markup.formats.office.language import Proofing
from mtrain_markup.formats.office.notation import OfficeNotation, refuse_control_characters
from mtrain_markup.formats.office.package import Package
from mtrain_markup.formats.office.paragraph import TAG, OfficeParagraph, plain
from mtrain_markup.formats.office.styles import list_labels
from mtrain_markup.formats.office.texts import Holder, OfficeText, PlainText, TextFinder
from mtrain_markup.formats.office.word import WordParagraph
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.markup.checking.kinds import short

logger = logging.getLogger(__name__)

_NUMBERING_WORD = re.compile(r"[^\W\d_]{3}")
_LETTER = re.compile(r"[^\W\d_]")
_FORMULA = re.compile(r"Equation\.")  # how the names of formula editors start
_TRACKED = ("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo")


class OfficeFile:
    """`texts` are those that need a translation of their own. It is written once, since that changes its parts."""

    def __init__(self, source: Input) -> None:
        self.name = source.name
        self.package = Package(source)
        self._found = TextFinder(self.package)
        self.styles = self._found.styles
        self._contents = entries_among(self._found.texts)
        self.texts = [text for text in self._found.texts if text not in self._contents]

    def as_page(self) -> Layout:
        """The texts as the blocks of a page with one on each line, for pairing them with those of another file."""
        slots = [
            Slot(at, at, text.holder.content, notation_of(text.holder), str, text.kind, text.is_translatable)
            for at, text in enumerate(self.texts)
        ]
        return Layout(TextFile(self.name, "\n" * len(slots)), slots=slots)

    @cached_property
    def fingerprints(self) -> Fingerprints:
        edited = [each.entry.content for each in self._contents.values() if each.is_worded_otherwise]
        return Fingerprints(self._found, edited)

    def text_in(self, paragraph: Element, neighbour: OfficeText) -> OfficeText:
        """The text of a paragraph that was just put beside another."""
        part = neighbour.holder.part
        holder = (
            WordParagraph(part, paragraph, OpenFields(), self.styles)
            if is_word(paragraph)
            else DrawingParagraph(part, paragraph)
        )
        self._found.paragraphs.append(holder)
        return OfficeText(holder, neighbour.kind, neighbour.place)

    def written(self, contents: Mapping[OfficeText, str], proofing: Proofing | None, *, is_whole: bool = True) -> bytes:
        """The file with these tagged texts. With `proofing`, they are marked as being in its language.

        Unless they are the `whole` translation, the direction of tables and of empty paragraphs stays as it is.
        """
        contents = {text: self._writable(text, content) for text, content in contents.items()}
        holders = {holder: content for text, content in contents.items() for holder in (text.holder, *text.copies)}
        for text, entry in self._contents.items():
            if entry.heading in holders:
                is_same = holders[entry.heading] == entry.heading.content
                if content := entry.entry.content if is_same else entry.content_for(holders[entry.heading]):
                    holders |= dict.fromkeys((text.holder, *text.copies), content)
        # A paragraph copies its links' properties, so their tips must be translated before.
        for holder in sorted(holders, key=lambda each: not isinstance(each, PlainText)):
            if holders[holder] != holder.content:
                holder.write(holders[holder])
        if proofing:
            self._mark(holders, proofing, is_whole)
        return self.package.written()

    def caveats(self) -> Iterator[str]:
        """What whoever translates the file should know."""
        kinds = {each.kind for part in (self.package.root, *self._found.parts) for each in part.relationships.values()}
        if any(next(part.root.iter(*_TRACKED), None) is not None for part in self._found.parts):
            yield "It has tracked changes, which stay tracked. Inserted text is translated, and deleted text is not."
        if any(text.kind == "chart" and isinstance(text.holder, PlainText) for text in self.texts):
            yield "The workbooks behind its charts are not translated. Editing a chart's data brings their labels back."
        if "aFChunk" in kinds:
            yield "It embeds text in another format, which is not translated. Open it in Word and save it, first."
        if self._has_embedded_files():
            yield "The objects that are embedded in it, such as worksheets, are not translated."
        if any(next(part.root.iter("{*}listEntry"), None) is not None for part in self._found.parts):
            yield "The choices in its legacy drop-down fields are not translated. Change them in Word."
        if self._has_worded_numbering():
            yield "The words in its automatic numbering, as in 'Chapter 1', are not translated. Change them in Word."
        if "origin" in kinds:
            yield "Its digital signature does not hold for the translation."

    def _has_embedded_files(self) -> bool:
        objects = (each for part in self._found.parts for each in part.root.iter("{*}OLEObject", "{*}oleObj"))
        return any(not _FORMULA.match(each.get("ProgID") or each.get("progId", "")) for each in objects)

    def _has_worded_numbering(self) -> bool:
        numbering = next(self._found.main.related("numbering"), None)
        if not numbering:
            return False
        paragraphs = (each for each in self._found.paragraphs if isinstance(each, WordParagraph))
        used = {each.styles.list_of(each.element, each.style) for each in paragraphs}
        return any(_NUMBERING_WORD.search(label) for label in list_labels(numbering.root, used))

    def _writable(self, text: OfficeText, content: str) -> str:
        """An earlier translation may have tags that only its own file could explain."""
        refuse_control_characters(fitted := content)
        for holder in (text.holder, *text.copies) if "<" in content and content != text.holder.content else ():
            fitted = holder.writable(fitted) if isinstance(holder, OfficeParagraph) else fitted
        if lost := [tag for tag in TAG.findall(content) if tag not in fitted and not tag.startswith("</")]:
            logger.warning("%s, %s: '%s' is written without %s.", self.name, text.place, short(plain(content)), lost[0])
        return fitted

    def _mark(self, holders: Mapping[Holder, str], proofing: Proofing, is_whole: bool) -> None:
        """Paragraphs without words follow the others of their part. A part without words stays as it is."""
        parts = {holder.part for holder in holders if _LETTER.search(plain(holder.content))}
        for paragraph in self._found.paragraphs:
            if paragraph.part in parts and (
                paragraph in holders or (is_whole and not plain(paragraph.content).strip())
            ):
                proofing.mark_paragraph(paragraph)
        for part in parts if is_whole else ():
            proofing.mark_layout(part)


def notation_of(holder: Holder) -> OfficeNotation:
    return OfficeNotation(holder if isinstance(holder, OfficeParagraph) else None)


def read_beside(translation: OfficeText, source: OfficeText) -> None:
    """Spells a translation with its source's tags where it can, and lets it take the others."""
    for holder in (translation.holder, *translation.copies):
        if isinstance(holder, OfficeParagraph) and isinstance(source.holder, OfficeParagraph):
            holder.read_beside(source.holder)


def lend(translation: OfficeText, source: OfficeText) -> None:
    """Lets a text of the source take the tags of its earlier translation, such as a reviewer's own formatting."""
    for holder in (source.holder, *source.copies):
        if isinstance(holder, OfficeParagraph) and isinstance(translation.holder, OfficeParagraph):
            holder.lender = translation.holder
