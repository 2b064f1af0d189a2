"""What a browser's loader refuses in an extension's messages.json, and how it reads the names of placeholders."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from mtrain_markup.formats.json_notations import ExtensionNotation
from mtrain_markup.formats.monolingual.layout import Layout
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.segment import Pair, Segment

_NAME = re.compile(r"[A-Za-z0-9_@]+")
_VARIABLE = re.compile(rf"\$({_NAME.pattern})\$")
_ARGUMENT = re.compile(rf"{_VARIABLE.pattern}|\$\$|\$([1-9])")


@dataclass(frozen=True)
class _MessageRules(ExtensionNotation):
    """The notation of one message. Both it and its source say what each name, in lower case, is replaced by."""

    contents: Mapping[str, str]
    source_contents: Mapping[str, str]

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        undefined_in_source = {
            name.lower() for name in _VARIABLE.findall(source.render())
        } - self.source_contents.keys()
        for variable in _VARIABLE.finditer(target.render()):
            if variable[1].lower() not in {*self.contents, *undefined_in_source}:
                yield f"a browser refuses {short(variable.group())}, which this message's placeholders do not define"

    def comparable(self, source: Segment, target: Segment) -> Pair:
        """Letter case makes no difference, nor does another name for the same content, nor `$1` in its place."""
        names = {content: name for name, content in self.source_contents.items()}

        def as_in_source(match: re.Match[str]) -> str:
            name = (match[1] or "").lower()
            if name not in self.source_contents:
                name = names.get(self.contents.get(name, match.group()), name)
            return f"${name}$" if name else match.group()

        source, target = (self.read(_ARGUMENT.sub(as_in_source, each.render()), ()) for each in (source, target))
        return super().comparable(source, target)


def apply_rules(layout: Layout, messages: object, sources: object) -> None:
    """Gives each message of a file its own notation, and its faults. The two objects are the files' JSON."""
    assert layout.root
    for key, reason in faults(messages):
        node = layout.root.children.get(key, layout.root)
        node.faults += (reason,)
    for key, node in layout.root.children.items():
        if (text := node.children.get("message")) and text.slot:
            text.slot = replace(text.slot, notation=_MessageRules(_contents(messages, key), _contents(sources, key)))


def faults(messages: object) -> Iterator[tuple[str, str]]:
    """Each key whose entry keeps the extension from loading, with the reason."""
    if not isinstance(messages, dict):
        yield "", "a browser wants an object of messages"
        return
    for key, entry in messages.items():
        if not _NAME.fullmatch(key):
            yield key, "a browser wants a key of ASCII letters, digits and underscores"
        if not isinstance(entry, dict) or not isinstance(entry.get("message"), str):
            yield key, 'a browser wants an object with a string under "message"'
        elif not isinstance(placeholders := entry.get("placeholders", {}), dict):
            yield key, 'a browser wants an object under "placeholders"'
        else:
            for name, each in placeholders.items():
                if not (_NAME.fullmatch(name) and isinstance(each, dict) and isinstance(each.get("content"), str)):
                    yield key, f'a browser wants the placeholder "{short(name)}" to have an ASCII name and a "content"'


def _contents(messages: object, key: str) -> dict[str, str]:
    entry = messages.get(key) if isinstance(messages, dict) else None
    placeholders = entry.get("placeholders") if isinstance(entry, dict) else None
    named = placeholders.items() if isinstance(placeholders, dict) else ()
    return {name.lower(): str(each.get("content")) for name, each in named if isinstance(each, dict)}
