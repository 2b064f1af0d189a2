"""The messages that Sphinx extracts from a site. They are reStructuredText, or else MyST."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.po.catalog import Message
from mtrain_markup.formats.rst_notation import RstNotation
from mtrain_markup.markup.checking.consumer import Consumer
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.target import Target

_FROM_RST = re.compile(r"\.rst(?:\.\w+)?\b|docstring of |(?:^|\s)(?:\.\./)+\S+\.(?:txt|inc):\d")
_FROM_MYST = re.compile(r"(?:^|\s)(?:\.\./)+\S+\.(?:md|ipynb):\d")
_ROLE_OR_LINK = re.compile(r"(?<![\w`]):[a-z][\w:-]{1,30}:`[^`]+`|<[^<>\s]+>`_")
_SURELY_RST = re.compile(rf"{_ROLE_OR_LINK.pattern}|(?<![\w`])``[^`\s][^`]*``(?!`)")
_SURELY_MYST = re.compile(r"\{[a-z][\w:-]{1,30}\}`[^`]+`")
_NAMED_LINK = re.compile(r"`(?:[^`]*[^`>]|[^`]*_>)`_(?!_)|\b[^\W_][\w.-]*(?<!_)_(?!\w)")
_MEANT_SO = " #noqa"  # Sphinx warns of named links in other words or another order, unless a message ends in this.
_LEAST_SHARE = 0.05  # of messages with such markup; a program may quote code in a few


class _RstMessageNotation(RstNotation):
    def escaped(self, result: Target, source: Segment) -> Target:
        result = super().escaped(result, source)
        if _named_links(result.render()) != _named_links(source.render()):
            result = result.rewritten(result.segment.text + _MEANT_SO, result.tags)
        return result


def _named_links(text: str) -> list[str]:
    return _NAMED_LINK.findall(re.sub("``.+?``", "", text)) if "_" in text else []


_RST = _RstMessageNotation()


@cache
def _myst() -> Notation:
    from mtrain_markup.formats.markdown.dialects import myst  # slow to import
    from mtrain_markup.formats.markdown.inline import MarkdownNotation

    return MarkdownNotation({}, "paragraph", myst.DIALECT)


@dataclass(frozen=True)
class _BothConsumers(Consumer):
    compiler: Consumer
    sphinx: Consumer

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        yield from self.compiler.refusals(source, target)
        yield from self.sphinx.refusals(source, target)

    def remedies(self, source: Segment, target: Segment) -> Iterable[tuple[int, int, str]]:
        return self.sphinx.remedies(source, target)

    def comparable(self, source: Segment, target: Segment) -> Pair:
        return self.compiler.comparable(*self.sphinx.comparable(source, target))


def with_sphinx(compiler: Consumer, notation: Notation | None) -> Consumer:
    """A message of a site must suit Sphinx as well as the compiler of its catalog."""
    return _BothConsumers(compiler, notation) if notation else compiler


class SphinxMessages:
    """A message's place in the site tells its syntax. In a file that names no places, the messages' markup does."""

    def __init__(self, messages: Sequence[Message]) -> None:
        unplaced = [each.key[1] for each in messages if not _places(each)]
        self._default: Notation | None = None
        for notation, sign in ((lambda: _RST, _SURELY_RST), (_myst, _SURELY_MYST)):
            if sum(bool(sign.search(text)) for text in unplaced) > _LEAST_SHARE * len(unplaced):
                self._default = notation()

    def notation_of(self, message: Message) -> Notation | None:
        """None for a program's message. Its flags are no guide, since tools guess them from any percent sign."""
        places = _places(message)
        if "rst-text" in message.flags or _FROM_RST.search(places):
            return _RST
        if _FROM_MYST.search(places) or (".md:" in places and _SURELY_MYST.search(message.key[1])):
            return _myst()
        if "markdown-text" in message.flags:
            return None
        if places:  # Sphinx names a docstring's place as "module.function:1 of".
            return _RST if " of " in f"{places} " or _ROLE_OR_LINK.search(message.key[1]) else None
        return None if "</" in message.key[1] and "``" not in message.key[1] else self._default


def _places(message: Message) -> str:
    return " ".join(comment.value[2:] for comment in message.comments if comment.value.startswith("#:"))
