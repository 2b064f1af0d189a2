"""Deciding for each element whether it is translated, and whether it stands in a sentence.

As in ITS, an element's own attributes count most, then the rules that select it, and then what it inherits.
The user's lists and the vocabulary count as the weakest rules.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mtrain_markup.formats.xml.file import XmlFile
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.formats.xml_documents import its
from mtrain_markup.formats.xml_documents.recognition import ITS
from mtrain_markup.formats.xml_documents.vocabularies import DITA, DOCBOOK, UNKNOWN, Vocabulary
from mtrain_markup.markup import html
from mtrain_markup.text.languages import closeness

# Formulas and drawings keep their text in any document, as in HTML.
_FOREIGN = frozenset({"http://www.w3.org/1998/Math/MathML", "http://www.w3.org/2000/svg"})
_INHERITED = ("translate", "space", "locNote", "localeFilterList", "localeFilterType", "language")
_USUALLY_NOT = "usually not"  # For `translate`, from the vocabulary. Unlike a stated "no", it gives way to known prose.


@dataclass(frozen=True)
class Guidance:
    """All that is known about a document's elements, besides what the document says itself."""

    vocabulary: Vocabulary = UNKNOWN
    rules: Sequence[its.ItsRule] = ()
    inline: Collection[str] = ()
    untranslated: Collection[str] = ()
    target_language: str | None = None


class Treatment(NamedTuple):
    """`within_text` is yes, nested or no, as in ITS. `attributes` are the names of the translated ones."""

    is_translated: bool
    within_text: str
    preserves_space: bool
    may_hold_text: bool
    attributes: Sequence[str]
    note: str


def language_attribute(element: XmlElement, vocabulary: Vocabulary) -> str:
    """DocBook has `xml:lang` from version 5 on, which is the first with a namespace."""
    is_old = vocabulary is DOCBOOK and not element.namespace and "xml:lang" not in element.attributes
    return "lang" if is_old else "xml:lang"


def main_language(document: XmlFile, vocabulary: Vocabulary) -> str | None:
    """The language that the root names, or else the one that most of the document is said to be in."""
    sizes: Counter[str | None] = Counter()
    languages: dict[XmlElement | None, str | None] = {None: None}
    for element in document.elements():
        outer = languages[element.parent]
        languages[element] = own = element.attributes.get(language_attribute(element, vocabulary)) or outer
        if own and not element.parent:
            return own
        if own != outer or not element.parent:
            sizes[own] += element.end - element.start
            sizes[outer] -= element.end - element.start if element.parent else 0
    return sizes.most_common(1)[0][0]


def treatments(document: XmlFile, guidance: Guidance, language: str | None) -> dict[XmlElement, Treatment]:
    vocabulary = guidance.vocabulary
    by_rules = its.facts_by_rules(document, guidance.rules)
    mixed = {element for element in document.elements() if document.has_own_text(element)}
    # Of an unknown vocabulary, the document shows which elements may hold text and which may stand in it.
    paragraphs = {element.name for element in mixed} if vocabulary is UNKNOWN else ()
    inline = {child.name for element in mixed for child in element.children}
    found: dict[XmlElement, Treatment] = {}
    inherited: dict[XmlElement | None, its.Facts] = {None: {}}
    for element in document.elements():
        name = _name_in(vocabulary, element)
        facts = inherited[element.parent] | _defaults(element, name, guidance)
        if name in vocabulary.untranslated and facts.get("translate") != "no":
            facts["translate"] = _USUALLY_NOT
        elif name in vocabulary.prose and facts.get("translate") == _USUALLY_NOT:
            facts["translate"] = "yes"
        if stated := element.attributes.get(language_attribute(element, vocabulary)):
            facts["language"] = stated
        facts |= by_rules.get((element, ""), {}) | its.local_facts(element)
        if element.namespace == ITS and element.local_name == "rules":
            facts |= {"translate": "no", "withinText": "nested"}
        inherited[element] = {key: facts[key] for key in _INHERITED if key in facts}
        is_foreign = "language" in facts and not (language and closeness(facts["language"], language))
        is_wanted = not is_foreign and its.is_for_locale(facts, guidance.target_language)
        is_translated = is_wanted and facts.get("translate") not in ("no", _USUALLY_NOT)
        usual = (*vocabulary.attributes.get("*", ()), *vocabulary.attributes.get(name, ())) if is_translated else ()
        is_inline = element.name in inline and name not in html.BLOCKS
        found[element] = Treatment(
            is_translated,
            facts.get("withinText") or ("yes" if is_inline else "no"),
            facts.get("space") == "preserve",
            element in mixed or name in vocabulary.paragraphs or element.name in paragraphs,
            _translated_attributes(element, usual, by_rules) if is_wanted else (),
            " ".join(facts.get("locNote", "").split()),
        )
    return found


def _name_in(vocabulary: Vocabulary, element: XmlElement) -> str:
    """A specialized element of DITA counts as its nearest known ancestor in `class`, as in "+ topic/ph hi-d/b my/x"."""
    if vocabulary is not DITA:
        return element.local_name
    ancestry = [each.partition("/")[2] for each in element.attributes.get("class", "").split()]
    return next(filter(DITA.knows, [element.local_name, *reversed(ancestry)]), element.local_name)


def _defaults(element: XmlElement, name: str, guidance: Guidance) -> its.Facts:
    vocabulary, given, facts = guidance.vocabulary, element.attributes, {}
    if name in vocabulary.inline or (element.namespace == ITS and name == "span"):
        facts["withinText"] = "yes"
    elif name in vocabulary.blocks or name in vocabulary.paragraphs:
        facts["withinText"] = "no"
    elif name in vocabulary.nested:
        is_subentry = element.parent and element.parent.name == element.name  # as in DITA's index
        facts["withinText"] = "no" if is_subentry else "nested"
    if name in vocabulary.preformatted:
        facts["space"] = "preserve"
    # What an element with a conref holds is never shown, unless it is pushed to where that points.
    is_reused = ("conref" in given or "conkeyref" in given) and given.get("conaction") != "pushreplace"
    is_foreign = element.namespace in _FOREIGN and element.namespace != [*element.lineage()][-1].namespace
    if is_reused or is_foreign:
        facts["translate"] = "no"
    if (is_reused and facts.get("withinText") == "yes") or is_foreign:
        facts["withinText"] = "nested"
    if element.name in guidance.inline or name in guidance.inline:
        facts["withinText"] = "yes"
    if element.name in guidance.untranslated or name in guidance.untranslated:
        facts["translate"] = "no"
    return facts


def _translated_attributes(
    element: XmlElement, usual: Collection[str], by_rules: Mapping[its.Selected, its.Facts]
) -> list[str]:
    def is_translated(name: str) -> bool:
        return by_rules.get((element, name), {}).get("translate", "yes" if name in usual else "no") == "yes"

    return list(filter(is_translated, element.attributes))
