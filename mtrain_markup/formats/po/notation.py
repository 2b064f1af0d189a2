"""A message's text, read by its format flags and by the file's way of marking access keys."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.notation import Notation, with_harmless_braces
from mtrain_markup.markup.editing import as_text, is_covered, merged
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.segment import Segment, Span
from mtrain_markup.markup.syntaxes import accelerators, printf
from mtrain_markup.markup.syntaxes.base import Found
from mtrain_markup.markup.target import Target

_PRINTF_LANGUAGES: tuple[str, ...] = (
    "c",
    "objc",
    "python",
    "php",
    "perl",
    "javascript",
    "java-printf",
    "awk",
    "lua",
    "ruby",
    "go",
)
_PRINTF_LANGUAGES += ("tcl", "elisp", "librep", "d")
# Directives that no other file has. GCC's %<quotation%> is code, and no tag.
_GCC, _LISP = re.compile(r"%<.{0,200}?%>|%(?:\d+\$)?[-+#qlw.*\d]*[A-Za-z%'<>{}]"), re.compile(r"~[\d,#v:@]*\S")
_OWN_DIRECTIVES = {
    "gcc-internal-format": _GCC,
    "gfc-internal-format": _GCC,
    "scheme-format": _LISP,
    "lisp-format": _LISP,
}
_OWN_DIRECTIVES["boost-format"] = re.compile(r"%\|[^|]{0,20}\|")
_PRINTF_FLAGS = frozenset(f"{language}-format" for language in _PRINTF_LANGUAGES)
_BRACE_FLAGS = frozenset(f"{language}-format" for language in ("python-brace", "csharp", "c++", "rust"))
_PERCENT, _BRACE, _APOSTROPHE = re.compile("%%?"), re.compile(r"\{\{?|\}\}?"), re.compile("''?")

_LABEL = re.compile(r"(?:\w+ ){0,3}([_&~])[A-Z][a-z]+(?: \w+){0,3}(?:\.\.\.|…|:)?")
_WORD = re.compile(r"\w+")
_LONGEST_LABEL = 15  # words


@dataclass(frozen=True)
class MessageNotation(Notation):
    flags: frozenset[str]
    has_access_key: bool

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        if flag := min(self.flags & _OWN_DIRECTIVES.keys(), default=None):
            found = [Found(*match.span(), "value", "placeholder") for match in _OWN_DIRECTIVES[flag].finditer(content)]
            return with_harmless_braces(read_text(Segment(content), syntaxes, certain=found))
        own = ["accelerators"] * self.has_access_key + ["markdown"] * ("markdown-text" in self.flags)
        segment = super().read(content, [*syntaxes, *own])
        if self.flags & _PRINTF_FLAGS:
            segment = self._with_directives(segment)
        return segment if self.flags & _BRACE_FLAGS or segment.choices else with_harmless_braces(segment)

    def escaped(self, result: Target, source: Segment) -> Target:
        result = super().escaped(result, source)
        for flags, sign in ((_PRINTF_FLAGS, _PERCENT), (_BRACE_FLAGS, _BRACE)):
            if self.flags & flags:
                result = with_prose_replaced(result, source, sign, lambda match: 2 * match.group()[0])
        if "java-format" in self.flags and "'" not in source.text.replace("''", ""):  # a single one starts a quotation
            result = with_prose_replaced(result, source, _APOSTROPHE, lambda match: "''")
        original = source.render()
        if self.flags & _PRINTF_FLAGS and self._arguments(result.render()) != self._arguments(original):
            raise InputError("the translation has other format directives than the source")
        return result

    def finished(self, result: Target, source: Segment) -> Target:
        original = source.render()
        if any(has(original, "\n") != has(result.render(), "\n") for has in (str.startswith, str.endswith)):
            raise InputError("gettext wants a line break at the start or the end just where the source has one")
        return result

    def _directives(self, text: str) -> list[Span]:
        found = printf.directives(text, is_java="java-printf-format" in self.flags)
        return [Span(each.start, each.end, each.role, each.name, each.argument) for each in found]

    def _with_directives(self, segment: Segment) -> Segment:
        """The flag says for certain what the readers can only guess: that % d and the %s of %sfile are arguments."""
        known = {(span.start, span.end, span.argument) for span in segment.spans}
        if all((each.start, each.end, each.argument) in known for each in self._directives(segment.text)):
            return segment
        halves = (index for index, tag in enumerate(segment.tags) if tag.argument)
        segment = as_text(segment, halves).segment
        directives = self._directives(segment.text)
        starts = {span.start for span in directives}
        others = [span for span in segment.spans if span.start not in starts]
        whole = [span for span in others if span.name != "amount"]  # such as an address, with its directives in it
        free = [each for each in directives if not is_covered(whole, each.start, each.end)]
        return replace(segment, spans=tuple(merged(free, others)))

    def _arguments(self, text: str) -> tuple[list[str], Counter[str], bool]:
        """The positional arguments in their order, the others in any order, and whether a % stands alone."""
        directives = self._directives(text)
        found = [(text[each.start : each.end], each.argument) for each in directives if each.argument]
        positional = [written for written, argument in found if argument.is_positional]
        named = Counter(written for written, argument in found if not argument.is_positional)
        return positional, named, text.count("%") > sum(text.count("%", each.start, each.end) for each in directives)


class AccessKeys:
    """A file's marks are those that its header names, or else those that its labels show, as `_Open` does."""

    def __init__(self, stated: str, texts: Sequence[str]) -> None:
        self._marks = set(stated) or {label[1] for text in texts if (label := _LABEL.fullmatch(text))}
        self._words = {word for text in texts for word in _WORD.findall(text.lower())} if "_" in self._marks else set()

    def is_in(self, text: str) -> bool:
        if not any(mark in text for mark in self._marks) or len(text.split()) > _LONGEST_LABEL:
            return False
        at = next((found.start for found in accelerators.read(text) if found.kind), None)
        if at is None or text[at] not in self._marks:
            return False
        if text[at] != "_":
            return True
        # Pre_ferences is a word, and so is what the file has elsewhere. A user_id is made of words.
        word = next(match.group() for match in _WORD.finditer(text) if match.end() > at)
        unmarked = word.replace("_", "")
        if word[0] == "_" or unmarked.istitle() or unmarked.lower() in self._words:
            return True
        parts = word.lower().split("_")
        is_compound = min(map(len, parts)) > 1 and not self._words.isdisjoint(parts)
        return unmarked.isalpha() and not unmarked.isupper() and not is_compound and " " in text and text[0].isupper()
