"""Placeholders that start with a percent sign."""

import re

from mtrain_markup.markup.syntaxes.base import Rule, table

_INDEX = r"\[\d{1,3}\]"  # Go
_NAMED = r"<[\w.]{1,64}>"  # Ruby
_ARGUMENT = rf"(?:\d{{1,3}}\$ | \([^()\s]{{1,64}}\) | {_NAMED} | <)?"  # the last is Java's "the same again"
_NUMBER = rf"(?:\d{{1,4}} | (?:{_INDEX})?\*(?:\d{{1,3}}\$)?)"
_SIZE = rf"{_NUMBER}? (?:\.{_NUMBER})? (?:{_INDEX}|{_NAMED})? (?:hh|ll|I32|I64|[hlLqjzt](?=[a-zA-Z]))?"
_NOT_A_WORD = r"(?!(?<=\d)%(?:[a-z]{2}|[-,']))"  # 100%ig and 5%-Klausel

# An argument that is filled in by its turn.
UNNUMBERED = re.compile(
    r"%[-+#0', ]*(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh|ll|I32|I64|[hlLqjzt])?[A-Za-z@]|\{(?:[!:][^{}]*)?\}"
)

read = table(
    [
        Rule("%%", r"%% [A-Za-z_]\w{1,63} %% | %%"),
        # Environment variables, Symfony and Boost.
        Rule("%", r"% (?:[A-Za-z_][A-Za-z0-9_.-]{0,62}[A-Za-z0-9_]|\d{1,2}) % (?![A-Za-z(\d])"),
        Rule("%", r"%[A-Z][A-Z_]{2,63}\b"),
        # Drupal. In %shelp page%s, the word is not part of it.
        Rule("%", r"(?<![\d%]) % (?!s[^%]{1,300}[^\s%]%(?:\d\$)?s) [a-z][a-z_]{3,63} \b"),
        Rule("#@", r"% (?:\d{1,3}\$)? \#@ \w{1,64} @"),  # Apple's plural variables
        Rule("%<PRI", r"% (?:\d{1,3}\$)? [-+\#0']{0,5} \d{0,4} <PRI\w{2,12}>"),  # gettext
        Rule("%", rf"{_NOT_A_WORD} % {_ARGUMENT} [-+\#0',]{{0,6}} {_SIZE} (?:[tT][A-Za-z]\b|[A-Za-z@])"),
        Rule("% ", rf"(?<!\d)(?<!\d\s) % [ ] [-+\#0']{{0,5}} {_SIZE} [diouxXeEfFgG] \b"),
        Rule("%", rf"(?<!\d) % (?:\d{{1,3}}\$|\(\w{{1,64}}\)|[-+\#0']{{1,5}}) [ ] {_SIZE} [diouxXeEfFgG] \b"),
        Rule("%", r"(?<!\d) % L? \d{1,3} (?:![-+\#.*\w]{1,8}!|\b)"),  # Qt, and Windows's FormatMessage
    ]
)
