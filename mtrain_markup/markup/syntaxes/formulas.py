r"""TeX's formulas in a page, between $…$, $$…$$, \(…\), \[…\] or \begin{…} and \end{…}."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.syntaxes.base import GAP, Found

SWITCH = "formulas"
ENVIRONMENTS = (
    r"(?:equation|align(?:at|ed)?|flalign|gather(?:ed)?|multline|eqnarray|displaymath|math|split|cases|array|CD"
    r"|[pbBvV]?matrix)\*?"
)

# No formula holds its own opening, so a search for the end of one stops at the start of the next.
FORMULA = re.compile(
    rf"""\$\$ (?:[^$\\]|\\.)+ \$\$
       | \$` [^`]+ `\$
       | (?<![A-Za-z0-9$\\]) \$ (?P<dollars>(?:[^$`\\]|\\.){{1,1000}}) \$ (?!(?!th\b|s\b)[A-Za-z0-9_{{(])
       | (?P<slash>\\\\?) \( (?P<round>(?:(?!\\[()]).)+?) (?P=slash) \)
       | (?P<slashes>\\\\?) \[ (?P<square>(?:(?!(?<!\\)\\[\[\]]|\\\\\[(?!\d)).)+?) (?P=slashes) \]
       | \\begin\{{(?P<name>{ENVIRONMENTS})\}} (?:(?!\\begin\{{(?P=name)\}}).){{1,4000}}? \\end\{{(?P=name)\}}""",
    re.VERBOSE | re.DOTALL,
)
_OPENING = re.compile(r"\$|\\(?:[\\(\[]|begin)")
_TEX = re.compile(r"\\[A-Za-z%,;]|[=^]|(?<!\\)_[{\w]|[\w)] ?[+*] ?[\w(]|[\w)] [-<>/] [\w(]")
_SURELY_TEX = re.compile(r"\\[A-Za-z]{2}|\^| = [^=]{1,80} [-+*/] ")
# To CommonMark, these are words in escaped brackets.
OF_WORDS = re.compile(r"\\\([^\\\n]{1,80}\\\)|\\\[[^\\\n]{1,80}\\\]")
ONE_WORD = re.compile(r"(?<![\w\\])\\\([A-Za-z]{3,40}\\\)")
_PHRASE = re.compile(r"\\\([^\\\n]{0,200}[A-Za-z]{2} [A-Za-z]{2}")
_TEXT_COMMAND = re.compile(r"\\(?:text|mathrm|mbox)")
_WORD = re.compile(r"[^\W\d_]{3}|[^\x00-\u2fff]")
_OUTER_PUNCTUATION = "/:,;-(["


def is_formula(match: re.Match[str]) -> bool:
    """Prices have dollar signs too, and Markdown escapes a bracket with a backslash."""
    if inner := match["dollars"]:
        if inner[0].isspace() != inner[-1].isspace():
            return False
        if inner[-1] in _OUTER_PUNCTUATION:  # Some writers put a sentence's comma inside.
            return inner[-1] in ",;:" and not inner[0].isdigit() and _is_tex(inner)
        if inner[0].isspace():
            return bool(_TEX.search(inner))
        return not (inner[0].isdigit() or inner[0] == "{") or _is_tex(inner)
    if inner := match["round"]:
        return _is_tex(inner) or inner[0].isspace() or len(match["slash"]) > 1
    if inner := match["square"]:
        return bool(_TEX.search(inner)) or (inner[0].isspace() and bool(inner.strip())) or len(match["slashes"]) > 1
    return True


def has_bracketed_formula(text: str) -> bool:
    r"""Whether the text surely uses \(…\) or \[…\] for TeX."""
    matches = FORMULA.finditer(text) if "\\(" in text or "\\[" in text else ()
    return any(_SURELY_TEX.search(match["round"] or match["square"] or "") for match in matches)


def may_have_word_as_formula(text: str) -> bool:
    r"""Whether \(rate\) may be one. A page with a phrase in such brackets is by a program that escapes them all."""
    return "\\(" in text and bool(ONE_WORD.search(text)) and not _PHRASE.search(text)


def has_words(written: str) -> bool:
    r"""Whether this is a formula with words that a person may translate, as in \text{size}."""
    return bool(_TEXT_COMMAND.search(written) and FORMULA.fullmatch(written))


def _is_tex(text: str) -> bool:
    return bool(_TEX.search(text)) or not _WORD.search(text)


def read(text: str) -> Iterator[Found]:
    """The formulas of a text in which no backslash escapes a bracket."""
    position = 0
    while opening := _OPENING.search(text, position):
        position = opening.start() + 1
        match = FORMULA.match(text, opening.start())
        if match and GAP not in match[0] and (is_formula(match) or OF_WORDS.fullmatch(match[0])):
            yield Found(*match.span(), "copied", "code")
            position = match.end()
