"""The parameters that people read, in a shortcode, a component's tag or a list of attributes."""

import re
from collections.abc import Callable, Collection, Iterator

from mtrain_markup.formats.markdown.constructs import OwnText
from mtrain_markup.markup.readable import is_readable, is_wording, names_text

PARAMETER = re.compile(
    r"""(?<![\w:@.#-]) (?:(?P<name>[\w:@.#-]+) \s*=\s*)?
        (?P<value>"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`)""",
    re.VERBOSE,
)
AS_REFERENCES = {'"': "&quot;", "'": "&#39;", "`": "'"}
WITH_BACKSLASHES = {'"': '\\"', "'": "’", "`": "'"}
_IN_JAVASCRIPT = {'"': '\\"', "'": "\\'", "`": "\\`"}

_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_OF_EXPRESSION = re.compile(
    rf"""[{{,] \s* (?:["']?(?P<key>\w+)["']? \s*:\s*)? (?P<value>{_STRING}|`[^`$]*`) (?=\s*[,}}])
         | {_STRING} | `[^`]*`""",
    re.VERBOSE,
)
_SETTING = re.compile(
    rf"""(?: (?<![^\s{{])(?P<parameter>[\w-]+)= | ^[ \t>]*:(?P<option>[\w-]+):[ \t]* ) (?P<value>{_STRING}|[\w-]+)?
         | {_STRING} | `[^`]*`""",
    re.VERBOSE | re.MULTILINE,
)
_UNQUOTED = re.compile(rf"(?<=\s)(?P<name>[\w-]+)=(?P<word>[^\W\d_]+)(?=\s|/?[>%]\}}\}})|{_STRING}|`[^`]*`")
_OPTION = re.compile(
    r"""^[ \t>]*:?(?P<name>[\w-]+):[ \t]+(?P<quote>["']?)(?P<value>\w.*?)(?P=quote)[ \t]*$""", re.MULTILINE
)
_LONG_FENCE = re.compile(r":{4,}")  # Only its length tells it from the fences of the boxes inside it.
_WITH_KEYWORD = frozenset({"type", "kind", "variant", "style", "theme", "color", "icon", "align", "class", "className"})
_LOCALIZED = frozenset({"lang", "locale", "href", "link", "to", "url", "name", "content", "attr"})
_LOWER_CASE_WORD = re.compile(r"[a-z][a-z\d_-]*")
_QUOTES = "\"'"
_ESCAPED_LETTER = re.compile(r"\\\w")
_LETTER = re.compile(r"[^\W\d_]")


def readable_parameters(
    text: str, start: int, end: int, quotes: dict[str, str], also: Collection[str] = ()
) -> Iterator[OwnText]:
    """`quotes` spell each quotation mark inside a value."""
    for match in PARAMETER.finditer(text, start, end):
        name = match["name"] or ""
        if (names_text(name) or name in also) and is_wording(name, match["value"][1:-1]):
            yield from quoted_text(text, *match.span("value"), name.lower(), quotes)


def readable_options(
    text: str, start: int, end: int, is_text: Callable[[str], object] = names_text
) -> Iterator[OwnText]:
    """The words in lines such as `:alt: A jetty`. These may be read as YAML, where ": " or a quote ends a value."""
    for option in _OPTION.finditer(text, start, end):
        if is_text(option["name"]) and is_wording(option["name"], option["value"]):
            escapes = {"": (": ", " – "), '"': ('"', '\\"'), "'": ("'", "’")}[option["quote"]]
            yield OwnText(*option.span("value"), option["name"], "plain", (escapes,))


def unquoted_parameters(text: str, start: int, end: int) -> Iterator[OwnText]:
    """The words that one of Hugo's shortcodes has without quotation marks, as in alt=Jetty."""
    for match in _UNQUOTED.finditer(text, start, end):
        if match["name"] and is_readable(match["name"], match["word"]):
            escapes = (('"', WITH_BACKSLASHES['"']),)
            yield OwnText(*match.span("word"), match["name"].lower(), "plain", escapes, is_unquoted=True)


def settings_in(syntax: str) -> Iterator[str]:
    """What a translation must repeat of parameters and options: their names, and the values that are keywords."""
    if fence := _LONG_FENCE.match(syntax):
        yield f"its fence of {len(fence[0])} colons"
    for match in _SETTING.finditer(syntax):
        name = match["parameter"] or match["option"]
        if name in _WITH_KEYWORD and match["value"]:
            yield f'{name}="{match["value"].strip(_QUOTES)}"'
        elif name and not names_text(name):
            yield f"its setting '{name}'"


def values_in(syntax: str) -> Iterator[str]:
    """The parameters whose value is one lower-case word, such as an id. A translator may well change an address."""
    for match in _SETTING.finditer(syntax):
        name, value = match["parameter"] or match["option"], (match["value"] or "").strip(_QUOTES)
        is_free = not name or name in _WITH_KEYWORD or name in _LOCALIZED or names_text(name)
        if (
            not is_free
            and _LOWER_CASE_WORD.fullmatch(value)
            and syntax[match.end() : match.end() + 1] not in ("/", ".")
        ):
            yield f'{name}="{value}"'


def readable_strings(text: str, start: int, end: int, prop: str) -> Iterator[OwnText]:
    """The words in the JavaScript of a prop, as in title={"Start"} and values={[{label: "Start"}]}."""
    for match in _OF_EXPRESSION.finditer(text, start, end):
        name, value = match["key"] or (prop if match.start() == start else ""), match["value"] or ""
        if is_readable(name, value[1:-1]) and not _ESCAPED_LETTER.search(value):
            yield from quoted_text(text, *match.span("value"), name.lower(), _IN_JAVASCRIPT)


def quoted_text(text: str, start: int, end: int, kind: str, quotes: dict[str, str]) -> Iterator[OwnText]:
    """The words between the quotation marks at the ends of this range, if it has any."""
    if _LETTER.search(text, start, end):
        yield OwnText(start + 1, end - 1, kind, "plain", ((text[start], quotes[text[start]]),))
