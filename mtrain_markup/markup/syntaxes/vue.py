"""Vue I18n's literals, such as {'@'}, which spell the characters that its messages reserve."""

from mtrain_markup.markup.segment import LITERAL
from mtrain_markup.markup.syntaxes.base import Rule, table

_AT = r"\{[ ]?'@'[ ]?\}"

read = table(
    [
        # An address or a mention, as in help{'@'}example.org and {'@'}support.
        Rule(
            "'@'",
            rf"(?<![A-Za-z0-9_.+-]) [A-Za-z0-9_.+-]{{0,64}} {_AT} (?:[A-Za-z0-9_.-]{{0,200}}[A-Za-z0-9]|(?=\{{))",
            "copied",
            LITERAL,
        ),
        # A placeholder that is only talked about, as in {'{'}name{'}'}.
        Rule("{'{", r"\{'\{{1,2}'\} [\w. ]{1,64} \{'\}{1,2}'\}", "copied", LITERAL),
        Rule("'", r"(?<![{:]) \{ [ ]? ' (?:[^'\\]|\\.){1,100} ' [ ]? \}", "copied", LITERAL),
        Rule("@", r"@(?:\.\w{1,20})?: \{ [ ]? (?:'[^']{1,100}'|[\w.]{1,100}) [ ]? \}"),  # a link
    ]
)
