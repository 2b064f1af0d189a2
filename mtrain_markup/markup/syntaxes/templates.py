"""Pairs that are not spelled as XML."""

from mtrain_markup.markup.syntaxes import printf
from mtrain_markup.markup.syntaxes.base import Rule, pair, table

_ATTRIBUTES = r"""(?:[ ]+[\w-]+=(?:"[^"]{0,300}"|'[^']{0,300}'|[^\s\]"']{1,300})|[ ]+[\w-]{1,40}){0,20}"""
_NO_LINK = r"(?!\((?![^\[]{0,300}\[/))"  # [help](/help) is Markdown
_IN_TAG = r"(?:(?!%[}>]).){0,200}"
_WORDS = "link|url|href|anchor|bold|strong|italic|em|emphasis|code|span|tag|underline|b|i|a"
_OPENS, _CLOSES = "start|begin|open", "end|close"


def _named_half(edge: str) -> str:
    """A name such as link_start or closeBold. Other words would take in {start_date} and {end_date}."""
    word = rf"(?=(?:(?:{edge})[_-]?)?({_WORDS}))"
    name = rf"(?:(?:{edge})[_-]?(?:{_WORDS})[_-]?\d?|(?:[a-z]{{1,30}}_?)??(?:{_WORDS})[_-]?\d?[_-]?(?:{edge})\d?)"
    return rf"(?i: (?:{word})? {name} )"


def _named_pair(trigger: str, before: str, after: str) -> tuple[Rule, Rule]:
    opening, closing = (f"{before} {_named_half(edge)} {after}" for edge in (_OPENS, _CLOSES))
    return pair("named", (trigger, opening), (trigger, closing))


read = table(
    [
        # react-i18next and Lingui.
        *pair("numbered", ("<", r"<(\d{1,3})>"), ("</", r"</(\d{1,3})>")),
        Rule("/>", r"<\d{1,3}[ ]?/>", "marker", "numbered", "point"),
        # Phrase.
        *pair("phrase", ("{", r"\{(\d{1,4}|[biu^_]{1,4})>"), ("<", r"<(\d{1,4}|[biu^_]{1,4})\}")),
        *pair(
            "mustache",
            ("{{", r"\{\{~?[ ]?[\#^][ ]?([\w.-]{1,64}) [^{}]{0,200} \}\}"),
            ("{{", r"\{\{~?[ ]?/[ ]?([\w.-]{1,64})[ ]?~?\}\}"),
        ),
        Rule("{{/", r"\{\{([\w.-]{1,64})\}\}", "pair", "mustache", "open", "mustache"),  # interpolate-components
        *pair(
            "go",
            ("{{", r"\{\{-?[ ]?(?:if|range|with)[ ][^{}]{1,200}\}\}"),
            ("{{", r"\{\{-?[ ]?end[ ]?-?\}\}"),
        ),
        # Jinja, Django, Twig and Liquid.
        *pair(
            "jinja",
            ("{%", rf"\{{%[-+]?[ ]*(?!end|el(?:se|s?if)|plural|empty|when)(\w{{1,40}})\b {_IN_TAG} %\}}"),
            ("{%", r"\{%[-+]?[ ]*end_?(\w{1,40}) [\w ]{0,60} -?%\}"),
        ),
        *pair(
            "erb",
            (
                "<%",
                rf"<%-?[ ]*(?:if|unless|for|while)\b {_IN_TAG} %>"
                rf"| <%=? {_IN_TAG} [ ]do (?:[ ]\|[^|]{{1,40}}\|)? [ ]*-?%>",
            ),
            ("<%", r"<%-?[ ]*(?:end|\})[ ]*-?%>"),
        ),
        Rule(
            "{",
            rf"\{{%[-+]?[ ]*(?:el(?:se|s?if)|plural|empty|when)\b {_IN_TAG} %\}}"
            rf"| \{{\{{[-~]?[ ]?else\b[^{{}}]{{0,200}}\}}\}}"
            r"| \{else(?:if[ ][^{}]{1,200})?\}",
            "boundary",
            "branch",
        ),
        Rule("<%", rf"<%-?[ ]*\}}?[ ]*els(?:e|if)\b {_IN_TAG} %>", "boundary", "branch"),
        # Ren'Py, Smarty and MessageFormat 2.
        *pair(
            "braces",
            ("{/", r"\{\#?([a-z][\w-]{0,40}) (?:[ =][^{}]{1,200})? \}"),
            ("{/", r"\{/([a-z][\w-]{0,40})\}"),
        ),
        # Angular's JSON and ARB files.
        *pair(
            "angular",
            ("START_", r"\{\$?START_([A-Z_]{1,60}?\d?)(?:_\d{1,3})?\}"),
            ("CLOSE_", r"\{\$?CLOSE_([A-Z_]{1,60}?\d?)(?:_\d{1,3})?\}"),
        ),
        # Halves that are placeholders: %{link_start}, a browser extension's $LINK_START$, and Python's %(link_start)s.
        *_named_pair("{", r"[%$]?\{\{?[ ]?\$?", r"[ ]?\}\}?"),
        *_named_pair("$", r"\$", r"\$"),
        *_named_pair("%", r"%", r"%"),
        *_named_pair("%(", r"%\(", r"\)s"),
        # Subtitles in SubStation Alpha.
        *pair("override", ("{\\", r"\{\\([bius])1\}"), ("{\\", r"\{\\([bius])0\}")),
        Rule("{\\", r"\{\\ [^{}]{1,300} \}", "marker", "override", "point"),
        # BBCode and WordPress's shortcodes. Alone, [Enter] and [see below] are prose.
        Rule("[", r"\[(?:\*|br[ ]?/?|hr)\]", "boundary", "line-break"),
        *pair(
            "shortcode",
            (
                "[",
                rf"\[ (?=[^\]=]{{1,100}}=|[\w-]*_|[a-z\d-]+\]|[A-Z\d]{{2,}}\])"
                rf"([A-Za-z][\w-]{{0,63}}) (?:=[^\[\]]{{1,300}}|{_ATTRIBUTES}) [ ]?/?\] {_NO_LINK}",
            ),
            ("[/", r"\[/([A-Za-z][\w-]{0,63})\]"),
        ),
        Rule(
            "[/",
            rf"\[([A-Za-z][\w-]{{0,63}})\] {_NO_LINK}",
            "pair",
            "shortcode",
            "open",
            "shortcode",
            stands_alone=False,
        ),
    ],
    printf.argument,
)
