"""How a format spells one text: what is markup in it, and what a translation must escape."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from mtrain_markup.markup import entities
from mtrain_markup.markup.editing import merged
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.limits import MALFORMED
from mtrain_markup.markup.parsing import LONE_BRACE, parse
from mtrain_markup.markup.segment import LITERAL, XML, Role, Segment, Span
from mtrain_markup.markup.target import Target

_XML_ESCAPE = re.compile("&(?:amp|lt|gt|quot);")


class Notation:
    """This one is for a program's string, which is read like a line of a line file."""

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        return parse(content, syntaxes)

    def for_engine(self, source: Segment) -> Segment:
        """With spans for what a machine must copy, though a translator may change it."""
        return source

    def subflows(self, source: Segment) -> Mapping[str, "Notation"]:
        """The texts inside the source's tags, each with its own notation."""
        return {}

    def with_subflows(self, result: Target, source: Segment, translations: Mapping[str, str]) -> Target:
        return result

    def escaped(self, result: Target, source: Segment) -> Target:
        """A new translation whose words are no syntax. Engines escape a new & as XML does; plain text must not."""
        is_html = any(tag.syntax == XML and tag.partner is not None for tag in source.tags)
        if is_html or entities.decode(source.text) != source.text:
            return result
        return with_prose_replaced(result, source, _XML_ESCAPE, lambda match: entities.decode(match.group()))

    def finished(self, result: Target, source: Segment) -> Target:
        """Any changed target, as the file can hold it. InputError rather than damage."""
        return result


def with_copies(segment: Segment, pattern: re.Pattern[str], role: Role = "copied") -> Segment:
    copies = [Span(*match.span(), role, LITERAL) for match in pattern.finditer(segment.text)]
    return replace(segment, spans=tuple(merged(copies, segment.spans))) if copies else segment


def with_harmless_braces(segment: Segment) -> Segment:
    """Where no program fills in arguments, a brace that is never closed is no fault."""
    if not any(span.name in MALFORMED for span in segment.spans):
        return segment
    spans = (span._replace(name=LONE_BRACE) if span.name in MALFORMED else span for span in segment.spans)
    return replace(segment, spans=tuple(spans))
