"""A text that is nothing but a date's pattern: in CLDR's letters, as Java, Apple and date-fns read them, or PHP's."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.syntaxes.base import Found

NAME = "date-pattern"
LETTERS = frozenset("GyYuUrQqMLwWdDFgEecabBhHkKmsSAzZOvVXx")
PHP_LETTERS = frozenset("dDjlNSwzWFmMntLoXxYyaABgGhHisuveIOPpTZcrUbEf")  # with Django's

_LONGEST = 60
_QUOTED = re.compile(r"'[^']*'|\[[^\]]*\]|\\.")  # Moment.js and Day.js quote in square brackets, and PHP by a backslash
_FIELD = (
    r"(?:LTS?|[yYu]{1,4}|M{1,5}|L{1,5}|E{1,6}|[cei]{3,5}|[dD]{1,4}o?"
    r"|[hHkKjmsw]{1,2}|S{1,3}|[zZvVXxGQ]{1,5}|a{1,3}|[AB]|AP|ap|tt|f{2,7})"
)
_WORD = re.compile(r"[A-Za-z]+")
_RUN = re.compile(r"LTS?|[dD]o|AP|ap|(.)\1*")
_IS_FIELD = re.compile(_FIELD).fullmatch
_HAS_FIELD = re.compile(r"yy|YY|MM|LLL|EEE|HH|SSS|dddd|[hHk]:mm|mm:ss|\bM/d\b|\bd/M\b|\Ahh? ?a\Z|\AE,? d\Z")
_GLUED = re.compile("[aB]{1,3}[hHkK]{1,2}|(?:mm|ss)[aA]|[hH]{1,2}mm")
_SEPARATORS = re.compile(r"(?:[A-Za-z年月日]|[^\w%{}$<>&\#!?'\[])+")
_ONLY_FOR_PROGRAMS = re.compile(r"MMM|LLL|EEE|dddd|(?=.*MM).*(?:yy|dd|\bd\b)|\b[hHk]{1,2}:mm.*a|HH:mm|\bM/d\b|\bd/M\b")
# In PHP each letter is a field, so only their company tells them from initials.
_PHP_FIELDS = re.compile(
    r"\b[gGhH]:i|\b[FMN]\.? [jd]S?\b|\b[jd]S?\.? [FMN]\b|\b[FM],? Y\b|\bY[-/.]m[-/.]d\b|\b[jdmn][-/.][jdmn][-/.][Yy]\b"
)
_HAS_WORD = re.compile(
    r"(?!\bap\b)[a-su-z][nrtlpg]|[nrlpg][a-hj-z]|[A-Z][ao][a-z]"
)  # a quick look, which spares most texts the rest
_PHP_WORD = re.compile(r"[jd]S|i[aA]|.")


def is_pattern(text: str) -> bool:
    """Whether each word is made of fields, as in `EEE, d MMM` and `yyyyMMdd`. `MM` alone may be a name."""
    if len(text) > _LONGEST or (_HAS_WORD.search(text) and not _QUOTED.search(text)):
        return False
    if not _SEPARATORS.fullmatch(bare := unquoted(text)):
        return False
    words = _WORD.findall(bare)
    has_field = bool(_HAS_FIELD.search(bare)) or "] LT" in text
    is_distinct = len(set("".join(words))) > 1 or bare.strip() in ("yyyy", "MMM", "MMMM", "LLLL", "EEEE", "EEE", "dddd")
    return (is_distinct and has_field and all(map(is_made_of_fields, words))) or is_for_php(text)


def is_for_php(text: str) -> bool:
    """Whether the text is a pattern such as `F j, Y`, as WordPress and Django have."""
    bare = unquoted(text)
    return bool(_PHP_FIELDS.search(bare)) and all(map(is_php_field, _WORD.findall(bare)))


def is_php_field(word: str) -> bool:
    return bool(_PHP_WORD.fullmatch(word)) and PHP_LETTERS.issuperset(word)


def is_made_of_fields(word: str) -> bool:
    """Whether a word is one field, or several of which one is unmistakable. So `day` is none."""
    runs = [run.group() for run in _RUN.finditer(word)]
    return all(map(_IS_FIELD, runs)) and (
        len(runs) == 1 or bool(_HAS_FIELD.search(word)) or bool(_GLUED.fullmatch(word))
    )


def may_be_a_hint(pattern: str) -> bool:
    """Whether people may be meant to read it, as they read DD/MM/YYYY, which is TT.MM.JJJJ in German."""
    return not (_ONLY_FOR_PROGRAMS.search(pattern) or is_for_php(pattern))


def unquoted(pattern: str) -> str:
    return _QUOTED.sub(" ", pattern)


def holds_words(pattern: str) -> bool:
    return any(map(str.isalpha, "".join(_QUOTED.findall(pattern)).replace("'T'", "").replace("'Z'", "")))


def read(text: str) -> Iterator[Found]:
    if is_pattern(text):
        yield Found(len(text) - len(text.lstrip()), len(text.rstrip()), "copied", NAME)
