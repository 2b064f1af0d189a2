"""One text of an XML document, with its inline elements."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from mtrain_markup.errors import InputError
from mtrain_markup.formats.monolingual.layout import Slot, respelled
from mtrain_markup.formats.notation import Notation, with_harmless_braces
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.formats.xml import reading
from mtrain_markup.markup import entities
from mtrain_markup.markup.checking import check
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.protection import COPIED_ELEMENT
from mtrain_markup.markup.segment import XML, Segment, Tag, element_name
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.markup.syntaxes.base import Found
from mtrain_markup.markup.target import Target

# A folded element is one tag with all that it holds. Its own texts are subflows.
InlineKind = Literal["translated", "copied", "folded"]

_TAG = re.compile(r"""<!--.*?-->|<\?.*?\?>|<!\[CDATA\[.*?\]\]>|<[^'"<>]*(?:(?:"[^"]*"|'[^']*')[^'"<>]*)*>""", re.DOTALL)
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([^\s&;#<]+);")
_BARE = re.compile(r"<|(?<=\]\])>|&(?!(?:amp|lt|gt|quot|apos|#\w+);)")
_ALIGNMENT = re.compile(r"(?<=\S)  +(?=\S)")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


@dataclass
class KnownMarkup:
    """What a source and its translation have shown of their inline elements, since either may get the other's.

    `kinds` are by start tag, and also by name. `subflows` are by tag, and their ranges count from its start.
    """

    kinds: MutableMapping[str, InlineKind] = field(default_factory=dict)
    subflows: MutableMapping[str, Sequence[Slot]] = field(default_factory=dict)
    entities: set[str] = field(default_factory=set)


@dataclass(frozen=True, eq=False)
class XmlNotation(Notation):
    """`kinds` are those of this text's own elements, since a rule may treat them otherwise in another place."""

    known: KnownMarkup
    kinds: Mapping[str, InlineKind]
    preserves_space: bool
    folds: bool = True

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        segment = xml.with_tags_at(content, self._tag_ranges(content))
        certain = [*self._copies(segment), *self._entities(segment.text)]
        for gap in _ALIGNMENT.finditer(segment.text) if self.preserves_space else ():
            certain.append(Found(*gap.span(), "boundary", "tab"))
        segment = read_text(segment, syntaxes, is_wrapped=not self.preserves_space, certain=certain)
        # An inline element may have the name of a block of HTML.
        tags = (replace(tag, role="pair") if _is_element(tag) else tag for tag in segment.tags)
        return with_harmless_braces(replace(segment, tags=tuple(tags)))

    def _kind(self, start_tag: str) -> InlineKind:
        keys = start_tag, element_name(start_tag)
        found = (kinds[key] for key in keys for kinds in (self.kinds, self.known.kinds) if key in kinds)
        return next(found, "translated")

    def _tag_ranges(self, content: str) -> Iterator[tuple[int, int]]:
        start = depth = 0
        for tag in _TAG.finditer(content):
            markup = tag.group()
            step = 0 if markup[1] in "!?" or markup.endswith("/>") else -1 if markup[1] == "/" else 1
            if depth:
                depth += step
            else:
                start, depth = tag.start(), int(self.folds and step == 1 and self._kind(markup) == "folded")
            if not depth:
                yield start, tag.end()

    def _copies(self, segment: Segment) -> Iterator[Found]:
        """The stretches of text whose innermost element is not translated."""
        copying, start = [False], 0
        for tag in filter(_is_element, segment.tags):
            was_copying = copying[-1]
            if tag.kind == "open":
                copying.append(self._kind(tag.markup) == "copied")
            else:
                copying.pop()
            if copying[-1] and not was_copying:
                start = tag.offset
            elif was_copying and not copying[-1] and segment.text[start : tag.offset].strip():
                yield Found(start, tag.offset, "copied", COPIED_ELEMENT)

    def _entities(self, text: str) -> Iterator[Found]:
        """An entity is a value, even if HTML has one of its name, as with &prod;. Only &nbsp; and the like are text."""
        for entity in _ENTITY.finditer(text):
            character = "" if entity[1] in self.known.entities else entities.resolve(entity.group()) or ""
            if character.isascii() or unicodedata.category(character[0])[0] not in "LPZ":
                yield Found(*entity.span(), "value", "placeholder")

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        """The check takes a footnote for one tag, so the tags inside it are compared here."""
        if self.folds and any(tag.kind == "point" and "</" in tag.markup for tag in source.tags):
            unfolded = replace(self, folds=False)
            for error in errors_in(check(unfolded.read(source.render(), ()), unfolded.read(target.render(), ()))):
                yield f"in a nested element, {error.message}"

    def subflows(self, source: Segment) -> Mapping[str, Notation]:
        return {slot.content: slot.notation for tag in source.tags for slot in self.known.subflows.get(tag.markup, ())}

    def with_subflows(self, result: Target, source: Segment, translations: Mapping[str, str]) -> Target:
        def translated(tag: str) -> str:
            slots = self.known.subflows.get(tag, ())
            return TextFile("", tag).edited(
                edit for slot in slots for edit in respelled(slot, translations[slot.content])
            )

        if not translations:
            return result
        return result.with_tags([replace(placed, tag=translated(placed.tag)) for placed in result.tags])

    def escaped(self, result: Target, source: Segment) -> Target:
        own = set(_ENTITY.findall(source.text))

        def escape(match: re.Match[str]) -> str:
            entity = _ENTITY.match(match.string, match.start())
            return "&" if entity and entity[1] in own else _ESCAPES[match.group()]

        return with_prose_replaced(result, source, _BARE, escape)

    def finished(self, result: Target, source: Segment) -> Target:
        if not reading.is_well_formed(result.render(), has_own_entities=True):
            raise InputError("the new text would not be well-formed XML")
        return result


def _is_element(tag: Tag) -> bool:
    return tag.syntax == XML and tag.partner is not None and not xml.is_range_half(tag)
