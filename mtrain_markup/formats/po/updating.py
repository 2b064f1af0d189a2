"""Merging a template into the PO file that exists, as `msgmerge --previous` does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mtrain_markup.formats.po.catalog import Catalog, Key, Message, written_field
from mtrain_markup.formats.text_file import Edit

_OBSOLETE_SIGN = re.compile(r"(?<![^\r\n])([ \t]*)#~(?:(\|)|[ \t]*(?=msg|\"))")
_SOURCE_FIELDS = ("msgctxt", "msgid", "msgid_plural")
_OF_TEMPLATE = ("#.", "#:")
_LEAST_SIMILARITY = 60  # per cent, as in gettext


def merged(existing: Catalog, template: Catalog, form_count: int) -> Catalog:
    """The template's messages in its order, with the existing translations, and then the obsolete ones.

    A message whose source has changed is fuzzy, and has its previous source. Unlike msgmerge, this suggests only the
    translation of a message that is gone, and a message that stays as it is keeps its bytes.
    """
    existing = _revived(existing, template)
    present = {message.key: message for message in existing.messages}
    wanted = {message.key for message in template.messages}
    gone = [message for message in existing.messages if message.key not in wanted]
    writer, file = _MessageWriter(existing, template, form_count), existing.file
    if len(existing.messages) == len(template.messages) and all(
        map(writer.is_current, existing.messages, template.messages)
    ):
        return existing
    earlier = present | _predecessors([each for each in template.messages if each.key not in present], gone)
    taken = {earlier[key] for key in wanted if key in earlier}
    blocks = [writer.merged(message, earlier.get(message.key)) for message in template.messages]
    blocks += (writer.obsolete(message) for message in gone if message.is_translated and message not in taken)
    blocks += (file.text[message.start : message.end].strip() for message in existing.obsolete)
    everything = [*existing.messages, *existing.obsolete, *filter(None, [existing.header])]
    header = [file.text[: existing.header.end]] if existing.header else []
    if existing.header and any(message.start < existing.header.start for message in everything):
        header = [file.text[existing.header.start : existing.header.end]]
    tail = file.text[max((message.end for message in everything), default=len(file.text)) :]
    return Catalog(replace(file, text=(2 * file.newline).join([*header, *blocks]) + tail))


def _revived(existing: Catalog, template: Catalog) -> Catalog:
    """An obsolete message that the template has again keeps its translation."""
    file = existing.file
    lacking = {message.key for message in template.messages} - {message.key for message in existing.messages}
    edits = [
        Edit(
            old.start, old.end, _OBSOLETE_SIGN.sub(lambda sign: "#|" if sign[2] else "", file.text[old.start : old.end])
        )
        for old in {message.key: message for message in existing.obsolete if message.key in lacking}.values()
    ]
    return Catalog(replace(file, text=file.edited(edits))) if edits else existing


def _standing(message: Message) -> int:
    return 0 if not message.is_translated else 1 if "fuzzy" in message.flags else 2


def _source_of(message: Message) -> list[str | None]:
    return [message.fields[name].value if name in message.fields else None for name in _SOURCE_FIELDS]


def _predecessors(new: Sequence[Message], gone: Sequence[Message]) -> dict[Key, Message]:
    """For each new message, the most similar of the translated ones that are gone."""
    from rapidfuzz import fuzz, process  # slow to import

    choices = [message for message in gone if message.is_translated]
    texts = [message.key[1] for message in choices]
    found = {
        message.key: process.extractOne(message.key[1], texts, scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY)
        for message in new
    }
    return {key: choices[best[2]] for key, best in found.items() if best}


class _MessageWriter:
    def __init__(self, existing: Catalog, template: Catalog, form_count: int) -> None:
        self._file, self._template, self._form_count = existing.file, template.file, form_count
        has_references = any(_comments(message, "#:") for message in existing.messages)
        # A file that was made with --no-location stays without references.
        self._signs = _OF_TEMPLATE if has_references or not existing.messages else ("#.",)

    def is_current(self, old: Message, new: Message) -> bool:
        is_same = _source_of(old) == _source_of(new) and self._particulars(old) == self._particulars(new)
        return is_same and _standing(old) >= _standing(new)

    def merged(self, new: Message, old: Message | None) -> str:
        if not old or _standing(new) > _standing(old):
            return self._file.with_own_newlines(self._template.text[new.start : new.end].strip())
        if self.is_current(old, new):
            return self._file.text[old.start : old.end].strip()
        is_same = _source_of(old) == _source_of(new)
        is_fuzzy = old.is_translated and ("fuzzy" in old.flags or not is_same)
        flags = ["fuzzy"] * is_fuzzy + [flag for flag in new.flags if flag != "fuzzy"]
        lines = [
            *(each.value for each in old.comments if not each.value.startswith(("#.", "#:", "#,", "#|"))),
            *_comments(new, *self._signs),
            *([f"#, {', '.join(flags)}"] if flags else []),
            *((_comments(old, "#|") or (() if is_same else self._previous(old))) if is_fuzzy else ()),
            *(
                self._template.text[field.start : field.end]
                for name, field in new.fields.items()
                if name in _SOURCE_FIELDS
            ),
            *self._translations(new, old),
        ]
        return self._file.with_own_newlines("\n".join(lines))

    def obsolete(self, old: Message) -> str:
        comments = [each.value for each in old.comments if not each.value.startswith(_OF_TEMPLATE)]
        lines = [re.sub(r"^#\|", "#~|", comment) for comment in comments]
        lines += (
            line for field in old.fields.values() for line in _signed("#~ ", self._file.text[field.start : field.end])
        )
        return self._file.newline.join(lines)

    def _particulars(self, message: Message) -> tuple[list[str], set[str]]:
        """What a template decides of a message besides its source."""
        words = [word for comment in _comments(message, *self._signs) for word in comment[2:].split()]
        return words, set(message.flags) - {"fuzzy"}

    def _previous(self, old: Message) -> Iterator[str]:
        for name in filter(old.fields.__contains__, _SOURCE_FIELDS):
            yield from _signed("#| ", self._file.text[old.fields[name].start : old.fields[name].end])

    def _translations(self, new: Message, old: Message) -> list[str]:
        """A message that gains a plural has its translation in every form, and one that loses it keeps the first."""
        is_plural, first = "msgid_plural" in new.fields, old.translations[0].value
        if is_plural == ("msgid_plural" in old.fields):
            return [self._file.text[field.start : field.end] for field in old.translations]
        keywords = [f"msgstr[{form}]" for form in range(self._form_count)] if is_plural else ["msgstr"]
        return [written_field(keyword, first, "\n") for keyword in keywords]


def _comments(message: Message, *signs: str) -> list[str]:
    return [comment.value for comment in message.comments if comment.value.startswith(signs)]


def _signed(sign: str, text: str) -> list[str]:
    return [sign + line for line in re.split(r"\s*[\r\n]\s*", text)]
