"""The regular forms of a noun, for the languages whose endings are few enough to list."""

import re
from dataclasses import dataclass
from functools import cache

from mtrain_markup.text.languages import base_language

Ending = tuple[str, str]  # a pattern for the end of a word in lower case, and what replaces it


@dataclass(frozen=True)
class Nouns:
    """The first of the `plurals` that fits gives a noun's plural. The other rules only help to recognize a form."""

    plurals: tuple[Ending, ...] = ()
    possible_plurals: tuple[Ending, ...] = ()
    other_forms: tuple[Ending, ...] = ()
    irregular: str = "(?!)"  # a pattern for the ends of words whose plural the rules would often get wrong
    lookalikes: str = ""  # words that only look like a form of another word
    has_few_forms: bool = False  # these are all, so that any other ending makes another word
    inflects_one_word: bool = False  # of a term with several
    has_capitals: bool = False
    writes_compounds_closed: bool = False


def _endings(endings: str, after: str = "") -> tuple[Ending, ...]:
    return tuple((f"({after})", rf"\g<1>{ending}") for ending in endings.split())


def _umlauts(endings: str) -> tuple[Ending, ...]:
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
    irregular="foot|tooth|goose|person|[^aeiou]o|[^u]um|eus|[^aeiou]non|sheep|fish|craft|quiz",
    lookalikes=(
        "news means goods arms customs premises species series savings earnings thanks regards odds ethics economics "
        "politics physics mathematics analytics electronics optics mechanics dynamics basics lens bias canvas plus "
        "does has was his this thus yes its hers ours yours always besides sometimes towards afterwards backwards "
        "forwards upwards downwards upstairs downstairs indoors outdoors overseas nowadays"
    ),
    has_few_forms=True,
    inflects_one_word=True,
)
# Other nouns in -el and -er are masculine or neuter, and have no ending in the plural.
_GERMAN_FEMININES = (
    "regel|formel|tafel|klausel|wurzel|kugel|kachel|(?<!p)insel|nadel|gabel|ampel|kapsel|schachtel|vokabel"
    "|nummer|klammer|kammer|ziffer|feder|faser|feier|mauer|schulter|schwester|metapher"
)
_GERMAN = Nouns(
    plurals=(
        ("(spr|schw)ung", r"\1ünge"),
        *_endings("e", after="bericht|gericht|[pzt]iel|(?<!e)ier|meer|mosaik|streik|skript"),
        *_endings("en", after="ung|heit|keit|schaft|ion|tät|[drt]ei|ik|[at]ur|enz|anz|zahl|schrift|sicht|richt"),
        *_endings("en", after="antwort|kandidat|automat"),
        ("gebäude|gehäuse|gemälde|gewinde|gemüse|gebirge|gelände", _SAME),
        *_endings("s", after="code|byte|mail|detail|layout|tool|klick|label|hotel"),
        *_endings("n", after=f"e|{_GERMAN_FEMININES}"),
        *_endings("se", after="nis"),
        *_endings("er", after="bild|feld|kind|glied|schild"),
        ("(b)lock", r"\1löcke"),
        *_endings("e", after="ment|[je]ekt|dukt|at|iv|but|ck|il|ol|oll|em|gramm|dienst|fehl|weis|eich|pfad|zeug|gerät"),
        ("wort", "wörter"),
        ("(bl)att", r"\1ätter"),
        ("buch", "bücher"),
        ("(tr|g|schl|s|pl)a(g|ng|tz)", r"\1ä\2e"),
        ("konto", "konten"),
        ("er|en|lein|schlüssel|titel|artikel|mittel|kabel|pixel|winkel|stapel|zettel|spiegel|wechsel|ziegel", _SAME),
    ),
    # Nouns that take an umlaut, short ones, and loans from English.
    irregular=(
        "(?:f|sch|[^u]l)aden|boden|garten|hafen|ofen|kasten|graben|bogen|vater|mutter|tochter|bruder|dauer|steuer"
        "|[aou]ck|[^a]rat|^.{1,3}[^e]|^..e|(?:st|ch|b|fl)at|ool|wanz|blei|ware|[^lfrsw]age|site|date|line|phone|ture|kie"
        "|[cp]ache|[bgpz]le|ce|ease|ouse|drive|store|plate|frame|item|modem|statement"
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
        lookalikes="cours fils fonds mois fois temps corps dans sans vers alors puis",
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
    """The plural of a word in lower case, or None where the rules cannot tell it."""
    return None if _inflected(word, (nouns.irregular, _SAME)) else _regular_plural(word, nouns)


def forms_of(word: str, nouns: Nouns) -> dict[str, bool]:
    """The other forms of a word in lower case, each with whether it is a plural."""
    forms = dict.fromkeys((_inflected(word, rule) for rule in nouns.other_forms), False)
    forms |= dict.fromkeys((_inflected(word, rule) for rule in nouns.possible_plurals), True)
    forms[_regular_plural(word, nouns)] = True
    return {form: is_plural for form, is_plural in forms.items() if form and form != word}


def is_lookalike(form: str, nouns: Nouns) -> bool:
    """Whether a form is a word of its own, as `news` is."""
    return f" {form} " in f" {nouns.lookalikes} "


def _regular_plural(word: str, nouns: Nouns) -> str | None:
    return next(filter(None, (_inflected(word, rule) for rule in nouns.plurals)), None)


def _inflected(word: str, rule: Ending) -> str | None:
    match = _at_the_end(rule[0]).search(word, max(0, len(word) - 12))
    return word[: match.start()] + match.expand(rule[1]) if match else None


@cache
def _at_the_end(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern})$")
