"""What the heading of a column in a table of terms says."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mtrain_markup.text.languages import base_language, closeness
from mtrain_markup.text.plurals import locale_of

_SOURCE = re.compile(r"source|src|original|from|quelle?|quell\w+|ausgangs\w+|origen|origine|sl")
_TARGET = re.compile(r"target|tgt|trg|translation|translated|to|ziel\w*|übersetzung|cible|traduction|destino|tl")
_TERM = re.compile(r"terms?|begriff|benennung|terme|término|word|phrase")
_FILLER = re.compile(r"text|language|lang|approved|preferred|string|segment")
_REMARK = re.compile(
    r"(?:comment|note|remark|definition|description|explanation|context|example|status|usage|domain|subject|category"
    r"|commentaire|remarque|définition|contexte|exemple|comentario|nota)s?|part of speech|pos"
    r"|(?:kommentar|hinweis|beispiel|kontext)e?|(?:anmerkung|bemerkung|notiz|beschreibung|erklärung|definition)(?:en)?"
)
_CODE = re.compile(r"[a-z]{2,3}(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3})){0,2}")
_WORD = re.compile(r"\w+")


class ColumnHeading(NamedTuple):
    """`side` is `source`, `target`, `term` or empty."""

    side: str = ""
    language: str = ""


class Columns(NamedTuple):
    source: int
    target: int
    languages: tuple[str, str]


class UnclearError(Exception):
    """A row is a header, but does not say which columns are meant."""


def columns_of(cells: Sequence[str], languages: tuple[str, str] | None) -> Columns | None:
    """The columns that a row names, if it is a header. Languages overrule sides, so a table works both ways."""
    headings = [_read(cell, languages or ()) for cell in cells]
    named = {at: heading.language for at, heading in enumerate(headings) if heading.language}
    sides = [_with_side(headings, "source") or _with_side(headings, "term"), _with_side(headings, "target")]
    if languages:
        by_language = [_closest(named, language) for language in languages]
        if all(by_language) and by_language[0] != by_language[1]:
            sides = by_language
        else:
            sides = [
                own or [at for at in side if at not in named] for own, side in zip(by_language, sides, strict=True)
            ]
    elif not all(sides) and len(named) == 2:
        sides = [[at] for at in named]
    if not all(sides) or sides[0] == sides[1]:
        if len(set(map(base_language, named.values()))) < 2:
            _refuse_half_a_header(cells, headings, languages)
            return None
        advice = f"not in {' and '.join(languages)}" if languages else "so choose two with --langs"
        raise UnclearError(f"the columns are in {', '.join(named.values())}, {advice}")
    for side, name in zip(sides, ("term", "translation"), strict=True):
        if len(side) > 1:
            raise UnclearError(f"both '{cells[side[0]]}' and '{cells[side[1]]}' could hold the {name}")
    (source,), (target,) = sides
    return Columns(source, target, languages or (named.get(source, ""), named.get(target, "")))


def _refuse_half_a_header(
    cells: Sequence[str], headings: Sequence[ColumnHeading], languages: tuple[str, str] | None
) -> None:
    """`English;Comment` heads a table without translations, while `English;Englisch` and `source;Quelle` are terms."""
    filled = [(cell, heading) for cell, heading in zip(cells, headings, strict=True) if cell]
    if len(filled) != 2 or all(heading.language for _, heading in filled):
        return
    for side, (own, heading) in enumerate(filled):
        other, wanted = filled[1 - side][0], languages[side] if languages else ""
        is_wanted = wanted and heading.language and closeness(heading.language, wanted)
        if is_wanted or (any(heading) and _REMARK.fullmatch(other.lower().strip(" :*#"))):
            raise UnclearError(f"'{own}' looks like a heading, but '{other}' does not head a column of terms")


def _with_side(headings: Sequence[ColumnHeading], side: str) -> list[int]:
    return [at for at, heading in enumerate(headings) if heading.side == side]


def _closest(named: dict[int, str], language: str) -> list[int]:
    best = max((closeness(code, language) for code in named.values()), default=0)
    return [at for at, code in named.items() if best and closeness(code, language) == best]


def _read(cell: str, languages: Sequence[str]) -> ColumnHeading:
    """Reads `de-DE`, `German (Austria)`, `Target term` or `Term [de]`. A heading with other words says nothing."""
    text = cell.lower().strip(" :*#")
    is_other_word = text in ("id", "no", "to", "sl", "tl", "nr") and text not in map(base_language, languages)
    if not is_other_word and (language := _language(text, languages)):
        return ColumnHeading("", language)
    side, rest = "", text
    for word in _WORD.findall(text.replace("_", " ")):
        found = next((name for name, words in (("source", _SOURCE), ("target", _TARGET)) if words.fullmatch(word)), "")
        if found or _TERM.fullmatch(word) or _FILLER.fullmatch(word):
            side = found or side or ("term" if _TERM.fullmatch(word) else "")
            rest = rest.replace(word, "", 1)
    rest = re.sub(r"^[\W_]+|[\W_]+$", "", rest)
    language = _language(rest, languages) if rest and rest != text else ""
    return ColumnHeading(side, language) if language or not rest else ColumnHeading()


def _language(text: str, languages: Sequence[str]) -> str:
    if _CODE.fullmatch(text):
        is_plausible = len(re.split("[-_]", text)[0]) == 2 or base_language(text) in map(base_language, languages)
        if is_plausible and locale_of(text):
            return text
    name, *details = re.split(r"\s*[(\[,_]\s*|\s+-\s+", text.rstrip(")]"), maxsplit=1)
    code = _names(tuple(languages)).get(name, "")
    if not code or not details:
        return code
    if _CODE.fullmatch(details[0]) and closeness(details[0], code, any_script=True):
        return details[0]
    variant = _variants().get(details[0].replace("_", " ")) or (details[0] if len(details[0]) == 2 else "")
    return f"{code}-{variant}" if variant else ""


@cache
def _names(languages: tuple[str, ...]) -> dict[str, str]:
    """The codes of languages by their names in English, in German and French, and in the two at hand."""
    locales = filter(None, map(locale_of, ("fr", "de", "en", *languages)))
    return {
        name.lower(): code
        for locale in locales
        for code, name in locale.languages.items()
        if len(code) == 2 or "_" in code
    }


@cache
def _variants() -> dict[str, str]:
    locales = list(filter(None, map(locale_of, ("fr", "de", "en"))))
    regions = {name.lower(): code for locale in locales for code, name in locale.territories.items()}
    scripts = {name.lower(): code for locale in locales for code, name in locale.scripts.items()}
    return scripts | regions | {"uk": "GB", "usa": "US", "simplified": "Hans", "traditional": "Hant"}
