"""What a row in the table of formats says, and what it asks of the format's module."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from mtrain_markup.formats.base import Document, Languages
from mtrain_markup.formats.encoding import UTF_8, Encoding
from mtrain_markup.formats.input import Input, xml_root_of
from mtrain_markup.formats.unread import suffix_of
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target

FormatKind = Literal["bilingual", "memory", "keyed", "page"]
CodeStyle = Literal["pt-BR", "pt_BR", "pt-rBR"]  # how a platform spells a language in a path, by example

XML_SUFFIX = ".xml"


@dataclass(frozen=True)
class OpenOptions:
    """How a document is opened. `encodings` are for a source and a translation that do not declare theirs.

    With `is_update`, the translation is about to gain what only the source has, and to be written to `output`.
    The translation is read without its `dropped` entries, each named by its `unit`, and so loses them.
    With `is_recorded`, a record says that the two files belong together, even if they have no key in common.
    `translate` may be asked for some blocks of a page, to tell which of them the translation lacks.
    A translation that is opened alone is read as its `original` is, whose site tells the dialect of Markdown.
    """

    languages: Languages | None = None
    encodings: tuple[Encoding, Encoding] = (UTF_8, UTF_8)
    is_update: bool = False
    output: Path | None = None
    translate: Callable[[Sequence[Segment]], Iterable[Target]] | None = None
    dropped: Collection[str] = ()
    is_recorded: bool = False
    original: Path | None = None


@dataclass(frozen=True)
class Format:
    """A bilingual file or a memory holds its translation. A keyed file or a page has it in a second file.

    The `module` has a function `open_document`, with the arguments of `open`. It may also have
    `has_text`, `stated_language`, `languages_in` and `code_style_of`, with those of the methods here.

    `code_style` and `translated_name` are for a project. The latter is for a platform whose source files name no
    language. It gives a translation's path from the source's `{folder}`, `{stem}` and `{suffix}`, and from `{lang}`.
    """

    name: str
    kind: FormatKind
    suffixes: tuple[str, ...]
    module: str  # It is imported only when such a file is read.
    xml_root: str | None = field(default=None, kw_only=True)  # This tells the format in a pipe, or under any name.
    stem: str = field(default="", kw_only=True)  # A name must have this stem too, if other formats share the suffix.
    template_suffix: str = field(default="", kw_only=True)  # Such a file is for no language, as a POT file is.
    is_archive: bool = field(default=False, kw_only=True)  # The module reads its parts from `Input.archive`.
    # For XML that neither its root nor its name tells, this says from the first characters if it is of this format.
    is_vocabulary: Callable[[str], bool] | None = field(default=None, kw_only=True)
    code_style: CodeStyle = field(default="pt-BR", kw_only=True)
    translated_name: str = field(default="", kw_only=True)

    @property
    def is_monolingual(self) -> bool:
        return self.kind in ("keyed", "page")

    def recognizes(self, name: str, beginning: bytes) -> bool:
        """Whether a file's name or its first bytes are this format's. Either may be empty."""
        if self.xml_root and xml_root_of(beginning) == self.xml_root:
            return True
        if not name:
            return False
        suffix = suffix_of(Path(name))
        if self.is_vocabulary and suffix == XML_SUFFIX:
            return False
        return suffix in self.suffixes and (not self.stem or name.lower().startswith(f"{self.stem}."))

    def open(self, source: Input, existing: Input | None, options: OpenOptions) -> Document:
        """The source beside its `existing` translation, if there is one. Writing the document gives the translation.

        Raises InputError unless the files are of this format, and belong together.
        """
        document: Document = self._module().open_document(source, existing, options)
        return document

    def output_name(self, source: Path, languages: Languages | None) -> Path:
        """The name for a translation. It keeps the source's without `languages`, as in a folder of its own."""
        name = source.with_suffix(self.suffixes[0]) if self.is_template(source) else source
        if not languages:
            return name
        # A platform that finds a translation beside its source needs it named its way, as in messages_pt_BR.properties.
        before, stem, after = self.translated_name.partition("{folder}/{stem}")
        if stem and not before:
            return named_for(name, (languages[0], re.sub("[-_]", self.code_style[2], languages[1])), after[0])
        return named_for(name, languages)

    def is_template(self, path: Path) -> bool:
        return bool(self.template_suffix) and path.suffix.lower() == self.template_suffix

    def has_text(self, file: Input) -> bool:
        """Whether a file that was found in a folder is one to translate, unlike Android's colours."""
        own = getattr(self._module(), "has_text", None)
        return own is None or bool(own(file))

    def stated_language(self, file: Input) -> str | None:
        """The language of a file's translations, if a glance at its beginning tells it."""
        own = getattr(self._module(), "stated_language", None)
        return own(file) if own else None

    def languages_in(self, file: Input) -> Sequence[str] | None:
        """The target languages of a file that holds all of a project's, as a String Catalog does. None for others."""
        own = getattr(self._module(), "languages_in", None)
        return own(file) if own else None

    def code_style_of(self, path: Path) -> CodeStyle:
        """Where several platforms share a format, its module tells them apart by the path."""
        own = getattr(self._module(), "code_style_of", None)
        style: CodeStyle = own(path) if own else self.code_style
        return style

    def _module(self) -> Any:
        return import_module(f"{__package__}.{self.module}")


def named_for(source: Path, languages: Languages, joint: str = ".") -> Path:
    """For English to German, help.html gives help.de.html, app_en.arb gives app_de.arb, and help.en gives help.de."""
    if source.suffix == f".{languages[0]}":
        return source.with_name(f"{source.stem}.{languages[1]}")
    stem, count = re.subn(rf"(?<![^._-]){re.escape(languages[0])}$", lambda _: languages[1], source.stem)
    return source.with_name((stem if count else f"{stem}{joint}{languages[1]}") + source.suffix)
