"""An XML document and its translation as one Document, read by its vocabulary and by the rules that the user gives."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mtrain_markup.formats.base import Document
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.document import open_paired
from mtrain_markup.formats.monolingual.layout import LanguageMark, Layout
from mtrain_markup.formats.table import format_of
from mtrain_markup.formats.xml.file import XmlFile
from mtrain_markup.formats.xml_documents import its
from mtrain_markup.formats.xml_documents.flows import FlowReader, attributes_of
from mtrain_markup.formats.xml_documents.inline import KnownMarkup
from mtrain_markup.formats.xml_documents.passed_over import left_prose
from mtrain_markup.formats.xml_documents.settings import LISTS, RULES, read_settings
from mtrain_markup.formats.xml_documents.treatment import Guidance, language_attribute, main_language, treatments
from mtrain_markup.formats.xml_documents.vocabularies import DITA, DOCBOOK, UNKNOWN, Vocabulary
from mtrain_markup.text.languages import closeness

_VOCABULARIES = {"DITA": DITA, "DocBook": DOCBOOK}

_LANGUAGE = re.compile(r"(?!und\b|mul\b)[A-Za-z]{2,3}(?:[-_]\w+)*")  # These two name no one language.


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    found = format_of(source)
    guidance = _guidance(source.format_settings, _VOCABULARIES.get(found.name if found else "", UNKNOWN))
    guidance = replace(guidance, target_language=options.languages[1] if options.languages else None)
    known = KnownMarkup()

    def read(file: Input, encoding: Encoding) -> Layout:
        # A translation in another folder still has the source's links.
        return _layout(file, guidance, source.path.parent if source.path else None, known)

    return open_paired(read, source, existing, options)


def _guidance(settings: str, vocabulary: Vocabulary) -> Guidance:
    rules, lists = list[its.ItsRule](), {name: list[str]() for name in LISTS}
    for name, value in read_settings(settings):
        if name == RULES:
            rules += its.rules_of_file(Path(value))
        else:
            lists[name] += re.findall(r"[^\s,;<>]+", value)
    return Guidance(vocabulary, rules, lists["inline"], lists["untranslated"])


def _layout(source: Input, guidance: Guidance, folder: Path | None, known: KnownMarkup) -> Layout:
    document = XmlFile(source, source.xml_root() or "…", has_entities=True)
    known.entities.update(document.declared_entities)
    guidance = replace(guidance, rules=[*guidance.rules, *its.rules_in(document, folder)])
    stated = main_language(document, guidance.vocabulary)
    treated = treatments(document, guidance, stated)
    slots = FlowReader(document, treated, known).slots(document.root)
    left = list(left_prose(document, treated, guidance, stated))
    language = stated if stated and _LANGUAGE.fullmatch(stated) else None
    edges = [edge for slot in slots for edge in (slot.start, slot.end)]
    # A tag inside a text keeps its bytes.
    marks = [
        each for each in _language_marks(document, guidance.vocabulary, language) if not bisect(edges, each.start) % 2
    ]
    return Layout(document.file, slots=slots, language=language, language_marks=marks, left=left)


def _language_marks(document: XmlFile, vocabulary: Vocabulary, language: str | None) -> Iterator[LanguageMark]:
    """Where the document names its language. DITA and DocBook need it for the words that they add, such as "Note"."""
    for element in document.elements():
        name = language_attribute(element, vocabulary)
        if name in element.attributes:
            if language and closeness(element.attributes[name] or "und", language):
                written = attributes_of(document, element)[name]
                yield LanguageMark(written.start, written.end, written.spelled("{}"))
        elif not element.parent and vocabulary is not UNKNOWN and not language:
            at = document.outside(element)[0] + 1 + len(element.name)
            yield LanguageMark(at, at, f' {name}="{{}}"')
