"""How a format spells one text: what is markup in it, and what a translation must escape."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from mtrain_markup.markup import entities
from mtrain_markup.markup.checking.consumer import Consumer
from mtrain_markup.markup.checking.spellings import as_html
from mtrain_markup.markup.editing import merged
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.limits import MALFORMED
from mtrain_markup.markup.parsing import LONE_BRACE, parse, read_text
from mtrain_markup.markup.segment import LITERAL, XML, Pair, Role, Segment, Span
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.markup.syntaxes.base import Found
from mtrain_markup.markup.target import Target

_XML_ESCAPE = re.compile("&(?:amp|lt|gt|quot);")
_RARE = 3  # texts with arguments for each with braces


class Notation(Consumer):
    """The way in which a format spells one text. This base class reads a program's string like a line of text.

    A subclass says in `refusals` what its format's compiler would not take. `check`, `repair` and `translate` obey it.
    """

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        return parse(content, syntaxes)

    def comparable(self, source: Segment, target: Segment) -> Pair:
        """HTML in a program's string mostly goes to a browser."""
        return as_html(source, lambda tag: True), as_html(target, lambda tag: True)

    def for_engine(self, source: Segment) -> Segment:
        """The source with spans for what a machine must copy, though a translator may change it."""
        return source

    def subflows(self, source: Segment) -> Mapping[str, "Notation"]:
        """The texts inside the source's tags, each with its own notation."""
        return {}

    def with_subflows(self, result: Target, source: Segment, translations: Mapping[str, str]) -> Target:
        return result

    def escaped(self, result: Target, source: Segment) -> Target:
        """Makes the words of a new translation no syntax. Engines escape a new & as XML does; plain text must not."""
        is_html = any(tag.syntax == XML and tag.partner is not None for tag in source.tags)
        if is_html or entities.decode(source.text) != source.text:
            return result
        return with_prose_replaced(result, source, _XML_ESCAPE, lambda match: entities.decode(match.group()))

    def finished(self, result: Target, source: Segment) -> Target:
        """Fits any changed target to the file. It raises InputError rather than damage the file."""
        return result


def read_with_literals(content: str, syntaxes: Collection[str], pattern: re.Pattern[str]) -> Segment:
    """Parses a text in which the pattern's first group is an escape, such as {{ for a brace, and no other markup."""
    segment = xml.read(content, is_markdown="markdown" in syntaxes)
    found = [Found(*match.span(1), "copied", LITERAL) for match in pattern.finditer(segment.text) if match[1]]
    return read_text(segment, syntaxes, certain=found)


def with_copies(segment: Segment, pattern: re.Pattern[str], role: Role = "copied") -> Segment:
    copies = [Span(*match.span(), role, LITERAL) for match in pattern.finditer(segment.text)]
    return replace(segment, spans=tuple(merged(copies, segment.spans))) if copies else segment


def with_harmless_braces(segment: Segment) -> Segment:
    """Where no program fills in arguments, a brace that is never closed is no fault."""
    if not segment.spans or not any(span.name in MALFORMED for span in segment.spans):
        return segment
    spans = (span._replace(name=LONE_BRACE) if span.name in MALFORMED else span for span in segment.spans)
    return replace(segment, spans=tuple(spans))


@dataclass(frozen=True, kw_only=True)
class BracelessNotation(Notation):
    """For a platform that fills in no braces itself. In a file that `has_rare_braces`, a `{name}` is an example."""

    has_rare_braces: bool = False

    def may_only_show(self, placeholder: str) -> bool:
        return self.has_rare_braces and placeholder.startswith("{")


def are_braces_rare(texts: Sequence[str], argument: re.Pattern[str]) -> bool:
    """Whether a file's texts take the platform's own arguments so much more often that a `{name}` is hardly one."""
    return sum(bool(argument.search(text)) for text in texts) >= _RARE * sum("{" in text for text in texts)
