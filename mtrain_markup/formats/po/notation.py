"""A message's text, read by its format flags and by the file's way of marking access keys."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from operator import methodcaller

from mtrain_markup.errors import InputError
from mtrain_markup.formats.notation import Notation, read_with_literals, with_harmless_braces
from mtrain_markup.formats.po.flags import APOSTROPHE, FormatFlag, format_flags
from mtrain_markup.markup.editing import as_text, is_covered, merged
from mtrain_markup.markup.escaping import prose_of, with_prose_replaced
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.segment import Segment, Span
from mtrain_markup.markup.syntaxes import accelerators, argument_of, markdown, po4a, printf, xml
from mtrain_markup.markup.syntaxes.base import Found
from mtrain_markup.markup.target import Target

_LABEL = re.compile(r"(?:\w+ ){0,3}([_&~])[A-Z][a-z]+(?: \w+){0,3}(?:\.\.\.|…|:)?")
_WORD = re.compile(r"\w+")
_ANGLE = re.compile("[<>]")
_LONGEST_LABEL = 15  # words


@dataclass(frozen=True)
class MessageNotation(Notation):
    flags: frozenset[str]
    has_access_key: bool
    has_po4a_codes: bool = False

    @cached_property
    def _formats(self) -> list[FormatFlag]:
        return format_flags(self.flags)

    @cached_property
    def _format(self) -> FormatFlag:
        """All the flags as one, in which each field is the first that any of them sets."""
        fields = zip(FormatFlag(), *self._formats, strict=True)
        return FormatFlag._make(next(filter(None, field), field[0]) for field in fields)

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        if pattern := self._format.own_directives:
            found = [_placeholder(match) for match in pattern.finditer(content)]
            return with_harmless_braces(read_text(Segment(content), syntaxes, certain=found))
        own = [accelerators.SWITCH] * self.has_access_key + [markdown.NAME] * ("markdown-text" in self.flags)
        if self.has_po4a_codes:
            segment = read_text(Segment(content), syntaxes, certain=po4a.find(content))
        elif pattern := self._format.arguments:
            segment = xml.read(content)
            found = [_placeholder(match) for match in pattern.finditer(segment.text)]
            segment = read_text(segment, [*syntaxes, *own], certain=found)
        elif literals := self._format.literals:
            segment = read_with_literals(content, [*syntaxes, *own], literals)
        else:
            segment = super().read(content, [*syntaxes, *own])
        if self._format.is_printf:
            segment = self._with_directives(segment)
        is_strict = segment.choices or self._format.has_braces
        return segment if is_strict else with_harmless_braces(segment)

    def escaped(self, result: Target, source: Segment) -> Target:
        if "markdown-text" in self.flags:
            from mtrain_markup.formats.markdown.inline import MarkdownNotation  # slow to import

            notation = MarkdownNotation({}, "paragraph")
            result = notation.within_block(notation.escaped(result, source), source)
        else:
            result = super().escaped(result, source)
        if self.has_po4a_codes and not _ANGLE.search(prose_of(Target.of(source), source)):
            result = with_prose_replaced(result, source, _ANGLE, lambda match: po4a.ESCAPES[match.group()])
        # Where the source has a single apostrophe, it quotes with that, or else it is never formatted.
        has_quotation = "'" in prose_of(Target.of(source), source).replace("''", "")
        for escape in dict.fromkeys(escape for each in self._formats for escape in each.escapes):
            if not (escape is APOSTROPHE and has_quotation):
                result = with_prose_replaced(result, source, escape.pattern, methodcaller("expand", escape.spelling))
        if self._format.is_printf and self._arguments(result.render()) != self._arguments(source.render()):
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


message_notation = lru_cache(maxsize=256)(MessageNotation)  # most messages of a catalog share theirs


def _placeholder(match: re.Match[str]) -> Found:
    written = match.group()
    return Found(*match.span(), "value", "placeholder", argument=argument_of(written) if written[0] == "{" else None)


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
