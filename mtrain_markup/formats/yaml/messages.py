"""The messages of a YAML file. In one of Rails's, they stand under a top key that is the language."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats import json_notations
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.json_messages import mark_plural_forms
from mtrain_markup.formats.monolingual.layout import Layout, Node, PluralForm, Slot
from mtrain_markup.formats.monolingual.siblings import codes_in, language_of_folder
from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.resources import comment_above, is_named_as_messages
from mtrain_markup.formats.text_file import Edit, TextFile
from mtrain_markup.formats.yaml.anchors import KeyPath, anchor_edits, referents_in
from mtrain_markup.formats.yaml.scalars import ScalarStyle, needs_quotes
from mtrain_markup.formats.yaml.tree import YamlValue, documents_of
from mtrain_markup.markup.context import Notes
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.text.plurals import CATEGORIES, OTHER

_STRING_TAGS = (None, "!", "tag:yaml.org,2002:str")
_FORMS = frozenset({*CATEGORIES, OTHER})
# Rails reads these words as settings.
_SETTING = re.compile(r"(?:date|datetime)\.order\b.*|number\..*\.round_mode|i18n\.(?:plural|transliterate)\..*")
_DIRECTIONS = ("ltr", "rtl")
_NOTHING = ("~", "null")
# Outside Ruby, these are words without quotation marks too: Yes, and Laravel's ":count files".
_BARE_WORDS = re.compile(r"Yes|No|On|Off|:.*\s.*")
# In Hugo's and go-i18n's files, a message is a mapping in which these fields describe the text.
_DESCRIBING_FIELDS = frozenset({"id", "description", "hash", "leftDelim", "rightDelim"})
_ARGUMENT = re.compile(r"%\{\s*(\w+)\s*\}")
_OWN_LOCALE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z\d]+)*")
_ENGLISH_KEY = re.compile(rb"(?m)^\W?en\W?:")
_VALIDATION_KEY = re.compile(
    r"(?:(?:activerecord|activemodel|mongoid)\.)?errors\.(?:messages|models|attributes)\.(?!\w+_invalid)"
)
_ALWAYS_GIVEN = frozenset({"%{attribute}", "%{model}", "%{value}"})
_HTML_KEY = re.compile(r"(?:\A|[._])html(?:\.(?:zero|one|two|few|many|other))?\Z")


class _RailsNotation(Notation):
    is_catalog = True

    def reads_html(self, source: Segment) -> bool:
        """A view may pass any message on unescaped, whatever its key."""
        return True

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        for match in _padded_arguments(source, target):
            yield f"Rails would show {match.group()} as it is; write %{{{match[1]}}}"

    def remedies(self, source: Segment, target: Segment) -> Iterator[tuple[int, int, str]]:
        return ((*match.span(), f"%{{{match[1]}}}") for match in _padded_arguments(source, target))


def _padded_arguments(source: Segment, target: Segment) -> Iterator[re.Match[str]]:
    original = source.render()
    found = _ARGUMENT.finditer(target.render()) if "%{" in original else ()
    return (match for match in found if match.group() not in original and f"%{{{match[1]}}}" in original)


class _HtmlNotation(_RailsNotation):
    """Rails does not escape a message whose key ends in _html, so a new & stays &amp; there."""

    def escaped(self, result: Target, source: Segment) -> Target:
        return result


class _ValidationNotation(_RailsNotation):
    """Rails gives each error of a validation these names, since not every language can put the attribute first."""

    def comparable(self, source: Segment, target: Segment) -> Pair:
        source, target = super().comparable(source, target)
        own = {source.written(span) for span in source.spans}
        spans = (span for span in target.spans if target.written(span) not in _ALWAYS_GIVEN - own)
        return source, replace(target, spans=tuple(spans))


_RAILS, _RAILS_HTML, _VALIDATION = _RailsNotation(), _HtmlNotation(), _ValidationNotation()


def read(source: Input, encoding: Encoding) -> Layout:
    file = TextFile.read(source, encoding.name, encoding.advice("cp1252"))
    documents = _documents(file)
    if any(each.text for each in documents):
        raise InputError(f"{file.name} holds a single text, and no keys. For one segment a line, add --format lines.")
    locale = _locale(file, documents)
    referents = {alias: path for each in documents if "*" in file.text for alias, path in referents_in(each).items()}
    reader = _YamlReader(file, referents, is_rails=bool(locale))
    if len(documents) > 1:
        root = Node("", 0, len(file.text), inside=(0, len(file.text)), joint="\n---\n")
        for number, document in enumerate(documents, 1):
            root.add(reader.node(document, str(number), "", is_in_flow=False))
    else:
        root = reader.node(locale or documents[0], "", "", is_in_flow=False) if documents else Node("", 0, 0)
    completed = partial(_completed, documents, bool(locale))
    return Layout(file, root, language=_language_of(locale) if locale else None, completed=completed)


def has_text(file: Input) -> bool:
    """Most YAML files in a folder are settings, such as mkdocs.yml."""
    first_key = re.search(r"(?m)^[\"':]?([\w-]+)[\"']?:[ \t]*(?:[&#].*)?\r?$", file.beginning_as_xml)
    return is_named_as_messages(file.path) or bool(first_key and _is_language(first_key[1], file.name))


def _documents(file: TextFile) -> list[YamlValue]:
    """A last --- starts no document that counts."""
    documents = documents_of(file)
    while documents and documents[-1].kind == "scalar" and not documents[-1].text:
        documents.pop()
    return documents


def _language_of(value: YamlValue) -> str:
    return value.key.text.removeprefix(":") if value.key else ""


def _is_language(key: str, file_name: str) -> bool:
    """A key of three letters, such as `sms`, is more often a word, unless the file is named so too.

    A project may also have locales of its own, such as `de_formal`, each in a file of that name beside en.yml.
    """
    path = Path(file_name)
    is_named = any(each.code == key for each in codes_in(path))
    if language_of_folder(key) and (not key[2:3].isalpha() or is_named):
        return True
    if not _OWN_LOCALE.fullmatch(key) or path.stem.rpartition(".")[2] != key:
        return False
    english = path.with_stem(path.stem.removesuffix(key) + "en")
    return english.is_file() and bool(_ENGLISH_KEY.search(english.read_bytes()))


def _locale(file: TextFile, documents: Sequence[YamlValue]) -> YamlValue | None:
    """What stands under the file's only key, if that is a language."""
    members = documents[0].members if len(documents) == 1 and documents[0].kind == "mapping" else []
    if not members or not all(_is_language(_language_of(each), file.name) and not each.text for each in members):
        return None
    if len(members) > 1:
        names = ", ".join(map(_language_of, members))
        raise file.error(members[1].start, f"the file holds several languages: {names}. Give each a file of its own.")
    return members[0]


class _YamlReader:
    def __init__(self, file: TextFile, referents: Mapping[YamlValue, KeyPath], is_rails: bool) -> None:
        self._file, self._referents, self._is_rails = file, referents, is_rails

    def node(self, value: YamlValue, key: str, path: str, *, is_in_flow: bool, note: str = "") -> Node:
        node = Node(key, value.start, value.line_end)
        if value.members:
            self._add_children(node, value, path, note)
        elif not value.text and (value.is_plain or value.is_flow):
            node.is_blank = node.is_needed = True
        elif value.kind == "alias" or value.tag not in _STRING_TAGS or self._is_setting(value, path):
            node.is_needed, node.value = True, self._range_of(value)
            node.referent = self._referents.get(value)
        else:
            slot = self._slot(value, path, is_in_flow, note)
            is_letter = self._is_rails and value.text.lower() in ("y", "n")  # Ruby reads no truth value in these
            if value.is_plain and not value.tag and needs_quotes(value.text) and not is_letter:
                reason = f"without quotation marks, YAML may read {value.text} as something other than a text"
                node.as_text = replace(slot, misspellings=(reason,))
            if not node.as_text or (not self._is_rails and _BARE_WORDS.fullmatch(value.text)):
                node.slot = slot
            node.is_blank, node.is_needed = not value.text, not (node.slot and value.text.strip())
            node.value = None if node.slot else self._range_of(value)
        return node

    def _range_of(self, value: YamlValue) -> tuple[int, int] | None:
        """A value of several lines could not be copied into a file that is indented otherwise."""
        is_one_line = self._file.line_at(value.content_start) == self._file.line_at(value.end)
        return (value.content_start, value.end) if is_one_line and value.text else None

    def _is_setting(self, value: YamlValue, path: str) -> bool:
        if value.text in _DIRECTIONS or (value.is_plain and not value.tag and value.text in _NOTHING):
            return True
        return self._is_rails and bool(_SETTING.fullmatch(path))

    def _slot(self, value: YamlValue, path: str, is_in_flow: bool, note: str) -> Slot:
        written = self._file.text[value.content_start : value.end]
        text = value.text.rstrip("\n") if written.startswith(("|", ">")) else value.text
        style = ScalarStyle(written, is_in_flow, value.text[len(text) :], self._file.newline)
        of_rails = _RAILS_HTML if _HTML_KEY.search(path) else _VALIDATION if _VALIDATION_KEY.match(path) else _RAILS
        notation = of_rails if self._is_rails else json_notations.ANY
        remark = self._file.text[value.end : value.line_end].strip().lstrip("# ")
        notes = Notes(comment=" ".join(filter(None, [note, comment_above(self._file, value.start, "#"), remark])))
        return Slot(value.content_start, value.end, text, notation, style.spelled, notes=notes)

    def _add_children(self, node: Node, value: YamlValue, path: str, note: str) -> None:
        file, fields = self._file, _fields(value)
        if value.is_flow and file.text[value.content_start] in "[{":
            node.inside, node.separator = (value.content_start + 1, value.end - 1), ","
        else:
            node.inside = value.members[0].start, value.end
            node.joint = "\n" + " " * (node.inside[0] - file.line_starts[file.line_at(node.inside[0]) - 1])
        texts = fields.keys() - _DESCRIBING_FIELDS
        is_message = not self._is_rails and bool({OTHER, "translation"} & texts) and texts <= {*_FORMS, "translation"}
        ids = [_fields(each)["id"].text for each in value.members if "id" in _fields(each)]
        has_ids = value.kind == "sequence" and all("translation" in _fields(each) for each in value.members) and ids
        node.is_list = value.kind == "sequence" and not has_ids
        note = fields["description"].text if is_message and "description" in fields else note
        for number, member in enumerate(value.members):
            if member.key:
                key = member.key.text or file.text[member.key.start : member.key.end]
            else:
                key = ids[number] if has_ids and len(ids) == len(value.members) else str(number)
            if is_message and key in _DESCRIBING_FIELDS:
                node.add(Node(key, member.start, member.line_end, is_needed=True, value=self._range_of(member)))
            else:
                inner = f"{path}.{key}" if path else key
                node.add(self.node(member, key, inner, is_in_flow=value.is_flow, note=note))
        node.is_whole = is_message and "translation" in texts
        _mark_forms(node, texts if is_message else fields.keys())


def _fields(value: YamlValue) -> dict[str, YamlValue]:
    return {each.key.text: each for each in value.members if each.key}


def _mark_forms(group: Node, keys: Set[str]) -> None:
    """A mapping of nothing but plural categories is a plural even without a number, as a model's name is in Rails."""
    mark_plural_forms(group)
    if {"one", OTHER} <= keys <= _FORMS and all(group.children[key].slot for key in keys):
        for key in keys:
            group.children[key].plural = PluralForm("", key, follows_cldr=False)


def _completed(originals: Sequence[YamlValue], is_rails: bool, base: TextFile, text: str, language: str | None) -> str:
    """The translation with its language as the top key, and with an anchor for each alias."""
    if not language:
        return text
    file = TextFile(f"The translation into {language}", text)
    documents = _documents(file)
    edits = [edit for pair in zip(documents, originals, strict=False) for edit in anchor_edits(file, *pair)]
    if is_rails and (locale := _locale(file, documents)) and locale.key:
        key = locale.key
        if _language_of(locale).replace("_", "-").lower() != language.replace("_", "-").lower():
            code = language.replace("_", "-")
            old = text[key.content_start : key.end]
            new = f":{code}" if old.startswith(":") else ScalarStyle(old).spelled(code)
            edits.append(Edit(key.content_start, key.end, new))
    return file.edited(edits)
