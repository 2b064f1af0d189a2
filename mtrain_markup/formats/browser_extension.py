"""What a browser's loader refuses in an extension's messages.json, and how it reads the names of placeholders."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from mtrain_markup.formats.base import Fault
from mtrain_markup.formats.json_notations import ExtensionNotation
from mtrain_markup.formats.monolingual.layout import Layout
from mtrain_markup.formats.notation import BracelessNotation, are_braces_rare
from mtrain_markup.markup.checking.kinds import changed, short
from mtrain_markup.markup.segment import Pair, Segment

_NAME = re.compile(r"[A-Za-z0-9_@]+")
_VARIABLE = re.compile(rf"\$({_NAME.pattern})\$")
_ARGUMENT = re.compile(rf"{_VARIABLE.pattern}|\$\$(?!{_NAME.pattern}\$)|\$([1-9])")
_CODE = re.compile(r'\$[1-9]|</?\w*|=\s*["\']')
_RESERVED = re.compile("@@(?:ui_locale|bidi_(?:dir|reversed_dir|start_edge|end_edge))", re.IGNORECASE)


@dataclass(frozen=True)
class _MessageRules(ExtensionNotation, BracelessNotation):
    """The notation of one message. Both it and its source say what each name, in lower case, is replaced by.

    A name that the source file's own message leaves undefined is `filled_otherwise`, by the program.
    """

    contents: Mapping[str, str]
    source_contents: Mapping[str, str]
    filled_otherwise: frozenset[str]

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        text = target.render()
        if "$" not in text and "$" not in source.render():
            return
        known = {*self.contents, *self.filled_otherwise}
        if undefined := [each.group() for each in _VARIABLE.finditer(text) if each[1].lower() not in known]:
            for variable in undefined:
                yield f"a browser refuses {short(variable)}, which this message's placeholders do not define"
        elif source is not target:
            for number in sorted(_shown(source.render(), self.source_contents) - _shown(text, self.contents)):
                yield f"a browser would not show the argument ${number}, which is in no placeholder's content"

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


_WITHOUT_PLACEHOLDERS = _MessageRules({}, {}, frozenset())


def _shown(message: str, contents: Mapping[str, str]) -> set[str]:
    """The numbers of the arguments that a message shows once its placeholders are replaced."""
    replaced = _VARIABLE.sub(lambda each: f" {contents.get(each[1].lower(), '')} ", message)
    return set(re.findall(r"\$\$|\$([1-9])", replaced)) - {""}


def apply_rules(layout: Layout, messages: object, sources: object) -> None:
    """Gives each message of a file its own notation, and its faults. The two objects are the files' JSON."""
    assert layout.root
    for key, reason in faults(messages) if messages is not sources else ():
        node = layout.root.children.get(key, layout.root)
        node.faults += (reason,)
    has_few_braces = cache(lambda: _are_braces_rare(sources))
    for key, node in layout.root.children.items():
        if (text := node.children.get("message")) and text.slot:
            original = text.slot.content if messages is sources else str(_field(sources, key, "message"))
            has_rare_braces = "{" in original and has_few_braces()
            if "$" not in original and "placeholders" not in node.children and not has_rare_braces:
                text.slot.notation = _WITHOUT_PLACEHOLDERS
                continue
            theirs, used = _contents(sources, key), frozenset(name.lower() for name in _VARIABLE.findall(original))
            text.slot.notation = _MessageRules(
                _contents(messages, key), theirs, used.difference(theirs), has_rare_braces=has_rare_braces
            )


def _are_braces_rare(sources: object) -> bool:
    texts = [str(_field(sources, key, "message")) for key in sources] if isinstance(sources, dict) else []
    return are_braces_rare(texts, _ARGUMENT)


def spell_keys_as_in(sources: object, layout: Layout, messages: object) -> object:
    """Gives a translation's nodes the source's keys, since a browser ignores their case. Returns its JSON so keyed."""
    assert layout.root
    if not (isinstance(sources, dict) and isinstance(messages, dict)) or messages.keys() <= sources.keys():
        return messages
    lacking = {key.lower(): key for key in sources if key not in messages}
    keys = {key: lacking.pop(key.lower()) for key in messages if key not in sources and key.lower() in lacking}
    for node in layout.root.children.values():
        node.key = keys.get(node.key, node.key)
    layout.root.children = {node.key: node for node in layout.root.children.values()}
    return {keys.get(key, key): entry for key, entry in messages.items()}


def changed_contents(source: Layout, translation: Layout) -> Iterator[Fault]:
    """The placeholders whose content has other arguments or tags than in the source. Its words may be translated."""
    assert translation.root
    for key, node in translation.root.children.items():
        text = node.children.get("message")
        if text and text.slot and isinstance(rules := text.slot.notation, _MessageRules):
            for name, content in rules.contents.items():
                if (ours := rules.source_contents.get(name, content)) != content and _CODE.findall(
                    ours
                ) != _CODE.findall(content):
                    reason = f"the content of ${short(name)}$ differs: {changed(ours, content)}"
                    yield Fault(translation.line_of(node.children["placeholders"]), key, reason, "misread")


def faults(messages: object) -> Iterator[tuple[str, str]]:
    """Each key whose entry keeps the extension from loading, with the reason."""
    if not isinstance(messages, dict):
        yield "", "a browser wants an object of messages"
        return
    for key, entry in messages.items():
        if not _NAME.fullmatch(key):
            yield key, "a browser wants a key of ASCII letters, digits and underscores"
        if key.startswith("@@") and _RESERVED.fullmatch(key):
            yield key, "a browser reserves this key for itself"
        if not isinstance(entry, dict) or not isinstance(entry.get("message"), str):
            yield key, 'a browser wants an object with a string under "message"'
        elif not isinstance(placeholders := entry.get("placeholders", {}), dict):
            yield key, 'a browser wants an object under "placeholders"'
        else:
            for name, each in placeholders.items():
                if not (_NAME.fullmatch(name) and isinstance(each, dict) and isinstance(each.get("content"), str)):
                    yield key, f'a browser wants the placeholder "{short(name)}" to have an ASCII name and a "content"'


def _field(messages: object, key: str, name: str) -> object:
    entry = messages.get(key) if isinstance(messages, dict) else None
    return entry.get(name) if isinstance(entry, dict) else None


def _contents(messages: object, key: str) -> dict[str, str]:
    placeholders = _field(messages, key, "placeholders")
    named = placeholders.items() if isinstance(placeholders, dict) else ()
    return {name.lower(): str(each.get("content")) for name, each in named if isinstance(each, dict)}
