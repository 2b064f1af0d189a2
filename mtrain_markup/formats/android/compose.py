"""Compose Multiplatform's resources. They look like Android's, but aapt2 never sees them, and quotes need no escape."""

import re
from collections.abc import Iterator
from pathlib import Path

from mtrain_markup.formats.android import escapes
from mtrain_markup.formats.base import Fault
from mtrain_markup.formats.format_strings import as_literals
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.layout import Layout
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.system import real_path

_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[nt\\]")
_SPECIAL = re.compile(r"[\n\t]|\\(?=[nt\\\n\t]|u[0-9a-fA-F]{4})")
_ARGUMENT = re.compile(r"%(?:\d+\$)?[\d.]*[sdf]")
_SPELLINGS = {"\n": "\\n", "\t": "\\t", "\\": "\\\\"}
_ESCAPED_QUOTE = re.compile(r"""\\['"]""")


def holds(file: Input) -> bool:
    return "composeResources" in (real_path(file.path) if file.path else Path(file.name)).parts


def unescaped(content: str) -> str:
    return _ESCAPE.sub(lambda match: escapes.unescaped(match[0]), content)


def escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: _SPELLINGS[match[0]], text)


def with_harmless_percents(source: Segment, target: Segment) -> Pair:
    """Compose only replaces `%1$s` and `%1$d`, so beside the same arguments any other % is prose."""
    ours, theirs = (sorted(_ARGUMENT.findall(each.render())) for each in (source, target))
    return (as_literals(source, "%"), as_literals(target, "%")) if ours == theirs else (source, target)


def shown_backslashes(source: Layout, translation: Layout) -> Iterator[Fault]:
    """A source that escapes its quotes too shows that the program takes the backslashes out."""
    assert translation.root
    for key, node in () if _ESCAPED_QUOTE.search(source.file.text) else translation.root.children.items():
        if found := _ESCAPED_QUOTE.search(translation.file.text, node.start, node.end):
            yield Fault(translation.line_of(node), key, f"Compose shows the backslash of {found[0]}", "misread")
