"""An XLIFF file of any version."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Entry, Languages, Task
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.text_document import ADDED_FORM
from mtrain_markup.formats.xliff import vendors
from mtrain_markup.formats.xliff.plurals import special_forms
from mtrain_markup.formats.xliff.units import xliff_unit
from mtrain_markup.formats.xliff.updating import counterparts, with_new_units
from mtrain_markup.formats.xliff.version1 import Xliff1Unit
from mtrain_markup.formats.xml.document import XmlDocument
from mtrain_markup.formats.xml.editing import Editor
from mtrain_markup.formats.xml.reading import UnitTree, XmlElement
from mtrain_markup.formats.xml.units import Changes, XmlUnit, new_notes
from mtrain_markup.markup.checking.forms import hides_number
from mtrain_markup.markup.target import Target


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    if not existing:
        return _XliffDocument(UnitTree.shared(source), options.languages)
    tree = UnitTree.shared(source)
    if existing.xml_root() != "xliff":
        raise InputError(
            f"{existing.name} is not XLIFF, so it cannot be updated. Give -o another name, or --overwrite."
        )
    updated = with_new_units(UnitTree.shared(existing), tree, options)
    return _XliffDocument(UnitTree.of(Input(updated, existing.name)), options.languages, tree.root)


class _XliffDocument(XmlDocument):
    def __init__(self, tree: UnitTree, languages: Languages | None, source: XmlElement | None = None) -> None:
        """If the file was updated from a `source`, only the units of that are entries, and have their lines in it."""
        super().__init__(tree)
        self._languages = languages
        self._reworded: set[Entry] = set()  # plural forms whose source is that of the general form
        if source:
            lines = {own: part.line for part, own in counterparts(source, self._root)}
            self._nodes = [node for node in self._nodes if node in lines]
            for node in self._nodes:
                for each in (node, *node.children):
                    each.line = lines[node]

    def _units(self, replaced: bool) -> Sequence[XmlUnit]:
        return [xliff_unit(node, replaced=replaced) for node in self._nodes]

    def entries(self, *, replaced: bool = False, syntaxes: Collection[str] = ()) -> Sequence[Entry]:
        """A plural form that must show a number which its source hides, or that does, has the general source."""
        entries = list(super().entries(replaced=replaced, syntaxes=syntaxes))
        places = {self._origins[entry][0].node: index for index, entry in enumerate(entries) if not entry.segment}
        for form in special_forms(list(places)):
            entry, general = entries[places[form.unit]], entries[places[form.general]].source
            if not hides_number(entry.source, general):
                continue
            source_language, language = self._languages or entry.languages
            if entry.is_translated and not replaced:
                is_general = hides_number(entry.source, entry.target)
            else:
                is_general = bool(language and form.holds_other_numbers(source_language or "en", language))
            if is_general:
                entries[places[form.unit]] = reworded = replace(entry, source=general)
                self._origins[reworded] = self._origins.pop(entry)
                self._reworded.add(reworded)
        return entries

    def translation_tasks(self, entries: Sequence[Entry]) -> list[Task]:
        tasks = zip(entries, super().translation_tasks(entries), strict=True)
        return [_with_doubt_of_grammar(task) if entry in self._reworded else task for entry, task in tasks]

    def _edit(self, editor: Editor, changes: Mapping[XmlUnit, Changes], target_language: str | None) -> None:
        super()._edit(editor, changes, target_language)
        comments = {}
        for unit, own in changes.items():
            if isinstance(unit, Xliff1Unit) and unit.takes_sdl_comments and (notes := new_notes(own)):
                comments[unit.node] = notes
        vendors.add_sdl_comments(editor, self._root, comments)


def _with_doubt_of_grammar(task: Task) -> Task:
    def finish(result: Target, /, *subflows: Target) -> Target:
        return task.finish(result, *subflows).with_problems([] if result.is_worded_form else [ADDED_FORM])

    return replace(task, finish=finish)
