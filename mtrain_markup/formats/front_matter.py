"""The YAML or TOML at the top of a site generator's page. Only the values that a reader sees are translated."""

import json
import re
from collections.abc import Collection, Iterator
from functools import partial

from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.formats.notation import Notation, with_harmless_braces
from mtrain_markup.markup.segment import Segment

_BLOCK = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?=(?:\s*#.*\n)*\s*(?:[\w\"'$][\w\"'. -]*[:=]|\[\w|\1))"
    r"(?s:.*?)^(?:\1|\.\.\.)[ \t]*(?=\r?$)",
    re.MULTILINE,
)
_KEYS = "title|subtitle|description|summary|excerpt|abstract|lead|tagline|(?:link|short)_?title|sidebar_label"
_LINE = r"[^\r\n]*"
_FIELD = re.compile(
    rf"""^(?P<key>{_KEYS}) [ \t]* [:=] (?P<block>[ \t]+[>|][-+]?)? (?:[ \t]*\r?\n(?=[ \t]))? [ \t]*
        (?P<value>\S{_LINE} (?:\r?\n[ \t]+\S{_LINE})*) (?P<more>\s*\n[ \t]+\S)?""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')[ \t]*(?:#.*)?""", re.DOTALL)
_COMMENT = re.compile(r"[ \t]+#.*", re.DOTALL)
_LONE_CR = re.compile(r"\r(?!\n)")
_WRAP = re.compile(r"[ \t]*\r?\n[ \t]*")
# Without quotation marks, YAML would read these as something other than text.
_NO_PLAIN_TEXT = re.compile(r"\A[^\w(¿¡„“«]|:\s|:\Z|\s#|\s\Z|\A(?:true|false|yes|no|on|off|null|\d[\d\W]*)\Z", re.I)


class _ValueNotation(Notation):
    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        return with_harmless_braces(super().read(content, syntaxes))


_NOTATION = _ValueNotation()


def end_of_front_matter(text: str) -> int:
    match = _BLOCK.match(_LONE_CR.sub("\n", text))
    return match.end() if match else 0


def front_matter_slots(text: str, end: int) -> Iterator[Slot]:
    for field in _FIELD.finditer(_LONE_CR.sub("\n", text[:end])):
        start, written, style = field.start("value"), field["value"].rstrip(), ""
        if field["block"]:
            content, style = _WRAP.sub(" ", written), ">"
            if "|" in field["block"] and "\n" in written:  # its lines are meant
                continue
        elif quoted := _QUOTED.fullmatch(written):
            written, style = quoted[1], quoted[1][0]
            content = _unquoted(_WRAP.sub(" ", written))
        else:
            written = _COMMENT.sub("", written)
            content = _WRAP.sub(" ", written)
            content = "" if field["more"] or text.startswith("+") or _NO_PLAIN_TEXT.search(content) else content
        if content.strip():
            spell = partial(_spelled, style)
            yield Slot(start, start + len(written), content, _NOTATION, spell, field["key"].lower())


def _unquoted(written: str) -> str:
    """Nothing if it has an escape that JSON lacks."""
    if written[0] == "'":
        return written[1:-1].replace("''", "'")
    try:
        return str(json.loads(written))
    except json.JSONDecodeError:
        return ""


def _spelled(style: str, text: str) -> str:
    """In the original's style, if that can hold the text."""
    if style == ">":
        return " ".join(text.split())
    if text.isprintable() and ((style == "'" and "'" not in text) or not (style or _NO_PLAIN_TEXT.search(text))):
        return style + text + style
    return json.dumps(text, ensure_ascii=False)
