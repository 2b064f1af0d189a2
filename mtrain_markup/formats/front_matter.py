"""The YAML, TOML or JSON at the top of a site's page. Only the values that a reader sees are translated."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import yaml

from mtrain_markup.formats.left_prose import LeftProse, in_lines, looks_like_prose
from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.formats.notation import Notation, with_harmless_braces
from mtrain_markup.formats.yaml.scalars import ScalarStyle, needs_quotes
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.readable import is_readable, is_wording, names_text
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import formulas, markdown

_FIRST_KEY = r"(?::?[\w\"'$][\w\"'./@$ -]*|<<)"  # Sphinx has :og:title:, and Ruby's symbols start with a colon too.
_BLOCK = re.compile(
    rf"\s*(---|\+\+\+)[ \t]*\r?\n(?=(?:\s*#.*\n)*\s*(?:{_FIRST_KEY}[:=]|\[\[?\w|\{{\s*\"?\w+\"?:|\1))"
    r"(?s:.*?)^(?:\1|\.\.\.)[ \t]*(?=\r?$)",
    re.MULTILINE,
)
_JSON_START = re.compile(r'\{\s*"')
_META_LINE = re.compile(r"(?P<key>[\w-]+):[ \t]*(?P<value>[^\r\n]*(?:\r?\n {4}[^\r\n]+)*)")
# MultiMarkdown's lines, which MkDocs and Pelican read, have no fence. Prose hardly looks like two of them with a title.
_META_LINES = re.compile(
    r"(?=(?:[^\r\n]+\r?\n)*?(?i:title|template):)[\w-]+:[^\r\n]*(?:\r?\n(?:[\w-]+:| {4})[^\r\n]*)+(?=\r?\n\r?\n|\s*\Z)"
)
_YAML_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")  # an anchor and a tag
_READABLE_PATH = re.compile(r"banner\.content|menus?\..*name|.*\.description lang=.*")
_SETTING = re.compile(r"""^(id|layout|template|type)[ \t]*[:=][ \t]*["']?([\w./-]+)""", re.MULTILINE)
_KEY_AND_WORDS = re.compile(r"^[ \t-]*([\w-]+)[ \t]*[:=][ \t]*(?:[|>][-+]?\s+)?(\S.*)", re.MULTILINE)
_KEPT_BELOW = frozenset({"head", "kernelspec", "jupytext", "resources", "build", "_build"})
_NAMES = re.compile(r".*(?:authors?|names?|tags|categories|keywords|series|class(?:es)?|date|aliases)")
_TOML_LINE = re.compile(
    r'''^[ \t]* \[+(?P<table>[\w.-]+)\]+ | ^[ \t]*\#.*
      | (?:^|[{,]) [ \t]* "?(?P<key>[\w.-]+)"? [ \t]*=[ \t]*
        (?P<value>"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')''',
    re.MULTILINE | re.VERBOSE,
)
_LONE_CR = re.compile(r"\r(?!\n)")
_LINE_BREAK = re.compile(r"[ \t]*(\r\n?|\n)\s*?([ \t]*)(?=\S)")
_ENDS_LINE = re.compile(r"[.!?:>。！？]\Z")
_STARTS_LINE = re.compile(r"[-*+#<>|]|\d+[.)] ")
_IN_BRACKETS = "["  # the style of a plain value in a flow collection, where a comma would end it
_DEEPEST_NESTING = 50


class _ValueNotation(Notation):
    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        return with_harmless_braces(super().read(content, {*syntaxes, formulas.SWITCH, *markdown.shown_by(content)}))


_NOTATION = _ValueNotation()


class _Field(NamedTuple):
    """`keys` lead to it. `style` is its quotation mark, or | or > for a block of lines."""

    keys: tuple[str, ...]
    start: int
    end: int
    value: str
    style: str


def end_of_front_matter(text: str) -> int:
    if _JSON_START.match(text):
        with suppress(json.JSONDecodeError, RecursionError):
            return json.JSONDecoder().raw_decode(text)[1]
    text = _LONE_CR.sub("\n", text)
    match = _BLOCK.match(text) or _META_LINES.match(text)
    return match.end() if match else 0


def read_front_matter(text: str, end: int, title_keys: Collection[str] = ()) -> tuple[list[Slot], list[LeftProse]]:
    """The values of `title_keys` name another page by its title, so they are translated like that."""
    slots, left, done = list[Slot](), list[LeftProse](), 0
    if not end:
        return slots, left
    inner, fields = _fields(_LONE_CR.sub("\n", text[:end]))
    for field in fields:
        done, key = field.end, field.keys[-1].lstrip(":")
        is_text = key in title_keys or names_text(key) or _READABLE_PATH.fullmatch(".".join(field.keys).lower())
        is_label = field.keys == ("label",) and field.value.isalnum() and field.value.islower()  # as MyST refers to it
        if is_text and not is_label and _KEPT_BELOW.isdisjoint(field.keys) and is_wording(key, field.value):
            slots.append(_slot(text, field))
        elif looks_like_prose(field.value) and not _NAMES.fullmatch(key.lower()):
            left.append(LeftProse(field.start, short(field.value), f"'{key}' of the front matter is not known as text"))
    rest = re.sub(r"(?<!\S)#.*", lambda comment: " " * len(comment[0]), inner)
    cause = "the front matter cannot be read from here on"
    unread = [
        LeftProse(line.start(2), short(line[2]), cause)
        for line in _KEY_AND_WORDS.finditer(rest, done)
        if is_readable(line[1], line[2])
    ]
    return slots, [*left, *(unread or in_lines(rest, done, len(rest), cause))]


def settings_of_page(front_matter: str) -> tuple[str, ...]:
    """The lines by which a generator finds the page, or its layout."""
    return tuple(f"{line[1]}: {line[2]}" for line in _SETTING.finditer(front_matter))


def _fields(block: str) -> tuple[str, Iterator[_Field]]:
    """The block with spaces for its fences, and its values."""
    if block.startswith("{"):  # JSON is YAML too, but for its tabs.
        return block, _yaml_fields(block.replace("\t", " "))
    if fenced := _BLOCK.match(block):
        inner = " " * fenced.end(1) + block[fenced.end(1) :].rstrip().rstrip("-+.")
        return inner, _toml_fields(inner) if fenced[1] == "+++" else _yaml_fields(inner)
    lines = _META_LINE.finditer(block)
    return block, (_Field((line["key"],), *line.span("value"), line["value"], ">") for line in lines)


def _yaml_fields(text: str) -> Iterator[_Field]:
    """The values up to the first fault, if there is one."""
    keys: list[str | None] = []  # for each open collection its current key, which is None while one is awaited
    is_mapping, is_flow = list[bool](), list[bool]()
    with suppress(yaml.YAMLError):
        for event in yaml.parse(text, yaml.SafeLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                if len(keys) > _DEEPEST_NESTING:
                    return
                keys.append(None)
                is_mapping.append(isinstance(event, yaml.MappingStartEvent))
                is_flow.append(bool(event.flow_style))
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                del keys[-1], is_mapping[-1], is_flow[-1]
            elif isinstance(event, yaml.ScalarEvent) and keys:
                if is_mapping[-1] and keys[-1] is None:
                    keys[-1] = event.value
                    continue
                if (path := tuple(filter(None, keys))) and (not event.tag or event.tag.endswith(":str")):
                    yield from _yaml_field(text, path, event, is_flow[-1])
            if keys:
                keys[-1] = None


def _yaml_field(text: str, keys: tuple[str, ...], event: yaml.ScalarEvent, is_in_flow: bool) -> Iterator[_Field]:
    assert event.start_mark and event.end_mark
    properties, end = _YAML_PROPERTIES.match(text, event.start_mark.index), event.end_mark.index
    start = min(properties.end(), end) if properties else event.start_mark.index
    if event.style in ("|", ">"):
        lines = text[start:end].partition("\n")[2]
        yield _Field(keys, end - len(lines.lstrip()), end - len(lines) + len(lines.rstrip()), event.value, event.style)
    elif text.startswith(":", end):  # such a colon is a fault, and what stands before it is only half the value
        return
    elif event.style or not needs_quotes(event.value):
        yield _Field(keys, start, end, event.value, event.style or _IN_BRACKETS * is_in_flow)


def _toml_fields(text: str) -> Iterator[_Field]:
    table: list[str] = []
    for line in _TOML_LINE.finditer(text):
        if line["table"]:
            table = line["table"].split(".")
        if not line["key"]:
            continue
        keys, written = (*table, *line["key"].split(".")), line["value"]
        start, end = line.span("value")
        if written[:3] in ('"""', "'''"):
            lines = written[3:-3]
            start, end = end - 3 - len(lines.lstrip()), start + 3 + len(lines.rstrip())
            yield _Field(keys, start, end, lines, written[:3])
        else:
            with suppress(yaml.YAMLError):  # YAML has all of TOML's escapes.
                value = written[1:-1] if written[0] == "'" else yaml.safe_load(written)
                yield _Field(keys, start, end, value, written[0])


def _slot(text: str, field: _Field) -> Slot:
    kind = field.keys[-1].lower()
    if field.style in ("", '"', "'", _IN_BRACKETS):
        return Slot(field.start, field.end, field.value, _NOTATION, partial(_spelled, field.style), kind)
    written, gaps = text[field.start : field.end], list[str]()

    def joined(gap: re.Match[str]) -> str:
        """A line break that only wraps a sentence becomes a space."""
        is_meant = field.style != ">" and (
            _ENDS_LINE.match(written, gap.start() - 1, gap.start()) or _STARTS_LINE.match(written, gap.end())
        )
        if is_meant or len(re.findall(r"\r\n?|\n", gap[0])) > 1:
            gaps.append(gap[0])
            return "\n"
        return " "

    content = _LINE_BREAK.sub(joined, written)
    return Slot(field.start, field.end, content, _NOTATION, partial(_in_lines, gaps, field.style), kind)


def _in_lines(gaps: list[str], style: str, text: str) -> str:
    """Each line break is spelled like the source's, with its indentation."""
    remaining = iter(gaps)
    text = text.replace(style, "“" if '"' in style else "’") if len(style) > 1 else text
    return re.sub(r"\s*\n\s*", lambda _: next(remaining, gaps[-1] if gaps else " "), text.strip())


def _spelled(style: str, text: str) -> str:
    """In the original's style, if that can hold the text."""
    if style == "'" and "'" in text:  # TOML cannot double it, as YAML does.
        style = '"'
    return ScalarStyle(style, is_in_flow=style == _IN_BRACKETS).spelled(text)
