"""Placeholders in braces or brackets, and names after a symbol."""

import re
from functools import lru_cache

from mtrain_markup.markup.segment import Argument
from mtrain_markup.markup.syntaxes.base import Rule, table

FAMILY = "{"

_IN_BRACES = r"(?:[^{}]|\{[^{}]{0,100}\})"
_NAME = r"[^\W\d]\w{0,63}"
# Not glued to a word, whether or not a tag stands between.
_FREE = r"(?<![\w&/:.;@#!?%)\]}>-]) (?<!\w\x1f)"
_LARAVEL = r"[a-z][A-Za-z_]{1,63}"
_ARGUMENT = re.compile(
    r"\{(?P<name>(?:\w[\w.\[\]-]*)?)(?:,\s*-?\d+)?"
    r"(?:[!:][^{}]*|\s*,\s*(?P<type>number|date|time|spellout|ordinal|duration)\s*(?:,[^{}]*)?)?\}"
)

# Java's {0,choice,0#no files|1#one file} holds words for the reader.
CHOICE_FORMAT = re.compile(r"\{(\w+)\s*,\s*choice\s*,\s*-?[\d.∞]+\s*[#<≤].*\}", re.DOTALL)
# In an attribute or quoted code, {a: 1} is code.
EMBEDDED = r"[$%]?\{\{[^{}]{1,100}\}\}|[$%]?\{[\w.]{0,64}\}"


@lru_cache(maxsize=4096)
def argument(text: str) -> Argument | None:
    """What a placeholder such as `{0:N2}` asks for, if the text is one. The format is the translator's to change."""
    if match := _ARGUMENT.fullmatch(text):
        return Argument(FAMILY, match["name"] or None, match["type"] or "")
    if match := CHOICE_FORMAT.fullmatch(text):
        return Argument(FAMILY, match[1], "")
    return None


# i18next's $t(key, {"name": "Kim (guest)"}) holds quotations, braces and other nestings.
read_nesting = table([Rule("$t(", r"""\$t\( (?: "[^"]{0,200}" | \([^()]{0,200}\) | [^()"] ){1,300} \)""")])
read = table(
    [
        # Mustache, Jinja, i18next, Angular, Go and MediaWiki.
        Rule("{{", rf"\{{\{{\{{ [^{{}}]{{1,200}} \}}\}}\}} | \{{\{{ {_IN_BRACES}{{1,200}} \}}\}}"),
        # MediaWiki's magic words nest, as in {{GRAMMAR:genitive|{{SITENAME}}}}.
        Rule("{{", r"\{\{ [A-Za-z]{1,20} : (?: [^{}] | \{\{ [^{}]{1,200} \}\} ){1,200} \}\}"),
        Rule("{", r"\{% (?:(?!%\}).){1,200} %\} | \{\# [^{}]{1,200} \#\}"),
        # An expression in JavaScript, a shell, Ruby, Rails or Kotlin.
        Rule("{", rf"[$%\#@] \{{ {_IN_BRACES}{{0,200}} \}}"),
        # Python, .NET, Java, Rust, ICU's simple arguments and Fluent.
        Rule(
            "{",
            rf"""\{{ [ ]? (?:[$\#@%*]? (?:[\w.\[\]$'"-]|->){{1,80}})? (?:\([^(){{}}]{{0,100}}\))? =? (?:![rsa])?
                (?:[ ]?[:,|] {_IN_BRACES}{{0,200}})? [ ]? \}}""",
        ),
        Rule("{", r"\{ [^{}<>\\]{1,80} \}"),  # prose has no braces, so whatever else stands in them is code
        Rule("((", r"\(\( [^\W\d][\w .?-]{0,63} \)\)"),  # GOV.UK Notify
        Rule("[", r"\[ [\#$@] [\w.-]{1,64} \]"),
        Rule("<%", r"<% (?:(?!%>).){1,300} %>"),  # ERB, JSP, ASP and EJS
        Rule("<<", r"<< [^\W\d][\w. -]{0,62}\w >> | <<\d{1,3}>>"),
        Rule(
            "[", r"\[\[ [^\[\]]{1,200} \]\] | \[% [^\[\]]{1,200} %\] | \[_\d{1,2}\] | \[(?:quant|\*),_\d[^\[\]]{0,80}\]"
        ),
        Rule("[", r"\[ [a-z][\w-]{0,63} (?::[\w?.-]{1,64}){1,8} \]"),  # Drupal's tokens
        Rule("*|", r"\*\| [\w:]{1,64} \|\*"),  # Mailchimp
        Rule("|", r"(?<![\w|]) \| [^\W\d][\w-]{0,40} \| (?![\w|])"),  # reStructuredText's substitutions
        Rule("\\(", rf"\\\( {_NAME} (?:[\w.]|\([^()]{{0,60}}\)){{0,80}} \)"),  # Swift
        Rule("$", r"\$\( [A-Za-z_][\w. -]{0,63} \) | \$\[ \w{1,64} \]"),
        Rule("$", r"\$[A-Za-z_][A-Za-z0-9_]* (?:\$ | (?:->\w+|\.[a-z]\w+)*)"),
        Rule("@", r"@(?:\.\w{1,20})?: (?:\w[\w.-]{0,100}\w|\([\w.-]{1,100}\))"),  # Vue I18n's links
        # Razor's expressions and calls, such as @(count + 1) and @Html.Raw(body).
        Rule("@", rf"{_FREE} @ (?:[A-Z]\w{{0,63}}(?:\.\w{{1,63}}){{1,6}})? \( (?:[^()]|\([^()]{{0,80}}\)){{0,200}} \)"),
        Rule("#", rf"{_FREE} [A-Za-z0-9][A-Za-z0-9-]{{0,38}} / [\w.-]{{1,100}} \# \d{{1,9}} (?!\d)"),  # owner/repo#12
        # Laravel and Drupal, mentions and hashtags, emoji codes, and CMake's and RPM's macros.
        Rule(":", rf"{_FREE} : (?:[\w+-]{{2,40}}:(?!\w) | [A-Za-z_][A-Za-z0-9_]{{1,63}})"),
        Rule(":", rf"{_FREE} (?: :{_LARAVEL} [-/x]? ){{1,4}} :{_LARAVEL} (?![\w:])"),  # as in :min-:max
        Rule("@", rf"{_FREE} @ {_NAME} (?:[./-]\w{{1,63}}){{0,6}} (?:@(?:\w[\w.-]{{0,80}}\w)?)?"),
        Rule("#", rf"{_FREE} \# (?: [0-9a-fA-F]{{6}}\b | (?![A-Z/]{{2,}}[!?]) {_NAME} (?:-\w{{1,63}}){{0,6}} \#? )"),
        Rule("!", rf"{_FREE} ! [a-z][a-z_]{{2,63}} \b"),
        Rule("^", r"(?<![\w)\x1f]) \^[1-9] \b"),  # Android's expandTemplate
        Rule("&", r"& [^\W\d][\w.:-]{0,63} ;"),  # an entity that only some DTD could resolve
    ],
    argument,
)
