"""Spelling a text as a YAML scalar, in its original's style if that can hold it."""

import re
import textwrap
from dataclasses import dataclass

import yaml

from mtrain_markup.formats.text_file import LINE_END

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

# What is no string without quotation marks: in YAML 1.1, in YAML 1.2, or to Ruby, which has :symbols and 1,000.
_NO_STRING = re.compile(
    r"y|n|yes|no|on|off|true|false|null|~|=|<<|:.+"
    r"|[-+]?\.(?:inf|nan)|[-+]?0[xob][\da-f_,]+|[-+]?\.?\d[\d_,.:]*(?:e[-+]?\d+)?"
    r"|-?\d{4}-\d\d?-\d\d?(?:[t\s]+\d\d?:\d\d:.*)?|",
    re.IGNORECASE,
)

_FLOW_INDICATOR = re.compile(r"[,\[\]{}?:]")
_UNPRINTABLE = "\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(f'[{_UNPRINTABLE}\t\n"\\\\]')
_NEEDS_DOUBLE_QUOTES = re.compile(f"[{_UNPRINTABLE}]")
_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", '"': '\\"', "\\": "\\\\"}
_NARROWEST = 60  # characters, to which a folded text is wrapped


def needs_quotes(text: str) -> bool:
    """Whether some reader of YAML takes this text, written plainly, for a truth value, a number or the like."""
    return bool(_NO_STRING.fullmatch(text))


@dataclass(frozen=True)
class ScalarStyle:
    """How a scalar is `written`. `ending` is the line breaks that a block gives its text, by its header."""

    written: str
    is_in_flow: bool = False
    ending: str = ""
    newline: str = "\n"

    def spelled(self, text: str) -> str:
        if not _NEEDS_DOUBLE_QUOTES.search(text):
            if self.written.startswith(("|", ">")):
                if block := self._block(text):
                    return block
            elif not self.written.startswith('"') and "\n" not in text:
                if not self.written.startswith("'") and self._may_be_plain(text):
                    return text
                if self.written.startswith("'"):
                    return "'" + text.replace("'", "''") + "'"
        return '"' + _NEEDS_ESCAPE.sub(_escape, text + self.ending) + '"'

    def _may_be_plain(self, text: str) -> bool:
        if needs_quotes(text) or text.startswith(("---", "...")):
            return False
        return not (self.is_in_flow and _FLOW_INDICATOR.search(text)) and _means(text, text)

    def _block(self, text: str) -> str | None:
        header, *old = LINE_END.split(self.written)
        first = next((line for line in old if line.strip()), "")
        indentation = first[: len(first) - len(first.lstrip(" "))]
        if not indentation or re.match(r"\S*\d", header):  # A stated indentation is not the first line's.
            return None
        lines = text.split("\n")
        if header.startswith(">"):
            lines = _folded(lines, max(_NARROWEST, *map(len, old)) - len(indentation) if len(old) > 1 else None)
        body = "".join(f"\n{indentation}{line}" if line else "\n" for line in lines)
        return (header + body).replace("\n", self.newline) if _means(f"{header[0]}-{body}", text) else None


def _folded(lines: list[str], width: int | None) -> list[str]:
    """In a folded block, a line break between two lines of prose is written as an empty line."""
    folded: list[str] = []
    follows_prose = False
    for line in lines:
        is_prose = bool(line) and line[0] not in " \t"
        folded += [""] * (is_prose and follows_prose)
        if is_prose and width and width > 0 and "  " not in line:
            options = {"break_long_words": False, "break_on_hyphens": False, "expand_tabs": False}
            folded += textwrap.wrap(line, width, replace_whitespace=False, **options)  # type: ignore[arg-type]
        else:
            folded.append(line)
        follows_prose = is_prose if line else follows_prose
    return folded


def _means(written: str, text: str) -> bool:
    try:
        events = list(yaml.parse(f"key: {written}\n", LOADER))
    except yaml.YAMLError:
        return False
    return [each.value for each in events if isinstance(each, yaml.ScalarEvent)] == ["key", text]


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match.group()) or f"\\u{ord(match.group()):04X}"
