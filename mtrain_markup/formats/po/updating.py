"""Bringing a template's new messages into the PO file that exists."""

import re
from dataclasses import replace

from mtrain_markup.formats.po.catalog import Catalog, Message
from mtrain_markup.formats.text_file import Edit

_OBSOLETE_SIGN = re.compile(r"(?<![^\r\n])([ \t]*)#~(?:(\|)|[ \t]*(?=msg|\"))")


def _standing(message: Message) -> int:
    return 0 if not message.is_translated else 1 if "fuzzy" in message.flags else 2


def with_new_messages(existing: Catalog, template: Catalog) -> Catalog:
    """New messages go after the last one. An obsolete one that the template has again keeps its translation."""
    file, gap = existing.file, 2 * existing.file.newline
    present = {message.key: message for message in existing.messages}
    obsolete = {message.key: message for message in existing.obsolete}
    last = existing.messages[-1] if existing.messages else existing.header
    end = last.end if last else len(file.text)

    def copied(message: Message) -> str:
        return file.with_own_newlines(template.file.text[message.start : message.end].strip())

    edits = []
    for message in template.messages:
        if old := present.get(message.key):
            if _standing(message) > _standing(old):
                edits.append(Edit(old.start, old.end, copied(message)))
        elif old := obsolete.pop(message.key, None):
            revived = _OBSOLETE_SIGN.sub(lambda match: "#|" if match[2] else "", file.text[old.start : old.end])
            edits.append(Edit(old.start, old.end, revived))
        else:
            edits.append(Edit(end, end, gap + copied(message)))
    return Catalog(replace(file, text=file.edited(edits))) if edits else existing
