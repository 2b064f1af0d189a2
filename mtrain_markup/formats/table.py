"""The formats of files. A new one is a module and a row here. Help texts, folders and the server follow the table."""

from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Document, Languages
from mtrain_markup.formats.format import XML_SUFFIX, Format, FormatKind, OpenOptions, named_for
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.unread import suffix_of
from mtrain_markup.formats.xml_documents.recognition import has_its, is_dita, is_docbook
from mtrain_markup.system import Location


class LayoutFormat(Format):
    """A monolingual text file. Its module only has a function `read`, from an Input and an Encoding to a Layout."""

    def open(self, source: Input, existing: Input | None, options: OpenOptions) -> Document:
        from mtrain_markup.formats.monolingual.document import open_paired, reading_once  # slow to import

        return open_paired(reading_once(self._module().read, source, options), source, existing, options)


LINES = "lines"
LINES_SUFFIX = ".txt"

_XLIFF_SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf")
_XML_DOCUMENT = "xml_documents.document"

FORMATS = (
    Format("XLIFF", "bilingual", _XLIFF_SUFFIXES, "xliff.document", xml_root="xliff"),
    Format("TMX", "memory", (".tmx",), "tmx", xml_root="tmx"),
    Format("PO", "bilingual", (".po", ".pot"), "po.document", template_suffix=".pot", code_style="pt_BR"),
    Format(
        "Android",
        "keyed",
        (".xml",),
        "android.document",
        xml_root="resources",
        stem="strings",
        code_style="pt-rBR",
        translated_name="{folder}-{lang}/{stem}{suffix}",
    ),
    Format("JSON", "keyed", (".json", ".arb"), "json_messages"),
    LayoutFormat("YAML", "keyed", (".yml", ".yaml"), "yaml.messages"),
    LayoutFormat("Strings", "keyed", (".strings",), "apple.strings"),
    LayoutFormat("Stringsdict", "keyed", (".stringsdict",), "apple.stringsdict"),
    Format("XCStrings", "bilingual", (".xcstrings",), "apple.xcstrings"),
    LayoutFormat(
        "Properties",
        "keyed",
        (".properties",),
        "properties",
        code_style="pt_BR",
        translated_name="{folder}/{stem}_{lang}{suffix}",
    ),
    LayoutFormat("ResX", "keyed", (".resx", ".resw"), "resx", translated_name="{folder}/{stem}.{lang}{suffix}"),
    Format("HTML", "page", (".html", ".htm", ".xhtml"), "html.page"),
    Format("Markdown", "page", (".md", ".mdx", ".markdown", ".mdown", ".mkd"), "markdown.page"),
    Format("DITA", "page", (".dita", ".ditamap", ".bookmap", XML_SUFFIX), _XML_DOCUMENT, is_vocabulary=is_dita),
    Format("DocBook", "page", (".dbk", ".docbook", XML_SUFFIX), _XML_DOCUMENT, is_vocabulary=is_docbook),
    Format("XML", "page", (XML_SUFFIX,), _XML_DOCUMENT, is_vocabulary=has_its),
    Format("DOCX", "page", (".docx", ".docm", ".dotx", ".dotm"), "office.document", is_archive=True),
    Format("PPTX", "page", (".pptx", ".pptm", ".potx", ".ppsx"), "office.document", is_archive=True),
)
LINES_AS_PAGE = LayoutFormat("lines", "page", (LINES_SUFFIX,), "monolingual.lines")  # for a project's line files
FORMAT_NAMES = (LINES, *(each.name.lower() for each in FORMATS))
SUFFIXES = (*{suffix: each for each in FORMATS if each.kind != "memory" for suffix in each.suffixes}, LINES_SUFFIX)


def listed(*kinds: FormatKind) -> str:
    """The names of the formats of these kinds for a message, such as "HTML or Markdown"."""
    *others, last = (each.name for each in FORMATS if each.kind in kinds)
    return f"{', '.join(others)} or {last}" if others else last


WITH_BOTH_LANGUAGES, WITH_ONE_LANGUAGE = listed("bilingual", "memory"), listed("keyed", "page")
CORPUS_FILES = f"a file in {WITH_BOTH_LANGUAGES}, a translated file in {listed('keyed', 'page')}"


def format_of(source: Input) -> Format | None:
    """What the user says, or else the content, or else the name. None stands for one segment a line."""
    if stated := source.format_name:
        found = format_stated(stated, source.format_settings)
    else:
        beginning = source.up_to_root()
        found = next((each for each in FORMATS if each.recognizes("", beginning)), None)
        found = found or (format_named(source.path) if source.path else None) or _by_vocabulary(source)
    if not (found and found.is_archive):
        source.refuse_archive()
    return found


def format_stated(name: str, settings: str = "") -> Format | None:
    """The format that the user names. Only XML documents take settings, as in `xml:inline=b,i`."""
    if name.lower() not in FORMAT_NAMES:
        raise InputError(f"There is no format '{name}'. Choose from: {', '.join(FORMAT_NAMES)}.")
    found = next((each for each in FORMATS if each.name.lower() == name.lower()), None)
    if settings and not (found and found.is_vocabulary):
        raise InputError(f"The format {name} takes no settings. Leave out ':{settings}'.")
    return found


def _by_vocabulary(source: Input) -> Format | None:
    """A file of lines may start with a tag too, so a document must be named or declared as XML, or have a namespace."""
    if source.is_archive or not source.xml_root():
        return None
    text, suffix = source.beginning_as_xml, suffix_of(source.path) if source.path else ""
    is_declared = text.lstrip().startswith(("<?xml", "<!")) or (bool(suffix) and "xmlns" in text.partition(">")[0])
    if suffix == LINES_SUFFIX or not (suffix == XML_SUFFIX or is_declared):
        return None
    return next((each for each in FORMATS if each.is_vocabulary and each.is_vocabulary(text)), None)


def format_named(path: Path) -> Format | None:
    return next((each for each in FORMATS if each.recognizes(path.name, b"")), None)


def is_named_as_document(path: Path) -> bool:
    """Whether a format has the name, or it ends like XML or like a tool's own spelling of XLIFF."""
    return format_named(path) is not None or suffix_of(path).endswith(("xml", "xlf", "xliff"))


def is_template(path: Path) -> bool:
    return any(each.is_template(path) for each in FORMATS)


def output_name(source: Location, languages: Languages | None) -> Path:
    """A name for a file's translation, such as help.de.html for help.html, or app.de.po for app.pot.

    Without `languages`, the name is for a folder that holds only that language.
    """
    path = Path(source)
    if found := format_named(path):
        return found.output_name(path, languages)
    return named_for(path, languages) if languages else path
