"""What is syntax in a JSON file's messages, which depends on the library that reads them."""

import re
from collections.abc import Collection

from mtrain_markup.errors import InputError
from mtrain_markup.formats.notation import Notation, read_with_literals, with_copies
from mtrain_markup.markup.assembling import edited
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.segment import LITERAL, Segment
from mtrain_markup.markup.target import Target

_APOSTROPHE = re.compile("'")
_QUOTING_APOSTROPHE = re.compile(r"'(?=\{(?!\{))")
_QUOTED_ARGUMENT = re.compile(r"(?<!')'\{[^{}']*\}'(?!')")
_BRACE = re.compile("[{}]")
_NEW_BRACE = "the translation has a brace, which a program would take for an argument"
_TAG_START = re.compile("<[A-Za-z/]")
_DOLLARS = re.compile(r"\$\$?")
_ESCAPED_DOLLARS = re.compile(r"\$[A-Za-z_@][\w@]*\$|(\$\$+(?:\d+(?:[.,]\d+)*)?)")
_VUE_SPECIAL = re.compile("[@|]")


class _JsonNotation(Notation):
    """Messages for an unknown library, which may be FormatJS, i18next or another."""

    def for_engine(self, source: Segment) -> Segment:
        """To ICU, '{name}' is text, and with other quotation marks it would be an argument."""
        return source if source.choices else with_copies(source, _QUOTED_ARGUMENT)

    def escaped(self, result: Target, source: Segment) -> Target:
        """To ICU, the apostrophe of l'{name} or l'<b> turns what follows into text. A typographic one suits all."""
        result, original = super().escaped(result, source), source.render()
        tags = {tag.offset for tag in result.segment.tags if f"'{tag.markup}" not in original}
        bare = _QUOTED_ARGUMENT.sub("", source.text)
        is_free = "''" not in bare and not _QUOTING_APOSTROPHE.search(bare)

        def harmless(match: re.Match[str]) -> str:
            return "’" if match.end() in tags or _QUOTING_APOSTROPHE.match(match.string, match.start()) else "'"

        if is_free:
            result = with_prose_replaced(result, self.for_engine(source), _APOSTROPHE, harmless)
        if _BRACE.search(result.render()) and not _BRACE.search(original):
            raise InputError(_NEW_BRACE)
        if source.choices and _TAG_START.search(result.segment.text) and not _TAG_START.search(source.text):
            raise InputError("the translation has a <, which FormatJS would take for a tag")
        return result


class _ArbNotation(_JsonNotation):
    """Flutter's gen-l10n has no #, and shows apostrophes as they are, unless its `use-escaping` is on."""

    def escaped(self, result: Target, source: Segment) -> Target:
        result = super().escaped(result, source)
        own, theirs = result.segment, set(map(source.written, source.spans))
        new = [span for span in own.spans if span.name == LITERAL and own.written(span) not in theirs]
        if any(_BRACE.search(own.written(span)) for span in new):
            raise InputError(_NEW_BRACE)
        hashes = [span for span in new if "#" in own.written(span)]
        result = edited(result, [(each.start, each.end, Target.plain(own.written(each)[1:-1])) for each in hashes])
        if "'" in source.text:  # it shows which way the project has chosen
            return result
        return with_prose_replaced(result, source, _APOSTROPHE, lambda match: "’")


class _ExtensionNotation(_JsonNotation):
    """To a browser, $NAME$ and $1 are placeholders, and $$ is a dollar sign."""

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        return read_with_literals(content, syntaxes, _ESCAPED_DOLLARS)

    def escaped(self, result: Target, source: Segment) -> Target:
        return with_prose_replaced(super().escaped(result, source), source, _DOLLARS, lambda match: "$$")


class _VueNotation(_JsonNotation):
    """To Vue I18n, @ starts a link and | another plural form. From version 9, {'@'} is the character itself."""

    def escaped(self, result: Target, source: Segment) -> Target:
        result = super().escaped(result, source)
        return with_prose_replaced(result, source, _VUE_SPECIAL, lambda match: f"{{'{match.group()}'}}")


ANY, ARB, BROWSER_EXTENSION, VUE = _JsonNotation(), _ArbNotation(), _ExtensionNotation(), _VueNotation()
