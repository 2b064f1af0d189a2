"""TMX 1.1 to 1.4b."""

from collections.abc import Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Languages
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.xml.document import XmlDocument
from mtrain_markup.formats.xml.editing import Editor, element
from mtrain_markup.formats.xml.reading import UnitTree, XmlElement
from mtrain_markup.formats.xml.units import Changes, XmlEntry, XmlUnit, new_notes
from mtrain_markup.text.languages import best_two, closeness


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    if options.is_update:
        raise InputError(f"{source.name} is a translation memory. Train on it, or give it with --memory.")
    return _TmxDocument(source, options.languages)


def variants(unit: XmlElement) -> list[tuple[str, XmlElement]]:
    """The language and the <seg> of each <tuv>. Before TMX 1.3 the attribute was `lang`."""
    return [
        (variant.attributes.get("xml:lang") or variant.attributes.get("lang", ""), seg)
        for variant in unit.find_all("tuv")
        for seg in variant.find_all("seg")
    ]


class TmxUnit(XmlUnit):
    """Two of a unit's languages. It has no entry unless both are there, at least as close as `least`."""

    def __init__(self, node: XmlElement, number: int, languages: tuple[str, str], least: int = 1) -> None:
        self.node, self.entries = node, []
        self.source_language, self.target_language = languages
        found = variants(node)
        if chosen := best_two((language for language, _ in found), *languages, least):
            source, self._target = (found[index][1] for index in chosen)
            name = node.attributes.get("tuid") or str(number)
            date = self._target.inherited("changedate") or self._target.inherited("creationdate") or ""
            self.entries.append(
                XmlEntry(name, None, node.line, source.content, self._target.content, accepts_copy=True, date=date)
            )

    def write(self, editor: Editor, changes: Changes, target_language: str | None) -> None:
        editor.set_content(self._target, changes[self.entries[0]].target)
        first = self.node.find_all("tuv")[0]
        for note in new_notes(changes):
            editor.insert_before(first, element(f"{self.node.prefix}note", {}, note) + first.indentation)


class _TmxDocument(XmlDocument):
    def __init__(self, source: Input, languages: Languages | None) -> None:
        super().__init__(UnitTree.of(source))
        self._name, self._languages = source.name, languages

    def _units(self, replaced: bool) -> Sequence[XmlUnit]:
        if not self._nodes:
            return []
        codes = list({code.lower(): code for node in self._nodes for code, _ in variants(node)}.values())
        languages = self._languages or self._only_pair(codes)
        for least in (2, 1):  # another region will do only if the file lacks the one asked for
            units = [TmxUnit(node, number, languages, least) for number, node in enumerate(self._nodes, 1)]
            if any(unit.entries for unit in units):
                return units
        raise InputError(f"{self._name} has no unit in both {' and '.join(languages)}. It has: {', '.join(codes)}.")

    def _only_pair(self, codes: list[str]) -> Languages:
        header = self._root.find("header")
        stated = header.attributes.get("srclang", "") if header else ""
        stated = stated or self._nodes[0].attributes.get("srclang", "")
        source = max(codes, key=lambda code: closeness(code, stated), default="")
        others = [code for code in codes if closeness(code, source) < 2]
        if closeness(source, stated) and others and all(closeness(code, others[0]) > 1 for code in others):
            return source, others[0]
        raise InputError(
            f"{self._name} does not settle which language is the source and which the target. "
            f"Choose two of {', '.join(codes)} with --langs."
        )
