"""A text of an Apple app: a format string, with Foundation's variables and SwiftUI's Markdown."""

import re
from collections.abc import Collection

from mtrain_markup.formats.notation import Notation, with_harmless_braces
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.segment import Argument, Segment
from mtrain_markup.markup.syntaxes import markdown, printf, xml
from mtrain_markup.markup.syntaxes.base import Found
from mtrain_markup.markup.target import Target

_DIRECTIVE = re.compile(r"%(?:\d+\$)?(?:#@|[-0]?\d*(?:\.\d+)?(?:@|[lhzq]{0,2}[diuf]|s\b))|%arg")
_PERCENT = re.compile("%%?")
_MARKDOWN = re.compile(r"\*\*\S.*\*\*|(?<!\^)\[[^\]]+\]\([^\s()]+\)")
# In a String Catalog, %arg is the number that chooses a substitution's form.
_OWN_NUMBER = re.compile(r"%(?:\d+\$)?arg")
# Foundation inflects what stands in ^[%lld file](inflect: true).
_ATTRIBUTED = re.compile(r"(\^\[)[^\[\]]{1,300}(\]\(\w+ ?:[^()]{1,300}\))")


class AppleNotation(Notation):
    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        syntaxes = [*syntaxes, markdown.NAME] if _MARKDOWN.search(content) else syntaxes
        segment = xml.read(content, is_markdown=markdown.NAME in syntaxes)
        number = Argument(printf.FAMILY, "arg", "d")
        found = [
            Found(*each.span(), "value", "placeholder", argument=number) for each in _OWN_NUMBER.finditer(segment.text)
        ]
        for each in _ATTRIBUTED.finditer(segment.text):
            found.append(Found(*each.span(1), "pair", "attributes", "open", "attributes"))
            found.append(Found(*each.span(2), "pair", "attributes", "close", "attributes"))
        segment = read_text(segment, syntaxes, certain=found)
        return segment if segment.choices else with_harmless_braces(segment)

    def escaped(self, result: Target, source: Segment) -> Target:
        result = super().escaped(result, source)
        if not _DIRECTIVE.search(source.render()):
            return result
        return with_prose_replaced(result, source, _PERCENT, lambda match: "%%")


NOTATION = AppleNotation()
