"""YAML as a tree of values that know where they stand, from the events of PyYAML's parser. No alias is expanded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from mtrain_markup.formats.monolingual.limits import MOST_VALUES, too_many_values
from mtrain_markup.formats.text_file import TextFile
from mtrain_markup.formats.yaml.scalars import LOADER
from mtrain_markup.markup.limits import DEEPEST_NESTING

_PROPERTIES = re.compile(r"(?:[&!](?:<[^>]*>|[^\s,\[\]{}]*)(?:\s+|#[^\r\n]*)*)*")
_SPACE_AND_COMMENTS = re.compile(r"(?:\s+|#[^\r\n]*)*")
_LAST_COMMENT = re.compile(r"[ \t]+#[^\r\n]*")
_EMPTY_LINES = re.compile(r"(?:[\r\n] *)+\Z")


@dataclass(eq=False)
class YamlValue:
    """`start` is that of its key or its dash, and `content_start` is after its anchor and its tag.

    `end` is after its last character, and `line_end` after a comment there too. An alias has its anchor as `text`.
    """

    kind: Literal["scalar", "alias", "mapping", "sequence"]
    key: "YamlValue | None"
    start: int
    content_start: int
    end: int = 0
    line_end: int = 0
    text: str = ""
    anchor: str | None = None
    tag: str | None = None
    is_plain: bool = False
    is_flow: bool = False
    members: list["YamlValue"] = field(default_factory=list)


def documents_of(file: TextFile) -> list[YamlValue]:
    """The top value of each document in the file."""
    try:
        return _TreeBuilder(file).documents()
    except yaml.MarkedYAMLError as error:
        at, cause = error.problem_mark.index if error.problem_mark else 0, error.problem
        is_cut = at >= len(file.text.rstrip())
        at = error.context_mark.index if is_cut and error.context_mark else at
    except yaml.reader.ReaderError as error:
        at, cause = max(0, file.text.find(chr(error.character))), "it has a control character"
    remedy = "Correct the file or, if it holds one segment a line, add --format lines."
    raise file.error(at, f"not valid YAML: {cause}. {remedy}")


class _TreeBuilder:
    def __init__(self, file: TextFile) -> None:
        self._file, self._text, self._count = file, file.text, 0
        self._events: Iterator[Any] = yaml.parse(file.text, LOADER)

    def documents(self) -> list[YamlValue]:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        return [self._value(next(self._events), None, 1) for _ in starts]

    def _value(self, event: Any, parent: YamlValue | None, depth: int) -> YamlValue:
        start, end = event.start_mark.index, event.end_mark.index
        self._count += 1
        if self._count > 2 * MOST_VALUES:  # Keys count here too.
            raise too_many_values(self._file, start)
        if depth > DEEPEST_NESTING:
            raise self._file.error(start, f"the values nest deeper than the limit of {DEEPEST_NESTING}.")
        if isinstance(event, yaml.AliasEvent):
            value = YamlValue("alias", None, start, start, end, text=event.anchor or "")
        else:
            content = _end_of(_PROPERTIES, self._text, start) if event.anchor or event.tag else start
            value = YamlValue("scalar", None, start, content, end, anchor=event.anchor, tag=event.tag)
            if isinstance(event, yaml.ScalarEvent):
                value.text, value.is_plain, value.content_start = event.value, not event.style, min(content, end)
                if event.style in ("|", ">") and (empty := _EMPTY_LINES.search(self._text, start, end)):
                    value.end = empty.start()
            else:
                value.kind = "mapping" if isinstance(event, yaml.MappingStartEvent) else "sequence"
                value.is_flow = bool(event.flow_style)
                self._read_members(value, depth)
        if not value.line_end:
            comment = None if parent and parent.is_flow else _LAST_COMMENT.match(self._text, value.end)
            value.line_end = comment.end() if comment else value.end
        return value

    def _read_members(self, value: YamlValue, depth: int) -> None:
        done = value.content_start
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            member = self._value(event, value, depth + 1)
            if value.kind == "mapping":
                key, member = member, self._value(next(self._events), value, depth + 1)
                member.key, member.start = key, key.start
            if not value.is_flow:  # The entry starts with its dash, or with the ? of an explicit key.
                member.start = min(member.start, _end_of(_SPACE_AND_COMMENTS, self._text, done))
            value.members.append(member)
            done = member.line_end
        if value.is_flow:
            value.end = event.end_mark.index if event.end_mark else done
        else:
            value.end = value.line_end = done


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start
