"""Language codes, and one table of every language's rules."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple


@dataclass(frozen=True)
class Language:
    """A language's rules. The defaults serve one that the table lacks."""

    # The opening and the closing mark of a quotation, and of one inside it, by CLDR 42.
    quotes: str = "“”"
    inner_quotes: str = "‘’"

    # Tokens. An apostrophe between letters stands apart, starts a word ('s), ends one (l') or stays inside.
    apostrophe: Literal["apart", "starts", "ends", "inside"] = "apart"
    inner_sign: str = ""  # stays in its word before a small letter, as in EU:n
    splits_compounds: bool = False

    # Spaces between tokens.
    quotes_face_inward: bool = False  # „so“ and »so«
    spaces_marks: bool = False  # « ainsi » !
    detokenizer: str | None = None  # whose rules sacremoses is to apply, if not the language's own

    # Telling the two sides of a corpus apart.
    common_words: str = ""
    script: str = ""  # as Unicode names it

    # Scoring.
    stemmer: str = ""  # the name of a Snowball algorithm, for METEOR
    bleu_tokenizer: str | None = None  # for text without spaces


_CHINESE = Language(script="Han", bleu_tokenizer="zh")
_FRENCH = Language(
    "«»",
    "«»",
    apostrophe="ends",
    spaces_marks=True,
    common_words="le les des et est une pour dans vous du pas",
    stemmer="french",
)
_PORTUGUESE = Language(common_words="não uma para com os são você em ao é", stemmer="portuguese")
_SPANISH = Language("«»", "“”", common_words="el los las del para con una por que y", stemmer="spanish")

# By language, or by language with a script or a region where that differs.
LANGUAGES = {
    "am": Language("«»", "‹›"),
    "ar": Language("”“", "’‘", script="Arabic", stemmer="arabic"),
    "be": Language("«»", "„“"),
    "bg": Language("„“", "„“", quotes_face_inward=True, script="Cyrillic"),
    "bs": Language("„”", "‘’"),
    "ca": Language("«»", "“”", apostrophe="ends", inner_sign="·"),
    "cs": Language(
        "„“",
        "‚‘",
        quotes_face_inward=True,
        detokenizer="de",  # its Czech rules can raise
        common_words="je se pro že nebo jsou který při není také",
    ),
    "da": Language(quotes_face_inward=True, common_words="og at til ikke af det som på kan skal", stemmer="danish"),
    "de": Language(
        "„“",
        "‚‘",
        splits_compounds=True,
        quotes_face_inward=True,
        common_words="der die das und nicht ist mit sie für von ein eine auf wird",
        stemmer="german",
    ),
    "el": Language("«»", "“”", script="Greek"),
    "en": Language(
        apostrophe="starts", common_words="the and of with you that this for are from your not", stemmer="porter"
    ),
    "es": _SPANISH,
    "es-419": replace(_SPANISH, quotes="“”", inner_quotes="‘’"),
    "es-mx": replace(_SPANISH, quotes="“”", inner_quotes="‘’"),
    "et": Language("„“", "‚‘", quotes_face_inward=True),
    "eu": Language("«»", "“”"),
    "fa": Language("«»", "‹›", script="Arabic"),
    "fi": Language(
        "””", "’’", inner_sign=":", common_words="ja ei että tai jos ovat voit kun myös ole", stemmer="finnish"
    ),
    "fr": _FRENCH,
    "fr-ch": replace(_FRENCH, inner_quotes="‹›"),
    "ga": Language(apostrophe="ends"),
    "he": Language("””", "’’", script="Hebrew"),
    "hi": Language(script="Devanagari"),
    "hr": Language("„“", "‚‘"),
    "hu": Language("„”", "»«", stemmer="hungarian"),
    "hy": Language("«»", "«»"),
    "is": Language("„“", "‚‘", quotes_face_inward=True),
    "it": Language(
        "«»", "“”", apostrophe="ends", common_words="il di che per della non è gli sono nel", stemmer="italian"
    ),
    # sacrebleu's own choice for Japanese needs MeCab, which would be a dependency for one language.
    "ja": Language("「」", "『』", script="Hiragana", bleu_tokenizer="char"),
    "ka": Language("„“", "«»"),
    "kk": Language("«»", "“”"),
    "km": Language(bleu_tokenizer="char"),
    "ko": Language(script="Hangul"),
    "lo": Language(bleu_tokenizer="char"),
    "lt": Language("„“", "„“", quotes_face_inward=True),
    "mk": Language("„“", "‚‘"),
    "my": Language(bleu_tokenizer="char"),
    "nl": Language("‘’", "‘’", common_words="het een van niet voor met wordt zijn op je", stemmer="dutch"),
    "nn": Language("«»", "‘’"),
    "no": Language("«»", "‘’", stemmer="norwegian"),
    "pl": Language("„”", "«»", common_words="się nie jest na że dla lub przez aby w"),
    "pt": _PORTUGUESE,
    "pt-pt": replace(_PORTUGUESE, quotes="«»", inner_quotes="“”"),
    "ro": Language("„”", "«»", stemmer="romanian"),
    "ru": Language("«»", "„“", script="Cyrillic", stemmer="russian"),
    "sk": Language("„“", "‚‘", quotes_face_inward=True),
    "sl": Language("„“", "‚‘", quotes_face_inward=True),
    "so": Language(apostrophe="inside"),
    "sq": Language("«»", "“”"),
    "sr": Language("„“", "‘‘"),
    "sv": Language(
        "””", "’’", inner_sign=":", common_words="och att är för inte med som till på av", stemmer="swedish"
    ),
    "tdt": Language(apostrophe="inside", inner_sign="'"),
    "th": Language(script="Thai", bleu_tokenizer="char"),
    "tr": Language(common_words="ve bir için bu ile veya olarak değil"),
    "uk": Language("«»", "„“", script="Cyrillic"),
    "ur": Language("”“", "’‘"),
    "uz": Language("“”", "’‘"),
    "yue": Language("「」", "『』"),
    "zh": _CHINESE,
    "zh-hant": replace(_CHINESE, quotes="「」", inner_quotes="『』"),
}

# Languages that usually go by the code of their family.
_FAMILIES = {"nb": "no", "cmn": "zh", "arb": "ar", "pes": "fa"}
_CHINESE_SCRIPTS = {"cn": "hans", "sg": "hans", "chs": "hans", "tw": "hant", "hk": "hant", "mo": "hant", "cht": "hant"}
_POSIX_SCRIPTS = {
    "latin": "latn",
    "ijekavianlatin": "latn",
    "iqtelif": "latn",
    "cyrillic": "cyrl",
    "devanagari": "deva",
}
# ISO 15924 has a second code for how Korean and Urdu are usually written.
_SCRIPT_ALIASES = {"hang": "kore", "aran": "arab"}
_RIGHT_TO_LEFT = ("arab", "hebr", "thaa", "syrc", "nkoo", "adlm", "rohg", "mand", "samr")


class LanguageCode(NamedTuple):
    """The parts of a language code, in lower case."""

    language: str
    script: str = ""
    region: str = ""

    @property
    def family(self) -> str:
        return _FAMILIES.get(self.language, self.language)

    @property
    def likely_script(self) -> str:
        """The script that the code names, or else the one that CLDR's likely subtags give it, if they know it."""
        if self.script:
            return _SCRIPT_ALIASES.get(self.script, self.script)
        from langcodes.data_dicts import LIKELY_SUBTAGS  # slow to import

        likely = LIKELY_SUBTAGS.get(f"{self.family}-{self.region.upper()}") or LIKELY_SUBTAGS.get(self.family)
        return likely.split("-")[1].lower() if likely else ""

    @property
    def is_right_to_left(self) -> bool:
        return self.likely_script in _RIGHT_TO_LEFT

    @property
    def with_region(self) -> str:
        """The tag with its likely region, as Office wants it: `de-DE` for de, and `zh-TW` for zh-Hant."""
        from langcodes.data_dicts import LIKELY_SUBTAGS  # slow to import

        keys = (f"{self.language}-{self.script.title()}", self.language)
        likely = next((LIKELY_SUBTAGS[key] for key in keys if key in LIKELY_SUBTAGS), "")
        script = "" if self.family == "zh" else self.script.title()
        return "-".join(filter(None, (self.language, script, self.region.upper() or likely.rpartition("-")[2])))


@lru_cache(maxsize=4096)
def read_code(code: str) -> LanguageCode:
    """Reads a BCP 47 tag or a POSIX locale, as far as the code is one. Anything else is a plain name."""
    code = code.strip().lower()
    if code in LANGUAGES and "-" not in code:
        return LanguageCode(code)
    import langcodes  # slow to import

    locale, _, modifier = code.partition("@")
    parts = re.split("[-_]", locale.partition(".")[0])
    for length in range(len(parts), 0, -1):
        try:
            tag = langcodes.Language.get("-".join(parts[:length]))
        except ValueError:
            continue
        region = (tag.territory or "").lower()
        script = (tag.script or _POSIX_SCRIPTS.get(modifier, "")).lower()
        found = LanguageCode(tag.language or parts[0], script, region)
        if found.family == "zh" and not script:
            return found._replace(script=_CHINESE_SCRIPTS.get(region or parts[-1], ""))
        return found
    return LanguageCode(parts[0] or code, region="-".join(parts[1:]))


def base_language(code: str) -> str:
    """The language alone: `de` for de-DE, DE, deu or de_AT.UTF-8."""
    return read_code(code).family


def english_name(code: str) -> str:
    """The language's name, such as `Portuguese (Brazil)` for pt-BR. A code that is not known is its own name."""
    from babel import Locale

    english, found = Locale("en"), read_code(code)
    if found.language not in english.languages:
        return code
    details = [english.scripts.get(found.script.title()), english.territories.get(found.region.upper())]
    name, variety = english.languages[found.language], ", ".join(filter(None, details))
    return f"{name} ({variety})" if variety else str(name)


@lru_cache(maxsize=4096)
def rules_of(code: str) -> Language:
    found = read_code(code)
    keys = (f"{found.family}-{found.script}", f"{found.family}-{found.region}", found.family)
    return next((LANGUAGES[key] for key in keys if key in LANGUAGES), Language())


@lru_cache(maxsize=4096)
def closeness(one: str, other: str, *, any_script: bool = False) -> int:
    """3 for the same code, 2 if only one names a region, 1 for two regions, 0 for two languages or scripts.

    A code without a script has its likely one: `zh` is not `zh-TW`, and `sr` is not `sr-Latn`.
    `any_script` is for a code that cannot say which script it means, such as a language detector's.
    """
    a, b = read_code(one), read_code(other)
    if a == b:
        return 3
    if a.family != b.family:
        return 0
    if not any_script and a.likely_script and b.likely_script and a.likely_script != b.likely_script:
        return 0
    return 1 if a.region and b.region and a.region != b.region else 2


def best_two(codes: Iterable[str], source: str, target: str, least: int = 1) -> tuple[int, int] | None:
    """The positions of the two different codes that come closest to a language pair."""
    scores = [(closeness(code, source), closeness(code, target)) for code in codes]
    choices = [
        (first, second)
        for first, (as_source, _) in enumerate(scores)
        if as_source >= least
        for second, (_, as_target) in enumerate(scores)
        if as_target >= least and first != second
    ]
    return max(choices, key=lambda choice: scores[choice[0]][0] + scores[choice[1]][1], default=None)
