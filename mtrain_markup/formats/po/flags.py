"""What each of gettext's format flags makes of a message: its directives, and the characters that need escaping."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Escape(NamedTuple):
    """How prose spells what `pattern` matches. `spelling` is a template for `re.Match.expand`."""

    pattern: re.Pattern[str]
    spelling: str


class FormatFlag(NamedTuple):
    """One kind of format string. In `literals`, the first group is a character that is escaped already."""

    escapes: tuple[Escape, ...] = ()
    is_printf: bool = False
    own_directives: re.Pattern[str] | None = None  # those that no other file has
    arguments: re.Pattern[str] | None = None  # those that the readers could mistake, as they would %1ms for %1m
    literals: re.Pattern[str] | None = None
    has_braces: bool = False  # a brace that is never closed is a fault


def _doubled(characters: str) -> Escape:
    return Escape(re.compile(rf"([{characters}])\1?"), r"\1\1")


def _full_width(pattern: str, character: str) -> Escape:
    """For a format that has no escape. Its reader takes the full-width form of a character for text."""
    return Escape(re.compile(pattern), character)


APOSTROPHE = _doubled("'")

_PERCENT = (_doubled("%"),)
_PRINTF = FormatFlag(_PERCENT, is_printf=True)
_BRACES = FormatFlag(
    (_doubled("{}"),),
    literals=re.compile(r"\{\{[^{}]{1,200}\}\}(?!\})|(\{\{|\}\})|\{(?:[^{}]|\{[^{}]{0,100}\}){0,200}\}"),
    has_braces=True,
)
# GCC's %<quotation%> is code, and no tag.
_GCC = FormatFlag(_PERCENT, own_directives=re.compile(r"%<.{0,200}?%>|%(?:\d+\$)?[-+#qlw.*\d]*[A-Za-z%'<>{}]"))
_LISP = FormatFlag((_doubled("~"),), own_directives=re.compile(r"~[\d,#v:@]*\S"))
_NUMBERED = FormatFlag((_full_width(r"%(?=L?\d)", "％"),), arguments=re.compile(r"%L?\d\d?|%L?n"))

_PRINTF_LANGUAGES = "awk c d elisp go java-printf javascript librep lua modula2 objc ocaml perl php python ruby tcl"
_FLAGS = {
    **dict.fromkeys(_PRINTF_LANGUAGES.split(), _PRINTF),
    **dict.fromkeys(("python-brace", "csharp", "c++", "rust"), _BRACES),
    **dict.fromkeys(("gcc-internal", "gfc-internal"), _GCC),
    **dict.fromkeys(("scheme", "lisp"), _LISP),
    **dict.fromkeys(("qt", "kde", "kde-kuit"), _NUMBERED),
    **dict.fromkeys(("smalltalk", "ycp"), FormatFlag(_PERCENT, arguments=re.compile(r"%[%1-9]"))),
    "boost": FormatFlag(_PERCENT, own_directives=re.compile(r"%%|%\d+%|%\|[^|]{0,20}\|")),
    "object-pascal": FormatFlag(_PERCENT, own_directives=re.compile(r"%%|%(?:[\d*]+:)?-?[\d*.]*[A-Za-z]")),
    "qt-plural": FormatFlag((_full_width(r"%(?=L?n)", "％"),), arguments=_NUMBERED.arguments),
    "sh": FormatFlag((_full_width(r"\$", "＄"),), arguments=re.compile(r"\$\{[A-Za-z_]\w*\}|\$[A-Za-z_]\w*", re.ASCII)),
    "perl-brace": FormatFlag(arguments=re.compile(r"\{[A-Za-z_]\w*\}", re.ASCII)),
    "java": FormatFlag((APOSTROPHE, Escape(re.compile("[{}]+"), r"'\g<0>'")), literals=re.compile("''|('[{}]+')")),
}


def format_names(flags: Iterable[str]) -> list[str]:
    """The kinds of format string that a message's flags name. Like gettext, this trusts a `possible-c-format`."""
    stated = (flag for flag in flags if flag.endswith("-format") and not flag.startswith(("no-", "impossible-")))
    return sorted(flag.removeprefix("possible-").removesuffix("-format") for flag in stated)


def format_flags(flags: Iterable[str]) -> list[FormatFlag]:
    return [_FLAGS[name] for name in format_names(flags) if name in _FLAGS]
