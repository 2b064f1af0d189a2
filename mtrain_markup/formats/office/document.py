"""A Word or PowerPoint file, alone or beside its translation, as one Document."""

import logging
from collections.abc import Collection, Mapping, Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import UNPAIRED, Change, Document, Entry, Task
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.certainty import unsure_blocks
from mtrain_markup.formats.monolingual.matching import matched
from mtrain_markup.formats.office.file import OfficeFile, notation_of
from mtrain_markup.formats.office.paragraph import OfficeParagraph
from mtrain_markup.formats.office.texts import OfficeText
from mtrain_markup.formats.text_document import TextDocument
from mtrain_markup.markup.target import Target

logger = logging.getLogger(__name__)


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    return OfficeDocument(OfficeFile(source), OfficeFile(existing) if existing else None, options.is_update)


def has_text(file: Input) -> bool:
    """While a file is open, Office keeps a small one beside it, whose name starts with ~$."""
    return not (file.path and file.path.name.startswith("~$"))


class OfficeDocument(TextDocument):
    """An entry's line is the number of its text, since these files have no lines."""

    def __init__(self, source: OfficeFile, target: OfficeFile | None, is_update: bool) -> None:
        super().__init__()
        self._source, self._target, self._is_update = source, target, is_update
        self._translations, self._unsure = _paired(source, target) if target else ({}, set())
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
            )
            self._origins[entry], self._notations[entry] = text, notation
            entries.append(entry)
        return entries

    def tagging_task(self, entry: Entry) -> Task | None:
        task = super().tagging_task(entry)
        return Task(task.source, _refuse_unsure_pair) if task and entry.is_unsure else task

    def write(self, changes: Mapping[Entry, Change], target_language: str | None = None) -> bytes:
        contents = {self._origins[entry]: change.target for entry, change in changes.items()}
        if self._target:
            own = {
                self._translations[text]: content for text, content in contents.items() if text in self._translations
            }
            return self._target.written(own, None)
        for caveat in self._source.caveats() if contents else ():
            logger.warning("%s: %s", self._source.name, caveat)
        return self._source.written(contents, target_language)


def _refuse_unsure_pair(target: Target, /, *subflows: Target) -> Target:
    raise InputError(UNPAIRED.message)


def _paired(source: OfficeFile, target: OfficeFile) -> tuple[dict[OfficeText, OfficeText], set[OfficeText]]:
    """Each text's translation, and the texts for which another may be the right one."""
    ours, theirs = list(source.slots), list(target.slots)
    if not ours or not theirs:
        return {}, set()
    found = matched(ours, theirs)
    unsure = unsure_blocks(ours, theirs, found)
    translations = {source.slots[one]: target.slots[other] for one, other in found.items()}
    for text, translation in translations.items():
        for holder in (translation.holder, *translation.copies):
            if isinstance(holder, OfficeParagraph) and isinstance(text.holder, OfficeParagraph):
                holder.read_beside(text.holder)
    return translations, {source.slots[slot] for slot in unsure}
