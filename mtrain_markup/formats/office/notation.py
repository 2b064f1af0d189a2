"""How the text of a paragraph is read as a segment, and what a translation of it must obey."""

import re
from collections.abc import Collection
from dataclasses import replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.notation import Notation, with_copies, with_harmless_braces
from mtrain_markup.formats.office.inline import ROLES
from mtrain_markup.formats.office.paragraph import TAG, OfficeParagraph
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import XML, Segment, Tag
from mtrain_markup.markup.target import Target

# Office puts where a picture came from into its alt text. A path may have spaces, and ends with its file's name.
PICTURE_ADDRESS = re.compile(
    r"\A(?:(?:[A-Za-z]:|\\)\\|file:/)(?:.*?\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg)\b|(?:.*\\)?\S*)|\A(?:\w+://|cid:)\S*",
    re.IGNORECASE,
)

_BARE = re.compile(r"&(?!#?\w+;)|[<>]")
_ESCAPES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMATTING = frozenset({"b", "i", "u", "s", "sup", "sub", "span"})


class OfficeNotation(Notation):
    """Without a `paragraph`, the text is one that has no formatting, such as a picture's description."""

    def __init__(self, paragraph: OfficeParagraph | None) -> None:
        self._paragraph = paragraph

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        segment = with_harmless_braces(parse(content, syntaxes, bare_native_code=True))
        return replace(segment, tags=tuple(map(_with_own_role, segment.tags))) if segment.tags else segment

    def for_engine(self, source: Segment) -> Segment:
        return source if self._paragraph else with_copies(source, PICTURE_ADDRESS, "value")

    def escaped(self, result: Target, source: Segment) -> Target:
        return with_prose_replaced(result, source, _BARE, lambda match: _ESCAPES[match.group()])

    def finished(self, result: Target, source: Segment) -> Target:
        content = result.render()
        refuse_control_characters(content)
        if self._paragraph:
            self._paragraph.refuse_unwritable(content)
        elif TAG.search(content):
            raise InputError("this text can hold no tags")
        return result


def refuse_control_characters(content: str) -> None:
    if _NOT_IN_XML.search(content):
        raise InputError("the translation has a control character, which the file cannot hold")


def _with_own_role(tag: Tag) -> Tag:
    """Only formatting may be left out, since anything else is the author's content."""
    if tag.syntax != XML or tag.name in _FORMATTING:
        return tag
    return replace(tag, role=ROLES.get(tag.name, tag.role) if tag.kind == "point" else tag.role, may_drop=False)
