"""Reading a translation in JSON for the library that its source shows, with that library's rules."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from mtrain_markup.formats import browser_extension, i18next, json_notations
from mtrain_markup.formats.base import Document
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.json_values import data_of
from mtrain_markup.formats.monolingual.document import open_paired, reading_once
from mtrain_markup.formats.monolingual.layout import Layout, Node
from mtrain_markup.formats.notation import Notation

_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,")
_PLAIN_ARGUMENT, _OTHER_ARGUMENT = re.compile(r"(?<![{%$#])\{\w+\}"), re.compile(r"[{%$]\{\s*\w+\s*\}")


# For a translation, it takes the notation of the source's messages.
Reader = Callable[[Input, Notation | None], Layout]


def open_in_dialect(read: Reader, source: Input, existing: Input | None, options: OpenOptions) -> Document:
    dialect = _JsonDialect(read, source, options)
    return open_paired(dialect.read, source, existing, options)


class _JsonDialect:
    """A translation is read before its source, whose keys for plurals depend on those that the translation has."""

    def __init__(self, read: Reader, source: Input, options: OpenOptions) -> None:
        self._read, self._source, self._language = read, source, options.languages[1] if options.languages else None
        self._original = reading_once(lambda file, _: read(file, None), source, options)(source, options.encodings[0])
        texts = (node.slot.content for node in _texts(self._original.root) if node.slot)
        self._notation = json_notations.with_counters(_notation_of(self._original), texts)
        self._messages = data_of(self._original.file) if self._notation is json_notations.BROWSER_EXTENSION else None
        self._is_extension = not any(browser_extension.faults(self._messages))
        self._translation: Layout | None = None

    def read(self, file: Input, encoding: Encoding) -> Layout:
        if file is not self._source:
            layout = self._translation = self._read(file, self._notation)
            if self._is_extension:
                messages = browser_extension.spell_keys_as_in(self._messages, layout, data_of(layout.file))
                browser_extension.apply_rules(layout, messages, self._messages)
            return layout
        layout = i18next.with_older_plurals(
            self._original, self._translation, self._language, lambda rewritten: self._read(rewritten, None)
        )
        if self._is_extension:
            browser_extension.apply_rules(layout, self._messages, self._messages)
            return replace(layout, faults_beside=browser_extension.changed_contents)
        for node in _texts(layout.root):
            if node.slot:
                node.slot.notation = self._notation
        return layout


def _notation_of(source: Layout) -> Notation:
    """The reader's own finding, or else what the messages show."""
    slots = [node.slot for node in _texts(source.root) if node.slot]
    if slots and isinstance(slots[0].notation, json_notations.ExtensionNotation):  # also if it was read before
        return json_notations.BROWSER_EXTENSION
    if not slots or slots[0].notation is not json_notations.ANY:
        return slots[0].notation if slots else json_notations.ANY
    text = "\n".join(slot.content for slot in slots)
    if len(_OTHER_ARGUMENT.findall(text)) > len(_PLAIN_ARGUMENT.findall(text)) + len(_CHOICE.findall(text)):
        return json_notations.ANY
    if _CHOICE.search(text) or '"defaultMessage"' in source.file.text:
        return json_notations.ICU
    return json_notations.BRACES if _PLAIN_ARGUMENT.search(text) else json_notations.ANY


def _texts(node: Node | None) -> Iterator[Node]:
    for child in node.children.values() if node else ():
        yield from [child] if child.slot else _texts(child)
