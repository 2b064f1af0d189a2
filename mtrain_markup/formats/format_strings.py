"""The grammars of format strings, as msgfmt 0.21 shows them: which arguments a text takes, and of which types."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple
from xml.parsers import expat

from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.checking.spellings import with_arguments
from mtrain_markup.markup.segment import LITERAL, Segment, Span
from mtrain_markup.markup.syntaxes import message_format

ANY_TYPE = "any"

Name = int | str


class InvalidFormat(Exception):
    """A text is no format string of its kind. The message says why."""


class Use(NamedTuple):
    """One use of an argument. Without a `name`, it takes the next one."""

    name: Name | None
    type: str
    written: str


@dataclass(frozen=True)
class FormatGrammar:
    """One kind of format string.

    `unnumbered` says what `%s` takes beside `%2$s`: nothing, the next by its own count, or the one after the last.
    `most_skipped` is how many arguments before the last may go unused.
    `compared` says how a translation's arguments must match: `usual` lets a form for few numbers leave some out.
    Such a form may not with `always`, may leave out only named ones with `tuple`, and only one with `one-lost`.
    It may add some with `never-fewer`, and is not compared with `if-often`. Any form may add some with `none-lost`,
    and with `count` only the highest number matters.
    """

    uses: Callable[[str], Iterator[Use]]
    unnumbered: Literal["refused", "counted", "following"] = "refused"
    most_skipped: int | None = None
    compared: Literal["usual", "always", "tuple", "if-often", "none-lost", "one-lost", "never-fewer", "count"] = "usual"

    def arguments(self, text: str) -> dict[Name, Use]:
        """The first use of each argument, by its name or number. Raises InvalidFormat."""
        uses, found, turn = list(self.uses(text)), dict[Name, Use](), 0
        if self.unnumbered == "refused" and len({type(use.name) for use in uses}) > 1:
            raise InvalidFormat("it mixes arguments that have a name or a number with those that have none")
        for use in uses:
            if use.name is None or (self.unnumbered == "following" and isinstance(use.name, int)):
                turn = use.name or turn + 1
            name = turn if use.name is None else use.name
            first = found.setdefault(name, use)
            if first.type == ANY_TYPE:
                found[name] = use
            elif use.type not in (first.type, ANY_TYPE):
                raise InvalidFormat(f"{short(first.written)} and {short(use.written)} take one argument as two types")
        last = max((name for name in found if isinstance(name, int)), default=0)
        if self.most_skipped is not None and last - len(found) > self.most_skipped:
            raise InvalidFormat(f"it uses argument {last}, but not all before it")
        return found


def as_literals(segment: Segment, signs: str) -> Segment:
    """The segment without the placeholders that start with one of the signs, since a grammar has judged them."""
    literal = Span(0, 0, "copied", LITERAL)
    return with_arguments(
        segment, lambda span, written: literal._replace(start=span.start, end=span.end) if written[0] in signs else span
    )


def _directives(signs: str, pattern: str) -> Callable[[str], Iterator[re.Match[str]]]:
    """A scanner for texts in which each of the signs starts a directive."""
    either = re.compile(rf"{pattern} | (?P<stray>[{signs}])", re.VERBOSE | re.ASCII | re.DOTALL)

    def scan(text: str) -> Iterator[re.Match[str]]:
        for match in either.finditer(text):
            if match["stray"]:
                raise _no_directive(match)
            yield match

    return scan


def _no_directive(match: re.Match[str]) -> InvalidFormat:
    return InvalidFormat(f"'{match.string[match.start() :][:6].splitlines()[0]}' is no directive")


def _types(**letters: str) -> dict[str, str]:
    """The type for each conversion, from the conversions of each type."""
    return {letter: name for name, each in letters.items() for letter in each}


_NUMBER = r"(?:(?P<number>0*[1-9]\d{0,8})\$)?"
_DIGITS = r"\d*(?:\.\d*)?"
_STARS = (
    r"(?:(?P<width>\*)(?:(?P<width_number>[1-9]\d{0,8})\$)?|\d*)"
    r"(?:\.(?:(?P<precision>\*)(?:(?P<precision_number>[1-9]\d{0,8})\$)?|\d*))?"
)


def _printf(
    options: str, types: Mapping[str, str], refined: Callable[[re.Match[str], str], str] | None = None
) -> Callable[[str], Iterator[Use]]:
    """The uses in a dialect of printf. `options` is all between % and the conversion. `nothing` takes no argument."""
    scan = _directives("%", rf"%% | % {options} (?P<conversion>[{re.escape(''.join(types))}])")

    def uses(text: str) -> Iterator[Use]:
        for match in scan(text):
            groups = match.groupdict()
            if not groups["conversion"]:
                continue
            for star in ("width", "precision"):
                if groups.get(star):
                    yield Use(_number(groups.get(f"{star}_number")), "integer", match.group())
            kind, name = types[groups["conversion"]], groups.get("name")
            kind = refined(match, kind) if refined else kind
            if kind != "nothing" or name is not None:
                yield Use(_number(groups.get("number")) if name is None else name, kind, match.group())

    return uses


def _number(digits: str | None) -> int | None:
    return int(digits) if digits else None


_C_TYPES = _types(
    integer="di",
    unsigned="uoxX",
    real="eEfFgGaA",
    char="cC",
    string="sS",
    pointer="p",
    count="n",
    nothing="%m",
    macro=">",
)
_C_OPTIONS = rf"{_NUMBER} [-+\ \#0'I]* {_STARS} (?:<PRI(?P<macro>[diouxX]\w{{1,8}})(?=>)|(?P<size>[hlLqjzZt]*)(?!>))"
_C_SIZES = {"L": "ll", "q": "ll", "Z": "z", "MAX": "j"}


def _c_type(match: re.Match[str], kind: str) -> str:
    size = match["size"]
    if macro := match["macro"]:
        kind, size = _C_TYPES[macro[0]], macro[1:]
    elif size not in ("hh", "ll"):
        size = size[-1:]
    size = _C_SIZES.get(size, size)
    if kind in ("char", "string"):
        return f"wide {kind}" if size in ("l", "ll") or match["conversion"].isupper() else kind
    if kind == "real":
        return "long real" if size == "ll" else kind
    return f"{size} {kind}" if size and kind in ("integer", "unsigned", "count") else kind


def _with_size(match: re.Match[str], kind: str) -> str:
    """The type in a language that, like C, tells `%ld` from `%d`."""
    is_sized = kind in ("integer", "unsigned") and match["size"]
    return f"{match['size']} {kind}" if is_sized else kind


def _python_type(match: re.Match[str], kind: str) -> str:
    return "unshown" if kind == "string" and re.search(r"\.0+\D+$", match.group()) else kind


_JAVA_FLAGS = {
    letter: flags
    for letters, flags in {
        "bBhHsS": "-#.",
        "cCtT%": "-",
        "d": "-+ 0,(",
        "oxX": "-#+ 0(",
        "eEfgG": "-#+ 0,(.",
        "aA": "-#+ 0.",
        "n": "",
    }.items()
    for letter in letters
}
_JAVA_TYPES = _types(general="bBhHsS", char="cC", integer="doxX", real="eEfgGaA", date="tT")
_java_directives = _directives(
    "%",
    rf"""% (?P<same><)? {_NUMBER} (?P<flags>[-\#+\ 0,(]*) (?P<width>\d*) (?:(?P<dot>\.)\d+)?
         (?P<conversion>[bBhHsScCdoxXeEfgGaA%n]|[tT][HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc])""",
)


def _java_printf(text: str) -> Iterator[Use]:
    last, turn = None, 0
    for match in _java_directives(text):
        letter = match["conversion"][0]
        is_allowed = set(match["flags"] + (match["dot"] or "")) <= set(_JAVA_FLAGS[letter])
        if not is_allowed or (letter == "n" and match["width"]) or (match["same"] and last is None):
            raise _no_directive(match)
        if letter in _JAVA_TYPES:
            turn += not (match["same"] or match["number"])
            last = last if match["same"] else _number(match["number"]) or turn
            yield Use(last, _JAVA_TYPES[letter], match.group())


_RUBY_TYPES = _types(integer="diuoxXbB", real="feEgGaA", char="c", string="s", inspected="p")
_ruby_directives = _directives(
    "%",
    r"""%[%\n] | % (?: (?P<number>[1-9]\d{0,8})\$ | <(?P<name>[^>]*)> | (?P<star>\*) | [-+\ \#.\d] ){0,20}
        (?: \{(?P<braced>[^}]*)\} | (?P<conversion>[diuoxXbBfeEgGaAcsp]) )""",
)


def _ruby(text: str) -> Iterator[Use]:
    for match in _ruby_directives(text):
        if match["star"]:
            yield Use(None, "integer", match.group())
        if match["braced"] is not None:
            yield Use(match["braced"], "string", match.group())
        elif match["conversion"]:
            yield Use(match["name"] or _number(match["number"]), _RUBY_TYPES[match["conversion"]], match.group())


_BOOST_TYPES = _types(integer="diuoxX", real="eEfgG", char="cC", pointer="p")
_boost_directives = _directives(
    "%",
    rf"""%% | %(?P<plain>[1-9]\d{{0,8}})%
       | % (?P<bar>\|)? {_NUMBER} [-+\ \#0'_=hl]* {_STARS} [hlL]*
           (?: (?P<conversion>[diuoxXeEfgGcCpsS]) | (?P<nothing>[nt]|T.) | (?(bar)|(?!)) ) (?(bar)\|)""",
)


def _boost(text: str) -> Iterator[Use]:
    for match in _boost_directives(text):
        if match.group() != "%%" and not match["nothing"]:
            number = _number(match["plain"] or match["number"])
            yield Use(number, _BOOST_TYPES.get(match["conversion"], "streamed"), match.group())


_pascal_directives = _directives(
    "%", r"%% | % (?:(?P<index>\d{0,8}):)? -? (?P<size>(?:\*|\d*)(?:\.(?:\*|\d+))?) (?P<conversion>(?i:[duxefgnmsp]))"
)
_PASCAL_TYPES = _types(integer="dux", real="efgnm", string="s", pointer="p")


def _pascal(text: str) -> Iterator[Use]:
    for match in _pascal_directives(text):
        if match["conversion"]:
            yield from [Use(None, "integer", match.group())] * match["size"].count("*")
            number = None if match["index"] is None else int(match["index"] or 0) + 1
            yield Use(number, _PASCAL_TYPES[match["conversion"].lower()], match.group())


def _untyped(signs: str, pattern: str) -> Callable[[str], Iterator[Use]]:
    """The uses of a grammar whose pattern has a group `name` or `number`. Without signs, no text is invalid."""
    scan = _directives(signs, pattern) if signs else re.compile(pattern, re.VERBOSE | re.ASCII).finditer

    def uses(text: str) -> Iterator[Use]:
        for match in scan(text):
            groups = match.groupdict()
            if groups.get("name") or groups.get("number"):
                yield Use(groups.get("name") or int(groups["number"]), ANY_TYPE, match.group())

    return uses


def _java(text: str) -> Iterator[Use]:
    try:
        for element in message_format.elements(text):
            yield Use(element.number, element.type or ANY_TYPE, text[element.start : element.end])
    except message_format.BadPattern as fault:
        raise InvalidFormat(str(fault)) from None


_kde = _untyped("", r"%(?P<number>[1-9]\d{0,8})")


def _kuit(text: str) -> Iterator[Use]:
    """KDE's semantic markup is XML, in which a & may stand for an access key."""
    try:
        expat.ParserCreate().Parse("<kuit>" + text.replace("&", "&amp;") + "</kuit>", True)
    except expat.ExpatError as fault:
        raise InvalidFormat(f"its markup is no XML: {expat.ErrorString(fault.code)}") from None
    return _kde(text)


_lisp_directives = _directives(
    "~", r"~ (?:[-+]?\d+|'.|[vV\#,])* [:@]* (?P<conversion>[A-Za-z%&|~$_/\n?*()\[\]{}<>;^!])"
)
_LISP_TYPES = _types(object="aswy", integer="dboxr", real="feg$", char="c")


def _lisp(text: str) -> Iterator[Use]:
    """Loops, conditions and jumps are not followed, so the arguments after one are not compared."""
    for match in _lisp_directives(text):
        letter = match["conversion"].lower()
        if letter in "?*[{<^":
            return
        if letter in _LISP_TYPES:
            yield Use(None, _LISP_TYPES[letter], match.group())


_IDENTIFIER = r"[A-Za-z_]\w*"
_FIELD = rf"(?:{_IDENTIFIER}|\d+) (?:\.{_IDENTIFIER}|\[(?:{_IDENTIFIER}|\d+)\])*"
_SPECIFICATION = rf"\{{{_FIELD}\}} | (?:.?[<>=^])? [-+\ ]? \#? \d* (?:\.\d*)? [bcdoxXneEfFgG%]?"
_PERCENT_AND_DIGIT = FormatGrammar(_untyped("%", r"%% | %(?P<number>[1-9])"))
_USUAL = _types(integer="di", unsigned="uoxX", real="eEfgG", char="c", string="s")
_GCC_TYPES = {letter: letter for letter in "cspHJKDFTEACLOPQV"} | _types(integer="di", unsigned="oux", nothing="<>'")

GRAMMARS = {
    "c": FormatGrammar(_printf(_C_OPTIONS, _C_TYPES, _c_type), most_skipped=0),
    "objc": FormatGrammar(_printf(_C_OPTIONS, _C_TYPES | {"@": "object"}, _c_type), most_skipped=0),
    "python": FormatGrammar(
        _printf(
            r"(?:\((?P<name>(?:[^()]|\([^()]*\))*)\))? [-+\ \#0]*"
            r"(?:(?P<width>\*)|\d*) (?:\.(?:(?P<precision>\*)|\d*))? [hlL]?",
            _types(integer="diuoxX", real="eEfgG", char="c", string="sr", nothing="%"),
            _python_type,
        ),
        compared="tuple",
    ),
    "python-brace": FormatGrammar(
        _untyped("{", rf"\{{\{{ | \{{ (?P<name>{_FIELD} (?::(?:{_SPECIFICATION}))?) \}}"), compared="if-often"
    ),
    "java": FormatGrammar(_java),
    "java-printf": FormatGrammar(_java_printf),
    "csharp": FormatGrammar(
        _untyped("{}", r"\{\{ | \}\} | \{ (?P<number>\d{1,9}) (?:,-?\d+)? (?::[^}]*)? \}"), compared="count"
    ),
    "javascript": FormatGrammar(
        _printf(
            rf"{_NUMBER} [-+\ 0I]* {_DIGITS}",
            _types(integer="bdoxX", real="f", char="c", string="s", json="j", nothing="%"),
        )
    ),
    "php": FormatGrammar(
        _printf(
            rf"{_NUMBER} (?:[-\ 0]|'.)* \d* (?:\.\d+)? l?", _types(integer="bduoxX", real="ef", char="c", string="s")
        ),
        unnumbered="counted",
    ),
    "perl": FormatGrammar(
        _printf(
            rf"{_NUMBER} [-+\ \#0]* v? {_STARS} (?:ll|[hlLqV]|I64|I32|I)?",
            _USUAL | _types(unsigned="b", real="F", pointer="p", count="n", long="DUO", scalar="_", nothing="%"),
            lambda match, kind: (
                kind + "".join(re.findall("[vhlLqV]", match.group())) * (kind in ("integer", "unsigned"))
            ),
        ),
        unnumbered="counted",
    ),
    "perl-brace": FormatGrammar(_untyped("", rf"\{{(?P<name>{_IDENTIFIER})\}}"), compared="none-lost"),
    "ruby": FormatGrammar(_ruby, compared="tuple"),
    "sh": FormatGrammar(_untyped("$", rf"\$(?P<brace>\{{)? (?P<name>{_IDENTIFIER}) (?(brace)\}})")),
    "awk": FormatGrammar(_printf(rf"{_NUMBER} [-+\ \#0]* {_STARS}", _USUAL | {"%": "nothing"})),
    "tcl": FormatGrammar(_printf(rf"{_NUMBER} [-+\ \#0]* {_STARS} (?:(?P<size>h)|l)?", _USUAL, _with_size)),
    "lua": FormatGrammar(_printf(_DIGITS, _types(integer="diouxX", real="aAeEfgG", char="c", string="s", quoted="q"))),
    "elisp": FormatGrammar(
        _printf(
            rf"{_NUMBER} [-+\ \#0]* {_STARS}",
            _types(integer="dixXo", real="eEfgG", char="c", string="s", printed="S", nothing="%"),
        ),
        unnumbered="following",
    ),
    "librep": FormatGrammar(
        _printf(
            rf"{_NUMBER} [-^+\ 0]* {_DIGITS}", _types(integer="dxXo", char="c", string="s", printed="S", nothing="%")
        ),
        unnumbered="following",
    ),
    "object-pascal": FormatGrammar(_pascal, unnumbered="counted"),
    "smalltalk": _PERCENT_AND_DIGIT,
    "ycp": _PERCENT_AND_DIGIT,
    "boost": FormatGrammar(_boost),
    "qt": FormatGrammar(_untyped("", r"%L?(?P<number>\d\d?)"), compared="always"),
    "qt-plural": FormatGrammar(_untyped("", "%L?(?P<name>n)")),
    "kde": FormatGrammar(_kde, most_skipped=1, compared="one-lost"),
    "kde-kuit": FormatGrammar(_kuit, most_skipped=1, compared="one-lost"),
    "gcc-internal": FormatGrammar(
        _printf(
            rf"{_NUMBER} q? (?P<size>ll|[lw])? [q+\#]* (?:\.(?:(?P<precision>\*)(?:(?P<precision_number>\d)\$)?|\d+))?",
            _GCC_TYPES | {"m": "nothing"},
            _with_size,
        )
    ),
    "gfc-internal": FormatGrammar(
        _printf(
            rf"{_NUMBER} (?P<size>l)?",
            _types(integer="di", unsigned="u", char="c", string="s", locus="L", nothing="C"),
            _with_size,
        ),
        unnumbered="following",
    ),
    "scheme": FormatGrammar(_lisp, compared="never-fewer"),
    "lisp": FormatGrammar(_lisp, compared="never-fewer"),
}
