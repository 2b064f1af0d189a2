"""The formats of files. A new one is a row here, and a module with a function `read`."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Languages
from mtrain_markup.formats.encoding import UTF_8, Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.unread import suffix_of

if TYPE_CHECKING:
    from mtrain_markup.formats.monolingual.layout import Layout

LINES = "lines"
LINES_SUFFIX = ".txt"


@dataclass(frozen=True)
class Format:
    """A bilingual file or a memory holds its translation. A keyed file or a page has it in a second file.

    `xml_root` tells the format where the name does not, as in a pipe.
    """

    name: str
    kind: Literal["bilingual", "memory", "keyed", "page"]
    suffixes: tuple[str, ...]
    module: str  # imported only when such a file is read
    xml_root: str | None = None

    @property
    def is_monolingual(self) -> bool:
        return self.kind in ("keyed", "page")

    def read(self, data: bytes, languages: Languages | None = None, name: str = "the document") -> Document:
        """A file with both languages. Raises InputError unless it is of this format. `languages` chooses two."""
        document: Document = import_module(f"{__package__}.{self.module}").read(data, languages, name)
        return document

    def read_layout(self, source: Input, encoding: Encoding = UTF_8) -> "Layout":
        """A monolingual file. `encoding` is for one that does not say its own."""
        layout: Layout = import_module(f"{__package__}.{self.module}").read(source, encoding)
        return layout


PO = Format("PO", "bilingual", (".po", ".pot"), "po.document")
FORMATS = (
    Format(
        "XLIFF", "bilingual", (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf"), "xliff.document", "xliff"
    ),
    Format("TMX", "memory", (".tmx",), "tmx", "tmx"),
    PO,
    Format("Android", "keyed", (".xml",), "android.resources", "resources"),
    Format("JSON", "keyed", (".json", ".arb"), "json_messages"),
    Format("HTML", "page", (".html", ".htm", ".xhtml"), "html.page"),
    Format("Markdown", "page", (".md", ".markdown", ".mdown", ".mkd"), "markdown.page"),
)
FORMAT_NAMES = (LINES, *(each.name.lower() for each in FORMATS))
SUFFIXES = (*(suffix for each in FORMATS if each.kind != "memory" for suffix in each.suffixes), LINES_SUFFIX)


def format_of(source: Input) -> Format | None:
    """What the user says, or else the content, or else the name. None stands for one segment a line."""
    if stated := source.stated_format:
        if stated.lower() not in FORMAT_NAMES:
            raise InputError(f"There is no format '{stated}'. Choose from: {', '.join(FORMAT_NAMES)}.")
        return next((each for each in FORMATS if each.name.lower() == stated.lower()), None)
    root = source.xml_root()
    by_content = next((each for each in FORMATS if root and each.xml_root == root), None)
    return by_content or (format_named(source.path) if source.path else None)


def format_named(path: Path) -> Format | None:
    """Many formats are named .xml, so there it takes Android's own name."""
    if suffix_of(path) == ".xml" and not path.name.lower().startswith("strings."):
        return None
    return next((each for each in FORMATS if suffix_of(path) in each.suffixes), None)


def is_named_as_document(path: Path) -> bool:
    """Also by a suffix that several formats use, or a tool's own spelling of XLIFF's."""
    return format_named(path) is not None or suffix_of(path).endswith(("xml", "xlf", "xliff"))
