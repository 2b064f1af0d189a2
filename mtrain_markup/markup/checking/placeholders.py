"""What a placeholder asks of the program that fills it, and how sure it is that it is one."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple


class Argument(NamedTuple):
    """Of printf (`%`) or in braces (`{`). Without a `name` or a number, it is filled in by its turn."""

    family: str
    name: str | None
    type: str


_PRINTF = re.compile(
    r"%(?:(?P<number>\d+)\$|\((?P<name>[^()]+)\)|<(?!PRI)(?P<ruby>[\w.]+)>)?[-+#0',I]*?"
    r"(?P<size>[-+#']*(?:\d+|\*(?:\d+\$)?)?(?:\.(?:\d+|\*(?:\d+\$)?))?)(?:\[(?P<go>\d+)\])?"
    r"(?P<type>(?:hh|ll|I32|I64|[hlLqjzt])?[diouxXeEfFgGaAcsSpn]|[@rvqwT]|<PRI\w+>)"
)
_SAME_TYPE = str.maketrans("iXoeEFgG", "dxxfffff")
_IN_BRACES = re.compile(
    r"\{(?P<name>(?:\w[\w.\[\]-]*)?)(?:,\s*-?\d+)?"
    r"(?:[!:][^{}]*|\s*,\s*(?P<type>number|date|time|spellout|ordinal|duration)\s*(?:,[^{}]*)?)?\}"
)
# In an address, an attribute or quoted code, where %2C and %d0 are characters and {a: 1} is code.
EMBEDDED = re.compile(
    r"%%|%(?![0-9A-Fa-f]{2})(?:\d{1,3}\$|\(\w{1,64}\))?[-+#0]?\d{0,3}(?:\.(?:\d{1,3}|\*))?(?:[lzh]{0,2}[diux]|[scrfpv@])"
    r"|[$%]?\{\{[^{}]{1,100}\}\}|[$%]?\{[\w.]{0,64}\}"
)
_CERTAIN = re.compile(
    r"""\{\{.*\} | [$%\#]\{.*\} | \{[%\#/\\].* | \{[ ]?[$-]?\w[\w.-]*(?:\(.*\))?[ ]?\} | \{\w+> | <\w+\}
      | \[%.* | \[_\d+\] | \[\[\w+\]\] | \[[\w-]+(?::[\w?.-]+){2,}\] | \[/[\w-]+\] | \[[a-z][\w-]*[ ][\w-]+=["'].*
      | %%\w+%% | %[\w.-]+% | %[A-Z_]{3,} | %[a-z_]{4,} | %L?\d{1,2}(?:!.*!)? | %(?:\d+\$)?\#@.*
      | \$t?[(\[].* | \$[A-Za-z_]\w*\$? | @(?:\.\w+)?:.* | <%.* | </?\d+[ ]?/?> | \*\|.* | \\\(.* | &.*;""",
    re.VERBOSE | re.DOTALL,
)
# Placeholders that hold words for the reader.
CHOICE_FORMAT = re.compile(r"\{(\w+)\s*,\s*choice\s*,\s*-?[\d.∞]+\s*[#<≤].*\}", re.DOTALL)  # Java
_MAGIC_WORD = re.compile(r"\{\{\s*(PLURAL|GENDER|GRAMMAR)\s*:([^|]*)\|(.*)\}\}", re.DOTALL | re.IGNORECASE)  # MediaWiki
_TERM = re.compile(r"\{\s*(-[\w-]+)\s*\(.*\)\s*\}")  # Fluent, where each language passes its own grammar
_LITERAL = r"""(?:"[^"]*"|'[^']*'|`[^`]*`)"""
_FALLBACK = re.compile(rf"((?:\b(?:default\w*|pluralize|yesno)\s*[:(]|\|\||\?\?|\belse|\bor)\s*){_LITERAL}")
_ALTERNATIVE = re.compile(rf"([?:]\s*){_LITERAL}|{_LITERAL}(?=\s+if\b)")
_CONDITION = re.compile(r"\?[^.?]|\sif\s.*\selse\s")
_DATE_FIELD = re.compile(r"%[-_0^EO]?[YyHIMBbZDRklj](?![A-Za-z])")
_LONGEST_DATE = 80
_STRING = re.compile(r"%(?:\d\$)?s")
_GLUED = re.compile(r"%(?:l{0,2}[diu]|[sf])(?=[A-Za-z_]+%?$)")


@lru_cache(maxsize=4096)
def argument(text: str) -> Argument | None:
    """Width, precision and a format after a colon are the translator's to change."""
    if match := _PRINTF.fullmatch(text):
        name = match["number"] or match["name"] or match["ruby"] or match["go"]
        letters = match["type"] if match["type"][0] == "<" else match["type"].translate(_SAME_TYPE)
        return Argument("%", name, "*" * match["size"].count("*") + letters)
    if match := _IN_BRACES.fullmatch(text):
        return Argument("{", match["name"] or None, match["type"] or "")
    if match := CHOICE_FORMAT.fullmatch(text):
        return Argument("{", match[1], "")
    return None


def key_of(text: str) -> Hashable:
    return argument(text) or "".join(_without_words(text).split())


def _without_words(text: str) -> str:
    """Less what a translator words anew, as in {{name|default:"friend"}} and ${n > 1 ? 'files' : 'file'}."""
    if not text.endswith("}"):
        return text
    if match := _MAGIC_WORD.fullmatch(text):
        return f"{{{{{match[1].upper()}:{match[2]}}}}}"
    if match := _TERM.fullmatch(text):
        return f"{{{match[1]}}}"
    if _CONDITION.search(text):
        text = _ALTERNATIVE.sub(r"\1''", text)
    return _FALLBACK.sub(r"\1''", text)


def is_certain(text: str) -> bool:
    """The readers also take #hashtags, :words, [options] and the like for placeholders, which prose has too."""
    return bool(argument(text) or _CERTAIN.fullmatch(text))


def glued_argument(text: str) -> Argument | None:
    """%dpixels may be Drupal's placeholder, or %d before a word."""
    match = _GLUED.match(text)
    return argument(match.group()) if match else None


def is_date_format(text: str) -> bool:
    """Each language has its own fields in `%b %d, %Y`, in its own order."""
    return "%" in text and len(text) <= _LONGEST_DATE and bool(_DATE_FIELD.search(text)) and not _STRING.search(text)
