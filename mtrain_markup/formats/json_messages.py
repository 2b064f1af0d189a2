"""Messages in JSON: nested or flat, as i18next, FormatJS, Flutter's ARB and browser extensions keep them."""

import json
import re
from functools import partial
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats import json_notations
from mtrain_markup.formats.base import Document
from mtrain_markup.formats.format import CodeStyle, OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.json_dialects import open_in_dialect
from mtrain_markup.formats.json_values import JsonValue, read_json
from mtrain_markup.formats.monolingual.layout import LanguageMark, Layout, Node, PluralForm, Slot
from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.markup.context import NO_NOTES, Notes, PlaceholderNote
from mtrain_markup.text.plurals import CATEGORIES

_ESCAPE = re.compile(r"(?i:\\ud[89ab]\w\w\\u\w{4}|\\u\w{4})|\\.")
_SURROGATE = re.compile("[\ud800-\udfff]")
_METADATA = re.compile(r"@@.*|\$schema|_+(?:comment|meta)\w*|//.*|.*\.comment", re.IGNORECASE)
_DESCRIBES = re.compile(r"@(.+)|_?(.+)\.comment")  # the key of what describes another key
_PLURAL_KEY = re.compile(rf"((?:.*_)?)({'|'.join(CATEGORIES)}|other)")
# Where each message is an object, one of these fields is its text, and the rest describes it.
_TEXT_FIELDS = ("message", "defaultMessage", "string", "translation")
_DESCRIBING_FIELDS = frozenset(
    {"id", "description", "placeholders", "meaning", "context", "comment", "developer_comment", "character_limit"}
    | {"file", "start", "end", "line", "col", "origin", "comments"}
)
_USUAL_FIELDS = {"message", "description"}
_VUE_LITERAL = re.compile(r"(?<!\{)\{ ?'[@|${}]' ?\}")
_COUNT = re.compile(r"\{\s*count\b")
_ARGUMENT = re.compile("[{%$]")


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    return open_in_dialect(read, source, existing, options)


def read(source: Input, notation: Notation | None = None) -> Layout:
    """A translation is read in its source's `notation`, and without notes, since only the source's count."""
    file, top = read_json(source)
    if not top.bracket:
        raise InputError(f"{file.name} holds a single value, and no messages.")
    # Angular's files have their messages under "translations".
    locale = top.member("@@locale") or (top.member("locale") if top.member("translations") else None)
    root = _MessageReader(file, top, locale, notation).node(top, depth=0)
    if not (locale and locale.text):
        return Layout(file, root, separator=",")
    mark = LanguageMark(locale.value_start, locale.end, '"{}"', "_" if locale.key == "@@locale" else "-")
    return Layout(file, root, language=locale.text, language_marks=[mark], separator=",")


def code_style_of(path: Path) -> CodeStyle:
    """Flutter and browser extensions write an underscore."""
    return "pt_BR" if path.suffix == ".arb" or "_locales" in path.parts else "pt-BR"


class _MessageReader:
    def __init__(self, file: TextFile, top: JsonValue, locale: JsonValue | None, notation: Notation | None) -> None:
        self._file, self._locale = file, locale
        self._text_field = _text_field([each for each in top.members if not _is_metadata(each)])
        self._has_notes = notation is None
        self._notation = notation or _notation(file, top, self._text_field)
        self._escapes_all = file.text.isascii() and bool(re.search(r"\\u(?!00[0-7])", file.text))

    def node(self, value: JsonValue, depth: int, described: JsonValue | None = None) -> Node:
        node = Node(value.key, value.start, value.end)
        if value is self._locale or _is_metadata(value):
            return node
        if value.bracket:
            node.inside, node.is_list = (value.value_start + 1, value.end - 1), value.bracket == "["
            if self._text_field and depth == 1:
                self._add_fields(node, value)
            else:
                self._add_entries(node, value, depth)
            return node
        written = self._file.text[value.value_start : value.end]
        if value.text is not None:
            spell = partial(_spelled, written, self._escapes_all)
            is_whole = not _SURROGATE.search(value.text)
            text, notes = value.text * is_whole, _notes(described) if described and self._has_notes else NO_NOTES
            node.slot = Slot(value.value_start, value.end, text, self._notation, spell, "", is_whole, notes)
        elif written != "null":
            node.value = value.value_start, value.end
        node.is_blank = written in ('""', "null")
        node.is_needed = not (value.text or "").strip()
        return node

    def _add_fields(self, node: Node, message: JsonValue) -> None:
        """For a message that is an object, in which one field is the text."""
        node.is_whole = self._notation is json_notations.BROWSER_EXTENSION
        for member in message.members:
            if member.key == self._text_field:
                node.add(self.node(member, 2, message))
            elif member.key == "placeholders" and node.is_whole:
                node.add(_placeholder_node(member))
            else:
                node.add(Node(member.key, member.start, member.end))

    def _add_entries(self, node: Node, group: JsonValue, depth: int) -> None:
        describing = (each for each in group.members if each.key[:1] == "@" or each.key.endswith(".comment"))
        beside = {found[found.lastindex or 0]: each for each in describing if (found := _DESCRIBES.fullmatch(each.key))}
        has_ids = bool(self._text_field) and not depth and node.is_list
        for member in group.members:
            child = self.node(member, depth + 1, beside.get(member.key))
            if has_ids and (name := member.member("id")):
                child.key = name.text or child.key
            node.add(child)
        node.is_list = node.is_list and not has_ids
        mark_plural_forms(node)


def _placeholder_node(value: JsonValue) -> Node:
    """A browser extension's placeholders, or a part of them. Their contents are values that a translation repeats."""
    node = Node(value.key, value.start, value.end)
    if value.key == "content" and value.text is not None:
        node.value = value.value_start, value.end
    for member in value.members:
        node.add(_placeholder_node(member))
    return node


def _notes(described: JsonValue) -> Notes:
    """What a message's own object says of it, or ARB's `@key`, or a string under `key.comment`."""
    members = {each.key: each for each in reversed(described.members)}
    if members.keys() == _USUAL_FIELDS and (description := members["description"].text):
        return Notes(comment=description)
    if members.keys() < _USUAL_FIELDS and "message" in members:
        return NO_NOTES

    def text(*keys: str) -> str:
        return _text([members[key] for key in keys if key in members])

    declared, limit = members.get("placeholders"), members.get("character_limit")
    placeholders = [_placeholder_note(each) for each in declared.members] if declared else ()
    comment = described.text or text("description", "comment", "comments", "developer_comment")
    return Notes("", text("meaning", "context"), comment, limit.number if limit else None, tuple(placeholders))


def _placeholder_note(declared: JsonValue) -> PlaceholderNote:
    description, kind, example = (_text([declared.member(key)]) for key in ("description", "type", "example"))
    return PlaceholderNote(declared.key, description or kind, example)


def _text(values: list[JsonValue | None]) -> str:
    """Each value is a string, or a list of them."""
    return (
        " ".join([each.text for value in values if value for each in (value, *value.members) if each.text])
        if values
        else ""
    )


def _notation(file: TextFile, top: JsonValue, text_field: str | None) -> Notation:
    """The file's name or its keys tell which library reads its messages."""
    if file.name.lower().endswith(".arb") or top.member("@@locale"):
        return json_notations.ARB
    has_placeholders = any(each.member("placeholders") for each in top.members)
    if text_field == "message" and (has_placeholders or file.name.endswith("messages.json")):
        return json_notations.BROWSER_EXTENSION
    return json_notations.VUE if _VUE_LITERAL.search(file.text) else json_notations.ANY


def _is_metadata(value: JsonValue) -> bool:
    """In ARB, `@open` describes the message `open`."""
    if value.key[:1].isalpha() and "." not in value.key:  # as for most
        return False
    return bool(_METADATA.fullmatch(value.key)) or (value.key.startswith("@") and value.bracket == "{")


def _text_field(messages: list[JsonValue]) -> str | None:
    objects = [{member.key for member in each.members} for each in messages if each.bracket == "{"]
    if not objects or 2 * len(objects) < len(messages):
        return None
    for name in _TEXT_FIELDS:
        described = sum(name in keys and keys - {name} <= _DESCRIBING_FIELDS for keys in objects)
        if all(name in keys for keys in objects) and 2 * described > len(objects):
            return name
    return None


def mark_plural_forms(group: Node) -> None:
    """Marks keys such as i18next's `file_one` and `file_other`, and those of an object of `one` and `other`."""
    for key, node in group.children.items() if any(key.endswith("other") for key in group.children) else ():
        match = _PLURAL_KEY.fullmatch(key)
        other = group.children.get(f"{match[1]}other") if match else None
        if not (match and node.slot and other and other.slot):
            continue
        stem, general = match[1], other.slot.content
        # Among the keys of a menu, "other" is just one more.
        if _COUNT.search(general) or (f"{stem}one" in group.children and (stem or _ARGUMENT.search(general))):
            node.plural = PluralForm(stem, match[2], stem.endswith("_ordinal_"), follows_cldr=bool(stem))


def _spelled(original: str, escapes_all: bool, text: str) -> str:
    """The text as a JSON string, with the escapes that the original has, such as \\/ and \\u003c."""
    own = {json.loads(f'"{escape}"'): escape for escape in _ESCAPE.findall(original)}
    spelling = {character: json.dumps(character, ensure_ascii=escapes_all)[1:-1] for character in set(text)}
    return f'"{text.translate(str.maketrans(spelling | own))}"'
