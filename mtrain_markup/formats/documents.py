"""XLIFF and TMX files, told apart by their content."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.tmx import TmxUnit, variants
from mtrain_markup.formats.xliff import vendors
from mtrain_markup.formats.xliff.version1 import Xliff1Unit
from mtrain_markup.formats.xliff.version2 import Xliff2Unit
from mtrain_markup.formats.xml.content import read_content
from mtrain_markup.formats.xml.editing import Editor
from mtrain_markup.formats.xml.reading import Node, XmlReader
from mtrain_markup.formats.xml.units import Changes, Unit, new_notes
from mtrain_markup.markup.segment import Segment
from mtrain_markup.text.languages import closeness

Languages = tuple[str, str]


def is_document(path: Path) -> bool:
    """Whether a file is XLIFF or TMX. A pipe is not looked at, for that would use it up."""
    return path.is_file() and Input(path).document_format() is not None


def xliff_unit(node: Node, *, replaced: bool = False) -> Unit:
    if node.local_name == "unit":
        return Xliff2Unit(node)
    if source := node.find("source"):
        return Xliff1Unit(node, source, replaced=replaced)
    raise InputError(
        f"{node.reader.name}, line {node.line}: this <{node.name}> has no <source>. Add one, or remove it."
    )


class Document:
    """A whole file, to be read or changed.

    `languages` chooses two of a TMX file's. With `replaced`, existing targets are about to be overwritten.
    """

    def __init__(self, source: Input, languages: Languages | None = None, *, replaced: bool = False) -> None:
        if not source.document_format():
            raise InputError(f"{source.name} is neither XLIFF nor TMX: its root element is not <xliff> or <tmx>.")
        self._reader = XmlReader(source, keep=True)
        nodes = list(self._reader.units())
        assert self._reader.root
        self._root = self._reader.root
        self.name, self.encoding = source.name, self._reader.encoding
        self.units: list[Unit] = []
        if self._root.local_name == "tmx":
            self.units += self._tmx_units(nodes, languages) if nodes else ()
        else:
            self.units += (xliff_unit(node, replaced=replaced) for node in nodes)

    def languages(self) -> tuple[str | None, str | None]:
        """The first source and target language that the file names."""
        return (
            next(filter(None, (unit.source_language for unit in self.units)), None),
            next(filter(None, (unit.target_language for unit in self.units)), None),
        )

    def check_languages(self, wanted: Languages, complaint: str) -> None:
        for unit in self.units:
            found = unit.source_language, unit.target_language
            if any(code and not closeness(code, other) for code, other in zip(found, wanted, strict=True)):
                pair = f"from {found[0]} to {found[1]}" if found[1] else f"in {found[0]}"
                raise InputError(f"{self.name}, line {unit.node.line}: the text is {pair}, but {complaint}")

    def changed(self, changes: Changes, target_language: str | None = None) -> bytes:
        """The file with new targets. The language is for a file that names none."""
        editor = Editor(self._reader)
        comments = {}
        for unit in self.units:
            if own := {entry: changes[entry] for entry in unit.entries if entry in changes}:
                unit.write(editor, own, target_language and target_language.replace("_", "-"))
                if isinstance(unit, Xliff1Unit) and unit.takes_sdl_comments and (notes := new_notes(own)):
                    comments[unit.node] = notes
        vendors.add_sdl_comments(editor, self._root, comments)
        return editor.render()

    def _tmx_units(self, nodes: list[Node], languages: Languages | None) -> list[TmxUnit]:
        codes = list({code.lower(): code for node in nodes for code, _ in variants(node)}.values())
        languages = languages or self._only_pair(nodes, codes)
        for least in (2, 1):  # another region will do only if the file lacks the one asked for
            units = [TmxUnit(node, number, languages, least) for number, node in enumerate(nodes, 1)]
            if any(unit.entries for unit in units):
                return units
        raise InputError(f"{self.name} has no unit in both {' and '.join(languages)}. It has: {', '.join(codes)}.")

    def _only_pair(self, nodes: list[Node], codes: list[str]) -> Languages:
        header = self._root.find("header")
        stated = (header.attributes.get("srclang", "") if header else "") or nodes[0].attributes.get("srclang", "")
        source = max(codes, key=lambda code: closeness(code, stated), default="")
        others = [code for code in codes if closeness(code, source) < 2]
        if closeness(source, stated) and others and all(closeness(code, others[0]) > 1 for code in others):
            return source, others[0]
        raise InputError(
            f"{self.name} does not settle which language is the source and which the target. "
            f"Choose two of {', '.join(codes)} with --langs."
        )


class UnitPair(NamedTuple):
    """A segment of a document. The target is empty where there is no translation."""

    id: str
    source: Segment
    target: Segment


@dataclass(frozen=True)
class Bilingual:
    source_language: str | None
    target_language: str | None
    pairs: list[UnitPair]


def read_bilingual(path: Path, languages: Languages | None = None) -> Bilingual:
    """Every segment that is meant to be translated, in the file's order."""
    document = Document(Input(path), languages)
    return Bilingual(*document.languages(), list(_pairs(document.units)))


def _pairs(units: Iterable[Unit]) -> Iterator[UnitPair]:
    for unit in units:
        for entry in unit.entries:
            if entry.is_translatable and entry.source.strip():
                name = f"{entry.unit}/{entry.segment}" if entry.segment else entry.unit
                target = entry.target if entry.is_translated else ""
                yield UnitPair(name, read_content(entry.source), read_content(target))
