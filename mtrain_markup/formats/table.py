"""The formats of documents. A new one is a row here, and a module with a function `read` like `Format.read`."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from mtrain_markup.formats.base import Document, Languages
from mtrain_markup.formats.input import Input


@dataclass(frozen=True)
class Format:
    """`xml_root` tells the format where the name does not, as in a pipe. A memory has nothing to translate."""

    name: str
    suffixes: tuple[str, ...]
    module: str  # imported only when such a file is read
    xml_root: str | None = None
    is_memory: bool = False

    def read(self, data: bytes, languages: Languages | None = None, name: str = "the document") -> Document:
        """Raises InputError unless the data is of this format. `languages` chooses two, where it has more."""
        document: Document = import_module(self.module).read(data, languages, name)
        return document


FORMATS = (
    Format(
        "XLIFF",
        (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf"),
        "mtrain_markup.formats.xliff.document",
        xml_root="xliff",
    ),
    Format("TMX", (".tmx",), "mtrain_markup.formats.tmx", xml_root="tmx", is_memory=True),
)


def format_of(source: Input) -> Format | None:
    """What the content says, or else the name. None stands for one segment a line."""
    root = source.xml_root()
    by_content = next((each for each in FORMATS if root and each.xml_root == root), None)
    return by_content or (format_named(source.path) if source.path else None)


def format_named(path: Path) -> Format | None:
    return next((each for each in FORMATS if _suffix(path) in each.suffixes), None)


def is_named_as_document(path: Path) -> bool:
    """Also by a suffix that several formats use, or a tool's own spelling of XLIFF's."""
    return format_named(path) is not None or _suffix(path).endswith(("xml", "xlf", "xliff"))


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
