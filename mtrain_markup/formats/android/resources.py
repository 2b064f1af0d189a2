"""The strings, plurals and arrays of a file such as res/values/strings.xml."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from mtrain_markup.errors import InputError, UnreadableTranslation
from mtrain_markup.formats.android import aapt, compose, escapes, misreadings
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.layout import Layout, Node, PluralForm, Slot
from mtrain_markup.formats.monolingual.limits import MOST_VALUES, too_many_values
from mtrain_markup.formats.notation import BracelessNotation, are_braces_rare, with_harmless_braces
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.formats.xml import cdata, reading
from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.context import NO_NOTES, Notes, PlaceholderNote
from mtrain_markup.markup.editing import merged
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.html import INLINE
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import COPIED_ELEMENT
from mtrain_markup.markup.segment import XML, Argument, Pair, Segment, Span, Tag
from mtrain_markup.markup.syntaxes import printf, xml
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.xml_tags import local_name

_XML_SPACE = " \t\r\n"
_NO_TEXT = re.compile(r"[@?][\w.:/*+]+|true|false")  # a reference, or a setting's value
_CDATA_START = "<![CDATA["
_BARE = re.compile(r"<|(?<=\]\])>|&(?!\#?\w[\w.-]*;)")
_XML_SPELLING = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_ARGUMENT = re.compile(r"(?<![%\d])%(?:\d+\$)?,?[ds]")
_PERCENT = re.compile("%%?")
_COMMENT_ABOVE = re.compile(r"<!--(.*)-->[ \t]*(?:\r\n?|\n)?[ \t]*", re.DOTALL)
_COMMENT_BEHIND = re.compile(r"[ \t]*<!--((?:[^-]|-(?!-))*)-->[ \t]*[\r\n]")
_RESOURCE = re.compile(r"</(?:string|item|plurals)>")
_CHARACTER_LIMIT = re.compile(r"\[CHAR[ _]LIMIT ?[=:] ?(?:([0-9]{1,6})|NONE)\]", re.IGNORECASE)
_GROUPS = {"plurals": "plurals", "string-array": "array", "array": "array"}


@dataclass(frozen=True)
class _ResourceNotation(BracelessNotation):
    """XML content without Android's own escapes. CDATA is escaped text.

    aapt2 counts the substitutions only of a text that `is_counted`. All forms of a plural get the same arguments,
    so if one `has_arguments`, a percent sign is doubled in each.
    """

    is_formatted: bool
    is_counted: bool = False
    has_arguments: bool = False
    is_catalog = True

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        faults = list(aapt.substitution_faults(target)) if self.is_counted else []
        yield from faults or (aapt.format_faults(source, target, self.has_arguments) if self.is_formatted else ())

    def comparable(self, source: Segment, target: Segment) -> Pair:
        return aapt.comparable(source, target)

    def renders(self, source: Segment, added: Tag) -> bool:
        """A real element becomes a style, or is dropped. Escaped HTML is read only where the source has some."""
        if added.syntax == XML:
            return added.name in INLINE
        return (added.name in INLINE or added.name == "br") and any(tag.syntax == added.syntax for tag in source.tags)

    def reads_html(self, source: Segment) -> bool:
        return False

    def parses_xml(self, source: Segment) -> bool:
        return True

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        segment = parse(content, syntaxes, bare_native_code=True)
        return _with_copies(segment if segment.choices else with_harmless_braces(segment))

    def escaped(self, result: Target, source: Segment) -> Target:
        result = with_prose_replaced(result, source, _BARE, lambda match: _XML_SPELLING[match.group()])
        has_arguments = self.has_arguments or any(
            isinstance(mark.key, Argument) and mark.key.family == printf.FAMILY for mark in marks_of(source)
        )
        if self.is_formatted and has_arguments:
            result = with_prose_replaced(result, source, _PERCENT, lambda match: "%%")
        elif self.is_formatted and result.render().count("%") > max(1, source.render().count("%")):
            raise InputError("Android would take the translation's percent signs for arguments")
        return result

    def finished(self, result: Target, source: Segment) -> Target:
        if not reading.is_well_formed(escapes.escaped(result.render(), ""), has_own_entities=True):
            raise InputError("the new text would not be well-formed XML")
        return result


class _ComposeNotation(_ResourceNotation):
    def comparable(self, source: Segment, target: Segment) -> Pair:
        return compose.with_harmless_percents(*super().comparable(source, target))


_notation = cache(_ResourceNotation)
_COMPOSE = _ComposeNotation(is_formatted=False)


def _with_copies(segment: Segment) -> Segment:
    """What an <xliff:g> holds is copied whole. As code, it still shows its arguments to the check."""
    copies: list[Span] = []
    for tag in segment.tags:
        if tag.kind != "open" or tag.partner is None or local_name(tag) != "g":
            continue
        start, end = tag.offset, segment.tags[tag.partner].offset
        content = segment.text[start:end].strip()
        inner = [segment.written(span) for span in segment.spans if start <= span.start < end]
        is_outermost = not copies or copies[-1].end <= start
        if content and inner != [content] and is_outermost:
            copies.append(Span(start, end, "copied", "code" if "%" in content or "{" in content else COPIED_ELEMENT))
    return replace(segment, spans=tuple(merged(copies, segment.spans))) if copies else segment


def read(source: Input, encoding: Encoding, *, is_compose: bool = False) -> Layout:
    reader = reading.XmlReader(source, keep=True, root="resources")
    try:
        for _ in reader.units():
            pass
    except InputError as error:
        raise (
            UnreadableTranslation(str(error), source.name, reader.broken_line) if reader.broken_line else error
        ) from None
    assert reader.root
    file = TextFile(source.name, reader.data.decode(), reader.bom, reader.encoding)
    if len(reader.root.children) > MOST_VALUES:
        raise too_many_values(file, len(reader.text(0, reader.root.children[MOST_VALUES].start)))
    namespaces = {prefix.removesuffix(":"): address for prefix, address in reader.root.namespaces.items() if prefix}
    root = _ResourceReader(file, reader, is_compose).root(reader.root)
    faults = compose.shown_backslashes if is_compose else misreadings.faults
    return Layout(file, root, namespaces=namespaces, faults_beside=faults)


class _ResourceReader:
    def __init__(self, file: TextFile, reader: reading.XmlReader, is_compose: bool) -> None:
        self._file, self._data, self._is_compose = file, reader.data, is_compose
        self._bytes = self._characters = 0

    @cached_property
    def _are_braces_rare(self) -> bool:
        return are_braces_rare(self._file.text.splitlines(), _ARGUMENT)

    def _at(self, position: int) -> int:
        """The offset in characters of a position in bytes, counted from the last that was asked for."""
        if position >= self._bytes:
            self._characters += len(self._data[self._bytes : position].decode())
        else:
            self._characters -= len(self._data[position : self._bytes].decode())
        self._bytes = position
        return self._characters

    def root(self, element: reading.XmlElement) -> Node:
        root = self._group(element, "")
        done, end = root.inside or (0, 0)
        root.faults = tuple(aapt.root_faults(element))
        for child, comment in _with_comments(element, element.children):
            name = child.attributes.get("name", "")
            name += f" ({child.attributes['product']})" if "product" in child.attributes else ""
            if child.name == "string" or (child.name == "item" and child.attributes.get("type") == "string"):
                node = self._text(child, name, comment)
            elif child.name in _GROUPS:
                node = self._items(child, f"{_GROUPS[child.name]}/{name}", comment)
            else:
                node = Node(f"{child.name}/{name}", self._at(child.start), self._at(child.end))
            node.faults += (*aapt.stray_text(self._file.text[done : node.start]), *aapt.resource_faults(child))
            if node.key in root.children and "name" in child.attributes and (node.slot or node.inside):
                node.faults += ("aapt2 refuses a resource that is there twice",)
            root.add(node)
            done = node.end
        root.faults += tuple(aapt.stray_text(self._file.text[done:end]))
        return root

    def _group(self, element: reading.XmlElement, key: str) -> Node:
        node = Node(key, self._at(element.start), self._at(element.end), is_blank=element.is_empty_tag)
        if not element.is_empty_tag:
            node.inside = self._at(element.content_start), self._at(element.content_end)
        return node

    def _items(self, element: reading.XmlElement, key: str, comment: str) -> Node:
        group = self._group(element, key)
        group.is_list = element.name != "plurals"
        for number, (child, own) in enumerate(_with_comments(element, element.find_all("item"))):
            quantity = child.attributes.get("quantity", "")
            item = self._text(child, str(number) if group.is_list else quantity, f"{comment} {own}".strip())
            item.plural = None if group.is_list else PluralForm("", quantity)
            group.add(item)
        slots = [item.slot for item in group.children.values() if item.slot]
        if not group.is_list and any(_ARGUMENT.search(slot.content) for slot in slots):
            for item in group.children.values():
                if item.slot and isinstance(notation := item.slot.notation, _ResourceNotation):
                    item.slot.notation = replace(notation, has_arguments=True)
        return group

    def _text(self, element: reading.XmlElement, key: str, comment: str) -> Node:
        content, first = element.content, self._at(element.start)
        start = self._at(element.content_start) + len(content) - len(content.lstrip(_XML_SPACE))
        node = Node(key, first, self._at(element.end))
        written = content.strip(_XML_SPACE)
        misspellings = () if self._is_compose else tuple(aapt.misspellings(written))
        is_text = bool(misspellings) or not _NO_TEXT.fullmatch(written)
        is_translatable = element.inherited("translatable") != "false" and is_text
        is_formatted = element.inherited("formatted") != "false"
        is_counted = is_formatted and is_translatable and element.name == "string"
        notation = _notation(is_formatted, is_counted, has_rare_braces="{" in written and self._are_braces_rare)
        unescaped = compose.unescaped if self._is_compose else escapes.unescaped
        text = unescaped(cdata.as_escaped(written)[0].strip(_XML_SPACE))
        spell = partial(_spelled_for_compose if self._is_compose else _spelled, written, self._file.encoding)
        node.slot = Slot(
            start,
            start + len(written),
            text,
            _COMPOSE if self._is_compose else notation,
            spell,
            "",
            is_translatable,
            _notes(element, comment),
            misspellings,
        )
        node.faults = tuple(aapt.text_faults(element, written))
        node.is_blank = not written
        node.value = None if is_text else (start, start + len(written))
        return node


def _with_comments(
    parent: reading.XmlElement, children: Sequence[reading.XmlElement]
) -> Iterator[tuple[reading.XmlElement, str]]:
    """Each child with its comment, which stands right above it, or else behind it on its line."""
    if not children:
        return
    starts = [parent.content_start, *(child.end for child in children)]
    ends = [*(child.start for child in children), parent.content_end]
    gaps = [parent.reader.text(start, end) for start, end in zip(starts, ends, strict=True)]
    for child, before, after in zip(children, gaps, gaps[1:], strict=False):
        if "<" not in before and "<" not in after:
            yield child, ""
            continue
        is_last = child is children[-1]
        behind = _COMMENT_BEHIND.match(after + "\n" * is_last)
        if child is not children[0] and (of_previous := _COMMENT_BEHIND.match(before)):
            before = before[of_previous.end() :]
        found = _COMMENT_ABOVE.fullmatch(before, max(0, before.rfind("<!--"))) or behind
        is_disabled_resource = found and _RESOURCE.search(found[1])
        yield child, " ".join(found[1].split()) if found and not is_disabled_resource else ""


def _notes(element: reading.XmlElement, comment: str) -> Notes:
    """An <xliff:g> names its placeholder, and Android's own comments state a limit as in [CHAR LIMIT=20]."""
    if not (comment or element.children or "description" in element.attributes):
        return NO_NOTES
    placeholders = tuple(
        PlaceholderNote(each.content.strip(), each.attributes.get("id", ""), each.attributes.get("example", ""))
        for each in element.children
        if each.local_name == "g"
    )
    comment = f"{comment} {element.attributes.get('description', '')}"
    limit = _CHARACTER_LIMIT.search(comment)
    max_length = int(limit[1]) if limit and limit[1] else None
    return Notes(comment=_CHARACTER_LIMIT.sub("", comment).strip(), max_length=max_length, placeholders=placeholders)


def _spelled(original: str, encoding: str, text: str) -> str:
    """In CDATA if the original has some. The original's own text only gains the backslashes that it lacks."""
    as_text = cdata.as_escaped(original)[0].strip(_XML_SPACE)
    if text == escapes.unescaped(as_text):
        return aapt.with_backslashes(original)
    return aapt.with_backslashes(_like_original(original, encoding, escapes.escaped(text, as_text)))


def _spelled_for_compose(original: str, encoding: str, text: str) -> str:
    is_same = text == compose.unescaped(cdata.as_escaped(original)[0].strip(_XML_SPACE))
    return original if is_same else _like_original(original, encoding, compose.escaped(text))


def _like_original(original: str, encoding: str, written: str) -> str:
    if _CDATA_START not in original:
        return written
    segment = xml.read(written, bare_native_code=True)
    return cdata.with_sections(Target.of(segment), [(0, len(segment.text))], encoding).render()
