"""Placeholders that start with a percent sign. This is the package's one grammar of printf."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mtrain_markup.markup.segment import Argument
from mtrain_markup.markup.syntaxes.base import Found, Rule, table

FAMILY = "%"

_INDEX = r"\[\d{1,3}\]"  # Go
_NAMED = r"<[\w.]{1,64}>"  # Ruby
_ARGUMENT = rf"(?:\d{{1,3}}\$ | \([^()\s]{{1,64}}\) | {_NAMED} | <)?"  # the last is Java's "the same again"
_NUMBER = rf"(?:\d{{1,4}} | (?:{_INDEX})?\*(?:\d{{1,3}}\$)?)"
_LENGTH = r"(?:hh|ll|I32|I64|[hlLqjzt])"
_SIZE = rf"{_NUMBER}? (?:\.{_NUMBER})? (?:{_INDEX}|{_NAMED})? (?:{_LENGTH}(?=[a-zA-Z]))?"
_NOT_A_WORD = r"(?!(?<=\d)%(?:[a-z]{2}|[-,']))"  # 100%ig and 5%-Klausel


def _directive(name: str, flags: str, conversion: str) -> re.Pattern[str]:
    return re.compile(
        rf"""% (?: (?P<number>\d{{1,9}})\$ | {name} )? (?:{flags}){{0,9}}
            (?P<size> {_NUMBER}? (?:\.{_NUMBER}?)? ) (?: \[(?P<index>\d{{1,3}})\] )? (?P<conversion>{conversion})""",
        re.VERBOSE,
    )


_DIRECTIVE = _directive(
    r"\((?P<name>[^()]{0,200})\) | <(?!PRI)(?P<reference>[\w.]{1,64})>",
    r"[-+\#0',\ ] | I(?=[-+\#0-9.'hl]*[diufFgG])",
    rf"<PRI\w{{2,12}}> | \{{\w{{1,64}}\}} | {_LENGTH}?[diouxXeEfFgGaAcsnb] | [A-Za-z@%]",
)
# Java has no names. There, a parenthesis is a flag, and %tY is a field of a date.
_JAVA_DIRECTIVE = _directive("(?P<name><)", r"[-+\#0,(\ ]", "[tT][A-Za-z] | [A-Za-z%]")
# Any other letter may as well be a field of a date, or a program's own code.
_USUAL_CONVERSION = re.compile(rf"{_LENGTH}?[diouxXeEfFgGaAcsSpnb]|[@rvqwBCOUht]|[tT][A-Za-z]?|<PRI\w+>")
_SAME_TYPE = str.maketrans("iXoeEFgG", "dxxfffff")

# In an address, an attribute or quoted code, %2C and %d0 are characters, and %something% is a name.
EMBEDDED = (
    r"%%|%(?![0-9A-Fa-f]{2}|[a-z]{4,64}%(?![\w(]))(?:\d{1,3}\$|\(\w{1,64}\))?[-+#0,]?\d{0,3}(?:\.(?:\d{1,3}|\*))?"
    r"(?:[lzh]{0,2}[diux]|[scrfpv@])"
)
# The angle brackets of Ruby's %<name>s and of gettext's %<PRIu64> are no tags.
WITH_ANGLE_BRACKETS = rf"%[-+#0-9.$]{{0,8}}{_NAMED}(?=[-+#0-9.]{{0,8}}[A-Za-z])|%[-+#0-9$]{{0,8}}<PRI\w{{2,12}}>"

_GLUED = re.compile(r"%(?:l{0,2}[diu]|[sf])(?=[A-Za-z_]+%?$)")
_DATE_FIELD = re.compile(r"%[-_0^EO]?[YyHIMZDRklj](?![A-Za-z])")
_NAMED_FIELD = re.compile(r"%[-_0^EO]?[aAbB](?![A-Za-z])")
_ANY_FIELD = re.compile(r"%[-_0^EO]?[A-Za-z]|\b(?:at|of|on)\b")
_WORD = re.compile(r"[^\W\d_]{2}")
_STRING = re.compile(r"%(?:\d\$)?[s@]")
_ADDRESS = re.compile(r"""https?://[^\s"'<>]+""")
_ENCODED = re.compile("%%|%[2-9A-F][0-9A-F]")
_LONGEST_DATE = 80


@lru_cache(maxsize=4096)
def argument(text: str) -> Argument | None:
    """What a directive such as `%2$5d` asks for, if the text is one. Flags, width and precision make no difference."""
    match = _DIRECTIVE.fullmatch(text) or _JAVA_DIRECTIVE.fullmatch(text)
    if not match or match["conversion"][0] in "%{":
        return None
    is_usual = bool(_USUAL_CONVERSION.fullmatch(match["conversion"])) and " " not in text and match["name"] != "<"
    return _argument(match, is_certain=is_usual)


def _argument(match: re.Match[str], *, is_certain: bool) -> Argument:
    conversion, groups = match["conversion"], match.groupdict()
    name = groups["number"] or groups["name"] or groups.get("reference") or groups["index"]
    if conversion[0] == "{":  # Ruby's %{name}
        name, conversion = conversion[1:-1], "s"
    elif match.re is _JAVA_DIRECTIVE and conversion[0] in "tT":  # a translator chooses the fields of a date
        conversion = "t"
    elif conversion[0] != "<":
        conversion = conversion.translate(_SAME_TYPE)
    return Argument(FAMILY, name, "*" * match["size"].count("*") + conversion, is_certain)


def directives(text: str, *, is_java: bool = False) -> Iterator[Found]:
    """The directives of a text that is known to be a format string, in which `% d` and the `%s` of `%sfile` count."""
    for match in (_JAVA_DIRECTIVE if is_java else _DIRECTIVE).finditer(text):
        takes_nothing = match["conversion"] == "%" or match.group() == ("%n" if is_java else "%m")
        found = None if takes_nothing else _argument(match, is_certain=True)
        yield Found(*match.span(), "value", "placeholder", argument=found)


def glued_argument(text: str) -> Argument | None:
    """The argument that a placeholder starts with: `%dpixels` may be Drupal's, or `%d` before a word."""
    match = _GLUED.match(text)
    return argument(match.group()) if match else None


def is_date_format(text: str) -> bool:
    """Whether the text is for strftime. Each language has its own fields in `%b %d, %Y`, in its own order."""
    if "%" not in text or len(text) > _LONGEST_DATE or _STRING.search(text):
        return False
    # Among words, %b is rather Java's boolean.
    has_words = _WORD.search(_ANY_FIELD.sub("", text))
    return bool(_DATE_FIELD.search(text) or (_NAMED_FIELD.search(text) and not has_words))


read = table(
    [
        Rule("%%", r"%% [A-Za-z_]\w{1,63} %% | %%"),
        # Environment variables, Symfony and Boost.
        Rule("%", r"% (?:[A-Za-z_][A-Za-z0-9_.-]{0,62}[A-Za-z0-9_]|\d{1,2}) % (?![A-Za-z(\d])"),
        Rule("%", r"% (?![sd]) [a-z][a-z_]{3,62} % (?=[A-Za-z]) (?![sd]\b)"),  # as in %link%the terms%end%
        Rule("%", r"%[A-Z][A-Z_]{2,63}\b"),
        # Drupal. In %shelp page%s, the word is not part of it.
        Rule("%", r"(?<![\d%]) % (?!s[^%]{1,300}[^\s%]%(?:\d\$)?s) [a-z][a-z_]{3,63} \b"),
        Rule("#@", r"% (?:\d{1,3}\$)? \#@ \w{1,64} @"),  # Apple's plural variables
        Rule("%<PRI", r"% (?:\d{1,3}\$)? [-+\#0']{0,5} \d{0,4} <PRI\w{2,12}>"),  # gettext
        Rule("%", rf"{_NOT_A_WORD} % {_ARGUMENT} [-+\#0',]{{0,6}} {_SIZE} (?:[tT][A-Za-z]\b|[A-Za-z@])"),
        Rule("% ", rf"(?<!\d)(?<!\d\s) % [ ] [-+\#0']{{0,5}} {_SIZE} [diouxXeEfFgG] \b"),
        Rule("%", rf"(?<!\d) % (?:\d{{1,3}}\$|\(\w{{1,64}}\)|(?<!'%)[-+\#0']{{1,5}}) [ ] {_SIZE} [diouxXeEfFgG] \b"),
        Rule("%", r"(?<!\d) % L? \d{1,3} (?:![-+\#.*\w]{1,8}!|\b)"),  # Qt, and Windows's FormatMessage
    ],
    argument,
)


def bare_percents_in_addresses(text: str) -> Iterator[int]:
    """The offsets of those percent signs that encode a character in a URL, and that a format string must double."""
    for address in _ADDRESS.finditer(text):
        yield from (each.start() for each in _ENCODED.finditer(text, *address.span()) if each.group() != "%%")
