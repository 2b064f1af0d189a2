"""TBX, of 2008 with <termEntry> or of 2019 with <conceptEntry>."""

import logging
from collections.abc import Iterator

from lxml import etree

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.termbases.rows import TermField, TermRow, TermRows, tidy
from mtrain_markup.markup.checking.kinds import quoted
from mtrain_markup.text.languages import best_two, closeness
from mtrain_markup.text.terms import Term

logger = logging.getLogger(__name__)

Element = etree._Element

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_CONCEPTS = ("{*}termEntry", "{*}conceptEntry")
_SECTIONS = ("{*}langSet", "{*}langSec")
_TERMS = ("{*}tig", "{*}ntig", "{*}termSec")
_LEVELS = frozenset({"langSet", "langSec", "tig", "ntig", "termSec", "termCompList", "termCompSec"})


def read_tbx(file: Input, languages: tuple[str, str] | None) -> TermRows:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(file.bom + b"".join(file.blocks()).lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{file.name}, line {error.lineno}: not well-formed XML. Correct it, or export it again."
        ) from None
    concepts = list(root.iter(*_CONCEPTS))
    if not concepts:
        raise InputError(f"{file.name} has no <termEntry> or <conceptEntry>. Export the terms as TBX or CSV.")
    codes = list(dict.fromkeys(map(_language, root.iter(*_SECTIONS))))
    languages = languages or _only_pair(file.name, codes, root.get(_LANGUAGE, ""))
    if not (chosen := best_two(codes, *languages)):
        raise InputError(f"{file.name} has no terms in both {' and '.join(languages)}. It has: {', '.join(codes)}.")
    source, target = (codes[index] for index in chosen)
    rows = [row for concept in concepts for row in _rows(concept, source, target)]
    if open_choices := [row for row in rows if row.term.synonyms]:
        place, term = open_choices[0]
        logger.warning(
            "%s, %s: %s has several translations, and none is preferred. Here and in %d more, the first is used.",
            *(file.name, place, quoted(term.source), len(open_choices) - 1),
        )
    return TermRows(rows, languages)


def _only_pair(name: str, codes: list[str], stated: str) -> tuple[str, str]:
    if len(codes) != 2:
        raise InputError(f"{name} has terms in {', '.join(codes) or 'no language'}. Choose two with --langs.")
    return (codes[1], codes[0]) if closeness(codes[1], stated) > closeness(codes[0], stated) else (codes[0], codes[1])


def _language(section: Element) -> str:
    return section.get(_LANGUAGE) or section.get("lang", "")


def _rows(concept: Element, source_language: str, target_language: str) -> Iterator[TermRow]:
    """A source term counts even if it is deprecated, for a text may have it."""
    sources, targets = _terms(concept, source_language), _terms(concept, target_language)
    allowed = [each for each in targets if not _is_forbidden(each)]
    preferred = [each for each in allowed if any(field.prefers for field in _fields(each))]
    translations = list(dict.fromkeys(filter(None, map(_spelling, preferred or allowed))))
    levels = (concept, *concept.iter(*_SECTIONS, *_TERMS))
    is_kept = any(field.keeps for level in levels for field in _fields(level))
    for each in sources:
        place, spelling = f"line {each.sourceline}", _spelling(each)
        if is_kept:
            yield TermRow(place, Term(spelling, spelling))
        elif translations:
            yield TermRow(place, Term(spelling, translations[0], tuple(translations[1:])))


def _terms(concept: Element, language: str) -> list[Element]:
    """A concept's terms under this very code, or else under one that only lacks or adds a region."""
    sections = list(concept.iter(*_SECTIONS))
    chosen = [each for each in sections if _language(each) == language]
    chosen = chosen or [each for each in sections if closeness(_language(each), language) > 1]
    return [term for section in chosen for term in section.iter(*_TERMS)]


def _text(element: Element) -> str:
    return tidy("".join(map(str, element.itertext())))


def _spelling(term: Element) -> str:
    return next(map(_text, term.iter("{*}term")), "")


def _is_forbidden(term: Element) -> bool:
    """The status of a language's section or of a whole concept holds for its terms."""
    levels = (term, *term.iterancestors(*_SECTIONS, *_CONCEPTS))
    return any(field.forbids for level in levels for field in _fields(level))


def _fields(element: Element) -> Iterator[TermField]:
    """What is said of a concept, a language's section or a term itself, and not of the levels inside it.

    TBX names a field by an attribute, as in <termNote type="administrativeStatus">, or by the element, as in
    <min:administrativeStatus> and TBX-Min's <termStatus>. Some tools write it as an attribute.
    """
    for key, value in element.attrib.items():
        if key != "type":
            yield TermField(str(key).rpartition("}")[2], str(value))
    for child in element.iterchildren("{*}*"):
        name = child.tag.rpartition("}")[2]
        if name not in _LEVELS:
            if name != "term" and not name.endswith("Grp"):
                yield TermField(child.get("type") or name, _text(child))
            yield from _fields(child)
