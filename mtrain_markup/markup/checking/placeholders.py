"""Which placeholders are the same, and how sure it is that one is no prose."""

import re
from collections.abc import Hashable

from mtrain_markup.markup.segment import Argument
from mtrain_markup.markup.syntaxes import argument_of, dates, placeholders, printf
from mtrain_markup.markup.syntaxes.variants import MAGIC_WORD

# Placeholders in an address, an attribute or quoted code.
EMBEDDED = re.compile(f"{printf.EMBEDDED}|{placeholders.EMBEDDED}")
_CERTAIN = re.compile(
    r"""\{\{.*\} | [$%\#]\{.*\} | \{[%\#/\\].* | \{[ ]?[$-]?\w[\w.-]*(?:\(.*\))?[ ]?\} | \{\w+> | <\w+\}
      | \[%.* | \[_\d+\] | \[\[\w+\]\] | \[[\w-]+(?::[\w?.-]+){2,}\] | \[/[\w-]+\] | \[[a-z][\w-]*[ ][\w-]+=["'].*
      | %%\w+%% | %[\w.-]+% | %[A-Z_]{3,} | %[a-z_]{4,} | %L?\d{1,2}(?:!.*!)? | %(?:\d+\$)?\#@.*
      | \$t?[(\[].* | \$[A-Za-z_]\w*\$? | \$[\w@]+\$
      | @(?:\.\w+)?:.* | <%.* | </?\d+[ ]?/?> | \*\|.* | \\\(.* | &.*;""",
    re.VERBOSE | re.DOTALL,
)
# Placeholders that hold words for the reader.
_TERM = re.compile(r"\{\s*(-[\w-]+)\s*\(.*\)\s*\}")  # Fluent, where each language passes its own grammar
_LITERAL = r"""(?:"[^"]*"|'[^']*'|`[^`]*`)"""
_FALLBACK = re.compile(rf"((?:\b(?:default\w*|pluralize|yesno)\s*[:(]|\|\||\?\?|\belse|\bor)\s*){_LITERAL}")
_ALTERNATIVE = re.compile(rf"([?:]\s*){_LITERAL}|{_LITERAL}(?=\s+if\b)")
# In i18next, each language passes its own words to a nesting, and has its own formats.
_OPTION = re.compile(r"""(:\s*)(?:"[^"{]*"|'[^'{]*')""")
_FORMATTED = re.compile(r"\{\{(-?\s*[\w.]+)\s*,[^{}|]*\}\}")
_STYLE = re.compile(r"\{(?:\{[^,{}]+|[^,{}]+,\s*\w+\s*),\s*([^\W\d]+)\s*(?:\(.*\)\s*)?\}\}?")
_STYLES = ("short", "medium", "long", "full", "integer", "percent", "currency", "number", "datetime", "relativetime")
_WORD_IN_BRACKETS = re.compile(r"\[[a-z]{3,}\]")
_CONDITION = re.compile(r"\?[^.?]|\sif\s.*\selse\s")


def key_of(text: str, argument: Argument | None) -> Hashable:
    """Placeholders with equal keys can stand for each other."""
    return argument if argument and argument.is_certain else "".join(_without_words(text).split())


def _without_words(text: str) -> str:
    """The placeholder without its prose, as in {{name|default:"friend"}} and ${n > 1 ? 'files' : 'file'}."""
    if text.startswith("$t("):
        return _OPTION.sub(r"\1''", text)
    if not text.endswith("}"):
        return text
    if match := _FORMATTED.fullmatch(text):
        return f"{{{{{match[1]}}}}}"
    if match := MAGIC_WORD.fullmatch(text):
        return f"{{{{{match[1].upper()}:{match[2]}}}}}"
    if match := _TERM.fullmatch(text):
        return f"{{{match[1]}}}"
    if _CONDITION.search(text):
        text = _ALTERNATIVE.sub(r"\1''", text)
    return _FALLBACK.sub(r"\1''", text)


def change_of_style(ours: str, theirs: str) -> str | None:
    """The kind of problem, if a library's own name for a format has become another word, as in {n, number, Prozent}."""
    old, new = _STYLE.fullmatch(ours), _STYLE.fullmatch(theirs)
    if not (old and new) or old[1] not in _STYLES or new[1] in _STYLES or dates.is_made_of_fields(new[1]):
        return None
    return "changed-code" if ours.startswith("{{") else "changed-placeholder"  # i18next lets a program add formats


def holds_prose(text: str) -> bool:
    """Whether a placeholder has words for the reader in it, as {{PLURAL:$1|file|files}} has."""
    if _WORD_IN_BRACKETS.fullmatch(text):  # It may be a shortcode, or just a word.
        return True
    if not text.endswith("}") or _TERM.fullmatch(text) or _FORMATTED.fullmatch(text):
        return False
    if match := MAGIC_WORD.fullmatch(text):
        return match[1].upper() != "GRAMMAR" and any(map(str.isalpha, match[3]))
    if placeholders.CHOICE_FORMAT.fullmatch(text):
        return True
    return sum(map(str.isalpha, _without_words(text))) < sum(map(str.isalpha, text))


def is_certain(text: str) -> bool:
    """Whether it is surely markup. The readers also take #hashtags, :words and [options], which prose has too."""
    argument = argument_of(text)
    return bool((argument and argument.is_certain) or _CERTAIN.fullmatch(text))
