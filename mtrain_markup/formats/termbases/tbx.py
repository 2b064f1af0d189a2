"""TBX, of 2008 with <termEntry> or of 2019 with <conceptEntry>."""

import logging
from collections.abc import Iterator

from lxml import etree

from mtrain_markup.errors import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.termbases.rows import FORBIDDEN, NOT_TO_TRANSLATE, Row, Rows, tidy
from mtrain_markup.markup.checking.kinds import quoted
from mtrain_markup.text.languages import best_two, closeness
from mtrain_markup.text.terms import Term

logger = logging.getLogger(__name__)

Element = etree._Element

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_SECTIONS = ("{*}langSet", "{*}langSec")
_TERMS = ("{*}tig", "{*}ntig", "{*}termSec")
_NOTES = ("{*}termNote", "{*}descrip", "{*}admin", "{*}note")


def read_tbx(file: Input, languages: tuple[str, str] | None) -> Rows:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(file.bom + b"".join(file.blocks()).lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{file.name}, line {error.lineno}: not well-formed XML. Correct it, or export it again."
        ) from None
    concepts = list(root.iter("{*}termEntry", "{*}conceptEntry"))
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
    return Rows(rows, languages)


def _only_pair(name: str, codes: list[str], stated: str) -> tuple[str, str]:
    if len(codes) != 2:
        raise InputError(f"{name} has terms in {', '.join(codes) or 'no language'}. Choose two with --langs.")
    return (codes[1], codes[0]) if closeness(codes[1], stated) > closeness(codes[0], stated) else (codes[0], codes[1])


def _language(section: Element) -> str:
    return section.get(_LANGUAGE) or section.get("lang", "")


def _rows(concept: Element, source_language: str, target_language: str) -> Iterator[Row]:
    """A source term counts even if it is deprecated, for a text may have it."""
    sources, targets = _terms(concept, source_language), _terms(concept, target_language)
    allowed = [each for each in targets if not any(map(FORBIDDEN.match, _statuses(each)))]
    preferred = [each for each in allowed if any("preferred" in status.lower() for status in _statuses(each))]
    wordings = list(dict.fromkeys(filter(None, map(_wording, preferred or allowed))))
    is_kept = any(map(_says_to_keep, concept.iter(*_NOTES)))
    for each in sources:
        place, wording = f"line {each.sourceline}", _wording(each)
        if is_kept:
            yield Row(place, Term(wording, wording))
        elif wordings:
            yield Row(place, Term(wording, wordings[0], tuple(wordings[1:])))


def _terms(concept: Element, language: str) -> list[Element]:
    """In the very code, or else in one that only lacks or adds a region."""
    sections = list(concept.iter(*_SECTIONS))
    chosen = [each for each in sections if _language(each) == language]
    chosen = chosen or [each for each in sections if closeness(_language(each), language) > 1]
    return [term for section in chosen for term in section.iter(*_TERMS)]


def _text(element: Element) -> str:
    return tidy("".join(map(str, element.itertext())))


def _wording(term: Element) -> str:
    return next(map(_text, term.iter("{*}term")), "")


def _statuses(term: Element) -> list[str]:
    kinds = ("status", "normativeauthorization")
    return [_text(note) for note in term.iter(*_NOTES) if note.get("type", "").lower().endswith(kinds)]


def _says_to_keep(note: Element) -> bool:
    """TBX has no such field, so each tool has its own."""
    kind, text = note.get("type", "").removeprefix("x-"), _text(note).lower()
    if NOT_TO_TRANSLATE.fullmatch(kind):
        return text in ("yes", "true", "1")
    if kind.lower() in ("translatable", "translate", "translationnote") and text in ("no", "false", "0"):
        return True
    return bool(NOT_TO_TRANSLATE.fullmatch(text))
