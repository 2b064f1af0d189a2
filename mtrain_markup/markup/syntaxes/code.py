"""Code in prose: names, paths and options that no reader would want translated."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.syntaxes.base import Found, Rule, table

MASK = r"__[a-z][a-z0-9-]*(?:_[0-9]+)?__"

# At the start of a word, and not glued to one across a tag.
_START = r"(?<![\w.~/\\-])"
_FREE = rf"{_START} (?<![)\]]) (?<![\w)]\x1f)"
_PART = r"[\w.~*+@-]"
_PATH_END = r"(?<![.-])"
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_FOLDER = "(?:src|usr|etc|lib|bin|var|tmp|docs?|tests?|config|debian|origin|refs)"
_MEDIA_TYPE = (
    r"(?:application|audio|font|image|multipart|text|video)/[a-z0-9.+-]*"
    r"(?:\d|ml|json|pdf|p[ne]g|gif|css|csv|plain|script|stream|data|zip)"
)
_OPTION_END = r"(?:=[\w./:,-]*\w|\[=[\w|]{1,40}\])? (?<!-)"
_DOT_IN_WORD = re.compile(r"\.[a-z]")
_CAPITAL_IN_WORD = re.compile(r"[a-z][A-Z]")


def _code(trigger: str, pattern: str) -> Rule:
    return Rule(trigger, pattern, "copied", "code")


# A quotation of code holds no other markup, so it is read first.
read_quoted = table(
    [
        _code("`", r"(?: :[\w.+-]{1,30} ){1,2} :` [^`]{1,300} `"),  # a role of reStructuredText
        _code(
            "`", r"(?<![\w`]) (?: `` [^`]{1,300} `` | ` (?![^`]*?\w'\W[^`]*?\s`) [^`\s][^`]{0,200} ` (?:__?(?!\w))? )"
        ),
        # The brackets of --[no-]color and --with[out]-docs would pass for a placeholder.
        _code("--", rf"(?<![\w-]) -- (?:[a-z][\w-]*)? \[[a-z|-]{{1,20}}\] -?[A-Za-z][\w-]* {_OPTION_END}"),
    ]
)

_read_punctuated = table(
    [
        Rule("__", MASK),  # it would pass for one of the engine's own masks
        # /etc/hosts and ~/bin, but not and/or.
        _code("/", rf"{_FREE} (?:~|\.\.?)? (?:/{_PART}+)+ /? {_PATH_END}"),
        _code("/", rf"{_START} [\w-]+ (?:/[\w.-]+)* / [\w-]*\.[a-z][a-z0-9]{{0,7}} \b"),
        _code(
            "/",
            rf"{_START} {_MEDIA_TYPE}\b",
        ),
        _code(
            "/",
            rf"{_START} {_FOLDER} (?:/[a-z_.][\w.-]*)+ /? {_PATH_END}",
        ),
        _code("\\", rf"{_START} [\w.-]* (?:\\[\w.$~-]+)+ {_PATH_END}"),
        _code("/", rf"{_START} [\w-]+ (?:\.[\w-]+)* \.[a-z]{{2,6}} (?:/{_PART}+)+ /? {_PATH_END}"),  # example.com/help
        _code("[!", r"\[![A-Z]{2,20}\]"),  # an alert in GitHub's Markdown
        # --dry-run, --color=never and -v, but not the German "Name und -pfad".
        _code("--", rf"(?<![\w-]) -- [A-Za-z][\w-]* {_OPTION_END}"),
        _code("-", rf"{_FREE} - (?:[A-Za-z]{{1,2}}|[b-df-hj-np-tv-z]{{3,5}}) (?![\w-])"),
        # close() and range(1, 5), but not file(s), nor a remark that lacks(as this one does, here) its space.
        _code("(", rf"{_START} {_NAME} (?:(?:\.|::|->){_NAME})* \(\)"),
        _code(
            "(",
            rf"""{_START} [a-z_][A-Za-z0-9_]* (?:\.{_NAME})*
                \( (?!(?:[^\W\d]{{1,3}}|-?innen|\w{{1,3}}/\w{{1,3}})\)) (?![^()"']{{0,60}}(?:[ ][a-z]{{2,}}){{4}})
                (?=[^()]*[\d,_"'=]|\w+\)) [^()]{{1,60}} \)""",
        ),
        _code("_", r"(?<![\w.]) (?:[\w]+\.)* (?=\w*[^\W_]) [^\W_]* _ \w* (?:\.[A-Za-z_]\w*)*"),
        _code(":", rf"{_START} [a-z][a-z0-9-]+ : (?!innen\b|in\b) [a-z][a-z0-9-]{{2,}} (?<!-) \b"),
        _code("::", rf"{_START} {_NAME} (?:::{_NAME})+"),
        _code("=", rf"""{_START} (?:[a-z][\w.-]*|[A-Z]{{3,}}) = (?:"[^"]{{0,80}}"|[\w./:-]*\w)"""),
    ]
)
# notes.txt, os.path.join, *.odt and .bashrc, but not e.g.
_read_dotted = table(
    [
        _code(".", rf"{_START} [\w*][\w-]+ (?:\.[\w-]+)* \. (?:[a-z][A-Za-z0-9]+|(?<=\w\w\w\.)[a-z](?!\.\w)) \b"),
        _code(".", rf"{_FREE} \*? (?:\.[a-z][a-z0-9]+)+ \b"),
    ]
)
_read_camel_case = table([_code("", r"\b [a-z]{2,} [A-Z][a-z] [A-Za-z0-9]* \b")])


def read(text: str) -> Iterator[Found]:
    yield from _read_punctuated(text)
    if _DOT_IN_WORD.search(text):
        yield from _read_dotted(text)
    if _CAPITAL_IN_WORD.search(text):
        yield from _read_camel_case(text)
