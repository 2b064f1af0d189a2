"""Placeholders that choose among words: MediaWiki's {{PLURAL:$1|file|files}}, and Java's {0,choice,1#file|1<files}.

To a check, each is one value, since every language has its own variants. To an engine, it is a choice like ICU's.
"""

import re

from mtrain_markup.markup.segment import Branch
from mtrain_markup.markup.syntaxes import message_format
from mtrain_markup.markup.syntaxes.placeholders import CHOICE_FORMAT

VARIANTS = "variants"  # the kind of such a Choice
MAGIC_WORD = re.compile(r"\{\{\s*(PLURAL|GENDER|GRAMMAR)\s*(?::|(?=\|))([^|]*)\|(.*)\}\}", re.DOTALL | re.IGNORECASE)

_VARIANT = re.compile(r"\|(?:(?:\d+|zero|one|two|few|many)=)?((?:\{\{.*?\}\}|\[\[.*?\]\]|[^|])*)", re.DOTALL)


def branches_of(placeholder: str) -> list[Branch]:
    """The ranges of the placeholder's variants, if it has any. GRAMMAR only names a case and a word to inflect."""
    if (magic := MAGIC_WORD.fullmatch(placeholder)) and magic[1].upper() != "GRAMMAR":
        return [Branch("", *each.span(1)) for each in _VARIANT.finditer(placeholder, magic.end(2), magic.end(3))]
    if CHOICE_FORMAT.fullmatch(placeholder):
        start = placeholder.index(",", placeholder.index("choice")) + 1
        try:
            return [Branch("", *each) for each in message_format.branches(placeholder, start, len(placeholder) - 1)]
        except message_format.BadPattern:
            pass
    return []


def is_plural(placeholder: str) -> bool:
    magic = MAGIC_WORD.fullmatch(placeholder)
    return not magic or magic[1].upper() == "PLURAL"
