"""MessageFormat's apostrophes: taken out of a part before an engine sees it, and kept from quoting afterwards.

Parsers disagree. To ICU and FormatJS, an apostrophe before a brace starts a quotation, and two stand for one. To
Flutter by default, an apostrophe is always itself. So a new one that could quote becomes ’, which is text to all of
them, unless the source shows by its doubled apostrophes which kind of parser reads it.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from mtrain_markup.markup.assembling import edited
from mtrain_markup.markup.editing import is_covered, merged, of_text, with_values
from mtrain_markup.markup.escaping import literal, prose_of
from mtrain_markup.markup.segment import LITERAL, Segment, Span
from mtrain_markup.markup.syntaxes import icu
from mtrain_markup.markup.syntaxes.base import GAP
from mtrain_markup.markup.target import Target

_QUOTATION = re.compile(rf"''|({icu.QUOTATION})")
_LONG_QUOTATION = re.compile(r"''|('[{}][^']{0,200}')")
_DOUBLED = re.compile("''")
_HASH_BEFORE_DIGIT = re.compile(r"#\d")


class Quoting(NamedTuple):
    """How apostrophes work in one part of a message. `parent` is the kind of the choice that it is a branch of."""

    has_choices: bool
    doubles: bool
    parent: str = ""

    @classmethod
    def of(cls, message: Segment) -> "Quoting":
        return cls(bool(message.choices), "''" in message.text and "{" in message.text)

    def for_engine(self, part: Segment) -> Segment:
        """The part with each quotation, such as '{name}', as copied text, and with one apostrophe for two."""
        if not (self.has_choices or self.doubles) or "'" not in part.text:
            return part
        found = (_LONG_QUOTATION if self.doubles else _QUOTATION).finditer(part.text)
        quoted = [Span(*each.span(), "copied", LITERAL) for each in found if each[1]]
        quoted = [each for each in quoted if not is_covered(part.spans, each.start, each.end)]
        part = replace(part, spans=tuple(merged(quoted, part.spans)))
        starts = [match.start() for match in _DOUBLED.finditer(part.text)] if self.doubles else []
        surplus = [of_text(part, at, at + 1) for at in starts if not is_covered(part.spans, at, at + 1)]
        return with_values(part, [(each, "") for each in surplus]).segment

    def escaped(self, target: Target, part: Segment) -> Target:
        """The part's translation, in which no apostrophe, brace or # of the engine's is syntax."""
        if not (self.has_choices or self.doubles):
            return target
        text, prose = target.segment.text, prose_of(target, part)
        is_counted = self.parent in ("plural", "selectordinal")
        if is_counted and not _HASH_BEFORE_DIGIT.search(part.text):  # the number cannot run on into other digits
            hashes = {match.start() for match in _HASH_BEFORE_DIGIT.finditer(text)}
            prose = "".join("#" if at in hashes and prose[at + 1] != GAP else each for at, each in enumerate(prose))
        syntax = "[{}#]+" if is_counted else "[{}]+"
        found = re.finditer(syntax, prose) if self.has_choices else ()
        edits = {match.span(): literal(f"'{match.group()}'") for match in found}
        if self.doubles:
            edits |= {match.span(): literal("''") for match in re.finditer("'", prose)}
        elif not self._quoting_apostrophes(part, prose_of(Target.of(part), part)):  # or else the parser has no quoting
            edits |= {(at, at + 1): Target.plain("’") for at in self._quoting_apostrophes(target.segment, prose)}
        return edited(target, [(*place, edits[place]) for place in sorted(edits)])

    def _quoting_apostrophes(self, segment: Segment, prose: str) -> list[int]:
        """The offsets of the prose's apostrophes that ICU would not show as they are."""
        text = segment.text + "}" * bool(self.parent)
        tags = {tag.offset for tag in segment.tags}
        return [
            at
            for at in (match.start() for match in re.finditer("'", prose))
            if text.startswith(("{", "}", "#", "'"), at + 1)
            or at + 1 in tags
            or text.endswith("'", 0, at)
            or prose.endswith(("{", "}", "#"), 0, at)
        ]
