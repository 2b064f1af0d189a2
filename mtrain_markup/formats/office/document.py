"""A Word or PowerPoint file, alone or beside its translation, as one Document."""

import logging
from collections.abc import Collection, Mapping, Sequence

from mtrain_markup.formats.base import ArchivePage, Change, Document, Entry, Task
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.by_structure import paired_blocks
from mtrain_markup.formats.monolingual.document import drafts_from, refuse_unsure_pair
from mtrain_markup.formats.office.file import OfficeFile, lend, notation_of, read_beside
from mtrain_markup.formats.office.language import Proofing
from mtrain_markup.formats.office.revision import revised
from mtrain_markup.formats.office.texts import OfficeText
from mtrain_markup.formats.text_document import TextDocument
from mtrain_markup.markup.context import Notes

logger = logging.getLogger(__name__)


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    return OfficeDocument(OfficeFile(source), OfficeFile(existing) if existing else None, options)


def has_text(file: Input) -> bool:
    """While a file is open, Office keeps a small one beside it, whose name starts with ~$."""
    return not (file.path and file.path.name.startswith("~$"))


class OfficeDocument(TextDocument):
    """An entry's line is the number of its text, since these files have no lines."""

    def __init__(self, source: OfficeFile, target: OfficeFile | None, options: OpenOptions) -> None:
        super().__init__()
        self._source, self._target = source, target
        self._translations, self._unsure = _paired(source, target, options) if target else ({}, set())
        self._source_language = options.languages[0] if options.languages else None
        self._origins: dict[Entry, OfficeText] = {}

    def entries(self, *, replaced: bool = False, syntaxes: Collection[str] = ()) -> Sequence[Entry]:
        self._syntaxes = syntaxes
        entries = []
        for number, text in enumerate(self._source.texts, 1):
            translation = self._translations.get(text)
            notation, target = (
                notation_of((translation or text).holder),
                translation.holder.content if translation else "",
            )
            entry = Entry(
                f"{number} ({text.place})",
                None,
                number,
                notation.read(text.holder.content, syntaxes),
                notation.read(target, syntaxes),
                target,
                is_translated=bool(target),
                is_translatable=text.is_translatable,
                is_unsure=text in self._unsure,
                notes=Notes(block=text.block),
            )
            self._origins[entry], self._notations[entry] = text, notation
            entries.append(entry)
        return entries

    def tagging_task(self, entry: Entry) -> Task | None:
        task = super().tagging_task(entry)
        return Task(task.source, refuse_unsure_pair) if task and entry.is_unsure else task

    def write(self, changes: Mapping[Entry, Change], target_language: str | None = None) -> bytes:
        contents = {self._origins[entry]: change.target for entry, change in changes.items()}
        if self._target:
            own = {
                self._translations[text]: content for text, content in contents.items() if text in self._translations
            }
            return self._target.written(own, None)
        for caveat in self._source.caveats() if contents else ():
            logger.warning("%s: %s", self._source.name, caveat)
        proofing = Proofing(target_language, self._source_language) if target_language else None
        return self._source.written(contents, proofing)

    def layout_hashes(self) -> tuple[Mapping[Entry, str], str]:
        found = self._source.fingerprints
        return {entry: found.of_text.get(text, "") for entry, text in self._origins.items()}, found.whole

    def read_beside(self, entry: Entry, source: ArchivePage, original: Entry) -> str:
        assert isinstance(source, OfficeDocument)
        read_beside(self._origins[entry], source._origins[original])
        return self._origins[entry].holder.content

    def borrow_from(self, translation: ArchivePage, earlier: Mapping[Entry, Entry]) -> None:
        assert isinstance(translation, OfficeDocument)
        for entry, own in earlier.items():
            if own in translation._origins:  # Otherwise it comes from another file.
                lend(translation._origins[own], self._origins[entry])

    def revised(
        self,
        source: ArchivePage,
        places: Mapping[Entry, Entry],
        changes: Mapping[Entry, Change | None],
        gone: Collection[Entry],
        language: str,
    ) -> bytes | None:
        assert isinstance(source, OfficeDocument)
        originals, own = source._origins, self._origins
        texts = {originals[entry]: own[place] for entry, place in places.items()}
        contents = {originals[entry]: each.target if each else entry.source.render() for entry, each in changes.items()}
        proofing = Proofing(language, source._source_language)
        return revised(source._source, self._source, texts, contents, [own[entry] for entry in gone], proofing)


def _paired(
    source: OfficeFile, target: OfficeFile, options: OpenOptions
) -> tuple[dict[OfficeText, OfficeText], set[OfficeText]]:
    """Each text's translation, and the texts for which another may be the right one."""
    found, unsure = paired_blocks(source.as_page(), target.as_page(), drafts_from(options))
    translations = {source.texts[one.start]: target.texts[other.start] for one, other in found.items()}
    for text, translation in translations.items():
        read_beside(translation, text)
    return translations, {source.texts[slot.start] for slot in unsure}
