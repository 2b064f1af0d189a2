"""The regular forms of a noun, for the languages whose endings are few enough to list."""

import re
from dataclasses import dataclass
from functools import cache

from mtrain_markup.text.languages import base_language

Rule = tuple[str, str]  # a pattern for the end of a word in lower case, and what replaces it


@dataclass(frozen=True)
class Nouns:
    """The first of the `plurals` that fits gives a noun's plural. The other rules only help to recognize a form."""

    plurals: tuple[Rule, ...] = ()
    possible_plurals: tuple[Rule, ...] = ()
    other_forms: tuple[Rule, ...] = ()
    has_few_forms: bool = False  # these are all, so that any other ending makes another word
    inflects_one_word: bool = False  # of a term with several
    has_capitals: bool = False
    writes_compounds_closed: bool = False


def _endings(endings: str, after: str = "") -> tuple[Rule, ...]:
    return tuple((f"({after})", rf"\g<1>{ending}") for ending in endings.split())


def _umlauts(endings: str) -> tuple[Rule, ...]:
    vowels = (("au", "äu"), ("a", "ä"), ("o", "ö"), ("(?<![ae])u", "ü"))
    return tuple((f"{old}([^aeiouäöü]+)", rf"{new}\1{ending}") for old, new in vowels for ending in endings.split())


_SAME = r"\g<0>"
_ENGLISH = Nouns(
    plurals=(
        ("data|information|ware|equipment|feedback|media|news|series|staff|people", _SAME),
        ("child", "children"),
        (r"\b(wo)?man", r"\1men"),
        ("mouse", "mice"),
        ("criterion", "criteria"),
        ("(matr|append|vert)[ie]x", r"\1ices"),
        ("(?<=[sx])is", "es"),
        ("(?<=hal|hel|.li|kni|lea)fe?", "ves"),
        ("(?<=[^aeiou])y", "ies"),
        *_endings("es", after="[sua]s|x|z|[^e]ch|sh"),
        ("s", _SAME),
        ("", "s"),
    ),
    possible_plurals=(*_endings("es", after="o|ch|s"), *_endings("s", after="f|y"), ("[ie]x", "ices")),
    has_few_forms=True,
    inflects_one_word=True,
)
_GERMAN = Nouns(
    plurals=(
        *_endings("en", after="ung|heit|keit|schaft|ion|tät|[dlrt]ei|ik|[at]ur|enz|anz|zahl|schrift|sicht|richt"),
        *_endings("n", after="e|regel|formel|nummer|klammer|ziffer"),
        *_endings("se", after="nis"),
        *_endings("er", after="bild|feld|kind|glied|schild"),
        *_endings("e", after="ment|[je]ekt|dukt|at|iv|ut|ck|il|ol|oll|em|amm|dienst|fehl|weis|eich|pfad|zeug|gerät"),
        ("wort", "wörter"),
        ("(bl)att", r"\1ätter"),
        ("buch", "bücher"),
        ("(tr|g|schl|s|pl)a(g|ng|tz)", r"\1ä\2e"),
        ("konto", "konten"),
        ("er|el|en|lein", _SAME),
    ),
    possible_plurals=(
        *_endings("e en", after="[^e].|e[^lnr]|iel"),
        *_endings("n", after="el|er"),
        *_endings("s", after="[aiouy]"),
        *_endings("nen", after="in"),
        *_endings("ern", after="bild|feld|kind|glied|schild"),
        *_endings("sen", after="nis"),
        *_umlauts("e en er ern"),
        ("um|us|a", "en"),
    ),
    other_forms=(*_endings("s es", after="[^aiouy]"), *_endings("ses", after="nis")),
    has_capitals=True,
    writes_compounds_closed=True,
)
_NORDIC = Nouns(
    possible_plurals=(*_endings("er ar r e n ene erne erna arna", after=""), ("a", "or"), ("e", "ar")),
    other_forms=_endings("en et s"),
    writes_compounds_closed=True,
)
_EAST_SLAVIC = Nouns(
    possible_plurals=(("[аяьйое]?", "ы"), ("[аяьйое]?", "и"), ("[аяьйое]?", "і"), ("о", "а"), ("е", "я"))
)
_WEST_SLAVIC = Nouns(possible_plurals=(("[aeo]?", "y"), ("[aeo]?", "i"), ("a?", "e"), ("[oe]", "a")))

_NOUNS = {
    "cs": _WEST_SLAVIC,
    "da": _NORDIC,
    "de": _GERMAN,
    "en": _ENGLISH,
    "es": Nouns(
        plurals=(("ión", "iones"), ("z", "ces"), *_endings("s", after="[aeiou]"), *_endings("es", after="[lrd]")),
        possible_plurals=(*_endings("s es"), ("ón", "ones")),
        has_few_forms=True,
    ),
    "fi": Nouns(possible_plurals=_endings("t it"), writes_compounds_closed=True),
    "fr": Nouns(
        plurals=(("[sxz]", _SAME), ("(?<=trav)ail|al", "aux"), *_endings("x", after="au|eu"), ("", "s")),
        possible_plurals=_endings("s"),
        has_few_forms=True,
    ),
    "it": Nouns(
        plurals=(("[^aeo]", _SAME), ("ione", "ioni"), ("ore", "ori"), ("(?<=[^cgi])o", "i")),
        possible_plurals=(("i?o|e|a", "i"), ("a", "e"), ("(?<=[cg])o", "hi"), ("(?<=[cg])a", "he")),
        has_few_forms=True,
    ),
    "nl": Nouns(
        plurals=(*_endings("en", after="ing"), ("heid", "heden"), *_endings("s", after="[^e]e[lr]|je|tie")),
        possible_plurals=(
            *_endings("en s n"),
            (r"([aeou])\1([^aeiou])", r"\1\2en"),
            (r"([^aeiou][aeiou])([^aeiou])", r"\1\2\2en"),
        ),
        writes_compounds_closed=True,
    ),
    "no": _NORDIC,
    "pl": _WEST_SLAVIC,
    "pt": Nouns(
        plurals=(
            ("(?<=[çs])ão", "ões"),
            ("m", "ns"),
            ("al", "ais"),
            *_endings("es", after="[rz]"),
            ("(?<=[^ã][aeo])", "s"),
        ),
        possible_plurals=(*_endings("s"), ("ão", "ões"), ("ão", "ães"), ("el", "éis"), ("i?l", "is")),
        has_few_forms=True,
    ),
    "ru": _EAST_SLAVIC,
    "sk": _WEST_SLAVIC,
    "sv": _NORDIC,
    "tr": Nouns(possible_plurals=_endings("lar ler")),
    "uk": _EAST_SLAVIC,
}
# Where the language is not known, as in a check of two files of lines.
_UNKNOWN = Nouns(possible_plurals=_ENGLISH.plurals)


def nouns_of(language: str) -> Nouns:
    return _NOUNS.get(base_language(language), Nouns()) if language else _UNKNOWN


def plural_of(word: str, nouns: Nouns) -> str | None:
    """In lower case, as the word is. None where the rules cannot tell."""
    return next(filter(None, (_inflected(word, rule) for rule in nouns.plurals)), None)


def forms_of(word: str, nouns: Nouns) -> dict[str, bool]:
    """The other forms of a word in lower case, each with whether it is a plural."""
    forms = dict.fromkeys((_inflected(word, rule) for rule in nouns.other_forms), False)
    forms |= dict.fromkeys((plural_of(word, nouns), *(_inflected(word, rule) for rule in nouns.possible_plurals)), True)
    return {form: is_plural for form, is_plural in forms.items() if form and form != word}


def _inflected(word: str, rule: Rule) -> str | None:
    match = _at_the_end(rule[0]).search(word, max(0, len(word) - 12))
    return word[: match.start()] + match.expand(rule[1]) if match else None


@cache
def _at_the_end(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern})$")
