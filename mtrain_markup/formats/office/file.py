"""One Word or PowerPoint file: its texts, and the way to put others in their place."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.formats.office.contents import entries_among
from mtrain_markup.formats.office.language import Proofing
from mtrain_markup.formats.office.notation import OfficeNotation
from mtrain_markup.formats.office.package import Package
from mtrain_markup.formats.office.paragraph import OfficeParagraph, plain
from mtrain_markup.formats.office.texts import Holder, OfficeText, PlainText, TextFinder

_LETTER = re.compile(r"[^\W\d_]")
_TRACKED = ("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo")


class OfficeFile:
    """`texts` are those that need a translation of their own. It is written once, since that changes its parts."""

    def __init__(self, source: Input) -> None:
        self.name = source.name
        self.package = Package(source)
        self._found = TextFinder(self.package)
        self._contents = entries_among(self._found.texts)
        self.texts = [text for text in self._found.texts if text not in self._contents]

    @cached_property
    def slots(self) -> dict[Slot, OfficeText]:
        """The texts as the blocks of a page, for pairing them with those of another file."""
        return {
            Slot(at, at, text.holder.content, notation_of(text.holder), str, text.kind, text.is_translatable): text
            for at, text in enumerate(self.texts)
        }

    def written(self, contents: Mapping[OfficeText, str], language: str | None) -> bytes:
        """The file with these tagged texts. With a `language`, they are marked as being in it."""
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
        if language:
            self._mark(holders, Proofing(language))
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
        if "origin" in kinds:
            yield "Its digital signature does not hold for the translation."

    def _mark(self, holders: Mapping[Holder, str], proofing: Proofing) -> None:
        """Paragraphs without words follow the others of their part. A part without words stays as it is."""
        parts = {holder.part for holder in holders if _LETTER.search(plain(holder.content))}
        for paragraph in self._found.paragraphs:
            if paragraph.part in parts and (paragraph in holders or not plain(paragraph.content).strip()):
                proofing.mark_paragraph(paragraph)
        for part in parts:
            proofing.mark_layout(part)


def notation_of(holder: Holder) -> OfficeNotation:
    return OfficeNotation(holder if isinstance(holder, OfficeParagraph) else None)
