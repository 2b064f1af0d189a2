"""Prose of an XML document that is not translated, though nobody has said that it should stay."""

import re
from collections.abc import Iterator, Mapping

from mtrain_markup.formats.left_prose import LeftProse, looks_like_prose
from mtrain_markup.formats.xml.file import XmlFile
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.formats.xml_documents.flows import attributes_of
from mtrain_markup.formats.xml_documents.recognition import ITS
from mtrain_markup.formats.xml_documents.treatment import Guidance, Treatment, language_attribute
from mtrain_markup.formats.xml_documents.vocabularies import UNKNOWN
from mtrain_markup.markup.checking.kinds import short

_DECLARATION = re.compile(r"""<!--.*?-->|<!ENTITY\s+[^\s%]+\s+(["'])(?P<value>.*?)\1""", re.DOTALL)
_MARKUP = re.compile(r"<[^<>]*>|&[^\s&;]+;")


def left_prose(
    document: XmlFile, treatments: Mapping[XmlElement, Treatment], guidance: Guidance, language: str | None
) -> Iterator[LeftProse]:
    """`language` is the document's own, if it names one."""
    text = document.file.text
    for each in _DECLARATION.finditer(text, 0, document.outside(document.root)[0]):
        if looks_like_prose(words := _words(each["value"] or "")):
            yield LeftProse(each.start(), short(words), "it stands in the declaration of an entity")
    for element, treatment in treatments.items():
        own = element.attributes.get(language_attribute(element, guidance.vocabulary))
        if own and not language and not treatment.is_translated and (words := _words(element.content)):
            cause = f"it is marked as {own}, and the root names no language to compare that with"
            yield LeftProse(document.outside(element)[0], short(words), cause)
        # Whoever has written rules has decided about attributes.
        if treatment.is_translated and guidance.vocabulary is UNKNOWN and not guidance.rules:
            for name, attribute in attributes_of(document, element).items():
                prefix = name[: name.find(":") + 1]
                if looks_like_prose(attribute.value) and not (prefix and element.namespaces.get(prefix) == ITS):
                    cause = f"no ITS rule says that the attribute '{name}' holds text"
                    yield LeftProse(attribute.start, short(attribute.value), cause)


def _words(content: str) -> str:
    return " ".join(_MARKUP.sub(" ", content).split())
